"""An environment's spaces as flat rows of numbers, and the copies of it that one thread plays on."""

import math
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from bclone.games.gym.conditions import Conditions, Keywords
from bclone.traces.errors import InputError, NotFiniteError, optional_module
from bclone.traces.trace import Floats

#: Puts an environment into the state that gave this observation.
Restore = Callable[[Any, Any], None]

_PROBED_EPISODES, _PROBED_STEPS = 3, 30
_USUAL_STEP = 0.1
_MOST_CONDITIONS_KEPT = 500


class Environment:
    """For one thread."""

    def __init__(self, make: "Maker", restore: Restore | None) -> None:
        self.make, self.restore = make, restore
        #: One under the default conditions.
        self.usual = make(Conditions())
        self._copies = {Conditions(): [self.usual]}
        self.dt = step_of(self.usual)
        self._spaces = optional_module("gymnasium", "gym").spaces
        self.observation_space, self.action_space = self.usual.observation_space, self.usual.action_space
        kinds = self._spaces.Box, self._spaces.Discrete
        if not isinstance(self.action_space, kinds) or not self.observation_space.is_np_flattenable:
            raise InputError("the environment needs a Box or Discrete action space, and observations of a fixed size.")
        self.sizes = {
            "observation": self._spaces.flatdim(self.observation_space),
            "action": self._spaces.flatdim(self.action_space),
        }
        space = self.action_space
        self.discrete = isinstance(space, self._spaces.Discrete)
        self.plain_observations = isinstance(self.observation_space, self._spaces.Box)
        #: The values of a discrete action, and the flat bounds of a continuous one.
        self.choices = range(space.start, space.start + space.n) if self.discrete else range(0)
        self.low: Floats = np.zeros(0) if self.discrete else space.low.ravel().astype(float)
        self.high: Floats = np.zeros(0) if self.discrete else space.high.ravel().astype(float)

    def copies(self, conditions: Sequence[Conditions]) -> list[Any]:
        """A different environment for each entry. Later calls hand out the same ones again."""
        if len(self._copies) > _MOST_CONDITIONS_KEPT:
            self._copies.clear()
        free = {}
        for each, count in Counter(conditions).items():
            own = self._copies.setdefault(each, [])
            own += [self._made_alike(each) for _ in range(count - len(own))]
            free[each] = iter(own)
        return [next(free[each]) for each in conditions]

    def _made_alike(self, conditions: Conditions) -> Any:
        env = self.make(conditions)
        if [self._spaces.flatdim(each) for each in (env.observation_space, env.action_space)] != [*self.sizes.values()]:
            raise InputError(f"with {conditions} the game has other observations or actions, so no clone carries over.")
        return env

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

    def flat_observations(self, seen: Sequence[Any]) -> Floats:
        if self.plain_observations:
            return np.array(seen, float).reshape(len(seen), -1)
        return np.array([self.flat(self.observation_space, each) for each in seen], float)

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

    def action_batch(self, rows: Floats) -> Any:
        space = self.action_space
        return (
            rows.argmax(axis=1) + space.start if self.discrete else rows.reshape(-1, *space.shape).astype(space.dtype)
        )

    def actions(self, rows: Floats) -> Any:
        return self.action_batch(rows).tolist() if self.discrete else self.action_batch(rows)

    def allowed(self, action: Any, agent: str) -> Floats:
        """A model's action as a flat row within the action space."""
        space = self.action_space
        if self.discrete and (choice := _choice(space, action)) is not None:
            return (np.array(self.choices) == choice).astype(float)
        if not self.discrete and np.size(action) == len(self.low) and np.isfinite(action).all():
            return np.minimum(np.maximum(np.ravel(action), self.low), self.high).astype(space.dtype)
        wanted = _described(space) if self.discrete else space
        overflowed = any(isinstance(each, Real) and not math.isfinite(each) for each in np.asarray(action, object).flat)
        raise (NotFiniteError if overflowed else InputError)(
            f"the policy of '{agent}' returned {action!r}, which does not fit {wanted}."
        )


