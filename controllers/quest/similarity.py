"""How alike two entities or two worlds are, from 0 to 1. The paper gives no formulas, so these are ours."""

from functools import lru_cache
from typing import NamedTuple

from bclone.controllers.quest.cases import Thing, World
from bclone.physics.quest.maps import ENTRANCES, ITEMS

_RANGES = {"health": 30, "damage": 4, "defence": 3, "keys": 4, "closed": 8, "monsters": 5}


class Weights(NamedTuple):
    position: float
    state: float
    colour: float
    strength: float
    nearness: float


def of_entities(recorded: Thing, present: Thing, player: tuple[int, int], span: int, weights: Weights) -> float:
    """The weighted mean of the terms that apply to their kind. `span` is the map's width plus its height."""
    if recorded.kind != present.kind:
        return 0.0
    total = weights.position * max(1 - (abs(recorded.x - present.x) + abs(recorded.y - present.y)) / span, 0)
    total += weights.nearness * (1 - (abs(player[0] - present.x) + abs(player[1] - present.y)) / span)
    weight = weights.position + weights.nearness
    if present.kind in ENTRANCES or present.kind in ITEMS:
        same = (
            recorded.held == present.held
            if present.kind in ITEMS
            else ((recorded.locked == present.locked) + (recorded.open == present.open)) / 2
        )
        total, weight = total + weights.state * same, weight + weights.state
    if recorded.colour or present.colour:
        total, weight = total + weights.colour * (recorded.colour == present.colour), weight + weights.colour
    if present.strengths:
        gap = sum(abs(a - b) for a, b in zip(recorded.strengths, present.strengths, strict=False)) / len(
            present.strengths
        )
        total, weight = total + weights.strength * (1 - gap), weight + weights.strength
    return total / weight if weight else 1.0


@lru_cache(4096)
def of_worlds(a: World, b: World, span: int) -> float:
    gaps = [
        (abs(a.x - b.x) + abs(a.y - b.y)) / span,
        *(abs(getattr(a, name) - getattr(b, name)) / size for name, size in _RANGES.items()),
    ]
    return 1 - sum(min(gap, 1) for gap in gaps) / len(gaps)
