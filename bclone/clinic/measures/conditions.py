"""How a visit was played. Every run carries this in its metadata, and so does a profile fitted to those runs."""

import datetime
from collections.abc import Mapping, Sequence
from statistics import geometric_mean
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from bclone.games.balance.tilt_scale import by_side, tilt_of

Device = Literal["board", "keyboard", "pointer", "gamepad", "tablet", "files", "unknown"]
Support = Literal["none", "one hand", "both hands", "a helper", "seated", "not noted"]
AffectedSide = Literal["left", "right", "both", "none", "not noted"]

DEVICE_NAMES = {
    "board": "balance board",
    "keyboard": "keyboard",
    "pointer": "mouse or touch",
    "gamepad": "gamepad",
    "tablet": "tablet's tilt",
    "files": "no game, only imported files",
    "unknown": "not noted",
}
LEAST_SCALE_MM, MOST_SCALE_MM = 10.0, 300.0


def shortest_scale(scale_mm: Sequence[float]) -> tuple[float, ...]:
    """Two numbers if opposite sides are alike, so that equal scales are also written alike."""
    if len(scale_mm) not in (2, 4):
        raise ValueError("a tilt scale is four numbers (left, right, forward, back), or two (sideways, forward)")
    left, right, forward, back = by_side(scale_mm).values()
    return (left, forward) if (left, forward) == (right, back) else (left, right, forward, back)


def scale_text(scale_mm: Sequence[float]) -> str:
    sides = dict(zip(("sideways", "forward"), scale_mm, strict=True)) if len(scale_mm) == 2 else by_side(scale_mm)
    return ", ".join(f"{mm:.0f} mm {side}" for side, mm in sides.items())


Scale = Annotated[
    tuple[Annotated[float, Field(ge=LEAST_SCALE_MM, le=MOST_SCALE_MM)], ...], AfterValidator(shortest_scale)
]
_Offset = Annotated[float, Field(ge=-MOST_SCALE_MM, le=MOST_SCALE_MM)]


class Conditions(BaseModel):
    """Pairs are sideways, then forward. Only a board has a scale and a centre."""

    model_config = ConfigDict(frozen=True)

    date: datetime.date | None = None
    device: Device = "unknown"
    support: Support = "not noted"
    affected_side: AffectedSide = "not noted"
    #: The lean that gives a full tilt.
    tilt_scale_mm: Scale | None = None
    #: The place that gives no tilt, from the board's middle. A visit's is where the player stands at rest.
    centre_mm: tuple[_Offset, _Offset] | None = None
    #: How far a training session moved the centre from the place of rest, if it did.
    centre_moved_mm: tuple[_Offset, _Offset] | None = None

    @classmethod
    def from_meta(cls, meta: Mapping[str, str]) -> "Conditions":
        """Another program's recordings may use the same keys for other things; those are passed over."""
        found: dict[str, object] = {}
        for key in cls.model_fields.keys() & meta.keys():
            value = meta[key].split() if key.endswith("_mm") else meta[key]
            try:
                cls.model_validate({key: value})
            except ValidationError:
                continue
            found[key] = value
        return cls.model_validate(found)

    def meta(self) -> dict[str, str]:
        return {
            key: " ".join(map(repr, value)) if isinstance(value, tuple) else str(value)
            for key, value in self.model_dump(exclude_none=True).items()
        }

    def but(self, **changes: object) -> "Conditions":
        return self.model_validate(self.model_dump() | changes)

    def tilt_at(self, cop_mm: complex) -> complex:
        """The tilt that a centre of pressure gives on a board, before it is cut off at a full tilt."""
        assert self.tilt_scale_mm
        lean = cop_mm - complex(*(self.centre_mm or (0, 0)))
        return complex(*tilt_of(np.array([lean.real, lean.imag]), self.tilt_scale_mm))

    def plays_like(self, other: "Conditions") -> bool:
        """Whether the same lean from rest gives the same tilt, so that runs may be fitted together."""
        return all(getattr(self, key) == getattr(other, key) for key in ("device", "tilt_scale_mm", "centre_moved_mm"))

    @property
    def is_today(self) -> bool:
        """A visit may run past midnight."""
        return self.date is None or self.date >= (datetime.datetime.now() - datetime.timedelta(hours=2)).date()

    @property
    def mean_scale_mm(self) -> float | None:
        return geometric_mean(self.tilt_scale_mm) if self.tilt_scale_mm else None
