"""The profile of a finished fit."""

from collections.abc import Sequence

import numpy as np

from bclone.controllers.findings import Inconclusive
from bclone.core.clones.clone import DRAWS, Component
from bclone.core.clones.profile import OtherModel, Profile, Provenance
from bclone.core.contract.concerns import Measured
from bclone.core.contract.domain import Player
from bclone.core.play.grades import stored_checks, tell_reading
from bclone.core.recordings.screening import PLAYER_CODE, Concern
from bclone.inference.diagnostics.fit_checks import Checked
from bclone.inference.posterior import Inference
from bclone.inference.summary.parameters import (
    tell_combinations,
    tell_doubts,
    tell_findings,
    tell_unconverged,
    tell_unmixed,
)
from bclone.inference.summary.verdict import tell_drift, tell_verdict
from bclone.traces.trace import Trace, is_simulated


def tell(
    inference: Inference,
    checked: Checked,
    given: Sequence[Trace],
    fitted: Sequence[Trace],
    concerns: Sequence[Concern],
    measured: Measured,
    provenance: Provenance,
) -> Profile:
    """`fitted` are those of the `given` recordings that the model was fitted to, prepared."""
    posterior, model, runs = inference.posterior, inference.readable, len(fitted)
    clone, domain, (stored, *others) = posterior.best, posterior.domain, map(_stored, posterior.components)
    codes, circumstances = {run.meta.get("player", "") for run in given}, domain.circumstances(given, fitted)
    by_trial, combinations = _findings_by_trial(clone, fitted), tell_combinations(model)
    left_open = {name: each.why for each in by_trial if isinstance(each, Inconclusive) for name in each.parameters}
    doubts = tell_doubts(model, inference.unused, left_open)
    doubtful, reading = any(concern.serious for concern in concerns), None
    if (checks := checked.of_parameters) is not None:
        reading = tell_reading(checks, runs, doubtful, posterior.components[0].weight)
    # A parameter of a model that fails its checks is no fact about the person.
    readable = reading.grade == "good" if reading else not doubtful
    findings = [*tell_findings(model, combinations), *map(str, by_trial)] if readable else []
    measured = Measured() if doubtful else measured
    if sampled := inference.effective_draws:
        unconverged = list(tell_unmixed(sampled))
    else:
        unconverged = list(tell_unconverged(model, doubts)) if inference.evaluations else []
    return Profile(
        domain=domain.name,
        rules=domain.rules,
        agent=stored.agent,
        player=next(iter(codes)) if len(codes) == 1 and PLAYER_CODE.fullmatch(next(iter(codes))) else None,
        simulated=any(map(is_simulated, given)),
        conditions=circumstances.conditions,
        experience=circumstances.experience,
        params=stored.params,
        free=list(inference.free),
        error=checked.error,
        evaluations=inference.evaluations,
        check_evaluations=inference.later_evaluations,
        intervals=dict(model.intervals),
        undetermined=list(doubts),
        doubts=doubts,
        combinations=combinations,
        findings=[*measured.findings, *findings],
        weaker_sides=list(measured.weaker_sides),
        warnings=[*(concern.text for concern in concerns), *unconverged],
        model_checks=stored_checks(checked.of_clone or ()),
        reading=reading,
        calibrated=posterior.calibrated,
        verdict=tell_verdict(checked, runs, doubtful, domain.performance_name),
        drift=tell_drift(checked.drift, domain.performance_name) if checked.drift else None,
        draws=stored.draws,
        samples=_stored(model, len(model.draws)).draws if sampled else {},
        draw_weights=stored.draw_weights,
        models={part.agent.name: part.weight for part in posterior.components},
        other_models=others,
        checks=checked.baselines,
        fit=provenance,
        curve=list(inference.curve),
        memory=stored.memory,
    )


def _stored(model: Component, count: int = DRAWS) -> OtherModel:
    agent, weights = model.agent, model.draw_weights[:count]
    draws = [agent.space.params(row) for row in model.draws[:count]]
    moved = (model.draws != agent.space.numbers(model.best)).any(axis=0)
    names = [name for name, differs in zip(agent.space, moved, strict=True) if differs or name in model.intervals]
    return OtherModel(
        agent=agent.name,
        params=agent.space.shown(model.best),
        draws={name: [draw[name] for draw in draws] for name in names},
        draw_weights=weights.tolist() if np.ptp(weights) > 0 else [],
        memory=agent.memory and agent.memory.model_dump(mode="json", exclude_defaults=True),
    )


def _findings_by_trial(clone: Player, recordings: Sequence[Trace]) -> list[str]:
    domain, agent, params = clone
    if agent.findings is None:
        return domain.findings(agent, params, recordings)
    return list(agent.findings(params, domain.objective(agent, recordings, domain.yardstick(recordings), 0)))
