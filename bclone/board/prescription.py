"""What a level must draw out of a player: so many leans of some size, each held for some time."""

from collections.abc import Sequence
from dataclasses import dataclass

from bclone.core.clones.clone import Clone
from bclone.games.balance.directions import DIRECTIONS
from bclone.games.balance.reach import able_to_climb, check_reach, with_reach
from bclone.games.balance.repetitions import Movement
from bclone.physics.balance.level import RAMPS
from bclone.traces.errors import InputError, look_up

LEAST_LEAN, LEAST_HOLD, MOST_HOLD, MOST_REPEATS = 0.05, 0.5, 30.0, 30
_USUAL_HOLD, _USUAL_REPEATS = 3.0, 3


@dataclass(frozen=True)
class Prescription:
    """Leans are in tilt, where 1 is a full one, and the hold is in seconds."""

    direction: str
    lean: float
    hold: float
    #: In one level.
    repeats: int
    #: The furthest that the player can lean that way, if it was measured.
    reach: float | None = None

    def __post_init__(self) -> None:
        look_up("direction", self.direction, RAMPS)
        if not LEAST_LEAN <= self.lean <= 1:
            raise InputError(f"a lean is a tilt from {LEAST_LEAN} to 1, such as 0.6, not {self.lean:g}.")
        if not LEAST_HOLD <= self.hold <= MOST_HOLD:
            raise InputError(f"a hold lasts from {LEAST_HOLD} to {MOST_HOLD:g} seconds, not {self.hold:g}.")
        if self.repeats not in range(1, MOST_REPEATS + 1):
            raise InputError(f"one level has 1 to {MOST_REPEATS} repeats, not {self.repeats}. For more, use several.")
        if self.reach is not None and not self.reach >= self.lean:
            raise InputError(f"a lean of {self.lean:g} lies beyond the player's reach of {self.reach:g}. Ask for less.")

    @property
    def movement(self) -> Movement:
        return Movement(self.direction, self.lean, self.hold)

    def fit_out(self, clone: Clone) -> Clone:
        """The clone with the measured reach. Without one, the player is taken to be able to make the lean."""
        if self.reach is None:
            return able_to_climb(clone, self.direction, self.lean)
        return with_reach(clone, self.direction, self.reach)


def prescribe(
    train: str | None,
    lean: float | None,
    hold: float | None,
    repeats: int | None,
    reach: float | Sequence[float] | None,
    share: float | None,
) -> list[Prescription]:
    """One for each direction that `train` names, or none if these options ask for no more than a direction."""
    directions = [] if train is None else [each.strip() for each in train.split(",")]
    if lean is None and share is None:
        if (hold, repeats, reach) != (None, None, None) or len(directions) > 1 or train in RAMPS.keys() - DIRECTIONS:
            raise InputError("a prescription needs the size of its lean. Give the lean, or a share of the reach.")
        return []
    if not directions:
        raise InputError(f"a prescription needs a direction to train: {', '.join(RAMPS)}.")
    reaches = list(reach) if isinstance(reach, Sequence) else [reach]
    if len(reaches) != len(directions) and reach is not None:
        raise InputError(f"give one reach for each direction, so {len(directions)} and not {len(reaches)}.")
    for own in reaches:
        if own is not None:
            check_reach(own)
    if share is not None and (lean is not None or reach is None):
        raise InputError("a share takes the place of the lean, and needs the reach that it is a share of.")
    if share is not None and not 0 < share <= 1:
        raise InputError(f"a share of the reach is above 0 and up to 1, such as 0.8, not {share:g}.")
    return [
        Prescription(
            direction,
            round(share * own, 6) if share and own else lean or 0.0,
            _USUAL_HOLD if hold is None else hold,
            _USUAL_REPEATS if repeats is None else repeats,
            own,
        )
        for direction, own in zip(directions, reaches * len(directions), strict=False)
    ]
