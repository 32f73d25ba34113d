"""Playing episodes side by side, so that a model that acts on batches is called once a step for all of them."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.gym.history import Episode, History, Rows
from bclone.controllers.parameters import Params
from bclone.games.gym.actors import Actor
from bclone.games.gym.environment import Environment
from bclone.games.gym.worlds import Singles, Start, Vectors
from bclone.traces.errors import InputWarning
from bclone.traces.trace import Floats

#: How many episodes are played at once: as a rule, and at most.
SIDE_BY_SIDE, MOST_TOGETHER = 32, 512
#: A game that can end by itself may go on for this many times as long as the recordings.
PATIENCE = 10
_MOST_STEPS, _FIRST_ROOM = 100_000, 64
# Well short of the largest single-precision number.
_OUT_OF_CONTROL = 1e30


class Rules(NamedTuple):
    steps: int = _MOST_STEPS
    #: For a game that says when it is won: short of that, it goes on past the conditions' `most_steps`.
    patient: bool = False
    together: int = SIDE_BY_SIDE
    #: Whether the game's vector form may play, although no episode then follows from its own seed alone.
    in_vectors: bool = False


class Played(NamedTuple):
    episode: Episode
    #: The last `is_success`, if the game gave one.
    won: bool | None


def play_episodes(
    game: Environment, agent: Agent, params: Sequence[Params], starts: Sequence[Start], rules: Rules
) -> list[Played]:
    """Each start has its own parameters. Equal ones are cheapest as the same object, side by side."""
    # An environment may be dear to make, and only a distribution gains by company.
    size = rules.together if agent.distribution else 1
    shares = (slice(first, first + size) for first in range(0, len(starts), size))
    with np.errstate(over="ignore", invalid="ignore"):
        return [each for share in shares for each in _side_by_side(game, agent, params[share], starts[share], rules)]


def _side_by_side(
    game: Environment, agent: Agent, params: Sequence[Params], starts: Sequence[Start], rules: Rules
) -> list[Played]:
    world = (Vectors.of(game, starts) if rules.in_vectors else None) or Singles(game, starts)
    actor = Actor(game, agent, params, [start.agent_seed for start in starts])
    pasts = [start.past if game.restore and not agent.policy else None for start in starts]
    for episode, past in enumerate(pasts):
        if past and agent.controller and len(past.observations) > 1:
            actor.catch_up(episode, History._of([past], game.dt))
    tape = _Tape(game, pasts)
    tape.observations[tape.now] = world.firsts
    playing, begin, played = np.arange(len(starts)), tape.now, dict[int, Played]()
    limits = np.array([min(start.conditions.most_steps or rules.steps, rules.steps) for start in starts])
    seen, soonest = world.seen, limits.min()
    while len(playing):
        actions = actor.act(playing, tape.history(playing), seen)
        now, (observations, rewards, over) = tape.advance(), world.step(playing, actions)
        wild = None
        if not np.abs(observations).max() + np.abs(rewards).max() < _OUT_OF_CONTROL:
            wild = ~(np.abs(observations).max(axis=1) + np.abs(rewards) < _OUT_OF_CONTROL)
            observations, rewards, over = _capped(observations), _capped(rewards), over | wild
        tape.actions[now - 1, playing], tape.rewards[now - 1, playing] = actions, rewards
        tape.observations[now, playing], seen, steps = observations, world.seen, now - begin
        if steps < soonest and not over.any():
            continue
        for row in np.flatnonzero(over | (steps >= limits[playing])).tolist():
            episode, won = int(playing[row]), world.success(playing, row)
            won = won and not (wild is not None and wild[row])
            if over[row] or won or not rules.patient or steps >= min(PATIENCE * limits[episode], rules.steps):
                over[row], played[episode] = True, Played(tape.episode(episode, begin, now), won)
        playing, seen = playing[~over], [each for each, done in zip(seen, over, strict=False) if not done]
    if tape.now - begin == _MOST_STEPS:
        problem = f"An episode was stopped after {_MOST_STEPS:,} steps. Give the game a limit, as max_episode_steps."
        warnings.warn(problem, InputWarning, stacklevel=2)
    return [played[episode] for episode in range(len(starts))]


def _capped(values: Floats) -> Floats:
    """The last row of an episode that is ended because its numbers are about to overflow."""
    return np.nan_to_num(np.asarray(values, float), nan=-_OUT_OF_CONTROL).clip(-_OUT_OF_CONTROL, _OUT_OF_CONTROL)


class _Tape:
    """The rows of several episodes, shape (steps, episodes, ...). Their pasts all end in the row `now`."""

    def __init__(self, game: Environment, pasts: Sequence[Episode | None]) -> None:
        lengths = np.array([len(past.observations) - 1 if past else 0 for past in pasts])
        self.now, self._count, self._dt = int(lengths.max()), len(pasts), game.dt
        self._firsts, shape = self.now - lengths, (self.now + _FIRST_ROOM, len(pasts))
        self.observations, self.actions = (np.zeros((*shape, size)) for size in game.sizes.values())
        self.rewards = np.zeros(shape)
        for episode, past in enumerate(pasts):
            for column, rows in zip(self._columns, past or (), strict=False):
                column[self._firsts[episode] : self.now + 1, episode] = rows

    @property
    def _columns(self) -> Episode:
        return Episode(self.observations, self.actions, self.rewards)

    def history(self, episodes: Rows) -> History:
        table = Episode(*(column.reshape(-1, *column.shape[2:]) for column in self._columns))
        return History(
            table, self.now * self._count + episodes, self.now - self._firsts[episodes], self._count, self._dt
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
