"""The cells that an object of a Tiled map covers. A place or a size is a complex number of pixels, with y down."""

import cmath
import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.physics.balance.formats.tiled_kinds import Node

# An ellipse or a capsule of up to this many cells a side has the cells of its box.
_SMALL_ELLIPSE = 2.5


def pair(node: Node, across: str = "x", down: str = "y") -> complex:
    return complex(float(node.get(across) or 0), float(node.get(down) or 0))


def times(first: complex, second: complex) -> complex:
    return complex(first.real * second.real, first.imag * second.imag)


def over(first: complex, second: complex) -> complex:
    return complex(first.real / second.real, first.imag / second.imag)


class Box(NamedTuple):
    """In cells."""

    left: int
    top: int
    width: int
    height: int

    def cells(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Rows and columns."""
        rows, columns = np.indices((self.height, self.width)).reshape(2, -1)
        return rows + self.top, columns + self.left


@dataclass(frozen=True)
class Shape:
    #: `rectangle`, `ellipse`, `capsule`, `polygon` or `polyline`. A point is a rectangle of no size.
    form: str
    origin: complex
    degrees: float
    #: From the origin, before the turn. All but polygons and polylines have two opposite corners.
    points: tuple[complex, ...]

    @classmethod
    def of(cls, node: Node) -> "Shape":
        form = next((each for each in ("polygon", "polyline", "ellipse", "capsule") if node.get(each)), "rectangle")
        size = 0j if node.get("point") else pair(node, "width", "height")
        points = tuple(map(pair, node[form])) if form.startswith("poly") else (0j, size)
        return cls(form, pair(node), float(node.get("rotation") or 0), points)

    @property
    def _turn(self) -> complex:
        return 1j ** int(self.degrees % 360 // 90) * cmath.rect(1, math.radians(self.degrees % 90))

    def _extent(self, cell: complex) -> tuple[complex, complex]:
        """The middle and the size of its upright box, in cells."""
        corners = list(self.points)
        if not self.form.startswith("poly"):
            corners += [complex(first.real, second.imag) for first, second in (corners, corners[::-1])]
        places = np.array([over(self.origin + corner * self._turn, cell) for corner in corners])
        low, high = (complex(end(places.real), end(places.imag)) for end in (np.min, np.max))
        return (low + high) / 2, high - low

    def is_box(self, cell: complex) -> bool:
        size = self._extent(cell)[1]
        small = self.form in ("ellipse", "capsule") and max(size.real, size.imag) <= _SMALL_ELLIPSE
        return not size or (not self.degrees % 90 and (small or self.form == "rectangle"))

    def middle(self, cell: complex) -> Box:
        middle = self._extent(cell)[0]
        return Box(math.floor(middle.real), math.floor(middle.imag), 1, 1)

    def box(self, cell: complex) -> Box:
        """The nearest whole cells if it is a box, and otherwise all that it might touch."""
        middle, size = self._extent(cell)
        spare = 0 if self.is_box(cell) else 3
        width, height = (max(round(round(side, 6)), 1) + spare for side in (size.real, size.imag))
        corner = middle - complex(width - 1, height - 1) / 2
        return Box(math.floor(round(corner.real, 6)), math.floor(round(corner.imag, 6)), width, height)

    def cells(self, cell: complex) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Rows and columns of those whose centres it covers. Nothing is too thin or too small to have any."""
        rows, columns = self.box(cell).cells()
        if self.is_box(cell):
            return rows, columns
        thickness = min(cell.real, cell.imag)
        covered = self._thickened(thickness).covers((columns + 0.5) * cell.real + 1j * (rows + 0.5) * cell.imag)
        if self.form == "polyline" or not covered.any():
            return self._outline(cell)
        return rows[covered], columns[covered]

    def _thickened(self, least: float) -> "Shape":
        if self.form.startswith("poly"):
            return self
        first, last = self.points
        lack = complex(max(least - (last - first).real, 0), max(least - (last - first).imag, 0)) / 2
        return replace(self, points=(first - lack, last + lack))

    def _outline(self, cell: complex) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        ends = [over(self.origin + point * self._turn, cell) for point in self.points]
        pieces = [np.linspace(start, end, 2 + int(4 * abs(end - start))) for start, end in pairwise(ends)]
        places = np.concatenate(pieces).round(6)
        return np.floor(places.imag).astype(np.int64), np.floor(places.real).astype(np.int64)

    def covers(self, places: NDArray[Any]) -> NDArray[np.bool_]:
        own, inside = (places - self.origin) / self._turn, np.zeros(places.shape, bool)
        if self.form == "polygon":
            # A ray to the right leaves a polygon once more than it enters it.
            for start, end in pairwise((*self.points, self.points[0])):
                level = (start.imag > own.imag) != (end.imag > own.imag)
                side = ((own - start) * (end - start).conjugate()).imag * (end - start).imag
                inside ^= level & (side > 0)
            return inside
        half = (self.points[-1] - self.points[0]) / 2
        if self.form == "polyline" or not half.real * half.imag:
            return inside
        own = own - self.points[0] - half
        if self.form == "capsule":
            # Within the radius of a line along its middle.
            radius = min(abs(half.real), abs(half.imag))
            beyond = np.abs([own.real, own.imag]).T - np.abs([half.real, half.imag]) + radius
            return np.asarray(radius >= np.linalg.norm(np.maximum(beyond, 0), axis=-1).T)
        across, down = np.abs(own.real / half.real), np.abs(own.imag / half.imag)
        return np.asarray((np.hypot if self.form == "ellipse" else np.maximum)(across, down) <= 1)
