"""What can be learnt about an environment by trying it: its scales, its rewards, and whether a recording obeys it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bclone.controllers.gym.history import Episode
from bclone.controllers.gym.linear import Layout
from bclone.games.gym.environment import Environment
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

    means: Floats
    spreads: Floats
    #: What every step earns, if that is always the same.
    steady_reward: float | None


def survey(game: Environment) -> Survey:
    (env,), rng, rows, rewards = game.copies(1), np.random.default_rng(0), [], set()
    observation = env.reset(seed=0)[0]
    for _ in range(_RANDOM_STEPS):
        rows.append(np.array(game.flat(game.observation_space, observation), float))
        if game.discrete:
            action = rng.random(len(game.choices))
        else:
            action = rng.uniform(np.nan_to_num(game.low, neginf=-1), np.nan_to_num(game.high, posinf=1))
        observation, reward, *over, _ = env.step(game.action(action))
        rewards.add(float(reward))
        observation = env.reset()[0] if any(over) else observation
    spreads = np.std(rows, axis=0)
    return Survey(
        np.mean(rows, axis=0), np.where(spreads > 1e-9, spreads, 1), rewards.pop() if len(rewards) == 1 else None
    )


def layout_of(game: Environment, names: Sequence[str], found: Survey) -> Layout:
    reaches = np.nan_to_num((game.high - game.low) / 2, posinf=1)
    return Layout(names, found.means, found.spreads, game.choices, reaches)


def observation_names(game: Environment, given: Sequence[str] | None) -> tuple[str, ...]:
    size, spec = game.sizes["observation"], game.copies(1)[0].spec
    if given is None:
        known = NAMES.get(spec.name, ()) if spec else ()
        return known if len(known) == size else tuple(f"observation_{index}" for index in range(size))
    if len(set(given)) != size or len(given) != size or not all(str(name).isidentifier() for name in given):
        raise InputError(f"the observations need {size} different names of letters, digits and '_', not {given!r}.")
    return tuple(given)


def starts_alike(game: Environment) -> bool:
    """Whether resets often give the same observation, so that two episodes may truly be equal."""
    (env,) = game.copies(1)
    firsts = {game.flat(game.observation_space, env.reset(seed=seed)[0]).tobytes() for seed in range(60)}
    return len(firsts) < 60


def disobeys(game: Environment, episodes: Sequence[Episode]) -> bool:
    """Whether the recorded actions fail to give the recorded next observations, in a game that can be restored.

    A column out of order, other units, or an action beside the observation that followed it all show like this.
    """
    steps = [(each, row) for each in episodes for row in range(len(each.observations) - 2)]
    if not (game.restore and steps):
        return False
    steps = steps[:: -(-len(steps) // _CHECKED_STEPS)]
    (env,), before, after = game.copies(1), *(np.array([e.observations[row + n] for e, row in steps]) for n in (0, 1))
    outcomes = []
    for seed in (0, 1):
        for each, row in steps:
            env.reset(seed=seed)
            game.restore(env, game.observation(each.observations[row]))
            outcomes.append(np.array(game.flat(game.observation_space, env.step(game.action(each.actions[row]))[0])))
    first, second = np.split(np.array(outcomes, float), 2)
    miss, change = (np.abs(first - other).mean(axis=0) for other in (after, before))
    return np.array_equal(first, second) and bool((miss > _DISOBEDIENT * change + 1e-6).any())
