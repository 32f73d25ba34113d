"""Let an agent play."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, cycle, groupby
from typing import Any, TypeVar

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Clone, Draw
from bclone.core.clones.resolving import AgentLike, find_clone, warn_of
from bclone.core.contract.domain import Domain
from bclone.core.contract.parts.batches import Ending
from bclone.core.seeds import derive
from bclone.core.threads import ThreadPool
from bclone.traces.errors import InputError, unknown
from bclone.traces.trace import SIMULATED, TEACHER_PREFIX, Trace

T = TypeVar("T")

_RUNS_IN_FLIGHT, _SHARES_IN_FLIGHT = 64, 8
_MOST_RUNS = 1_000_000


def simulate(
    level: Any = None,
    agent: AgentLike | None = None,
    params: Mapping[str, object] | None = None,
    *,
    domain: str | Domain | None = None,
    runs: int = 1,
    engine: str | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> list[Trace]:
    """Play some runs, labelled as simulated. A clone's draws take turns, and the seed says which begins.

    Args:
        level: A built-in name or a file; by default the domain's first. In a Gymnasium game, a mapping of conditions.
        agent: The name of an agent or a preset, a profile, or a profile's file.
        params: Values that replace the agent's own.
        engine: By default the domain's fastest.
    """
    clone = find_clone(agent, domain, params)
    warn_of(clone.doubts)
    return list(play_runs(clone, clone.domain.load_level(level), runs, engine, seed, workers))


def play_runs(
    clone: Clone, level: Any, runs: int, engine: str | None, seed: int, workers: int | None
) -> Iterator[Trace]:
    """Play on a loaded level, a few runs at a time, so that memory does not grow with their number."""
    domain = clone.domain
    labels = {"domain": domain.name, "rules": domain.rules, "player": SIMULATED}
    teachers = cycle(_teacher_notes(draw, seed) for draw in clone.turns(seed))
    for trace in _in_turns(domain.play_many, clone, level, runs, engine, seed, workers):
        yield trace.with_meta({**labels, **trace.meta, **next(teachers)})


def play_to_endings(
    clone: Clone, level: Any, runs: int, engine: str | None, seed: int, workers: int | None
) -> Iterator[Ending]:
    """How the runs of `play_runs` end."""
    return _in_turns(clone.domain.endings, clone, level, runs, engine, seed, workers)


def _in_turns(
    play: Callable[[Agent, Params, Any, Sequence[int], str], list[T]],
    clone: Clone,
    level: Any,
    runs: int,
    engine: str | None,
    seed: int,
    workers: int | None,
) -> Iterator[T]:
    domain, draws, level = clone.domain, clone.turns(seed), clone.own_level(level)
    chosen = engine or domain.engines[-1]
    if chosen not in domain.engines:
        raise unknown("engine", chosen, domain.engines)
    check_runs(runs)
    # Ctrl-C waits for the runs that have begun, so slow ones are played singly.
    quick = chosen == domain.engines[-1] and not clone.in_python
    at_once = domain.runs_at_once if quick else 1
    in_flight = max(_RUNS_IN_FLIGHT, _SHARES_IN_FLIGHT * at_once)

    def play_share(indices: range) -> list[T]:
        _, agent, params = draws[indices[0] % len(draws)]
        return play(agent, params, level, [derive(seed, "run", index) for index in indices], chosen)

    with ThreadPool(workers) as pool:
        for first in range(0, runs, in_flight):
            indices = range(first, min(first + in_flight, runs))
            turns = (indices[turn :: len(draws)] for turn in range(len(draws)))
            shares = [own[start : start + at_once] for own in turns for start in range(0, len(own), at_once)]
            played = dict(zip(chain(*shares), chain(*pool.map(play_share, shares)), strict=True))
            yield from map(played.pop, indices)


def _teacher_notes(draw: Draw, seed: int) -> dict[str, object]:
    values = " ".join(f"{name}={value}" for name, value in draw.agent.space.shown(draw.params).items())
    notes = {"agent": draw.agent.name, "seed": seed, "params": values}
    return {TEACHER_PREFIX + key: value for key, value in notes.items()}


def check_runs(runs: int) -> None:
    if not 1 <= runs <= _MOST_RUNS:
        raise InputError(f"runs must be from 1 to {_MOST_RUNS:,}, not {runs}.")


def replay_all(clone: Clone, recordings: Sequence[Trace], seed: int, engine: str | None = None) -> list[Trace]:
    """Play once under the conditions of each prepared recording."""
    return [
        domain.replay(agent, params, recording, derive(seed, "replay", index), engine or domain.engines[-1])
        for (index, recording), (domain, agent, params) in zip(enumerate(recordings), cycle(clone.turns(seed)))
    ]


def rehearsals(clone: Clone, recording: Trace, seeds: Iterable[int]) -> list[Trace]:
    """One fast play of a prepared recording for each seed, for the game's own measures."""
    turns, plays = list(zip(seeds, cycle(clone.draws))), list[Trace]()
    for agent, own in groupby(turns, lambda turn: turn[1].agent):
        own_seeds, draws = zip(*own, strict=True)
        plays += clone.domain.rehearse_many(agent, [draw.params for draw in draws], [recording] * len(draws), own_seeds)
    return plays
