"""The board's flexible model: it follows habits that a readable model lacks, and explains none of them."""

from bclone.controllers.agent import Agent
from bclone.controllers.balance.flexible.control import CONTROLLER
from bclone.controllers.balance.flexible.estimation import plan
from bclone.controllers.balance.flexible.space import SPACE

AGENT = Agent(
    "flexible",
    "A weighted sum of what the player saw and did in the last half second. It predicts, and is not for reading.",
    SPACE,
    random=True,
    controller=CONTROLLER,
    plan=plan,
    changing={"jitter": (0.0, 0.2), "sway": (0.005, 0.0), "drive": (0.08, 0.0), "pauses": (1.0, 0.0)},
    # Part of the jitter is steering that the model lacks, and that part does not change.
    understatement=0.9,
    risk={"care": -0.25},
)
