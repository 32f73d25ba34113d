"""The tiles of a Tiled map, by their numbers."""

from bisect import bisect_right
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bclone.physics.balance.formats.tiled_flags import Flags
from bclone.physics.balance.formats.tiled_kinds import Node, flags_of, is_called_a_ramp, own_kind
from bclone.physics.balance.formats.tiled_layers import NUMBER_BITS
from bclone.physics.balance.formats.tiled_shapes import Shape, over, pair, times
from bclone.physics.balance.level import FLOOR, WALL

_SAMPLES = (np.arange(8) + 0.5) / 8
_MOST_COLLIDERS = 50


class Tile(NamedTuple):
    #: By its class, or that of a collision shape.
    kind: int | None
    #: The share of it that its collision shapes fill, if it has any.
    solid: float | None
    size: complex
    offset: complex
    alignment: str
    fills_one_cell: bool
    called_a_ramp: bool
    flags: Flags

    def kind_on(self, layer_kind: int | None) -> int | None:
        """On a layer of holes or goals, a collision shape is a trigger and no wall."""
        blocks = layer_kind in (None, FLOOR) and (self.solid or 0) >= 0.5
        return self.kind or (WALL if blocks else layer_kind)

    def placed(self, node: Node) -> Shape:
        """As an object. A flip mirrors its picture, and leaves it where it is."""
        given = pair(node, "width", "height")
        size = complex(given.real or self.size.real, given.imag or self.size.imag)
        alignment = "bottomleft" if self.alignment == "unspecified" else self.alignment
        across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        down = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
        corner = times(size, over(self.offset, self.size) - complex(across, down))
        return replace(Shape.of(node), form="rectangle", points=(corner, corner + size))


class Tilesets:
    def __init__(self, tilesets: list[Node], cell: complex) -> None:
        self._sets = sorted(tilesets, key=lambda each: int(each["firstgid"]))
        self._firsts, self._cell = [int(each["firstgid"]) for each in self._sets], cell
        self._described = [_described(each) for each in self._sets]
        self._known: dict[tuple[int, int | None], Tile] = {}

    def tile(self, number: int) -> Tile:
        index = bisect_right(self._firsts, number & NUMBER_BITS) - 1
        if index < 0:
            return _tile({}, {}, self._cell)
        own, described = (number & NUMBER_BITS) - self._firsts[index], self._described[index]
        if (key := (index, own if own in described else None)) not in self._known:
            self._known[key] = _tile(described.get(own, {}), self._sets[index], self._cell)
        return self._known[key]


def _described(tileset: Node) -> dict[int, Node]:
    """Before Tiled 1.2, JSON held tiles and their properties in two tables."""
    tiles = tileset.get("tiles") or {}
    if isinstance(tiles, list):
        return {int(tile["id"]): tile for tile in tiles}
    extra = tileset.get("tileproperties", {})
    return {int(key): tiles.get(key, {}) | {"properties": extra.get(key)} for key in tiles | extra}


def _tile(tile: Node, tileset: Node, cell: complex) -> Tile:
    sizes = pair(tile, "width", "height"), pair(tile, "imagewidth", "imageheight")
    size = next(each for each in (*sizes, pair(tileset, "tilewidth", "tileheight"), cell) if each.real * each.imag)
    colliders = tile.get("objectgroup", {}).get("objects", [])[:_MOST_COLLIDERS]
    solid = None
    if colliders:
        places = _SAMPLES * size.real + 1j * _SAMPLES[:, None] * size.imag
        solid = float(np.any([Shape.of(each).covers(places) for each in colliders], axis=0).mean())
    return Tile(
        next(filter(None, map(own_kind, (tile, *colliders))), None),
        solid,
        size,
        pair(tileset.get("tileoffset", {})),
        str(tileset.get("objectalignment", "unspecified")),
        tileset.get("tilerendersize") == "grid",
        is_called_a_ramp(tile),
        flags_of(tileset, *colliders, tile),
    )
