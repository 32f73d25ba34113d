"""A visit in plain words. A sentence about style needs a determined parameter, and its whole interval behind it."""

from collections.abc import Iterator, Sequence

from bclone.clinic.records.visit import Visit
from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import Profile


def style_sentences(visit: Visit, outcomes: Sequence[bool | None], probes: int = 0) -> list[str]:
    """An outcome is whether the run was won, or None if it was broken off."""
    clone = visit.open_clone()
    suited = (
        ["Probes are chosen to suit the player, so the share that was won does not measure skill."] if probes else []
    )
    return [*_outcome_sentences(outcomes), *suited, *(habit_sentences(clone) if clone else ())]


def habit_sentences(clone: Clone) -> list[str]:
    """In the model's own words. One that has none gives the findings of its fit."""
    if not clone.readable:
        return []
    habits = clone.leading.agent.habits
    return list(habits(clone.estimates) if habits else clone.profile.further_findings if clone.profile else [])


def quality_sentences(clone: Profile | None) -> list[str]:
    if clone is None:
        return ["The runs that count have not been fitted, so there is no clone for this visit."]
    if (verdict := clone.verdict) is None:
        return ["The clone is unchecked: it was not tested on held-back runs, and has no intervals."]
    found = [verdict.text]
    if clone.reading and clone.reading.grade in ("fair", "poor") and verdict.grade != "poor":
        found.append("Its named parameters do not describe this player well, so no habit or reach is read from them.")
    if clone.undetermined and verdict.grade != "poor":
        found.append("These runs leave some of its parameters undetermined.")
    return found + ([clone.drift.text] if clone.drift else [])


def _outcome_sentences(outcomes: Sequence[bool | None]) -> Iterator[str]:
    wins = [won for won in outcomes if won is not None]
    stopped = len(outcomes) - len(wins)
    if wins:
        yield f"Reached the goal in {sum(wins)} of {len(wins)} {'finished ' * (stopped > 0)}run{'s' * (len(wins) > 1)}."
    if stopped:
        yield f"{stopped} {'run was' if stopped == 1 else 'runs were'} broken off, and so neither won nor lost."
