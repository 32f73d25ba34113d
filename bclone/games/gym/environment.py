"""An environment's spaces as flat rows of numbers, and the copies of it that one thread plays on."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from bclone.traces.errors import InputError, optional_module
from bclone.traces.trace import Floats

#: Puts an environment into the state that gave this observation.
Restore = Callable[[Any, Any], None]

_PROBED_EPISODES, _PROBED_STEPS = 3, 30


class Environment:
    """For one thread."""

    def __init__(self, make: Callable[[], Any], restore: Restore | None) -> None:
        self._make, self._copies, self.restore = make, [make()], restore
        self._spaces = optional_module("gymnasium", "gym").spaces
        self.observation_space, self.action_space = self._copies[0].observation_space, self._copies[0].action_space
        kinds = self._spaces.Box, self._spaces.Discrete
        if not isinstance(self.action_space, kinds) or not self.observation_space.is_np_flattenable:
            raise InputError("the environment needs a Box or Discrete action space, and observations of a fixed size.")
        self.sizes = {
            "observation": self._spaces.flatdim(self.observation_space),
            "action": self._spaces.flatdim(self.action_space),
        }
        space = self.action_space
        self.discrete = isinstance(space, self._spaces.Discrete)
        #: The values of a discrete action, and the flat bounds of a continuous one.
        self.choices = range(space.start, space.start + space.n) if self.discrete else range(0)
        self.low: Floats = np.zeros(0) if self.discrete else space.low.ravel().astype(float)
        self.high: Floats = np.zeros(0) if self.discrete else space.high.ravel().astype(float)

    def copies(self, count: int) -> list[Any]:
        self._copies += [self._make() for _ in range(count - len(self._copies))]
        return self._copies[:count]

    def flat(self, space: Any, value: Any) -> Floats:
        if isinstance(space, self._spaces.Box):
            return np.ravel(value)
        if isinstance(space, self._spaces.Discrete):
            if (choice := _choice(space, value)) is None:
                raise ValueError(f"{value} is not in {_described(space)}")
            value = choice
        if isinstance(space, self._spaces.Tuple):
            return np.concatenate([self.flat(*pair) for pair in zip(space, value, strict=True)])
        return self._spaces.flatten(space, value)

    def observation(self, row: Floats) -> Any:
        return self._spaces.unflatten(self.observation_space, row)

    @property
    def columns(self) -> int:
        """How many an observation takes in a table, where a discrete value is one number."""
        return sum(int(np.prod(part.shape)) for part in self._parts) if self._parts else self.sizes["observation"]

    def from_columns(self, row: Floats) -> Any:
        if not self._parts:
            return self.observation(row)
        pieces = np.split(row, np.cumsum([int(np.prod(part.shape)) for part in self._parts])[:-1])
        return tuple(pieces) if isinstance(self.observation_space, self._spaces.Tuple) else row

    @property
    def _parts(self) -> list[Any]:
        """Empty for a space that a table can only hold flattened."""
        space = self.observation_space
        parts = list(space) if isinstance(space, self._spaces.Tuple) else [space]
        return parts if all(part.shape is not None for part in parts) else []

    def action(self, row: Floats) -> Any:
        space = self.action_space
        return self.choices[row.argmax()] if self.discrete else row.reshape(space.shape).astype(space.dtype)

    def allowed(self, action: Any, agent: str) -> Floats:
        """A model's action as a flat row within the action space."""
        space = self.action_space
        if self.discrete and (choice := _choice(space, action)) is not None:
            return (np.array(self.choices) == choice).astype(float)
        if not self.discrete and np.size(action) == len(self.low) and np.isfinite(action).all():
            return np.minimum(np.maximum(np.ravel(action), self.low), self.high).astype(space.dtype)
        wanted = _described(space) if self.discrete else space
        raise InputError(f"the policy of '{agent}' returned {action!r}, which does not fit {wanted}.")


def maker(env: Any) -> Callable[[], Any]:
    """A function that gives a new environment at each call, because threads must not share one."""
    gymnasium = optional_module("gymnasium", "gym")
    if isinstance(env, str):
        return partial(_made, env)
    if isinstance(env, gymnasium.Env):
        # Copied at once, so that what the caller does with it later changes nothing.
        return partial(_copy_of, _copy_of(env))
    if not callable(env):
        raise InputError(
            f"expected a Gymnasium id, an environment or a function that makes one, got a {type(env).__name__}."
        )
    return env


def _made(name: str) -> Any:
    gymnasium = optional_module("gymnasium", "gym")
    try:
        return gymnasium.make(name, disable_env_checker=True)
    except gymnasium.error.Error as error:
        raise InputError(f"Gymnasium cannot make '{name}': {error}") from None


def _copy_of(env: Any) -> Any:
    try:
        return deepcopy(env)
    except Exception as error:  # It may hold anything: a window, a lock, a simulator's handle.
        raise InputError(
            f"each thread needs its own environment, and this one cannot be copied: {error}. "
            "Give a function that makes it."
        ) from None


def _choice(space: Any, value: Any) -> int | None:
    """The member of a Discrete space that equals this one number, whatever its type: tables hold 1 as 1.0."""
    numbers = np.ravel(value).tolist()
    return int(numbers[0]) if len(numbers) == 1 and numbers[0] in range(space.start, space.start + space.n) else None


def _described(space: Any) -> str:
    return f"{space}, the whole numbers from {space.start} to {space.start + space.n - 1}"


def restore_plain_state(env: Any, observation: Any) -> None:
    env.unwrapped.state = np.array(observation, float)


def has_plain_state(env: Any) -> bool:
    """Whether the observation is the whole of `env.unwrapped.state`, as in CartPole and MountainCar.

    It must stay so in play, because at a start of zeros a scaled observation equals the state too.
    """
    actions = deepcopy(env.action_space)
    actions.seed(0)
    for seed in range(_PROBED_EPISODES):
        observation, over = env.reset(seed=seed)[0], False
        for _ in range(_PROBED_STEPS):
            state = np.asarray(getattr(env.unwrapped, "state", None), object)
            if not isinstance(observation, np.ndarray) or state.shape != observation.shape:
                return False
            if not np.allclose(state.astype(float), observation):
                return False
            if over:
                break
            observation, _, *endings, _ = env.step(actions.sample())
            over = any(endings)
    return True
