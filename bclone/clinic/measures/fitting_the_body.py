"""A session's centre and tilt scale on a board, and a prescribed lean in the tilt that they give."""

import math
from collections.abc import Mapping

from bclone.clinic.measures.conditions import LEAST_SCALE_MM, MOST_SCALE_MM, Conditions
from bclone.clinic.measures.limits_of_stability import Direction
from bclone.clinic.measures.stance import HEADROOM
from bclone.games.balance.directions import SIDES
from bclone.games.balance.tilt_scale import by_side
from bclone.physics.balance.ramps import heading_of

#: A prescribed lean stays within these tilts. Above them the game could not tell it from a further one.
LEAST_TILT, MOST_TILT = 0.15, 0.85
#: The share of a reach or of a prescribed lean that a moved centre may use up. The rest is needed to roll the ball.
_MOST_USED_UP = 0.5


def with_centre_moved(
    at_rest: Conditions, percent: int, reach_mm: Mapping[str, float], leans_mm: Mapping[Direction, float]
) -> Conditions:
    """Moves the centre so far along the way to the board's middle, or as far as the player can follow it."""
    assert at_rest.tilt_scale_mm
    rest = at_rest.centre_mm or (0.0, 0.0)
    room = {side: reach_mm.get(side, mm / HEADROOM) for side, mm in by_side(at_rest.tilt_scale_mm).items()}
    for direction, mm in leans_mm.items():
        sides = direction.split("-")
        # Also away from the lean, or standing at rest would not release it.
        axes = {SIDES[side][0] for side in sides}
        room |= {side: min(room[side], mm / math.sqrt(len(sides))) for side in SIDES if SIDES[side][0] in axes}
    ways = {side: -sign * rest[axis] for side, (axis, sign) in SIDES.items()}
    share = min([percent / 100, *(_MOST_USED_UP * room[side] / way for side, way in ways.items() if way > 0)])
    moved = [round(-share * each, 1) + 0.0 for each in rest]
    centre = [round(each + step, 1) for each, step in zip(rest, moved, strict=True)]
    return at_rest.but(centre_mm=centre, centre_moved_mm=moved) if any(moved) else at_rest


def with_scale_for(conditions: Conditions, leans_mm: Mapping[Direction, float]) -> Conditions:
    """Changes the scale only where a lean needs it.

    A diagonal's two sides get one scale. Otherwise a shorter lean, nearer to one of them, would give the same tilt.
    """
    assert conditions.tilt_scale_mm
    scale = by_side(conditions.tilt_scale_mm)
    leans = [(direction.split("-"), mm - _moved_towards(conditions, direction)) for direction, mm in leans_mm.items()]
    for sides, mm in leans:
        scale |= {side: min(scale[side], max(math.floor(mm / LEAST_TILT), LEAST_SCALE_MM)) for side in sides}
    for sides, mm in leans * len(leans):  # Diagonals that share a side pass its scale on.
        widest = max(math.ceil(mm / MOST_TILT), *(scale[side] for side in sides))
        scale |= dict.fromkeys(sides, min(widest, MOST_SCALE_MM))
    return conditions.but(tilt_scale_mm=list(scale.values()))


def tilt_towards(conditions: Conditions, direction: str, mm: float) -> float:
    """The tilt that way which a lean of so many mm from rest gives."""
    return (mm - _moved_towards(conditions, direction)) / _scale_towards(conditions, direction)


def mm_towards(conditions: Conditions, direction: str, tilt: float) -> float:
    """The lean from rest which gives that tilt."""
    return tilt * _scale_towards(conditions, direction) + _moved_towards(conditions, direction)


def _scale_towards(conditions: Conditions, direction: str) -> float:
    assert conditions.tilt_scale_mm
    return by_side(conditions.tilt_scale_mm)[direction.partition("-")[0]]


def _moved_towards(conditions: Conditions, direction: str) -> float:
    return (complex(*(conditions.centre_moved_mm or (0, 0))) / heading_of(direction)).real
