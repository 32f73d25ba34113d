"""From what each run shows to a player's traits and portrait."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from bclone.core.clones.trait import Trait
from bclone.core.contract.domain import Domain
from bclone.core.recordings.door import Recordings
from bclone.core.style.watcher import MORE_PLAY, Moment, Remark, Sighting, TraitKind, combined, watcher_of
from bclone.traces.trace import Floats, Trace

#: A player differs by this much from day to day, in just noticeable differences, however many runs there are.
DAILY_SPREAD = 0.2
# Runs are taken to scatter by one such difference, and that counts as much as this many runs.
_USUAL_SCATTER_WEIGHT = 4
_ERRORS_IN_HALF_AN_INTERVAL = 1.645
_MOST_LEVELS_KEPT = 12
_MOST_SENTENCES = 5
_MOST_RUNS = 200
_MOST = {"share": 1.0, "% of full tilt": 100.0}


class Watched(NamedTuple):
    traits: dict[str, Trait]
    portrait: list[Remark]
    #: For those sentences that have one.
    moments: list[Moment]

    @property
    def sentences(self) -> list[str]:
        return [remark.text for remark in self.portrait]


def watch_recordings(recordings: Recordings) -> Watched:
    """Recordings with a serious fault keep their traits, but no sentence rests on them."""
    watched = watch(recordings.domain, recordings.ordinary)
    return watched._replace(portrait=[], moments=[]) if recordings.doubtful else watched


def watch(domain: Domain, runs: Sequence[Trace]) -> Watched:
    """The style of prepared runs. Of very many, an even selection is watched."""
    watcher, chosen = watcher_of(domain), runs[:: math.ceil(len(runs) / _MOST_RUNS)]
    sightings = watcher.watch(domain, chosen)
    levels = [hashlib.sha256(repr(domain.task(run)).encode()).hexdigest()[:8] for run in chosen]
    traits = {kind.statistic.name: _pooled(kind, sightings, levels) for kind in watcher.kinds(domain, chosen)}
    references = watcher.watch_reference(domain, chosen)
    for name, trait in traits.items():
        if usual := [each[name] for each in references if name in each]:
            traits[name] = trait.model_copy(update={"reference": combined(usual).value})
    portrait = _portrait_of(domain, traits)
    moments = []
    for remark in portrait:
        if typical := _typical(traits[remark.trait], [each.get(remark.trait) for each in sightings]):
            place, seconds = typical
            moments.append(Moment(remark, chosen[place], seconds))
    return Watched(traits, portrait, moments)


def _portrait_of(domain: Domain, traits: Mapping[str, Trait]) -> list[Remark]:
    stated = {name: trait for name, trait in traits.items() if trait.stated}
    return watcher_of(domain).remarks(stated)[:_MOST_SENTENCES]


def error_of_the_mean(values: Floats, weights: Floats, usual_variance: float = 1.0) -> float:
    """The standard error of a weighted mean. A few values can agree by luck, so their usual variance counts too."""
    count = weights.sum() ** 2 / (weights**2).sum()
    squares = count * np.average((values - np.average(values, weights=weights)) ** 2, weights=weights)
    variance = (squares + _USUAL_SCATTER_WEIGHT * usual_variance) / (count - 1 + _USUAL_SCATTER_WEIGHT)
    return math.sqrt(variance / count)


def _pooled(kind: TraitKind, sightings: Sequence[Mapping[str, Sighting]], levels: Sequence[str]) -> Trait:
    name, described = kind.statistic.name, kind.statistic._asdict()
    trait = Trait.model_validate(described | {"repeats": kind.repeats})
    seen = [(level, each[name]) for level, each in zip(levels, sightings, strict=True) if name in each]
    if not seen:
        return trait.model_copy(update={"advice": kind.advice if any(sightings) else MORE_PLAY})
    values, weights = np.array([(each.value, each.weight) for _, each in seen]).T
    value = float(np.average(values, weights=weights))
    error = math.hypot(error_of_the_mean(np.array(list(map(trait.scaled, values))), weights), DAILY_SPREAD)
    low, high = (trait.unscaled(trait.scaled(value) + sign * _ERRORS_IN_HALF_AN_INTERVAL * error) for sign in (-1, 1))
    if kind.all_or_none:
        # Jeffreys's interval, since a few runs that all end alike have no scatter and yet say little.
        least, most = scipy.special.betaincinv(values.sum() + 0.5, (1 - values).sum() + 0.5, (0.05, 0.95)).tolist()
        low, high = min(low, least), max(high, most)
        error = max(error, (trait.scaled(most) - trait.scaled(least)) / (2 * _ERRORS_IN_HALF_AN_INTERVAL))
    if values.min() >= 0:
        low = max(low, 0.0)
    if values.max() <= (most := _MOST.get(trait.unit, math.inf)):
        high = min(high, most)
    found = {"value": value, "low": low, "high": high, "error": error, "by_level": _by_level(seen)}
    return trait.model_copy(update=found)


def _by_level(seen: Sequence[tuple[str, Sighting]]) -> dict[str, float]:
    on_level = defaultdict(list)
    for level, sighting in seen:
        on_level[level].append(sighting)
    if len(on_level) > _MOST_LEVELS_KEPT:
        return {}
    return {level: combined(own).value for level, own in on_level.items()}


def _typical(trait: Trait, sightings: Sequence[Sighting | None]) -> tuple[int, tuple[float, float]] | None:
    """The place of the run whose value is nearest to the player's, and its moment."""
    shown = [
        (abs(each.value - (trait.value or 0.0)), place, each.seconds)
        for place, each in enumerate(sightings)
        if each and each.seconds
    ]
    return min(shown)[1:] if shown else None
