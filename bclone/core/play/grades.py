"""From checks to a grade, and to plain words on how the clone differs."""

from collections.abc import Sequence

from bclone.core.clones.profile import Grade, ModelCheck, Readability
from bclone.core.play.posterior_predictive import Check

LEAST_RUNS = 3
# A clone is poor with this many failed checks, or with one that it misses by this multiple of its range.
_MANY_FAILURES, _GROSS = 3, 2.0
_MOST_NAMED = 4
_LEAST_READABLE_WEIGHT = 0.8


def grade_of(checks: Sequence[Check], runs: int, doubtful: bool = False) -> Grade:
    """`doubtful` recordings cannot give a good clone, however well it matches them."""
    failed = _failed(checks)
    if len(failed) >= _MANY_FAILURES or (failed and abs(failed[0].deviation) > _GROSS):
        return "poor"
    if failed or doubtful:
        return "fair"
    return "unchecked" if runs < LEAST_RUNS or 2 * sum(check.vague for check in checks) >= len(checks) else "good"


def grade_text(checks: Sequence[Check], runs: int, doubtful: bool = False) -> str:
    grade, failed = grade_of(checks, runs, doubtful), _failed(checks)
    played = f"{runs} run{'s' * (runs > 1)}"
    if grade == "good":
        return (
            f"The clone is good: it passes all {len(checks)} checks on {played}. On other levels it can still be off."
        )
    if grade == "unchecked":
        advice = f"at least {LEAST_RUNS}" if runs < LEAST_RUNS else "more, or longer ones"
        return (
            f"We cannot tell how good the clone is: no check fails, but {played} can hide a large difference. "
            f"Record {advice}."
        )
    opening = "The clone is poor: do not rely on it." if grade == "poor" else "The clone is fair."
    if not failed:
        return f"{opening} It passes its checks, but something is wrong with the recordings: see the warnings."
    named = [
        f"{check.statistic.higher if check.deviation < 0 else check.statistic.lower} ({_numbers(check)})"
        for check in failed[:_MOST_NAMED]
    ]
    return f"{opening} It fails {len(failed)} of {len(checks)} checks. Beside the player, it {'; it '.join(named)}."


def readability_of(checks: Sequence[Check], runs: int, doubtful: bool, weight: float) -> Readability:
    """How far the parameters can be read as the person's, from the checks of the model at those values alone, and
    from its weight in the clone."""
    grade, failed = grade_of(checks, runs, doubtful), _failed(checks)
    not_the_person = "The values describe the model and not the person, so no finding is stated."
    if failed:
        names = ", ".join(
            check.statistic.meaning[0].lower() + check.statistic.meaning[1:] for check in failed[:_MOST_NAMED]
        )
        text = f"With its parameters alone the model does not play like this player ({names}). {not_the_person}"
    elif grade != "unchecked" and weight < _LEAST_READABLE_WEIGHT:
        grade, text = (
            "fair",
            f"This model does not clearly predict the player best. {not_the_person}",
        )
    elif grade == "good":
        text = "With its parameters alone the model passes every check, so they can be read as this player's style."
    else:
        text = "These runs cannot show whether the parameters describe this player, so no finding is stated."
    return Readability(grade=grade, text=text)


def stored_checks(checks: Sequence[Check]) -> list[ModelCheck]:
    return [
        ModelCheck(
            name=check.statistic.name,
            meaning=check.statistic.meaning,
            unit=check.statistic.unit,
            observed=check.observed,
            replicated=check.replicated,
            low=check.low,
            high=check.high,
            passed=check.passed,
        )
        for check in checks
    ]


def _failed(checks: Sequence[Check]) -> list[Check]:
    return sorted((check for check in checks if not check.passed), key=lambda check: -abs(check.deviation))


def _numbers(check: Check) -> str:
    unit = check.statistic.unit
    if unit == "share":
        return f"{check.replicated:.0%} against {check.observed:.0%}"
    return f"{check.replicated:.3g} against {check.observed:.3g} {unit}".strip()
