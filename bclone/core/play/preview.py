"""A preview for any game: let the player play a level many times, and count what happens."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import median
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.core.clones.opening import Clone
from bclone.core.clones.resolving import AgentLike, find_clone
from bclone.core.contract.domain import Domain
from bclone.core.play.simulation import check_runs
from bclone.core.play.win_rates import MODEL_ERROR, draws_for, win_interval
from bclone.core.seeds import derive
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace

_KEPT = 40


@dataclass(frozen=True)
class Outlook:
    """
    Attributes:
        win_interval: 90%, from the luck of the runs, the uncertainty of the fit, and doubt about the model.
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
    warnings: list[str] = field(default_factory=list)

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
    return foresee(find_clone(agent, domain, params), level, runs, seed)


def foresee(clone: Clone, level: Any, runs: int, seed: int) -> Outlook:
    check_runs(runs)
    domain, wins = clone.posterior.domain, np.zeros(runs, bool)
    draws = clone.posterior.draws[: draws_for(runs, len(clone.posterior.draws))]
    loaded, examples, lengths = domain.load_level(level), list[Trace](), defaultdict[bool, list[float]](list)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for index in range(runs):
        _, agent, params = draws[index % len(draws)]
        trace = domain.play(agent, params, loaded, derive(seed, "preview", index), domain.engines[-1])
        if "outcome" not in trace.meta:
            raise InputError(f"a game of '{domain.name}' is not won or lost, so it has no preview. Use simulate.")
        examples += [trace] * (index < _KEPT)
        wins[index] = won = domain.won(trace)
        lengths[won].append(trace.seconds)
        for label, things in domain.tally(trace).items():
            counts[label].update(things)
    # More runs of an agent with no luck only repeat themselves, if the level has none either.
    repeats = not any(draw.agent.random for draw in draws) and len({domain.task(each) for each in examples}) == 1
    return Outlook(
        player=clone.name,
        simulated=clone.simulated,
        level=getattr(loaded, "name", str(level)),
        runs=runs,
        win_rate=float(wins.mean()),
        win_interval=_interval(
            wins[: len(draws)] if repeats else wins, len(draws), repeats, MODEL_ERROR if clone.fitted else 0.0
        ),
        median_length=median(lengths[True] or lengths[False]),
        unit=domain.unit,
        tallies={
            label: {thing: count / runs for thing, count in own.most_common()} for label, own in counts.items() if own
        },
        examples=examples,
        warnings=list(clone.notes),
    )


def _interval(wins: NDArray[np.bool_], draws: int, repeats: bool, model_error: float) -> tuple[float, float]:
    rate = float(wins.mean())
    if draws > 1 or model_error:
        return win_interval(wins, draws, model_error)
    low, high = scipy.stats.binomtest(int(wins.sum()), len(wins)).proportion_ci(0.9, "wilson")
    return (rate, rate) if repeats else (min(float(low), rate), max(float(high), rate))
