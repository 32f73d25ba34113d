"""The centre of pressure, from a balance board's corners or from force plates."""

from typing import NamedTuple

import numpy as np

from bclone.traces.posturography.corners import from_corners
from bclone.traces.posturography.facing import as_given, facing_on_a_board, facing_on_a_plate, turned
from bclone.traces.posturography.plate import floor_axes, is_far_off_centre, read_plates
from bclone.traces.posturography.plates import about, chosen, stood_on
from bclone.traces.reading.clock import mean_step, trial_starts
from bclone.traces.reading.columns import Columns
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.reading.table import Rows, Table
from bclone.traces.reading.titles import CORNERS
from bclone.traces.trace import Floats

COP = ("cop_x_mm", "cop_y_mm")
_LOAD = "load_kg"
#: In a trace's `meta`, where positions do not count from the middle of the board or plate.
OFF_CENTRE = {"origin": "elsewhere"}


class Part(NamedTuple):
    """Columns for every row of the table, and the rows that count."""

    columns: dict[str, Floats]
    rows: Rows
    #: Its number, in a file of several.
    plate: str | None = None
    off_centre: bool = False

    @property
    def meta(self) -> dict[str, str]:
        return ({"plate": self.plate} if self.plate else {}) | (OFF_CENTRE if self.off_centre else {})


def is_board_log(columns: Columns) -> bool:
    return all(map(columns.named, CORNERS)) or bool(columns.plates())


def read_board(table: Table, columns: Columns, settings: ImportSettings, t: Floats, ours: bool) -> list[Part]:
    """One part for each plate that somebody stands on."""
    if settings.origin or settings.scale:
        raise table.error("a balance log has its own centre and units, so it takes no origin and no scale.")
    if (promised := int(table.stated.get("samples", 0))) > len(t):
        table.warnings.append(f"The header promises {promised:,} samples, and there are {len(t):,}. It may be cut off.")
    table.trial_starts = trial_starts(table, columns, t)
    if all(map(columns.named, CORNERS)):
        cop, load, rows = from_corners(table, columns)
        return [_part(turned(cop, "xy", facing_on_a_board(table, settings)), load, rows)]
    if ours and not settings.units and set(COP) <= {column.title for column in columns.all}:
        return [_as_written(table, columns, settings)]
    found = columns.plates()
    floor = floor_axes(found)
    plates = {str(number): plate for number, plate in enumerate(read_plates(table, found, floor), 1)}
    if several := len(plates) > 1:
        table.how["plates"] = "; ".join(f"{n}: {each.whereabouts()}" for n, each in zip(plates, found, strict=True))
    axes, parts = facing_on_a_plate(table, settings, floor), []
    right = axes[0][0] * (np.array(list(floor)) == axes[0][1])
    for number, plate in chosen(table, plates, settings, right).items():
        with about(table, name := number if several else None):
            rows = stood_on(table, plate, mean_step(t), settings)
            off_centre = plate.in_laboratory or is_far_off_centre(table, plate.cop[rows])
        parts.append(_part(turned(plate.cop, floor, axes), plate.load, rows, name)._replace(off_centre=off_centre))
    if any(plate.in_laboratory for plate in plates.values()):
        table.warnings.append("Positions count from the file's own origin, so they show no lean and give no reach.")
    return parts


def _as_written(table: Table, columns: Columns, settings: ImportSettings) -> Part:
    """What bclone wrote has been through all this once, and comes back unchanged."""
    roles = ["cop_x", "cop_y", *["load"] * ("load" in columns)]
    cop = turned(np.column_stack([columns.numbers(role) for role in roles[:2]]), "xy", as_given(table, settings, "xy"))
    return _part(cop, columns.numbers("load") if "load" in columns else None, columns.complete_rows(*roles))


def _part(cop: Floats, load: Floats | None, rows: Rows, plate: str | None = None) -> Part:
    return Part(dict(zip(COP, cop.T, strict=True)) | ({} if load is None else {_LOAD: load}), rows, plate)
