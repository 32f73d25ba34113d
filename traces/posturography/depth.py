"""A plate's sensor lies beneath its surface, so a horizontal force adds to the moments."""

import numpy as np
from numpy.typing import NDArray

from bclone.traces.reading.columns import Columns
from bclone.traces.reading.table import Table
from bclone.traces.reading.units import UNITS
from bclone.traces.trace import Floats

_SHALLOWEST_MM, _DEEPEST_MM = 6.0, 150.0


def at_the_surface(table: Table, columns: Columns, cop: Floats, loaded: NDArray[np.bool_]) -> Floats:
    """From the centre of pressure at the sensor, in mm. It stays as it is unless the file gives the depth."""
    slopes = np.column_stack([columns.peek("fx"), columns.peek("fy")]) / columns.peek("fz")[:, None]
    if not (height := _shown(columns, cop, slopes, loaded) or _stated(table)):
        return cop
    table.how["centre of pressure"] += f", less the sensor's depth of {abs(height):.3g} mm"
    return cop + height * np.nan_to_num(slopes)


def _stated(table: Table) -> float:
    """The surface's z, which points down. A depth has no unit there, but suits only one."""
    depths = (float(table.stated.get("depth", 0)) * UNITS["cop"][unit] for unit in ("mm", "in", "m"))
    return -next((depth for depth in depths if _SHALLOWEST_MM < depth < _DEEPEST_MM), 0.0)


def _shown(columns: Columns, cop: Floats, slopes: Floats, loaded: NDArray[np.bool_]) -> float:
    """The surface's z, if it accounts for all that sets the file's own centre of pressure apart from ours."""
    if not columns.has("cop_x", "cop_y"):
        return 0.0
    own = np.column_stack([columns.peek("cop_x"), columns.peek("cop_y")])
    rows = loaded & np.isfinite(own + slopes).all(axis=1)
    slope = slopes[rows].ravel()
    for worth in UNITS["cop"].values():
        gap = (own[rows] * worth - cop[rows]).ravel()
        height = float(gap @ slope / (slope @ slope))
        explained = np.linalg.norm(gap - height * slope) < 0.1 * np.linalg.norm(gap)
        if explained and _SHALLOWEST_MM < abs(height) < _DEEPEST_MM:
            return height
    return 0.0
