"""The report of a clone of any game: its play beside the recordings, and its parameters."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from bclone.clinic.reports.portrait import portrait_for
from bclone.clinic.reports.sentences import habit_sentences
from bclone.clinic.reports.success import success_by_condition
from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import ModelCheck, Profile
from bclone.core.display.page_text import for_a_page
from bclone.core.display.pages import DRAWING, Subject, picture, render
from bclone.core.play.simulation import replay_all
from bclone.traces.trace import Trace

_MOST_RUNS_DRAWN = 24
_NEARLY_ZERO = 0.01


def clone_page(subject: Subject, clone: Clone, recordings: Sequence[Trace]) -> str:
    return render(
        __package__,
        "clone",
        subject=subject,
        successes=success_by_condition(clone, recordings),
        habits=habit_sentences(clone),
        portrait=portrait_for(clone.domain, recordings, clone.profile),
        **about_the_clone(clone, recordings),
    )


def about_the_clone(clone: Clone, recordings: Sequence[Trace]) -> dict[str, Any]:
    """The values that the templates of a clone and of a visit share."""
    profile = clone.profile
    assert profile
    drawn = recordings[-_MOST_RUNS_DRAWN:]
    plays = replay_all(clone, drawn, 0)
    with DRAWING:
        paths = picture(clone.domain.draw(drawn, plays)) if plays else None
    free = profile.free if clone.described else []
    unsettled = [
        name for name in dict.fromkeys([*profile.undetermined, *_idle_details(clone, profile)]) if name in free
    ]
    return {
        "clone": profile,
        "notes": list(filter(None, map(for_a_page, (*clone.notes, *profile.warnings)))),
        "readable": clone.readable,
        "withheld": profile.why_no_values,
        "checks": [(check, _positions(check)) for check in profile.model_checks],
        "poor": clone.grade == "poor",
        "intervals": clone.leading.intervals,
        "paths": paths,
        "parameters": _parameter_rows(clone, [name for name in free if name not in unsettled]),
        "derived": [each for name, each in profile.combinations.items() if name in clone.estimates],
        "doubts": _doubts(clone, profile, unsettled),
    }


def _positions(check: ModelCheck) -> list[float]:
    """Of the range's ends and of the player's value, in percent of a bar that has room for all three."""
    margin = (check.high - check.low) / 2 or 1.0
    first, last = min(check.low - margin, check.observed), max(check.high + margin, check.observed)
    return [round(5 + 90 * (each - first) / (last - first), 1) for each in (check.low, check.high, check.observed)]


def _idle_details(clone: Clone, profile: Profile) -> list[str]:
    """Parameters that only describe something which the fit did not find."""
    lowest = {name: low for name, (low, _) in clone.leading.intervals.items()}
    absent = {name for name in profile.free if name in profile.undetermined or lowest.get(name, 1) < _NEARLY_ZERO}
    return [name for name, whole in clone.leading.agent.details.items() if name in profile.free and whole in absent]


def _parameter_rows(clone: Clone, names: list[str]) -> list[dict[str, Any]]:
    agent, best, rows = clone.leading.agent, clone.leading.best, []
    for entry in (agent.space[name] for name in names if name in agent.space):
        interval = clone.leading.intervals.get(entry.name) if entry.kind in ("real", "integer") else None
        bar = interval and [100 * (each - entry.low) / (entry.high - entry.low) for each in interval]
        rows.append({"name": entry.name, "entry": entry, "value": best[entry.name], "interval": interval, "bar": bar})
    return rows


def _doubts(clone: Clone, profile: Profile, unsettled: list[str]) -> dict[str, list[tuple[str, str]]]:
    """Under each piece of advice, the parameters' names and meanings."""
    agent, by_advice = clone.leading.agent, defaultdict(list)
    for name in unsettled:
        advice = profile.doubts[name].advice if name in profile.doubts else agent.advice.get(name, "record more runs")
        by_advice[advice[:1].upper() + advice[1:]].append(
            (name, agent.space[name].meaning if name in agent.space else "")
        )
    return by_advice
