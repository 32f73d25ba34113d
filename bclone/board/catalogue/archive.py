"""MAP-Elites (Mouret and Clune 2015): keep the best level of each niche, and breed new ones from those."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bclone.board.catalogue.layouts import OWN, Grown, Layout
from bclone.board.catalogue.traits import Trait
from bclone.board.crowd import Crowd
from bclone.board.design.drawn import Drawn
from bclone.core.seeds import derive, stream
from bclone.core.threads import ThreadPool
from bclone.physics.balance.board import TIMED_OUT
from bclone.physics.balance.level import Level
from bclone.traces.errors import InputError

#: Column and row.
Place = tuple[int, int]

#: For each level that is tried.
RUNS = 96
#: A level that is won less often than this, or that ends at the time limit more often, has no place.
_LEAST_WON, _MOST_TIMEOUTS = 0.02, 0.15
_GENERATION, _SHARE_AT_RANDOM, _TRIES_FOR_A_NEW_LEVEL = 32, 0.2, 20
_PULL_OF_A_GAP = 6


@dataclass(frozen=True)
class Axes:
    trait: Trait
    columns: int
    rows: int
    kinds: Sequence[str]

    @cached_property
    def trait_edges(self) -> list[float]:
        span = self.trait.span if self.trait.measure else (0, self.rows)
        return [float(round(each)) for each in np.linspace(*span, self.rows + 1)]

    @property
    def row_labels(self) -> list[str]:
        if not self.trait.measure:
            return list(self.kinds)
        inner, unit = [int(each) for each in self.trait_edges[1:-1]], f" {self.trait.unit}".replace(" %", "%")
        middle = [f"{low} to {high - 1}{unit}" if high > low + 1 else f"{low}{unit}" for low, high in pairwise(inner)]
        return [f"under {inner[0]}{unit}", *middle, f"{inner[-1]}{unit} or more"]

    def value(self, level: Level, kind: str) -> float:
        return float(self.trait.measure(level) if self.trait.measure else self.kinds.index(kind))

    def place(self, win_rate: float, timeouts: float, value: float) -> Place | None:
        if win_rate < _LEAST_WON or timeouts > _MOST_TIMEOUTS:
            return None
        return int((1 - win_rate) * self.columns), int(np.searchsorted(self.trait_edges[1:-1], value, "right"))


class Elite(NamedTuple):
    layout: Layout
    level: Level
    value: float
    place: Place | None
    #: Lower is better.
    flaws: float


@dataclass
class Archive:
    """Each kind has niches of its own, so that the kind which is easiest to tune does not drive out the others."""

    axes: Axes
    crowd: Crowd
    game: Mapping[str, float]
    threads: ThreadPool
    seed: int
    elites: dict[tuple[Place, str], Elite] = field(default_factory=dict)
    tried: set[tuple[str, ...]] = field(default_factory=set)

    def search(self, originals: Sequence[Level], levels: int, on_progress: Callable[[float], None]) -> None:
        rng, own = stream(self.seed, "layouts"), [Grown.of(each) for each in originals]
        self.offer((each, each.level(self.game)) for each in own[:levels])

        def newcomer() -> Layout:
            if own and rng.random() < 0.4:
                return (parent := own[rng.integers(len(own))]).child(parent, rng)
            return Drawn.random(rng)

        for done in range(len(own), levels, _GENERATION):
            on_progress(done / levels)
            breed = self._breeder(rng) if self.elites and done > _SHARE_AT_RANDOM * levels else newcomer
            self.offer(self.new_levels(breed, min(_GENERATION, levels - done)))

    def new_levels(self, breed: Callable[[], Layout], count: int) -> Iterable[tuple[Layout, Level]]:
        for _ in range(count):
            for _ in range(_TRIES_FOR_A_NEW_LEVEL):
                # Some genes leave no way to the goal.
                with suppress(InputError):
                    layout = breed()
                    if (level := layout.level(self.game)).rows not in self.tried:
                        self.tried.add(level.rows)
                        yield layout, level
                        break

    def offer(self, levels: Iterable[tuple[Layout, Level]]) -> None:
        for each in self.threads.map(self._judged, levels):
            if each.place:
                niche = each.place, each.layout.kind
                self.elites[niche] = min(self.elites.get(niche, each), each, key=lambda elite: elite.flaws)

    def _judged(self, candidate: tuple[Layout, Level]) -> Elite:
        layout, level = candidate
        trials = self.crowd.play(level, RUNS, derive(self.seed, f"search {level.rows}"))
        rate, timeouts = float(trials.wins.mean()), float(np.mean(trials.outcomes == TIMED_OUT))
        value = self.axes.value(level, layout.kind)
        # A level near the middle of its column will most likely stay in it when it is played again.
        off_centre = abs((1 - rate) * self.axes.columns % 1 - 0.5)
        unsure = self.crowd.disagreement(trials.wins) + self.crowd.doubt(level, rate)
        flaws = layout.untidiness(level) + 8 * timeouts + 2 * unsure + off_centre
        return Elite(layout, level, value, self.axes.place(rate, timeouts, value), flaws)

    def _breeder(self, rng: np.random.Generator) -> Callable[[], Layout]:
        """Parents are likelier the emptier the cells around them are."""
        filled = np.zeros((self.axes.columns, self.axes.rows))
        for place, _ in self.elites:
            filled[place] += 1
        need = np.pad(1 + _PULL_OF_A_GAP * (filled == 0) + 2 * (filled == 1), 1) ** 2
        weights = np.array([need[x : x + 3, y : y + 3].max() * (1 + (kind == OWN)) for (x, y), kind in self.elites])
        parents = [each.layout for each in self.elites.values()]

        def breed() -> Layout:
            parent, mate = rng.choice(len(parents), 2, p=weights / weights.sum())
            return parents[parent].child(parents[mate], rng)

        return breed
