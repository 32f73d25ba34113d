"""Evolve levels for a player."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from bclone.domains.balance.rollouts import ENGINES
from bclone.level_design.board_clone import BoardClone, find_board_clone
from bclone.level_design.brief import Brief
from bclone.level_design.courses import Course
from bclone.level_design.preview import Preview, predict
from bclone.level_design.variations import Variation
from bclone.physics.balance.board import WON, ball_at_start
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import load_level
from bclone.players import AgentLike
from bclone.seeds import derive, stream
from bclone.traces.errors import InputError, InputWarning
from bclone.workers import Crew, OnProgress

MOST_LEVELS = 20


class _Effort(NamedTuple):
    """A glance weeds out most layouts. The last choice takes new luck, as the survivors were lucky with the old."""

    first_generation: int
    generations: int
    glance_runs: int
    search_runs: int
    choice_runs: int
    check_runs: int


_FULL_EFFORT, _EFFORT_IN_PYTHON = _Effort(60, 14, 40, 320, 2000, 2000), _Effort(20, 4, 6, 24, 60, 200)
_PARENTS, _CHILDREN, _PYMUNK_RUNS = 5, 16, 40
_GLANCE_MARGIN, _TIDINESS, _MOST_LIKENESS = 0.025, 0.002, 0.5
_LARGEST_VARIED = 64


class Layout(Protocol):
    def level(self) -> Level: ...
    def mutated(self, rng: np.random.Generator) -> Self: ...
    def likeness(self, other: Self) -> float: ...
    @property
    def untidiness(self) -> float: ...


L = TypeVar("L", bound=Layout)


@dataclass(frozen=True)
class Design:
    """
    Attributes:
        preview: The prediction, from seeds that the search never used.
        pymunk_win_rate: From a few more runs on the game's own engine.
        shortfall: None if the level meets its targets; else a sentence on how it misses them.
    """

    level: Level
    preview: Preview
    pymunk_win_rate: float
    shortfall: str | None


def design(
    agent: AgentLike,
    params: Mapping[str, object] | None = None,
    *,
    win_rate: float = 0.7,
    seconds: float | None = None,
    train: str | None = None,
    original: Level | str | Path | None = None,
    count: int = 3,
    seed: int = 0,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
) -> list[Design]:
    """Evolve levels that differ from each other. There are fewer than `count` if no more could be found.

    Args:
        agent: A profile or its file, or the name of an agent or a preset.
        seconds: How long a won run should take; by default any time.
        train: `left`, `right`, `forward` or `back`: the direction to exercise.
        original: A level to vary, in place of new layouts. Its locked cells stay as they are.
    """
    clone, brief = find_board_clone(agent, params), Brief(win_rate, seconds, train)
    if not 1 <= count <= MOST_LEVELS:
        raise InputError(f"count must be from 1 to {MOST_LEVELS}, not {count}.")
    own = None if original is None else load_level(original)
    if own and max(own.grid.shape) > _LARGEST_VARIED:
        raise InputError(f"only a level of up to {_LARGEST_VARIED} cells a side can be varied.")

    def newborn(rng: np.random.Generator) -> Any:
        return _strokes(Variation(own, own, bool(train)), int(rng.integers(8)), rng) if own else Course.random(rng)

    chosen: list[Layout] = []
    designs, report = [], on_progress or (lambda doing, done: None)
    effort = _EFFORT_IN_PYTHON if clone.in_python else _FULL_EFFORT
    if clone.in_python:
        problem = (
            "This model is plain Python, so the search is short and may miss. A compiled one gets the full search."
        )
        warnings.warn(problem, InputWarning, stacklevel=2)
    with Crew(1 if clone.in_python and workers is None else workers) as crew:
        for index in range(count):
            search = _Search(clone, brief, chosen, effort, crew, derive(seed, "design", index))
            layout = search.run(newborn, lambda done, i=index: report(f"Level {i + 1} of {count}", (i + done) / count))  # type: ignore[misc]
            if any(layout.likeness(other) > _MOST_LIKENESS for other in chosen):
                break
            chosen.append(layout)
            name = f"{own.name}-{index + 1}" if own else f"{train or 'designed'}-{win_rate * 100:.0f}-{index + 1}"
            level = replace(layout.level(), name=name)
            designs.append(_check(clone, brief, level, effort.check_runs, derive(seed, "check", index)))
    return designs


def _strokes(layout: L, count: int, rng: np.random.Generator) -> L:
    for _ in range(count):
        layout = layout.mutated(rng)
    return layout


@dataclass
class _Search:
    """A (μ + λ) evolution of layouts, all judged with the same luck."""

    clone: BoardClone
    brief: Brief
    earlier: Sequence[Any]
    effort: _Effort
    crew: Crew
    seed: int

    def run(self, newborn: Callable[[np.random.Generator], L], on_progress: Callable[[float], None]) -> L:
        rng = stream(self.seed, "layouts")
        scored: dict[Level, tuple[float, L]] = {}
        tried: set[Level] = set()
        children = [newborn(rng) for _ in range(self.effort.first_generation)]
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
            children = [_strokes(parents[n % len(parents)], rng.geometric(0.6), rng) for n in range(_CHILDREN)]
        finalists = {level: layout for level, (_, layout) in scored.items()}
        return parents[int(np.argmin(self._scores(finalists, self.effort.choice_runs, "choice")))]

    def _scores(self, layouts: Mapping[Level, Any], runs: int, luck: str) -> list[float]:
        def score(level: Level) -> float:
            likeness = max((layouts[level].likeness(other) for other in self.earlier), default=0.0)
            looks = _TIDINESS * layouts[level].untidiness + (1 + likeness) * (likeness > _MOST_LIKENESS)
            return self.brief.miss(self.clone, level, runs, derive(self.seed, luck)) + looks

        return list(self.crew.map(score, layouts))


def _check(clone: BoardClone, brief: Brief, level: Level, runs: int, seed: int) -> Design:
    found, wins = predict(clone, level, runs, seed), 0
    for index, (_, agent, params) in zip(range(_PYMUNK_RUNS), cycle(clone.posterior.draws), strict=False):
        ball = ball_at_start(level, derive(seed, "pymunk", index))
        wins += ENGINES["pymunk"](agent, params, level, ball).outcome == WON
    misses = list(brief.shortfalls(clone, found, seed))
    luck = 3.5 * np.sqrt((found.win_rate * (1 - found.win_rate) + 0.02) / _PYMUNK_RUNS)
    if abs(wins / _PYMUNK_RUNS - found.win_rate) > luck:
        misses.append(f"on Pymunk {wins} of {_PYMUNK_RUNS} runs were won")
    shortfall = f"The target was not reached. This is the nearest level found: {'; '.join(misses)}." if misses else None
    return Design(level, found, wins / _PYMUNK_RUNS, shortfall)
