"""A preview for any game: let the player play a level many times, and count what happens."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from scipy import stats

from bclone.domains.domain import Domain
from bclone.level_design.clone import Clone, check_runs, find_clone
from bclone.players import AgentLike
from bclone.seeds import derive
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace

_KEPT = 40


@dataclass(frozen=True)
class Outlook:
    """
    Attributes:
        win_interval: 90%. A profile's runs are shared among the parameter sets of its refits.
        median_length: In `unit`, of the runs that were won, or of all if none was.
        tallies: Such as `picks up` or `gives up`: for each thing or place, the share of runs.
        examples: The first few runs.
    """

    player: str
    simulated: bool
    level: str
    runs: int
    win_rate: float
    win_interval: tuple[float, float]
    median_length: float
    unit: str
    tallies: dict[str, dict[str, float]]
    examples: list[Trace] = field(repr=False, compare=False)

    def summary(self) -> dict[str, Any]:
        """Plain values for JSON."""
        return {key: value for key, value in vars(self).items() if key != "examples"}


def outlook(
    agent: AgentLike,
    level: Any,
    params: Mapping[str, object] | None = None,
    *,
    domain: str | Domain | None = None,
    runs: int = 400,
    seed: int = 0,
) -> Outlook:
    """Predict play on a level of any game that can be won. For the board, `preview` is faster and says more.

    Args:
        agent: A profile or its file, or the name of an agent or a preset.
        params: Values that replace the agent's own.
    """
    return foresee(find_clone(agent, params, domain=domain), level, runs, seed)


def foresee(clone: Clone, level: Any, runs: int, seed: int) -> Outlook:
    check_runs(runs)
    domain, agent, _ = clone.player
    loaded, examples, lengths = domain.load_level(level), list[Trace](), defaultdict[bool, list[float]](list)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for index in range(runs):
        params = clone.draws[index % len(clone.draws)]
        trace = domain.play(agent, params, loaded, derive(seed, "preview", index), domain.engines[-1])
        if "outcome" not in trace.meta:
            raise InputError(f"a game of '{domain.name}' is not won or lost, so it has no preview. Use simulate.")
        examples += [trace] * (index < _KEPT)
        lengths[domain.won(trace)].append(trace.seconds)
        for label, things in domain.tally(trace).items():
            counts[label].update(things)
    # More runs of an agent with no luck only repeat themselves, if the level has none either.
    repeats = not agent.random and len({domain.task(each) for each in examples}) == 1
    rate, distinct = len(lengths[True]) / runs, min(runs, len(clone.draws)) if repeats else runs
    low, high = stats.binomtest(round(rate * distinct), distinct).proportion_ci(0.9, "wilson")
    return Outlook(
        player=clone.name,
        simulated=clone.simulated,
        level=getattr(loaded, "name", str(level)),
        runs=runs,
        win_rate=rate,
        win_interval=(rate, rate) if distinct == 1 and repeats else (min(float(low), rate), max(float(high), rate)),
        median_length=median(lengths[True] or lengths[False]),
        unit=domain.unit,
        tallies={
            label: {thing: count / runs for thing, count in own.most_common()} for label, own in counts.items() if own
        },
        examples=examples,
    )
