"""One trial: record a teacher, fit a learner, judge it. It holds all that it needs, and can run anywhere."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from platform import python_version
from typing import Any

import numpy as np

from bclone.controllers.parameters import Params
from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import find_player
from bclone.core.contract.domain import Domain, Player, prepare
from bclone.core.contract.plugins import Plugin, describe, resolve
from bclone.core.contract.registry import get_domain
from bclone.core.play.evaluation import energy_distance, judge
from bclone.core.seeds import derive, stream
from bclone.inference.fit import LIBRARIES, fit
from bclone.inference.optimizers.box import random_params
from bclone.inference.planning.settings import Settings
from bclone.traces.errors import InputError
from bclone.traces.trace import SIMULATED, Trace

_TRIES_FOR_A_WINNER = 200
#: Runs on each unseen level behind an energy distance.
_SET_SIZE = 24


@dataclass(frozen=True)
class Teacher:
    """An agent that plays `runs` times on each level, or else ready recordings."""

    agent: str | Plugin | None = None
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
    teacher = None if source.traces else _draw(source, domain, seed)
    seen = _record(teacher, source.levels, source.runs, seed, "seen") if teacher else source.traces
    learner, agent = trial.learner, resolve(trial.learner.agent)
    settings = Settings(**{key: resolve(value) for key, value in trial.search.items()})
    # The fit's seed is its own, so that it cannot share the teacher's luck.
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
    clone = find_player(agent or profile.agent, domain, profile.params)
    clone = clone._replace(agent=domain.recall(clone.agent, profile.memory)) if profile.memory else clone
    found: dict[str, Any] = {"error": profile.error, "start_error": profile.checks.start_error}
    if not np.isfinite(found["error"]):
        raise InputError("the clone's error is not a number.")
    found |= _on_unseen(teacher, clone, source, seed)
    if teacher and teacher.agent.space is clone.agent.space:
        found["parameter_error"] = _parameter_error(teacher, profile)
    if trial.target is not None:
        found["evaluations_to_target"] = next((p.evaluations for p in profile.curve if p.error <= trial.target), None)
    found |= {"evaluations": profile.evaluations, "failed_candidates": profile.fit.failures}
    return found | {"params": profile.params, "curve": [(point.evaluations, point.error) for point in profile.curve]}


def _draw(source: Teacher, domain: Domain, seed: int) -> Player:
    """Where the agent's own values win every level, so must the drawn ones: a teacher should be able to play."""
    base = find_player(resolve(source.agent), domain, source.params)

    def wins(player: Player) -> bool:
        return all(map(domain.won, _record(player, [*source.levels, *source.unseen_levels], 1, seed, "audition")))

    if not source.random:
        return base
    rng, choosy = stream(seed, "teacher"), wins(base)
    for _ in range(_TRIES_FOR_A_WINNER):
        drawn = base._replace(params=base.params | random_params(base.agent.space, source.random, rng))
        if not choosy or wins(drawn):
            return drawn
    raise InputError(f"none of {_TRIES_FOR_A_WINNER} random teachers won every level.")


def _record(player: Player, levels: Sequence[Any], runs: int, seed: int, purpose: str) -> list[Trace]:
    domain, agent, params = player
    plays = (
        domain.play(agent, params, level, derive(seed, purpose, n), domain.engines[-1])
        for n, level in enumerate([*levels] * runs)
    )
    return [run.with_meta({**run.meta, "domain": domain.name, "player": SIMULATED}) for run in plays]


def _on_unseen(teacher: Player | None, clone: Player, source: Teacher, seed: int) -> dict[str, float]:
    unseen = _record(teacher, source.unseen_levels, source.runs, seed, "unseen") if teacher else source.unseen_traces
    if not unseen:
        return {}
    result = judge(clone, prepare(clone.domain, unseen, None), derive(seed, "judge"))
    found = {"unseen_error": result.error, "unseen_score": result.score}
    if teacher and (teacher.agent.random or clone.agent.random):
        sets = [
            [_record(each, [level], _SET_SIZE, seed, f"set {n}") for n, each in enumerate((teacher, clone))]
            for level in source.unseen_levels
        ]
        found["unseen_energy"] = float(np.mean([energy_distance(clone.domain, *pair) for pair in sets]))
    return found


def _parameter_error(teacher: Player, profile: Profile) -> float:
    """The mean over the free parameters, as a share of each one's range."""
    entries = [teacher.agent.space[name] for name in profile.free]
    gaps = [
        abs(each.number(teacher.params[each.name]) - each.number(profile.params.get(each.name, each.default)))
        / (each.high - each.low)
        for each in entries
    ]
    return float(np.mean(gaps))
