"""The board's readable model of a person."""

from bclone.controllers.agent import Agent
from bclone.controllers.balance.human.control import CONTROLLER
from bclone.controllers.balance.human.plan import plan
from bclone.controllers.balance.human.space import PRESETS, SPACE
from bclone.controllers.balance.human.wording import ADVICE, DERIVED, habits

_MEASURED_AS_NAMED = ("speed", "bias_x", "bias_y", "reach_left", "reach_right", "reach_forward", "reach_back")

AGENT = Agent(
    "human",
    "A person: late, unsteady, uneven and tiring. It is random, and seeded.",
    SPACE,
    random=True,
    presets=PRESETS,
    derived=DERIVED,
    advice=ADVICE,
    controller=CONTROLLER,
    plan=plan,
    changing={"noise": (0.005, 0.25), "speed": (0.0, 0.12), "hesitation": (1.0, 0.2)},
    risk={"noise_hole": 0.5},
    habits=habits,
    details={"tremor_hz": "tremor", "leaning_angle": "use_walls"},
    measures={"unsteadiness": "noise", **{name: name for name in _MEASURED_AS_NAMED}},
)
