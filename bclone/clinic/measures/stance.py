"""What the board measures: the lean from four loads, quiet standing, and the tilt scale that suits a reach."""

from collections.abc import Mapping, Sequence

import numpy as np

from bclone.clinic.measures.conditions import LEAST_SCALE_MM, MOST_SCALE_MM, shortest_scale
from bclone.games.balance.tilt_scale import by_side
from bclone.traces.errors import InputError
from bclone.traces.posturography.board_log import COP
from bclone.traces.posturography.corners import HALF_SIZE_MM
from bclone.traces.posturography.loads import LIGHTEST_KG
from bclone.traces.posturography.sway import sway
from bclone.traces.trace import Floats, Trace

#: In the order in which a Wii Balance Board sends them.
LOADS = ("tr_kg", "br_kg", "tl_kg", "bl_kg")
CORNER_SIGNS = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])

STAND_SECONDS = 20.0
#: A target's recording begins this long before its cue, and ends this long after it.
REST_SECONDS, LEAN_SECONDS = 1.0, 8.0
#: For a player whose reach is unknown. It is small, since they may have been too frail to be tested.
DEFAULT_SCALE_MM = (60.0, 40.0)
_SHORTEST_SECONDS = 6.0
_LONGEST_SILENCE = 0.5
#: The furthest lean gives 80% of a full tilt, so that a later gain is not cut off.
HEADROOM = 1.25
_OPPOSITE = {"left": "right", "right": "left", "forward": "back", "back": "forward"}


def centre_of_pressure(loads: Floats) -> Floats:
    """From kg of shape (..., 4) to mm of shape (..., 2)."""
    return loads @ CORNER_SIGNS * HALF_SIZE_MM / loads.sum(axis=-1, keepdims=True)


def board_columns(loads: Floats) -> dict[str, Floats]:
    return dict(zip(COP + LOADS, np.column_stack([centre_of_pressure(loads), loads]).T, strict=True))


def tare_meta(tare_kg: Sequence[float]) -> dict[str, str]:
    return {"tare_kg": " ".join(f"{load:.3f}" for load in tare_kg)}


def board_log(t: Floats, loads: Floats, meta: Mapping[str, object], least_seconds: float = _SHORTEST_SECONDS) -> Trace:
    """Reports come in bursts, so of those that share a time the first is kept."""
    t, firsts = np.unique(t, return_index=True)
    if len(t) < 2 or t[-1] - t[0] < least_seconds:
        raise InputError("the measurement is too short. Measure again.")
    if np.diff(t).max() > _LONGEST_SILENCE:
        raise InputError("the board went silent during the measurement. Measure again.")
    if loads.sum(axis=1).min() < LIGHTEST_KG:
        raise InputError("the player stepped off during the measurement. Measure again.")
    return Trace(t - t[0], board_columns(loads[firsts]), meta=meta)


def quiet_standing(log: Trace) -> dict[str, float | None]:
    """The sway measures, and the share of the weight on the board's left half and on its front half."""
    measures = sway(log)
    x, y = np.divide([measures["mean_x_mm"] or 0.0, measures["mean_y_mm"] or 0.0], HALF_SIZE_MM).tolist()
    return measures | {"weight_left_percent": 50 * (1 - x), "weight_front_percent": 50 * (1 + y)}


def place_of_rest(log: Trace, until: float = np.inf) -> tuple[float, float]:
    """The mean centre of pressure up to a time."""
    x, y = log.stack(COP)[log.t <= until].mean(axis=0).round(1).tolist()
    return x, y


def scale_for(reach_mm: Mapping[str, float]) -> tuple[float, ...]:
    """Each side's follows its own reach. A side that was not tested goes by the opposite one."""

    def on_side(side: str, default: float) -> float:
        reach = reach_mm.get(side, reach_mm.get(_OPPOSITE[side]))
        return default if reach is None else float(np.clip(round(HEADROOM * reach), LEAST_SCALE_MM, MOST_SCALE_MM))

    return shortest_scale([on_side(*each) for each in by_side(DEFAULT_SCALE_MM).items()])


def suited_scale(scale_mm: tuple[float, ...], reach_mm: Mapping[str, float]) -> tuple[float, ...]:
    """The same scale while it suits the reach, and otherwise a new one for each side that was tested."""
    old = by_side(scale_mm)
    new = old | {side: mm for side, mm in by_side(scale_for(reach_mm)).items() if side in reach_mm}
    suits = all(1 / HEADROOM <= new[side] / old[side] <= HEADROOM for side in old)
    return scale_mm if suits else shortest_scale(list(new.values()))
