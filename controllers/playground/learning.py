"""Somatic markers: a preference for each option in each context. It reads only the log, so it can follow any child."""

import math
from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.playground.goals import FULL, TO_MY_FACE, appraise
from bclone.physics.compiler.compiled import Record, inlined, outlined
from bclone.physics.playground.plans import (
    AGREE,
    ENEMY,
    FRIEND,
    INSULT,
    LISTEN,
    NODES,
    SELF,
    paths_beneath,
    without_suffix,
)
from bclone.physics.playground.yard import ENDING

#: Buckets are blind to scale, so this cancels out, and is no parameter.
BETA = 0.2
#: The shelf of the preferences that know no context.
ANY_CONTEXT = 0

_LONGEST_MEMORY = 12
# Past this many contexts, further ones share the last shelf. The thesis's largest case has 729.
SHELVES, _KEYS = 2048, 4096
_MINE_REJECTED, _I_REJECTED = 5.0, 2.0
MIND = np.dtype(
    [(name, np.float64) for name in ("reference", "joy", "sorrow", "reward", "before")]
    + [(name, np.int64) for name in ("felt_at", "evaluations", "shelves", "shelf")]
    + [("tally", np.float64, 4), ("history", np.float64, (_LONGEST_MEMORY, 4))]
    # For her own activity, and for listening: the shelf on which it was chosen, and its row.
    + [("chosen_on", np.int64, 2), ("chosen_in", np.int64, 2)]
)
_MARKER = np.dtype([("preference", np.float64), ("uses", np.int64)])


class Minds(NamedTuple):
    """The first axis is the child. A shelf holds the markers of one context; `keys` finds it, by hashing."""

    traits: Any
    state: Any
    keys: Any
    markers: Any


def new_minds(traits: Any) -> Minds:
    state = np.zeros(len(traits), MIND)
    state["reference"] = traits["first_reference"]
    keys = np.zeros((len(traits), _KEYS, 2), np.int32)
    # Most shelves are never used, and `_shelf_of` clears each that is.
    contexts = 3 ** int((np.count_nonzero(traits["aims"], axis=1) * traits["context"]).max())
    markers = np.empty((len(traits), min(1 + contexts, SHELVES), NODES, 3), _MARKER)
    markers[:, ANY_CONTEXT] = 0
    return Minds(traits, state, keys, markers)


@inlined
def happiness_of(traits: Record, mind: Record, tick: int) -> float:
    if tick > mind.felt_at:
        fading = math.exp(-traits.joy_decay * (tick - mind.felt_at))
        mind.joy *= fading
        mind.sorrow *= (
            fading
            if traits.sorrow_decay == traits.joy_decay
            else math.exp(-traits.sorrow_decay * (tick - mind.felt_at))
        )
        mind.felt_at = tick
    return min(max(mind.joy - mind.sorrow, -1.0), 1.0)


@inlined
def situate(minds: Minds, child: int, row: Record) -> None:
    """Before a choice, or just before an activity takes effect."""
    traits, mind = minds.traits[child], minds.state[child]
    if row.what != ENDING or traits.own_credit:
        mind.before, context = appraise(traits, row, mind.tally, happiness_of(traits, mind, row.tick))
        if row.what != ENDING:
            mind.shelf = _shelf_of(minds, child, context) if traits.context else ANY_CONTEXT


@inlined
def _shelf_of(minds: Minds, child: int, context: int) -> int:
    keys, mind, place = minds.keys, minds.state[child], context * 2654435761 // 1024 % _KEYS
    while keys[child, place, 0] != context and keys[child, place, 0]:
        place = (place + 1) % _KEYS
    if not keys[child, place, 0]:
        if mind.shelves == SHELVES - 1:
            return SHELVES - 1
        mind.shelves += 1
        keys[child, place, 0], keys[child, place, 1] = context, mind.shelves
        for node in range(NODES):
            for option in range(3):
                marker = minds.markers[child, mind.shelves, node, option]
                marker.preference, marker.uses = 0.0, 0
    return keys[child, place, 1]


@inlined
def commit(minds: Minds, child: int, row: Record, index: int) -> None:
    """She has made the choices of this row, whose place in the log is `index`."""
    mind, listening = minds.state[child], int(row.activity == LISTEN)
    mind.chosen_on[listening], mind.chosen_in[listening] = mind.shelf, index


@outlined
def evaluate(minds: Minds, child: int, row: Record, log: Any) -> float:
    """Learn from an activity that has ended. Gives its reward."""
    traits, mind, listening = minds.traits[child], minds.state[child], int(row.activity == LISTEN)
    remember(traits, mind, row)
    reward = appraise(traits, row, mind.tally, happiness_of(traits, mind, row.tick))[0]
    change = BETA * (reward - (mind.before if traits.own_credit else mind.reference))
    chosen, shelf = log[mind.chosen_in[listening]], mind.chosen_on[listening]
    for step in range(chosen.steps):
        node, pick = chosen.nodes[step], chosen.picks[step]
        share = change / paths_beneath(node, pick) if traits.path_division else change
        _mark(minds.markers[child, ANY_CONTEXT, without_suffix(node), pick], share)
        if shelf != ANY_CONTEXT:
            _mark(minds.markers[child, shelf, node, pick], share)
    mind.reference += traits.alpha * (reward - mind.reference)
    joy, sorrow = traits.joy_uptake * reward, -traits.sorrow_uptake * reward
    mind.joy += joy * (joy > traits.joy_threshold)
    mind.sorrow += sorrow * (sorrow > traits.sorrow_threshold)
    mind.reward, mind.evaluations = reward, mind.evaluations + 1
    return reward


@inlined
def _mark(marker: Record, change: float) -> None:
    marker.preference, marker.uses = marker.preference + change, marker.uses + 1


@inlined
def remember(traits: Record, mind: Record, row: Record) -> None:
    """Tally the insults of her last few activities."""
    worth = 0.0
    if (row.activity == INSULT or row.activity == LISTEN) and row.about != SELF:
        worth = FULL if row.manner == AGREE else _MINE_REJECTED if row.activity == INSULT else _I_REJECTED
    news = worth, worth * (row.about == FRIEND), worth * (row.about == ENEMY), FULL * (row.about == SELF)
    oldest, kept = mind.evaluations % int(traits.memory), 0.5 ** (1 / traits.half_life) if traits.half_life else 0.0
    for kind in range(TO_MY_FACE + 1):
        if traits.half_life:
            mind.tally[kind] = kept * mind.tally[kind] + (1 - kept) * traits.memory * news[kind]
        else:
            mind.tally[kind] += news[kind] - mind.history[oldest, kind]
            mind.history[oldest, kind] = news[kind]
