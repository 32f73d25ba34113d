"""All the checks of a fit."""

from dataclasses import dataclass

import numpy as np

from bclone.core.clones.profile import Checks
from bclone.core.contract.domain import Player
from bclone.core.play.evaluation import whole_run_errors
from bclone.core.play.posterior_predictive import Check, Replication
from bclone.core.play.simulation import replay_all
from bclone.core.threads import Crew
from bclone.inference.diagnostics.drift import LEAST_RUNS_FOR_DRIFT, Trend, find_drift
from bclone.inference.diagnostics.validation import LeftOut, measure_left_out
from bclone.inference.planning.fit_plan import FitPlan
from bclone.inference.posterior import Inference
from bclone.traces.trace import Trace

# The game's own engine may be slow, and a few runs show whether the two agree.
_MOST_ENGINE_CHECKS = 12


@dataclass(frozen=True)
class Checked:
    #: The mean whole-run error on the fitted recordings, and what it is compared with.
    error: float
    baselines: Checks
    left_out: LeftOut | None
    drift: Trend | None
    enough_runs_for_drift: bool
    #: Of the clone as it plays, and of the first model at its best values alone. None if no certainty was asked for.
    of_clone: list[Check] | None
    of_parameters: list[Check] | None


def check_fit(plan: FitPlan, inference: Inference, seed: int, crew: Crew) -> Checked:
    clone, runs, validation = inference.posterior.best, list(plan.recordings), inference.validation
    candidates = clone.params, plan.player.params, clone.agent.space.defaults
    certain, of_clone, of_parameters = plan.settings.certainty and inference.stopped != "interrupted", None, None
    replication = Replication(clone.domain, runs, plan.weights, crew) if certain else None
    left_out = crew.alongside(measure_left_out, validation, runs, plan.left_out, seed) if validation else None
    drift = crew.alongside(find_drift, clone, runs, seed) if certain else None
    errors = crew.alongside(whole_run_errors, clone, runs, seed, *candidates)
    gap = _engine_gap(clone, runs[:_MOST_ENGINE_CHECKS], seed)
    if replication:
        players = inference.posterior.players
        of_clone = replication.check(players, seed)
        of_parameters = of_clone if players == [clone] else replication.check([clone], seed)
    error, start_error, default_error = errors().mean(axis=1).tolist()
    return Checked(
        error,
        Checks(engine=clone.domain.engines[0], engine_gap=gap, start_error=start_error, default_error=default_error),
        left_out() if left_out else None,
        drift() if drift else None,
        sum(clone.domain.performance(run) is not None for run in runs) >= LEAST_RUNS_FOR_DRIFT,
        of_clone,
        of_parameters,
    )


def _engine_gap(player: Player, recordings: list[Trace], seed: int) -> float:
    domain = player.domain
    if len(domain.engines) == 1:
        return 0.0
    own, fast = (replay_all([player], recordings, seed, domain.engines[index]) for index in (0, -1))
    return float(np.mean([domain.distance(a, b, domain.verdict()) for a, b in zip(own, fast, strict=True)]))
