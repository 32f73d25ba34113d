"""The parameters and analog channels of a C3D file, after the format's user guide at c3d.org.

ezc3d is not used, because it reads no channel of a file without ANALOG:RATE, cuts long files short, and can crash on
a damaged one. Here nothing is ever larger than the bytes that are there.
"""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

AGAIN = "Export it again, or export its force plates as text."
_BLOCK, _SIGNATURE, _WORD = 512, 0x50, 1 << 16
_INTEL, _DEC, _MIPS = 84, 85, 86
_TEXT, _FLOAT = -1, 4


def is_c3d(data: bytes) -> bool:
    """The first byte points at the block of parameters, which names one of three kinds of processor."""
    at = (data[0] - 1) * _BLOCK + 3 if data else 0
    known = len(data) > at > _BLOCK and data[1] == _SIGNATURE and data[at] in (_INTEL, _DEC, _MIPS)
    return known and b"\0\0" in data[:_BLOCK]


@dataclass(frozen=True)
class _Parameter:
    #: The bytes of one value, or -1 for text.
    size: int
    #: The first dimension changes fastest.
    shape: tuple[int, ...]
    content: bytes


class C3dFile:
    """Raises `ValueError` or `IndexError` where the file is damaged."""

    def __init__(self, data: bytes, path: Path) -> None:
        self._data, self._path = data, path
        start = (data[0] - 1) * _BLOCK
        self._processor = data[start + 3]
        self._order = ">" if self._processor == _MIPS else "<"
        self._parameters = self._read_parameters(start + 4)
        words = np.frombuffer(data, f"{self._order}u2", 10).tolist()
        _, self._points, self._analogs, self._first, self._last, _, _, _, self._start, self._a_frame = words
        # The header and the parameters say much the same, and writers neglect either.
        self._points = int(self.number("POINT:USED", self._points)) % _WORD
        self._start = self._start or int(self.number("POINT:DATA_START"))
        self._rate = self.number("POINT:RATE") or self._header_float(20)
        if (used := int(self.number("ANALOG:USED"))) > 0:
            if self._analogs % used or not self._analogs:
                self._analogs = used * round(self.number("ANALOG:RATE") / self._rate)
            self._a_frame = self._analogs // used

    def numbers(self, name: str) -> Floats:
        """With the last dimension first, and empty if the file lacks the parameter."""
        found = self._parameters.get(name)
        if not found or found.size == _TEXT:
            return np.zeros(0)
        return self._decoded(np.frombuffer(found.content, np.uint8), found.size).reshape(found.shape[::-1] or 1)

    def number(self, name: str, default: float = 0.0) -> float:
        return float(next(self.numbers(name).flat, default))

    def text(self, name: str, index: int = 0) -> str:
        found = self._parameters.get(name)
        if not found or found.size != _TEXT:
            return ""
        length = found.shape[0] if found.shape else 1
        return found.content[index * length : (index + 1) * length].decode("latin-1").strip(" \0")

    def times(self, samples: int) -> Floats:
        rate = self._rate * self._a_frame or self.number("ANALOG:RATE")
        if not 0 < rate < math.inf:
            raise ValueError("no rate")
        return (max(self._first - 1, 0) * self._a_frame + np.arange(samples)) / rate

    def channel(self, index: int) -> Floats:
        """Scaled to its unit."""
        size = _FLOAT if (self.number("POINT:SCALE") or self._header_float(12)) < 0 else 2
        width, start = (4 * self._points + self._analogs) * size, (self._start - 1) * _BLOCK
        frames = self._frames(start, width)
        cells = np.frombuffer(self._data, np.uint8, frames * width, start).reshape(frames, width // size, size)
        analogs = cells[:, 4 * self._points :].reshape(frames, self._a_frame, self._analogs // self._a_frame, size)
        values = self._decoded(analogs[:, :, index].ravel(), size)
        offsets, scales = self.numbers("ANALOG:OFFSET").ravel(), self.numbers("ANALOG:SCALE").ravel()
        offset = offsets[index] if index < len(offsets) else 0
        # Only an unsigned channel has its zero near the middle of 16 bits.
        if self.text("ANALOG:FORMAT").upper() == "UNSIGNED" or abs(offset) > _WORD // 4:
            offset, values = offset % _WORD, values if size == _FLOAT else values % _WORD
        scale = scales[index] if index < len(scales) else 1
        return (values - offset) * scale * self.number("ANALOG:GEN_SCALE", 1.0)

    def _frames(self, start: int, width: int) -> int:
        """The header counts in 16 bits. Past that, writers leave it at its highest or let it run over."""
        end = (int(self.number("ROTATION:DATA_START")) - 1) * _BLOCK if self.number("ROTATION:USED") else 0
        end = min(end, len(self._data)) if end > start else len(self._data)
        held, stated = (end - start) // width, (self._last - self._first) % _WORD + 1
        if held < stated:
            sizes = f"{len(self._data):,} of {start + stated * width:,} bytes"
            raise InputError(f"this C3D file is cut off: it has {sizes}. {AGAIN}", self._path)
        if self._last < _WORD - 1:
            return held - (held - stated) % _WORD
        padding = _BLOCK - len(self._data[end - _BLOCK : end].rstrip(b"\0"))
        return max(stated, min(held, math.ceil((end - padding - start) / width)))

    def _header_float(self, at: int) -> float:
        return float(self._decoded(np.frombuffer(self._data, np.uint8, _FLOAT, at), _FLOAT)[0])

    def _decoded(self, cells: np.ndarray[tuple[int, ...], np.dtype[np.uint8]], size: int) -> Floats:
        if size == _FLOAT and self._processor == _DEC:
            # Its two words are swapped, and its exponent is higher by two.
            return cells.reshape(-1, 2, 2)[:, ::-1].ravel().view("<f4").astype(float) / 4
        return cells.view(self._order + {1: "i1", 2: "i2", _FLOAT: "f4"}[size]).astype(float)

    def _read_parameters(self, at: int) -> dict[str, _Parameter]:
        """By GROUP:NAME. Each entry says how far on the next lies, and may come before its group's."""
        data, groups, found = self._data, {}, {}
        end = min(len(data), at + 255 * _BLOCK)
        while at + 2 < end:
            length, group = np.frombuffer(data, np.int8, 2, at).tolist()
            link = at + 2 + abs(length)
            if not length or not group or link + 4 > end:
                break
            name = data[at + 2 : link].decode("latin-1").strip(" \0").upper()
            size, body = int(np.frombuffer(data, np.int8, 1, link + 2)[0]), link + 4 + data[link + 3]
            if group < 0:
                groups[-group] = name
            elif size in (_TEXT, 1, 2, _FLOAT):
                shape = tuple(data[link + 4 : body])
                found[group, name] = _Parameter(size, shape, data[body : min(end, body + abs(size) * math.prod(shape))])
            if not (step := int(np.frombuffer(data, f"{self._order}u2", 1, link)[0])):
                break
            at = link + step
        if "POINT" not in groups.values():
            raise ValueError("no parameters")
        return {f"{groups.get(group)}:{name}": each for (group, name), each in found.items()}
