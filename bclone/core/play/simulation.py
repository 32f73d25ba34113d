"""Let an agent play."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, cycle
from typing import Any, TypeVar

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.core.clones.resolving import AgentLike, find_clone, warned
from bclone.core.contract.domain import Domain, Player
from bclone.core.contract.game import Ending
from bclone.core.seeds import derive
from bclone.core.threads import Crew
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
    """Play some runs, labelled as simulated. The draws of a calibrated clone take turns.

    Args:
        level: A built-in name or a file; by default the domain's first.
        agent: The name of an agent or a preset, a profile, or a profile's file.
        params: Values that replace the agent's own.
        engine: By default the domain's fastest.
    """
    return list(
        play_runs(warned(find_clone(agent, domain, params)).posterior.players, level, runs, engine, seed, workers)
    )


def play_runs(
    players: Sequence[Player], level: Any, runs: int, engine: str | None, seed: int, workers: int | None
) -> Iterator[Trace]:
    """The runs in order, a few at a time, so that memory does not grow with their number. The players take turns."""
    domain = players[0].domain
    labels = {"domain": domain.name, "rules": domain.rules, "player": SIMULATED}
    teachers = cycle(_teacher_notes(player, seed) for player in players)
    for trace in _in_turns(domain.play_many, players, level, runs, engine, seed, workers):
        yield trace.with_meta({**labels, **trace.meta, **next(teachers)})


def play_to_endings(
    players: Sequence[Player], level: Any, runs: int, engine: str | None, seed: int, workers: int | None
) -> Iterator[Ending]:
    """How the same runs end."""
    return _in_turns(players[0].domain.endings, players, level, runs, engine, seed, workers)


def _in_turns(
    play: Callable[[Agent, Params, Any, Sequence[int], str], list[T]],
    players: Sequence[Player],
    level: Any,
    runs: int,
    engine: str | None,
    seed: int,
    workers: int | None,
) -> Iterator[T]:
    domain = players[0].domain
    chosen = engine or domain.engines[-1]
    if chosen not in domain.engines:
        raise unknown("engine", chosen, domain.engines)
    check_runs(runs)
    # Ctrl-C waits for the runs that have begun, so slow ones are played singly.
    quick = chosen == domain.engines[-1] and not any(player.agent.in_python for player in players)
    loaded, at_once = domain.load_level(level), domain.runs_at_once if quick else 1
    in_flight = max(_RUNS_IN_FLIGHT, _SHARES_IN_FLIGHT * at_once)

    def play_share(indices: range) -> list[T]:
        _, agent, params = players[indices[0] % len(players)]
        return play(agent, params, loaded, [derive(seed, "run", index) for index in indices], chosen)

    with Crew(workers) as pool:
        for first in range(0, runs, in_flight):
            indices = range(first, min(first + in_flight, runs))
            turns = (indices[turn :: len(players)] for turn in range(len(players)))
            shares = [own[start : start + at_once] for own in turns for start in range(0, len(own), at_once)]
            played = dict(zip(chain(*shares), chain(*pool.map(play_share, shares)), strict=True))
            yield from map(played.pop, indices)


def _teacher_notes(player: Player, seed: int) -> dict[str, object]:
    values = " ".join(f"{name}={value}" for name, value in player.agent.space.shown(player.params).items())
    notes = {"agent": player.agent.name, "seed": seed, "params": values}
    return {TEACHER_PREFIX + key: value for key, value in notes.items()}


def check_runs(runs: int) -> None:
    if not 1 <= runs <= _MOST_RUNS:
        raise InputError(f"runs must be from 1 to {_MOST_RUNS:,}, not {runs}.")


def replay_all(players: Sequence[Player], recordings: Sequence[Trace], seed: int, engine: str) -> list[Trace]:
    """The players take turns, and the seed says who begins."""
    turns = (players[(seed + index) % len(players)] for index in range(len(recordings)))
    return [
        domain.replay(agent, params, recording, derive(seed, "replay", index), engine)
        for index, (recording, (domain, agent, params)) in enumerate(zip(recordings, turns, strict=True))
    ]
