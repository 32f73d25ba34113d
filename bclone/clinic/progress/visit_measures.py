"""The numbers of a visit that are followed over time, in units that do not depend on the tilt scale."""

from typing import NamedTuple, get_args

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.weaker_side import LEAST_REACH_DIFFERENCE_MM, REACH_REPEAT_SPREAD
from bclone.clinic.records.visit import StandCondition, Visit
from bclone.games.balance.directions import SIDES
from bclone.games.balance.tilt_scale import by_side


class Family(NamedTuple):
    """Measures that are taken to vary alike between repeats, so that a few visits can show by how much."""

    name: str
    #: Whether they vary by a share of themselves.
    relative: bool
    #: The usual standard deviation between repeats: of the logarithm if relative, and otherwise in their unit.
    spread: float
    #: A smaller difference, in their unit, is never called a change.
    least_change: float
    #: 1 if more is better, -1 if less is, and 0 if neither.
    better: int = 0
    #: Whether they come from play, and so depend on the device.
    from_play: bool = False


class Measure(NamedTuple):
    key: str
    label: str
    family: Family


class Value(NamedTuple):
    value: float
    unit: str
    #: Its 90% interval, if it was estimated from play.
    interval: tuple[float, float] | None = None
    #: The levels that a trait was measured on, or none if they were many. It compares only with one that has the same.
    levels: frozenset[str] = frozenset()
    #: The trait of a fixed simulated player on those levels.
    reference: float | None = None
    #: How far other levels than the latest visit's may have moved it, on the scale of the test.
    level_effect: float = 0.0


# The spread of sway is that between repeats on the floor in Santos and Duarte (2016). The others are guesses.
REACH = Family("reach", True, REACH_REPEAT_SPREAD, LEAST_REACH_DIFFERENCE_MM, better=1)
SWAY = Family("sway", True, 0.14, 1.0, better=-1)
_WEIGHT = Family("share of weight", False, 2.0, 3.0)
_POSITION = Family("standing position", False, 8.0, 5.0)
_DIFFICULTY = Family("difficulty", False, 4.0, 5.0, better=1, from_play=True)
_PACE = Family("pace and unsteadiness", True, 0.12, 0.02, from_play=True)
_BIAS = Family("bias", False, 8.0, 5.0, from_play=True)
_REACH_IN_PLAY = Family("reach in play", True, 0.12, 5.0, from_play=True)
_TRAIT = Family("traits", True, 0.1, 0.05, from_play=True)
_SHARE_OF_PLAY = Family("shares of play", False, 2.0, 5.0, from_play=True)
STAND_CONDITIONS: tuple[StandCondition, ...] = get_args(StandCondition)


def _sway_key(condition: str) -> str:
    return "sway_" + condition.replace(" ", "_")


MEASURES = {
    measure.key: measure
    for measure in (
        *(Measure(f"reach_{side}", f"Reach {side}", REACH) for side in SIDES),
        *(Measure(_sway_key(each), f"Sway, {each}", SWAY) for each in STAND_CONDITIONS),
        Measure("weight_left", "Weight on the left half", _WEIGHT),
        Measure("standing_sway", "Sway, watching the dot", SWAY),
        Measure("standing_x", "Position to the right, watching the dot", _POSITION),
        Measure("standing_y", "Position ahead, watching the dot", _POSITION),
        Measure("difficulty", "Difficulty at which 70% are won", _DIFFICULTY),
        Measure("pace", "Pace in play", _TRAIT),
        Measure("weaving", "Weaving", _TRAIT),
        Measure("tremor", "Tremor in play", _TRAIT),
        Measure("response_lag", "Lag in correcting", _TRAIT),
        Measure("pauses", "Time in pauses", _SHARE_OF_PLAY),
        Measure("wall_use", "Time along a wall", _SHARE_OF_PLAY),
        Measure("speed", "Speed aimed for", _PACE),
        Measure("unsteadiness", "Unsteadiness in play", _PACE),
        Measure("bias_x", "Bias in play, to the right", _BIAS),
        Measure("bias_y", "Bias in play, forward", _BIAS),
        *(Measure(f"play_reach_{side}", f"Reach {side} in play", _REACH_IN_PLAY) for side in SIDES),
    )
}
_VELOCITY = "mean_velocity_mm_s"


