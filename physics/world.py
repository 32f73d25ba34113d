"""The contract of a world."""

from typing import Any, Protocol, TypeVar

import numpy as np

State = TypeVar("State")
Action_contra = TypeVar("Action_contra", contravariant=True)


class World(Protocol[State, Action_contra]):
    """A game's rules. States are immutable, so a snapshot stays valid whatever happens next."""

    def reset(self, seed: int) -> State:
        """Begin a run. The seed fixes all of the world's own randomness."""

    def step(self, action: Action_contra) -> State: ...

    def snapshot(self) -> State: ...

    def restore(self, state: State) -> None:
        """Go on from a snapshot exactly as the run did."""


def freeze(*arrays: Any) -> tuple[bytes, ...]:
    """A state, for a world that compiled code changes in place."""
    return tuple(array.tobytes() for array in arrays)


def thaw_into(state: tuple[bytes, ...], *arrays: Any) -> None:
    for data, array in zip(state, arrays, strict=True):
        array.reshape(-1).view(np.uint8)[:] = np.frombuffer(data, np.uint8)
