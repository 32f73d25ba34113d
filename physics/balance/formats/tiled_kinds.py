"""What a tile, an object or a layer of a Tiled map stands for."""

import re
from functools import reduce
from typing import Any

from bclone.physics.balance.formats.tiled_flags import Flags, kind_as_a_flag
from bclone.physics.balance.formats.tiled_ramps import names_a_ramp, ramp_towards
from bclone.physics.balance.level import FLOOR, GOAL, HOLE, START, WALL

Node = dict[str, Any]

LOCKED = ord("x")
# In a name such as "Player collision" or "Dead end walls", the earlier of these wins.
_WORDS = {
    LOCKED: "locked|locks?",
    HOLE: "holes?|pits?|traps?",
    WALL: "walls?|solids?|collisions?|colliders?|obstacles?",
    START: "start|spawn|player|ball",
    GOAL: "goals?|exits?|finish",
    FLOOR: "floors?|ground|background|paths?",
}


def kind_in(*texts: object) -> int | None:
    """By the first text that holds a word for one. A ramp needs its direction too, and gives way to all but floor."""
    for text in texts:
        words = _words(text)
        kind = next((kind for kind, pattern in _WORDS.items() if any(re.fullmatch(pattern, w) for w in words)), None)
        if kind in (None, FLOOR) and names_a_ramp(text):
            kind = ramp_towards(text) or kind
        if kind := kind or kind_as_a_flag(text):
            return kind
    return None


def _words(text: object) -> list[str]:
    return re.findall("[a-z]+", str(text or "").lower())


def properties(node: Node) -> dict[str, Any]:
    """Before Tiled 1.2, JSON held them as a table."""
    given = node.get("properties") or []
    return given if isinstance(given, dict) else {entry["name"]: entry.get("value") for entry in given}


def class_of(node: Node) -> object:
    """Tiled 1.9 writes `class`, and the versions before and after it write `type`."""
    return node.get("class") or node.get("type")


def own_kind(node: Node) -> int | None:
    given = properties(node)
    typed = (value for name, value in given.items() if name.lower() in ("kind", "type", "tiletype", "terrain"))
    kind = kind_in(given.get("kind"), class_of(node), *typed)
    if kind in (None, FLOOR) and is_called_a_ramp(node):
        return ramp_towards(given.get("direction")) or kind or ramp_towards(node.get("name"))
    return kind


def flags_of(*nodes: Node) -> Flags:
    """Each node's flags override those of the nodes before it."""
    return reduce(Flags.under, (Flags.of(properties(node)) for node in nodes))


def is_called_a_ramp(node: Node) -> bool:
    return names_a_ramp(properties(node).get("kind"), class_of(node))


def kind_by_name(name: object, layer_kind: int | None) -> int | None:
    """Among walls or holes, a name such as "exit door" only describes one of them."""
    describes = layer_kind in (WALL, HOLE, LOCKED) and not all(map(kind_in, _words(name)))
    return None if describes else kind_in(name)
