"""The three ways in which a model may act, behind one face: a policy, a controller, or a distribution."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.gym.history import Broadcasting, History, Rows
from bclone.controllers.gym.view import Follower
from bclone.controllers.parameters import Params
from bclone.games.gym.distributions import checked, draw, stated, width_of
from bclone.games.gym.environment import Environment
from bclone.traces.trace import Floats


class Actor:
    """One model in several episodes at once, each with its own parameters and seed."""

    def __init__(self, game: Environment, agent: Agent, params: Sequence[Params], agent_seeds: Sequence[int]) -> None:
        self._game, self._agent, self._params = game, agent, params
        self._rngs = [
            np.random.default_rng([agent_seed, 2] if agent.controller else agent_seed) for agent_seed in agent_seeds
        ]
        width = width_of(game) if agent.states_probabilities else 1 if game.discrete else game.sizes["action"]
        self._followers = [
            Follower(agent, own, width, seed) for own, seed in zip(params, agent_seeds, strict=True) if agent.controller
        ]
        self._casts = np.cumsum([0, *(a is not b for a, b in pairwise(params))])
        broadcasts = self._casts[-1] and isinstance(agent.distribution, Broadcasting)
        self._columns = {name: np.array([own[name] for own in params]) for name in agent.space if broadcasts}

    def catch_up(self, episode: int, past: History) -> None:
        """Before taking over in mid-run."""
        if self._followers:
            self._followers[episode].follow(past)

    def act(self, episodes: Rows, history: History, observations: Sequence[Any]) -> Floats:
        """A flat action for the present moment of each of these episodes."""
        game, agent, rngs = self._game, self._agent, [self._rngs[episode] for episode in episodes.tolist()]
        if agent.policy:
            return self._by_policy(self._params[episodes[0]], observations, rngs)
        if agent.distribution:
            return draw(game, agent, self._stated(episodes, history), rngs)
        returned = [self._followers[episode].follow(history._at([row])) for row, episode in enumerate(episodes)]
        return self._actions_from(np.vstack(returned), rngs)

    def respond(self, history: History, moments: Sequence[int], observations: Sequence[Any]) -> Floats:
        """What it would do at some moments of whole recordings, whose observations are given as a policy sees them."""
        game, agent, rngs = self._game, self._agent, self._rngs[:1] * len(moments)
        if agent.policy:
            return self._by_policy(self._params[0], observations, rngs)
        if agent.distribution:
            return draw(game, agent, stated(game, agent, self._params[0], history)[moments], rngs)
        return self._actions_from(self._followers[0].follow(history)[moments], rngs)

    def _stated(self, episodes: Rows, history: History) -> Floats:
        """One call for each stretch of episodes that share their parameters, or one for all if the model allows it."""
        if not self._casts[-1]:
            return stated(self._game, self._agent, self._params[0], history)
        if self._columns:
            own: dict[str, Any] = {name: column[episodes] for name, column in self._columns.items()}
            return stated(self._game, self._agent, own, history)
        edges = [0, *(np.flatnonzero(np.diff(self._casts[episodes])) + 1).tolist(), len(episodes)]
        parts = ((self._params[episodes[a]], history._at(slice(a, b))) for a, b in pairwise(edges))
        return np.concatenate([stated(self._game, self._agent, *part) for part in parts])

    def _by_policy(self, params: Params, observations: Sequence[Any], rngs: Sequence[np.random.Generator]) -> Floats:
        actions = (self._agent.act(params, *pair) for pair in zip(observations, rngs, strict=True))
        return np.array([self._game.allowed(action, self._agent.name) for action in actions], float)

    def _actions_from(self, returned: Floats, rngs: Sequence[np.random.Generator]) -> Floats:
        game, agent = self._game, self._agent
        if agent.states_probabilities:
            return draw(game, agent, checked(game, agent, returned), rngs)
        return np.array([game.allowed(row, agent.name) for row in returned], float)
