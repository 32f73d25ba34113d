"""Does this agent play like these runs?"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import Grade, ModelCheck
from bclone.core.clones.resolving import AgentLike, find_clone, warn_of
from bclone.core.clones.seen import seen_by
from bclone.core.contract.domain import Domain
from bclone.core.play.evaluation import recordings_to_judge
from bclone.core.play.grades import grade_of, grade_text, stored_checks
from bclone.core.play.posterior_predictive import EstimationError, PosteriorPredictive
from bclone.core.recordings.door import Recordings
from bclone.core.recordings.recency import run_weights
from bclone.core.threads import ThreadPool
from bclone.traces.storage import Traces
from bclone.traces.trace import is_simulated


@dataclass(frozen=True)
class CheckResult:
    """Whether an agent plays like some recordings.

    Attributes:
        grade: `good`, `fair`, `poor`, or `unchecked` where there is too little data to tell.
        text: The grade in plain words, with how the agent differs from the player.
        model_checks: Each with `name`, `meaning`, `unit`, the player's `observed` value, the agent's typical
            `replicated` one, its range from `low` to `high`, and `passed`.
        simulated: Whether any of the recordings came from a simulated player.
    """

    grade: Grade
    text: str
    model_checks: list[ModelCheck]
    warnings: list[str]
    simulated: bool = False


def check(
    agent: AgentLike,
    traces: Traces | Recordings,
    *,
    params: Mapping[str, object] | None = None,
    level: Any = None,
    domain: str | Domain | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> CheckResult:
    """Let an agent or a clone play the recorded conditions again, and compare the game's statistics."""
    recordings = recordings_to_judge(agent, traces, domain, level)
    game, runs = recordings.domain, recordings.ordinary
    clone = find_clone(agent, game, params)
    warn_of(clone.notes)
    error = _estimation_error(clone, recordings)
    with ThreadPool(workers if workers or game.compiled else 1) as threads:
        checks = PosteriorPredictive(game, runs, np.ones(len(runs)), threads).check(clone, seed, error)
    evidence = checks, len(runs), recordings.doubtful
    return CheckResult(
        grade_of(*evidence),
        grade_text(*evidence),
        stored_checks(checks),
        [*clone.notes, *recordings.warnings],
        any(map(is_simulated, runs)),
    )


def _estimation_error(clone: Clone, recordings: Recordings) -> EstimationError:
    """There is none on the runs that it was fitted to, nor for an agent that was not fitted."""
    if not (fit := clone.profile and clone.profile.fit) or not fit.traces:
        return EstimationError()
    runs = zip(recordings.given, seen_by(clone, recordings), strict=True)
    unseen_seconds = sum(run.seconds for run, seen in runs if not seen)
    if not clone.calibrated:
        return EstimationError(scatters=unseen_seconds > 0)
    seconds = np.array([note.seconds for note in fit.traces])
    weights = run_weights(len(seconds), fit.settings.get("recent"))
    effective_seconds = (weights @ seconds) ** 2 / (weights**2 @ seconds)
    return EstimationError(variance_ratio=float(unseen_seconds / effective_seconds))
