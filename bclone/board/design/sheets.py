"""Small pictures of levels, quick enough for a sheet of hundreds."""

import base64
import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from bclone.core.display.figures import CLONE, RECORDED
from bclone.games.balance.heat import shades_of
from bclone.games.balance.losses import Loss
from bclone.games.balance.pictures import ARROW, COLOURS, INK, MOST_LOSSES
from bclone.physics.balance.level import WALL, Level
from bclone.physics.balance.ramps import uphill_of
from bclone.traces.trace import Floats

#: Pixels. A page shows it at about half of that, which smooths the marks.
_SIDE = 384


def thumbnail(level: Level, heat: Floats | None = None, losses: Sequence[Loss] = ()) -> bytes:
    """A PNG. The start is a ring, time spent is blue, and a lost ball is an orange dot, or at a timeout a square."""
    rows, columns = level.grid.shape
    cell = math.ceil(_SIDE / max(rows, columns))
    size = columns * cell, rows * cell
    colours = np.zeros((256, 3), np.uint8)
    colours[list(COLOURS)] = [ImageColor.getrgb(each) for each in COLOURS.values()]
    image = Image.fromarray(colours[level.grid]).resize(size, Image.Resampling.NEAREST)
    if heat is not None:
        shades = Image.fromarray((200 * shades_of(heat)).astype(np.uint8)).resize(size, Image.Resampling.BILINEAR)
        walls = np.kron(level.grid == WALL, np.ones((cell, cell), bool))
        # Few shades make a small file.
        image.paste(RECORDED, mask=Image.fromarray(np.where(walls, 0, np.asarray(shades) // 12 * 12).astype(np.uint8)))
    pen = ImageDraw.Draw(image)

    def around(column: int, row: int, radius: float) -> tuple[float, ...]:
        """A fall over an open edge is drawn on that edge."""
        x, y = np.clip(np.add((column, row), 0.5) * cell, 0, size).tolist()
        return x - radius, y - radius, x + radius, y + radius

    uphill = uphill_of(level.grid)
    for row, column in np.argwhere(uphill):
        corners = cell * (complex(column + 0.5, row + 0.5) + np.conj(uphill[row, column] * ARROW))
        pen.line([(each.real, each.imag) for each in corners], INK, 2)
    pen.ellipse(around(*level.start, max(0.4 * cell, 6)), "white", INK, 3)
    for column, row, how, share in losses[:MOST_LOSSES]:
        mark = pen.ellipse if how == "fell" else pen.rectangle
        mark(around(column, row, (2.5 + 34 * math.sqrt(share)) * max(size) / _SIDE), CLONE, "white")
    file = io.BytesIO()
    image.quantize(128, Image.Quantize.FASTOCTREE).save(file, "png")
    return file.getvalue()


def png_source(png: bytes) -> str:
    """For an image's `src`."""
    return "data:image/png;base64," + base64.b64encode(png).decode()
