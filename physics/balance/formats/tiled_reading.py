"""Tiled maps. A tile or an object is what its class says, or else what its layer's name does."""

import json
import math
import re
import warnings
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from bclone.physics.balance.formats.tiled_layers import NUMBER_BITS, Chunk, decode, pieces_of
from bclone.physics.balance.formats.tmx import from_xml
from bclone.physics.balance.level import FLOOR, GOAL, HOLE, START, WALL, Physics, check_size, rows_of
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.files import read_text

Node = dict[str, Any]

LOCKED = ord("x")
# In a name such as "Player collision" or "Dead end walls", the earlier of these wins.
_WORDS = {
    LOCKED: "locked|locks?",
    HOLE: "holes?|pits?|traps?",
    WALL: "walls?|solids?|collisions?|obstacles?",
    START: "start|spawn|player|ball",
    GOAL: "goals?|exits?|finish",
    FLOOR: "floors?|ground|background|paths?",
}
_MOST_CELLS, _MOST_PIECES, _MOST_TILESETS, _MAX_TILESET_BYTES = 16_000_000, 20_000, 100, 2_000_000
_MOST_LAYERS = 200
_HOW = "In Tiled, give each tile the class wall, floor, hole, start or goal, or name its layer so."


def parse_tiled(source: str | Node, folder: Path | None) -> dict[str, Any]:
    """From XML text or parsed JSON. Tilesets in files of their own are looked for in `folder`, if there is one."""
    try:
        return _table(from_xml(source) if isinstance(source, str) else source, folder)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"this is not a whole Tiled map: {error} is missing.") from None
    except (AttributeError, ArithmeticError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"this Tiled map is damaged ({str(error)[:80]}). Save it again from Tiled.") from None


def _table(tiled: Node, folder: Path | None) -> dict[str, Any]:
    if tiled["orientation"] != "orthogonal":
        raise InputError(f"the map is {str(tiled['orientation'])[:20]}, and only orthogonal maps have square cells.")
    tile = [float(tiled["tilewidth"]), float(tiled["tileheight"])]
    layers, kinds = list(_layers(tiled, None, tile)), _tile_kinds(tiled["tilesets"], folder)
    pieces = [(piece, layer, kind) for layer, kind in layers for piece in pieces_of(layer)]
    if (
        len(layers) > _MOST_LAYERS
        or len(pieces) > _MOST_PIECES
        or sum(abs(int(p["width"]) * int(p["height"])) for p, *_ in pieces) > _MOST_CELLS
    ):
        raise InputError("the map is too large: a level has up to 1,024 cells a side, in a few layers.")
    chunks = [(decode(piece, layer), layer, kind) for piece, layer, kind in pieces]
    left, top, width, height = _bounds(tiled, [chunk for chunk, *_ in chunks])
    check_size(width, height)
    grid, locked = np.full((2, height, width), FLOOR, np.uint8)

    def paint(rows: Any, columns: Any, kind: Any) -> None:
        inside = (rows >= top) & (rows < top + height) & (columns >= left) & (columns < left + width)
        for target, chosen in ((grid, inside & (kind != LOCKED) & (kind != 0)), (locked, inside & (kind == LOCKED))):
            target[rows[chosen] - top, columns[chosen] - left] = kind[chosen]

    unclear: dict[str, None] = {}
    objects = list(_objects(tile, layers, kinds))
    for layer, layer_kind in layers:
        for chunk in (chunk for chunk, owner, _ in chunks if owner is layer):
            rows, columns = np.nonzero(chunk.tiles)
            numbers, places = np.unique(chunk.tiles[rows, columns], return_inverse=True)
            found = [LOCKED if layer_kind == LOCKED else kinds.get(each, layer_kind or 0) for each in numbers.tolist()]
            paint(rows + chunk.row, columns + chunk.column, np.array(found, np.uint8)[places])
            unclear |= {str(layer.get("name"))[:40]: None} if 0 in found else {}
        for (x, y), (end_x, end_y), kind, _ in (each for each in objects if each[-1] is layer):
            rows, columns = np.mgrid[max(y, top) : min(end_y, top + height), max(x, left) : min(end_x, left + width)]
            paint(rows, columns, np.full(rows.shape, kind, np.uint8))
    if not ((grid == START).any() and (grid == GOAL).any()):
        raise InputError(f"the map has no {'goal' if (grid == START).any() else 'start'}. {_HOW}")
    if unclear:
        problem = f"Some tiles of the layers {', '.join(list(unclear)[:5])} have no kind, and were left out. {_HOW}"
        warnings.warn(problem, InputWarning, stacklevel=2)
    return {"grid": "\n".join(rows_of(grid)), "locked": "\n".join(rows_of(locked)), **_settings(tiled)}


def _kind(*texts: object) -> int | None:
    for text in texts:
        words = re.findall("[a-z]+", str(text or "").lower())
        for kind, pattern in _WORDS.items():
            if any(re.fullmatch(pattern, word) for word in words):
                return kind
    return None


