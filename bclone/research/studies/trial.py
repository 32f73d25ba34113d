"""One trial: record a teacher, fit a learner, judge it. It holds all that it needs, and can run anywhere."""

import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import cycle
from platform import python_version
from typing import Any

import numpy as np

from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Clone, Draw
from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import find_clone
from bclone.core.contract.domain import Domain
from bclone.core.contract.plugins import Plugin, describe, resolve
from bclone.core.contract.registry import get_domain
from bclone.core.play.evaluation import energy_distance, judge
from bclone.core.recordings.door import open_recordings
from bclone.core.seeds import derive, stream
from bclone.inference.fit import LIBRARIES, fit
from bclone.inference.optimizers.box import random_params
from bclone.inference.planning.settings import Settings
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.trace import SIMULATED, Trace

_TRIES_FOR_A_WINNER = 200
#: Runs on each unseen level behind an energy distance.
_SET_SIZE = 24


@dataclass(frozen=True)
class Teacher:
    """An agent that plays `runs` times on each level, or else ready recordings."""

    agent: str | Plugin | Profile | None = None
    params: Params = field(default_factory=dict)
    #: Drawn evenly from their ranges for each seed.
    random: Sequence[str] = ()
    runs: int = 1
    #: As the domain loaded them.
    levels: Sequence[Any] = ()
    unseen_levels: Sequence[Any] = ()
    traces: Sequence[Trace] = ()
    unseen_traces: Sequence[Trace] = ()


@dataclass(frozen=True)
class Learner:
    """Without an agent, it is the default fit."""

    agent: str | Plugin | None = None
    params: Params = field(default_factory=dict)
    free: Sequence[str] | None = None


@dataclass(frozen=True)
class Trial:
    domain: str | Plugin
    teacher: Teacher
    learner: Learner
    #: Arguments of `Settings`; the optimizer and the distance may be plugins.
    search: dict[str, Any]
    seed: int
    #: An error whose first crossing is noted.
    target: float | None = None


def run_trial(trial: Trial) -> dict[str, Any]:
    """Its measures, or else why it failed. The researcher's code may raise anything, and only this trial pays."""
    began = time.perf_counter()
    try:
        # Recorded teachers were screened when the study was planned, and simulated ones need no word.
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            result = _measures(trial)
    except (Exception, SystemExit) as error:
        result = {"failure": describe(error)}
    versions = {"python": python_version(), **{name: version(name) for name in LIBRARIES}}
    return result | {"seconds": time.perf_counter() - began, "versions": versions}


def domain_from(reference: str | Plugin) -> Domain:
    found = resolve(reference)
    found = found() if isinstance(found, type) and issubclass(found, Domain) else found
    if not isinstance(found, str | Domain):
        raise InputError(f"a domain must be a bclone.Domain, and this is a {type(found).__name__}.")
    return get_domain(found)


def _measures(trial: Trial) -> dict[str, Any]:
    domain, source, seed = domain_from(trial.domain), trial.teacher, trial.seed
    teacher = None if source.traces else _teacher(source, domain, seed)
    seen = _record(teacher, source.levels, source.runs, seed, "seen") if teacher else source.traces
    learner, agent = trial.learner, resolve(trial.learner.agent)
    search = {key: resolve(value) for key, value in trial.search.items()}
    settings = Settings(**search, full_curve=trial.target is not None)
    # The fit's seed is its own, so that it cannot share the teacher's random numbers.
    profile = fit(
        seen,
        agent=agent,
        free=learner.free,
        params=learner.params,
        domain=domain,
        settings=settings,
        seed=derive(seed, "fit"),
        workers=1,
    )
    assert profile.checks
    assert profile.fit
    clone = find_clone(profile, domain)
    found: dict[str, Any] = {"error": profile.error, "start_error": profile.checks.start_error}
    if not np.isfinite(found["error"]):
        raise InputError("the clone's error is not a number.")
    found |= _on_unseen(teacher, clone, source, seed)
    if (
        teacher
        and len(teacher.draws) == 1
        and clone.described
        and teacher.leading.agent.space is clone.leading.agent.space
    ):
        found["parameter_error"] = _parameter_error(teacher.draws[0], profile)
    if trial.target is not None:
        found["evaluations_to_target"] = next((p.evaluations for p in profile.curve if p.error <= trial.target), None)
    return found | {
        "evaluations": profile.evaluations,
        "failed_candidates": profile.fit.failures,
        "models": profile.models,
        "params": profile.of_leading_model().params,
        "curve": [(point.evaluations, point.error) for point in profile.curve],
    }


def _teacher(source: Teacher, domain: Domain, seed: int) -> Clone:
    """The teacher for one seed. Where the agent as it is wins every level, so must one with random values."""
    agent = resolve(source.agent)
    base = find_clone(agent, domain, source.params)

    def wins(clone: Clone) -> bool:
        return all(map(domain.won, _record(clone, [*source.levels, *source.unseen_levels], 1, seed, "audition")))

    if not source.random:
        return base
    rng, must_win, space = stream(seed, "teacher"), wins(base), base.leading.agent.space
    for _ in range(_TRIES_FOR_A_WINNER):
        drawn = find_clone(agent, domain, source.params | random_params(space, source.random, rng))
        if not must_win or wins(drawn):
            return drawn
    raise InputError(f"none of {_TRIES_FOR_A_WINNER} random teachers won every level.")


def _record(clone: Clone, levels: Sequence[Any], runs: int, seed: int, purpose: str) -> list[Trace]:
    turns = zip([*levels] * runs, cycle(clone.turns(derive(seed, purpose))))
    plays = (
        domain.play(agent, params, level, derive(seed, purpose, n), domain.engines[-1])
        for n, (level, (domain, agent, params)) in enumerate(turns)
    )
    return [run.with_meta({**run.meta, "domain": clone.domain.name, "player": SIMULATED}) for run in plays]


def _on_unseen(teacher: Clone | None, clone: Clone, source: Teacher, seed: int) -> dict[str, float]:
    unseen = _record(teacher, source.unseen_levels, source.runs, seed, "unseen") if teacher else source.unseen_traces
    if not unseen:
        return {}
    result = judge(clone, open_recordings(unseen, clone.domain).ordinary, derive(seed, "judge"))
    found = {"unseen_error": result.error, "unseen_score": result.score}
    if teacher and (teacher.random or clone.random):
        sets = [
            [_record(each, [level], _SET_SIZE, seed, f"set {n}") for n, each in enumerate((teacher, clone))]
            for level in source.unseen_levels
        ]
        found["unseen_energy"] = float(np.mean([energy_distance(clone.domain, *pair) for pair in sets]))
    return found


def _parameter_error(teacher: Draw, profile: Profile) -> float:
    """The mean over the free parameters, as a share of each one's range."""
    entries = [teacher.agent.space[name] for name in profile.free]
    gaps = [
        abs(each.number(teacher.params[each.name]) - each.number(profile.params.get(each.name, each.default)))
        / (each.high - each.low)
        for each in entries
    ]
    return float(np.mean(gaps))
