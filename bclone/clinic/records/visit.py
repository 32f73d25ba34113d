"""One visit, apart from its recordings."""

from collections.abc import Iterable
from statistics import mean, median
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.feet import Feet
from bclone.clinic.measures.limits_of_stability import Direction, Target, measure_target
from bclone.clinic.measures.play import Start
from bclone.clinic.measures.prescribed import Reach, reach_between
from bclone.clinic.measures.stance import place_of_rest, quiet_standing, scale_for, suited_scale
from bclone.clinic.measures.weaker_side import weaker_side
from bclone.clinic.records.imported import ImportedFile
from bclone.controllers.agent import Estimate
from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import find_clone
from bclone.core.contract.parts.measuring import Measured
from bclone.games.balance.directions import SIDES
from bclone.physics.balance.ramps import heading_of
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace

#: They are the same at every visit, so that visits compare, and they have holes.
SUGGESTED_LEVELS = ("maze-2", "maze-3", "maze-5", "maze-6")

# Sway alone moves the place before a cue by less than this, in the median of so many targets.
_LEAST_SHIFT_MM, _LEAST_STARTS = 6.0, 3

StandCondition = Literal["eyes open", "eyes closed", "eyes open on foam", "eyes closed on foam"]
#: "rest" is a moment of rest outside a quiet stand, and "middle" is the board's own.
CentreSource = Literal["stand", "rest", "middle"]
#: A chosen scale never changes by itself. That of a visit which does not say may have been chosen.
ScaleSource = Literal["chosen", "reach", "earlier reach", "default"]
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
    feet: Feet | None = None
    centre_source: CentreSource = "stand"
    scale_source: ScaleSource = "chosen"
    #: The latest try at each target.
    targets: dict[Direction, Target] = {}
    #: For each side and each try, the furthest held lean from where the player stood at rest.
    leans_mm: dict[str, Annotated[list[float], Field(min_length=1)]] = {}

    def with_conditions(self, **changes: object) -> "VisitRecord":
        return self.model_copy(update={"conditions": self.conditions.but(**changes)})

    def with_centre(self, centre_mm: tuple[float, float], source: CentreSource) -> "VisitRecord":
        return self.with_conditions(centre_mm=centre_mm).model_copy(update={"centre_source": source})

    def with_scale(self, scale_mm: tuple[float, ...], source: ScaleSource) -> "VisitRecord":
        return self.with_conditions(tilt_scale_mm=scale_mm).model_copy(update={"scale_source": source})

    def after_standing(self, log: Trace, condition: StandCondition = "eyes open") -> "VisitRecord":
        """Adds a quiet stand. The plain one sets the place of rest; foam moves the feet, so it never does."""
        record = self.model_copy(update={"stands": self.stands | {condition: quiet_standing(log)}})
        if condition == "eyes open" or (condition == "eyes closed" and self.rest_mm is None):
            return record.with_centre(place_of_rest(log), "stand")
        return record

    def after_leaning(self, logs: Iterable[tuple[Direction, Trace]]) -> "VisitRecord":
        """Adds leans, whose metadata has `cue_seconds`. Without a place of rest, that before the first cue is taken."""
        record = self
        for direction, log in logs:
            cue = float(log.meta["cue_seconds"])
            if (rest := record.rest_mm) is None:
                rest = place_of_rest(log, until=cue)
                record = record.with_centre(rest, "rest")
            record = record.with_target(direction, measure_target(log, cue, direction, rest))
        return record

    def with_target(self, direction: Direction, target: Target | None) -> "VisitRecord":
        """Replaces the try at a target, or with None removes it."""
        targets = {key: each for key, each in self.targets.items() if key != direction}
        leans = {key: each for key, each in self.leans_mm.items() if key != direction}
        if target:
            targets[direction] = target
        if target and target.held_mm is not None and direction in SIDES:
            leans[direction] = [target.held_mm]
        return self.model_copy(update={"targets": targets, "leans_mm": leans})

    def scaled_to_reach(self) -> "VisitRecord":
        """Lets the tilt scale follow the reach. An earlier visit's stays while it suits, so the game feels alike."""
        scale, reach = self.conditions.tilt_scale_mm, self.reach_mm
        if scale and self.scale_source == "chosen":
            return self
        if scale and self.scale_source == "earlier reach":
            if (suited := suited_scale(scale, reach)) == scale:
                return self
            return self.with_scale(suited, "reach" if len(reach) == len(SIDES) else "earlier reach")
        return self.with_scale(scale_for(reach), "reach" if reach else "default")

    def ready_to_play(self) -> "VisitRecord":
        """Fills in the centre and the tilt scale of a board visit whose assessment was skipped."""
        if self.conditions.device != "board":
            return self
        record = self if self.conditions.centre_mm else self.with_centre((0.0, 0.0), "middle")
        return record if record.conditions.tilt_scale_mm else record.scaled_to_reach()

    def with_scale_from(self, latest_first: Iterable["VisitRecord"]) -> "VisitRecord":
        """Takes over the tilt scale of the last of the player's visits that measured them."""
        for earlier in latest_first:
            scale, source = earlier.conditions.tilt_scale_mm, earlier.scale_source
            if scale and earlier.assessed and source != "default" and not earlier.borrowed_scale:
                return self.with_scale(scale, "chosen" if source == "chosen" else "earlier reach")
        return self

    @property
    def assessed(self) -> bool:
        """Whether a stand or a lean was measured on a board."""
        return bool(self.standing or self.stands or self.leans_mm or self.targets)

    @property
    def rest_mm(self) -> tuple[float, float] | None:
        """Where the player rests, if that was measured."""
        return None if self.centre_source == "middle" else self.conditions.centre_mm

    @property
    def reach_mm(self) -> dict[str, float]:
        """The held lean to each side, from where the player rested during the test."""
        shift = self.shift_mm
        return {
            side: max(mean(self.leans_mm[side]) - (sign * shift[axis] if side in self.targets else 0.0), 0.0)
            for side, (axis, sign) in SIDES.items()
            if side in self.leans_mm
        }

    def reach(self, direction: Direction) -> Reach | None:
        """Towards any target. A diagonal that was not tested is estimated, if both its sides were."""
        sides, date = self.reach_mm, self.conditions.date
        if direction in sides:
            return Reach(mm=sides[direction], date=date)
        if (target := self.targets.get(direction)) and target.held_mm is not None:
            return Reach(mm=max(target.held_mm - (complex(*self.shift_mm) / heading_of(direction)).real, 0), date=date)
        if all(side in sides for side in direction.split("-")):
            return Reach(mm=reach_between(*map(sides.__getitem__, direction.split("-"))), date=date, estimated=True)
        return None

    @property
    def side_to_load(self) -> str:
        """The half of the board whose weight is shown: the weaker side, or else the affected one, or else the left."""
        return weaker_side(self.reach_mm) or ("right" if self.conditions.affected_side == "right" else "left")

    @property
    def shift_mm(self) -> list[float]:
        """How far the player had moved from the place of rest by the time of the targets, on each axis.

        Such a shift adds to one side what it takes from the other, and so would pass for a weaker side.
        """
        starts = [target.start_mm for target in self.targets.values() if target.start_mm]
        shifts = map(median, zip(*starts, strict=True)) if len(starts) >= _LEAST_STARTS else (0.0, 0.0)
        return [shift if abs(shift) >= _LEAST_SHIFT_MM else 0.0 for shift in shifts]

    @property
    def seated(self) -> bool:
        return self.conditions.support == "seated"


class Visit(NamedTuple):
    record: VisitRecord
    #: None until the runs that count have been fitted.
    clone: Profile | None
    #: From the measuring levels, and from training.
    sides: Measured | None = None
    difficulty: Estimate | None = None
    #: Of the latest training run. A session may have a tilt scale of its own.
    training_scale_mm: tuple[float, ...] | None = None
    start: Start | None = None
    imported: tuple[ImportedFile, ...] = ()

    def open_clone(self) -> Clone | None:
        """None also if its model is missing, so that the visit's measurements still show."""
        try:
            return find_clone(self.clone) if self.clone else None
        except InputError:
            return None
