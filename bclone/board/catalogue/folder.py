"""A catalogue as files: its levels, a table, a page and a picture."""

from itertools import count
from pathlib import Path
from typing import NamedTuple

from bclone.board.catalogue.catalogue import Catalogue
from bclone.board.catalogue.sheet import catalogue_page, sheet_figure
from bclone.core.display.figures import save_figure
from bclone.physics.balance.exporting import export_level
from bclone.traces.files import write_new
from bclone.traces.spreadsheets import EXCEL_MARK, format_rows


class Written(NamedTuple):
    folder: Path
    levels: list[Path]
    table: Path
    page: Path
    picture: Path


def write_catalogue(found: Catalogue, folder: Path, suffix: str) -> Written:
    """A folder that already holds something gets a new one inside it, so that two catalogues never mix."""
    if folder.is_dir() and any(not each.name.startswith(".") for each in folder.iterdir()):
        first = 1 + (folder / "catalogue.csv").exists()
        folder = next(each for number in count(first) if not (each := folder / f"catalogue-{number}").exists())
    files = [folder / (each.level.name + suffix) for each in found.entries]
    rows = [{"file": file.name} | row for file, row in zip(files, found.rows(), strict=True)]
    text, figure = catalogue_page(found, suffix), sheet_figure(found)
    table = write_new([folder / "catalogue.csv"], EXCEL_MARK + format_rows(rows))
    for entry, file in zip(found.entries, files, strict=True):
        export_level(entry.level, file)
    save_figure(figure, picture := folder / "catalogue.png")
    return Written(folder, files, table, write_new([folder / "catalogue.html"], text), picture)
