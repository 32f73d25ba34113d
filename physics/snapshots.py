"""Snapshots of a world that compiled code changes in place."""

from typing import Any

import numpy as np


def freeze(*arrays: Any) -> tuple[bytes, ...]:
    """Copy the arrays into a state that cannot change."""
    return tuple(array.tobytes() for array in arrays)


def thaw_into(state: tuple[bytes, ...], *arrays: Any) -> None:
    for data, array in zip(state, arrays, strict=True):
        array.reshape(-1).view(np.uint8)[:] = np.frombuffer(data, np.uint8)
