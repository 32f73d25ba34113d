"""Tiled maps. A tile or an object is what its flags or its class say, or else what its layer's name does."""

import warnings
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from bclone.physics.balance.formats.tiled_kinds import LOCKED, Node, flags_of, kind_in, own_kind, properties
from bclone.physics.balance.formats.tiled_layers import Chunk, decode, pieces_of
from bclone.physics.balance.formats.tiled_notes import (
    DECORATION,
    DENIED,
    HOW,
    NO_FLAG,
    NO_SETTING,
    NO_TEMPLATE,
    NO_TILESET,
    OUTSIDE,
    ROUNDED,
    Notes,
    quoted,
)
from bclone.physics.balance.formats.tiled_painting import Layer, Painting, is_hidden
from bclone.physics.balance.formats.tiled_shapes import Box, over, pair
from bclone.physics.balance.formats.tiled_sources import Sources
from bclone.physics.balance.formats.tmx import from_xml
from bclone.physics.balance.level import FLOOR, GOAL, START, Physics, check_size, rows_of
from bclone.traces.errors import InputError, InputWarning

_MOST_CELLS, _MOST_PIECES, _MOST_LAYERS = 16_000_000, 20_000, 200


def parse_tiled(source: str | Node, name: str, folder: Path | None) -> dict[str, Any]:
    """From XML text or parsed JSON. Tilesets and templates are looked for from `folder`, if there is one."""
    notes = Notes()
    try:
        table = _table(from_xml(source, ("map",)) if isinstance(source, str) else source, folder, notes)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"this is not a whole Tiled map: {error} is missing.") from None
    except (AttributeError, ArithmeticError, OSError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"this Tiled map is damaged ({str(error)[:80]}). Save it again from Tiled.") from None
    for sentence in notes.sentences():
        warnings.warn(f"In the map {quoted(name)}, {sentence}", InputWarning, stacklevel=2)
    return table


def _table(tiled: Node, folder: Path | None, notes: Notes) -> dict[str, Any]:
    if tiled["orientation"] != "orthogonal":
        raise InputError(f"the map is {str(tiled['orientation'])[:20]}, and only orthogonal maps have square cells.")
    cell = complex(float(tiled["tilewidth"]), float(tiled["tileheight"]))
    if not (cell.real > 0 and cell.imag > 0):
        raise InputError("the map's tilewidth and tileheight must be above 0.")
    layers = list(_layers(Layer(tiled, None, 0j, hidden=False), notes))
    _check_extent(layers)
    chunks = [_chunks(layer, cell, notes) for layer in layers]
    bounds = _bounds(tiled, [chunk for own in chunks for chunk in own])
    check_size(bounds.width, bounds.height)
    painting = Painting(bounds, cell, Sources(tiled, folder, cell, notes), notes)
    for layer, own in zip(layers, chunks, strict=True):
        for chunk in own:
            painting.add_tiles(chunk, layer)
        for each in layer.node.get("objects") or []:
            painting.add_object(each, layer)
        if layer.node["type"] == "imagelayer":
            notes.add(DECORATION, f"the image layer {layer.name}")
    for kind, word in ((START, "start"), (GOAL, "goal")):
        if kind not in painting.grid:
            said = notes.sentences(NO_TILESET, NO_TEMPLATE, OUTSIDE, NO_FLAG, DENIED)
            causes = [f"Note that {each.removesuffix(' ' + HOW)}" for each in said]
            raise InputError(" ".join([f"the map has no {word}.", *causes, HOW]))
    grid, locked = ("\n".join(rows_of(each)) for each in (painting.grid, painting.locked))
    return {"grid": grid, "locked": locked, **_settings(tiled, notes)}


def _layers(parent: Layer, notes: Notes) -> Iterator[Layer]:
    """From the lowest up. A hidden layer counts too: collision layers are often hidden."""
    for node in parent.node["layers"]:
        named, flags = own_kind(node) or kind_in(node.get("name")) or parent.kind, flags_of(node)
        kind = named if named == LOCKED else flags.applied(named, own_kind(node))
        for name in flags.unknown if kind in (None, FLOOR) else ():
            notes.add(NO_FLAG, quoted(name))
        layer = Layer(node, kind, parent.shift + pair(node, "offsetx", "offsety"), parent.hidden or is_hidden(node))
        yield from _layers(layer, notes) if node["type"] == "group" else [layer]


def _check_extent(layers: list[Layer]) -> None:
    sizes = [abs(int(piece["width"]) * int(piece["height"])) for layer in layers for piece in pieces_of(layer.node)]
    if len(layers) > _MOST_LAYERS or len(sizes) > _MOST_PIECES or sum(sizes) > _MOST_CELLS:
        raise InputError("the map is too large: a level has up to 1,024 cells a side, in a few layers.")


def _chunks(layer: Layer, cell: complex, notes: Notes) -> list[Chunk]:
    shift = over(layer.shift, cell)
    across, down = round(shift.real), round(shift.imag)
    chunks = [decode(piece, layer.node) for piece in pieces_of(layer.node)]
    if chunks and shift != complex(across, down):
        notes.add(ROUNDED, f"the offset of the layer {layer.name}")
    return [Chunk(column + across, row + down, tiles) for column, row, tiles in chunks]


def _bounds(tiled: Node, chunks: list[Chunk]) -> Box:
    """An infinite map is as large as the tiles that are drawn on it."""
    drawn = [np.argwhere(chunk.tiles) + (chunk.row, chunk.column) for chunk in chunks if chunk.tiles.any()]  # noqa: RUF005
    if tiled.get("infinite") not in (True, "1") or not drawn:
        return Box(0, 0, int(tiled["width"]), int(tiled["height"]))
    (top, left), (bottom, right) = np.min([d.min(axis=0) for d in drawn], 0), np.max([d.max(axis=0) for d in drawn], 0)
    return Box(int(left), int(top), int(right - left + 1), int(bottom - top + 1))


def _settings(tiled: Node, notes: Notes) -> dict[str, Any]:
    """The map's custom properties. In XML every one is text."""
    table: dict[str, Any] = {"physics": {}}
    for key, value in properties(tiled).items():
        if key in ("name", "format"):
            table[key] = value
        elif key == "rim":
            table[key] = value in (True, "true")
        elif key == "time_limit":
            table[key] = _number(key, value)
        elif key in (each.name for each in fields(Physics)):
            table["physics"][key] = _number(key, value)
        else:
            notes.add(NO_SETTING, quoted(key))
    return table


def _number(key: str, value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise InputError(f"the map's property {key} must be a number such as 1.5, not {quoted(value)}.") from None
