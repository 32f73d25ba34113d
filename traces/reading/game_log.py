"""The ball and the tilt, from any engine's axes, units and angles."""

import re
from dataclasses import replace

import numpy as np

from bclone.traces.reading.columns import Columns
from bclone.traces.reading.settings import ImportSettings, signed_pair
from bclone.traces.reading.table import Rows, Table
from bclone.traces.reading.titles import CORNERS
from bclone.traces.reading.units import UNITS
from bclone.traces.trace import Floats

_TILT_SLACK = 1.05
#: Other names for what steers the ball, the likelier first.
_STEERING = ("tilt|lean", "pitch|roll$", "input|stick|joy|control|steer|axis|horizontal|vertical")


def is_game_log(table: Table, columns: Columns) -> bool:
    """Beside a board's corners, a bare X and Y are the logger's centre of pressure."""
    in_a_game = "level" in table.meta or columns.named("tilt_x") or not all(map(columns.named, CORNERS))
    return in_a_game and sum(map(columns.named, "xyz")) >= 2


def read_game(table: Table, columns: Columns, settings: ImportSettings) -> tuple[dict[str, Floats], Rows]:
    """The columns for every row of the table, and the rows that are complete."""
    # Against a level, the axes are checked afterwards, and in a game's telemetry the tilt's unit too.
    loose = bool(settings.levels or (settings.level and table.labels))
    settings = _with_flat_axes(table, columns, settings)
    axes = settings.signed_axes()
    roles = [axis for _, axis in axes]
    scale = settings.scale or UNITS["ball"][columns.unit("ball", *roles) or "m"]
    found = {
        name: columns.numbers(axis)
        if (sign, centre, scale) == (1, 0, 1)
        else sign * scale * (columns.numbers(axis) - centre)
        for name, (sign, axis), centre in zip("xy", axes, settings.centre(), strict=True)
    }
    tilts = _tilt_columns(table, columns, settings, loose)
    table.read_as = replace(settings, tilt_axes=",".join("-" * (sign < 0) + role for sign, role in tilts) or None)
    table.read_as = replace(table.read_as, scale=None if scale == 1 else scale)
    rows = columns.complete_rows(*roles, *(role for _, role in tilts))
    if tilts:
        shares = _as_shares(table, columns, settings, [role for _, role in tilts], rows, loose)
        if (largest := max(np.abs(share[rows]).max(initial=0) for share in shares)) > _TILT_SLACK and not loose:
            table.warnings.append(f"The tilt reaches {largest:.3g} times a full one. Check --max-tilt and --tilt-axes.")
        found |= {
            name: sign * share for name, (sign, _), share in zip(("tilt_x", "tilt_y"), tilts, shares, strict=True)
        }
    return found, rows


def _with_flat_axes(table: Table, columns: Columns, settings: ImportSettings) -> ImportSettings:
    present = [axis for axis in "xyz" if columns.named(axis)]
    free = not settings.axes and bool(settings.level or settings.levels)
    if free and len(present) == 2:
        return replace(settings, axes=",".join(present))
    if missing := [axis for _, axis in settings.signed_axes() if axis not in present]:
        raise table.error(f"there is no {missing[0]} column. Import it with --axes {','.join(present[:2])}.")
    if len(present) == 3 and not settings.axes and columns.has(*present):
        spreads = {
            axis: np.nan_to_num(np.nanstd(table.values[:, columns[axis].index].clip(-1e100, 1e100))) for axis in present
        }
        if (up := min(reversed(present), key=spreads.__getitem__)) != "z":
            flat = ",".join(axis for axis in present if axis != up)
            if free:
                return replace(settings, axes=flat)
            if table.label("level") is not None:
                raise table.error(
                    f"the table names its levels, so give the folder of their maps with --levels. Without maps, "
                    f"import it with --axes {flat}, since {up} looks like the height."
                )
            raise table.error(f"there are three axes, and {up} looks like the height. Import it with --axes {flat}.")
    return settings


