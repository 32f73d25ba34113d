"""Many moments of play at once, each with its own past."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

Rows = NDArray[np.int64]


class Episode(NamedTuple):
    """One row a step, flattened; a discrete value is one-hot. The last row only repeats the action before it."""

    observations: Floats
    actions: Floats
    #: What each row's action earned. NaN if that was not recorded.
    rewards: Floats


class Broadcasting(partial[Any]):
    """A distribution whose parameters may also be arrays with a value for each moment, so many draws play at once."""


class History:
    """What an agent's `distribution` sees: many moments, one a row. Nothing in it lies after a row's own moment.

    Attributes:
        step: How many steps of its episode went before each moment, shape (moments,).
        dt: The seconds that a step of the game lasts.
    """

    def __init__(self, table: Episode, rows: Rows, step: Rows, stride: int = 1, dt: float = 0.1) -> None:
        self.dt = dt
        self._table, self._rows, self.step, self._stride = table, rows, step, stride
        self._least_step = int(step.min(initial=2**62))
        self._known: dict[tuple[object, int], Floats] = {}

    @classmethod
    def _of(cls, episodes: Sequence[Episode], dt: float = 0.1) -> "History":
        """Every moment at which these episodes took an action."""
        table = Episode(*(np.concatenate([column[:-1] for column in own]) for own in zip(*episodes, strict=True)))
        step = np.concatenate([np.arange(len(each.observations) - 1) for each in episodes])
        return cls(table, np.arange(len(step)), step, dt=dt)

    def _at(self, moments: Sequence[int] | slice) -> "History":
        return History(self._table, self._rows[moments], self.step[moments], self._stride, self.dt)

    def __len__(self) -> int:
        return len(self._rows)

    def observation(self, ago: int = 0) -> Floats:
        """So many steps ago, shape (moments, observations). Before the episode began, it is the first one."""
        return self._earlier("observations", ago, 0)

    def action(self, ago: int = 1) -> Floats:
        """Shape (moments, actions); a discrete action is one-hot. Before the episode began, it is all zeros."""
        return self._earlier("actions", ago, 1)

    def reward(self, ago: int = 1) -> Floats:
        """What that action earned, shape (moments,). Before the episode began, it is 0."""
        rewards = self._earlier("rewards", ago, 1)
        if np.isnan(rewards).any():
            raise InputError("this model reads rewards, and the recordings hold none. Give them a column 'reward'.")
        return rewards

    def _through(self, derive: Callable[[Floats], Floats], ago: int | Rows) -> Floats:
        """What is derived from the observations of so many steps ago, which may differ from moment to moment."""
        if isinstance(ago, np.ndarray):
            return derive(self._table.observations.take(self._rows - self._stride * np.minimum(ago, self.step), axis=0))
        if (derive, ago) not in self._known:
            self._known[derive, ago] = derive(self.observation(ago))
        return self._known[derive, ago]

    def _earlier(self, column: str, ago: int, least: int) -> Floats:
        """A fit asks the same of one history thousands of times, so the answers are kept."""
        if (column, ago) not in self._known:
            if not isinstance(ago, int | np.integer) or ago < least:
                raise InputError(f"a history has {column} from {least} steps ago, in whole steps, and not {ago!r}.")
            early = ago > self._least_step
            rows = self._rows - self._stride * (np.minimum(ago, self.step) if early else ago)
            found = self._known[column, ago] = getattr(self._table, column).take(rows, axis=0)
            if early and column != "observations":
                found[self.step < ago] = 0
            found.flags.writeable = False
        return self._known[column, ago]
