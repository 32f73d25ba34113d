"""Episodes of an environment, as arrays and as traces."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.traces.errors import InputError, optional_module
from bclone.traces.trace import Floats

#: Puts an environment into the state that gave this observation.
Restore = Callable[[Any, Any], None]

_MOST_STEPS = 100_000


class Episode(NamedTuple):
    """One row a step, flattened; a discrete value is one-hot. The last row only repeats the action before it."""

    observations: Floats
    actions: Floats
    rewards: Floats


class Runner:
    """One environment, for one thread."""

    def __init__(self, env: Any, restore: Restore | None) -> None:
        self.env, self._restore, self._spaces = env, restore, optional_module("gymnasium", "gym").spaces
        self.observation_space, self.action_space = env.observation_space, env.action_space
        kinds = self._spaces.Box, self._spaces.Discrete
        if not isinstance(self.action_space, kinds) or not self.observation_space.is_np_flattenable:
            raise InputError("the environment needs a Box or Discrete action space, and observations of a fixed size.")
        self.sizes = {
            "observation": self._spaces.flatdim(self.observation_space),
            "action": self._spaces.flatdim(self.action_space),
        }
        self.discrete = isinstance(self.action_space, self._spaces.Discrete)

    def flat(self, space: Any, value: Any) -> Floats:
        if isinstance(space, self._spaces.Discrete):
            if (choice := _choice(space, value)) is None:
                raise ValueError(f"{value} is not in {_described(space)}")
            value = choice
        return np.ravel(value) if isinstance(space, self._spaces.Box) else self._spaces.flatten(space, value)

    def observation(self, row: Floats) -> Any:
        return self._spaces.unflatten(self.observation_space, row)

    def act(self, agent: Agent, params: Params, observation: Any, rng: np.random.Generator) -> Any:
        """Within the action space."""
        action, space = agent.act(params, observation, rng), self.action_space
        if self.discrete and (choice := _choice(space, action)) is not None:
            return choice
        if not self.discrete and np.size(action) == space.low.size:
            return np.minimum(np.maximum(np.reshape(action, space.shape), space.low), space.high).astype(space.dtype)
        wanted = _described(space) if self.discrete else space
        raise InputError(f"the policy of '{agent.name}' returned {action!r}, which does not fit {wanted}.")

    def play(
        self, agent: Agent, params: Params, seed: int, luck: int, start: Floats | None = None, steps: int | None = None
    ) -> Episode:
        """`seed` resets the environment and `luck` feeds the policy. With `start`, begin at that observation."""
        observation, rng = self.env.reset(seed=seed)[0], np.random.default_rng(luck)
        if start is not None and self._restore:
            observation = self.observation(start)
            self._restore(self.env, observation)
        observations, actions, rewards = [self.flat(self.observation_space, observation).copy()], [], []
        for _ in range(steps or _MOST_STEPS):
            action = self.act(agent, params, observation, rng)
            observation, reward, *over, _ = self.env.step(action)
            observations.append(self.flat(self.observation_space, observation).copy())
            actions.append(self.flat(self.action_space, action))
            rewards.append(reward)
            if any(over):
                break
        return Episode(*(np.array(rows, float) for rows in (observations, [*actions, actions[-1]], [*rewards, 0])))


def _choice(space: Any, value: Any) -> int | None:
    """The member of a Discrete space that equals this one number, whatever its type: tables hold 1 as 1.0."""
    numbers = np.ravel(value).tolist()
    return int(numbers[0]) if len(numbers) == 1 and numbers[0] in range(space.start, space.start + space.n) else None


def _described(space: Any) -> str:
    return f"{space}, the whole numbers from {space.start} to {space.start + space.n - 1}"


def restore_plain_state(env: Any, observation: Any) -> None:
    env.unwrapped.state = np.array(observation, float)


def has_plain_state(env: Any) -> bool:
    """Whether the observation is the whole of `env.unwrapped.state`, as in CartPole and MountainCar."""
    observation, state = env.reset(seed=0)[0], np.asarray(getattr(env.unwrapped, "state", None), object)
    return (
        isinstance(observation, np.ndarray)
        and np.shape(state) == observation.shape
        and np.allclose(state.astype(float), observation)
    )
