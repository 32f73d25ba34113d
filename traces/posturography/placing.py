"""Where a force plate lies in its laboratory."""

import numpy as np

from bclone.traces.trace import Floats


def plate_axes(corners: Floats) -> Floats:
    """The plate's x, y and z as rows, from its corners at +x+y, -x+y, -x-y and +x-y. NaN if those span no plate."""
    x = corners[0] - corners[1]
    z = np.cross(x, corners[0] - corners[3])
    axes = np.array([x, np.cross(z, x), z])
    with np.errstate(all="ignore"):
        return axes / np.linalg.norm(axes, axis=1, keepdims=True)
