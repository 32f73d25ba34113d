"""A level as a Tiled map, with the picture of its tiles."""

import io
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from bclone.physics.balance.level import FLOOR, GOAL, HOLE, RAMPS, START, WALL, Level
from bclone.physics.balance.ramps import heading_of

_PIXELS = 32
_TILES = {
    "floor": (FLOOR, "#f0dcb0", ""),
    "wall": (WALL, "#7a4a21", ""),
    "hole": (HOLE, "#0b0806", ""),
    "start": (START, "#9cc3ff", "S"),
    "goal": (GOAL, "#8fd19e", "G"),
    "locked": (0, "#d0202040", "x"),
}
_RAMP_TILES = {f"ramp {direction}": (symbol, "#f2b35e", "") for direction, symbol in RAMPS.items()}
# In tiles from the middle, pointing right.
_ARROW = np.array([0.4, 0.3j, 0.1j, -0.35 + 0.1j, -0.35 - 0.1j, -0.1j, -0.3j])


def tiles_file(level: Level) -> str:
    """The picture with ramps has a name of its own, since a folder may already hold the one without."""
    return "bclone-ramp-tiles.png" if level.has_ramps else "bclone-tiles.png"


def _tiles_for(level: Level) -> dict[str, tuple[int, str, str]]:
    return _TILES | _RAMP_TILES if level.has_ramps else _TILES


def tiled_map(level: Level, settings: dict[str, Any]) -> dict[str, Any]:
    """In the shape of a `.tmj` file. `settings` become its custom properties."""
    height, width = level.grid.shape
    numbers, known = np.zeros(256, int), _tiles_for(level)
    numbers[[symbol for symbol, *_ in known.values()]] = range(1, len(known) + 1)
    size = {"tilewidth": _PIXELS, "tileheight": _PIXELS}
    image = {"image": tiles_file(level), "imagewidth": _PIXELS * len(known), "imageheight": _PIXELS}
    tileset = {"firstgid": 1, "name": "bclone", "tilecount": len(known), "columns": len(known), **size, **image}
    shared = {"type": "tilelayer", "x": 0, "y": 0, "width": width, "height": height, "opacity": 1, "visible": True}
    layers = {"level": numbers[level.grid], "locked": numbers[0] * level.locked_grid}
    # Tiled keeps 15 digits of a number, and all of a text.
    settings = {k: repr(v) if isinstance(v, float) and float(f"{v:.15g}") != v else v for k, v in settings.items()}
    kinds = {str: "string", bool: "bool", int: "int", float: "float"}
    return {
        "type": "map",
        "version": "1.10",
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "width": width,
        "height": height,
        **size,
        "nextlayerid": len(layers) + 1,
        "nextobjectid": 1,
        "properties": [{"name": key, "type": kinds[type(value)], "value": value} for key, value in settings.items()],
        "tilesets": [tileset | {"tiles": [{"id": index, "type": name} for index, name in enumerate(known)]}],
        "layers": [
            {"id": index, "name": name, **shared, "data": tiles.ravel().tolist()}
            for index, (name, tiles) in enumerate(layers.items(), 1)
        ],
    }


def tiles_picture(level: Level) -> bytes:
    known = _tiles_for(level)
    picture, png = Image.new("RGBA", (_PIXELS * len(known), _PIXELS)), io.BytesIO()
    pen = ImageDraw.Draw(picture)
    for index, (name, (_, colour, letter)) in enumerate(known.items()):
        pen.rectangle((index * _PIXELS, 0, (index + 1) * _PIXELS, _PIXELS), colour)
        pen.text(((index + 0.5) * _PIXELS, _PIXELS / 2), letter, "#202020", anchor="mm", font_size=22)
        if name in _RAMP_TILES:
            corners = ((_ARROW * heading_of(name.removeprefix("ramp "))).conj() + index + 0.5 + 0.5j) * _PIXELS
            pen.polygon([(corner.real, corner.imag) for corner in corners], "#202020")
    picture.save(png, "png")
    return png.getvalue()
