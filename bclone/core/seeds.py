"""Every random stream comes from (seed, purpose, index), so the number of workers changes nothing."""

import hashlib

import numpy as np


def derive(seed: int, purpose: str, index: int = 0) -> int:
    """A seed of 63 bits for one use."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{purpose}/{index}".encode()).digest()[:8]) >> 1


def world_seed(seed: int) -> int:
    """The seed of a world, which its recording shows anyway. It does not give away the player's."""
    return derive(seed, "world") >> 32


def stream(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    return np.random.default_rng(derive(seed, purpose, index))
