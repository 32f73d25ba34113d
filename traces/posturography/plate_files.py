"""Qualisys writes a file for each plate of a trial: `stand_f_1.tsv`, `stand_f_2.tsv` and so on.

Their texts, one after the other, are read as one table of several plates.
"""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from bclone.traces.errors import InputError
from bclone.traces.files import decode, read_bytes
from bclone.traces.posturography.placing import plate_axes
from bclone.traces.reading.columns import Columns
from bclone.traces.reading.delimited import parse_delimited
from bclone.traces.reading.layouts import qualisys
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.reading.table import Table
from bclone.traces.trace import Floats

#: The key of `Reading.how` that names the files which were read as one.
JOINED = "files"
_NAME = re.compile(r"(.*)_f_(\d+)\.tsv", re.IGNORECASE)
_START = re.compile(r"^(?:FILE_VERSION\t.*\n)?NO_OF_SAMPLES\t", re.MULTILINE)
_CORNERS = ("POSX_POSY", "NEGX_POSY", "NEGX_NEGY", "POSX_NEGY")
_ROLES = ("fx", "fy", "fz", "cop_x", "cop_y", "cop_z")
_MOST_PLATES, _HEAD_CHARACTERS = 16, 20_000


def files_of_the_trial(path: Path) -> list[Path]:
    """By their plates' numbers. Any other file stands alone."""
    if not (own := _NAME.fullmatch(path.name)):
        return [path]
    names = filter(None, (_NAME.fullmatch(file.name) for file in path.parent.iterdir()))
    return [path.with_name(name[0]) for name in sorted(names, key=lambda name: int(name[2])) if name[1] == own[1]]


def parse_plates(text: str, path: Path, settings: ImportSettings) -> Table:
    """Any text. Only where plates are to be combined are the trial's other files read too."""
    if not _START.match(text):
        return parse_delimited(text, path, settings)
    files = files_of_the_trial(path)
    if len(files) > 1 and re.search(r"combined|\+", settings.plate or ""):
        table = _joined([(decode(read_bytes(file), file), file) for file in files], path, settings)
        table.how[JOINED] = ", ".join(file.name for file in files)
        return table
    if len(starts := [match.start() for match in _START.finditer(text)]) > 1:
        return _joined([(text[a:b], path) for a, b in zip(starts, [*starts[1:], None], strict=True)], path, settings)
    table = parse_delimited(text, path, settings)
    advice = " To read them as one, give --plate combined." * (len(files) > 1)
    table.warnings.append(
        f"This file holds one plate. With a foot on another, the person's sway needs both plates' files.{advice}"
    )
    return table


def _joined(texts: list[tuple[str, Path]], path: Path, settings: ImportSettings) -> Table:
    if len(texts) > _MOST_PLATES:
        raise InputError(f"a trial may have {_MOST_PLATES} plates, and this has {len(texts)}.", path)
    tables = [parse_delimited(text, file, settings) for text, file in texts]
    trials = {(_stated(text, "TIME_STAMP"), len(each.values)) for (text, _), each in zip(texts, tables, strict=True)}
    if len(trials) > 1:
        raise InputError("the plates' files differ in their time stamp or length, so they are not of one trial.", path)
    plates = [_in_the_laboratory(table, text, settings) for table, (text, _) in zip(tables, texts, strict=True)]
    columns = Columns(first := tables[0], settings)
    clock = {"time": columns.numbers("t")} if columns.named("t") else {}
    return replace(
        first,
        path=path,
        headers=[[*clock, *_ROLES * len(plates)]],
        values=np.column_stack([*clock.values(), *plates]),
        layout=replace(qualisys.LAYOUT, axes="x,y"),
        texts={},
        how={},
        warnings=[warning for table in tables for warning in table.warnings],
    )


def _in_the_laboratory(table: Table, text: str, settings: ImportSettings) -> Floats:
    columns = Columns(table, settings)
    if not all(map(columns.named, _ROLES)):
        raise table.error("to be read with other plates, a file needs three forces and the centre of pressure.")
    values = np.column_stack([columns.numbers(role) for role in _ROLES])
    if table.layout.laboratory:
        return values
    stated = [[_stated(text, f"FORCE_PLATE_CORNER_{corner}_{axis}") for axis in "XYZ"] for corner in _CORNERS]
    corners = np.array(
        [[cell if re.fullmatch(r"-?\d+(\.\d+)?", cell) else "nan" for cell in row] for row in stated], float
    )
    if not np.isfinite(axes := plate_axes(corners)).all():
        raise table.error("the file does not say where its plate lies, so it cannot be read with the others.")
    return np.hstack([values[:, :3] @ axes, values[:, 3:5] @ axes[:2] + corners.mean(axis=0)])


def _stated(text: str, key: str) -> str:
    match = re.search(rf"^{key}\t([^\t\n]*)", text[:_HEAD_CHARACTERS], re.MULTILINE)
    return match[1].strip().replace(",", ".") if match else ""
