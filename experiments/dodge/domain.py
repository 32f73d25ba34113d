"""Dodge as bclone sees it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

import bclone
from bclone.experiments.dodge.game import FRAMES_A_SECOND, NOISES, Floats, Layout, Level
from bclone.experiments.dodge.measures import STATISTICS, measure
from bclone.experiments.dodge.player import PILOT, fly, survey


class Dodge(bclone.Domain):
    name = "dodge"
    agents = {"pilot": PILOT}  # noqa: RUF012
    signals = {"place": ("x",), "key": ("key",)}  # noqa: RUF012
    # The defaults play much as people do, so the search starts near its end.
    evaluations_a_parameter = 20

    def __init__(self, levels: Iterable[Level]) -> None:
        self.by_name = {level.name: level for level in levels}
        self.levels = tuple(self.by_name)

    def load_level(self, level: str | Level | None) -> Level:
        if isinstance(level, Level):
            return level
        if level and level not in self.by_name:
            raise bclone.InputError(f"Dodge has no level '{level}'. Give one of {', '.join(self.levels)}.")
        return self.by_name[level or self.levels[0]]

    def play(
        self, agent: bclone.Agent, params: Mapping[str, Any], level: Level, seed: int, engine: str
    ) -> bclone.Trace:
        return as_trace(
            level, *_flight(tuple(agent.space.numbers(params).tolist()), level, np.random.default_rng(seed))
        )

    def situation(self, level: str | Level) -> tuple[float, ...]:
        """Twice the obstacles make another kind of level, and so does drift."""
        level = self.load_level(level)
        return math.log2(level.density + 0.1), float(level.drifts), NOISES[level.noise] / 2

    def run_statistics(self, recordings: Sequence[bclone.Trace]) -> Sequence[bclone.Statistic]:
        return STATISTICS

    def measure_run(self, trace: bclone.Trace) -> Floats:
        level = self.load_level(trace.meta["level"])
        return np.array(_measured(level, trace["x"].copy(), trace["key"].copy(), self.won(trace)))

    def replicator(
        self, agent: bclone.Agent, recordings: Sequence[bclone.Trace]
    ) -> Callable[[Floats, Sequence[int]], Floats]:
        """Only for speed: it makes no traces."""
        levels = [self.load_level(run.meta["level"]) for run in recordings]

        def replicate(numbers: Floats, seed: int) -> list[tuple[float, ...]]:
            own, rng = tuple(numbers.tolist()), np.random.default_rng(seed)
            return [_measured(level, *_flight(own, level, rng)) for level in levels]

        return lambda batch, seeds: np.array(list(map(replicate, batch, seeds)))


def as_trace(level: Level, x: Floats, keys: Floats, won: bool) -> bclone.Trace:
    meta = {"domain": Dodge.name, "level": level.name, "outcome": "won" if won else "lost"}
    return bclone.Trace(np.arange(len(x)) / FRAMES_A_SECOND, {"x": x, "key": keys}, meta=meta)


def _flight(numbers: tuple[float, ...], level: Level, rng: np.random.Generator) -> tuple[Floats, Floats, bool]:
    """The ship's places, the keys, and whether the run was won."""
    run = np.empty((3, len(level.drift)))
    player, danger, worry = _surveyed(numbers, level.layout, level.drifts)
    frames = fly(player, danger, worry, level.layout.blocks, level.drift, NOISES[level.noise], rng, run)
    return run[0, :frames], run[1, :frames], frames == len(level.drift)


@lru_cache(maxsize=40)
def _surveyed(numbers: tuple[float, ...], layout: Layout, drifts: bool) -> tuple[Any, Floats, Floats]:
    """A player's parameters by name, and their two maps of a level."""
    player, room = PILOT.space.records(np.array(numbers))[0], layout.room
    danger, worry = np.empty((2, *room.shape), np.float32)
    survey(player, room, layout.drift * drifts, danger, worry, np.zeros(room.shape[1] + 2))
    return player, danger, worry


def _measured(level: Level, x: Floats, keys: Floats, won: bool) -> tuple[float, ...]:
    return measure(x, keys, won, level.layout.blocks, level.drift)
