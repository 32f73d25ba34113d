"""Goals that nobody declared: lasting changes of an attribute, of kinds that recur."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from bclone.controllers.quest.cases import Library
from bclone.controllers.quest.episode import Episode, cut
from bclone.controllers.quest.goals import KINDS, LEAVES, Goal, Type
from bclone.controllers.quest.learning import declared_pair, learn
from bclone.physics.quest.maps import Map
from bclone.physics.quest.world import attributes

_LASTING_TURNS = 5
#: A kind of change is a goal if it lasts in this share of the demonstrations, and in most of the times that it happens.
_SUPPORT, _MOSTLY = 0.2, 0.8
_PLAYER = -1


class Milestone(NamedTuple):
    turn: int
    entity: int
    #: The entity's kind, the attribute, and its new value.
    group: tuple[str, str, Any]
    lasts: bool


def milestones(episodes: Sequence[Episode]) -> list[list[Milestone]]:
    changes = [sorted(_changes(episode), key=lambda each: each.turn) for episode in episodes]
    seen, lasted = (
        Counter(each.group for own in changes for each in own if each.lasts or not only) for only in (False, True)
    )
    support = Counter(group for own in changes for group in {each.group for each in own if each.lasts})
    goals = {
        group
        for group in support
        if support[group] >= max(_SUPPORT * len(episodes), 2) and lasted[group] >= _MOSTLY * seen[group]
    }
    return [[each for each in own if each.lasts and each.group in goals] for own in changes]


def _changes(episode: Episode) -> Iterator[Milestone]:
    """The player's own place and health are attributes like any other."""
    level, turns = episode.level, defaultdict(list)
    shown = [
        {_PLAYER: {"cell": state.hero.cell, "health": state.hero.health}}
        | {index: attributes(level, state, index) for index in range(len(level.entities))}
        for state in episode.states
    ]
    for turn, (before, after) in enumerate(pairwise(shown)):
        for entity, values in after.items():
            for name in (name for name in values if values[name] != before[entity][name]):
                turns[entity, name].append(turn)
    for (entity, name), own in turns.items():
        for turn, following in zip(own, [*own[1:], len(shown) + _LASTING_TURNS], strict=True):
            group = "player" if entity == _PLAYER else level.entities[entity].kind, name, shown[turn + 1][entity][name]
            yield Milestone(turn, entity, group, following - turn >= _LASTING_TURNS)


def learn_undeclared(episodes: Sequence[Episode]) -> Library:
    """The planner can only act on goals that it has procedures for, so each milestone is named after its last input."""
    cuts = []
    for episode, own in zip(episodes, milestones(episodes), strict=True):
        named = (
            (each, kind) for each in own for kind, verb in LEAVES.items() if verb == episode.inputs[each.turn].verb
        )
        # Wearing one thing takes another off, which is not what the input was for.
        cuts.append(
            cut(
                {
                    each.turn: Goal(kind, each.entity)
                    for each, kind in named
                    if each.group[0] in KINDS[kind] and (each.group[2] is False) == (kind == "DROP")
                }
            )
        )
    pairs = Counter(
        declared_pair(episode.level, a.goal, b.goal)
        for episode, own in zip(episodes, cuts, strict=True)
        for a, b in pairwise(own)
    )

    def repeated(level: Map, first: Goal, second: Goal) -> Type | None:
        found = declared_pair(level, first, second)
        return found if pairs[found] >= 2 else None

    return learn(episodes, cuts, repeated)
