"""What the optimizers on DEAP share."""

import random
import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager

import numpy as np
from deap import base

from bclone.traces.trace import Floats

_GLOBAL_RANDOM = threading.Lock()


class _LowerIsBetter(base.Fitness):  # type: ignore[misc]
    weights = (-1.0,)


class Individual(list[float]):
    """A plain class: those of DEAP's `creator` are global, and missing in spawned workers."""

    def __init__(self, genes: Iterable[float]) -> None:
        super().__init__(genes)
        self.fitness = _LowerIsBetter()

    @property
    def score(self) -> float:
        return float(self.fitness.values[0])

    @property
    def merit(self) -> "Merit":
        return Merit(self.score)


class Merit:
    """1/error, in the form that DEAP's roulette reads."""

    def __init__(self, score: float) -> None:
        self.values = (1 / min(max(score, 1e-12), 1e12),)

    def __lt__(self, other: "Merit") -> bool:
        return self.values < other.values


def scored(individuals: list[Individual]) -> Generator[Floats, Floats, list[Individual]]:
    """Hand one generation out, and take its scores in."""
    scores = yield np.array(individuals)
    for individual, score in zip(individuals, scores, strict=True):
        individual.fitness.values = (float(score),)
    return individuals


@contextmanager
def private_random(rng: np.random.Generator) -> Iterator[None]:
    """DEAP draws from the global `random`. Lend it a seeded state, and give the caller's back."""
    with _GLOBAL_RANDOM:
        callers_state = random.getstate()
        random.seed(int(rng.integers(2**63)))
        try:
            yield
        finally:
            random.setstate(callers_state)
