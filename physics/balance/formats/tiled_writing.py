"""A level as a Tiled map, with the picture of its tiles."""

import io
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from bclone.physics.balance.level import FLOOR, GOAL, HOLE, START, WALL, Level

TILES_FILE = "bclone-tiles.png"

_PIXELS = 32
_TILES = {
    "floor": (FLOOR, "#f0dcb0", ""),
    "wall": (WALL, "#7a4a21", ""),
    "hole": (HOLE, "#0b0806", ""),
    "start": (START, "#9cc3ff", "S"),
    "goal": (GOAL, "#8fd19e", "G"),
    "locked": (0, "#d0202040", "x"),
}


def tiled_map(level: Level, settings: dict[str, Any]) -> dict[str, Any]:
    """In the shape of a `.tmj` file. `settings` become its custom properties."""
    height, width = level.grid.shape
    numbers = np.zeros(256, int)
    numbers[[symbol for symbol, *_ in _TILES.values()]] = range(1, len(_TILES) + 1)
    size = {"tilewidth": _PIXELS, "tileheight": _PIXELS}
    image = {"image": TILES_FILE, "imagewidth": _PIXELS * len(_TILES), "imageheight": _PIXELS}
    tileset = {"firstgid": 1, "name": "bclone", "tilecount": len(_TILES), "columns": len(_TILES), **size, **image}
    shared = {"type": "tilelayer", "x": 0, "y": 0, "width": width, "height": height, "opacity": 1, "visible": True}
    layers = {"level": numbers[level.grid], "locked": len(_TILES) * level.locked_grid}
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
        "tilesets": [tileset | {"tiles": [{"id": index, "type": name} for index, name in enumerate(_TILES)]}],
        "layers": [
            {"id": index, "name": name, **shared, "data": tiles.ravel().tolist()}
            for index, (name, tiles) in enumerate(layers.items(), 1)
        ],
    }


def tiles_picture() -> bytes:
    picture, png = Image.new("RGBA", (_PIXELS * len(_TILES), _PIXELS)), io.BytesIO()
    pen = ImageDraw.Draw(picture)
    for index, (_, colour, letter) in enumerate(_TILES.values()):
        pen.rectangle((index * _PIXELS, 0, (index + 1) * _PIXELS, _PIXELS), colour)
        pen.text(((index + 0.5) * _PIXELS, _PIXELS / 2), letter, "#202020", anchor="mm", font_size=22)
    picture.save(png, "png")
    return png.getvalue()
