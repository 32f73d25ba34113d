"""One force plate's centre of pressure, from the logger's own columns or from the moments."""

from typing import NamedTuple

import numpy as np

from bclone.traces.errors import InputError
from bclone.traces.posturography.depth import at_the_surface
from bclone.traces.posturography.loads import is_noise, kilograms, weight
from bclone.traces.reading.columns import Columns
from bclone.traces.reading.questions import Answer, Question, UnclearError
from bclone.traces.reading.table import Table
from bclone.traces.reading.units import GRAVITY, UNITS, unit_question
from bclone.traces.trace import Floats

FURTHEST_MM, _LABORATORY_MM = 1000.0, 30_000.0
_USUAL_OFFSET_MM, _LEAST_SWAY_MM = 216.5, 0.9
_HEAVIEST_POUNDS, _FURTHEST_INCHES, _FURTHEST_METRES = 400.0, 12.0, 0.5
_MOST_SWAY_METRES = 0.05
_MOMENTS = {("n", "nm"): "N and N·m", ("n", "nmm"): "N and N·mm", ("lb", "lbin"): "lb and lb·in"}


class Plate(NamedTuple):
    """With a row for each of the table's.

    Attributes:
        cop: In mm, along the file's two axes that lie in the floor.
        load: In kg, if the file has a force.
        blank: The rows in which the file has only zeros.
        in_laboratory: Whether `cop` counts from an origin that all plates share, and not from this one's centre.
        guessed: Whether the force has no unit, and was taken for kg or pounds. In newtons it might be nobody.
    """

    cop: Floats
    load: Floats | None
    blank: np.ndarray[tuple[int], np.dtype[np.bool_]]
    in_laboratory: bool = False
    guessed: bool = False


def floor_axes(plates: list[Columns]) -> str:
    """The axis that bears the weight is the vertical."""
    whole = [each for each in plates if each.has("fx", "fy", "fz", "cop_x", "cop_y", "cop_z")]
    forces = {axis: sum(np.nansum(np.abs(each.peek(f"f{axis}"))) for each in whole) for axis in "zyx"}
    up = max(forces, key=forces.__getitem__)
    if not forces[up] and not plates[0].named("cop_y") and plates[0].named("cop_z"):
        up = "y"
    return "xyz".replace(up, "")


def read_plates(table: Table, found: list[Columns], floor: str) -> list[Plate]:
    """The one with the greatest load is read first, since only a person shows which units are possible."""
    loads = [np.abs(np.nan_to_num(each.peek("fz"))).mean() if each.has("fz") else 0 for each in found]
    plates = {at: _read_plate(table, found[at], floor) for at in np.argsort(loads, kind="stable")[::-1]}
    return [plates[at] for at in sorted(plates)]


def _read_plate(table: Table, columns: Columns, floor: str) -> Plate:
    roles = [f"cop_{axis}" for axis in floor]
    moments = all(map(columns.named, ("fz", "mx", "my")))
    own, vertical = all(map(columns.named, roles)), next(f"f{axis}" for axis in "xyz" if axis not in floor)
    if own and (columns.unit("cop", *roles) or not moments):
        return _from_own_columns(table, columns, roles, vertical)
    if not moments:
        raise table.error(f"a plate's centre of pressure needs columns for both {floor[0]} and {floor[1]}.")
    try:
        return _from_moments(table, columns)
    except UnclearError:
        if not columns.has(*roles):
            raise
    # Such moments may be about any point, so no answer about their unit need be true.
    return _from_own_columns(table, columns, roles, vertical)


def _from_own_columns(table: Table, columns: Columns, roles: list[str], vertical: str) -> Plate:
    cop = np.column_stack([columns.numbers(role) for role in roles])
    known = (np.abs(cop) < 1e100).all(axis=1)
    load, blank, guessed = None, np.zeros(len(cop), bool), False
    # A weight that never changes was typed in, and does not show when somebody stood there.
    measured = "load" in columns and np.nanmax(columns.peek("load")) > np.nanmin(columns.peek("load"))
    if force := "load" if measured else vertical if vertical in columns else None:
        load = _pressing(columns.numbers(force))
        blank = (load == 0) & ~cop.any(axis=1)
        known &= (np.abs(load) < 1e100) & ~blank
        worth = kilograms(table, label := columns.unit("load", force), load[known])
        load, guessed = load * worth, not label and worth == 1
        known &= load > (weight(load[known]) or np.inf) / 2
    unit = columns.unit("cop", *roles) or "mm"
    if known.any():
        unit = _unit_of_length(table, columns, roles, _calmest(cop[known]) if load is None else cop[known])
        table.how["centre of pressure"] = f"the file's own, in {unit}"
    return Plate(cop * UNITS["cop"][unit], load, blank, table.layout.laboratory, guessed)


def _calmest(cop: Floats) -> Floats:
    """Without a force, the rows that move a little are those most surely of a person."""
    moves = np.abs(np.diff(cop, axis=0)).max(axis=1)
    moving = moves > 0
    return cop[1:][moving & (moves <= np.percentile(moves[moving], 10))] if moving.any() else np.zeros((1, 2))


def _pressing(force: Floats) -> Floats:
    """Makers differ on the sign of a load."""
    usable = force[np.abs(force) < 1e100]
    return -force if usable.sum() < 0 else force


