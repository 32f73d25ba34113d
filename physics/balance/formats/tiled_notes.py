"""What the import of a Tiled map left out or changed."""

from collections import defaultdict

HOW = "In Tiled, give each tile or object the class wall, floor, hole, start or goal, or name its layer so."

NO_TILESET = "these tilesets were not found, so the classes of their tiles are unknown: {}. Embed them in Tiled."
NO_TEMPLATE = "these templates were not found: {}. Keep them where the map expects them, or detach them in Tiled."
NO_SIZE = "these were left out, because only a missing template knows their size: {}."
NO_KIND = "these have no kind, and were left out: {}. " + HOW
NO_DIRECTION = (
    "these were not read as ramps, because they do not say which way is uphill: {}. "
    "In Tiled, give them a class such as 'ramp left' or 'ramp forward-right'."
)
NO_FLAG = "these flags mean nothing here, so what carries them is open floor: {}. " + HOW
DENIED = "these were left out, because a flag says that they are not what their class, layer or shape says: {}."
DECORATION = "these were left out as decoration: {}."
OUTSIDE = "these lie beyond the edge, and were left out: {}."
SMALL_COLLIDER = "collision shapes that fill less than half of their tile were left out of {}."
ROUNDED = "these were rounded to whole cells: {}."
HIDDEN = "these are hidden in Tiled, and were read all the same: {}."
NO_SETTING = "these properties are no setting of a level, and were left out: {}."

_MOST_NAMED = 20


class Notes:
    def __init__(self) -> None:
        self._named: dict[str, dict[str, None]] = defaultdict(dict)

    def add(self, sentence: str, what: str) -> None:
        self._named[sentence][what] = None

    def sentences(self, *only: str) -> list[str]:
        return [each.format(_listed(list(names))) for each, names in self._named.items() if each in only or not only]


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def quoted(name: object) -> str:
    return repr(str(name or "")[:80])
