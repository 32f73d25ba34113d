"""A catalogue's grid as one picture, and as a page."""

import io

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image

from bclone.board.catalogue.catalogue import Catalogue
from bclone.board.catalogue.entries import Entry
from bclone.board.catalogue.traits import TRAITS
from bclone.board.design.sheets import png_source, thumbnail
from bclone.core.display.pages import Subject, render

#: In inches.
_CELL, _LEFT, _TOP = (1.75, 1.65), 1.45, 0.95
#: In cells. Levels up to this size are drawn at one scale, and larger ones shrink.
_FULL_SIZE = 25, 20
_GREY = "#4d5e66"


def sheet_figure(found: Catalogue) -> Figure:
    (columns, rows), (wide, high) = found.shape, _CELL
    figure = Figure(figsize=(_LEFT + columns * wide + 0.1, _TOP + rows * high + 0.1))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.axis("off")
    players = f"{found.players} {'simulated ' * found.simulated}player{'s' * (found.players > 1)}"
    title = f"{len(found.entries)} levels for {players}: predicted wins against {TRAITS[found.trait].label.lower()}"
    axes.text(0.15 - _LEFT, -0.62, title, size=min(14, 2.2 * columns + 2), weight="bold")
    for column, label in enumerate(found.column_labels):
        axes.text((column + 0.5) * wide, -0.1, f"wins {label}", ha="center", size=10.5)
    for row, label in enumerate(found.row_labels):
        axes.text(-0.1, (row + 0.5) * high, label, ha="right", va="center", size=10.5)
        for column in range(columns):
            corner = column * wide + 0.03, row * high + 0.03
            axes.add_patch(Rectangle(corner, wide - 0.06, high - 0.06, color="#f2f6f7", zorder=0))
    for each in found.entries:
        x, y = (each.column + 0.5) * wide, (each.row + 0.435) * high
        down, across = (side * _scale(each) * (wide - 0.16) / 2 for side in each.level.grid.shape)
        picture = Image.open(io.BytesIO(thumbnail(each.level)))
        axes.imshow(picture.convert("RGB"), extent=(x - across, x + across, y + down, y - down))
        caption = f"{each.level.name}   {each.win_rate:.0%}, {each.median_seconds:.0f} s"
        axes.text(x, (each.row + 1) * high - 0.09, caption, ha="center", size=8.5, color=_GREY)
    axes.set(xlim=(-_LEFT, columns * wide + 0.1), ylim=(rows * high + 0.1, -_TOP))
    return figure


def catalogue_page(found: Catalogue, suffix: str) -> str:
    cells = {
        (each.column, each.row): (each, png_source(thumbnail(each.level)), _scale(each) * each.level.grid.shape[1])
        for each in found.entries
    }
    subject, trait = Subject(None, found.simulated), TRAITS[found.trait]
    return render(__package__, "catalogue", subject=subject, found=found, trait=trait, cells=cells, suffix=suffix)


def _scale(entry: Entry) -> float:
    """The share of its picture's room that one cell of a level takes across."""
    (rows, columns), (wide, high) = entry.level.grid.shape, _FULL_SIZE
    return 1 / max(wide, columns, rows * wide / high)
