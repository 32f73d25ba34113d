"""The distribution of an action, one row a moment.

A row holds a discrete action's probabilities, or a continuous one's means and then its standard deviations. What a
normal distribution puts beyond a bound counts for the bound itself, as it does in play.
"""

from collections.abc import Sequence

import numpy as np
import scipy

from bclone.controllers.agent import Agent
from bclone.controllers.gym.history import History
from bclone.controllers.gym.view import Follower
from bclone.controllers.parameters import Params
from bclone.games.gym.environment import Environment
from bclone.traces.errors import InputError, NotFiniteError
from bclone.traces.trace import Floats

# So that one decision that a model rules out leaves its log loss finite.
_LEAST_PROBABILITY = 1e-12


def width_of(game: Environment) -> int:
    return game.sizes["action"] * (1 if game.discrete else 2)


def stated(game: Environment, agent: Agent, params: Params, history: History) -> Floats:
    """What the agent states at moments that come in the order of their episodes."""
    if agent.distribution is None:
        return checked(game, agent, Follower(agent, params, width_of(game), 0).follow(history))
    returned, shape = agent.distribution(params, history), (len(history), game.sizes["action"])
    try:
        if game.discrete:
            rows = np.asarray(returned, float)
            return checked(game, agent, rows if rows.shape == shape else np.broadcast_to(rows, shape))
        means, spreads = returned if isinstance(returned, tuple) else ()
        return checked(game, agent, np.vstack([_as_rows(means, shape).T, _as_rows(spreads, shape).T]).T)
    except InputError:
        raise
    except (TypeError, ValueError):
        wanted = "probabilities" if game.discrete else "a pair of means and standard deviations, each"
        raise InputError(f"the distribution of '{agent.name}' must return {wanted} of shape {shape}.") from None


def _as_rows(values: Floats, shape: tuple[int, int]) -> Floats:
    """A single action's values may come without their second axis."""
    values = np.asarray(values, float)
    return np.broadcast_to(values[:, None] if shape[1] == values.ndim == 1 else values, shape)


def checked(game: Environment, agent: Agent, rows: Floats) -> Floats:
    """NaN passes, since an overflow at some odd values only makes that candidate fail."""
    if game.discrete and (rows.min() < 0 or np.abs(rows @ np.ones(rows.shape[1]) - 1).max() > 1e-5):
        raise InputError(f"the probabilities that '{agent.name}' states must not be negative, and must add up to 1.")
    if not game.discrete and (rows[:, game.sizes["action"] :] <= 0).any():
        raise InputError(f"the standard deviations that '{agent.name}' states must be above 0.")
    return rows


def draw(game: Environment, agent: Agent, rows: Floats, rngs: Sequence[np.random.Generator]) -> Floats:
    """One flat action for each row, by that row's generator."""
    if np.isnan(rows).any():
        raise NotFiniteError(
            f"'{agent.name}' states NaN for its action. A softmax must first subtract its largest value."
        )
    if game.discrete:
        uniforms = np.array([rng.random() for rng in rngs])
        return np.eye(rows.shape[1])[(rows.cumsum(axis=1)[:, :-1] <= uniforms[:, None]).sum(axis=1)]
    means, spreads = np.hsplit(rows, 2)
    noise = np.reshape([rng.standard_normal() for rng in rngs for _ in range(means.shape[1])], means.shape)
    return (means + spreads * noise).clip(game.low, game.high).astype(game.action_space.dtype)


def log_losses(game: Environment, rows: Floats, actions: Floats) -> Floats:
    if game.discrete:
        return -np.log(np.maximum(np.einsum("ij,ij->i", rows, actions), _LEAST_PROBABILITY))
    means, spreads = rows[:, : actions.shape[1]], rows[:, actions.shape[1] :]
    # A file may have rounded the bound.
    margin = 1e-6 * np.where(np.isfinite(game.high - game.low), game.high - game.low, 0)
    misses = (actions.clip(game.low, game.high) - means) / spreads
    losses = misses**2 / 2 + np.log(spreads * np.sqrt(2 * np.pi))
    for side, on_bound in ((1, actions <= game.low + margin), (-1, actions >= game.high - margin)):
        if on_bound.any():
            losses[on_bound] = -scipy.special.log_ndtr(side * misses[on_bound])
    return losses.sum(axis=1)
