"""The built-in model for any small game: it weighs what it saw a moment ago, and tends to go on as it was.

For each action, with `seen` the observation `delay` steps ago:

    urge = gain × (bias + weights · seen) + repeat × the last action + repeat_earlier × the mean of three before it

A discrete action is drawn by the softmax of the urges, and with the chance `lapse` by habit alone. A continuous one
is the urge plus normal `noise`. The `gain` is 1 in a fit, and only calibration moves it.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import Plan
from bclone.controllers.gym.history import History
from bclone.controllers.parameters import Parameter, Params, Space, real
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats, Trace

_MOST_WEIGHTS = 64
# A weight may be this large, in urge for each standard deviation of its observation.
_STEEPEST = 8
_EARLIER = (2, 3, 4)
_EVALUATIONS_A_PARAMETER = 400
# Small errors add up over an episode, and mostly make a clone play worse than its person. These two set that right.
_LEEWAY_IN_CHOOSING = {"gain": (0.6, 0.0), "repeat": (0.5, 0.0)}
_LEEWAY_IN_MOVING = {"gain": (0.2, 0.0), "repeat": (0.05, 0.0)}
_DELAY = real("delay", 0, 10, 2, "steps", "How old the observation is that the player acts on", "timing")
_GAIN = Parameter("gain", "real", 0.2, 5, 1, "factor", "Multiplies every weight and bias", "", varies="weights")


class Layout(NamedTuple):
    """What the model must know of a game."""

    #: Each observation's name, and its mean and standard deviation in random play.
    names: Sequence[str]
    means: Floats
    spreads: Floats
    #: The values of a discrete action. Empty for a continuous one, which has half its range on each axis instead.
    choices: Sequence[int]
    reaches: Floats


def linear_agent(layout: Layout) -> Agent:
    # Only differences in urge count, so the first discrete action has none.
    outputs = list(layout.choices[1:] or range(len(layout.reaches)))
    if not 0 < len(outputs) * len(layout.names) <= _MOST_WEIGHTS:
        raise InputError(
            f"the built-in policy has from 1 to {_MOST_WEIGHTS} weights, and this game would need "
            f"{len(outputs) * len(layout.names):,}. Give it an agent of your own, or wrap it to show less."
        )
    suffixes = [f"_{output}".replace("-", "minus_") * (len(outputs) > 1) for output in outputs]
    rows = [_urge_parameters(layout, *each) for each in zip(outputs, suffixes, strict=True)]
    names = [[entry.name for entry in row] for row in rows]
    distribution: Callable[[Params, History], Any]
    if layout.choices:
        rest, distribution = _habit_of_choosing(), partial(_probabilities, names)
    else:
        noises = [_noise(suffix, reach) for suffix, reach in zip(suffixes, layout.reaches.tolist(), strict=True)]
        rest, distribution = [*_habit_of_moving(), *noises], partial(_normal, names, [each.name for each in noises])
    space = Space(*(entry for row in rows for entry in row), _DELAY, *rest, _GAIN)
    return Agent(
        "linear",
        "Weighs what it saw a moment ago, and tends to repeat its actions.",
        space,
        advice={"weights": "record more episodes, and ones in which this varies more"},
        distribution=distribution,
        plan=partial(_plan, _LEEWAY_IN_CHOOSING if layout.choices else _LEEWAY_IN_MOVING),
    )


def _probabilities(names: list[list[str]], params: Params, history: History) -> Floats:
    # One row an action, since numpy is many times faster along the long axis.
    urges = np.array([_habit(params, history).T] * 2, order="C")
    urges[0, 1:] += _weighed(names, params, history).T
    odds, lapse = np.exp(urges - urges.max(axis=1, keepdims=True)), float(params["lapse"])
    attentive, absent = odds / odds.sum(axis=1, keepdims=True)
    return ((1 - lapse) * attentive + lapse * absent).T


def _normal(names: list[list[str]], noises: list[str], params: Params, history: History) -> tuple[Floats, Floats]:
    return _habit(params, history) + _weighed(names, params, history), np.array([params[name] for name in noises])


def _weighed(names: list[list[str]], params: Params, history: History) -> Floats:
    """Each row of `names` is a bias and then its weights. A delay between two steps blends their observations."""
    values, (share, whole) = (
        np.array([[params[name] for name in row] for row in names]),
        math.modf(float(params["delay"])),
    )
    seen = (1 - share) * history.observation(int(whole)) + share * history.observation(int(whole) + 1)
    return float(params["gain"]) * (values[:, 0] + seen @ values[:, 1:].T)


def _habit(params: Params, history: History) -> Floats:
    earlier = sum(map(history.action, _EARLIER)) / len(_EARLIER)
    return float(params["repeat"]) * history.action(1) + float(params["repeat_earlier"]) * earlier


def _urge_parameters(layout: Layout, output: int, suffix: str) -> list[Parameter]:
    if layout.choices:
        size, unit, effect = 1.0, "log odds", f"favours action {output} over {layout.choices[0]}"
    else:
        size, unit, effect = (
            float(layout.reaches[output]),
            "action",
            "raises the action" + (f" {output}" if suffix else ""),
        )
    bounds = [_round_up(_STEEPEST * size / spread) for spread in layout.spreads.tolist()]
    # The bias must be able to cancel the weights of observations that lie far from 0.
    widest = _round_up(_STEEPEST * size + float(np.abs(layout.means) @ bounds))
    return [
        real(f"bias{suffix}", -widest, widest, 0, unit, f"How much the player {effect} anyway", "weights"),
        *(
            real(f"{name}_weight{suffix}", -bound, bound, 0, f"{unit} a unit", f"How much {name} {effect}", "weights")
            for name, bound in zip(layout.names, bounds, strict=True)
        ),
    ]


def _habit_of_choosing() -> list[Parameter]:
    return [
        real("repeat", -8, 8, 0, "log odds", "The pull of the last action; below 0 the player alternates", "habit"),
        real("repeat_earlier", -8, 8, 0, "log odds", "The pull of the three actions before that", "habit"),
        real("lapse", 0, 0.5, 0.01, "chance", "How often the player does not look, and acts by habit", "noise"),
    ]


def _habit_of_moving() -> list[Parameter]:
    return [
        real("repeat", -1, 1.5, 0, "share", "How much of the last action is kept", "habit"),
        real("repeat_earlier", -1, 1, 0, "share", "How much is kept of the three actions before that", "habit"),
    ]


def _noise(suffix: str, reach: float) -> Parameter:
    return real(f"noise{suffix}", reach / 500, 2 * reach, reach / 4, "action", "The scatter of the action", "noise")


def _round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten, so that a bound is easy to read and seldom moves with Gymnasium's version."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value)


def _plan(leeway: Mapping[str, tuple[float, float]], _recordings: Sequence[Trace], usual: Plan) -> Plan:
    return usual._replace(evaluations_a_parameter=_EVALUATIONS_A_PARAMETER, leeway=leeway)
