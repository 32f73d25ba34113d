"""All the checks of a fit."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bclone.core.clones.clone import Clone, Component, Draw
from bclone.core.clones.profile import Checks
from bclone.core.play.evaluation import whole_run_errors
from bclone.core.play.posterior_predictive import Check, PosteriorPredictive
from bclone.core.play.simulation import replay_all
from bclone.core.seeds import stream
from bclone.core.threads import ThreadPool
from bclone.inference.diagnostics.drift import LEAST_RUNS_FOR_DRIFT, Trend, find_drift
from bclone.inference.diagnostics.validation import LeftOut, measure_left_out
from bclone.inference.planning.fit_plan import FitPlan
from bclone.inference.planning.usual_plan import plan_for
from bclone.inference.posterior import Inference
from bclone.traces.errors import InputError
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


def check_fit(plan: FitPlan, inference: Inference, seed: int, threads: ThreadPool) -> Checked:
    """Hold a fitted clone against its recordings in every way that a profile reports."""
    clone, first = inference
    domain, agent, runs = clone.domain, plan.start.agent, list(plan.recordings)
    first_alone = Clone.of(clone.best(agent.name))
    certain = plan.settings.certainty and first.stopped != "interrupted"

    def error_of(player: Clone) -> Callable[[], float]:
        return threads.alongside(lambda: float(whole_run_errors(player, runs, seed).mean()))

    left_out = None
    if validation := _without_left_out(plan, inference, seed):
        left_out = threads.alongside(measure_left_out, validation, runs, plan.left_out, seed)
    drift = threads.alongside(find_drift, clone, runs, seed) if certain else None
    error = error_of(clone)
    start_error = error_of(Clone.of(plan.start))
    default_error = error_of(Clone.of(Draw(domain, agent, agent.space.defaults)))
    engine_gap = _engine_gap(clone, runs[:_MOST_ENGINE_CHECKS], seed)
    of_clone = of_parameters = None
    if certain:
        predictive = PosteriorPredictive(domain, runs, plan.weights, threads)
        of_clone = predictive.check(clone, seed)
        of_parameters = of_clone if clone.draws == first_alone.draws else predictive.check(first_alone, seed)
    return Checked(
        error(),
        Checks(
            engine=domain.engines[0], engine_gap=engine_gap, start_error=start_error(), default_error=default_error()
        ),
        left_out() if left_out else None,
        drift() if drift else None,
        sum(domain.performance(run) is not None for run in runs) >= LEAST_RUNS_FOR_DRIFT,
        of_clone,
        of_parameters,
    )


def _without_left_out(plan: FitPlan, inference: Inference, seed: int) -> Clone | None:
    """Each of the clone's models at its best values for the runs that were not left out, with its weight."""
    clone, first = inference
    if not (first.validation and plan.validation):
        return None
    components = []
    for part in clone.models:
        best = first.validation.params
        if part.agent is not first.validation.agent:
            try:
                estimate = plan_for(clone.domain, part.agent, plan.validation.recordings).estimate
            except InputError:  # The other runs are too few for this model.
                return None
            assert estimate
            best = part.agent.space.defaults | estimate(0, stream(seed, "left out"))[0]
        components.append(replace(Component.certain(part.agent, best), weight=part.weight))
    return Clone(clone.domain, tuple(components))


def _engine_gap(clone: Clone, recordings: list[Trace], seed: int) -> float:
    domain = clone.domain
    if len(domain.engines) == 1:
        return 0.0
    own, fast = (replay_all(clone, recordings, seed, domain.engines[index]) for index in (0, -1))
    return float(np.mean([domain.distance(a, b, domain.verdict()) for a, b in zip(own, fast, strict=True)]))
