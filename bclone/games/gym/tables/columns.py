"""What each column of a table holds, from the names that researchers give them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bclone.core.recordings.labels import LABELS, NUMBERED, label_key
from bclone.games.gym.tables.sheet import ACTION, Sheet, listed
from bclone.traces.errors import unknown
from bclone.traces.reading.labels import plain

_TRIAL = "trial" + NUMBERED
_STEP = ("step" + NUMBERED, "t", "time_?step", "frame" + NUMBERED)
_TIME = "(time|timestamp|t)(_(s|sec|seconds|ms))?|seconds"
_SUCCESS, _RESULT = "(info_)?(is_)?success(ful)?|succeeded|won|win", "outcome|result"
_PASSED_OVER = re.compile(rf"|unnamed_\d+|index|{_TIME}|{_TRIAL}|{'|'.join(_STEP)}|rt|info\w*|next_\w+|return|seed")
_ENDING = re.compile(r"dones?|terminat\w+|terminals?|truncat\w+|timeouts?")


class Wanted(NamedTuple):
    """What the game needs of a table, and what the user said of its columns."""

    #: Of the game's observations. Columns with just these names are taken in this order.
    names: Sequence[str]
    #: How many columns an observation takes.
    width: int
    #: The keyword arguments of the environment.
    keywords: Sequence[str] = ()
    dt: float = 0.1
    observations: Sequence[str] | None = None
    conditions: Sequence[str] | None = None
    #: Columns to keep as labels, whatever their names.
    by: Sequence[str] = ()


class Columns:
    """The names of the columns that hold each thing.

    Attributes:
        labels, conditions: From a trace's key, or the environment's keyword, to its column.
        order: Puts the steps of an episode in order. It may be `time`.
        spare: Those with no meaning here.
    """

    def __init__(self, sheet: Sheet, wanted: Wanted) -> None:
        self._sheet = sheet
        self.actions = self._actions()
        self.endings = [name for name in sheet.names if _ENDING.fullmatch(name)]
        self.reward, self.time = self._first("rewards?", "feedback"), self._first(_TIME)
        self.labels = {key: found for key, words in LABELS.items() if (found := self._first(*words))}
        self.order = self._order()
        self.outcome = self._first(_SUCCESS, _RESULT)
        self._add_labels(wanted)
        taken = {*self.labels.values(), *self.endings, self.reward}
        candidates = [n for n in sheet.names if not (n in taken or ACTION.fullmatch(n) or _PASSED_OVER.fullmatch(n))]
        self.conditions = self._conditions(wanted, candidates)
        self.observations = self._observations(wanted, candidates)
        if self.outcome in self.observations:
            self.outcome = None
        if wanted.conditions is None:
            # A keyword such as `target` may only say where an observation of that name starts.
            moving = [name for name in self.observations if not self.lasts(name)]
            self.conditions = {key: name for key, name in self.conditions.items() if name not in moving}
        known = {*self.observations, *self.conditions.values(), self.outcome}
        self.spare = [name for name in candidates if name not in known]

    def lasts(self, name: str) -> bool:
        """Whether a column mostly keeps its value from one row to the next."""
        cells = np.array(self._sheet.cells(name))
        return 2 * (cells[1:] == cells[:-1]).sum() >= len(cells)

    def _actions(self) -> list[str]:
        """One column, or several in the order of their numbers. `action` goes before its synonyms."""
        found = [match for name in self._sheet.names if (match := ACTION.fullmatch(name))]
        if not found:
            raise self._sheet.error(f"there is no column 'action'. The header has: {listed(self._sheet.names)}.")
        own = [match for match in found if match[1].startswith("action")] or found
        single = [match[0] for match in own if not match[2]]
        return single[:1] or [match[0] for match in sorted(own, key=lambda match: int(match[2].strip("_")))]

    def _order(self) -> str | None:
        """A trial is a whole episode in a task of movement, and one step in a task of choices."""
        step, trial = self._first(*_STEP), self._first(_TRIAL)
        clock = step or self.time
        if trial and (
            self.lasts(trial) or (clock and self._recur(clock) and self._recur(trial, *self.labels.values()))
        ):
            self.labels["trial" if "episode" in self.labels else "episode"] = trial
        elif trial:
            return step or trial
        if step or not self.time:
            return step
        # Times that go up and down are those of reactions, and no clock.
        rising = np.diff(self._sheet.loose_numbers(self.time)) >= 0
        return self.time if trial or abs(rising.sum() - len(rising) / 2) > 0.3 * len(rising) else None

    def _recur(self, *names: str) -> bool:
        """Whether each combination of these columns' values has two rows or more, on average."""
        return 2 * len(set(zip(*map(self._sheet.cells, names), strict=True))) <= len(self._sheet.rows)

    def _add_labels(self, wanted: Wanted) -> None:
        """The first of the user's own labels names the people, if no other column does."""
        keywords = set(map(plain, wanted.keywords))
        for name in map(plain, wanted.by):
            alias = name not in self._sheet.names and label_key(name) in self.labels
            if not (alias or name in (*self.labels.values(), *keywords, self.outcome)):
                (self.labels[name],) = self._require([name])
                self.labels.setdefault("player", name)

    def _conditions(self, wanted: Wanted, free: list[str]) -> dict[str, str]:
        keywords = {prefix + plain(keyword): keyword for keyword in wanted.keywords for prefix in ("condition_", "")}
        if wanted.conditions is None:
            return {keywords[name]: name for name in (*free, *self.labels.values()) if name in keywords}
        names = self._require(wanted.conditions)
        if strange := next((name for name in names if name not in keywords), None):
            raise self._sheet.error(
                f"the environment takes no keyword argument '{strange}', so that is no condition. It takes: "
                f"{listed(wanted.keywords)}. Rename the column, or add the argument."
            )
        return {keywords[name]: name for name in names}

    def _observations(self, wanted: Wanted, candidates: list[str]) -> list[str]:
        others = [name for name in candidates if name not in (*self.conditions.values(), self.outcome)]
        numbered = [name for name in others if re.fullmatch(r"(obs\w*?|state)_?\d+", name)]
        if wanted.observations is not None:
            others = self._require(wanted.observations)
        elif set(map(plain, wanted.names)) <= set(self._sheet.names):
            others = list(map(plain, wanted.names))
        elif len(numbered) == wanted.width:
            others = sorted(numbered, key=lambda name: int(re.sub(r"\D", "", name)))
        elif len(others) < wanted.width == len(candidates):
            others = candidates
        elif len(others) < wanted.width == len(unjudged := [name for name in candidates if name != self.outcome]):
            others = unjudged
        elif len(others) > wanted.width:
            others = [name for name in others if np.isfinite(self._sheet.loose_numbers(name)).any()]
            moving = [name for name in others if not self.lasts(name)]
            others = moving if len(moving) == wanted.width else others
        if len(others) != wanted.width:
            raise self._sheet.error(
                f"an observation of this game takes {wanted.width} columns, and there are {len(others)}: "
                f"{listed(others)}. Name them in the game's order, with 'bclone import --observations' or, in Python, "
                "with observations=."
            )
        return others

    def _require(self, names: Sequence[str]) -> list[str]:
        if missing := next((name for name in names if plain(name) not in self._sheet.names), None):
            raise unknown("column", missing, self._sheet.names, self._sheet.source)
        return list(map(plain, names))

    def _first(self, *patterns: str) -> str | None:
        return next((name for pattern in patterns for name in self._sheet.names if re.fullmatch(pattern, name)), None)
