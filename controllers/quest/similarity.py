"""How alike two entities or two worlds are, from 0 to 1. The paper gives no formulas, so these are ours."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from bclone.controllers.quest.cases import Thing, World
from bclone.physics.quest.maps import ENTRANCES, ITEMS

_RANGES = {"health": 30, "damage": 4, "defence": 3, "keys": 4, "closed": 8, "monsters": 5}


class Terms(NamedTuple):
    """How alike two entities of one kind are in each respect. None where it does not apply to them."""

    position: float
    nearness: float
    state: float | None
    colour: float | None
    strength: float | None


def terms_of(recorded: Thing, present: Thing, player: tuple[int, int], span: int) -> Terms | None:
    """None for different kinds. `span` is the map's width plus its height."""
    if recorded.kind != present.kind:
        return None
    state: float | None = recorded.held == present.held if present.kind in ITEMS else None
    if present.kind in ENTRANCES:
        state = ((recorded.locked == present.locked) + (recorded.open == present.open)) / 2
    gaps = sum(abs(a - b) for a, b in zip(recorded.strengths, present.strengths, strict=False))
    return Terms(
        max(1 - (abs(recorded.x - present.x) + abs(recorded.y - present.y)) / span, 0),
        1 - (abs(player[0] - present.x) + abs(player[1] - present.y)) / span,
        state,
        recorded.colour == present.colour if recorded.colour or present.colour else None,
        1 - gaps / len(present.strengths) if present.strengths else None,
    )


def of_entities(terms: Terms | None, params: dict[str, Any]) -> float:
    """The weighted mean of the terms that apply."""
    if terms is None:
        return 0.0
    position, nearness, state, colour, strength = terms
    total = params["position_weight"] * position + params["nearness_weight"] * nearness
    weight = params["position_weight"] + params["nearness_weight"]
    if state is not None:
        total, weight = total + params["state_weight"] * state, weight + params["state_weight"]
    if colour is not None:
        total, weight = total + params["colour_weight"] * colour, weight + params["colour_weight"]
    if strength is not None:
        total, weight = total + params["strength_weight"] * strength, weight + params["strength_weight"]
    return float(total / weight) if weight else 1.0


def most_alike(candidates: Sequence[Terms | None], params: dict[str, Any]) -> int | None:
    """The place of an entity, unless none is alike enough."""
    scores = [of_entities(each, params) for each in candidates]
    return scores.index(best) if (best := max(scores)) >= params["least_similarity"] - 1e-9 else None


def of_cases(cases: Sequence[tuple[Terms | None, dict[str, float]]], params: dict[str, Any]) -> list[float]:
    """Each case comes as its entity's terms, and how alike its world is at each moment."""
    share, moment = params["entity_share"], params["retrieve_by"]
    return [share * of_entities(terms, params) + (1 - share) * worlds[moment] for terms, worlds in cases]


def best_case(cases: Sequence[tuple[Terms | None, dict[str, float]]], params: dict[str, Any]) -> int:
    scores = of_cases(cases, params)
    return scores.index(max(scores))


@lru_cache(4096)
def of_worlds(a: World, b: World, span: int) -> float:
    gaps = [
        (abs(a.x - b.x) + abs(a.y - b.y)) / span,
        *(abs(getattr(a, name) - getattr(b, name)) / size for name, size in _RANGES.items()),
    ]
    return 1 - sum(min(gap, 1) for gap in gaps) / len(gaps)