def _properties(node: Node) -> dict[str, Any]:
    return {entry["name"]: entry.get("value") for entry in node.get("properties") or []}


def _own_kind(node: Node) -> int | None:
    return _kind(_properties(node).get("kind"), node.get("class"), node.get("type"))


def _layers(parent: Node, inherited: int | None, tile: list[float]) -> Iterator[tuple[Node, int | None]]:
    """From the lowest up. A hidden layer counts too: collision layers are often hidden."""
    for layer in parent["layers"]:
        kind = _kind(layer.get("class"), layer.get("name")) or inherited
        if any(2 * abs(float(layer.get(f"offset{axis}", 0))) >= side for axis, side in zip("xy", tile, strict=True)):
            raise InputError(
                f"the layer '{str(layer.get('name'))[:40]}' is shifted off its cells. Set its offset to 0."
            )
        yield from _layers(layer, kind, tile) if layer["type"] == "group" else [(layer, kind)]


def _tile_kinds(tilesets: list[Node], folder: Path | None) -> dict[int, int]:
    if len(tilesets) > _MOST_TILESETS:
        raise InputError(f"the map has more than {_MOST_TILESETS} tilesets.")
    return {
        int(tileset["firstgid"]) + int(tile["id"]): kind
        for tileset in tilesets
        for tile in (_outside_tileset(tileset["source"], folder) if "source" in tileset else tileset).get("tiles", [])
        if (kind := _own_kind(tile))
    }


def _outside_tileset(source: str, folder: Path | None) -> Node:
    """Never from a network share or a device, whatever the map names."""
    local = not re.match(r"[\\/]{2}", source) and Path(source).suffix.lower() in (".tsx", ".tsj", ".json", ".xml")
    if folder is None or not local or not (folder / source).is_file():
        problem = (
            f"The tileset '{source[:80]}' was not found, so only the names of the layers count. Embed it in Tiled."
        )
        warnings.warn(problem, InputWarning, stacklevel=2)
        return {}
    text = read_text(folder / source, _MAX_TILESET_BYTES)
    return from_xml(text) if text.lstrip().startswith("<") else json.loads(text)


def _bounds(tiled: Node, chunks: list[Chunk]) -> tuple[int, int, int, int]:
    """Left, top, width and height. An infinite map is as large as what is drawn on it."""
    drawn = [np.argwhere(chunk.tiles) + (chunk.row, chunk.column) for chunk in chunks if chunk.tiles.any()]  # noqa: RUF005
    if tiled.get("infinite") not in (True, "1") or not drawn:
        return 0, 0, int(tiled["width"]), int(tiled["height"])
    (top, left), (bottom, right) = np.min([d.min(axis=0) for d in drawn], 0), np.max([d.max(axis=0) for d in drawn], 0)
    return int(left), int(top), int(right - left + 1), int(bottom - top + 1)


def _objects(
    tile: list[float], layers: list[tuple[Node, int | None]], kinds: dict[int, int]
) -> Iterator[tuple[list[int], list[int], int, Node]]:
    """Each object's first column and row, the ones after its last, its kind and its layer."""
    area = 0
    for layer, layer_kind in layers:
        for each in layer.get("objects") or []:
            by_tile = kinds.get(int(each.get("gid", 0)) & NUMBER_BITS)
            if not (kind := _own_kind(each) or _kind(each.get("name")) or by_tile or layer_kind) or "text" in each:
                continue
            if "polygon" in each or "polyline" in each or float(each.get("rotation", 0)):
                raise InputError("a polygon or a turned object has no cells. Use tiles, points or upright rectangles.")
            size = [float(each.get(key, 0)) / side for key, side in zip(("width", "height"), tile, strict=True)]
            if "ellipse" in each and kind != START and max(size) > 2.5:
                raise InputError("a large ellipse has no cells. Use tiles, points or upright rectangles.")
            # A tile object hangs from its bottom left corner.
            corner = [float(each["x"]) / tile[0], float(each["y"]) / tile[1] - size[1] * ("gid" in each)]
            counts = [1 if kind == START else max(round(length), 1) for length in size]
            first = [
                math.floor(at + (length - count + 1) / 2)
                for at, length, count in zip(corner, size, counts, strict=True)
            ]
            if (area := area + math.prod(counts) + 1000) > _MOST_CELLS:
                raise InputError("the map has too many objects, or too large ones.")
            yield first, [at + count for at, count in zip(first, counts, strict=True)], kind, layer


def _settings(tiled: Node) -> dict[str, Any]:
    """The map's custom properties. In XML every one is text."""
    given = _properties(tiled)
    table: dict[str, Any] = {key: given[key] for key in ("name", "format") if key in given}
    table |= {"rim": given["rim"] in (True, "true")} if "rim" in given else {}
    table |= {"time_limit": float(given["time_limit"])} if "time_limit" in given else {}
    return table | {"physics": {each.name: float(given[each.name]) for each in fields(Physics) if each.name in given}}
