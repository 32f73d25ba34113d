"""What can be said about a person's play: the parameters of the `human` agent, and its presets."""

from bclone.controllers.agent import Agent, Derived
from bclone.controllers.balance.route import ROUTE_PARAMETERS
from bclone.controllers.parameters import Space, real, variations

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
    real("wander", 0, 0.6, 0.05, "share", "How often a run takes another route, where there is one", "route"),
    real("hesitation", 0, 12, 1, "per minute", "Pauses of about a second, standing level", "route"),
    real("fatigue", 0, 1.5, 0.1, "per minute", "How fast speed and reach fade during a run", "change"),
    *variations((_SPEED, _GAIN, _LOOK_AHEAD, _NOISE), {"corner": "at corners", "hole": "near holes"}),
)

# Smaller differences than this are not worth a sentence, however sure.
_NOTABLE_RATIO = 0.87


def _weaker_side(first: str, second: str) -> Derived:
    def finding(value: float, low: float, high: float) -> str | None:
        if high < 1 and value < _NOTABLE_RATIO:
            return f"Reach {first} is about {1 - value:.0%} smaller than reach {second}."
        if low > 1 and 1 / value < _NOTABLE_RATIO:
            return f"Reach {second} is about {1 - 1 / value:.0%} smaller than reach {first}."
        return None

    a, b = f"reach_{first}", f"reach_{second}"
    return Derived(f"{first}_over_{second}", "ratio", f"{a} over {b}", (a, b), lambda x, y: x / y, finding)


AGENT = Agent(
    "human",
    "A person: late, unsteady, uneven and tiring. It is random, and seeded.",
    SPACE,
    random=True,
    presets={
        "steady": {"noise": 0.02, "hold": 0.06, "delay": 0.15, "hesitation": 0, "wander": 0},
        "cautious": {"speed": 0.2, "corner_slowing": 0.6, "hole_radius": 1.6, "hole_value": 14, "hesitation": 7},
        "hasty": {"speed": 0.75, "corner_slowing": 0.05, "look_ahead": 0.15, "hole_radius": 0, "hole_value": 1}
        | {f"reach_{side}": 1 for side in ("left", "right", "forward", "back")},
        "wall-hugger": {"use_walls": True, "leaning_angle": 28, "wall_factor": 2.5},
        "weak-left": {"reach_left": 0.3, "bias_x": 0.06},
        "tremor": {"tremor": 0.16, "noise": 0.1, "speed": 0.28},
    },
    derived=(
        Derived(
            "total_lag",
            "s",
            "delay + hold + body_lag − damping, which stand in for each other",
            ("delay", "hold", "body_lag", "damping"),
            lambda delay, hold, body_lag, damping: delay + hold + body_lag - damping,
        ),
        _weaker_side("left", "right"),
        _weaker_side("forward", "back"),
    ),
    advice={
        "corner_slowing": "record a level with long straights and sharp turns, such as maze-3",
        "control": "record more runs, at 25 Hz or faster and with tilt",
        "body": "record more runs that need strong leans in every direction, such as on maze-3",
        "tremor": "record at 25 Hz or faster, with tilt; there may be no tremor to find",
        "tremor_hz": "this has no meaning unless there is a tremor",
        "walls": "record a level with wide corridors, such as maze-1",
        "leaning_angle": "this has no meaning unless the player rolls along walls",
        "route": "record an open level, such as maze-2",
        "hole_radius": "record a level with holes and room to avoid them, such as maze-6",
        "holes": "record a level with holes and room to avoid them, such as maze-6",
        "wander": "record a level with a choice of routes several times, such as maze-4",
        "hesitation": "record for longer: pauses are rare",
        "fatigue": "record longer runs, such as on maze-3 or maze-9",
    },
)
