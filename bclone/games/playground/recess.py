"""A run in progress. Each child is played by her own mind, or by orders from outside."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.playground.attraction import feel, new_feelings
from bclone.controllers.playground.choosing import choose
from bclone.controllers.playground.learning import Minds, commit, evaluate, new_minds, situate
from bclone.controllers.playground.space import EXTENDED, traits_of
from bclone.core.seeds import derive
from bclone.games.playground.casts import Cast
from bclone.physics.compiler.compiled import Record, outlined
from bclone.physics.compiler.rng import branch, uniform
from bclone.physics.playground import plans, world
from bclone.physics.playground.plans import GOSSIP, INSULT, LEAST_LIKED, LISTEN, MOVE, NEUTRAL, SELF, WAIT
from bclone.physics.playground.yard import (
    AS_LISTENER,
    AS_SPEAKER,
    BEGIN,
    BY_HEARSAY,
    ENDING,
    NOBODY,
    Yard,
    new_yard,
    note,
    offered,
)
from bclone.traces.trace import Floats

#: An announcement has the activity `ANNOUNCE`, and its category as the manner.
ORDER = np.dtype([(name, np.int64) for name in ("child", "activity", "manner", "target", "subject")])
ANNOUNCE = LISTEN + 1
NO_ORDERS = np.zeros(0, ORDER)


class _Players(NamedTuple):
    minds: Minds
    feelings: Any
    seed: int
    #: For each child, whether she follows orders. If all do, their announcements come as orders too.
    ordered: Any
    all_ordered: bool
    #: For each row of the log: the reward of an activity that ends, and the context of one that begins.
    rewards: Floats
    shelves: Any


@dataclass(eq=False)
class Recess:
    """One game of the playground, as it is played or was recorded.

    Attributes:
        world_seed: Fixes where the children start and how long activities last, and says nothing of their minds.
        focus: The children who are cloned.
    """

    cast: Cast
    world_seed: int
    focus: list[int] = field(default_factory=list)
    players: _Players | None = None

    def __post_init__(self) -> None:
        cast = self.cast
        self.yard = new_yard(len(cast.children), cast.width, cast.height, cast.ticks, self.world_seed)
        self.focus = self.focus or [index for index, child in enumerate(cast.children) if not child.personality]

    @property
    def tick(self) -> int:
        return int(self.yard.clock[0]["tick"])

    @property
    def log(self) -> Any:
        return self.yard.log[: self.yard.clock[0]["rows"]]

    def enlist(self, numbers: Floats, seed: int, ordered: list[int] | None = None) -> "Recess":
        """Give minds to the children. Those without a personality get `numbers`."""
        own = {name: EXTENDED.space.numbers(self.cast.params_of(name)) for name in self.cast.personalities}
        traits = np.concatenate([traits_of(own.get(child.personality or "", numbers)) for child in self.cast.children])
        flags = np.isin(np.arange(len(traits)), ordered or [])
        minds, rewards = new_minds(traits), np.zeros(len(self.yard.log))
        self.players = _Players(
            minds,
            new_feelings(len(traits)),
            derive(seed, "choices"),
            flags,
            bool(flags.all()),
            rewards,
            np.zeros(len(rewards), np.int16),
        )
        return self

    def go(self, until: int | None = None, orders: Any = NO_ORDERS) -> int:
        """Gives NOBODY, or the child for whom the next order is missing or impossible."""
        assert self.players
        return _go(self.yard, self.players, orders, min(until or self.cast.ticks, self.cast.ticks))

    def closed(self) -> "Recess":
        """It can go no further, and gives up the room that it kept for that, which is most of its memory."""
        assert self.players
        rows, players = len(self.log), self.players
        self.yard = self.yard._replace(log=self.log.take(np.arange(rows)))
        self.players = players._replace(
            minds=players.minds._replace(keys=None, markers=None),
            rewards=players.rewards[:rows].copy(),
            shelves=players.shelves[:rows].copy(),
        )
        return self

    def asked_to_reply(self) -> bool:
        """Whether a stopped run waits for a reply, and not for an activity."""
        return bool(self.yard.children[self.yard.clock[0]["turn"]]["activity"] == INSULT)


@outlined
def _go(yard: Yard, players: _Players, orders: Any, until: int) -> int:
    done = 0
    while True:
        index = world.next_due(yard, until)
        if index == NOBODY:
            return NOBODY
        child = yard.children[index]
        if child.activity == INSULT and players.ordered[child.target]:
            if done == len(orders) or orders[done].child != child.target or orders[done].activity != LISTEN:
                return child.target
            done = _end_activity(yard, players, index, orders, done + 1, orders[done].manner)
        elif child.activity != NOBODY:
            done = _end_activity(yard, players, index, orders, done, NOBODY)
        if players.ordered[index]:
            if done == len(orders) or not _fits(yard, index, orders[done]):
                return index
            order, row = orders[done], _open(yard, players, BEGIN, index)
            world.begin(yard, row, order.activity, order.manner, order.target, order.subject)
            done += 1
        else:
            row = _open(yard, players, BEGIN, index)
            _decide(yard, players, row)
        commit(players.minds, index, row, yard.clock[0].rows - 1)


@outlined
def _fits(yard: Yard, child: int, order: Record) -> bool:
    own = order.child == child and order.activity <= WAIT
    return own and world.is_possible(yard, child, order.activity, order.manner, order.target, order.subject)


@outlined
def _open(yard: Yard, players: _Players, what: int, child: int) -> Record:
    row = note(yard, what, child)
    situate(players.minds, child, row)
    players.shelves[yard.clock[0].rows - 1] = players.minds.state[child].shelf
    return row


@outlined
def _decide(yard: Yard, players: _Players, row: Record) -> None:
    """Each child has her own random number for each choice of each activity."""
    child, minds = row.child, players.minds
    stream, anyone = branch(branch(players.seed, child), yard.children[child].activities), offered(yard, child, NOBODY)
    activity, manner, target, subject = (
        choose(minds, child, plans.ACTIVITY, 0b111, uniform(stream, 0)),
        0,
        NOBODY,
        NOBODY,
    )
    if activity == MOVE:
        manner = choose(minds, child, plans.DIRECTION, 0b11, uniform(stream, 1))
        category = choose(minds, child, plans.WHOM + manner, anyone, uniform(stream, 2))
        target = _anyone_of(yard, child, category, NOBODY, uniform(stream, 3))
    elif activity == INSULT:
        category = choose(minds, child, plans.LISTENER, anyone, uniform(stream, 1))
        target = subject = _anyone_of(yard, child, category, NOBODY, uniform(stream, 2))
        manner = choose(minds, child, plans.WHAT + category, 0b111, uniform(stream, 3))
        if manner == LEAST_LIKED:
            subject = least_liked(players.feelings, child, target, uniform(stream, 4))
        elif manner == GOSSIP:
            about = choose(minds, child, plans.SUBJECT + category, offered(yard, child, target), uniform(stream, 4))
            subject = _anyone_of(yard, child, about, target, uniform(stream, 5))
    world.begin(yard, row, activity, manner, target, subject)


@outlined
def _anyone_of(yard: Yard, child: int, category: int, besides: int, quantile: float) -> int:
    count = 0
    for other in range(len(yard.children)):
        count += other != child and other != besides and yard.categories[child, other] == category
    left = int(quantile * count)
    for other in range(len(yard.children)):
        left -= other != child and other != besides and yard.categories[child, other] == category
        if left < 0:
            return other
    return NOBODY


@outlined
def least_liked(feelings: Any, child: int, besides: int, quantile: float) -> int:
    """Luck decides where the search begins, and so settles ties."""
    found, least = NOBODY, np.inf
    for step in range(len(feelings)):
        other = (int(quantile * len(feelings)) + step) % len(feelings)
        if other != child and other != besides and feelings[child, other].liking < least:
            found, least = other, feelings[child, other].liking
    return found


@outlined
def _end_activity(yard: Yard, players: _Players, index: int, orders: Any, done: int, reply: int) -> int:
    child, about = yard.children[index], NOBODY
    _open(yard, players, ENDING, index)
    world.walk(yard, index)
    if child.activity == INSULT:
        listener, about = child.target, yard.categories[index, child.subject]
        heard, row = world.subject_for(yard, listener, child.subject), _open(yard, players, BEGIN, listener)
        if reply == NOBODY:
            quantile = uniform(branch(branch(players.seed, index), child.activities - 1), 6)
            reply = choose(players.minds, listener, plans.REPLY + heard, 0b11, quantile)
        world.reply(yard, row, index, reply)
        commit(players.minds, listener, row, yard.clock[0].rows - 1)
        first = yard.clock[0].rows
        world.review(yard, index, listener, AS_SPEAKER, SELF if heard == SELF else about, reply, listener)
        world.review(yard, listener, index, AS_LISTENER, heard, reply, index)
        if heard == NEUTRAL:
            world.review(yard, listener, child.subject, BY_HEARSAY, heard, reply, index)
        for place in range(first, yard.clock[0].rows):
            done = _announce(yard, players, yard.log[place], orders, done)
        _evaluate(yard, players, world.end(yard, listener, LISTEN, heard, reply))
    _evaluate(yard, players, world.end(yard, index, child.activity, about, reply))
    child.activity = NOBODY
    return done


@outlined
def _announce(yard: Yard, players: _Players, row: Record, orders: Any, done: int) -> int:
    if not players.all_ordered:
        world.announce(yard, row, feel(players.minds.traits[row.child], players.feelings, row))
    elif done < len(orders):
        order = orders[done]
        if order.activity == ANNOUNCE and order.child == row.child and order.target == row.target:
            world.announce(yard, row, order.manner)
            return done + 1
    return done


@outlined
def _evaluate(yard: Yard, players: _Players, row: Record) -> None:
    players.rewards[yard.clock[0].rows - 1] = evaluate(players.minds, row.child, row, yard.log)
