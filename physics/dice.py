"""Random numbers that depend on nothing but a seed and a position in the stream.

There is no state to save, and two candidates that share a seed meet the same luck at the same step.
"""

import math

import numpy as np

from bclone.physics.compiled import inlined

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIX_1, _MIX_2 = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_LOW_16 = np.uint64(0xFFFF)


@inlined
def branch(seed: int, index: int) -> int:
    """Output `index` of the SplitMix64 generator (Steele, Lea and Flood 2014), fit to seed another."""
    bits = np.uint64(seed) + (np.uint64(index) + np.uint64(1)) * _GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * _MIX_1
    bits = (bits ^ (bits >> np.uint64(27))) * _MIX_2
    return int(np.int64(bits ^ (bits >> np.uint64(31))))


@inlined
def uniform(seed: int, index: int) -> float:
    """From 0 up to 1."""
    return float(np.uint64(branch(seed, index)) >> np.uint64(11)) * 2.0**-53


@inlined
def jitter(seed: int, index: int) -> complex:
    """A vector whose two parts are independent, with mean 0 and variance 1.

    Each is triangular, not normal: far cheaper, and the same once a body or a ball has summed a few.
    """
    bits = np.uint64(branch(seed, index))
    x = float(bits & _LOW_16) - float((bits >> np.uint64(16)) & _LOW_16)
    y = float((bits >> np.uint64(32)) & _LOW_16) - float(bits >> np.uint64(48))
    scale = math.sqrt(6.0) / 65536.0
    return complex(x * scale, y * scale)
