"""The profile of a finished fit."""

from collections.abc import Sequence

import numpy as np

from bclone.controllers.findings import Inconclusive
from bclone.core.clones.clone import Component, Draw
from bclone.core.clones.profile import Doubt, OtherModel, Profile, Provenance, Readability
from bclone.core.contract.parts.measuring import Measured, Measuring
from bclone.core.play.grades import readability_of, stored_checks
from bclone.core.recordings.door import Recordings
from bclone.core.recordings.screening import PLAYER_CODE
from bclone.core.style.measuring import watch_recordings
from bclone.inference.diagnostics.fit_checks import Checked
from bclone.inference.posterior import Inference
from bclone.inference.screening import OUTWEIGHED
from bclone.inference.summary.parameters import (
    convergence_warnings,
    derived_measures,
    doubts_of,
    findings_of,
    mixing_warnings,
)
from bclone.inference.summary.verdict import drift_of, verdict_of
from bclone.traces.trace import Trace, is_simulated

_ROUGH = Readability(
    grade="fair",
    text="Another model clearly predicts the player better, so this one was only fitted roughly, with no intervals. "
    "The values describe the model and not the person, so no finding is stated.",
)


def summarise(
    inference: Inference, checked: Checked, recordings: Recordings, fitted: Sequence[Trace], provenance: Provenance
) -> Profile:
    """The profile of a fit. `fitted` are those of the prepared recordings that the model was fitted to."""
    clone, first, _ = inference
    domain, model, given, doubtful = clone.domain, first.model, recordings.given, recordings.doubtful
    stored, *others = map(stored_model, clone.components)
    codes = {run.meta.get("player", "") for run in given}
    circumstances = domain.circumstances(given, fitted)
    combinations = derived_measures(model)
    by_trial = _findings_by_trial(clone.best(model.agent.name), fitted)
    left_open = {name: each.why for each in by_trial if isinstance(each, Inconclusive) for name in each.parameters}
    doubts = doubts_of(model, first.unused, left_open)
    reading = None
    if first.stopped == OUTWEIGHED:
        advice = f"fit with --agent {model.agent.name}"
        doubts = dict.fromkeys(first.free, Doubt(why="another model clearly predicts the player better", advice=advice))
        reading = _ROUGH
    elif checked.of_parameters is not None:
        reading = readability_of(checked.of_parameters, len(fitted), doubtful, clone.components[0].weight)
    # A parameter of a model that fails its checks is no fact about the person.
    readable = reading.grade == "good" if reading else not doubtful
    findings = [*findings_of(model, combinations), *map(str, by_trial)] if readable else []
    measured = domain.measured(recordings.prepared) if isinstance(domain, Measuring) and not doubtful else Measured()
    watched = watch_recordings(recordings)
    if sampled := first.effective_draws:
        unconverged = list(mixing_warnings(sampled))
    else:
        unconverged = list(convergence_warnings(model, doubts)) if first.evaluations else []
    return Profile(
        domain=domain.name,
        rules=domain.rules,
        agent=stored.agent,
        player=next(iter(codes)) if len(codes) == 1 and PLAYER_CODE.fullmatch(next(iter(codes))) else None,
        simulated=any(map(is_simulated, given)),
        conditions=circumstances.conditions,
        experience=circumstances.experience,
        outcomes=list(clone.outcomes),
        correction=clone.correction,
        played=checked.played,
        params=stored.params,
        free=list(first.free),
        error=checked.error,
        evaluations=first.evaluations,
        check_evaluations=first.later_evaluations,
        intervals=dict(model.intervals),
        undetermined=list(doubts),
        doubts=doubts,
        combinations=combinations,
        traits=watched.traits,
        portrait=watched.sentences,
        findings=[*watched.sentences, *measured.findings, *findings],
        weaker_sides=list(measured.weaker_sides),
        warnings=[*recordings.warnings, *unconverged],
        model_checks=stored_checks(checked.of_clone or ()),
        reading=reading,
        calibrated=clone.calibrated,
        verdict=verdict_of(checked, len(fitted), doubtful, domain.performance_name),
        drift=drift_of(checked.drift, domain.performance_name) if checked.drift else None,
        draws=stored.draws,
        samples=stored_model(model).draws if sampled else {},
        chain_order=list(first.chain_order),
        draw_weights=stored.draw_weights,
        models={part.agent.name: part.weight for part in clone.components},
        other_models=others,
        checks=checked.baselines,
        fit=provenance,
        curve=list(first.curve),
        memory=stored.memory,
    )


def stored_model(model: Component) -> OtherModel:
    agent, weights = model.agent, model.draw_weights
    draws = [agent.space.params(row) for row in model.draws]
    moved = (model.draws != agent.space.numbers(model.best)).any(axis=0)
    names = [name for name, differs in zip(agent.space, moved, strict=True) if differs or name in model.intervals]
    return OtherModel(
        agent=agent.name,
        params=agent.space.shown(model.best),
        draws={name: [draw[name] for draw in draws] for name in names},
        draw_weights=weights.tolist() if np.ptp(weights) > 0 else [],
        memory=agent.memory and agent.memory.model_dump(mode="json", exclude_defaults=True),
    )


def _findings_by_trial(clone: Draw, recordings: Sequence[Trace]) -> list[str]:
    domain, agent, params = clone
    if agent.findings is None:
        return []
    return list(agent.findings(params, domain.objective(agent, recordings, domain.yardstick(recordings), 0)))
