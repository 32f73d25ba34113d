"""Playing episodes side by side, so that a model that acts on batches is called once a step for all of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.gym.history import Episode, History
from bclone.controllers.parameters import Params
from bclone.games.gym.actors import Actor
from bclone.games.gym.environment import Environment

SIDE_BY_SIDE = 32
_MOST_STEPS, _FIRST_ROOM = 100_000, 64


class Start(NamedTuple):
    #: For the environment's reset, and for the model's own randomness.
    seed: int
    agent_seed: int
    #: A recording up to the row from which to go on. Its state is restored, if the game allows it.
    past: Episode | None = None


def play_episodes(
    game: Environment, agent: Agent, params: Params, starts: Sequence[Start], steps: int = _MOST_STEPS
) -> list[Episode]:
    # An environment may be dear to make, and only a distribution gains by company.
    size = SIDE_BY_SIDE if agent.distribution else 1
    shares = (starts[first : first + size] for first in range(0, len(starts), size))
    return [episode for share in shares for episode in _side_by_side(game, agent, params, share, steps)]


def _side_by_side(
    game: Environment, agent: Agent, params: Params, starts: Sequence[Start], steps: int
) -> list[Episode]:
    envs, actor = game.copies(len(starts)), Actor(game, agent, params, [start.agent_seed for start in starts])
    seen = [env.reset(seed=start.seed)[0] for env, start in zip(envs, starts, strict=True)]
    pasts = [start.past if game.restore else None for start in starts]
    tape = _Tape(game, [None if agent.policy else past for past in pasts])
    for episode, past in enumerate(pasts):
        if past and game.restore:
            seen[episode] = game.observation(past.observations[-1])
            game.restore(envs[episode], seen[episode])
            if agent.controller and len(past.observations) > 1:
                actor.catch_up(episode, History._of([past]))
        tape.observations[tape.now, episode] = game.flat(game.observation_space, seen[episode])
    playing, begin, ends = list(range(len(starts))), tape.now, [0] * len(starts)
    while playing and tape.now - begin < steps:
        actions = actor.act(playing, tape.history(playing), [seen[episode] for episode in playing])
        now, going_on = tape.advance(), []
        for episode, action in zip(playing, actions, strict=True):
            seen[episode], reward, *over, _ = envs[episode].step(game.action(action))
            tape.actions[now - 1, episode], tape.rewards[now - 1, episode], ends[episode] = action, reward, now
            tape.observations[now, episode] = game.flat(game.observation_space, seen[episode])
            going_on += [] if any(over) else [episode]
        playing = going_on
    return [tape.episode(episode, begin, end) for episode, end in enumerate(ends)]


class _Tape:
    """The rows of several episodes, shape (steps, episodes, ...). Their pasts all end in the row `now`."""

    def __init__(self, game: Environment, pasts: Sequence[Episode | None]) -> None:
        lengths = np.array([len(past.observations) - 1 if past else 0 for past in pasts])
        self.now, self._count = int(lengths.max()), len(pasts)
        self._firsts, shape = self.now - lengths, (self.now + _FIRST_ROOM, len(pasts))
        self.observations, self.actions = (np.zeros((*shape, size)) for size in game.sizes.values())
        self.rewards = np.zeros(shape)
        for episode, past in enumerate(pasts):
            for column, rows in zip(self._columns, past or (), strict=False):
                column[self._firsts[episode] : self.now + 1, episode] = rows

    @property
    def _columns(self) -> Episode:
        return Episode(self.observations, self.actions, self.rewards)

    def history(self, episodes: Sequence[int]) -> History:
        table = Episode(*(column.reshape(-1, *column.shape[2:]) for column in self._columns))
        return History(
            table, self.now * self._count + np.array(episodes), self.now - self._firsts[episodes], self._count
        )

    def advance(self) -> int:
        self.now += 1
        if self.now == len(self.rewards):
            self.observations, self.actions, self.rewards = (
                np.concatenate([each, np.zeros_like(each)]) for each in self._columns
            )
        return self.now

    def episode(self, episode: int, begin: int, end: int) -> Episode:
        observations, actions, rewards = (column[begin : end + 1, episode].copy() for column in self._columns)
        actions[-1], rewards[-1] = actions[-2], 0
        return Episode(observations, actions, rewards)