def measures_of(visit: Visit) -> dict[str, Value]:
    """What the visit did not measure, or the fit could not determine, is left out."""
    record = visit.record
    measured = {
        **{f"reach_{side}": (reach, "mm") for side, reach in record.reach_mm.items()},
        **{_sway_key(condition): (stand.get(_VELOCITY), "mm/s") for condition, stand in record.stands.items()},
        "weight_left": (record.stands.get("eyes open", {}).get("weight_left_percent"), "%"),
        "standing_sway": (record.standing.get(_VELOCITY), "mm/s"),
        "standing_x": (record.standing.get("mean_x_mm"), "mm"),
        "standing_y": (record.standing.get("mean_y_mm"), "mm"),
    }
    found = {key: Value(value, unit) for key, (value, unit) in measured.items() if value is not None}
    if difficulty := visit.difficulty:
        found["difficulty"] = Value(difficulty.value, "of 100", (difficulty.low, difficulty.high))
    return found | _traits(visit) | _fitted(visit)


def _traits(visit: Visit) -> dict[str, Value]:
    """Those that repeat. A tremor is given in mm where it can be, so that another tilt scale changes nothing."""
    traits, found = visit.clone.traits if visit.clone and visit.clone.portrait else {}, {}
    units = {"share": (100.0, "%")}
    if scale := visit.record.conditions.mean_scale_mm:
        units["% of full tilt"] = (scale / 100, "mm of sway")
    for name in MEASURES.keys() & traits.keys():
        trait = traits[name]
        if trait.value is not None and trait.low is not None and trait.high is not None:
            factor, unit = units.get(trait.unit, (1.0, trait.unit))
            interval = factor * trait.low, factor * trait.high
            reference = None if trait.reference is None else factor * trait.reference
            found[name] = Value(factor * trait.value, unit, interval, frozenset(trait.by_level), reference)
    return found


def _fitted(visit: Visit) -> dict[str, Value]:
    conditions, clone = visit.record.conditions, visit.open_clone()
    if visit.clone is None or clone is None or not clone.readable:
        return {}
    unit = "mm" if conditions.tilt_scale_mm else "% of full tilt"
    # The visit's centre may have been measured again since these runs were played.
    own_centre = Conditions.from_meta(visit.clone.conditions).centre_mm if conditions.tilt_scale_mm else None
    scale, centre = by_side(conditions.tilt_scale_mm or (100.0, 100.0)), own_centre or (0.0, 0.0)
    mean_scale = conditions.mean_scale_mm or 100.0
    # The model's measure, its factors below and above zero, its offset and its unit.
    # The centre goes back in, or re-centring would hide a bias.
    sources = {
        "speed": ("speed", 1.0, 1.0, 0.0, "m/s"),
        "unsteadiness": ("unsteadiness", mean_scale, mean_scale, 0.0, unit),
        "bias_x": ("bias_x", scale["left"], scale["right"], centre[0], unit),
        "bias_y": ("bias_y", scale["back"], scale["forward"], centre[1], unit),
    }
    if not visit.record.reach_mm:
        sources |= {f"play_reach_{side}": (f"reach_{side}", mm, mm, 0.0, unit) for side, mm in scale.items()}
    if conditions.tilt_scale_mm and not own_centre:
        del sources["bias_x"], sources["bias_y"]
    found, parameters = {}, clone.leading.agent.measures
    for key, (measure, below, above, offset, its_unit) in sources.items():
        if estimate := clone.estimates.get(parameters.get(measure, "")):
            value, low, high = (offset + (below if each < 0 else above) * each for each in estimate)
            found[key] = Value(value, its_unit, (low, high))
    return found
