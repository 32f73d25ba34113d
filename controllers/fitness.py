"""What "close to the recordings" means, and the stages in which a search gets there."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.parameters import Params
from bclone.traces.distances import DISTANCES
from bclone.traces.errors import InputError, unknown
from bclone.traces.trace import Floats, Trace

Distance = Callable[[Trace, Trace], float]

LIKELIHOOD, STATISTICS = "likelihood", "statistics"
_KINDS = (*DISTANCES, "energy", LIKELIHOOD, STATISTICS)


@dataclass(frozen=True)
class Fitness:
    """What is compared between plays and recordings, and how.

    Attributes:
        distance: `euclidean`, `cosine`, or `energy`: the mean Euclidean distance from the samples to the
            recording, minus half of that between the samples. Only `energy` is lowest at the true noise.
            Or `likelihood`, the mean log loss of the recorded decisions, for an agent that states its
            probabilities. Or `statistics`, which compares summary statistics of whole runs.
            Or a function of a recording and a play, for whole runs.
        signals: The weight of each signal's distance in the sum.
        window: Seconds that the agent plays from each recorded state; 0 plays whole runs.
        samples: Plays of each run or window, where play is random.
        strict: Divide a whole run's summed distance by the recording's length, not by the longer run's. The
            plain mean rewards a clone that circles beside the goal until its time is up.
        features: Add one part a run for what windows cannot see, such as its time and its outcome.
    """

    signals: Mapping[str, float]
    distance: str | Distance = "euclidean"
    window: float = 0.0
    samples: int = 1
    strict: bool = False
    features: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.distance, str) and self.distance not in _KINDS:
            raise unknown("distance", self.distance, _KINDS)
        if not 0 <= self.window <= 3600:
            raise InputError(f"a window lasts from 0 (whole runs) to 3600 seconds, not {self.window:g}.")
        if not 1 <= self.samples <= 1000:
            raise InputError(f"samples must be from 1 to 1000, not {self.samples}.")

    def __str__(self) -> str:
        if self.distance == LIKELIHOOD:
            return "the likelihood"
        if self.distance == STATISTICS:
            return "summary statistics"
        return (f"{self.window:g} s windows" if self.window else "whole runs") + (
            " and features" if self.features else ""
        )


class Objective(NamedTuple):
    """A fitness made ready for some recordings.

    Attributes:
        score: From numbers of shape (candidates, parameters) to scores of shape (candidates, parts). A part
            is a run or a window, and a candidate's fitness is the mean. Several threads may call it at once.
        runs: The index of the recording that each part comes from, shape (parts,).
    """

    score: Callable[[Floats], Floats]
    runs: NDArray[np.int64]


class Stage(NamedTuple):
    """One leg of a search, with its share of the budget.

    Attributes:
        only: Limits it to some of the free parameters.
        supposing: Makes it a scout, which starts from these changes to the best so far. The next ordinary stage starts
            from the best of the scouts' ends and of where they set out.
    """

    fitness: Fitness
    share: float
    only: tuple[str, ...] | None = None
    supposing: Callable[[Params], Params] | None = None


class Plan(NamedTuple):
    """How a model is searched for. `Settings` can override it.

    Attributes:
        starts: Values read off the recordings, for parameters that a search would hardly find. It starts at the best.
        evaluations_a_parameter: The budget, for each free parameter.
        estimate: In place of a search, for a model that can be estimated directly. It takes a count and a generator,
            and gives the best values and then that many draws.
        leeway: The parameters that calibration may move until whole runs are like the player's. Each has a standard
            deviation in its own unit, and a further one as a share of its value.
        shrinkage: The share of the way to the best values that the draws go before calibration. Intervals keep their
            width.
    """

    stages: Sequence[Stage]
    starts: Sequence[Params]
    evaluations_a_parameter: int
    estimate: Callable[[int, np.random.Generator], Sequence[Params]] | None = None
    leeway: Mapping[str, tuple[float, float]] = {}
    shrinkage: float = 0.0


def parse_signals(text: str, known: tuple[str, ...]) -> dict[str, float]:
    """Read `ball`, or a mix such as `ball=1,tilt=0.2`."""
    weights = {}
    for term in text.split(","):
        name, has_weight, weight = (part.strip() for part in term.partition("="))
        if name not in known:
            raise unknown("signal", name, known)
        try:
            weights[name] = float(weight) if has_weight else 1.0
        except ValueError:
            weights[name] = math.nan
        if not 0 < weights[name] < math.inf:
            raise InputError(f"the weight of {name} must be a number above 0, not '{weight}'.")
    return weights
