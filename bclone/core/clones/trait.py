"""One thing about a player's behaviour, as a profile keeps it."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from bclone.core.contract.statistic import Scale, Statistic


class Trait(BaseModel):
    """Something that a watcher would recognise in a player, such as their pace.

    Attributes:
        value: None if the runs cannot show it. `advice` then says what to record.
        low: With `high`, its 90% interval.
        repeats: False if it is known to differ much between visits, so that no sentence rests on it.
        lower: How someone with less of it plays, as in `rolls more slowly`. `higher` is the opposite.
        tolerance: With `relative`, a just noticeable difference, as in a `Statistic`.
        error: The standard error, in such differences.
        by_level: The value on each of a few levels, so that visits on the same levels compare more closely.
        reference: The value of the game's reference player on the same levels, which shows what the levels do to it.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    value: float | None = None
    low: float | None = None
    high: float | None = None
    unit: str
    meaning: str
    repeats: bool = True
    advice: str | None = None
    lower: str
    higher: str
    tolerance: Annotated[float, Field(gt=0)]
    relative: Annotated[float, Field(gt=0)]
    error: Annotated[float, Field(gt=0)] = 1.0
    by_level: dict[str, float] = {}
    reference: float | None = None

    @property
    def stated(self) -> bool:
        return self.repeats and self.value is not None

    def scaled(self, value: float | None) -> float:
        """A value in just noticeable differences."""
        return float(self._scale.apply(np.array([value], float))[0])

    def unscaled(self, scaled: float) -> float:
        return float(self._scale.undo(np.array([scaled]))[0])

    @property
    def _scale(self) -> Scale:
        return Scale([Statistic("", "", "", "", "", self.tolerance, self.relative)])
