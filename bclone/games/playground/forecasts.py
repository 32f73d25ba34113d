"""Teacher-forced vectors: the candidate lives each child's history, and forecasts her choices and her friendships."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bclone.controllers.playground.attraction import feel, new_feelings
from bclone.controllers.playground.choosing import (
    SORTINGS,
    bucket_of,
    preferences_of,
    probability_of,
    sorting_of,
    spread_of,
)
from bclone.controllers.playground.learning import Minds, commit, evaluate, new_minds, situate
from bclone.controllers.playground.space import traits_of
from bclone.games.event_domain import Forecast
from bclone.games.playground.recess import Recess
from bclone.physics.compiler.compiled import Record, inlined, kernel
from bclone.physics.playground.plans import NODES
from bclone.physics.playground.yard import BEGIN, END, FEEL
from bclone.traces.trace import Floats

_KEPT, _TRUST_IN_ANYWHERE = 0.92, 3.0
#: Preferences that lie closer than this count as nearly equal.
NEAR_A_TIE = 0.02
_UNASKED = np.zeros((0, 3))
_BUCKETS = np.array([[sorting >> 2 * option & 3 for option in range(3)] for sorting in range(SORTINGS)])
# Options are alike if they are in the same bucket of the same mix of buckets.
_KINDS = np.unique(np.sort(_BUCKETS) @ [4, 16, 64] + _BUCKETS.T, return_inverse=True)[1].reshape(3, -1).T


def choices(recess: Recess) -> Forecast:
    """Her exact chances for each option."""
    picks, sortings = _sorter(recess)

    def predict(numbers: Floats) -> Floats:
        traits = traits_of(numbers)
        return _probabilities(traits[0]).take(sortings(traits) % SORTINGS, axis=0)

    return Forecast(np.eye(3)[picks], predict)


def leanings(recess: Recess) -> Forecast:
    """As `choices`, but each bucket gets the chance that it had in the recording.

    A candidate who is only partly right is sure of too much, and loses to one who does not learn at all. Here she
    wins, which gives a search a slope to follow.
    """
    picks, sortings = _sorter(recess)

    def predict(numbers: Floats) -> Floats:
        traits = traits_of(numbers)
        traits["adaptation"] = True
        found = sortings(traits) % SORTINGS
        taken = np.bincount(3 * found + picks, minlength=3 * SORTINGS).reshape(-1, 3)
        chosen, shown = (np.bincount(_KINDS.ravel(), each.ravel()) for each in (taken, taken.sum(axis=1).repeat(3)))
        return (chosen / np.maximum(shown, 1))[_KINDS].take(found, axis=0)

    return Forecast(np.eye(3)[picks], predict)


def inklings(recess: Recess, tie: float = NEAR_A_TIE) -> Forecast:
    """She is expected to lean towards each option by how far her preference for it stands out.

    Buckets jump when two preferences cross. These change smoothly with the weights, and a near tie counts for little.
    """
    picks, sortings = _sorter(recess)
    offers = _history(recess)["offers"]
    offered = offers[is_a_choice(offers)][:, None] >> np.arange(3) & 1
    even, recorded = offered / offered.sum(axis=1, keepdims=True), np.eye(3)[picks]

    def predict(numbers: Floats) -> Floats:
        traits, standing = traits_of(numbers), np.zeros(recorded.shape)
        sortings(traits, standing, tie)
        return even + standing * np.vdot(standing, recorded) / (np.vdot(standing, standing) + 1e-12)

    return Forecast(recorded, predict)


def habits(recess: Recess) -> Forecast:
    """She is expected to repeat what she lately chose in the same context.

    This needs the right set of goals, but not their directions or weights, so a search can find one before the other.
    """
    picks, sortings = _sorter(recess)
    log = _history(recess)
    real = is_a_choice(log["offers"])
    children, nodes, offers = log["child"].repeat(4)[real.ravel()], log["nodes"][real], log["offers"][real]

    def predict(numbers: Floats) -> Floats:
        return _repeat(children, sortings(traits_of(numbers)) // SORTINGS, nodes, offers, picks)

    return Forecast(np.eye(3)[picks], predict)


@kernel
def _repeat(children: Any, shelves: Any, nodes: Any, offers: Any, picks: Any) -> Floats:
    probabilities = np.zeros((len(picks), 3))
    lately = np.zeros((shelves.max() + 2 if len(picks) else 0, NODES, 3))
    for index in range(len(picks)):
        if index and children[index] != children[index - 1]:
            lately[:] = 0
        here, anywhere, total = lately[shelves[index], nodes[index]], lately[-1, nodes[index]], 0.0
        usual = anywhere[0] + anywhere[1] + anywhere[2] + 3
        for option in range(3):
            if offers[index] >> option & 1:
                probabilities[index, option] = here[option] + _TRUST_IN_ANYWHERE * (anywhere[option] + 1) / usual
                total += probabilities[index, option]
        for option in range(3):
            probabilities[index, option] /= total
            here[option] = _KEPT * here[option] + (option == picks[index])
            anywhere[option] = _KEPT * anywhere[option] + (option == picks[index])
    return probabilities


def agreement(recess: Recess, candidates: Floats) -> Floats:
    """How far each child picks what each candidate prefers, in buckets. Shape (children in focus, candidates)."""
    picks, sortings = _sorter(recess)
    rows = recess.log[np.isin(recess.log["child"], recess.focus) & (recess.log["what"] == BEGIN)]
    decisions = np.bincount(rows["child"], is_a_choice(rows["offers"]).sum(axis=1))[sorted(recess.focus)].astype(int)
    merit = (_BUCKETS.sum(axis=1) / np.maximum((_BUCKETS > 0).sum(axis=1), 1))[:, None] - _BUCKETS
    totals = [
        np.add.reduceat(merit[sortings(traits_of(each)) % SORTINGS, picks], decisions.cumsum() - decisions)
        for each in candidates
    ]
    return np.transpose(totals) / decisions[:, None]


def is_a_choice(offers: Any) -> Any:
    return offers & (offers - 1) != 0


def _history(recess: Recess) -> Any:
    """Of one child after another."""
    log = recess.log[np.isin(recess.log["child"], recess.focus) & (recess.log["what"] != FEEL)]
    return log[log["child"].argsort(kind="stable")]


def _sorter(recess: Recess) -> tuple[Any, Callable[..., Any]]:
    """What was picked at each real choice, and a function that gives a candidate's shelf times 64 plus her sorting."""
    log = _history(recess)
    picks = log["picks"][is_a_choice(log["offers"])].astype(np.int64)

    def sortings(traits: Any, standing: Floats = _UNASKED, tie: float = 0.0) -> Any:
        found = np.empty(len(picks), np.int64)
        _live(new_minds(traits), log, found, standing, tie)
        return found

    return picks, sortings


