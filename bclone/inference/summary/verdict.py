"""The verdict on a fit, and its drift, in words."""

from bclone.core.clones.profile import Drift, Verdict
from bclone.core.play.grades import grade_of, grade_text
from bclone.inference.diagnostics.drift import Trend
from bclone.inference.diagnostics.fit_checks import Checked

_TOO_SHORT = (
    "We cannot tell how good the clone is: no check fails, but the runs are too short to leave half of them out. "
    "Record more, or longer ones."
)


def verdict_of(checked: Checked, runs: int, doubtful: bool, measure: str) -> Verdict | None:
    if (checks := checked.of_clone) is None:
        return None
    drift = "" if checked.enough_runs_for_drift else f" There are too few runs to tell whether {measure} drifts."
    grade, text = grade_of(checks, runs, doubtful), grade_text(checks, runs, doubtful) + drift
    if grade == "good" and not checked.cross_fitted:
        grade, text = "unchecked", _TOO_SHORT + drift
    if (left_out := checked.left_out) is None:
        return Verdict(grade=grade, text=text)
    return Verdict(
        grade=grade,
        text=text,
        left_out=list(left_out.left_out),
        error=left_out.evaluation.error,
        default_error=left_out.evaluation.default_error,
        score=left_out.evaluation.score,
        default_score=left_out.evaluation.default_score,
        run_to_run=left_out.run_to_run,
        clone_to_clone=left_out.clone_to_clone,
    )


def drift_of(trend: Trend, measure: str) -> Drift:
    change = f"{'rose' if trend.factor > 1 else 'fell'} by about {abs(trend.factor - 1):.0%}"
    text = f"The player drifted: {measure} {change} from the first run to the last."
    return Drift(factor=trend.factor, p_value=trend.p_value, text=text)
