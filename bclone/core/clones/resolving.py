"""From what a user calls an agent (a name, a preset, a profile or their own code) to something that can play."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from bclone.controllers.agent import Agent
from bclone.controllers.fingerprints import fingerprint
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Component, Posterior
from bclone.core.clones.opening import Clone, open_profile
from bclone.core.clones.profile import Profile, load_profile
from bclone.core.contract.domain import Domain, Player
from bclone.core.contract.plugins import Plugin, parse_reference
from bclone.core.contract.registry import agents_of, check_runnable, domain_of, met_agents, registered_for
from bclone.traces.errors import InputError, InputWarning, unknown
from bclone.traces.trace import Trace

AgentLike = str | Path | Profile | Agent


def find_clone(
    agent: AgentLike | None,
    domain: str | Domain | None = None,
    params: Mapping[str, object] | None = None,
    traces: Sequence[Trace] = (),
    fitting: Sequence[str] | None = None,
) -> Clone:
    """The caller shows the clone's notes. Without `domain`, the profile or the traces name it.

    Args:
        params: These replace the agent's own values, whatever a fit says of them.
        fitting: The parameters or groups that are asked to be free, when the player is for a fit.
    """
    if agent is None:
        agent = _default_agent(domain_of(traces, domain), [*(params or {}), *(fitting or ())], fitting is not None)
    if isinstance(agent, str) and isinstance(reference := parse_reference(agent, Path()), Plugin):
        agent = _from_plugin(agent, reference)
        domain = domain or (None if traces else registered_for(agent))
    if isinstance(agent, Agent):
        clone = _from_agent(agent, domain_of(traces, domain))
    elif isinstance(agent, Profile):
        clone = _from_profile(agent, None, domain, traces)
    elif isinstance(agent, Path):
        clone = _from_profile(load_profile(agent), agent, domain, traces)
    elif isinstance(agent, str):
        clone = _from_text(agent, domain, traces)
    else:
        raise InputError(f"an agent is a name, a profile or a bclone.Agent, and this is a {type(agent).__name__}.")
    fixed = clone.posterior.best.agent.space.check(params or {})
    if not fixed:
        return clone
    posterior, notes = clone.posterior, clone.notes
    if len(posterior.components) > 1 and fitting is None:
        first = posterior.components[0]
        notes += (
            f"The values that were set belong to '{first.agent.name}', so that model plays alone. It is "
            f"{first.weight:.0%} of the clone, so compare this only with other set values, not with the whole.",
        )
        posterior = replace(posterior, components=(replace(posterior.components[0], weight=1.0),))
    return replace(clone, posterior=posterior.fixing(fixed), notes=notes)


def find_player(
    agent: AgentLike | None,
    domain: str | Domain | None = None,
    params: Mapping[str, object] | None = None,
    traces: Sequence[Trace] = (),
    fitting: Sequence[str] | None = None,
) -> Player:
    """The clone's best values, with its notes as warnings."""
    return warned(find_clone(agent, domain, params, traces, fitting)).posterior.best


def warned(clone: Clone) -> Clone:
    for note in clone.notes:
        warnings.warn(note, InputWarning, stacklevel=4)
    return clone


def _default_agent(domain: Domain, names: Sequence[str], fitting: bool) -> str:
    """People are random, so a fit prefers a random agent. But the agent that has the named parameters wins."""

    def merit(agent: Agent) -> tuple[bool, bool, int, bool]:
        known = [*agent.space, *(entry.group for entry in agent.space.values())]
        near = sum(bool(get_close_matches(name, known, cutoff=0.8)) for name in names)
        usual = agent.name == domain.clone_agent if domain.clone_agent else agent.random
        return set(names) <= set(known), agent.name in domain.agents, near, fitting and usual

    return max(agents_of(domain).values(), key=merit).name


def _from_plugin(text: str, reference: Plugin) -> Agent:
    if not isinstance(found := reference.load(), Agent):
        raise InputError(f"{text} must be a bclone.Agent, and is a {type(found).__name__}.")
    return found


def _from_agent(agent: Agent, domain: Domain) -> Clone:
    check_runnable(domain, agent)
    known = agents_of(domain).get(agent.name)
    if known is None:
        met_agents[agent.name] = agent
    elif known is not agent and _how_it_plays(known) != _how_it_plays(agent):
        problem = (
            f"'{domain.name}' has another agent named '{agent.name}', which a profile would play. Rename this one."
        )
        warnings.warn(problem, InputWarning, stacklevel=4)
    return _certain(agent.name, domain, agent, {})


def _how_it_plays(agent: Agent) -> str:
    functions = list(getattr(agent.controller, "functions", {}).items())
    return fingerprint(list(agent.space), agent.policy or agent.distribution, functions)


def _from_text(text: str, asked: str | Domain | None, traces: Sequence[Trace]) -> Clone:
    domain, names = domain_of(traces, asked), []
    for agent in (*agents_of(domain).values(), *filter(domain.can_run, met_agents.values())):
        if text == agent.name or text in agent.presets:
            return _certain(text, domain, agent, agent.presets.get(text, {}))
        names += [agent.name, *agent.presets]
    file = Path(text)
    if file.suffix == ".py":
        raise InputError(f"name the agent in this file too, as in {text}:AGENT.")
    if file.suffix or "/" in text or file.is_file():
        return _from_profile(load_profile(file), file, asked, traces)
    raise InputError(
        f"{unknown('agent', text, dict.fromkeys(names)).problem} No profile or folder here has that name either. "
        "A model of your own needs --plugin FILE.py."
    )


def _certain(name: str, domain: Domain, agent: Agent, values: Params) -> Clone:
    params = agent.space.defaults | agent.space.check(values)
    return Clone(name, Posterior(domain, (Component.certain(agent, params),)))


def _from_profile(profile: Profile, file: Path | None, asked: str | Domain | None, traces: Sequence[Trace]) -> Clone:
    name = (None if profile.simulated else profile.player) or (file.stem if file else "the clone")
    try:
        clone = open_profile(profile, domain_of((), asked or profile.domain), name)
    except InputError as error:
        raise InputError(error.problem, file) from None
    domain_of(traces, clone.posterior.domain)
    return clone
