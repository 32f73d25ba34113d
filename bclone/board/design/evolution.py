"""A (μ + λ) evolution of layouts, all judged with the same seeds."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from bclone.board.design.courses import Course
from bclone.board.design.variations import Variation
from bclone.core.clones.clone import Clone
from bclone.core.seeds import derive, stream
from bclone.core.threads import ThreadPool
from bclone.physics.balance.level import Level
from bclone.traces.errors import InputError, InputWarning


class Effort(NamedTuple):
    """A glance weeds out most layouts. The last choice takes new seeds, as the survivors were lucky with the old."""

    first_generation: int
    generations: int
    glance_runs: int
    search_runs: int
    choice_runs: int
    check_runs: int


_FULL_EFFORT, _EFFORT_IN_PYTHON = Effort(60, 14, 40, 320, 2000, 2000), Effort(20, 4, 6, 24, 60, 200)
_PARENTS, _CHILDREN = 5, 16
_GLANCE_MARGIN, _TIDINESS = 0.025, 0.002
LARGEST_VARIED = 64


class Layout(Protocol):
    def level(self) -> Level: ...
    def mutated(self, rng: np.random.Generator) -> Self: ...
    @property
    def untidiness(self) -> float: ...


L = TypeVar("L", bound=Layout)
#: How far a layout and its level are from what is wanted, given a number of runs and a seed.
Miss = Callable[[Any, Level, int, int], float]


def effort_for(clones: Sequence[Clone]) -> Effort:
    if not any(clone.in_python for clone in clones):
        return _FULL_EFFORT
    problem = "This model is plain Python, so the search is short and may miss. A compiled one gets the full search."
    warnings.warn(problem, InputWarning, stacklevel=3)
    return _EFFORT_IN_PYTHON


def threads_for(clones: Sequence[Clone], workers: int | None) -> ThreadPool:
    return ThreadPool(1 if workers is None and any(clone.in_python for clone in clones) else workers)


def newborns(original: Level | None, ends_move: bool, framed: bool = False) -> Callable[[np.random.Generator], Any]:
    """New courses, or variations of a level."""
    if original is None:
        return lambda rng: Course.random(rng, framed)
    if max(original.grid.shape) > LARGEST_VARIED:
        raise InputError(f"only a level of up to {LARGEST_VARIED} cells a side can be varied.")
    return lambda rng: _after_strokes(Variation(original, original, ends_move), rng.integers(8), rng)


def retouches(level: Level) -> Callable[[np.random.Generator], Any]:
    """A bred level with a few strokes, for what its genes are too coarse or too few to reach."""
    return lambda rng: _after_strokes(Variation(level, level, False, keeps_time_limit=True), rng.integers(8), rng)


def _after_strokes(layout: L, count: Any, rng: np.random.Generator) -> L:
    for _ in range(count):
        layout = layout.mutated(rng)
    return layout


@dataclass(frozen=True)
class Evolution:
    newborn: Callable[[np.random.Generator], Any]
    miss: Miss
    effort: Effort
    threads: ThreadPool
    seed: int

    def run(self, on_progress: Callable[[float], None]) -> Any:
        rng = stream(self.seed, "layouts")
        scored: dict[Level, tuple[float, Any]] = {}
        tried: set[Level] = set()
        children = [self.newborn(rng) for _ in range(self.effort.first_generation)]
        for generation in range(self.effort.generations + 1):
            on_progress(generation / (self.effort.generations + 3))
            fresh = {level: child for child in children if (level := child.level()) not in tried}
            tried |= fresh.keys()
            glances = self._scores(fresh, self.effort.glance_runs, "search")
            bar = sorted([*(score for score, _ in scored.values()), *glances])[:_PARENTS][-1] + _GLANCE_MARGIN
            hopeful = {level: fresh[level] for level, glance in zip(fresh, glances, strict=True) if glance <= bar}
            scored |= zip(
                hopeful,
                zip(self._scores(hopeful, self.effort.search_runs, "search"), hopeful.values(), strict=True),
                strict=True,
            )
            scored = dict(sorted(scored.items(), key=lambda item: item[1][0])[:_PARENTS])
            parents = [layout for _, layout in scored.values()]
            children = [_after_strokes(parents[n % len(parents)], rng.geometric(0.6), rng) for n in range(_CHILDREN)]
        finalists = {level: layout for level, (_, layout) in scored.items()}
        return parents[int(np.argmin(self._scores(finalists, self.effort.choice_runs, "choice")))]

    def _scores(self, layouts: Mapping[Level, Any], runs: int, purpose: str) -> list[float]:
        def score(level: Level) -> float:
            layout = layouts[level]
            return self.miss(layout, level, runs, derive(self.seed, purpose)) + _TIDINESS * layout.untidiness

        return list(self.threads.map(score, layouts))
