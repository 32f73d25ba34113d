"""The columns that say whose run a row belongs to, on which level, and how it ended. They are read as words."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bclone.traces.errors import unknown
from bclone.traces.reading.settings import ImportSettings

_NUMBERED = "(?:id|uid|uuid|idx|index|name|code|no|nr|num|number|key|file)?"
#: Matched against a title's letters and digits. Of two columns with one role, the earlier pattern wins.
_TITLES = {
    "player": (f"(?:player|user|participant|subj|subject|person|tester|playtester|account){_NUMBERED}", "pid|uid"),
    "level": ("(?:level|map|stage|maze)(?:name|file)", f"(?:map|maze){_NUMBERED}", f"(?:level|lvl|stage){_NUMBERED}"),
    "attempt": (f"(?:attempt|try|run|trial|episode){_NUMBERED}",),
    "outcome": (
        "(?:run|level|attempt|final|end|game)?(?:outcome|result)|endreason|ending",
        "(?:is|has)?(?:won|win|success|completed?|cleared|passed)",
        "(?:run|level|attempt|final|end|game)?status|endstate",
    ),
    "session": (f"session{_NUMBERED}",),
    "group": ("group",),
}
_MISSING = frozenset(("", "-", "nan", "null", "n/a", "<na>"))
#: Any of these makes a table one of labelled runs. An attempt alone only divides a log.
_TELLING = frozenset(("player", "level", "outcome"))


class Words(dict[str, float]):
    """Numbers each cell by its word, so that a table of numbers can hold it. NaN stands for none."""

    def __init__(self) -> None:
        self.words: list[str] = []

    def __missing__(self, cell: str) -> float:
        # A DataFrame with a gap writes its whole numbers as 3.0.
        word = re.sub(r"^(\d+)\.0$", r"\1", " ".join(unicodedata.normalize("NFC", cell).split()))
        if word != cell:
            self[cell] = self[word]
        elif word.lower() in _MISSING:
            self[cell] = float("nan")
        else:
            self[cell] = len(self.words)
            self.words.append(word)
        return self[cell]


@dataclass(frozen=True)
class Label:
    """A column of words. A run keeps its word in its metadata, under each of `keys`."""

    title: str
    keys: tuple[str, ...]
    codes: Words = field(default_factory=Words)


def plain(name: str) -> str:
    """Without capitals, punctuation and a unit, as in `Time (s)`."""
    bare = re.sub(r"(?<=.)(\([^()]*[a-z°%][^()]*\)|(?<= )\[[^]]*[a-z°%][^]]*])\s*$", "", name.lower())
    return re.sub(r"\W+", "_", bare).strip("_")


def label_role(title: str) -> str | None:
    return next((role for role in _TITLES if _rank(role, title) is not None), None)


def labels_in(titles: Sequence[str], settings: ImportSettings, path: Path) -> dict[int, Label]:
    """Under each column's index. Empty unless the table names players, levels or outcomes."""
    named = _named(titles, settings, path)
    by = [_index(name.strip(), titles, path, named) for name in (settings.by or "").split(",") if name.strip()]
    keys = {index: [role] for role, index in named.items() if index is not None}
    free = [index for index in range(len(titles)) if index not in keys and index not in _taken(titles, settings)]
    for role in _TITLES:
        ranked = sorted((rank, index) for index in free if (rank := _rank(role, titles[index])) is not None)
        for place, (_, index) in enumerate(ranked):
            if not place and role not in named:
                keys[index] = [role]
            elif role in ("attempt", "player") and named.get(role, 0) is not None:
                keys[index] = []  # It still tells runs apart.
    for index in by:
        own = keys.setdefault(index, [])
        if not own and not any("player" in each for each in keys.values()) and index == by[-1]:
            own.append("player")
        if not own or label_role(titles[index]) != own[0]:
            own.append(by_key(titles[index]))
    if not by and not _TELLING & {key for own in keys.values() for key in own}:
        return {}
    return {index: Label(titles[index], tuple(own)) for index, own in keys.items()}


def by_key(title: str) -> str:
    """The key in a run's metadata for a column that has no role."""
    name = re.sub(r"[^a-z0-9_]", "", plain(title))
    return name if name[:1].isalpha() else f"label_{name}"


def without_labels(settings: ImportSettings) -> ImportSettings:
    """With only the columns of numbers in `columns`."""
    parts = _parts(settings)
    if any("=" in part for part in parts):
        return replace(settings, columns=",".join(p for p in parts if not label_role(p.partition("=")[0])) or None)
    return replace(settings, columns=",".join("-" if label_role(part) else part for part in parts) or None)


def _parts(settings: ImportSettings) -> list[str]:
    return [part.strip() for part in settings.columns.split(",")] if settings.columns else []


def _named(titles: Sequence[str], settings: ImportSettings, path: Path) -> dict[str, int | None]:
    """The roles that --columns gives. None where it says that no column has one."""
    parts = _parts(settings)
    if not any("=" in part for part in parts):
        return {role: index for index, part in enumerate(parts[: len(titles)]) if (role := label_role(part))}
    pairs = ((label_role(text), name.strip()) for text, _, name in (part.partition("=") for part in parts))
    return {role: None if name == "-" else _index(name, titles, path, {}) for role, name in pairs if role}


def _taken(titles: Sequence[str], settings: ImportSettings) -> set[int]:
    parts = _parts(settings)
    if parts and not any("=" in part for part in parts):
        return set(range(len(titles)))
    names = {plain(part.partition("=")[2]) for part in parts}
    return {index for index, title in enumerate(titles) if plain(title) in names}


def _index(name: str, titles: Sequence[str], path: Path, named: dict[str, int | None]) -> int:
    """By its title or its number, or else by its role, so that `player` finds `user_id`."""
    found = [index for index, title in enumerate(titles) if plain(name) in (plain(title), str(index + 1))]
    if role := label_role(name):
        found += [index for index in (named.get(role),) if index is not None]
        found += [index for index, title in enumerate(titles) if label_role(title) == role]
    if not found:
        raise unknown("column", name, filter(None, titles), path)
    return found[0]


def _rank(role: str, title: str) -> int | None:
    letters = plain(title[:200]).replace("_", "")
    return next((rank for rank, pattern in enumerate(_TITLES[role]) if re.fullmatch(pattern, letters)), None)
