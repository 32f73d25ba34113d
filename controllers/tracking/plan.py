"""How the `tracker` agent is searched for."""

from collections.abc import Sequence

from bclone.controllers.fitness import Plan
from bclone.traces.trace import Trace

# Short windows say little about how long the hand rests, and book every habit that the model lacks as noise.
_LEEWAY = {
    "grip": (20.0, 0.3),
    "stickiness": (0.1, 0.0),
    "anticipation": (0.1, 0.0),
    "reach": (0.0, 0.1),
    "noise": (0.2, 0.3),
    "noise_speed": (0.2, 0.25),
    "noise_urge": (0.5, 0.3),
    "gain": (0.0, 0.15),
    "damping": (0.1, 0.15),
    "delay": (0.03, 0.0),
    "following": (0.08, 0.0),
    "leading": (0.1, 0.12),
    "stiffness": (0.0, 0.2),
    "friction": (0.0, 0.2),
}
# Nor do they rule out values at which the closed loop swings, so the clone would scatter more than the person does.
_SHRINKAGE = 0.5


def plan(recordings: Sequence[Trace], usual: Plan) -> Plan:
    return usual._replace(starts=[{"grip": 40.0}], leeway=_LEEWAY, shrinkage=_SHRINKAGE)
