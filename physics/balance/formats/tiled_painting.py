"""The layers of a Tiled map, painted one over the other on a grid."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bclone.physics.balance.formats.tiled_flags import Flags
from bclone.physics.balance.formats.tiled_kinds import (
    LOCKED,
    Node,
    class_of,
    flags_of,
    is_called_a_ramp,
    kind_by_name,
    own_kind,
)
from bclone.physics.balance.formats.tiled_layers import DIAGONAL, Chunk
from bclone.physics.balance.formats.tiled_notes import (
    DECORATION,
    DENIED,
    HIDDEN,
    NO_DIRECTION,
    NO_FLAG,
    NO_KIND,
    NO_SIZE,
    OUTSIDE,
    ROUNDED,
    SMALL_COLLIDER,
    Notes,
    quoted,
)
from bclone.physics.balance.formats.tiled_ramps import names_a_ramp, turned
from bclone.physics.balance.formats.tiled_shapes import Box, Shape, over
from bclone.physics.balance.formats.tiled_sources import Sources
from bclone.physics.balance.formats.tiled_tilesets import Tile
from bclone.physics.balance.level import FLOOR, GOAL, START
from bclone.traces.errors import InputError

# Work is counted in cells, and each stroke costs some more.
_MOST_WORK, _STROKE = 40_000_000, 2000


class Layer(NamedTuple):
    """With what its groups hand down."""

    node: Node
    kind: int | None
    shift: complex
    hidden: bool

    @property
    def name(self) -> str:
        return quoted(self.node.get("name"))

    @property
    def called_a_ramp(self) -> bool:
        return is_called_a_ramp(self.node) or names_a_ramp(self.node.get("name"))


def is_hidden(node: Node) -> bool:
    return node.get("visible") in (False, "0")


class Painting:
    def __init__(self, bounds: Box, cell: complex, sources: Sources, notes: Notes) -> None:
        self._bounds, self._cell, self._sources, self._notes, self._work = bounds, cell, sources, notes, 0
        self.grid, self.locked = np.full((2, bounds.height, bounds.width), FLOOR, np.uint8)

    def add_tiles(self, chunk: Chunk, layer: Layer) -> None:
        what, layer_of_ramps = f"tiles of the layer {layer.name}", layer.called_a_ramp
        rows, columns = np.nonzero(chunk.tiles)
        numbers, places = np.unique(chunk.tiles[rows, columns], return_inverse=True)
        self._spend(len(numbers) * _STROKE // 20)
        looks: dict[tuple[int, Box], int] = {}
        groups = np.full(len(numbers), -1)
        for index, number in enumerate(numbers.tolist()):
            tile = self._sources.tilesets.tile(number)
            called_a_ramp = tile.called_a_ramp or (not tile.kind and layer_of_ramps)
            kind = self._settle(self._tile_kind(tile, layer, what), tile.kind, tile.flags, called_a_ramp, what)
            if kind:
                kind = turned(kind, number) if tile.kind else kind
                box = self._footprint(tile, kind, bool(number & DIAGONAL))
                groups[index] = looks.setdefault((kind, box), len(looks))
        for (kind, box), group in looks.items():
            chosen = groups[places] == group
            self._spend(len(chosen) // 10 + int(chosen.sum()) * box.width * box.height)
            down, across = box.cells()
            self._paint(
                rows[chosen, None] + chunk.row + down, columns[chosen, None] + chunk.column + across, kind, what
            )
        if looks and layer.hidden and not layer.kind:
            self._notes.add(HIDDEN, f"the layer {layer.name}")

    def _tile_kind(self, tile: Tile, layer: Layer, what: str) -> int | None:
        kind = LOCKED if layer.kind == LOCKED else tile.kind_on(layer.kind)
        if tile.solid is not None and not (tile.kind or tile.flags.said) and kind in (None, FLOOR):
            self._notes.add(SMALL_COLLIDER, what)
        return kind

    def _settle(self, given: int | None, by_class: int | None, flags: Flags, ramp: bool, what: str) -> int | None:
        """The kind, once flags have had their say. Nothing that may be more must become floor without a word."""
        kind = given if given == LOCKED else flags.applied(given, by_class)
        if kind not in (None, FLOOR):
            return kind
        for name in flags.unknown:
            self._notes.add(NO_FLAG, quoted(name))
        if ramp:
            self._notes.add(NO_DIRECTION, what)
        elif given and not kind:
            self._notes.add(DENIED, what)
        elif not (kind or flags.said):
            self._notes.add(NO_KIND, what)
        return kind

    def _footprint(self, tile: Tile, kind: int, on_its_side: bool) -> Box:
        """From the cell where it is placed. A large tile reaches up and to the right, over the cells that it fills."""
        size = over(complex(tile.size.imag, tile.size.real) if on_its_side else tile.size, self._cell)
        single = tile.fills_one_cell or kind == START
        width, height = (1 if single else max(math.floor(side), 1) for side in (size.real, size.imag))
        shift = over(tile.offset, self._cell)
        return Box(round(shift.real), round(shift.imag) + 1 - height, width, height)

    def add_object(self, given: Node, layer: Layer) -> None:
        self._spend(_STROKE)
        node, tile = self._sources.whole(given)
        label = node.get("name") or class_of(node)
        words = ["the object", str(node.get("id", ""))[:12], quoted(label) if label else "", "of the layer", layer.name]
        what = " ".join(filter(None, words))
        if node.get("text"):
            return self._notes.add(DECORATION, what)
        stated = own_kind(node) or (tile.kind if tile else None)
        kind = stated or kind_by_name(node.get("name"), layer.kind)
        kind = kind or (self._tile_kind(tile, layer, what) if tile else layer.kind)
        by_name = not stated and (names_a_ramp(node.get("name")) or layer.called_a_ramp)
        called_a_ramp = by_name or is_called_a_ramp(node) or bool(tile and tile.called_a_ramp)
        flags = tile.flags.under(flags_of(node)) if tile else flags_of(node)
        kind = self._settle(kind, stated, flags, called_a_ramp, what)
        if not kind:
            return None
        if tile and kind == tile.kind:
            kind = turned(kind, int(node["gid"]), float(node.get("rotation") or 0))
        if node.get("template") and kind not in (START, GOAL) and not {"width", "polygon", "polyline"} & set(node):
            return self._notes.add(NO_SIZE, what)
        shape = tile.placed(node) if tile else Shape.of(node)
        shape = replace(shape, origin=shape.origin + layer.shift)
        # A route drawn on a layer called "Path" must not cut through the walls.
        if kind == FLOOR and not stated and not shape.is_box(self._cell):
            return self._notes.add(DECORATION, what)
        if is_hidden(node) or (layer.hidden and not layer.kind):
            self._notes.add(HIDDEN, what)
        return self._add_shape(shape, kind, what)

    def _add_shape(self, shape: Shape, kind: int, what: str) -> None:
        if kind == START:
            return self._paint(*shape.middle(self._cell).cells(), kind, what)
        box = shape.box(self._cell)
        self._spend((box.width * box.height + _STROKE // 20) * (len(shape.points) - 1))
        if not shape.is_box(self._cell):
            self._notes.add(ROUNDED, what)
        return self._paint(*shape.cells(self._cell), kind, what)

    def _paint(self, rows: Any, columns: Any, kind: int, what: str) -> None:
        rows, columns = rows - self._bounds.top, columns - self._bounds.left
        inside = (rows >= 0) & (rows < self._bounds.height) & (columns >= 0) & (columns < self._bounds.width)
        (self.locked if kind == LOCKED else self.grid)[rows[inside], columns[inside]] = kind
        if not inside.all():
            self._notes.add(OUTSIDE, f"part of {what}" if inside.any() else what)

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise InputError("the map has too many objects or tiles, or too large ones.")
