"""Fit an agent to recordings: plan, infer, check and summarise."""

import json
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Clone, Draw
from bclone.core.clones.profile import CurvePoint, Profile, Provenance
from bclone.core.clones.resolving import AgentLike, domain_in, find_clone, warn_of
from bclone.core.clones.seen import notes_on
from bclone.core.contract.concerns import Concern
from bclone.core.contract.domain import Domain
from bclone.core.recordings.door import Recordings, open_recordings
from bclone.core.threads import OnProgress, ThreadPool
from bclone.inference.diagnostics.fit_checks import check_fit
from bclone.inference.estimators.contract import Resources
from bclone.inference.estimators.variation import varying
from bclone.inference.group_file import Group, load_group
from bclone.inference.model_selection import choose_model
from bclone.inference.planning.fit_plan import FitPlan, make_plan
from bclone.inference.planning.settings import Settings
from bclone.inference.planning.usual_plan import plan_for, takes_newton_steps
from bclone.inference.posterior import infer
from bclone.inference.priors import Prior
from bclone.inference.screening import OUTWEIGHED, screening_after
from bclone.inference.search.checkpoint import Checkpoint
from bclone.inference.summary.profile import summarise
from bclone.traces.errors import InputError, InputWarning, look_up
from bclone.traces.storage import Traces
from bclone.traces.trace import Trace

LIBRARIES = ("bclone", "cma", "deap", "numba", "numpy", "pymunk", "scipy")

_LEARNT_BY_HEART = Concern(
    "One recording gives the agent its memory and is also fitted, so its low error says nothing. Record more.", False
)


def fit(
    traces: Traces | Recordings,
    *,
    agent: AgentLike | None = None,
    free: str | Iterable[str] | None = None,
    params: Mapping[str, object] | None = None,
    earlier: AgentLike | None = None,
    prior: Prior | Group | str | Path | None = None,
    level: Any = None,
    domain: str | Domain | None = None,
    settings: Settings | None = None,
    seed: int = 0,
    workers: int | None = None,
    checkpoint: str | Path | None = None,
    resume: bool = False,
    on_progress: OnProgress | None = None,
    on_clone: Callable[[Clone, Sequence[CurvePoint]], None] | None = None,
) -> Profile:
    """Evolve an agent's parameters until it plays like the recordings.

    Ctrl-C during the search returns the best so far, with `profile.fit.stopped == "interrupted"`.

    Args:
        traces: Traces | Recordings, files or folders, on one level or several.
        agent: The name of an agent or a preset, a profile, an `Agent`, or `FILE.py:NAME`. Without it, `free` and
            `params`, the game's models are weighed against each other, and a clear loser is only fitted roughly.
        free: Parameters or groups to fit; by default all that `params` does not set.
        params: Fixes the parameters that are not free, and is where the free ones start.
        earlier: A profile to start from, such as the last visit's. The search then needs far less time.
        prior: What is believed of the player beforehand, such as their `Group` or its file. By default it is a gentle
            pull towards the defaults.
        level: Replaces the level that the traces name.
        seed: Fixes the result, whatever the number of workers.
        checkpoint: A file that records the search as it goes, and is removed when the fit is done.
        resume: Go on from the checkpoint, if there is one.
        on_progress: Called with what is being done, and the share of the work that is finished.
        on_clone: Called with the clone and the learning curve as soon as they are known, before they are checked.
    """
    if not isinstance(prior, Prior | Group | str | Path | None):
        raise InputError(
            f"a prior is a Prior, a Group or a group's file, not a {type(prior).__name__}. A profile goes in `earlier`."
        )
    group = load_group(prior) if isinstance(prior, str | Path) else prior if isinstance(prior, Group) else None
    group = group and (group.for_prior or group)
    prior = group.prior if group else prior if isinstance(prior, Prior) else Prior()
    named_game = domain or domain_in(agent) or domain_in(earlier)
    recordings = open_recordings(traces, named_game or (group.domain if group else None), level)
    game, runs = recordings.domain, recordings.ordinary
    settings = (settings or Settings()).for_domain(game)
    asked = None if free is None else [name.strip() for name in (free.split(",") if isinstance(free, str) else free)]
    start = _start(game, agent, earlier, group, params or {}, asked or [])

    # Naming an agent or any of its parameters asks for that model alone.
    named = agent is not None or free is not None or params or ((prior.mean or prior.spread) and not group)
    companions, rivals = _other_models(start, runs, settings) if settings.certainty and not named else ([], [])
    if earlier is None and not group:
        start = choose_model([start, *rivals], runs, settings, seed)
    space = start.agent.space
    names = [name for name in space.main if name not in (params or {})] if asked is None else space.select(asked)
    expected = _prior_means(prior, start)
    if earlier is None:
        means = {name: expected[name] for name in names if name in expected and name not in (params or {})}
        start = start._replace(params=start.params | means)
    learner, fitted = start.agent.having_studied(runs)
    if len(runs) == 1 and learner is not start.agent:
        warnings.warn(_LEARNT_BY_HEART.text, InputWarning, stacklevel=2)
        recordings = replace(recordings, concerns=[*recordings.concerns, _LEARNT_BY_HEART])
    varied = varying(space, names)
    searched = [name for name in names if name not in varied]
    notes = notes_on(recordings)
    last = None if earlier is None else find_clone(earlier, game).profile
    was_rough = bool(last and last.fit and last.fit.stopped == OUTWEIGHED)
    plan = make_plan(start._replace(agent=learner), fitted, searched, settings, earlier is not None and not was_rough)
    plan = replace(plan, companions=companions)
    # A prior, or any setting of the search, asks for the whole search.
    as_usual = prior == Prior() and settings == Settings(recent=settings.recent).for_domain(game)
    replaceable = any(len(each.folds) >= len(plan.folds) for each in companions)
    if replaceable and as_usual and takes_newton_steps(learner, plan_for(game, learner, fitted)):
        plan = replace(plan, screening=screening_after(last, notes))

    versions = {name: version(name) for name in LIBRARIES}
    described = plan.settings.described() | {"budget": plan.budget, "start": start.params, "prior": vars(prior)}
    task = [[note.sha256 for note in notes], [dict(run.meta) for run in fitted], str(level), names]
    saved = Checkpoint(Path(checkpoint) if checkpoint else None, json.dumps([*task, described, seed, versions]), resume)
    # Threads would only fight over Python's lock.
    in_python = not game.compiled or learner.in_python or callable(settings.distance)
    with ThreadPool(1 if in_python and workers is None else workers) as threads:
        resources = Resources(threads, saved, on_progress or (lambda doing, done: None))
        inference = infer(plan, prior, seed, resources, varied)
        if on_clone:
            on_clone(inference.clone, inference.first.curve)
        checked = check_fit(plan, inference, seed, threads)

    provenance = Provenance(
        traces=notes,
        settings=described,
        seed=seed,
        versions=versions,
        stopped=inference.first.stopped,
        failures=inference.first.failures,
        params=space.shown(inference.first.model.best),
    )
    profile = summarise(inference, checked, recordings, fitted, provenance)
    if provenance.stopped != "interrupted":
        saved.discard()
    return profile


