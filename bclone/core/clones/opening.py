"""From a profile to its clone."""

from dataclasses import replace

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Clone, Component
from bclone.core.clones.profile import OtherModel, Profile
from bclone.core.contract.domain import Domain
from bclone.core.contract.registry import agents_of, met_agents
from bclone.traces.errors import InputError, check_version, unknown

# What a fit found out about the values that it fitted, and so says nothing about edited ones.
_FITTED_ONLY = (
    *("draws", "samples", "draw_weights", "models", "other_models", "intervals", "undetermined", "doubts"),
    *("combinations", "findings", "verdict", "drift", "error", "checks"),
    *("model_checks", "reading", "weaker_sides", "calibrated", "traits", "portrait", "outcomes", "correction"),
    "played",
)


def open_profile(profile: Profile, domain: Domain, name: str) -> Clone:
    """The clone that a profile stores. This only looks names up, and never runs code that the profile names."""
    if domain.name != profile.domain:
        raise InputError(f"this is a profile for '{profile.domain}', not for '{domain.name}'.")
    check_version(f"version of the {domain.name} rules", profile.rules, domain.rules, None)
    agent = _model(domain, profile.agent)
    params, notes = agent.space.defaults | agent.space.check(profile.params), []
    if profile.fit and profile.fit.stopped == "interrupted":
        notes.append(
            "This profile is from an interrupted fit, so it may be far from the player. Finish it with --resume."
        )
    # A file that a person wrote gives only the values that they care about.
    written_by_a_fit = profile.fit or "format" in profile.model_fields_set
    # A parameter that the model gained after the fit has a default that plays as before.
    at_the_fit = profile.fit.settings.get("start", agent.space) if profile.fit else agent.space
    missing = [each for each in agent.space.main if each in at_the_fit and each not in profile.params]
    if written_by_a_fit and missing:
        notes.append(f"The profile has no value for {', '.join(missing)}, so the default is used.")
    if edited := _edited(profile, agent, params):
        notes.append(
            f"The profile was edited after its fit ({', '.join(edited)}). The edited values are used, and the fit's "
            "draws, intervals and verdict are set aside."
        )
        profile = profile.model_copy(update={key: Profile.model_fields[key].default for key in _FITTED_ONLY})
    stored: list[Profile | OtherModel] = [profile, *profile.other_models]
    first, *others = (_component(domain, each, profile.models.get(each.agent, 1.0)) for each in stored)
    if not sum(part.weight for part in (first, *others)):
        raise InputError("the weights under 'models' are all 0.")
    intervals = {key: interval for key, interval in profile.intervals.items() if key in agent.space}
    components = replace(first, intervals=intervals), *others
    return Clone(
        domain, components, profile.calibrated, name, profile, tuple(notes), tuple(profile.outcomes), profile.correction
    )


def _model(domain: Domain, name: str) -> Agent:
    known = agents_of(domain)
    if name in known:
        return known[name]
    if name in met_agents and domain.can_run(met_agents[name]):
        return met_agents[name]
    raise InputError(
        f"{unknown('agent', name, known).problem} A profile holds no code. If this is someone's own model, supply its "
        "file with: bclone --plugin FILE.py COMMAND. In Python, call bclone.register_agent first."
    )


def _edited(profile: Profile, agent: Agent, params: Params) -> list[str]:
    fitted = agent.space.defaults | profile.fit.params if profile.fit and profile.fit.params else params
    return [name for name in params if params[name] != fitted[name]]


def _component(domain: Domain, stored: Profile | OtherModel, weight: float) -> Component:
    agent = _model(domain, stored.agent)
    if stored.memory is not None:
        agent = agent.remembering(stored.memory)
    space, lengths = agent.space, {len(stored.draw_weights), *map(len, stored.draws.values())} - {0}
    if len(lengths) > 1 or (stored.draw_weights and not sum(stored.draw_weights)):
        raise InputError("its draws are damaged: each list must be as long as the others, with some weight. Fit again.")
    best, count = space.defaults | space.check(stored.params), max(lengths, default=1)
    draws = np.tile(space.numbers(best), (count, 1))
    for name, values in stored.draws.items():
        if values:
            draws[:, list(space).index(name)] = space.numbers_of(name, values)
    return Component(agent, best, draws, np.array(stored.draw_weights or np.ones(count)), weight=weight)
