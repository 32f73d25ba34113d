"""Custom properties such as `collides` or `isStart`, by which many games mark their tiles and objects."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from bclone.physics.balance.formats.tiled_ramps import words_of
from bclone.physics.balance.level import FLOOR, GOAL, HOLE, START, WALL

# Of several true flags the earliest wins, since a solid exit or a solid trap is there to be touched.
_WORDS = {
    START: "start|starting|spawn",
    GOAL: "goal|exit|finish|end|win",
    HOLE: "hole|pit|trap|deadly|death|lethal|fatal|kills?|hazard(ous)?|lava|spikes?",
    WALL: "walls?|solid|coll(ides?|ision|idable|ideable|ider)s?|obstacle|block(s|ed|ing)?|impassable|unwalkable",
}
_NO_WALL = "walkable|passable|traversable|sensor|trigger"
# Any other word may change the meaning, as in `enemySpawn` and `blocksLight`.
_FILLER = "is|has|can|ge|player|ball|level|tile|cell|point|pos|position|location|marker|area|zone|movement"
_TRUTH = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)


class Flags(NamedTuple):
    #: For each kind that they speak of, whether the thing is of it.
    said: dict[int, bool]
    #: Those that are true and mean nothing here.
    unknown: tuple[str, ...]

    @classmethod
    def of(cls, properties: Mapping[str, Any]) -> "Flags":
        said: dict[int, bool] = {}
        unknown = []
        for name, value in _flattened(properties):
            truth, (kind, affirms) = _TRUTH.get(str(value).lower()), _meaning(name)
            # What is no sensor need not be a wall.
            if kind and truth is not None and (truth or not re.search("sensor|trigger", name.lower())):
                said[kind] = said.get(kind, False) or truth == affirms
            elif str(value).lower() == "true":
                unknown.append(name)
        return cls(said, tuple(unknown))

    def under(self, nearer: "Flags") -> "Flags":
        return Flags(self.said | nearer.said, self.unknown + nearer.unknown)

    def applied(self, kind: int | None, by_class: int | None) -> int | None:
        """The kind that it has after all. A hole or a goal that collides is a trigger, and no wall."""
        marked = next((each for each in _WORDS if self.said.get(each)), None)
        if marked and by_class in (None, FLOOR, WALL) and (marked != WALL or kind in (None, FLOOR)):
            return marked
        return kind if kind and self.said.get(kind, True) else None


def kind_as_a_flag(name: object) -> int | None:
    """For a class or a layer such as `PlayerStart`. An end may be that of anything."""
    kind, affirms = _meaning(name)
    return kind if affirms and words_of(name) != ["end"] else None


def _meaning(name: object) -> tuple[int | None, bool]:
    """The kind that a flag speaks of, and whether a true one says that the thing is of it."""
    words = [word for word in words_of(name) if not re.fullmatch(_FILLER, word)]
    affirms = words[:1] not in (["no"], ["not"], ["non"])
    rest = " ".join(words if affirms else words[1:])
    if re.fullmatch(_NO_WALL, rest):
        return WALL, not affirms
    return next((kind for kind, pattern in _WORDS.items() if re.fullmatch(pattern, rest)), None), affirms


def _flattened(properties: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """A property of a custom class holds further ones."""
    for name, value in properties.items():
        yield from _flattened(value) if isinstance(value, dict) else [(name, value)]