@kernel
def _live(minds: Minds, log: Any, sortings: Any, standing: Floats, tie: float) -> None:
    """One mind serves for each child in turn."""
    blank, count = minds.state.copy(), 0
    for index in range(len(log)):
        row = log[index]
        if index and row.child != log[index - 1].child:
            minds.state[0], minds.keys[:] = blank[0], 0
            minds.markers[0, 0].view(np.int64)[:] = 0
        if row.what == END:
            evaluate(minds, 0, row, log)
            continue
        situate(minds, 0, row)
        if row.what == BEGIN:
            commit(minds, 0, row, index)
            for step in range(row.steps):
                if row.offers[step] & (row.offers[step] - 1):
                    sorting = sorting_of(minds, 0, row.nodes[step], row.offers[step])
                    sortings[count] = SORTINGS * minds.state[0].shelf + sorting
                    if len(standing):
                        _stand_out(
                            preferences_of(minds, 0, row.nodes[step], row.offers[step]),
                            row.offers[step],
                            standing,
                            count,
                            tie,
                        )
                    count += 1


@inlined
def _stand_out(preferences: tuple[float, float, float], offer: int, standing: Floats, row: int, tie: float) -> None:
    """Each offered option's distance from their mean, in deviations, and less where they nearly tie."""
    mean, deviation = spread_of(preferences, offer)
    for option in range(3):
        standing[row, option] = (offer >> option & 1) * (preferences[option] - mean) / (deviation + tie)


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
        return _categories(traits_of(numbers)[0], new_feelings(len(recess.cast.children)), log)

    return Forecast(np.eye(3)[log["category"]], predict)


@kernel
def _categories(traits: Record, feelings: Any, log: Any) -> Floats:
    found = np.zeros((len(log), 3))
    for index in range(len(log)):
        found[index, feel(traits, feelings, log[index])] = 1
    return found
