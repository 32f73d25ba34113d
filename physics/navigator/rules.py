"""What happens when two things touch, and what each goal pays for it."""

from bclone.physics.compiler.compiled import inlined

RULES = 1
#: Ticks a second.
RATE = 10

COLOURS = ("red", "blue", "yellow", "purple", "orange", "green")
BASIC = 3
OUTCOMES = ("land", "deplete", "destroy", "fuse")
LAND, DEPLETE, DESTROY, FUSE = range(4)
#: For each ship, in the order of the outcomes.
POINTS = {
    "avoid": (150, -50, -100, -50),
    "match": (50, 100, -150, -75),
    "destroy": (-150, 50, 100, -150),
    "create": (100, -50, -100, 100),
}

#: A ship's sort is twice its colour, plus 1 with a shield. As a target, its own planet counts as one more sort.
SORTS = 2 * len(COLOURS)
PLANET = SORTS


@inlined
def outcome_of(sort: int, other: int) -> int:
    """What touching `other` does to a ship."""
    if other == PLANET:
        return LAND
    if sort // 2 != other // 2 and max(sort, other) // 2 < BASIC:
        return FUSE
    return DEPLETE if sort % 2 else DESTROY


@inlined
def fused(sort: int, other: int) -> int:
    """The sort of the shielded ship that two basic colours become."""
    return 2 * (sort // 2 + other // 2 + 2) + 1


def goal_distance(before: str, after: str) -> int:
    """How much the outcomes that were worth having change. Landing does not count where the planets change."""
    first = 1 if "create" in (before, after) else 0
    return sum(
        abs(old - new) for old, new in zip(POINTS[before][first:], POINTS[after][first:], strict=True) if old > 0
    )
