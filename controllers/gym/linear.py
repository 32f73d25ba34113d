"""The built-in model of a player who presses keys: it weighs what it saw a moment ago, and tends to go on as it was.

For each action, with `seen` the inputs of `delay` steps ago and their rates of change:

    urge = gain × (bias + weights · seen) + repeat × the last action + repeat_earlier × the mean of three before it

A discrete action is drawn by the softmax of the urges, and with the chance `lapse` by habit alone. With `saturation`,
an input's side counts for more than its size. A continuous action is the urge plus normal `noise`, and uses neither
rates nor saturation. The `gain` is 1 in a fit, and only calibration moves it.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from operator import mul

import numpy as np

from bclone.controllers.agent import Agent, Derived
from bclone.controllers.fitness import Plan
from bclone.controllers.gym.history import Broadcasting, History
from bclone.controllers.gym.inputs import ADVICE, GAIN, LONGEST_DELAY, Inputs, Layout, Values, weighed, weights_of
from bclone.controllers.parameters import Parameter, Space, real
from bclone.traces.trace import Floats, Trace

_EARLIER = (2, 3, 4)
_NO_SATURATION = 1e-12
_EVALUATIONS_A_PARAMETER = 400
# Small errors add up over an episode, and mostly make a clone play worse than its person. These two set that right.
_LEEWAY_IN_CHOOSING = {"gain": (2.0, 0.0), "repeat": (1.0, 0.0)}
_LEEWAY_IN_MOVING = {"gain": (0.2, 0.0), "repeat": (0.05, 0.0)}


def linear_agent(layout: Layout) -> Agent:
    rows = weights_of(layout, layout.inputs.moving if layout.choices else ())
    names = [[entry.name for entry in row] for row in rows]
    if layout.choices:
        rest, distribution = _of_choosing(), Broadcasting(_probabilities, layout.inputs, _centres(layout.inputs), names)
    else:
        noises = list(map(_noise, layout.suffixes.values(), layout.reaches.tolist()))
        rest = [*_of_moving(), *noises]
        distribution = Broadcasting(_normal, layout.inputs, names, [each.name for each in noises])
    longest = max(round(LONGEST_DELAY / layout.dt), 10)
    delay = real("delay", 0, longest, 2, "steps", "How old the observation is that the player acts on", "timing")
    space = Space(*(entry for row in rows for entry in row), delay, *rest, GAIN)
    # Values that predict single keys equally well may play very differently, so calibration chooses among them too.
    leeway = dict.fromkeys(space, (0.0, 0.0)) | _LEEWAY_IN_CHOOSING if layout.choices else _LEEWAY_IN_MOVING
    return Agent(
        "linear",
        "Weighs what it saw a moment ago, and tends to repeat its actions.",
        space,
        derived=(Derived("delay_seconds", "s", "The delay in the game's time", ("delay",), partial(mul, layout.dt)),),
        advice=ADVICE,
        distribution=distribution,
        plan=partial(_plan, leeway),
    )


def _probabilities(inputs: Inputs, centres: Floats, names: list[list[str]], params: Values, history: History) -> Floats:
    seen, *before = inputs.seen(history, params["delay"], 2 if inputs.moving else 1)
    slopes = np.maximum(params["saturation"], _NO_SATURATION) / inputs.spreads[:, None]
    felt = centres + np.tanh(slopes * (seen - centres)) / slopes
    rates = [(seen[place] - before[0][place]) / history.dt for place in inputs.moving]
    # One row an action, since numpy is many times faster along the long axis.
    urges = np.array([_habit(params, history)] * 2, order="C")
    urges[0, 1:] += weighed(names, params, [*felt, *rates])
    odds, lapse = np.exp(urges - urges.max(axis=1, keepdims=True)), params["lapse"]
    attentive, absent = odds / odds.sum(axis=1, keepdims=True)
    return ((1 - lapse) * attentive + lapse * absent).T


def _centres(inputs: Inputs) -> Floats:
    """Between an input's two sides: 0 if random play lies around it. Rounded, so as not to move with that play."""
    rounded = np.array([float(f"{mean:.2g}") for mean in inputs.means])
    return np.where(np.abs(inputs.means) < inputs.spreads, 0, rounded)[:, None]


def _normal(
    inputs: Inputs, names: list[list[str]], noises: list[str], params: Values, history: History
) -> tuple[Floats, Floats]:
    urges = _habit(params, history) + weighed(names, params, [*inputs.seen(history, params["delay"])[0]])
    return urges.T, np.array([params[name] for name in noises]).reshape(len(noises), -1).T


def _habit(params: Values, history: History) -> Floats:
    """Shape (actions, moments)."""
    earlier = np.transpose(sum(map(history.action, _EARLIER))) / len(_EARLIER)
    return np.asarray(params["repeat"] * history.action(1).T + params["repeat_earlier"] * earlier)


def _of_choosing() -> list[Parameter]:
    return [
        real("repeat", -8, 8, 0, "log odds", "The pull of the last action; below 0 the player alternates", "habit"),
        real("repeat_earlier", -8, 8, 0, "log odds", "The pull of the three actions before that", "habit"),
        real("lapse", 0, 0.5, 0.01, "chance", "How often the player does not look, and acts by habit", "noise"),
        real("saturation", 0, 1, 0, "", "How soon more of an input stops counting; at 0 it never does", "sight"),
    ]


def _of_moving() -> list[Parameter]:
    return [
        real("repeat", -1, 1.5, 0, "share", "How much of the last action is kept", "habit"),
        real("repeat_earlier", -1, 1, 0, "share", "How much is kept of the three actions before that", "habit"),
    ]


def _noise(suffix: str, reach: float) -> Parameter:
    return real(f"noise{suffix}", reach / 500, 2 * reach, reach / 4, "action", "The scatter of the action", "noise")


def _plan(leeway: Mapping[str, tuple[float, float]], _recordings: Sequence[Trace], usual: Plan) -> Plan:
    return usual._replace(evaluations_a_parameter=_EVALUATIONS_A_PARAMETER, leeway=leeway)
