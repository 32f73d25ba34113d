"""The parameters of the `human` agent, and its presets."""

from bclone.controllers.balance.route import ROUTE_PARAMETERS, WANDER
from bclone.controllers.parameters import Params, Space, real, variations

_SPEED = real("speed", 0.1, 0.9, 0.35, "m/s", "The speed that the player aims for", "pace")
_GAIN = real("gain", 0.2, 2.5, 0.9, "tilt per m/s", "How strongly a wrong speed or direction is corrected", "control")
_LOOK_AHEAD = real("look_ahead", 0, 0.6, 0.3, "s", "How far ahead of the ball the player steers", "control")
_NOISE = real("noise", 0, 0.3, 0.06, "tilt", "Unsteadiness of the lean when standing level", "unsteadiness")

SPACE = Space(
    _SPEED,
    real("corner_slowing", 0, 0.8, 0.3, "share", "How much speed is given up before a sharp turn", "pace"),
    _GAIN,
    real("damping", 0, 0.5, 0.15, "s", "How early a change in the ball's speed is allowed for", "control"),
    real("delay", 0.04, 0.5, 0.23, "s", "Age of what the player acts on; not a reaction time", "control"),
    _LOOK_AHEAD,
    real("hold", 0, 0.5, 0.2, "s", "How long a lean is kept before the next correction, on average", "control"),
    real("body_lag", 0.05, 0.4, 0.15, "s", "How long the body takes to follow", "body"),
    real("reach_left", 0.2, 1, 0.7, "tilt", "The furthest lean to the left", "body"),
    real("reach_right", 0.2, 1, 0.7, "tilt", "The furthest lean to the right", "body"),
    real("reach_forward", 0.2, 1, 0.7, "tilt", "The furthest lean forward", "body"),
    real("reach_back", 0.2, 1, 0.7, "tilt", "The furthest lean back", "body"),
    real("bias_x", -0.2, 0.2, 0, "tilt", "A standing lean to the right; negative is left", "body"),
    real("bias_y", -0.2, 0.2, 0, "tilt", "A standing lean forward; negative is back", "body"),
    _NOISE,
    real("noise_gain", 0, 2, 0.5, "per tilt", "How much unsteadiness grows with effort", "unsteadiness"),
    real("tremor", 0, 0.2, 0, "tilt", "The size of a rhythmic shake", "unsteadiness"),
    real("tremor_hz", 2, 6, 3, "Hz", "The rate of that shake", "unsteadiness"),
    *ROUTE_PARAMETERS,
    WANDER,
    real("hesitation", 0, 12, 1, "per minute", "Pauses of about a second, standing level", "route"),
    real("fatigue", 0, 1.5, 0.1, "per minute", "How fast speed and reach fade during a run", "change"),
    *variations((_SPEED, _GAIN, _LOOK_AHEAD, _NOISE), {"corner": "at corners", "hole": "near holes"}),
)

PRESETS: dict[str, Params] = {
    "steady": {"noise": 0.02, "hold": 0.06, "delay": 0.15, "hesitation": 0, "wander": 0},
    "cautious": {"speed": 0.2, "corner_slowing": 0.6, "hole_radius": 1.6, "hole_value": 14, "hesitation": 7},
    "hasty": {
        "speed": 0.75,
        "corner_slowing": 0.05,
        "look_ahead": 0.15,
        "hole_radius": 0,
        "hole_value": 1,
        "reach_left": 1,
        "reach_right": 1,
        "reach_forward": 1,
        "reach_back": 1,
    },
    "wall-hugger": {"use_walls": True, "leaning_angle": 28, "wall_factor": 2.5},
    "weak-left": {"reach_left": 0.3, "bias_x": 0.06},
    "tremor": {"tremor": 0.16, "noise": 0.1, "speed": 0.28},
}
