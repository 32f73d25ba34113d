"""What can be learnt about an environment by trying it: its scales, its rewards, and whether a recording obeys it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.gym.history import Episode
from bclone.controllers.gym.inputs import Derivations, Inputs, Layout
from bclone.controllers.gym.linear import linear_agent
from bclone.controllers.gym.manual import manual_agent
from bclone.games.gym.conditions import Conditions
from bclone.games.gym.environment import Environment, success_in
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

_RANDOM_STEPS, _CHECKED_STEPS = 2000, 40
# As a share of what one step changes. A file's rounding is far below it.
_DISOBEDIENT = 0.3
#: The observations of Gymnasium's own games, by their ids without the version.
NAMES = {
    "CartPole": ("position", "velocity", "angle", "spin"),
    "MountainCar": ("position", "velocity"),
    "MountainCarContinuous": ("position", "velocity"),
    "Pendulum": ("cos_angle", "sin_angle", "spin"),
    "Acrobot": ("cos_upper", "sin_upper", "cos_lower", "sin_lower", "spin_upper", "spin_lower"),
    "LunarLander": ("x", "y", "velocity_x", "velocity_y", "angle", "spin", "left_leg", "right_leg"),
}


class Survey(NamedTuple):
    """Of random play."""

    #: One row a step, and whether the next row is of the same episode.
    observations: Floats
    goes_on: Sequence[bool]
    #: What every step earns, if that is always the same.
    steady_reward: float | None
    #: Whether an episode ever ended, whether a time limit ends them, and whether the game speaks of `is_success`.
    ends: bool
    timed: bool
    tells_success: bool


def survey(game: Environment) -> Survey:
    env, rng, rows, goes_on, rewards = game.usual, np.random.default_rng(0), [], [], set()
    ends, timed, tells_success = False, _has_time_limit(env), False
    observation = env.reset(seed=0)[0]
    for _ in range(_RANDOM_STEPS):
        rows.append(np.array(game.flat(game.observation_space, observation), float))
        if game.discrete:
            action = rng.random(len(game.choices))
        else:
            action = rng.uniform(np.nan_to_num(game.low, neginf=-1), np.nan_to_num(game.high, posinf=1))
        observation, reward, *over, info = env.step(game.action(action))
        ends, timed = ends or any(over), timed or bool(over[1])
        tells_success |= success_in(info) is not None
        rewards.add(float(reward))
        goes_on.append(not any(over))
        observation = env.reset()[0] if any(over) else observation
    steady_reward = rewards.pop() if len(rewards) == 1 else None
    return Survey(np.array(rows), goes_on, steady_reward, ends or timed, timed, tells_success)


def _has_time_limit(env: Any) -> bool:
    return hasattr(env, "_max_episode_steps") or (env is not env.unwrapped and _has_time_limit(env.env))


def built_in_agents(game: Environment, names: Sequence[str], inputs: Derivations, found: Survey) -> tuple[Agent, ...]:
    """The first is the default."""
    reaches = np.nan_to_num((game.high - game.low) / 2, posinf=1)
    layout = Layout(Inputs.of(names, inputs, found.observations, found.goes_on), game.choices, reaches, game.dt)
    return (linear_agent(layout),) if game.discrete else (manual_agent(layout), linear_agent(layout))


def observation_names(game: Environment, given: Sequence[str] | None) -> tuple[str, ...]:
    size, spec = game.sizes["observation"], game.usual.spec
    if given is None:
        known = NAMES.get(spec.name, ()) if spec else ()
        return known if len(known) == size else tuple(f"observation_{index}" for index in range(size))
    if len(set(given)) != size or len(given) != size or not all(str(name).isidentifier() for name in given):
        raise InputError(f"the observations need {size} different names of letters, digits and '_', not {given!r}.")
    return tuple(given)


def starts_alike(game: Environment) -> bool:
    """Whether resets often give the same observation, so that two episodes may truly be equal."""
    env = game.usual
    firsts = {game.flat(game.observation_space, env.reset(seed=seed)[0]).tobytes() for seed in range(60)}
    return len(firsts) < 60


def disobeys(game: Environment, episodes: Sequence[Episode], conditions: Sequence[Conditions]) -> bool:
    """Whether the recorded actions fail to give the recorded next observations, in a game that can be restored.

    A column out of order, other units, or an action beside the observation that followed it all show like this.
    """
    steps = [
        (each, own, row)
        for each, own in zip(episodes, conditions, strict=True)
        for row in range(len(each.observations) - 2)
    ]
    if not (game.restore and steps):
        return False
    steps = steps[:: -(-len(steps) // _CHECKED_STEPS)]
    before, after = (np.array([each.observations[row + n] for each, _, row in steps]) for n in (0, 1))
    outcomes = []
    for seed in (0, 1):
        for each, own, row in steps:
            (env,) = game.copies([own])
            env.reset(seed=seed)
            game.restore(env, game.observation(each.observations[row]))
            outcomes.append(np.array(game.flat(game.observation_space, env.step(game.action(each.actions[row]))[0])))
    first, second = np.split(np.array(outcomes, float), 2)
    miss, change = (np.abs(first - other).mean(axis=0) for other in (after, before))
    return np.array_equal(first, second) and bool((miss > _DISOBEDIENT * change + 1e-6).any())
