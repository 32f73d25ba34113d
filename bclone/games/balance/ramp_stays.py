"""The stretches of a run that the ball spent at a ramp: on it, or held up at its foot."""

from typing import NamedTuple

import numpy as np

from bclone.games.balance.repetitions import Movement, movement_of, ramps_to_climb
from bclone.physics.balance.recordings import BALL, level_of, won
from bclone.traces.trace import Trace

#: Beyond the hold, a player needs about this long to see the ramp and lean.
_SECONDS_TO_LEAN = 3.0


class Stay(NamedTuple):
    movement: Movement
    #: From the first row on the ramp until the ball is across. Else to the run's end, unless it ended elsewhere.
    rows: slice
    seconds: float
    crossed: bool

    @property
    def failed(self) -> bool:
        return not self.crossed and self.seconds > self.movement.hold + _SECONDS_TO_LEAN

    @property
    def laboured(self) -> bool:
        return self.failed or self.seconds > 2 * (self.movement.hold + _SECONDS_TO_LEAN)


def stays_at_ramps(run: Trace) -> list[Stay]:
    """One for each ramp that the ball reached on its way up, in the order of play."""
    level = level_of(run)
    if not level.has_ramps:
        return []
    places = (run.stack(BALL) * [1, -1] + level.half_size) / level.cell
    columns, rows = places.astype(int).clip(0, np.subtract(level.grid.shape[::-1], 1)).T
    stays = []
    for ramp in ramps_to_climb(level):
        if not (on_it := np.flatnonzero(ramp.cells[rows, columns])).size:
            continue
        height = (places @ [1, -1j] / ramp.uphill).real
        ramp_rows, ramp_columns = np.nonzero(ramp.cells)
        top = ((ramp_columns + 0.5 - 1j * (ramp_rows + 0.5)) / ramp.uphill).real.max()
        last = int(on_it[-1])
        crossed = last + 1 < len(run) and height[last + 1] > top
        end = last + 1 if crossed or _won_or_fell(run) else len(run)
        stays.append(
            Stay(movement_of(level, ramp), slice(int(on_it[0]), end), run.t[end - 1] - run.t[on_it[0]], bool(crossed))
        )
    return sorted(stays, key=lambda stay: stay.rows.start)


def ended_at_a_ramp(run: Trace) -> bool:
    """Whether the run ended because the player could not make a lean. That says nothing of how they steer."""
    # A run with ramps carries its level, and another need not name one at all.
    stays = stays_at_ramps(run) if "level_grid" in run.meta else []
    return any(stay.failed for stay in stays[-1:]) and not _won_or_fell(run)


def _won_or_fell(run: Trace) -> bool:
    return won(run) or run.meta.get("outcome", "").lower() == "fell"
