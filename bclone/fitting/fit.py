"""Fit an agent to recordings."""

import json
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from bclone.domains.domain import Domain
from bclone.evaluation import judge, prepare
from bclone.fitting.course import run_course
from bclone.fitting.journal import Journal
from bclone.fitting.problem import Problem
from bclone.fitting.search import OnProgress
from bclone.fitting.settings import Settings
from bclone.players import AgentLike, Player, find_player
from bclone.profile import Checks, Profile, Provenance, TraceNote
from bclone.seeds import derive
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.storage import Traces, digest, load
from bclone.traces.trace import SIMULATED, Trace
from bclone.workers import Crew

# Anything else in a trace's `player` line may be a name or a path, and stays out of the profile.
_CODE = re.compile(r"[\w.-]{1,32}")
_CONDITION = re.compile(r"[a-z0-9 .-]{1,48}")
LIBRARIES = ("bclone", "cma", "deap", "numba", "numpy", "pymunk", "scipy")
# The game's own engine may be slow, and a few runs show whether the two agree.
_MOST_ENGINE_CHECKS = 12


def fit(
    traces: Traces,
    *,
    agent: AgentLike | None = None,
    free: str | Iterable[str] | None = None,
    params: Mapping[str, object] | None = None,
    earlier: AgentLike | None = None,
    level: Any = None,
    domain: str | Domain | None = None,
    settings: Settings | None = None,
    seed: int = 0,
    workers: int | None = None,
    checkpoint: str | Path | None = None,
    resume: bool = False,
    on_progress: OnProgress | None = None,
) -> Profile:
    """Evolve an agent's parameters until it plays like the recordings.

    Ctrl-C during the search returns the best so far, with `profile.fit.stopped == "interrupted"`.

    Args:
        traces: Traces, files or folders, on one level or several.
        agent: The name of an agent or a preset, or a profile.
        free: Parameters or groups to fit; by default all that `params` does not set.
        params: Fixes the parameters that are not free, and is where the free ones start.
        earlier: A profile to start from, such as the last visit's. The search then needs far less time.
        level: Replaces the level that the traces name.
        seed: Fixes the result, whatever the number of workers.
        checkpoint: A file that records the search as it goes, and is removed when the fit is done.
        resume: Go on from the checkpoint, if there is one.
        on_progress: Called with what is being done, and the share of the work that is finished.
    """
    settings, loaded = settings or Settings(), load(traces)
    asked = None if free is None else [name.strip() for name in (free.split(",") if isinstance(free, str) else free)]
    if earlier is not None:
        before = find_player(earlier, domain, traces=loaded)
        if agent is not None and find_player(agent, domain, traces=loaded).agent.space is not before.agent.space:
            raise InputError(f"the earlier fit is of the '{before.agent.name}' agent. Leave the agent out.")
    player = find_player(earlier or agent, domain, params, loaded, fitting=asked or [])
    settings = settings.for_domain(player.domain)
    space = player.agent.space
    learner, recordings = player.domain.study(player.agent, prepare(player.domain, loaded, level))
    player = player._replace(agent=learner)
    names = [name for name in space.main if name not in (params or {})] if asked is None else space.select(asked)
    if not names:
        raise InputError("no parameter is free, so there is nothing to fit.")
    if earlier is not None:
        settings = settings.warmed(settings.budget_for(player, len(names)))
    versions = {name: version(name) for name in LIBRARIES}
    described = settings.described() | {"budget": settings.budget_for(player, len(names)), "start": player.params}
    task = [
        [digest(r) for r in loaded],
        [dict(r.meta) for r in recordings],
        str(level),
        names,
        described,
        seed,
        versions,
    ]
    journal = Journal(Path(checkpoint) if checkpoint else None, json.dumps(task), resume)

    # Threads would only fight over Python's lock.
    in_python = not player.domain.compiled or player.agent.policy or callable(settings.distance)
    with Crew(1 if in_python and workers is None else workers) as crew:
        problem = Problem(player, recordings, settings.weights(len(recordings)), names, crew)
        outcome = run_course(problem, settings, seed, journal, on_progress or (lambda doing, done: None))
    search, clone = outcome.search, player._replace(params=outcome.params)
    result = judge(clone, recordings, seed)
    statements = {"findings": [], **outcome.statements}
    statements["findings"] += player.domain.findings(player.agent, clone.params, recordings)
    codes = {trace.meta.get("player", "") for trace in loaded}
    profile = Profile(
        domain=player.domain.name,
        rules=player.domain.rules,
        agent=player.agent.name,
        player=next(iter(codes)) if len(codes) == 1 and _CODE.fullmatch(next(iter(codes))) else None,
        simulated=SIMULATED in codes,
        conditions=_shared_conditions(player.domain, loaded),
        experience=player.domain.experience(recordings),
        params=space.shown(clone.params),
        error=result.error,
        evaluations=search.evaluations,
        checks=Checks(
            engine=player.domain.engines[0],
            engine_gap=_engine_gap(clone, recordings[:_MOST_ENGINE_CHECKS], seed),
            start_error=judge(player, recordings, seed).error,
            default_error=result.default_error,
        ),
        fit=Provenance(
            traces=[TraceNote(sha256=digest(trace), seconds=trace.seconds) for trace in loaded],
            settings=described,
            seed=seed,
            versions=versions,
            stopped=search.stopped,
            failures=search.failures,
        ),
        curve=search.curve,
        memory=learner.memory and learner.memory.model_dump(mode="json", exclude_defaults=True),
        **statements,
    )
    if search.stopped != "interrupted":
        journal.discard()
    return profile


def _shared_conditions(domain: Domain, traces: Sequence[Trace]) -> dict[str, str]:
    shared = {}
    for key in domain.conditions:
        values = dict.fromkeys(trace.meta.get(key, "") for trace in traces)
        if len(values) == 1 and _CONDITION.fullmatch(value := next(iter(values))):
            shared[key] = value
        elif key in domain.setup and len(values) > 1:
            problem = f"The runs differ in {key} ({', '.join(v or 'not noted' for v in values)}). Fit each kind apart."
            warnings.warn(problem, InputWarning, stacklevel=3)
    return shared


def replay_all(player: Player, recordings: Sequence[Trace], seed: int, engine: str) -> list[Trace]:
    domain, agent, params = player
    return [
        domain.replay(agent, params, recording, derive(seed, "replay", index), engine)
        for index, recording in enumerate(recordings)
    ]


def _engine_gap(player: Player, recordings: Sequence[Trace], seed: int) -> float:
    domain = player.domain
    own, fast = (replay_all(player, recordings, seed, domain.engines[index]) for index in (0, -1))
    return float(np.mean([domain.distance(a, b, domain.verdict()) for a, b in zip(own, fast, strict=True)]))
