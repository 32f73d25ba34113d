"""A task with two offers, and simulated people who choose between them."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import scipy

import bclone
from bclone.controllers.parameters import Parameter, Params
from bclone.traces.errors import optional_module
from bclone.traces.trace import Floats

CHOICES_AN_EPISODE = 50


def offers() -> Any:
    """The observation is how much better the second offer is, in each of two respects."""
    gymnasium = optional_module("gymnasium", "gym")

    class Offers(gymnasium.Env):  # type: ignore[name-defined,misc]
        observation_space, action_space = gymnasium.spaces.Box(-1, 1, (2,), float), gymnasium.spaces.Discrete(2)

        def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Floats, dict[str, Any]]:
            super().reset(seed=seed)
            return self._deal(), {}

        def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
            reward = float(self._gaps[0]) * (action - 0.5)
            return self._deal(), reward, False, False, {}

        def _deal(self) -> Floats:
            self._gaps = self.np_random.uniform(-1, 1, 2)
            return self._gaps

    return gymnasium.wrappers.TimeLimit(Offers(), CHOICES_AN_EPISODE)


def _chooser(name: str, second: Callable[[Params, bclone.History], Floats], *parameters: Parameter) -> bclone.Agent:
    """`second` gives the probability of the second offer."""

    def distribution(params: Params, history: bclone.History) -> Floats:
        chance = second(params, history)
        return np.column_stack([1 - chance, chance])

    return bclone.Agent(name, "A simulated chooser", bclone.Space(*parameters), distribution=distribution)


def _softmax_on(*weights: float) -> Callable[[Params, bclone.History], Floats]:
    def second(params: Params, history: bclone.History) -> Floats:
        stick = float(params.get("stick", 0)) * (history.action() @ [-1, 1])
        return scipy.special.expit(float(params["beta"]) * (history.observation() @ weights) + stick)

    return second


def _greedy(params: Params, history: bclone.History) -> Floats:
    slip = float(params["epsilon"]) / 2
    return np.where(history.observation()[:, 0] > 0, 1 - slip, slip)


_BETA = bclone.real("beta", 0, 20, 1, "", "How sharply the better offer is preferred")
SOFTMAX = _chooser("softmax", _softmax_on(1, 0), _BETA)
STICKY = _chooser("sticky", _softmax_on(1, 0), _BETA, bclone.real("stick", -3, 3, 0, "", "The pull of the last choice"))
GREEDY = _chooser("greedy", _greedy, bclone.real("epsilon", 0, 1, 0.5, "chance", "How often it chooses at random"))
#: A player who minds both respects alike is explained equally well by `SOFTMAX` and by `OTHER_RESPECT`.
BOTH_RESPECTS = _chooser("both-respects", _softmax_on(1, 1), _BETA)
OTHER_RESPECT = _chooser("other-respect", _softmax_on(0, 1), _BETA)


@cache
def task() -> bclone.GymDomain:
    return bclone.GymDomain("offers", offers, SOFTMAX, STICKY, GREEDY, BOTH_RESPECTS, OTHER_RESPECT)


def choices_of(agent: bclone.Agent, params: Params, episodes: int, seed: int) -> list[bclone.Trace]:
    return bclone.simulate(None, agent, params, domain=task(), runs=episodes, seed=seed, workers=1)
