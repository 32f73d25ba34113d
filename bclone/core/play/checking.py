"""Does this agent play like these runs?"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bclone.core.clones.profile import Grade, ModelCheck
from bclone.core.clones.resolving import AgentLike, find_clone, warned
from bclone.core.contract.domain import Domain
from bclone.core.play.grades import grade_of, stored_checks, tell_grade
from bclone.core.play.posterior_predictive import Replication
from bclone.core.recordings.door import recordings_for
from bclone.core.recordings.screening import ordinary, screen
from bclone.core.threads import Crew
from bclone.traces.storage import Traces


@dataclass(frozen=True)
class CheckResult:
    """
    Attributes:
        grade: `good`, `fair`, `poor`, or `unchecked` where there is too little data to tell.
        text: The grade in plain words, with how the agent differs from the player.
        model_checks: Each with `name`, `meaning`, `unit`, the player's `observed` value, the agent's typical
            `replicated` one, its range from `low` to `high`, and `passed`.
    """

    grade: Grade
    text: str
    model_checks: list[ModelCheck]
    warnings: list[str]


def check(
    agent: AgentLike,
    traces: Traces,
    *,
    params: Mapping[str, object] | None = None,
    level: Any = None,
    domain: str | Domain | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> CheckResult:
    """Let an agent or a clone play the recorded conditions again, and compare the game's statistics."""
    loaded = recordings_for(traces, domain, agent)
    clone = warned(find_clone(agent, domain, params, loaded))
    game = clone.posterior.domain
    _, prepared, concerns = screen(game, loaded, level, repeats_expected=not clone.posterior.best.agent.random)
    recordings = ordinary(game, prepared)
    with Crew(workers if workers or game.compiled else 1) as crew:
        checks = Replication(game, recordings, np.ones(len(recordings)), crew).check(clone.posterior.players, seed)
    evidence = checks, len(recordings), any(concern.serious for concern in concerns)
    warnings = [*clone.notes, *(concern.text for concern in concerns)]
    return CheckResult(grade_of(*evidence), tell_grade(*evidence), stored_checks(checks), warnings)
