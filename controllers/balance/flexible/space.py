"""The parameters of the `flexible` model. They predict well together, and one by one they say little."""

from bclone.controllers.balance.flexible.senses import DECISION_SECONDS, INPUTS, SENSES
from bclone.controllers.balance.route import route_parameters
from bclone.controllers.parameters import Space, real

WEIGHTS = tuple(f"{name}_{first}" for name, first, _ in INPUTS)
SIDES = ("left", "right", "forward", "back")
_USUAL_WEIGHTS = {"tilt_0": 0.7, "velocity_2": -0.2, "ahead_2": 0.18}

SPACE = Space(
    *(
        real(
            weight,
            -8,
            8,
            _USUAL_WEIGHTS.get(weight, 0),
            "",
            f"The weight of {SENSES[name]}, {(first + last + 2) / 2 * DECISION_SECONDS:.2f} s ago",
            "weights",
        )
        for weight, (name, first, last) in zip(WEIGHTS, INPUTS, strict=True)
    ),
    real("drive", 0.3, 3, 1, "factor", "On the weights of the route's direction", "control"),
    real("braking", 0.3, 3, 1, "factor", "On the weights of the ball's velocity", "control"),
    real("drag_allowance", -1, 2, 0, "exponent", "How much harder the player drives a ball with more drag", "control"),
    real("braking_allowance", -2, 2, 0, "", "How much less the player brakes a ball with more drag", "control"),
    real("size_allowance", -1, 2, 0, "exponent", "How much harder the player drives across larger cells", "control"),
    real("hole_shyness", -1, 2, 0, "tilt", "A further lean away from a near hole", "control"),
    real("wall_shyness", -1, 1, 0, "tilt", "A further lean away from a near wall", "control"),
    real("offset_x", -0.5, 0.5, 0, "tilt", "Added at each decision, to the right", "body"),
    real("offset_y", -0.5, 0.5, 0, "tilt", "Added at each decision, forward", "body"),
    *(real(f"limit_{side}", 0.05, 1, 1, "tilt", f"The furthest lean {side}", "body") for side in SIDES),
    real("jitter", 0, 0.6, 0.03, "tilt", "Fresh noise at each decision", "unsteadiness"),
    real("jitter_gain", 0, 8, 0, "per tilt", "How much that noise grows with the lean", "unsteadiness"),
    real("care", -0.5, 0.8, 0.22, "share", "How much of that noise is given up near a hole", "unsteadiness"),
    real("sway", 0, 0.5, 0, "tilt", "Noise that lasts for about a second", "unsteadiness"),
    real("shake", 0, 0.3, 0, "tilt", "The size of a shake at about 4 Hz", "unsteadiness"),
    real("pauses", 0, 30, 0, "per minute", "Pauses of about a second", "unsteadiness"),
    real("gaze", 0.3, 3, 1.2, "cells", "How far along the route the player looks", "route"),
    *route_parameters(),
)
