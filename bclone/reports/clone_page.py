"""The report of a clone of any game: its play beside the recordings, and its parameters."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from bclone.fitting.fit import replay_all
from bclone.players import find_player
from bclone.profile import Profile
from bclone.reports.pages import DRAWING, Subject, picture, render
from bclone.traces.trace import Trace

_MOST_RUNS_DRAWN = 24


def clone_page(subject: Subject, clone: Profile, recordings: Sequence[Trace]) -> str:
    return render("clone", subject=subject, **about_the_clone(clone, recordings))


def about_the_clone(clone: Profile, recordings: Sequence[Trace], moot: Collection[str] = ()) -> dict[str, Any]:
    """The values of the template `clone`. Parameters that are `moot` count as undetermined."""
    player, drawn = find_player(clone), recordings[-_MOST_RUNS_DRAWN:]
    plays = replay_all(player, drawn, 0, player.domain.engines[-1])
    with DRAWING:
        paths = picture(player.domain.draw(drawn, plays)) if plays else None
    unsettled = list(dict.fromkeys([*clone.undetermined, *moot]))
    return {
        "clone": clone,
        "poor": clone.verdict and clone.verdict.grade == "poor",
        "paths": paths,
        "parameters": _parameter_rows(clone, unsettled),
        "doubts": _doubts(clone, unsettled),
    }


def _parameter_rows(clone: Profile, unsettled: list[str]) -> list[dict[str, Any]]:
    player, rows = find_player(clone), []
    for name in clone.free:
        if name in player.agent.space and name not in unsettled:
            entry = player.agent.space[name]
            interval = clone.intervals.get(name) if entry.kind in ("real", "integer") else None
            bar = interval and [100 * (each - entry.low) / (entry.high - entry.low) for each in interval]
            rows.append({"name": name, "entry": entry, "value": player.params[name], "interval": interval, "bar": bar})
    return rows


def _doubts(clone: Profile, unsettled: list[str]) -> dict[str, list[tuple[str, str]]]:
    """Under each piece of advice, the parameters' names and meanings."""
    agent, by_advice = find_player(clone).agent, defaultdict(list)
    for name in unsettled:
        advice = clone.doubts[name].advice if name in clone.doubts else agent.advice.get(name, "record more runs")
        by_advice[advice[:1].upper() + advice[1:]].append(
            (name, agent.space[name].meaning if name in agent.space else "")
        )
    return by_advice
