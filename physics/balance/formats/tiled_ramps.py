"""Which way a ramp of a Tiled map rises: by its words, and by how its tile is flipped or turned."""

import cmath
import math
import re

from bclone.physics.balance.formats.tiled_layers import DIAGONAL, HORIZONTAL, VERTICAL
from bclone.physics.balance.level import RAMPS
from bclone.physics.balance.ramps import heading_of

_SIDES = {
    "forward": "forwards?|up|top|north(east|west)?",
    "back": "back|backwards?|down|bottom|south(east|west)?",
    "left": "left|(north|south)?west",
    "right": "right|(north|south)?east",
}
_HEADINGS = {symbol: heading_of(direction) for direction, symbol in RAMPS.items()}


def names_a_ramp(*texts: object) -> bool:
    return any(word in ("ramp", "ramps") for text in texts for word in words_of(text))


def ramp_towards(text: object) -> int | None:
    """None unless the text holds one of the eight directions."""
    words = words_of(text)
    sides = [side for side, pattern in _SIDES.items() if any(re.fullmatch(pattern, word) for word in words)]
    return RAMPS.get("-".join(sides))


def turned(kind: int, number: int, degrees: float = 0.0) -> int:
    """What a tile shows after the flips in its number, and then a clockwise turn. Only a ramp changes."""
    if kind not in _HEADINGS:
        return kind
    x, y = _HEADINGS[kind].real, _HEADINGS[kind].imag
    if number & DIAGONAL:
        x, y = -y, -x
    uphill = complex(-x if number & HORIZONTAL else x, -y if number & VERTICAL else y)
    return min(_HEADINGS, key=lambda each: abs(_HEADINGS[each] - uphill * cmath.rect(1, -math.radians(degrees))))


def words_of(text: object) -> list[str]:
    """Classes are often written as RampLeft."""
    return [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(text or ""))]
