"""When to stop: the published rules, alone or combined."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from bclone.traces.errors import InputError, look_up
from bclone.traces.trace import Floats

_RUNNING_MEAN_GENERATIONS = 20
# A strategy with one child a generation is judged on its last few.
_LEAST_POPULATION = 10


@dataclass
class Status:
    """What the rules look at."""

    error: float = math.inf
    generations: int = 0
    seconds: float = 0.0
    points: Floats = field(default_factory=lambda: np.empty((0, 0)))
    scores: Floats = field(default_factory=lambda: np.empty(0))
    bests: deque[float] = field(default_factory=lambda: deque(maxlen=_RUNNING_MEAN_GENERATIONS))

    def new_search(self) -> None:
        """Scores of different objectives do not compare."""
        self.scores = np.empty(0)
        self.bests.clear()

    def add(self, points: Floats, scores: Floats, best: float) -> None:
        kept = max(len(scores), _LEAST_POPULATION)
        self.points = np.vstack([self.points, points])[-kept:] if len(self.scores) else points
        self.scores = np.concatenate([self.scores, scores])[-kept:]
        self.bests.append(best)
        self.generations += 1

    @property
    def has_population(self) -> bool:
        return len(self.scores) >= _LEAST_POPULATION and bool(np.isfinite(self.scores).all())


def _flat(status: Status, limit: float) -> bool:
    bests = status.bests
    return len(bests) == bests.maxlen and sum(bests) / len(bests) - bests[-1] <= limit


RULES: dict[str, Callable[[Status, float], bool]] = {
    "target": lambda status, limit: status.error <= limit,
    "generations": lambda status, limit: status.generations >= limit,
    "seconds": lambda status, limit: status.seconds >= limit,
    "flat": _flat,
    "deviation": lambda status, limit: status.has_population and status.scores.std() <= limit,
    "gap": lambda status, limit: status.has_population and float(np.ptp(status.scores)) <= limit,
    "cluster": lambda status, limit: status.has_population and np.median(status.points.std(axis=0)) <= limit,
}


class Stopping:
    """Stops when any condition holds. A condition is `rule=limit`, or several with commas that must all hold."""

    def __init__(self, conditions: Iterable[str]) -> None:
        self._conditions = {text: [_parse(part) for part in text.split(",")] for text in conditions}

    @property
    def seconds(self) -> float:
        """The time at which it stops whatever else holds."""
        alone = [rules[0] for rules in self._conditions.values() if len(rules) == 1]
        return min((limit for rule, limit in alone if rule is RULES["seconds"]), default=math.inf)

    def reason(self, status: Status) -> str | None:
        for text, rules in self._conditions.items():
            if all(rule(status, limit) for rule, limit in rules):
                return text
        return None


def _parse(text: str) -> tuple[Callable[[Status, float], bool], float]:
    name, _, limit = text.partition("=")
    rule = look_up("stopping rule", name.strip(), RULES)
    try:
        if float(limit) >= 0:
            return rule, float(limit)
    except ValueError:
        pass
    raise InputError(f"the stopping rule '{text}' needs a limit of 0 or more, as in target=0.04.")
