"""Several episodes of a game, stepped together: each in its own environment, or in the game's vector form."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.gym.history import Episode, Rows
from bclone.games.gym.conditions import Conditions
from bclone.games.gym.environment import Environment, restore_plain_state, success_in
from bclone.traces.trace import Floats

# A step of a vector form costs about as much as this many single ones.
_LEAST_IN_A_VECTOR = 6


class Start(NamedTuple):
    #: For the environment's reset, and for the model's own randomness.
    seed: int
    agent_seed: int
    conditions: Conditions
    #: A recording up to the row from which to go on. Its state is restored, if the game allows it.
    past: Episode | None = None


class Step(NamedTuple):
    """One row for each episode that is still playing."""

    observations: Floats
    rewards: Any
    over: NDArray[np.bool_]


class Singles:
    """Each episode follows from its own seeds alone."""

    def __init__(self, game: Environment, starts: Sequence[Start]) -> None:
        self._game, self._envs = game, game.copies([start.conditions for start in starts])
        #: Of the episodes that took the last step, as the game gave them.
        self.seen: Sequence[Any] = [_begin(game, env, start) for env, start in zip(self._envs, starts, strict=True)]
        self.firsts = game.flat_observations(self.seen)
        self._infos: Sequence[Any] = ()

    def step(self, playing: Rows, actions: Floats) -> Step:
        envs, game = self._envs, self._game
        results = [envs[each].step(own) for each, own in zip(playing.tolist(), game.actions(actions), strict=True)]
        self.seen, rewards, ended, cut, self._infos = zip(*results, strict=True)
        return Step(game.flat_observations(self.seen), np.ravel(rewards), np.logical_or(ended, cut).ravel())

    def success(self, playing: Rows, row: int) -> bool | None:
        return success_in(self._infos[row])


class Vectors:
    """One vector environment for each condition. Its chance is shared, so an episode also depends on its company."""

    seen: Sequence[Any] = ()

    def __init__(self, game: Environment, starts: Sequence[Start], parts: Sequence[tuple[Any, list[int]]]) -> None:
        self._game, self._parts = game, [(env, np.array(places)) for env, places in parts]
        self._homes = {place: (n, own) for n, (_, places) in enumerate(parts) for own, place in enumerate(places)}
        self.firsts = np.zeros((len(starts), game.sizes["observation"]))
        self._actions, self._infos = np.zeros((len(starts), game.sizes["action"])), list[Any]([{}] * len(parts))
        self._part_of = np.array([self._homes[place][0] for place in range(len(starts))])
        for env, places in parts:
            self.firsts[places] = _begin_together(game, env, [starts[place] for place in places])

    @classmethod
    def of(cls, game: Environment, starts: Sequence[Start]) -> "Vectors | None":
        """None if the game has no vector form, or these episodes would gain nothing by it."""
        places = defaultdict(list)
        for place, start in enumerate(starts):
            places[start.conditions].append(place)
        if not game.plain_observations or len(starts) < _LEAST_IN_A_VECTOR * len(places):
            return None
        parts = [(game.make.vector(conditions, len(own)), own) for conditions, own in places.items()]
        return None if any(env is None for env, _ in parts) else cls(game, starts, parts)

    def step(self, playing: Rows, actions: Floats) -> Step:
        """An episode that is over goes on unseen, with its last action."""
        self._actions[playing] = actions
        given = self._game.action_batch(self._actions)
        seen, rewards, over = np.empty_like(self.firsts), np.empty(len(given)), np.empty(len(given), bool)
        for part in np.flatnonzero(np.bincount(self._part_of[playing])).tolist():
            env, places = self._parts[part]
            own, rewards[places], ended, cut, info = env.step(given[places])
            seen[places], over[places], self._infos[part] = np.reshape(own, (len(places), -1)), ended | cut, info
            # One that resets in the same step keeps the episode's end apart.
            for row in np.flatnonzero(ended | cut).tolist() if "final_obs" in info else ():
                seen[places[row]] = np.ravel(info["final_obs"][row])
        return Step(seen[playing], rewards[playing], over[playing])

    def success(self, playing: Rows, row: int) -> bool | None:
        part, own = self._homes[int(playing[row])]
        info = self._infos[part]
        if "final_info" in info and ("_final_info" not in info or info["_final_info"][own]):
            info = info["final_info"]
        said = "is_success" in info and ("_is_success" not in info or info["_is_success"][own])
        return bool(info["is_success"][own]) if said else None


def _begin(game: Environment, env: Any, start: Start) -> Any:
    seen = env.reset(seed=start.seed)[0]
    if start.past and game.restore:
        seen = game.observation(start.past.observations[-1])
        game.restore(env, seen)
    return seen


def _begin_together(game: Environment, env: Any, starts: Sequence[Start]) -> Floats:
    """Where the state is the observation, each episode begins as it would alone. Else the game draws the starts."""
    seen = np.reshape(env.reset(seed=starts[0].agent_seed % 2**31)[0], (len(starts), -1))
    state = getattr(env.unwrapped, "state", None)
    if game.restore is restore_plain_state and isinstance(state, np.ndarray):
        for rows in (state, state.T, state[..., None]):
            if rows.shape == seen.shape and np.allclose(rows, seen):
                (single,) = game.copies([starts[0].conditions])
                for row, start in zip(rows, starts, strict=True):
                    _begin(game, single, start)
                    # It may have more digits than the observation.
                    row[:] = single.unwrapped.state
                return rows.astype(seen.dtype)
    return seen
