"""A controller in a Gymnasium game. Its view holds the last action and reward, so one step serves to play and to
follow a recording."""

from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.compiled_model import BLANK, LIVE, Interface, compiled_model_of, model, per_model
from bclone.controllers.gym.history import History
from bclone.controllers.parameters import Params
from bclone.physics.compiler.compiled import Record, kernel
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats


class View(NamedTuple):
    """What a controller sees; docs/gym.md describes it."""

    observation: Floats
    action: Floats
    reward: float
    step: int
    noise: float
    chance: float
    seed: int


def _as_numbers(action: Any) -> Floats:
    if action is None:
        raise TypeError
    return np.asarray(action, float).ravel()


_GYM = Interface(_as_numbers, "a number or several", lambda view: view.observation)


class Follower:
    """A controller with one memory, which starts afresh at the first step of each episode."""

    def __init__(self, agent: Agent, params: Params, width: int, seed: int) -> None:
        if agent.controller.watch or agent.controller.fork:
            raise InputError(
                f"in a Gymnasium game the step alone follows a recording, so '{agent.name}' needs no other."
            )
        self._name = agent.name
        self._compiled_model = compiled_model_of(agent, _GYM)
        self._width = width
        self._seed = seed
        self._params = self._compiled_model.params(agent.space.numbers(params))[0]
        self._memories = self._compiled_model.memories()
        self._rng = np.random.default_rng(seed)

    def follow(self, history: History) -> Floats:
        """What the step returns at each of these moments, which come in order. Shape (moments, width)."""
        returned, count = np.empty((len(history), self._width)), len(history)
        seen = history.observation(), history.action(), history._earlier("rewards", 1, 1), history.step
        draws = self._rng.standard_normal(count), self._rng.random(count), self._seed
        try:
            self._compiled_model.call(_follow, self._params, self._memories, *seen, *draws, returned)
        except ValueError as error:
            if not any(word in str(error) for word in ("broadcast input array", "cannot assign slice")):
                raise
            raise InputError(f"the step of '{self._name}' must return {self._width} numbers here.") from None
        if np.isnan(seen[2]).any() and np.isnan(returned).any():
            history.reward()
        return returned


@per_model(kernel)
def _follow(
    params: Record,
    memories: Any,
    observations: Floats,
    actions: Floats,
    rewards: Floats,
    steps: Any,
    noises: Floats,
    chances: Floats,
    seed: int,
    returned: Floats,
) -> None:
    for row in range(len(steps)):
        view = View(observations[row], actions[row], rewards[row], steps[row], noises[row], chances[row], seed)
        if view.step == 0:
            memories[LIVE] = memories[BLANK]
            model.begin(params, memories[LIVE], view)
        returned[row] = model.step(params, memories[LIVE], view)