class Maker:
    """Gives a new environment at each call, because threads must not share one."""

    def __init__(self, env: Any) -> None:
        gymnasium = optional_module("gymnasium", "gym")
        self._make: Callable[..., Any]
        self._vector_id: str | None = None
        if isinstance(env, str):
            self._make = partial(_made, env)
            spec = self(Conditions()).spec
            entry, self._vector_id = spec.entry_point, env if spec.vector_entry_point else None
            made_by = entry if callable(entry) else gymnasium.envs.registration.load_env_creator(entry)
            # With its entry in the registry, the game can be made in a worker that never registered it.
            self._make = partial(_made, replace(gymnasium.spec(spec.id), entry_point=made_by))
            self.keywords = Keywords(made_by, spec.kwargs | {"max_episode_steps": spec.max_episode_steps})
        elif isinstance(env, gymnasium.Env):
            _check_copy(env)
            # Copied at once, so that what the caller does with it later changes nothing.
            self._make, self.keywords = partial(_copy_of, _copy_of(env)), Keywords(None, {})
        elif callable(env):
            self._make, self.keywords = env, Keywords(env, {})
        else:
            raise InputError(
                f"expected a Gymnasium id, an environment or a function that makes one, got a {type(env).__name__}."
            )

    def __call__(self, conditions: Conditions) -> Any:
        try:
            return self._make(**(self.keywords.checked(conditions) if conditions else {}))
        except InputError:
            raise
        except (TypeError, ValueError, LookupError, AssertionError) as error:
            if not conditions and "required" not in str(error):
                raise
            hint = "" if conditions else " Give each of its arguments a default."
            raise InputError(f"the game cannot be made with {conditions}: {str(error).rstrip('.')}.{hint}") from error

    def vector(self, conditions: Conditions, count: int) -> Any:
        """The game's own vector form, or None if it has none that takes these conditions."""
        if self._vector_id is None:
            return None
        gymnasium = optional_module("gymnasium", "gym")
        try:
            with warnings.catch_warnings(action="ignore"):
                env = gymnasium.make_vec(
                    self._vector_id, count, "vector_entry_point", **self.keywords.checked(conditions)
                )
        except (TypeError, gymnasium.error.Error):
            return None
        # Without resets of its own, it could not be stepped once one of its episodes is over.
        return None if "disabled" in str(env.metadata.get("autoreset_mode")).lower() else env


def _made(name: Any, /, **conditions: Any) -> Any:
    gymnasium = optional_module("gymnasium", "gym")
    try:
        return gymnasium.make(name, disable_env_checker=True, **conditions)
    except gymnasium.error.Error as error:
        raise InputError(f"Gymnasium cannot make '{getattr(name, 'id', name)}': {error}") from None


def step_of(env: Any) -> float:
    """In seconds."""
    dt, rate = env.get_wrapper_attr("dt") if _has(env, "dt") else None, env.metadata.get("render_fps")
    if isinstance(dt, Real) and 0 < float(dt) < math.inf:
        return float(dt)
    return 1 / float(rate) if isinstance(rate, Real) and 0 < float(rate) < math.inf else _USUAL_STEP


def _has(env: Any, name: str) -> bool:
    return hasattr(env, name) or (env is not env.unwrapped and _has(env.env, name))


def success_in(info: Mapping[str, Any]) -> bool | None:
    return bool(info["is_success"]) if "is_success" in info else None


def _copy_of(env: Any) -> Any:
    try:
        return deepcopy(env)
    except Exception as error:  # It may hold anything: a window, a lock, a simulator's handle.
        raise InputError(
            f"each thread needs its own environment, and this one cannot be copied: {error}. "
            "Give a function that makes it."
        ) from None


def _check_copy(env: Any) -> None:
    """Box2D and MuJoCo games are copied by making them anew, which loses whatever was changed since."""
    if not isinstance(env.unwrapped, optional_module("gymnasium", "gym").utils.EzPickle):
        return
    first, second, own = map(_opening, (_copy_of(env), _copy_of(env), env))
    if np.array_equal(first, second) and not np.array_equal(first, own):
        raise InputError(
            "this environment was changed after it was made, and its copies lose that. "
            "Give a function that makes it and changes it."
        )


def _opening(env: Any) -> Floats:
    """The observations and rewards of some steps that are the same each time."""
    actions, flatten = deepcopy(env.action_space), optional_module("gymnasium", "gym").spaces.flatten
    actions.seed(0)
    seen = [flatten(env.observation_space, env.reset(seed=0)[0])]
    for _ in range(_PROBED_STEPS):
        observation, reward, *endings, _ = env.step(actions.sample())
        seen += [flatten(env.observation_space, observation), [reward]]
        if any(endings):
            break
    return np.nan_to_num(np.concatenate(seen))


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
