"""The grade, and the checks in words."""

from collections.abc import Iterator
from typing import Literal

from bclone.domains.domain import Player
from bclone.fitting.check.checking import Checked
from bclone.fitting.check.drift import Trend
from bclone.fitting.check.left_out import LeftOutChecks
from bclone.profile import Drift, Verdict

_UNCHECKED = Verdict(
    grade="unchecked",
    text="With one run, none could be left out: whether the clone predicts new runs is unchecked, and so is "
    "drift. The intervals reflect this run alone. Record at least three.",
)


def tell_verdict(clone: Player, checked: Checked) -> Verdict:
    if (checks := checked.left_out) is None:
        return _UNCHECKED
    grade, result = _grade(checks), checks.evaluation
    opening = "The clone is poor: do not rely on it." if grade == "poor" else f"The clone is {grade}."
    return Verdict(
        grade=grade,
        text=" ".join([opening, *_sentences(clone, checks, checked.enough_runs_for_drift)]),
        left_out=list(checks.left_out),
        error=result.error,
        default_error=result.default_error,
        score=result.score,
        default_score=result.default_score,
        run_to_run=checks.run_to_run,
        clone_to_clone=checks.clone_to_clone,
    )


def tell_drift(trend: Trend, measure: str) -> Drift:
    change = f"{'rose' if trend.factor > 1 else 'fell'} by about {abs(trend.factor - 1):.0%}"
    text = f"The player drifted: {measure} {change} from the first run to the last."
    return Drift(factor=trend.factor, p_value=trend.p_value, text=text)


def _grade(checks: LeftOutChecks) -> Literal["good", "fair", "poor"]:
    near, beats_default = checks.near.passed, checks.beats_default.passed
    if not checks.wins.passed:
        return "poor"
    if checks.nearly_exact.passed or (near and beats_default and checks.varies_enough.passed):
        return "good"
    return "fair" if checks.not_far.passed and (near or beats_default) else "poor"


def _sentences(clone: Player, checks: LeftOutChecks, enough_runs_for_drift: bool) -> Iterator[str]:
    runs, result, wins = len(checks.left_out), checks.evaluation, checks.wins
    yield (
        f"On {runs} left-out run{'s' * (runs > 1)} it stays {result.error:.3g} from the player, and the "
        f"default agent {result.default_error:.3g}."
    )
    if checks.run_to_run is None:
        yield "No run was repeated, so the player's own run-to-run distance is unknown."
    else:
        yield f"The player's own runs lie {checks.run_to_run:.3g} apart."
    if clone.agent.random:
        yield f"The clone's own runs lie {checks.clone_to_clone:.3g} apart."
    if not checks.varies_enough.passed:
        yield "The clone varies much less than the player."
    if not checks.beats_default.passed:
        yield "It is no better than the default agent."
    if not enough_runs_for_drift:
        yield f"Too few runs show {clone.domain.performance_name} to check for drift."
    if not wins.passed:
        count = checks.runs_replayed
        yield f"The player won {wins.observed * count:.0f} of {count} runs, and the clone wins {wins.replicated:.0%}."
    elif wins.observed:
        yield "This judges play on the recorded levels; the win rate on another can still be far off."
