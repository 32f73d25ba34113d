"""Fit an agent to recordings: plan, infer, check and tell."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Prior
from bclone.core.clones.profile import Profile, Provenance, TraceNote
from bclone.core.clones.resolving import AgentLike, find_player
from bclone.core.contract.domain import Domain, Player
from bclone.core.contract.registry import domain_of
from bclone.core.recordings.door import domain_in, recordings_for
from bclone.core.recordings.screening import ordinary, screen
from bclone.core.threads import Crew, OnProgress
from bclone.inference.diagnostics.fit_checks import check_fit
from bclone.inference.estimators.variation import varying, with_variation
from bclone.inference.group_file import Group, load_group
from bclone.inference.model_selection import choose_model
from bclone.inference.planning.fit_plan import FitPlan, make_plan
from bclone.inference.planning.settings import Settings
from bclone.inference.posterior import infer
from bclone.inference.search.checkpoint import Journal
from bclone.inference.summary.profile import tell
from bclone.traces.errors import InputError, look_up
from bclone.traces.storage import Traces, digest
from bclone.traces.trace import Trace

LIBRARIES = ("bclone", "cma", "deap", "numba", "numpy", "pymunk", "scipy")


def fit(
    traces: Traces,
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
) -> Profile:
    """Evolve an agent's parameters until it plays like the recordings.

    Ctrl-C during the search returns the best so far, with `profile.fit.stopped == "interrupted"`.

    Args:
        traces: Traces, files or folders, on one level or several.
        agent: The name of an agent or a preset, a profile, an `Agent`, or `FILE.py:NAME`. Without it, `free` and
            `params`, the game's models are weighed against each other.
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
    """
    if not isinstance(prior, Prior | Group | str | Path | None):
        raise InputError(
            f"a prior is a Prior, a Group or a group's file, not a {type(prior).__name__}. A profile goes in `earlier`."
        )
    group = load_group(prior) if isinstance(prior, str | Path) else prior if isinstance(prior, Group) else None
    prior = group.prior if group else prior if isinstance(prior, Prior) else Prior()
    loaded = recordings_for(traces, domain or domain_in(earlier or agent) or (group.domain if group else None))
    asked = None if free is None else [name.strip() for name in (free.split(",") if isinstance(free, str) else free)]
    if group:
        _check_game(group, domain_of(loaded, domain))
    model = group.agent if group and agent is None and earlier is None else agent
    player = _first_player(model, earlier, domain, params, loaded, asked)
    if group and player.agent.name != group.agent:
        raise InputError(f"the prior is a group of '{group.agent}', and this fit is of '{player.agent.name}'.")
    settings = (settings or Settings()).for_domain(player.domain)
    loaded, prepared, concerns = screen(player.domain, loaded, level, repeats_expected=not player.agent.random)
    measured, prepared = player.domain.measured(prepared), ordinary(player.domain, prepared)
    # Naming an agent or any of its parameters asks for that model alone.
    named = agent is not None or free is not None or params or ((prior.mean or prior.spread) and not group)
    weighs_models = settings.certainty and not named
    companions, rivals = _other_models(player, prepared, settings) if weighs_models else ([], [])
    if earlier is None and not group:
        player = choose_model([player, *rivals], prepared, settings, seed)
    space = player.agent.space
    names = [name for name in space.main if name not in (params or {})] if asked is None else space.select(asked)
    expected = _prior_means(prior, player)
    if earlier is None:
        starts = {name: expected[name] for name in names if name in expected and name not in (params or {})}
        player = player._replace(params=player.params | starts)
    learner, recordings = player.domain.study(player.agent, prepared)
    varied = varying(space, names)
    searched = [name for name in names if name not in varied]
    plan = make_plan(player._replace(agent=learner), recordings, searched, settings, warm=earlier is not None)
    plan = replace(plan, companions=companions)

    versions = {name: version(name) for name in LIBRARIES}
    described = plan.settings.described() | {"budget": plan.budget, "start": player.params, "prior": vars(prior)}
    task = [[digest(run) for run in loaded], [dict(run.meta) for run in recordings], str(level), names]
    journal = Journal(Path(checkpoint) if checkpoint else None, json.dumps([*task, described, seed, versions]), resume)
    # Threads would only fight over Python's lock.
    in_python = not player.domain.compiled or learner.in_python or callable(settings.distance)
    with Crew(1 if in_python and workers is None else workers) as crew:
        inference = infer(plan, prior, seed, crew, journal, on_progress or (lambda doing, done: None))
        inference = with_variation(inference, varied, plan, prior, seed, crew)
        checked = check_fit(plan, inference, seed, crew)

    provenance = Provenance(
        traces=[TraceNote(sha256=digest(trace), seconds=trace.seconds) for trace in loaded],
        settings=described,
        seed=seed,
        versions=versions,
        stopped=inference.stopped,
        failures=inference.failures,
        params=space.shown(inference.posterior.best.params),
    )
    profile = tell(inference, checked, loaded, recordings, concerns, measured, provenance)
    if inference.stopped != "interrupted":
        journal.discard()
    return profile


def _check_game(group: Group, game: Domain) -> None:
    if game.name != group.domain:
        raise InputError(f"the prior is a group at {group.domain}, and these runs are of {game.name}.")


def _first_player(
    agent: AgentLike | None,
    earlier: AgentLike | None,
    domain: str | Domain | None,
    params: Mapping[str, object] | None,
    traces: Sequence[Trace],
    free: list[str] | None,
) -> Player:
    # The agent comes first, since it may be the code that the earlier profile needs.
    named = None if agent is None or earlier is None else find_player(agent, domain, traces=traces).agent
    player = find_player(earlier or agent, domain, params, traces, fitting=free or [])
    if named and named.space is not player.agent.space:
        raise InputError(f"the earlier fit is of the '{player.agent.name}' agent. Leave the agent out.")
    return player


def _other_models(first: Player, recordings: Sequence[Trace], settings: Settings) -> tuple[list[FitPlan], list[Player]]:
    """Those that are estimated directly can join the first in a mixture. Those that need a search may replace it."""
    companions, rivals, domain = [], [], first.domain
    for agent in (domain.agents[name] for name in domain.rival_agents if name != first.agent.name):
        player = Player(domain, agent, agent.space.defaults)
        # A model may need more than these recordings hold.
        with suppress(InputError):
            plan = make_plan(player, recordings, agent.space.main, Settings(recent=settings.recent), warm=False)
            if plan.estimate:
                companions.append(plan)
            else:
                rivals.append(player)
    return companions, rivals


def _prior_means(prior: Prior, player: Player) -> Params:
    for name in prior.spread:
        look_up("parameter", name, player.agent.space)
    return player.agent.space.check(prior.mean)
