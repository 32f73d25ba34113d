"""Plane vectors as complex numbers: x is the real part and y the imaginary."""

import math

import numpy as np
from numpy.typing import NDArray

from bclone.physics.compiler.compiled import inlined
from bclone.physics.compiler.lanes import some, where

Vector = complex
Vectors = NDArray[np.complex128]


@inlined
def dot(a: Vector, b: Vector) -> float:
    return a.real * b.real + a.imag * b.imag


@inlined
def norm(vector: Vector) -> float:
    # abs() guards against overflow, at several times the cost.
    return math.sqrt(dot(vector, vector))


@inlined
def scale(vector: Vector, factor: float) -> Vector:
    return complex(vector.real * factor, vector.imag * factor)


@inlined
def shorten(vector: Vector, longest: float) -> Vector:
    too_long = dot(vector, vector) > longest * longest
    if some(too_long):
        return where(too_long, scale(vector, longest / norm(vector)), vector)
    return vector


@inlined
def clip(vector: Vector, limit_x: float, limit_y: float) -> Vector:
    return complex(min(max(vector.real, -limit_x), limit_x), min(max(vector.imag, -limit_y), limit_y))
