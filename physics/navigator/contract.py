"""The navigator as a world that can be reset, stepped and restored."""

from collections.abc import Mapping, Sequence

import numpy as np

from bclone.physics.navigator.orders import draw
from bclone.physics.navigator.scenario import Scenario
from bclone.physics.navigator.sky import MOST_POINTS, ROUTE, drain, new_sky
from bclone.physics.navigator.world import step
from bclone.physics.snapshots import freeze, thaw_into


class NavigatorWorld:
    """An action gives new paths, by the ships' slots in `sky.ships`."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.reset(0)

    def reset(self, seed: int) -> tuple[bytes, ...]:
        self.sky = new_sky(self._scenario.dealt(seed), seed)
        return self.snapshot()

    def step(self, action: Mapping[int, Sequence[complex]]) -> tuple[bytes, ...]:
        if self.sky.clock[0]["tick"] >= self._scenario.ticks:
            raise IndexError("the game is over")
        for slot in np.flatnonzero(self.sky.ships["alive"]).tolist():
            if points := action.get(slot, ())[:MOST_POINTS]:
                draw(self.sky, slot, np.array(points, complex), len(points), ROUTE)
        step(self.sky)
        drain(self.sky)
        return self.snapshot()

    def snapshot(self) -> tuple[bytes, ...]:
        return freeze(self.sky.clock, self.sky.ships, self.sky.paths)

    def restore(self, state: tuple[bytes, ...]) -> None:
        thaw_into(state, self.sky.clock, self.sky.ships, self.sky.paths)
