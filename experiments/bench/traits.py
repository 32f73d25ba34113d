"""What sets one simulated player apart from another."""

from collections.abc import Mapping
from typing import NamedTuple

FIRST_ORDER, SPRINGY, RATE_LIMITED = range(3)
WHITE, SLOW, PINK = range(3)


class Traits(NamedTuple):
    """Times are in seconds, lengths in cells, and leans in shares of the full tilt."""

    law: int
    body: int
    colour: int
    delay: float
    #: The share of the delay that the player makes up for by thinking ahead.
    foresight: float
    #: The ball's response to a lean as the player believes it, over the true one.
    belief: float
    #: The error in seeing where the ball is.
    blur: float
    #: How long the body takes to follow a command.
    lag: float
    noise: float
    #: Further noise for each unit of command.
    signal_noise: float
    #: Cells a second in the open.
    pace: float
    #: The share of that pace which is given up at the brink of a hole.
    caution: float
    #: Freezes a second beside a hole.
    freezing: float = 0.0
    #: Each control law says what these three mean to it.
    period: float = 0.0
    gain: float = 0.0
    threshold: float = 0.0
    #: The furthest lean that the body makes to each side, and where it rests. No family draws these.
    reach_left: float = 1.0
    reach_right: float = 1.0
    reach_forward: float = 1.0
    reach_back: float = 1.0
    bias_x: float = 0.0
    bias_y: float = 0.0
    #: Quirks that no family draws either: the size of a tremor, stops a second anywhere, and how far
    #: behind its true place the ball is seen while it rolls to the left.
    tremor: float = 0.0
    pausing: float = 0.0
    overshoot: float = 0.0


class Family(NamedTuple):
    """A player takes one of each set of choices, and a value from each range."""

    law: int
    habits: tuple[int, ...]
    bodies: tuple[int, ...]
    colours: tuple[int, ...]
    #: By trait; they replace `USUAL_RANGES`.
    ranges: Mapping[str, tuple[float, float]]
    #: How much noisier the first run is than a practised one, as a share.
    learning: tuple[float, float] = (0.0, 0.0)
    #: How much noisier a spent player is than a fresh one, as a share.
    tiring: tuple[float, float] = (0.0, 0.0)


USUAL_RANGES = {
    "delay": (0.15, 0.35),
    "foresight": (0.7, 1.0),
    "belief": (0.85, 1.2),
    "blur": (0.03, 0.08),
    "lag": (0.07, 0.13),
    "noise": (0.08, 0.12),
    "signal_noise": (0.05, 0.2),
    "pace": (1.4, 2.3),
    "caution": (0.1, 0.5),
}
