"""The centre of pressure, from a balance board's corners, a force plate's moments, or the logger's own columns."""

import re

import numpy as np

from bclone.traces.reading.columns import CORNERS, Columns
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.reading.table import Rows, Table
from bclone.traces.reading.units import GRAVITY, UNITS
from bclone.traces.trace import Floats

COP = ("cop_x_mm", "cop_y_mm")

# Half the distances between a Wii Balance Board's sensors.
HALF_SIZE_MM = (216.5, 119.0)
LIGHTEST_KG, _HEAVIEST_KG = 10.0, 250.0
_SPIKE = 3.0
# A steady load above this may be a foot, and is no tare.
_HEAVIEST_TARE_KG = 5.0
_RAW_COUNTS = 3000.0
_FURTHEST_MM = 1000.0
_LEAST_SWAY_MM = 0.9


def is_board_log(columns: Columns) -> bool:
    return any(all(map(columns.named, roles)) for roles in (CORNERS, ("cop_x", "cop_y"), ("fz", "mx", "my")))


def check_not_raw(table: Table, columns: Columns) -> None:
    if sum(bool(re.search("raw|count|adc", column.name)) for column in columns.all) >= len(CORNERS):
        raise table.error(_raw_counts("are named"))


def read_board(table: Table, columns: Columns, settings: ImportSettings) -> tuple[dict[str, Floats], Rows]:
    """The columns for every row of the table, and the rows in which somebody stands."""
    axes = settings.signed_axes()
    if any(axis == "z" for _, axis in axes) or settings.origin or settings.scale:
        raise table.error("a board log takes --axes with x and y, and --units. --origin and --scale are for a ball.")
    load: Floats | None
    own = columns.named("cop_x") and columns.named("cop_y")
    if all(map(columns.named, CORNERS)):
        cop, load, rows = _from_corners(table, columns)
        if columns.has("cop_x", "cop_y"):
            _compare_with_own(table, columns, cop, rows)
    elif own and (columns.unit("cop", "cop_x", "cop_y") or not columns.has("fz", "mx", "my")):
        cop, load, rows = _from_own_columns(table, columns)
    else:
        cop, load, rows = _from_moments(table, columns)
    found = {name: sign * cop[:, "xy".index(axis)] for name, (sign, axis) in zip(COP, axes, strict=True)}
    return found | ({} if load is None else {"load_kg": load}), rows


def _from_corners(table: Table, columns: Columns) -> tuple[Floats, Floats, Rows]:
    rows = columns.complete_rows(*CORNERS)
    corners = np.column_stack([columns.numbers(role) for role in CORNERS])
    rows = table.drop(rows, np.count_nonzero(corners[rows], axis=1) == 0, "of all zeros, which are dropouts")
    corners = corners * _kilograms(table, columns.unit("load", *CORNERS), corners[rows].sum(axis=1))
    corners = (corners - _tare(table, corners[rows])).clip(0)
    load = corners.sum(axis=1)
    rows = _standing(table, load, rows)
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
    return np.column_stack(sums) * HALF_SIZE_MM / load[:, None], load, rows


def _from_moments(table: Table, columns: Columns) -> tuple[Floats, Floats, Rows]:
    rows = columns.complete_rows("fz", "mx", "my")
    force, moments = columns.numbers("fz"), np.column_stack([-columns.numbers("my"), columns.numbers("mx")])
    rows = table.drop(rows, (force[rows] == 0) & ~moments[rows].any(axis=1), "of all zeros, which are dropouts")
    load = np.abs(force) * UNITS["load"][columns.unit("load", "fz") or "n"]
    rows = _standing(table, load, rows)
    unit = columns.unit("moment", "mx", "my")
    cop = 1000 * moments * UNITS["moment"][unit or "nm"] / (np.sign(force) * load * GRAVITY)[:, None]
    if np.median(np.abs(cop[rows])) > _FURTHEST_MM:
        raise table.error(
            "the moments put the person metres off the plate. If they are in N·mm, give --units moment=Nmm."
        )
    table.how["centre of pressure"] = "x = -My/Fz and y = Mx/Fz, in the plate's own axes; --axes turns them"
    return cop, load, rows