def _unit_of_length(table: Table, columns: Columns, roles: list[str], cop: Floats) -> str:
    size = float(np.percentile(np.abs(cop), 50))
    spread = float(np.percentile(np.abs(cop - np.median(cop, axis=0)), 50))
    possible = [
        unit for unit in UNITS["cop"] if max(spread / FURTHEST_MM, size / _LABORATORY_MM) * UNITS["cop"][unit] < 1
    ]
    if not possible:
        raise table.error(f"a centre of pressure of {size:.3g} is off any board, whatever its unit. Check the columns.")
    question = unit_question("cop", possible)
    if not (unit := columns.unit("cop", *roles)):
        raise table.unclear(f"the centre of pressure is about {size:.3g}, and has no unit.", question)
    # Far from a plate's centre, a person can be near it in a laboratory's coordinates.
    far = size * UNITS["cop"][unit] > FURTHEST_MM and not (table.layout.laboratory or columns.given("cop"))
    if unit != "mm" and (far or unit not in possible):
        raise table.unclear(f"a centre of pressure of {size:.3g} {unit} is off any board.", question)
    return unit


def is_far_off_centre(table: Table, cop: Floats) -> bool:
    if far := (size := float(np.percentile(np.abs(cop), 90))) > _USUAL_OFFSET_MM:
        table.warnings.append(
            f"The person is often {size:.0f} mm off centre. Either the unit is wrong, or positions count from "
            "elsewhere, so no reach is measured."
        )
    return far


def doubt_the_size(table: Table, cop: Floats) -> None:
    if (sway := float(cop.std(axis=0).max())) < _LEAST_SWAY_MM:
        table.warnings.append(
            f"A sway of {sway:.2g} mm is very small for a person. The load may be an object, or a unit wrong. "
            "--units names another."
        )


def _from_moments(table: Table, columns: Columns) -> Plate:
    force, moments = columns.numbers("fz"), np.column_stack([-columns.numbers("my"), columns.numbers("mx")])
    arms, load = moments / force[:, None], _pressing(force)
    of_load, of_moment = columns.unit("load", "fz"), columns.unit("moment", "mx", "my")
    # Whatever the unit, these rows are the loaded ones.
    usable = (np.abs(arms) < 1e100).all(axis=1) & (np.abs(load) < 1e100)
    of_load = of_load or ("n" if is_noise(load[usable]) else None)
    scale, labelled = UNITS["load"][of_load or "lb"], bool(of_load)
    loaded = usable & (load * scale > (weight(load[usable] * scale) or np.inf) / 2)
    if loaded.any() and not of_moment:
        of_load, of_moment = _units_of_moments(table, arms[loaded], float(np.median(load[loaded])), of_load)
        table.stated |= {"load": of_load, "moment": of_moment}
    of_load, of_moment = of_load or "n", of_moment or "nm"
    cop = arms * _millimetres(of_load, of_moment)
    if loaded.any() and np.median(np.abs(cop[loaded])) > FURTHEST_MM:
        raise _unclear_moments(table, "the moments put the person metres off the plate.", arms[loaded])
    table.how["unit of load"] = "N" if of_load == "n" else of_load
    table.how["centre of pressure"] = "x = -My/Fz and y = Mx/Fz"
    if loaded.any() and columns.has("fx", "fy"):
        cop = at_the_surface(table, columns, cop, loaded)
    blank = (force == 0) & ~moments.any(axis=1)
    return Plate(cop, load * UNITS["load"][of_load], blank, guessed=not labelled and of_load == "lb")


def _units_of_moments(table: Table, arms: Floats, force: float, of_load: str | None) -> tuple[str, str]:
    """A moment over a force is a length on the plate, and its size tells metres from inches and millimetres."""
    reach, sway = float(np.percentile(np.abs(arms).max(axis=1), 90)), float(arms.std(axis=0).max())
    if of_load == "kg" or (of_load != "lb" and reach <= _FURTHEST_METRES):
        if of_load or force > _HEAVIEST_POUNDS:
            return of_load or "n", "nm"
        units = ("n", "nm") if sway < _MOST_SWAY_METRES else ("lb", "lbin")
    else:
        pounds = of_load == "lb" or (not of_load and force < _HEAVIEST_POUNDS and reach < _FURTHEST_INCHES)
        millimetres = of_load != "lb" and (sway >= _LEAST_SWAY_MM or reach >= _FURTHEST_INCHES)
        if pounds == millimetres:
            raise _unclear_moments(table, "the moments have no unit, and are too large for N·m.", arms)
        units = ("lb", "lbin") if pounds else ("n", "nmm")
    assumed = f"The moments have no unit, and by their size the file was read as {_MOMENTS[units]}."
    question = _about_moments(arms, units)
    table.ask(question, assumed, None if len(question.answers) > 1 else "No other unit is possible.")
    return units


def _millimetres(of_load: str, of_moment: str) -> float:
    """The worth of a moment over a force."""
    return 1000 * UNITS["moment"][of_moment] / (UNITS["load"][of_load] * GRAVITY)


def _about_moments(arms: Floats, assumed: tuple[str, str] | None = None) -> Question:
    size = float(np.median(np.abs(arms)))
    possible = [units for units in _MOMENTS if units == assumed or size * _millimetres(*units) <= FURTHEST_MM]
    answers = [Answer(_MOMENTS[each], {"units": "load={},moment={}".format(*each)}) for each in possible]
    text = "In which units are the forces and moments?"
    if len(possible) == 1:
        text = f"Are the forces and moments in {answers[0].label}?"
    return Question("moments", text, answers, possible.index(assumed) if assumed else None)


def _unclear_moments(table: Table, cause: str, arms: Floats) -> InputError:
    question = _about_moments(arms)
    return table.unclear(cause, question) if question.answers else table.error(f"{cause} Check the columns.")
