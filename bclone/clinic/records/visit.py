"""One visit, apart from its recordings."""

from collections import defaultdict
from statistics import mean
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.stance import furthest_held
from bclone.clinic.records.imported import ImportedFile
from bclone.controllers.agent import Estimate
from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import find_clone
from bclone.games.balance.directions import SIDES
from bclone.games.balance.sides import Sides
from bclone.traces.errors import InputError
from bclone.traces.posturography.sway import sway
from bclone.traces.trace import Trace

#: After the measuring levels. They are the same at every visit, so that visits compare, and they have holes.
SUGGESTED_LEVELS = ("maze-2", "maze-3", "maze-5", "maze-6")

StandCondition = Literal["eyes open", "eyes closed", "eyes open on foam", "eyes closed on foam"]
Notes = Annotated[str, Field(max_length=5000)]


class VisitRecord(BaseModel):
    """The content of `visit.json`."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    conditions: Conditions
    notes: Notes = ""
    #: Whether the affected side was typed in this visit, and not just taken over. It is then the player's too.
    side_typed: bool = False
    #: Whether the tilt scale was carried over from another player, under whom the visit was recorded by mistake.
    borrowed_scale: bool = False
    #: The sway measures of a stand with feedback, which earlier visits had in place of `stands`.
    standing: dict[str, float | None] = {}
    #: For each condition of quiet standing, its sway measures, `weight_left_percent` and `weight_front_percent`.
    stands: dict[StandCondition, dict[str, float | None]] = {}
    #: For each side and each try, the furthest held lean from where the player stood at rest.
    leans_mm: dict[str, Annotated[list[float], Field(min_length=1)]] = {}

    def with_conditions(self, **changes: object) -> "VisitRecord":
        return self.model_copy(update={"conditions": self.conditions.but(**changes)})

    def after_standing(self, log: Trace) -> "VisitRecord":
        measures = sway(log)
        centre = [round(measures[f"mean_{axis}_mm"] or 0.0, 1) for axis in "xy"]
        return self.with_conditions(centre_mm=centre).model_copy(update={"standing": measures})

    def after_leaning(self, logs: list[tuple[str, Trace]]) -> "VisitRecord":
        if (centre := self.conditions.centre_mm) is None:
            raise InputError("reach counts from where the player stands at rest. Do the step Stand still first.")
        leans: dict[str, list[float]] = defaultdict(list)
        for side, log in logs:
            axis, sign = SIDES[side]
            leans[side].append(max(furthest_held(log, side) - sign * centre[axis], 0.0))
        return self.model_copy(update={"leans_mm": self.leans_mm | leans})

    @property
    def reach_mm(self) -> dict[str, float]:
        return {side: mean(self.leans_mm[side]) for side in SIDES if side in self.leans_mm}


class Visit(NamedTuple):
    record: VisitRecord
    #: None until the runs that count have been fitted.
    clone: Profile | None
    #: From the measuring levels, and from training.
    sides: Sides | None = None
    difficulty: Estimate | None = None
    #: Of the latest training run. A session may have a tilt scale of its own.
    training_scale_mm: tuple[float, float] | None = None
    imported: tuple[ImportedFile, ...] = ()

    def open_clone(self) -> Clone | None:
        """None also if its model is missing, so that the visit's measurements still show."""
        try:
            return find_clone(self.clone) if self.clone else None
        except InputError:
            return None