def _start(
    game: Domain,
    agent: AgentLike | None,
    earlier: AgentLike | None,
    group: Group | None,
    params: Mapping[str, object],
    free: list[str],
) -> Draw:
    """The model to search, with the values that its parameters start from or keep."""
    if group and group.domain != game.name:
        raise InputError(f"the prior is a group at {group.domain}, and these runs are of {game.name}.")
    if earlier is None:
        clone = find_clone(agent or (group.agent if group else None), game, fitting=[*params, *free])
        model = clone.leading
    else:
        # The agent comes first, since it may be the code that the earlier profile needs.
        named = None if agent is None else find_clone(agent, game).leading.agent
        clone = find_clone(earlier, game)
        alike = [part for part in clone.components if named is None or named.space is part.agent.space]
        if not alike:
            raise InputError(f"the earlier fit is of the '{clone.leading.agent.name}' agent. Leave the agent out.")
        model = alike[0]
    warn_of(clone.notes)
    if group and model.agent.name != group.agent:
        raise InputError(f"the prior is a group of '{group.agent}', and this fit is of '{model.agent.name}'.")
    return Draw(game, model.agent, model.best | model.agent.space.check(params))


def _other_models(first: Draw, recordings: Sequence[Trace], settings: Settings) -> tuple[list[FitPlan], list[Draw]]:
    """The plans of models that are estimated directly and can join the first, and the starts of its rivals."""
    companions, rivals, domain = [], [], first.domain
    for agent in (domain.agents[name] for name in domain.rival_agents if name != first.agent.name):
        start = Draw(domain, agent, agent.space.defaults)
        # A model may need more than these recordings hold.
        with suppress(InputError):
            plan = make_plan(start, recordings, agent.space.main, Settings(recent=settings.recent), warm=False)
            if plan.estimate:
                companions.append(plan)
            else:
                rivals.append(start)
    return companions, rivals


def _prior_means(prior: Prior, start: Draw) -> Params:
    for name in prior.spread:
        look_up("parameter", name, start.agent.space)
    return start.agent.space.check(prior.mean)
