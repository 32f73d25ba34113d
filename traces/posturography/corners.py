"""The centre of pressure from the four sensors of a Wii Balance Board."""

import numpy as np

from bclone.traces.posturography.loads import LIGHTEST_KG, kilograms, standing
from bclone.traces.reading.columns import Columns
from bclone.traces.reading.table import Rows, Table
from bclone.traces.reading.titles import CORNERS
from bclone.traces.reading.units import UNITS
from bclone.traces.trace import Floats

# Half the distances between the sensors.
HALF_SIZE_MM = (216.5, 119.0)
_SPIKE = 3.0
# A steady load above this may be a foot, and is no tare.
_HEAVIEST_TARE_KG = 5.0


def from_corners(table: Table, columns: Columns) -> tuple[Floats, Floats, Rows]:
    """The centre of pressure in mm and the load in kg for every row, and the rows in which somebody stands."""
    if empty := [role for role in CORNERS if role not in columns and columns[role].index not in table.texts]:
        raise table.error(
            f"the column of the sensor '{columns[empty[0]].title}' is empty, and a centre of pressure needs all four. "
            "That sensor may be dead or unplugged."
        )
    rows = columns.complete_rows(*CORNERS)
    corners = np.column_stack([columns.numbers(role) for role in CORNERS])
    rows = table.drop(rows, np.count_nonzero(corners[rows], axis=1) == 0, "of all zeros, which are dropouts")
    corners = corners * kilograms(table, columns.unit("load", *CORNERS), corners[rows].sum(axis=1))
    corners = (corners - _tare(table, corners[rows])).clip(0)
    load = corners.sum(axis=1)
    rows = standing(table, load, rows)
    rows = table.drop(rows, load[rows] > _SPIKE * np.median(load[rows]), "with a load that no person gives")
    # One sensor can drop out alone. A foot lifted off would hand its load to the others.
    silent = corners[rows] == 0
    whole = ~np.asarray(silent.any(axis=1))
    if whole.mean() < 0.1:
        corner = CORNERS[silent.sum(axis=0).argmax()]
        raise table.error(
            f"the sensor '{columns[corner].title}' reads zero nearly throughout, so it is dead or unplugged."
        )
    dropouts = ~whole & (load[rows] < 0.9 * np.median(load[rows][whole]))
    rows = table.drop(rows, dropouts, "in which one sensor dropped to zero")
    if "load" in columns:
        _compare_total(table, columns.numbers("load")[rows], load[rows])
    top_left, top_right, bottom_left, bottom_right = corners.T
    sums = [top_right + bottom_right - top_left - bottom_left, top_right + top_left - bottom_right - bottom_left]
    table.how["centre of pressure"] = "from the four corners of a Wii Balance Board"
    cop = np.column_stack(sums) * HALF_SIZE_MM / load[:, None]
    if columns.has("cop_x", "cop_y"):
        _compare_with_own(table, columns, cop, rows)
    return cop, load, rows


def _tare(table: Table, corners: Floats) -> Floats:
    """What each sensor reads with nobody on the board, if the log shows that and it is not about zero."""
    totals = corners.sum(axis=1)
    if len(totals):
        lowest, highest = np.percentile(totals, (1, 90))
        empty = np.abs(totals - lowest) < 1.0
        if (
            empty.sum() >= 20
            and highest - lowest > 2 * LIGHTEST_KG
            and abs(lowest) > 1.0
            and lowest < _HEAVIEST_TARE_KG
        ):
            table.warnings.append(
                f"The empty board reads {np.median(totals[empty]):.1f} kg; that was taken off as its tare."
            )
            return np.median(corners[empty], axis=0)
    return np.zeros(len(CORNERS))


def _compare_total(table: Table, total: Floats, summed: Floats) -> None:
    known = np.isfinite(total)
    if known.any():
        misses = [float(np.median(total[known] * factor - summed[known])) for factor in UNITS["load"].values()]
        if abs(miss := min(misses, key=abs)) > 1.0:
            side = "above" if miss > 0 else "below"
            table.warnings.append(
                f"The total column is {abs(miss):.1f} kg {side} the sum of the corners. The corners were used."
            )


def _compare_with_own(table: Table, columns: Columns, cop: Floats, rows: Rows) -> None:
    own = np.nan_to_num(table.values[rows][:, [columns["cop_x"].index, columns["cop_y"].index]])
    ours = cop[rows]
    if (((own - own.mean(axis=0)) * (ours - ours.mean(axis=0))).sum(axis=0) < 0).any():
        table.warnings.append(
            "The file's own centre of pressure moves against that of its corners, which was used. If the board was "
            "turned round, give --axes=-x,-y."
        )
    elif (miss := min(float(np.median(np.abs(own * each - ours), axis=0).max()) for each in UNITS["cop"].values())) > 2:
        table.warnings.append(
            f"The file's own centre of pressure is about {miss:.0f} mm off that of its corners, which was used."
        )
    else:
        table.how["check"] = f"the file's own centre of pressure agrees within {miss:.2g} mm"
