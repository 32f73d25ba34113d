"""A player's scores. They are read from the runs each time, so they follow every correction, move and deletion."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.visit_folder import glance


class Scores(NamedTuple):
    """Of one session, beside the player's other sessions on its device."""

    #: The score of each of its runs, in order.
    runs: list[int]
    wins: int
    #: The total of each other session, oldest first.
    other_sessions: list[int]
    #: The best run of those.
    other_best_run: int | None


def scores_of(player: PlayerFolder, session: str, device: str) -> Scores:
    sessions: defaultdict[str, list[Mapping[str, str]]] = defaultdict(list)
    for visit in player.visits():
        for meta in (glance(file).meta for file in visit.files("runs", "practice")):
            if "session" in meta and meta.get("device") == device and _number(meta, "score") is not None:
                sessions[meta["session"]].append(meta)
    own = sessions.pop(session, [])
    others = [[_number(meta, "score") or 0 for meta in runs] for runs in sessions.values()]
    return Scores(
        runs=[_number(meta, "score") or 0 for meta in own],
        wins=sum(meta.get("outcome") == "won" for meta in own),
        other_sessions=list(map(sum, others)),
        other_best_run=max(map(max, others), default=None),
    )


def _number(meta: Mapping[str, str], key: str) -> int | None:
    """None also for a note that was spoilt in an editor."""
    return int(meta[key]) if meta.get(key, "").isdecimal() else None
