"""Random numbers that depend on nothing but a seed and a position in the stream.

There is no state to save, and two candidates that share a seed get the same numbers at the same step.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bclone.physics.compiler.compiled import inlined, outlined
from bclone.physics.compiler.lanes import signed, unsigned

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIX_1, _MIX_2 = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_LOW_16, _LOW_53 = 2**16 - 1, 2**53 - 1


@inlined
def branch(seed: int, index: int) -> int:
    """Output `index` of the SplitMix64 generator (Steele, Lea and Flood 2014), fit to seed another."""
    bits = unsigned(seed) + (unsigned(index) + unsigned(1)) * _GOLDEN
    bits = (bits ^ (bits >> unsigned(30))) * _MIX_1
    bits = (bits ^ (bits >> unsigned(27))) * _MIX_2
    return signed(bits ^ (bits >> unsigned(31)))


def branches(seeds: Any, indices: Any) -> NDArray[np.int64]:
    """`branch` for arrays that broadcast to one shape."""
    seeds, indices = np.broadcast_arrays(seeds, indices)
    found = np.array(seeds, np.int64, order="C")
    _branch_each(found.reshape(-1), np.array(indices, np.int64).ravel())
    return found


@outlined
def _branch_each(seeds: NDArray[np.int64], indices: NDArray[np.int64]) -> None:
    for place in range(len(seeds)):
        seeds[place] = branch(seeds[place], indices[place])


@inlined
def uniform(seed: int, index: int) -> float:
    """From 0 up to 1."""
    return float((branch(seed, index) >> 11) & _LOW_53) * 2.0**-53


@inlined
def jitter(seed: int, index: int) -> complex:
    """A vector whose two parts are independent, with mean 0 and variance 1.

    Each is triangular, not normal: far cheaper, and the same once a body or a ball has summed a few.
    """
    bits = branch(seed, index)
    x = (bits & _LOW_16) - ((bits >> 16) & _LOW_16)
    y = ((bits >> 32) & _LOW_16) - ((bits >> 48) & _LOW_16)
    scale = math.sqrt(6.0) / 65536.0
    return complex(x * scale, y * scale)
