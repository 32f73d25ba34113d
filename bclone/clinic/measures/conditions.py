"""How a visit was played. Every run carries this in its metadata, and so does a profile fitted to those runs."""

import datetime
import math
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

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

_Scale = Annotated[float, Field(ge=LEAST_SCALE_MM, le=MOST_SCALE_MM)]
_Offset = Annotated[float, Field(ge=-MOST_SCALE_MM, le=MOST_SCALE_MM)]


class Conditions(BaseModel):
    """Pairs are sideways, then forward. Only a board has a scale and a centre."""

    model_config = ConfigDict(frozen=True)

    date: datetime.date | None = None
    device: Device = "unknown"
    support: Support = "not noted"
    affected_side: AffectedSide = "not noted"
    #: The lean that gives a full tilt.
    tilt_scale_mm: tuple[_Scale, _Scale] | None = None
    #: Where the player stands at rest, from the board's middle. It gives no tilt.
    centre_mm: tuple[_Offset, _Offset] | None = None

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

    def plays_like(self, other: "Conditions") -> bool:
        """Whether the same lean from rest gives the same tilt, so that runs may be fitted together."""
        return (self.device, self.tilt_scale_mm) == (other.device, other.tilt_scale_mm)

    @property
    def is_today(self) -> bool:
        """A visit may run past midnight."""
        return self.date is None or self.date >= (datetime.datetime.now() - datetime.timedelta(hours=2)).date()

    @property
    def mean_scale_mm(self) -> float | None:
        return math.sqrt(math.prod(self.tilt_scale_mm)) if self.tilt_scale_mm else None
