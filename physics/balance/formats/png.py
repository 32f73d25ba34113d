"""A level as a picture, with a pixel or a square of pixels for each cell."""

import io
import json
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor
from PIL.PngImagePlugin import PngImageFile, PngInfo

from bclone.physics.balance.formats.png_cells import drawn_centres, exact_centres
from bclone.physics.balance.formats.png_colours import (
    CLEAR,
    FAMILIES,
    KINDS,
    NEAR,
    PLAIN,
    Reading,
    best_readings,
    count_patches,
    is_obvious,
    labels_of,
)
from bclone.physics.balance.level import FLOOR, RAMPS, START, Grid, Level, check_size, rows_of
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.syntax import parse_json

SIGNATURE = b"\x89PNG\r\n\x1a\n"
LEGEND_FILE = "colours.toml"

_MOST_PIXELS, _CELL_PIXELS, _NOTE = 4096, 16, "bclone"
_COLOURS = {"wall": "#000000", "floor": "#ffffff", "hole": "#ff0000", "start": "#00c000", "goal": "#ffd700"}
# Purple has no usual meaning, so if an editor drops the picture's note, reading it asks.
_RAMP_COLOURS = {f"ramp {way}": f"#{160 + 30 * (n % 3):02x}{40 * (n // 3):02x}e0" for n, way in enumerate(RAMPS)}
_NAMES = {symbol: kind for kind, symbol in KINDS.items()}
_HOW = (
    "Draw black walls, white floor, a green start, a yellow goal and red holes. Or name the colours in a file "
    f'{LEGEND_FILE} beside the picture, with lines such as hole = "#0000ff".'
)


def parse_png(data: bytes, name: str, legend: Mapping[str, Any]) -> dict[str, Any]:
    picture, settings = _opened(data)
    labels, colours, exact = _cells(picture, settings.pop("colours", legend))
    shades = {label: _shades(colours[labels == label]) for label in np.unique(labels).tolist() if label < len(FAMILIES)}
    named = {
        label: FAMILIES[label] + (f" ({', '.join(own[:3])})" if label != CLEAR else "") for label, own in shades.items()
    }
    readings = best_readings(labels)
    if not readings:
        found = f" Its colours are {', '.join(named.values())}." if named else ""
        raise InputError(f"the picture does not show one start, a goal, and what each other colour is.{found} {_HOW}")
    reading, *others = readings
    if others:
        doubts = {label: text for label, text in named.items() if reading[label] != others[0][label]}
        raise InputError(f"the picture may have {_told(reading, doubts)}, or {_told(others[0], doubts)}. {_HOW}")
    symbols = np.zeros(256, np.uint8)
    symbols[list(reading)] = list(reading.values())
    grid = symbols[labels]
    starts = np.argwhere(grid == START)
    taken = [] if exact and len(starts) == 1 else [f"{grid.shape[1]} by {grid.shape[0]} cells"]
    if not is_obvious(reading, labels) or any(len(own) > 1 for label, own in shades.items() if label != CLEAR):
        taken.append(_told(reading, named))
    if len(starts) > 1 and count_patches(grid == START) == 1:
        grid[grid == START] = FLOOR
        grid[tuple(starts[np.abs(starts - starts.mean(axis=0)).sum(axis=1).argmin()])] = START
        taken.append("the start in the middle of its patch")
    if taken:
        said = f"The picture {name[:80]!r} was read with {'; '.join(taken)}. If that is wrong: {_HOW}"
        warnings.warn(said, InputWarning, stacklevel=2)
    return settings | {"grid": "\n".join(rows_of(grid))}


def shows_a_level(data: bytes, legend: Mapping[str, Any]) -> bool:
    """Whether it has cells and two marks, unlike a screenshot or a chart."""
    # A sheet of small levels has both, and lies in the folder of those levels.
    if b"Software\0Matplotlib" in data:
        return False
    try:
        picture, settings = _opened(data)
        labels = _cells(picture, settings.get("colours", legend))[0]
    except InputError:
        return False
    marks = [count_patches(labels == label) for label in np.unique(labels).tolist() if label not in PLAIN]
    return len(marks) >= 2 and min(marks) == 1


def _opened(data: bytes) -> tuple[Image.Image, dict[str, Any]]:
    """In RGBA, with the settings that `png_of` noted in it."""
    try:
        picture: Image.Image = PngImageFile(io.BytesIO(data))
        if max(picture.size) <= _MOST_PIXELS:
            note = picture.info.get(_NOTE, "{}")
            if picture.mode.startswith("I"):  # Converting would clip 16 bits of grey.
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            picture = picture.convert("RGBA")
    except (OSError, SyntaxError, ValueError):
        raise InputError("this PNG picture is damaged. Save it again.") from None
    if max(picture.size) > _MOST_PIXELS:
        raise InputError(
            f"the picture is {picture.width} by {picture.height} pixels, and the limit is {_MOST_PIXELS} a side."
        )
    settings = parse_json(note)
    if not isinstance(settings, dict) or not isinstance(settings.get("colours", {}), dict):
        raise InputError("the settings in this picture are damaged. Export it again.")
    return picture, settings


def _cells(picture: Image.Image, legend: Mapping[str, Any]) -> tuple[Grid, NDArray[np.uint8], bool]:
    """Each cell's label and colour, and whether the cells are plain squares."""
    labels = labels_of(picture, legend)
    exact = exact_centres(labels)
    # Smoothing leaves stray pixels that look like marks of one cell, so a drawing's grid is tried before single pixels.
    drawn = drawn_centres(labels) if not exact or len(exact[0]) == len(labels) else None
    if not (centres := drawn or exact):
        raise InputError(
            "no grid of cells fits the picture. Crop it to the board, fill whole cells with each wall, and make the "
            "start one cell. One pixel for each cell always works."
        )
    check_size(len(centres[1]), len(centres[0]))
    return labels[np.ix_(*centres)], np.asarray(picture)[np.ix_(*centres)][..., :3], not drawn


def _shades(colours: NDArray[np.uint8]) -> list[str]:
    """Up to four that clearly differ."""
    found: list[str] = []
    while len(colours) and len(found) < 4:
        found.append("#" + colours[0].tobytes().hex())
        colours = colours[np.abs(colours.astype(int) - colours[0]).max(axis=1) > NEAR]
    return found


def _told(reading: Reading, named: Mapping[int, str]) -> str:
    return ", ".join(f"{text} as {_NAMES[reading[label]]}" for label, text in named.items())


def png_of(level: Level, settings: Mapping[str, Any]) -> bytes:
    """What colours cannot show goes into a note, which many editors drop."""
    colours = _COLOURS | _RAMP_COLOURS if level.has_ramps else _COLOURS
    palette, note, png = np.zeros((256, 3), np.uint8), PngInfo(), io.BytesIO()
    palette[[KINDS[kind] for kind in colours]] = [ImageColor.getrgb(colour) for colour in colours.values()]
    side = min(_CELL_PIXELS, _MOST_PIXELS // 2 // max(level.grid.shape))
    note.add_text(_NOTE, json.dumps({**settings, "colours": colours}))
    Image.fromarray(palette[level.grid.repeat(side, axis=0).repeat(side, axis=1)]).save(png, "png", pnginfo=note)
    return png.getvalue()
