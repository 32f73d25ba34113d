"""Many moments of play at once, each with its own past."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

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


class History:
    """What an agent's `distribution` sees: many moments, one a row. Nothing in it lies after a row's own moment.

    Attributes:
        step: How many steps of its episode went before each moment, shape (moments,).
    """

    def __init__(self, table: Episode, rows: Rows, step: Rows, stride: int = 1) -> None:
        self._table, self._rows, self.step, self._stride = table, rows, step, stride
        self._known: dict[tuple[str, int], Floats] = {}

    @classmethod
    def _of(cls, episodes: Sequence[Episode]) -> "History":
        """Every moment at which these episodes took an action."""
        table = Episode(*(np.concatenate([column[:-1] for column in own]) for own in zip(*episodes, strict=True)))
        step = np.concatenate([np.arange(len(each.observations) - 1) for each in episodes])
        return cls(table, np.arange(len(step)), step)

    def _at(self, moments: Sequence[int]) -> "History":
        return History(self._table, self._rows[moments], self.step[moments], self._stride)

    def __len__(self) -> int:
        return len(self._rows)

    def observation(self, ago: int = 0) -> Floats:
        """So many steps ago, shape (moments, observations). Before the episode began, it is the first one."""
        return self._once("observation", ago, 0, lambda: self._table.observations[self._earlier(ago)])

    def action(self, ago: int = 1) -> Floats:
        """Shape (moments, actions); a discrete action is one-hot. Before the episode began, it is all zeros."""
        return self._once("action", ago, 1, lambda: self._table.actions[self._earlier(ago)] * self._begun(ago)[:, None])

    def reward(self, ago: int = 1) -> Floats:
        """What that action earned, shape (moments,). Before the episode began, it is 0."""
        rewards = self._rewards(ago)
        if np.isnan(rewards).any():
            raise InputError("this model reads rewards, and the recordings hold none. Give them a column 'reward'.")
        return rewards

    def _rewards(self, ago: int) -> Floats:
        return self._once(
            "reward", ago, 1, lambda: np.where(self._begun(ago), self._table.rewards[self._earlier(ago)], 0)
        )

    def _earlier(self, ago: int) -> Rows:
        return self._rows - self._stride * np.minimum(ago, self.step)

    def _begun(self, ago: int) -> NDArray[np.bool_]:
        return self.step >= ago

    def _once(self, kind: str, ago: int, least: int, gather: Callable[[], Floats]) -> Floats:
        """A fit asks the same of one history thousands of times."""
        if (kind, ago) not in self._known:
            if not isinstance(ago, int | np.integer) or ago < least:
                raise InputError(f"history.{kind} takes a whole number of steps from {least} up, not {ago!r}.")
            found = gather()
            found.flags.writeable = False
            self._known[kind, ago] = found
        return self._known[kind, ago]
