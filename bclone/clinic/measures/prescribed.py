"""A prescription in a therapist's words, and the leans in mm that it means for one player."""

import datetime
import math
from collections.abc import Mapping
from statistics import harmonic_mean
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, field_validator

from bclone.board.prescription import LEAST_HOLD, MOST_HOLD
from bclone.clinic.measures.limits_of_stability import Direction
from bclone.core.contract.concerns import listed

LEAST_PERCENT = 10
#: Sway alone makes a smaller lean.
LEAST_LEAN_MM = 5
#: A reach that differs by less than this share is taken to be the same.
_SAME_REACH = 0.1


class Prescribed(BaseModel):
    """It holds no distance, so that it can be applied to a later reach."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    directions: Annotated[tuple[Direction, ...], Field(min_length=1)]
    reach_percent: Annotated[int, Field(ge=LEAST_PERCENT, le=100)]
    hold_seconds: Annotated[float, Field(ge=LEAST_HOLD, le=MOST_HOLD)]
    #: In each direction.
    repetitions: Annotated[int, Field(ge=1, le=100)]
    #: Leans between rests, in all directions together.
    rest_every: Annotated[int, Field(ge=1, le=100)] | None = None
    #: None for a rest that lasts until the therapist goes on.
    rest_seconds: Annotated[int, Field(ge=5, le=600)] | None = None

    @field_validator("directions")
    @classmethod
    def _once_each(cls, directions: tuple[Direction, ...]) -> tuple[Direction, ...]:
        return tuple(dict.fromkeys(directions))

    @property
    def total(self) -> int:
        return self.repetitions * len(self.directions)

    def text(self, leans_mm: Mapping[Direction, float] | None = None) -> str:
        """Such as "80% of the left reach, 36 mm, held 3 s, 20 times, a rest after every 5"."""
        several = len(self.directions) > 1
        parts = [
            f"{self.reach_percent}% of the {listed(self.directions)} reach",
            leans_mm and f"{listed([f'{leans_mm[each]:.0f}' for each in self.directions])} mm",
            f"held {self.hold_seconds:g} s",
            ("once" if self.repetitions == 1 else f"{self.repetitions} times") + " each" * several,
            self.rest_every
            and f"a rest{f' of {self.rest_seconds} s' if self.rest_seconds else ''} after every {self.rest_every}",
        ]
        return ", ".join(part for part in parts if part)


class Reach(BaseModel):
    """The held lean in one direction, from where the player rests."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    mm: float
    date: datetime.date | None = None
    #: Whether it is a diagonal that was not tested itself.
    estimated: bool = False


class Applied(BaseModel):
    """A prescription with the reach that it was written for. A later reach test does not change what it allows."""

    model_config = ConfigDict(frozen=True)

    prescribed: Prescribed
    reaches: dict[Direction, Reach]

    @property
    def leans_mm(self) -> dict[Direction, float]:
        """Whole millimetres, so that what the therapist reads is exactly what is asked."""
        share = self.prescribed.reach_percent / 100
        return {direction: min(round(share * each.mm), int(each.mm)) for direction, each in self.reaches.items()}

    @property
    def text(self) -> str:
        return self.prescribed.text(self.leans_mm)

    def outdated_by(self, newest: Mapping[Direction, Reach]) -> dict[Direction, Reach]:
        """Those of the newest reaches that differ clearly from the ones which it was written for."""
        return {
            direction: newest[direction]
            for direction, reach in self.reaches.items()
            if abs(newest.get(direction, reach).mm - reach.mm) > _SAME_REACH * reach.mm
        }

    def remarks(self, today: datetime.date | None) -> list[str]:
        """On each reach that was not measured that day."""
        found = []
        for direction, reach in self.reaches.items():
            if reach.estimated:
                found.append(f"The {direction} reach of {reach.mm:.0f} mm is estimated from its two sides.")
            if reach.date and reach.date != today:
                found.append(f"The {direction} reach is from the test of {reach.date}.")
        return found


def reach_between(*sides_mm: float) -> float:
    """On the diagonal between two sides, if the limit of the lean is an ellipse through their reaches."""
    return math.sqrt(harmonic_mean([mm**2 for mm in sides_mm]))