def _tilt_columns(table: Table, columns: Columns, settings: ImportSettings, loose: bool) -> list[tuple[float, str]]:
    """The sign and the role of the column that rolls the ball right, and of the one that rolls it forward."""
    if settings.tilt_axes:
        return [
            (sign, columns.find(name)) for sign, name in signed_pair(settings.tilt_axes, "--tilt-axes", "-rot_z,rot_x")
        ]
    axes = settings.signed_axes()
    flat = sorted(axis for _, axis in axes)
    if columns.has(*(f"tilt_{axis}" for axis in flat)):
        return [(sign, f"tilt_{axis}") for sign, axis in axes]
    if columns.has("tilt_x", "tilt_y"):
        return [(sign, f"tilt_{'xy'[flat.index(axis)]}") for sign, axis in axes]
    if columns.has(*(f"rot_{axis}" for axis in flat)):
        if any(
            column.name.endswith("w") and column.name[:-1] + "x" == columns["rot_x"].name
            for column in columns.all
            if columns.named("rot_x")
        ):
            raise table.error(
                "the rotation has a w column, so it is a quaternion. Log the board's Euler angles instead."
            )
        # A turn about one level axis rolls the ball along the other: by the turn crossed with the upward axis.
        (up,) = set("xyz") - set(flat)
        about = dict(zip(flat, reversed(flat), strict=True))
        return [(sign * (1 if axis + about[axis] + up in "xyzxy" else -1), f"rot_{about[axis]}") for sign, axis in axes]
    numeric = [c for c in columns.all if not c.role and c.index not in table.texts and c.index not in table.labels]
    for pattern in _STEERING if loose else ():
        if len(pair := [column for column in numeric if re.search(pattern, column.name)]) == 2:
            return [(1.0, columns.find(column.name)) for column in pair]
    unused = [c.title for c in columns.all if any(word in c.name for word in ("tilt", "pitch", "roll", "rot", "angle"))]
    if unused:
        table.warnings.append(
            f"Read without tilt, which needs two columns of numbers; found {', '.join(unused[:4])}. "
            "--tilt-axes names the columns that roll the ball right and forward."
        )
    return []


def _as_shares(
    table: Table, columns: Columns, settings: ImportSettings, roles: list[str], rows: Rows, loose: bool
) -> list[Floats]:
    """Of the full tilt. With `loose`, in the file's own unit."""
    values = [columns.numbers(role) for role in roles]
    largest = max(float(np.abs(each[rows]).max(initial=0)) for each in values)
    if loose:
        turn = 360 if 180 < largest <= 360 else 2 * np.pi if 4.7 < largest < 6.3 else 0
        wraps = turn and min(each[rows].min(initial=0) for each in values) >= 0
        return [(each + turn / 2) % turn - turn / 2 for each in values] if wraps else values
    unit = columns.unit("tilt", *roles)
    if unit is None and all(role.startswith("tilt") for role in roles) and largest <= _TILT_SLACK:
        unit = "share"
    # Radians are small, or just under a whole turn where they wrap.
    elif unit is None and (
        180 < largest <= 360 or (roles[0].startswith("rot") and largest > 1.6 and not 4.7 < largest < 6.3)
    ):
        unit = "deg"
    if unit is None:
        raise table.error(
            f"the tilt reaches {largest:.3g} and has no unit; ours runs from -1 to 1. "
            "Import it with --units tilt=deg, tilt=rad or tilt=share."
        )
    if unit == "share":
        return values
    if not settings.max_tilt:
        raise table.error(
            "the tilt is an angle, so it needs the angle of a full tilt. Import it with --level or --max-tilt."
        )
    table.how["tilt"] = f"angles in {unit}, where {settings.max_tilt:g} degrees is a full tilt"
    return [((each * UNITS["tilt"][unit] + 180) % 360 - 180) / settings.max_tilt for each in values]
