"""The numbers of a visit that are followed over time, in units that do not depend on the tilt scale."""

from typing import NamedTuple

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.records.visit import Visit
from bclone.games.balance.directions import SIDES


class Family(NamedTuple):
    """Measures that are taken to vary alike from day to day, so that a few visits can show by how much."""

    name: str
    #: Whether they vary by a share of themselves.
    relative: bool
    #: Each measure's claim on the false alarms that all share. A larger one finds smaller changes.
    weight: float


class Measure(NamedTuple):
    key: str
    label: str
    family: Family


class Value(NamedTuple):
    """With its 90% interval; standing and the reach test have none."""

    value: float
    unit: str
    interval: tuple[float, float] | None = None
    #: The game asked for no more, so the player may be able to do more.
    at_least: bool = False


# The held lean is what the game trains, so it gets most of the false alarms.
HELD = Family("held lean", True, 12.0)
REACH_IN_PLAY = Family("reach in play", True, 0.3)
_REACH = Family("reach", True, 100.0)
_DIFFICULTY = Family("difficulty", False, 4.0)
_OFFSET = Family("offset", False, 0.3)
_PACE = Family("pace and sway", True, 0.3)

MEASURES = {
    measure.key: measure
    for measure in (
        *(Measure(f"reach_{side}", f"Reach {side}", _REACH) for side in SIDES),
        Measure("standing_x", "Standing position, right of the middle", _OFFSET),
        Measure("standing_y", "Standing position, ahead of the middle", _OFFSET),
        Measure("standing_sway", "Sway when standing still", _PACE),
        Measure("speed", "Speed aimed for", _PACE),
        Measure("unsteadiness", "Unsteadiness in play", _PACE),
        Measure("bias_x", "Bias in play, to the right", _OFFSET),
        Measure("bias_y", "Bias in play, forward", _OFFSET),
        *(Measure(f"play_reach_{side}", f"Reach {side} in play", REACH_IN_PLAY) for side in SIDES),
        *(Measure(f"held_{side}", f"Held lean {side}", HELD) for side in SIDES),
        Measure("difficulty", "Difficulty at which 70% are won", _DIFFICULTY),
    )
}
_STANDING = {"standing_x": "mean_x_mm", "standing_y": "mean_y_mm", "standing_sway": "mean_velocity_mm_s"}


def measures_of(visit: Visit) -> dict[str, Value]:
    """What the visit did not measure, or the fit could not determine, is left out."""
    found = {f"reach_{side}": Value(reach, "mm") for side, reach in visit.record.reach_mm.items()}
    for key, name in _STANDING.items():
        if (value := visit.record.standing.get(name)) is not None:
            found[key] = Value(value, "mm/s" if name.endswith("_s") else "mm")
    if sides := visit.sides:
        for side, (value, low, high) in sides.leans.items():
            found[f"held_{side}"] = Value(value, sides.unit, (low, high), side in sides.at_full_tilt)
    if difficulty := visit.difficulty:
        found["difficulty"] = Value(difficulty.value, "of 100", (difficulty.low, difficulty.high))
    return found | _fitted(visit)


def _fitted(visit: Visit) -> dict[str, Value]:
    conditions, clone = visit.record.conditions, visit.open_clone()
    if visit.clone is None or clone is None or not clone.readable:
        return {}
    unit = "mm" if conditions.tilt_scale_mm else "% of full tilt"
    # The visit's centre may have been measured again since these runs were played.
    own_centre = Conditions.from_meta(visit.clone.conditions).centre_mm if conditions.tilt_scale_mm else None
    scale, centre = conditions.tilt_scale_mm or (100.0, 100.0), own_centre or (0.0, 0.0)
    # The model's measure, then its factor, offset and unit. The centre goes back in, or re-centring would hide a bias.
    sources = {
        "speed": ("speed", 1.0, 0.0, "m/s"),
        "unsteadiness": ("unsteadiness", conditions.mean_scale_mm or 100.0, 0.0, unit),
        "bias_x": ("bias_x", scale[0], centre[0], unit),
        "bias_y": ("bias_y", scale[1], centre[1], unit),
    }
    if not (visit.sides and visit.sides.leans):
        sources |= {
            f"play_reach_{side}": (f"reach_{side}", scale[axis], 0.0, unit) for side, (axis, _) in SIDES.items()
        }
    if conditions.tilt_scale_mm and not own_centre:
        del sources["bias_x"], sources["bias_y"]
    found, parameters = {}, clone.leading.agent.measures
    for key, (measure, factor, offset, its_unit) in sources.items():
        if estimate := clone.estimates.get(parameters.get(measure, "")):
            value, low, high = (offset + factor * each for each in estimate)
            found[key] = Value(value, its_unit, (low, high))
    return found
