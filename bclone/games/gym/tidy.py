"""Episodes from a tidy table: a header, and one row a step."""

import csv
import math
import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bclone.traces.errors import InputError, InputWarning, unknown
from bclone.traces.files import decode, read_bytes
from bclone.traces.reading.cells import SUMMARIES, decimal_mark, number
from bclone.traces.reading.dialect import is_comment, metadata, separator_of
from bclone.traces.reading.workbook import is_workbook, sheets
from bclone.traces.trace import MAX_ROWS, Floats

#: Columns that say whose episode a row belongs to, and which. Their values become the trace's metadata.
_LABELS = {
    "player": ("player", "subject", "subj_idx", "participant", "person", "subject_id", "participant_id", "player_id"),
    "group": ("group",),
    "condition": ("condition",),
    "day": ("day", "date"),
    "session": ("session", "visit"),
    "block": ("block",),
    "run": ("run",),
    "episode": ("episode", "ep", "episode_id", "episode_number", "episode_index", "episode_idx", "episode_no"),
}
_ORDER = ("step", "t", "timestep", "trial", "frame")
_PASSED_OVER = re.compile(r"|unnamed_\d+|index|time|timestamp|rt|info\w*|next_\w+|return")
_ENDING = re.compile(r"dones?|terminat\w+|terminals?|truncat\w+|timeouts?")
_ACTION = re.compile(r"(actions?|choice|response)(_?\d+)?")


class RawEpisode(NamedTuple):
    """As a file gives it. There is one action fewer than observations."""

    observations: Floats
    actions: Floats | None
    rewards: Floats | None
    seed: int | None
    labels: dict[str, str]
    line: int | None = None


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_tidy(path: Path, names: Sequence[str], width: int, chosen: Sequence[str] | None) -> list[RawEpisode] | None:
    """None for one of bclone's own traces.

    Args:
        names: Of the game's observations. Columns with just these names are taken in this order.
        width: How many columns an observation takes.
        chosen: The columns of the observation, if the user named them.
    """
    data = read_bytes(path)
    texts = list(sheets(data, path).values()) if is_workbook(data) else [decode(data, path)]
    head = texts[0].split("\n", 50)[:50] if texts else []
    if not head or "domain" in metadata(head) or any(line.startswith("t,observation_0") for line in head):
        return None
    return [episode for text in texts for episode in _Table(text, path).episodes(names, width, chosen)]


