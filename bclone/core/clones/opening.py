"""A profile, opened: its posterior, and what a reader should know before trusting it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bclone.controllers.agent import Agent, Estimate
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Component, Posterior, is_on_a_bound
from bclone.core.clones.profile import OtherModel, Profile
from bclone.core.contract.domain import Domain
from bclone.core.contract.registry import agents_of, met_agents
from bclone.traces.errors import InputError, check_version, unknown

# What a fit found out about the values that it fitted, and so says nothing about edited ones.
_FITTED_ONLY = (
    *("draws", "samples", "draw_weights", "models", "other_models", "intervals", "undetermined", "doubts"),
    *("combinations", "findings", "verdict", "drift", "error", "checks"),
    *("model_checks", "reading", "weaker_sides", "calibrated"),
)


@dataclass(frozen=True)
class Clone:
    """A player of any game, as sure or unsure as the fit left it. An agent or a preset is a clone with no doubt."""

    name: str
    posterior: Posterior
    #: The fit's account of itself: its recordings, its verdict and its sentences. Values come from the posterior.
    profile: Profile | None = None
    #: To be shown wherever the clone is used.
    notes: tuple[str, ...] = ()

    @property
    def simulated(self) -> bool:
        return self.profile is None or self.profile.simulated

    @property
    def fitted(self) -> bool:
        """Whether it stands for a recorded player, who is not quite any model."""
        return bool(self.profile and self.profile.verdict)

    @property
    def grade(self) -> str:
        return self.profile.verdict.grade if self.profile and self.profile.verdict else "unchecked"

    @property
    def readable(self) -> bool:
        """Whether its parameters may be shown as the person's, because they pass the checks."""
        if self.profile and self.profile.reading:
            return self.profile.reading.grade == "good"
        return self.grade != "poor"

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """The parameters that the fit determined, and the derived measures."""
        if self.profile is None:
            return {}
        _, agent, best = self.posterior.best
        # Parameters that stand in for each other still give a sound sum, but a bound makes any interval falsely tight.
        on_a_bound = {
            name for name in self.profile.undetermined if name in best and is_on_a_bound(agent.space[name], best[name])
        }
        held_by_a_bound = {each.name for each in agent.derived if on_a_bound.intersection(each.inputs)}
        return {
            name: Estimate(agent.space[name].number(best[name]), *interval)
            for name, interval in self.posterior.intervals.items()
            if name not in self.profile.undetermined
        } | {
            name: Estimate(each.value, *each.interval)
            for name, each in self.profile.combinations.items()
            if name not in held_by_a_bound
        }


def open_profile(profile: Profile, domain: Domain, name: str) -> Clone:
    """It only looks names up, and never runs code that the profile names."""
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
    if edited := list(_edited(profile, agent, params)):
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
    return Clone(
        name,
        Posterior(domain, (replace(first, intervals=intervals), *others), profile.calibrated),
        profile,
        tuple(notes),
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


def _edited(profile: Profile, agent: Agent, params: Params) -> Iterator[str]:
    if profile.fit and profile.fit.params:
        fitted = agent.space.defaults | profile.fit.params
        yield from (name for name in params if params[name] != fitted[name])
        return
    # A profile of release 0.1 has no copy of its values, but each of them lay in its interval.
    for name, (low, high) in profile.intervals.items():
        if name in params and not low <= agent.space[name].number(params[name]) <= high:
            yield name


def _component(domain: Domain, stored: Profile | OtherModel, weight: float) -> Component:
    agent = _model(domain, stored.agent)
    agent = agent if stored.memory is None else domain.recall(agent, stored.memory)
    space, lengths = agent.space, {len(stored.draw_weights), *map(len, stored.draws.values())} - {0}
    if len(lengths) > 1 or (stored.draw_weights and not sum(stored.draw_weights)):
        raise InputError("its draws are damaged: each list must be as long as the others, with some weight. Fit again.")
    best, count = space.defaults | space.check(stored.params), max(lengths, default=1)
    draws = np.tile(space.numbers(best), (count, 1))
    for name, values in stored.draws.items():
        if values:
            draws[:, list(space).index(name)] = space.numbers_of(name, values)
    return Component(agent, best, draws, np.array(stored.draw_weights or np.ones(count)), weight=weight)
