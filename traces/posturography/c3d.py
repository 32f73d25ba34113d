"""The force plates of a C3D file, as a table in the laboratory's axes."""

from pathlib import Path

import numpy as np

from bclone.traces.errors import InputError
from bclone.traces.posturography.c3d_file import AGAIN, C3dFile, is_c3d
from bclone.traces.posturography.placing import plate_axes
from bclone.traces.posturography.plate import FURTHEST_MM
from bclone.traces.reading.layouts import Layout
from bclone.traces.reading.table import Table
from bclone.traces.reading.units import UNITS, any_unit, unit_named
from bclone.traces.trace import MAX_ROWS, Floats

_LAYOUT = Layout("C3D", units={"t": "s", "load": "n"}, axes="x,y", laboratory=True)
#: The types of plate, by what their channels hold.
_POSITION, _MOMENTS, _SENSORS, _UNCALIBRATED = 1, 2, 3, 4
_DIAGONALS_MM = (150.0, 6000.0)
_MOST_NUMBERS = 40_000_000


def read_c3d(data: bytes, path: Path) -> Table:
    if not is_c3d(data):
        raise InputError(f"this is no C3D file, or its start is damaged. {AGAIN}", path)
    try:
        with np.errstate(all="ignore"):  # An empty plate has no centre of pressure.
            return _table(C3dFile(data, path), path)
    except InputError:
        raise
    except (ValueError, IndexError, ArithmeticError):
        raise InputError(f"this C3D file is damaged. {AGAIN}", path) from None


def _table(file: C3dFile, path: Path) -> Table:
    if (count := int(file.number("FORCE_PLATFORM:USED"))) < 1:
        raise InputError("this C3D file has no force plate, so it has no centre of pressure.", path)
    types = file.numbers("FORCE_PLATFORM:TYPE").ravel()[:count]
    if others := set(types.tolist()) - {_POSITION, _MOMENTS, _SENSORS, _UNCALIBRATED}:
        problem = f"this C3D file has a plate of type {min(others):g}, and only types 1 to 4 can be read."
        raise InputError(f"{problem} Export its force plates as text.", path)
    corners = file.numbers("FORCE_PLATFORM:CORNERS").reshape(-1, 4, 3)[:count]
    if not any(np.isfinite(plate_axes(each)).all() for each in corners):
        raise InputError(f"this C3D file does not say where its force plates lie. {AGAIN}", path)
    t = file.times(len(file.channel(0)))
    if len(t) > MAX_ROWS or 6 * count * len(t) > _MOST_NUMBERS:
        raise InputError("this C3D file is too large to unpack. Export a shorter span, or fewer plates.", path)
    length, force = _unit_of_length(file, corners), unit_named("load", file.text("FORCE_PLATFORM:UNITS")) or "n"
    titles = [f"F{axis} ({force})" for axis in "xyz"] + [f"C{axis}" + f" ({length})" * bool(length) for axis in "xyz"]
    columns = [t[:, None]]
    for index in range(count):
        axes, (forces, cop) = plate_axes(corners[index]), _on_the_plate(file, index, types[index], length)
        columns += [forces @ axes, cop @ axes[:2] + corners[index].mean(axis=0)]
    lines = np.arange(1, len(t) + 1)
    return Table(path, [["time", *titles * count]], np.hstack(columns), lines, layout=_LAYOUT, place="sample")


def _unit_of_length(file: C3dFile, corners: Floats) -> str | None:
    """Where the file names none that suits its plates, their size tells millimetres from metres."""
    diagonal = np.linalg.norm(corners[:, 0] - corners[:, 2], axis=1).max()
    stated, (least, most) = unit_named("cop", file.text("POINT:UNITS")), _DIAGONALS_MM
    return next((unit for unit in (stated, "mm", "m") if unit and least < diagonal * UNITS["cop"][unit] < most), stated)


def _on_the_plate(file: C3dFile, index: int, kind: int, length: str | None) -> tuple[Floats, Floats]:
    """The force and the centre of pressure, in the plate's own axes and from the middle of its surface."""
    numbers = np.atleast_2d(file.numbers("FORCE_PLATFORM:CHANNEL"))[index, : 8 if kind == _SENSORS else 6].astype(int)
    if numbers.min() < 1:
        raise ValueError("no such channel")
    channels = np.column_stack([file.channel(number - 1) for number in numbers])
    unit, mm = any_unit(file.text("ANALOG:UNITS", numbers[3] - 1)) or "", UNITS["cop"][length or "mm"]
    if kind == _POSITION:
        return channels[:, :3], channels[:, 3:5] * _worth(UNITS["cop"].get(unit, mm), mm, channels, channels[:, 3:5])
    origin = file.numbers("FORCE_PLATFORM:ORIGIN").reshape(-1, 3)[index]
    # It leads up to the surface, along a z that points down. Some programs write the way back.
    origin = -origin if origin[2] > 0 else origin
    if kind == _SENSORS:
        x12, x34, y14, y23, z1, z2, z3, z4 = channels.T
        forces = np.column_stack([x12 + x34, y14 + y23, z1 + z2 + z3 + z4])
        moments = np.column_stack([origin[1] * (z1 + z2 - z3 - z4), origin[0] * (z2 + z3 - z1 - z4), 0 * z1])
        return forces, _corrected(file, index, _centre(forces, moments, origin * [0, 0, 1]))
    if kind == _UNCALIBRATED and (matrices := file.numbers("FORCE_PLATFORM:CAL_MATRIX")).size:
        channels = channels @ matrices.reshape(-1, *matrices.shape[-2:])[index, :6, :6]
    forces, moments = channels[:, :3], channels[:, 3:]
    if kind == _MOMENTS and unit in ("nm", "nmm"):
        moments = moments * _worth(1000 * UNITS["moment"][unit], mm, channels, moments[:, :2] / forces[:, 2:])
    return forces, _centre(forces, moments, origin)


def _worth(labelled_mm: float, usual_mm: float, channels: Floats, arms: Floats) -> float:
    """Of a channel's length in the file's usual one. Where the two differ, the larger holds if it fits a plate."""
    load = np.nan_to_num(np.abs(channels[:, 2]))
    arm = np.median(np.nan_to_num(np.abs(arms[load >= load.max() / 2])).max(axis=1))
    larger = max(labelled_mm, usual_mm)
    return (larger if arm * larger < FURTHEST_MM else min(labelled_mm, usual_mm)) / usual_mm


def _centre(forces: Floats, moments: Floats, origin: Floats) -> Floats:
    about_the_surface = moments + np.cross(forces, origin)
    return about_the_surface[:, [1, 0]] * [-1, 1] / forces[:, 2:]


def _corrected(file: C3dFile, index: int, cop: Floats) -> Floats:
    """By Kistler's polynomials for the bending of the plate."""
    if not (terms := file.numbers("FORCE_PLATFORM:FPCOPPOLY")).size:
        return cop
    errors = [
        np.polyval(own[:3], across**2) * along**3 + np.polyval(own[3:], across**2) * along
        for own, along, across in zip(terms.reshape(-1, 2, 6)[index], cop.T, cop.T[::-1], strict=True)
    ]
    return cop - np.column_stack(errors)