class _Table:
    def __init__(self, text: str, path: Path) -> None:
        if text.count("\n") > MAX_ROWS:
            raise InputError(f"the file has more than {MAX_ROWS:,} rows, which is the limit. Split it.", path)
        lines = [line if not (is_comment(line) or line.startswith("sep=")) else "" for line in text.split("\n")]
        self._path = path
        separator = separator_of(lines[:200]) or " "
        reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
        try:
            rows = [_Row(reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise InputError(f"this is no table: {error}.", path, reader.line_num) from None
        rows = [row for row in rows if sum(map(bool, row.cells)) > 1]
        header, body = _header_and_steps(rows, path)
        self._names, self._rows = list(map(_plain, header.cells)), [row for row in body if row.cells != header.cells]
        if twice := next((name for name in self._names if name and self._names.count(name) > 1), None):
            raise InputError(f"two columns are named '{twice}'.", path, header.line)
        for line, cells in self._rows:
            if any(cells[len(self._names) :]):
                problem = "this row has more cells than the header. If commas are decimal marks too, use semicolons."
                raise InputError(problem, path, line)
            cells += [""] * (len(self._names) - len(cells))
        cells = [cell for row in self._rows[:200] for cell in row.cells]
        self._decimal = decimal_mark(cells) or ("," if separator == ";" else ".")

    def episodes(self, names: Sequence[str], width: int, chosen: Sequence[str] | None) -> Iterator[RawEpisode]:
        labels = {key: found for key, words in _LABELS.items() if (found := self._first_of(words))}
        actions = self._actions()
        order, reward = self._first_of(_ORDER), self._first_of(("reward", "rewards", "feedback"))
        if not actions:
            raise InputError(f"there is no column 'action'. The header has: {self._listed(self._names)}.", self._path)
        others = (name for name in self._names if _ACTION.fullmatch(name) or _ENDING.fullmatch(name))
        used = {*labels.values(), *others, *_ORDER, reward, "seed"}
        observations = self._observations(names, width, chosen, used)
        places = [self._names.index(name) for name in labels.values()]
        by_episode: dict[tuple[str, ...], list[_Row]] = {}
        for row in self._rows:
            if not all(key := tuple(_label(row.cells[place]) for place in places)):
                empty = list(labels.values())[key.index("")]
                raise InputError(f"'{empty}' is empty. Fill it in on every row.", self._path, row.line)
            by_episode.setdefault(key, []).append(row)
        spellings: dict[tuple[str, str], str] = {}
        for key, own in by_episode.items():
            first = zip(labels, key, places, strict=True)
            meta = {name: spellings.setdefault((name, label), own[0].cells[place]) for name, label, place in first}
            for episode in self._split(own, order, actions, "episode" in labels):
                yield self._episode(episode, observations, actions, reward, meta)

    def _actions(self) -> list[str]:
        """One column, or several in the order of their numbers. `action` goes before its synonyms."""
        found = [match for name in self._names if (match := _ACTION.fullmatch(name))]
        own = [match for match in found if match[1].startswith("action")] or found
        plain = [match[0] for match in own if not match[2]]
        return plain[:1] or [match[0] for match in sorted(own, key=lambda match: int(match[2].strip("_")))]

    def _observations(
        self, names: Sequence[str], width: int, chosen: Sequence[str] | None, used: set[str | None]
    ) -> list[str]:
        others = [name for name in self._names if name not in used and not _PASSED_OVER.fullmatch(name)]
        if chosen is not None:
            others = list(map(_plain, chosen))
            if missing := next((name for name in others if name not in self._names), None):
                raise unknown("column", missing, self._names, self._path)
        elif set(map(_plain, names)) <= set(self._names):
            others = list(map(_plain, names))
        elif len(numbered := [name for name in others if re.fullmatch(r"(obs\w*?|state)_?\d+", name)]) == width:
            others = sorted(numbered, key=lambda name: int(re.sub(r"\D", "", name)))
        if len(others) != width:
            raise InputError(
                f"an observation of this game takes {width} columns, and there are {len(others)}: "
                f"{self._listed(others)}. Name them in the game's order with 'bclone import --observations'.",
                self._path,
            )
        return others

    def _split(self, rows: list[_Row], order: str | None, actions: list[str], numbered: bool) -> list[list[_Row]]:
        """An episode ends at a flag or a new seed. One with no number also ends with its actions or its steps."""
        steps = self._numbers(rows, [order])[:, 0] if order else np.arange(len(rows))
        if len(set(steps.tolist())) == len(rows):
            rows = [rows[place] for place in steps.argsort()]
            steps.sort()
        elif numbered or not (np.diff(steps) != 0).all():
            twice = next(row for place, row in enumerate(rows) if steps[place] in steps[:place])
            problem = f"this episode has the same {order} twice. Number the episodes in a column named 'episode'."
            raise InputError(problem, self._path, twice.line)
        idle = np.isnan(self._numbers(rows, actions[:1], gaps=len(rows))[:, 0])
        ended = idle & (not numbered)
        for place in (place for place, name in enumerate(self._names) if _ENDING.fullmatch(name)):
            flagged = np.array([row.cells[place].lower() in ("1", "1.0", "true") for row in rows])
            ended |= flagged & ~np.append(idle[1:], False)
        if "seed" in self._names:
            ended[:-1] |= np.abs(np.diff(self._numbers(rows, ["seed"], gaps=len(rows))[:, 0])) > 0
        cuts = [0, *(np.flatnonzero(ended[:-1] | (np.diff(steps) <= 0)) + 1).tolist(), len(rows)]
        return [rows[first:last] for first, last in pairwise(cuts)]

    def _episode(
        self, rows: list[_Row], observations: list[str], actions: list[str], reward: str | None, labels: dict[str, str]
    ) -> RawEpisode:
        seen, taken = self._numbers(rows, observations), self._numbers(rows, actions, gaps=1)
        if np.isnan(taken[-1]).any():
            taken = taken[:-1]
        else:
            # The last action led somewhere too. Where the table does not say where, the observation stays.
            following = [f"next_{name}" for name in observations]
            known = set(following) <= set(self._names)
            seen = np.vstack([seen, self._numbers(rows[-1:], following) if known else seen[-1:]])
        if not len(taken):
            raise InputError("this episode has no action.", self._path, rows[0].line)
        rewards = self._numbers(rows[: len(taken)], [reward])[:, 0] if reward else None
        seed = self._numbers(rows[:1], ["seed"], gaps=1).item() if "seed" in self._names else math.nan
        if not (math.isnan(seed) or (0 <= seed < 2**53 and seed.is_integer())):
            raise InputError(f"a seed is a whole number from 0 up, not {seed:g}.", self._path, rows[0].line)
        return RawEpisode(seen, taken, rewards, None if math.isnan(seed) else int(seed), labels, rows[0].line)

    def _numbers(self, rows: list[_Row], names: Sequence[str], gaps: int = 0) -> Floats:
        """Shape (rows, names). So many of the last rows may have empty cells, which give NaN."""
        values = np.empty((len(rows), len(names)))
        for column, name in enumerate(names):
            place = self._names.index(name)
            for row, (line, cells) in enumerate(rows):
                value = number(cells[place], self._decimal)
                if value is None or abs(value) > 1e99 or (math.isnan(value) and row < len(rows) - gaps):
                    found = f"'{cells[place][:40]}'" if cells[place] else "empty"
                    raise InputError(f"'{name}' must be a number, and is {found}.", self._path, line)
                values[row, column] = value
        return values

    def _first_of(self, words: Sequence[str]) -> str | None:
        return next((word for word in words if word in self._names), None)

    @staticmethod
    def _listed(names: Sequence[str]) -> str:
        return ", ".join(name[:30] for name in names[:20]) or "none"


def _header_and_steps(rows: list[_Row], path: Path) -> tuple[_Row, list[_Row]]:
    """Leave out headings above the header, units beneath it, and a spreadsheet's total in the last row."""
    named = (at for at, row in enumerate(rows[:20]) if any(_ACTION.fullmatch(_plain(cell)) for cell in row.cells))
    rows = rows[next(named, 0) :]
    if len(rows) < 2:
        raise InputError("a table of episodes needs a header, and then one row a step.", path)
    header, *steps = rows
    if len(steps) > 1 and not any(re.match(r"[-+.,]*\d", cell) for cell in steps[0].cells):
        del steps[0]
    if len(steps) > 1 and _plain(title := steps[-1].cells[0]) in SUMMARIES and title != steps[-2].cells[0]:
        warnings.warn(f"{path}: Left out the row '{title}' on line {steps.pop().line}.", InputWarning, stacklevel=2)
    return header, steps


def _plain(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower()).strip("_")


def _label(cell: str) -> str:
    """A slip in typing one must not split an episode, or make a second player."""
    return unicodedata.normalize("NFKC", cell).casefold().rstrip(".")
