"""Levels on which to compare engines, with ramps in all eight directions."""

from bclone.physics.balance.level import Level, Physics

# The way leads up four ramps, and down one.
_ROWS = (
    "############",
    "#S..66.4...#",
    "#...66.4...#",
    "#...66.4...#",
    "########...#",
    "#....GG#222#",
    "#....GG#222#",
    "#888####...#",
    "#....44....#",
    "#....44....#",
    "#O...44....#",
    "############",
)
# In a straight passage, a diagonal ramp's grooves lead the ball into a wall.
_TURNED = str.maketrans("6248", "3179")

RAMP_LEVELS = (
    Level(_ROWS, "straight-ramps", physics=Physics(ramp_lean=0.3, ramp_speed=0.25)),
    Level(
        tuple(row.translate(_TURNED) for row in _ROWS), "diagonal-ramps", physics=Physics(ramp_lean=0.2, ramp_speed=0.4)
    ),
)