def _from_own_columns(table: Table, columns: Columns) -> tuple[Floats, Floats | None, Rows]:
    weight = next((role for role in ("load", "fz") if role in columns), None)
    rows = columns.complete_rows("cop_x", "cop_y", *filter(None, [weight]))
    cop = np.column_stack([columns.numbers("cop_x"), columns.numbers("cop_y")])
    load = None
    if weight:
        load = np.abs(columns.numbers(weight))
        rows = table.drop(rows, (load[rows] == 0) & ~cop[rows].any(axis=1), "of all zeros, which are dropouts")
        load = load * _kilograms(table, columns.unit("load", weight), load[rows])
        rows = _standing(table, load, rows)
    elif len(rows) > 2:
        # A re-zeroed log passes through 0,0 too, but does not leap there.
        moves = np.linalg.norm(np.diff(cop[rows], axis=0), axis=1)
        zero = np.count_nonzero(cop[rows], axis=1) == 0
        if (moves[zero[1:] != zero[:-1]] > 10 * np.percentile(moves, 75)).any():
            rows = table.drop(rows, zero, "of all zeros, which are dropouts")
    if not len(rows):
        raise table.error("every row's centre of pressure is missing or NaN.")
    size = float(np.percentile(np.abs(cop[rows]), 90))
    if not (unit := columns.unit("cop", "cop_x", "cop_y")):
        raise table.error(
            f"the centre of pressure reaches about {size:.3g}, and has no unit. Give --units cop=mm, cm or m."
        )
    factor = UNITS["cop"][unit]
    if size * factor > _FURTHEST_MM:
        raise table.error(
            f"a centre of pressure of {size:.3g} {unit} is off any board. Give the true unit, as in --units cop=mm."
        )
    rows = table.drop(rows, np.abs(cop[rows]).max(axis=1) * factor > _FURTHEST_MM, "with a position far off the board")
    if size * factor > HALF_SIZE_MM[0]:
        table.warnings.append(
            f"The person is often {size * factor:.0f} mm off centre. If {unit} is wrong, give --units cop=UNIT."
        )
    if 0 < (sway := float(cop[rows].std(axis=0).max()) * factor) < _LEAST_SWAY_MM:
        table.warnings.append(
            f"A sway of {sway:.2g} mm is very small for a person. If {unit} is wrong, give --units cop=UNIT."
        )
    table.how["centre of pressure"] = f"the file's own, in {unit}"
    return cop * factor, load, rows


def _kilograms(table: Table, label: str | None, totals: Floats) -> float:
    """The worth of the file's unit of load."""
    heavy = float(np.percentile(totals, 90)) if len(totals) else 0.0
    if label and heavy * UNITS["load"][label] <= _HEAVIEST_KG:
        unit = label
    elif heavy > _RAW_COUNTS:
        raise table.error(
            _raw_counts(f"add up to {heavy:,.0f}, so they are") + " If they are grams, give --units load=g."
        )
    else:
        unit = "n" if heavy > _HEAVIEST_KG else "kg"
        if label or unit == "n":
            said = f"are labelled {label}" if label else "have no unit"
            table.warnings.append(f"The loads {said} and add up to {heavy:.0f}, so they were read as newtons.")
    table.how["unit of load"] = "N" if unit == "n" else unit
    return UNITS["load"][unit]


def _raw_counts(how: str) -> str:
    return (
        f"the sensors {how} raw counts. Each sensor has its own zero and gain, and without that calibration "
        "they cannot give a centre of pressure. Export the log in kg."
    )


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


def _standing(table: Table, load: Floats, rows: Rows) -> Rows:
    """An empty board has a wild centre of pressure, so keep the rows with at least half the person on it."""
    loaded = load[rows][load[rows] > LIGHTEST_KG]
    if not len(loaded):
        raise table.error(
            f"nobody stands on the board: no row has a load of {LIGHTEST_KG:g} kg. Check --units load=UNIT."
        )
    return table.drop(rows, load[rows] < np.median(loaded) / 2, "in which nobody stands on the board")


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
