"""The tile numbers of one Tiled layer, in any of its encodings."""

import base64
import io
import zlib
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.physics.balance.level import check_size
from bclone.traces.errors import InputError, optional_module

# The top four bits say how a tile is flipped or turned. Only the diagonal flip changes its outline.
NUMBER_BITS, DIAGONAL, VERTICAL, HORIZONTAL = 0x0FFF_FFFF, 0x2000_0000, 0x4000_0000, 0x8000_0000


class Chunk(NamedTuple):
    column: int
    row: int
    tiles: NDArray[np.int64]


def pieces_of(layer: dict[str, Any]) -> list[dict[str, Any]]:
    """An infinite map has many for a layer, and another map one."""
    return layer.get("chunks") or ([layer | {"x": 0, "y": 0}] if len(layer.get("data") or "") else [])


def decode(piece: dict[str, Any], layer: dict[str, Any]) -> Chunk:
    width, height, data = int(piece["width"]), int(piece["height"]), piece["data"]
    check_size(width, height)
    if isinstance(data, str):
        unpacked = _unpack(base64.b64decode(data), layer.get("compression", ""), 4 * max(width * height, 0) + 4)
        data = np.frombuffer(unpacked[: len(unpacked) // 4 * 4], "<u4")
    if len(data) != width * height or min(width, height) < 1:
        raise InputError(f"the layer '{str(layer.get('name'))[:40]}' does not hold {width} by {height} tiles.")
    tiles = np.array(data, np.int64).reshape(height, width)
    return Chunk(int(piece["x"]), int(piece["y"]), np.where(tiles & NUMBER_BITS, tiles, 0))


def _unpack(packed: bytes, compression: str, most: int) -> bytes:
    """Never more than `most` bytes, however much the data would unpack to."""
    if not compression:
        return packed
    if compression in ("zlib", "gzip"):
        with suppress(zlib.error):
            # This window size accepts either header.
            return zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(packed, most)
    elif compression == "zstd":
        zstandard = optional_module("zstandard", "zstd")
        with suppress(zstandard.ZstdError):
            return zstandard.ZstdDecompressor().stream_reader(io.BytesIO(packed)).read(most)
    else:
        raise InputError(f"the compression '{str(compression)[:20]}' is none of zlib, gzip and zstd.")
    raise InputError(f"a layer's {compression} data is damaged. Save the map again from Tiled.")
