"""The labels that a table gives its runs, and whose runs are whose."""

import re
from collections.abc import Iterable, Sequence

from bclone.traces.errors import InputError, unknown
from bclone.traces.reading.labels import by_key, label_role, plain
from bclone.traces.trace import Trace

NUMBERED = r"(_?(id|idx|index|name|code|no|nr|num|number))?"
#: Columns that say whose episode a row belongs to, and which. Their values become the trace's metadata.
LABELS = {
    "player": (*(word + NUMBERED for word in ("player", "subj(ect)?", "participant", "person", "(sub|user)")), "pid"),
    "group": ("group",),
    "condition": ("condition",),
    "day": ("day", "date"),
    "session": ("session" + NUMBERED, "visit"),
    "block": ("block" + NUMBERED,),
    "run": ("run",),
    "env": ("env", "env_(id|idx|index)"),
    "episode": ("episode" + NUMBERED, "ep"),
}
#: Columns of a table, as a list or with commas.
Names = str | Sequence[str] | None
#: Pairs of a key in the traces' metadata and its value.
Labels = tuple[tuple[str, str], ...]


def label_key(column: str) -> str:
    """The key under which a trace keeps a column's label, such as `player` for `Subject`."""
    name = plain(column)
    return next((key for key, words in LABELS.items() if re.fullmatch("|".join(words), name)), name)


def names_in(names: Names) -> list[str] | None:
    if names is None:
        return None
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names) if name.strip()]


def sorted_by(runs: Iterable[Trace], columns: Sequence[str]) -> dict[Labels, list[Trace]]:
    """The runs under each combination of these columns' values, and of the player if those would mix several."""
    runs = list(runs)
    if not columns:
        _check_groups(runs)
    found = _grouped(runs, columns)
    if any(len({run.meta.get("player") for run in own}) > 1 for own in found.values()):
        return _grouped(runs, [*columns, "player"])
    return found


def _grouped(runs: Sequence[Trace], columns: Sequence[str]) -> dict[Labels, list[Trace]]:
    found: dict[Labels, list[Trace]] = {}
    for run in runs:
        keys = [_key_in(run, column) for column in columns]
        found.setdefault(tuple((key.removeprefix("condition_"), run.meta[key]) for key in keys), []).append(run)
    return found


def _key_in(run: Trace, column: str) -> str:
    keys = {plain(key): key for key in run.meta}
    for name in (plain(column), label_key(column), f"condition_{plain(column)}", label_role(column), by_key(column)):
        if name and name in keys:
            return keys[name]
    raise unknown("label", column, sorted(run.meta.keys() - {"domain", "reset_seed"}))


def _check_groups(runs: Sequence[Trace]) -> None:
    """Each group's people may be numbered from 1."""
    groups: dict[str | None, str | None] = {}
    for run in runs:
        player, group = run.meta.get("player"), run.meta.get("group")
        if groups.setdefault(player, group) != group:
            raise InputError(
                f"{f'the player {player!r} has' if player else 'there are'} episodes in the groups '{groups[player]}' "
                f"and '{group}'. Sort them by 'group,player' if those are two people, and by 'player' if not: with "
                "'import --by', or in Python with by=."
            )
