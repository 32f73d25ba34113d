"""The numbers of a visit that are followed over time, in units that do not depend on the tilt scale."""

from typing import NamedTuple

from bclone.clinic.stance import SIDES
from bclone.clinic.visit import Visit


class Family(NamedTuple):
    """Measures that are taken to vary alike from day to day, so that a few visits can show by how much."""

    name: str
    #: Whether they vary by a share of themselves.
    relative: bool
    #: For each measure, the chance of calling it changed when it is not: beside a reach test, and without one.
    false_alarms: tuple[float, float]


class Measure(NamedTuple):
    key: str
    label: str
    family: Family


class Value(NamedTuple):
    """With the fit's 90% interval; a direct measurement has none."""

    value: float
    unit: str
    interval: tuple[float, float] | None = None


# Reach is what the game trains, so it gets most of a false-alarm rate of about 6% in all.
_REACH = Family("reach", True, (0.015, 0.015))
_REACH_IN_PLAY = Family("reach in play", True, (0.0005, 0.005))
_OFFSET = Family("offset", False, (0.0005, 0.005))
_PACE = Family("pace and sway", True, (0.0005, 0.005))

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
        *(Measure(f"play_reach_{side}", f"Reach {side} in play", _REACH_IN_PLAY) for side in SIDES),
    )
}
_STANDING = {"standing_x": "mean_x_mm", "standing_y": "mean_y_mm", "standing_sway": "mean_velocity_mm_s"}


def measures_of(visit: Visit) -> dict[str, Value]:
    """What the visit did not measure, or the fit could not determine, is left out."""
    found = {f"reach_{side}": Value(reach, "mm") for side, reach in visit.record.reach_mm.items()}
    for key, name in _STANDING.items():
        if (value := visit.record.standing.get(name)) is not None:
            found[key] = Value(value, "mm/s" if name.endswith("_s") else "mm")
    return found | _fitted(visit)


def _fitted(visit: Visit) -> dict[str, Value]:
    conditions, clone = visit.record.conditions, visit.open_clone()
    if clone is None or not clone.readable:
        return {}
    unit = "mm" if conditions.tilt_scale_mm else "% of full tilt"
    scale, centre = conditions.tilt_scale_mm or (100.0, 100.0), conditions.centre_mm or (0.0, 0.0)
    # The model's measure, then its factor, offset and unit. The centre goes back in, or re-centring would hide a bias.
    sources = {
        "speed": ("speed", 1.0, 0.0, "m/s"),
        "unsteadiness": ("unsteadiness", conditions.mean_scale_mm or 100.0, 0.0, unit),
        "bias_x": ("bias_x", scale[0], centre[0], unit),
        "bias_y": ("bias_y", scale[1], centre[1], unit),
        **{f"play_reach_{side}": (f"reach_{side}", scale[axis], 0.0, unit) for side, (axis, _) in SIDES.items()},
    }
    if conditions.tilt_scale_mm and not conditions.centre_mm:
        del sources["bias_x"], sources["bias_y"]
    found, parameters = {}, clone.posterior.best.agent.measures
    for key, (measure, factor, offset, its_unit) in sources.items():
        if estimate := clone.estimates.get(parameters.get(measure, "")):
            value, low, high = (offset + factor * each for each in estimate)
            found[key] = Value(value, its_unit, (low, high))
    return found
