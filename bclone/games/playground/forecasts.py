"""Teacher-forced vectors: from each child's history, the candidate forecasts her choices and her friendships."""

from typing import Any

import numpy as np

from bclone.controllers.playground.attraction import feel, new_feelings
from bclone.controllers.playground.choosing import SORTINGS, bucket_of, probability_of, sort_options, spread_of
from bclone.controllers.playground.space import traits_of
from bclone.games.event_domain import Forecast
from bclone.games.playground.histories import History, history_of
from bclone.games.playground.recess import Recess
from bclone.physics.compiler.compiled import Record, kernel, outlined
from bclone.physics.playground.plans import NODES
from bclone.physics.playground.yard import FEEL
from bclone.traces.trace import Floats

_KEPT, _TRUST_IN_ANYWHERE = 0.92, 3.0
#: Preferences that lie closer than this count as nearly equal.
NEAR_A_TIE = 0.02
_BUCKETS = np.array([[sorting >> 2 * option & 3 for option in range(3)] for sorting in range(SORTINGS)])
# Options are alike if they are in the same bucket of the same mix of buckets.
_KINDS = np.unique(np.sort(_BUCKETS) @ [4, 16, 64] + _BUCKETS.T, return_inverse=True)[1].reshape(3, -1).T


def choices(recess: Recess) -> Forecast:
    """Her exact chances for each option."""
    history = history_of(recess)

    def predict(numbers: Floats) -> Floats:
        traits = traits_of(numbers)[0]
        return _probabilities(traits).take(_sortings(history, traits, traits["adaptation"]), axis=0)

    return Forecast(history.recorded, predict)


def leanings(recess: Recess) -> Forecast:
    """As `choices`, but each bucket gets the chance that it had in the recording.

    A candidate who is only partly right is sure of too much, and loses to one who does not learn at all. Here she
    wins, which gives a search a slope to follow.
    """
    history = history_of(recess)

    def predict(numbers: Floats) -> Floats:
        found = _sortings(history, traits_of(numbers)[0])
        taken = np.bincount(3 * found + history.picks, minlength=3 * SORTINGS).reshape(-1, 3)
        chosen, shown = (np.bincount(_KINDS.ravel(), each.ravel()) for each in (taken, taken.sum(axis=1).repeat(3)))
        return (chosen / np.maximum(shown, 1))[_KINDS].take(found, axis=0)

    return Forecast(history.recorded, predict)


def inklings(recess: Recess, tie: float = NEAR_A_TIE) -> Forecast:
    """She is expected to lean towards each option by how far her preference for it stands out.

    Buckets jump when two preferences cross. These change smoothly with the weights, and a near tie counts for little.
    """
    history = history_of(recess)

    def predict(numbers: Floats) -> Floats:
        standing = history.preferences(traits_of(numbers)[0])
        _stand_out(standing, history.offers, tie)
        standing *= np.vdot(standing, history.recorded) / (np.vdot(standing, standing) + 1e-12)
        return np.add(standing, history.even, out=standing)

    return Forecast(history.recorded, predict)


def habits(recess: Recess) -> Forecast:
    """She is expected to repeat what she lately chose in the same context.

    This needs the right set of goals, but not their directions or weights, so a search can find one before the other.
    """
    history = history_of(recess)

    def predict(numbers: Floats) -> Floats:
        shelves = history.shelves(traits_of(numbers)[0])
        lately = np.empty((shelves.max(initial=0) + 2, NODES, 3))
        return _repeat(history.children, shelves, history.nodes, history.offers, history.picks, lately)

    return Forecast(history.recorded, predict)


@kernel
def _repeat(children: Any, shelves: Any, nodes: Any, offers: Any, picks: Any, lately: Floats) -> Floats:
    """The last shelf of `lately` is for any context."""
    probabilities, anywhere = np.empty((len(picks), 3)), len(lately) - 1
    for index in range(len(picks)):
        if not index or children[index] != children[index - 1]:
            lately.fill(0.0)
        here, node, total = shelves[index], nodes[index], 0.0
        trust = _TRUST_IN_ANYWHERE / (
            lately[anywhere, node, 0] + lately[anywhere, node, 1] + lately[anywhere, node, 2] + 3
        )
        for option in range(3):
            there, everywhere, picked = (
                lately[here, node, option],
                lately[anywhere, node, option],
                option == picks[index],
            )
            probabilities[index, option] = (offers[index] >> option & 1) * (there + trust * (everywhere + 1))
            total += probabilities[index, option]
            lately[here, node, option] = _KEPT * there + picked
            lately[anywhere, node, option] = _KEPT * everywhere + picked
        for option in range(3):
            probabilities[index, option] *= 1 / total
    return probabilities


def agreement(recess: Recess, candidates: Floats) -> Floats:
    """How far each child picks what each candidate prefers, in buckets. Shape (children in focus, candidates)."""
    history = History(recess)
    decisions = np.bincount(history.children)[sorted(recess.focus)]
    merit = (_BUCKETS.sum(axis=1) / np.maximum((_BUCKETS > 0).sum(axis=1), 1))[:, None] - _BUCKETS
    totals = [
        np.add.reduceat(merit[_sortings(history, traits_of(each)[0]), history.picks], decisions.cumsum() - decisions)
        for each in candidates
    ]
    return np.transpose(totals) / decisions[:, None]


def _sortings(history: History, traits: Record, learns: bool = True) -> Any:
    preferences = history.preferences(traits) if learns else np.zeros(history.recorded.shape)
    return _sort(preferences, history.offers, traits["bucket_width"])


@kernel
def _sort(preferences: Floats, offers: Any, width: float) -> Any:
    sortings, flat = np.empty(len(offers), np.int64), preferences.reshape(-1)
    for row in range(len(offers)):
        sortings[row] = sort_options((flat[3 * row], flat[3 * row + 1], flat[3 * row + 2]), offers[row], width)
    return sortings


@kernel
def _stand_out(preferences: Floats, offers: Any, tie: float) -> None:
    """Each offered option becomes its distance from their mean, in deviations, and less where they nearly tie."""
    flat = preferences.reshape(-1)
    for row in range(len(offers)):
        own, offer = (flat[3 * row], flat[3 * row + 1], flat[3 * row + 2]), offers[row]
        mean, deviation = spread_of(own, offer)
        for option in range(3):
            flat[3 * row + option] = (offer >> option & 1) * (own[option] - mean) * (1 / (deviation + tie))


@kernel
def _probabilities(traits: Record) -> Floats:
    probabilities = np.zeros((SORTINGS, 3))
    for sorting in range(SORTINGS):
        for option in range(3):
            if bucket_of(sorting, option):
                probabilities[sorting, option] = probability_of(sorting, option, traits.tau)
    return probabilities


def friendships(recess: Recess) -> Forecast:
    """The category after each insult, against the one that she announced."""
    log = recess.log[np.isin(recess.log["child"], recess.focus) & (recess.log["what"] == FEEL)]

    def predict(numbers: Floats) -> Floats:
        found = np.zeros((len(log), 3))
        _categorise(traits_of(numbers)[0], new_feelings(len(recess.cast.children)), log, found)
        return found

    return Forecast(np.eye(3)[log["category"]], predict)


@outlined
def _categorise(traits: Record, feelings: Any, log: Any, found: Floats) -> None:
    for index in range(len(log)):
        found[index, feel(traits, feelings, log[index])] = 1
