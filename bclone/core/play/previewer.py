"""How a game plays and describes the runs of a preview. One that can do better than this hands over a subclass."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import PlayedLevel
from bclone.core.contract.domain import Domain
from bclone.core.play.doubt import Discrepancy, believed_rate, model_doubt, smoothed
from bclone.core.play.simulation import rehearsals
from bclone.core.play.win_rates import draws_for, variance_between_draws
from bclone.core.seeds import derive
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace

_EXAMPLES, PLAYS_FOR_A_CHANCE = 40, 12


@dataclass(frozen=True)
class Outlook:
    """How a player would do on a level of any game that can be won.

    Attributes:
        simulated: Whether the player is an agent or the clone of one, and not the clone of a person.
        win_interval: 90%, from chance in the runs and, for a fitted clone, doubt about how like the player it is.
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

    #: It has been measured only for the board. Elsewhere a run says about as much as its own outcome would.
    discrepancy = Discrepancy(lasting=0.1, unseen=0.4)
    how_to_win = "Give its runs an `outcome`, override `won`, or use simulate."

    def play(self, clone: Clone, level: Any, runs: int, seed: int) -> Any:
        """The `Results` of many runs on a loaded level."""
        game = clone.domain
        found, decided = _Tallied(np.zeros(runs, bool), [], defaultdict(Counter), []), False
        for index, trace in enumerate(self.runs(clone, level, runs, seed)):
            decided = decided or game.has_outcome(trace)
            found.wins[index] = game.won(trace)
            found.seconds.append(trace.seconds)
            for label, things in game.tally(trace).items():
                found.counts[label].update(things)
            if index < _EXAMPLES:
                found.examples.append(trace)
        # A game may speak only of wins. Then a clone that has won before has lost every run here.
        if not (decided or any(each.expected > 1 / PLAYS_FOR_A_CHANCE for each in clone.outcomes)):
            raise InputError(f"a game of '{game.name}' is not won or lost, so it has no preview. {self.how_to_win}")
        return found

    def runs(self, clone: Clone, level: Any, runs: int, seed: int) -> Iterator[Trace]:
        game, draws = clone.domain, clone.turns(seed)[: draws_for(clone, runs)]
        for index in range(runs):
            _, agent, params = draws[index % len(draws)]
            yield game.play(agent, params, level, derive(seed, "run", index), game.engines[-1])

    def with_reach(self, clone: Clone, level: Any, reach: float) -> Clone:
        """The clone of a player whose reach up this level's ramps was measured."""
        raise InputError("a reach is for levels of the board that have ramps.")

    def examples(self, clone: Clone, level: Any, results: Any, seed: int) -> list[Trace]:
        return results.examples

    def always_alike(self, clone: Clone, examples: Sequence[Trace]) -> bool:
        """Whether more runs would only repeat these, because neither the clone nor the level is random."""
        return not clone.random and len({clone.domain.task(each) for each in examples}) == 1 < len(examples)

    def beyond_recordings(self, clone: Clone, examples: Sequence[Trace]) -> list[str]:
        """What these runs called for, and the clone's recordings never did."""
        return []

    def chances(self, clone: Clone, recordings: Sequence[Trace], seed: int) -> list[float]:
        return [self.chance_of(clone, run, derive(seed, "outcome", number)) for number, run in enumerate(recordings)]

    def chance_of(self, clone: Clone, recording: Trace, seed: int) -> float:
        """How likely the clone is to win under the conditions of a prepared recording."""
        plays = rehearsals(clone, recording, [derive(seed, "chance", play) for play in range(PLAYS_FOR_A_CHANCE)])
        return smoothed(sum(map(clone.domain.won, plays)), len(plays))

    def played(self, unseen: Sequence[tuple[Clone, Trace]], seed: int) -> list[PlayedLevel]:
        """What a profile keeps of the recorded levels. Each run comes with a clone that was fitted without it."""
        return []

    def believed(self, clone: Clone, level: Any, wins: NDArray[np.bool_]) -> float:
        """The player's likeliest win rate, given the clone's runs on a level."""
        return believed_rate(clone, clone.domain.situation(level), smoothed(float(wins.sum()), len(wins)))

    def doubt(self, clone: Clone, level: Any, rate: float) -> float:
        """The standard deviation of the player's win rate around the clone's, on the angular scale."""
        return model_doubt(self.discrepancy, clone.outcomes, clone.domain.situation(level), rate)

    def disagreement(self, clone: Clone, wins: NDArray[np.bool_]) -> float:
        """The standard deviation of its draws' win rates, on the angular scale."""
        rate = smoothed(float(wins.sum()), len(wins))
        return math.sqrt(variance_between_draws(clone, wins) / (4 * rate * (1 - rate)))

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
