"""The distances of `bclone.traces.distances`, compiled for plane vectors. A test keeps the two equal."""

from typing import NamedTuple

from bclone.controllers.fitness import Fitness
from bclone.physics.compiler.compiled import inlined
from bclone.physics.compiler.lanes import where
from bclone.physics.compiler.vectors import Vector, dot, norm
from bclone.traces.distances import ORIGIN_RADIUS


class Measure(NamedTuple):
    """A `Fitness` in the form that compiled code takes."""

    ball_weight: float
    tilt_weight: float
    cosine: bool
    energy: bool
    samples: int
    strict: bool


def measure_of(fitness: Fitness, random: bool) -> Measure:
    ball, tilt = (float(fitness.signals.get(name, 0)) for name in ("ball", "tilt"))
    samples = fitness.samples if random else 1
    return Measure(
        ball, tilt, fitness.distance == "cosine", fitness.distance == "energy" and samples > 1, samples, fitness.strict
    )


@inlined
def gap(measure: Measure, ball_a: Vector, tilt_a: Vector, ball_b: Vector, tilt_b: Vector) -> float:
    total = measure.ball_weight * _between(ball_a, ball_b, measure.cosine)
    if measure.tilt_weight > 0:
        total += measure.tilt_weight * _between(tilt_a, tilt_b, measure.cosine)
    return total


@inlined
def _between(a: Vector, b: Vector, cosine: bool) -> float:
    if not cosine:
        return norm(a - b)
    length_a, length_b = norm(a), norm(b)
    has_a, has_b = length_a > ORIGIN_RADIUS, length_b > ORIGIN_RADIUS
    return where(has_a & has_b, max(1 - dot(a, b) / (length_a * length_b), 0.0), where(has_a | has_b, 1.0, 0.0))
