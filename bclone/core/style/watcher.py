"""What a game says about style. The common watcher takes its traits from the statistics that the game declares."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bclone.core.clones.trait import Trait
from bclone.core.contract.domain import Domain
from bclone.core.contract.statistic import Statistic
from bclone.traces.trace import Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MORE_PLAY = "Record longer runs, in which the player really plays."


class TraitKind(NamedTuple):
    statistic: Statistic
    #: What to record if the runs cannot show it.
    advice: str = MORE_PLAY
    repeats: bool = True
    #: Whether a run shows only 0 or 1, as it does of a loss.
    all_or_none: bool = False


class Sighting(NamedTuple):
    """One trait in one run."""

    value: float
    #: How much of the run shows it.
    weight: float = 1.0
    #: From when to when it is best seen, on the run's clock.
    seconds: tuple[float, float] | None = None


def combined(sightings: Sequence[Sighting]) -> Sighting:
    """Several sightings of one trait as one, by their weights."""
    values, weights = [each.value for each in sightings], [each.weight for each in sightings]
    return Sighting(float(np.average(values, weights=weights)), float(sum(weights)))


class Remark(NamedTuple):
    text: str
    #: The trait that it rests on.
    trait: str


class Moment(NamedTuple):
    """A stretch of a run that shows what a sentence says."""

    remark: Remark
    run: Trace
    seconds: tuple[float, float]

    @property
    def place(self) -> str:
        start, end = (each - self.run.t[0] for each in self.seconds)
        return f"{self.run.meta.get('level', 'a run')}, from {start:.0f} to {end:.0f} s"


class Watcher:
    """A game that can say more than this hands over a subclass as its `watcher`."""

    def kinds(self, domain: Domain, runs: Sequence[Trace]) -> Sequence[TraitKind]:
        return [TraitKind(each) for each in domain.run_statistics(runs)]

    def watch(self, domain: Domain, runs: Sequence[Trace]) -> list[dict[str, Sighting]]:
        """For each prepared run, the traits that it shows."""
        names = [each.name for each in domain.run_statistics(runs)]
        measured = (zip(names, domain.measure_run(run).tolist(), strict=False) for run in runs)
        return [{name: Sighting(value) for name, value in own if math.isfinite(value)} for own in measured]

    def watch_reference(self, domain: Domain, runs: Sequence[Trace]) -> list[Mapping[str, Sighting]]:
        """For each run, what one and the same simulated player shows on its level. By default there is none."""
        return [{} for _ in runs]

    def remarks(self, traits: Mapping[str, Trait]) -> list[Remark]:
        """Sentences on stated traits, with what stands out first. By default they are in the game's own order."""
        # What always or never happens says least.
        ordered = sorted(traits, key=lambda name: traits[name].value in (0, 1))
        return [Remark(f"{traits[name].meaning}: {amount(traits[name])}.", name) for name in ordered]

    def reference_levels(self, domain: Domain) -> Sequence[str | None]:
        """Where a clone plays, if there are no recordings to watch."""
        return domain.levels[:1] or [None]

    def draw(self, moments: Sequence[Moment]) -> "Figure | None":
        """One picture of the moments."""
        return None

    def replay(self, moment: Moment) -> str | None:
        """A moving picture of one moment, as SVG."""
        return None


def watcher_of(domain: Domain) -> Watcher:
    return getattr(domain, "watcher", None) or Watcher()


def amount(trait: Trait, value: float | None = None) -> str:
    """A value of the trait, by default its own, with its unit."""
    value = trait.value if value is None else value
    assert value is not None
    if trait.unit == "share":
        return f"{value:.0%}"
    number = f"{value:,.0f}" if abs(value) >= 10 else np.format_float_positional(float(f"{value:.2g}"), trim="-")
    return f"{number}{'' if trait.unit.startswith(('%', '/')) else ' '}{trait.unit}".strip()
