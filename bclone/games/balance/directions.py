"""The four ways in which a player leans."""

#: As vectors.
DIRECTIONS = {"left": -1 + 0j, "right": 1 + 0j, "forward": 1j, "back": -1j}
#: Each side's axis, and its sign there.
SIDES = {"left": (0, -1), "right": (0, 1), "forward": (1, 1), "back": (1, -1)}
