"""How a game plays and describes the runs of a preview. One that can do better than this hands over a subclass."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from bclone.core.clones.clone import Clone
from bclone.core.contract.domain import Domain
from bclone.core.play.win_rates import draws_for
from bclone.core.seeds import derive
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace

_EXAMPLES = 40


@dataclass(frozen=True)
class Outlook:
    """How a player would do on a level of any game that can be won.

    Attributes:
        simulated: Whether the player is an agent or the clone of one, and not the clone of a person.
        win_interval: 90%, from chance in the runs, the uncertainty of the fit, and doubt about the model.
        median_length: In `unit`, of the runs that were won, or of all if none was.
        tallies: Such as `picks up` or `gives up`: for each thing or place, the share of runs.
        examples: A few runs.
    """

    player: str
    simulated: bool
    level: Any
    runs: int
    win_rate: float
    win_interval: tuple[float, float]
    median_length: float
    unit: str
    tallies: dict[str, dict[str, float]]
    examples: list[Trace] = field(repr=False, compare=False)
    warnings: list[str]

    def summary(self) -> dict[str, Any]:
        """Plain values for JSON."""
        return {key: value for key, value in vars(self).items() if key != "examples"}


class Results(Protocol):
    """What is kept of many runs. Run n was played by turn n modulo `draws_for` the clone."""

    @property
    def wins(self) -> NDArray[np.bool_]: ...

    @property
    def seconds(self) -> Sequence[float] | NDArray[np.float64]: ...


class _Tallied(NamedTuple):
    wins: NDArray[np.bool_]
    seconds: list[float]
    counts: dict[str, Counter[str]]
    examples: list[Trace]


class Previewer:
    """Plays whole runs one at a time, and counts what the game's `tally` finds in them."""

    #: Calibration may spread a clone's draws on purpose. That part of their variance is in `model_error`.
    share_of_calibrated_variance = 1.0

    def play(self, clone: Clone, level: Any, runs: int, seed: int) -> Any:
        """The `Results` of many runs on a loaded level."""
        game, draws = clone.domain, clone.turns(seed)[: draws_for(clone, runs)]
        found = _Tallied(np.zeros(runs, bool), [], defaultdict(Counter), [])
        for index in range(runs):
            _, agent, params = draws[index % len(draws)]
            trace = game.play(agent, params, level, derive(seed, "run", index), game.engines[-1])
            if "outcome" not in trace.meta and type(game).won is Domain.won:
                raise InputError(f"a game of '{game.name}' is not won or lost, so it has no preview. Use simulate.")
            found.wins[index] = game.won(trace)
            found.seconds.append(trace.seconds)
            for label, things in game.tally(trace).items():
                found.counts[label].update(things)
            if index < _EXAMPLES:
                found.examples.append(trace)
        return found

    def examples(self, clone: Clone, level: Any, results: Any, seed: int) -> list[Trace]:
        return results.examples

    def always_alike(self, clone: Clone, examples: Sequence[Trace]) -> bool:
        """Whether more runs would only repeat these, because neither the clone nor the level is random."""
        return not clone.random and len({clone.domain.task(each) for each in examples}) == 1 < len(examples)

    def beyond_recordings(self, clone: Clone, examples: Sequence[Trace]) -> list[str]:
        """What these runs called for, and the clone's recordings never did."""
        return []

    def model_error(self, clone: Clone, beyond_recordings: bool) -> float:
        """How far a fitted clone's win rate of a half may lie from its player's, as a standard deviation.

        Where that has not been measured for a game, a clone is taken to know as much as the outcomes of its
        recordings would, had they all been played on this level.
        """
        recordings = len(clone.profile.fit.traces) if clone.profile and clone.profile.fit else 0
        return 0.5 / math.sqrt(recordings + 2)

    def detailed(self, common: Outlook, level: Any, results: Sequence[Any]) -> Outlook:
        """Add what this game's runs show beyond their wins and lengths."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for label, own in (item for each in results for item in each.counts.items()):
            counts[label] += own
        runs = common.runs * len(results)
        tallies = {label: {thing: n / runs for thing, n in own.most_common()} for label, own in counts.items() if own}
        return replace(common, tallies=tallies)


def previewer_of(domain: Domain) -> Previewer:
    return getattr(domain, "previewer", None) or Previewer()


def median_length(results: Sequence[Results]) -> float:
    """Of the runs that were won, or of all if none was."""
    wins = np.concatenate([each.wins for each in results])
    seconds = np.concatenate([each.seconds for each in results])
    return round(float(np.median(seconds[wins] if wins.any() else seconds)), 2)
