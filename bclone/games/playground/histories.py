"""What the cloned children went through, laid out once for all the candidates of a fit.

How well a goal is met depends on nothing of a candidate but her memory, so many candidates share it.
"""

from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from bclone.controllers.playground.learning import ANY_CONTEXT, MIND
from bclone.games.playground import passes
from bclone.games.playground.passes import HAPPY, STEP, Moments
from bclone.games.playground.recess import Recess
from bclone.physics.compiler.compiled import Record
from bclone.physics.playground.plans import LISTEN
from bclone.physics.playground.yard import BEGIN, END, FEEL
from bclone.traces.trace import Floats

_KEPT = 2
_SPAN = np.dtype([("memory", float), ("half_life", float)])


def is_a_choice(offers: Any) -> Any:
    return offers & (offers - 1) != 0


class History:
    """`children`, `nodes`, `offers` and `picks` have an entry for each real choice, of one child after another."""

    def __init__(self, recess: Recess) -> None:
        self._log = recess.log
        own = np.flatnonzero(np.isin(self._log["child"], recess.focus) & (self._log["what"] != FEEL))
        self._own = own[self._log["child"][own].argsort(kind="stable")]
        log = self._log.take(self._own)
        begins, ends = self._rows = [np.flatnonzero(log["what"] == what) for what in (BEGIN, END)]
        self._begins, self._ends = (_moments(log, rows, ends) for rows in self._rows)
        begun = log[begins]
        begin, step = np.nonzero(np.arange(4) < begun["steps"][:, None])
        self._steps = steps = np.zeros(len(begin), STEP)
        steps["begin"], steps["end"], steps["child"] = begin, _ends_of(begun, log[ends])[begin], begun["child"][begin]
        for name in ("node", "pick", "offer"):
            steps[name] = begun[f"{name}s"][begin, step]
        real = is_a_choice(steps["offer"])
        steps["choice"] = real.cumsum() - real
        self.children, self.nodes, self.offers, self.picks, self._begun_at = (
            steps[name][real] for name in ("child", "node", "offer", "pick", "begin")
        )
        offered = self.offers[:, None] >> np.arange(3) & 1
        #: The picks as one-hot rows, and the chances of a child to whom all options are alike.
        self.recorded, self.even = np.eye(3)[self.picks], offered / offered.sum(axis=1, keepdims=True)
        self._levels, self._contexts = lru_cache(_KEPT)(self._find_levels), lru_cache(_KEPT)(self._find_contexts)

    def shelves(self, traits: Record) -> Any:
        """On which she would have made each choice."""
        moods = self._learning(traits)[1] if traits["aims"][HAPPY] else np.zeros((0, 2))
        return self._shelves(traits, moods)[self._begun_at]

    def preferences(self, traits: Record) -> Floats:
        """For the options of each choice, shape (choices, 3)."""
        changes, moods = self._learning(traits)
        return passes.prefer(traits, self._steps, self._shelves(traits, moods), changes)[: len(self.picks)]

    def _learning(self, traits: Record) -> tuple[Floats, Floats]:
        _, after, *before = self._levels(traits["memory"], traits["half_life"], traits["own_credit"])
        rewards = passes.appraise(traits, after)
        return passes.learn(traits, self._ends, passes.appraise(traits, *before) if before else rewards, rewards)

    def _shelves(self, traits: Record, moods: Floats) -> Any:
        if not traits["context"]:
            return np.full(len(self._begins.last), ANY_CONTEXT, np.uint16)
        recall = traits["memory"], traits["half_life"], traits["own_credit"]
        contexts = self._contexts(recall, tuple(traits["aims"][:HAPPY]), traits["level_threshold"])
        return passes.shelve(traits, self._begins, contexts, moods)

    def _find_levels(self, memory: float, half_life: float, own_credit: float) -> list[Floats]:
        """At each beginning, at each end, and with `own_credit` just before each end. Shape (goals, rows)."""
        minds, (begins, ends) = np.zeros(self._log["child"].max(initial=0) + 1, MIND), self._rows
        levels = passes.find_levels(np.array([(memory, half_life)], _SPAN)[0], minds, self._log.take(self._own))
        return [levels.take(rows, axis=1) for rows in (begins, ends, ends - 1)[: 3 if own_credit else 2]]

    def _find_contexts(self, recall: tuple[float, ...], aims: tuple[float, ...], threshold: float) -> Any:
        return passes.find_contexts(np.array(aims), threshold, self._levels(*recall)[0])


_HISTORIES: WeakKeyDictionary[Recess, History] = WeakKeyDictionary()


def history_of(recess: Recess) -> History:
    """Of a run that is over."""
    if recess not in _HISTORIES:
        _HISTORIES[recess] = History(recess)
    return _HISTORIES[recess]


def _moments(log: Any, rows: Any, ends: Any) -> Moments:
    last = np.searchsorted(ends, rows) - 1
    then = log[np.append(ends, 0)[last]]
    known = (last >= 0) & (then["child"] == log["child"][rows])
    gaps = np.where(known, log["tick"][rows] - then["tick"], 0).astype(np.uint8)
    return Moments(log["child"][rows], np.where(known, last, len(ends)).astype(np.uint32), gaps)


def _ends_of(begun: Any, ended: Any) -> Any:
    """She does one thing at a time, and listens to one child at a time. The last may never have ended."""
    found = np.full(len(begun), len(ended))
    began_as, ended_as = (2 * rows["child"] + (rows["activity"] == LISTEN) for rows in (begun, ended))
    for kind in np.unique(ended_as):
        ends = np.flatnonzero(ended_as == kind)
        found[np.flatnonzero(began_as == kind)[: len(ends)]] = ends
    return found
