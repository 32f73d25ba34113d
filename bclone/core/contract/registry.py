"""Domains and agents by name. Built-in and outside ones alike are entry points, or are registered by a call."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from bclone.controllers.agent import Agent
from bclone.core.contract.domain import Domain
from bclone.traces.errors import InputError, InputWarning, check_version, unknown
from bclone.traces.trace import DEFAULT_DOMAIN, Trace

# Without the `module:` that Gymnasium allows, since a name in a file must never import anything.
_GYMNASIUM_ID = re.compile(r"([\w-]+/)?[\w.-]+-v\d+")
_loaded: dict[str, Domain] = {}
#: Under each domain's name.
registered_agents: dict[str, dict[str, Agent]] = defaultdict(dict)
#: Those that were passed as objects or stand in a plugin. They are never a default, but a profile can find them.
met_agents: dict[str, Agent] = {}
_met_domains: dict[str, Domain] = {}


def register_domain(domain: Domain) -> None:
    """Make a domain known in this process, for a script that has no package of its own."""
    _loaded[domain.name] = domain


def register_agent(agent: Agent, domain: str | Domain = DEFAULT_DOMAIN) -> None:
    """Add a model to a game, in this process and in the workers that it starts. Its name then works everywhere.

    A package does the same with an entry point named `DOMAIN.AGENT` in the group `bclone.agents`.
    """
    if not isinstance(agent, Agent):
        raise InputError(f"register_agent takes a bclone.Agent, and this is a {type(agent).__name__}.")
    game = get_domain(domain)
    check_runnable(game, agent)
    if any(agent.name in (own.name, *own.presets) and own is not agent for own in game.agents.values()):
        raise InputError(f"'{game.name}' already has an agent or a preset named '{agent.name}'. Choose another name.")
    registered_agents[game.name][agent.name] = agent


def registered_for(agent: Agent) -> str | None:
    return next((domain for domain, agents in registered_agents.items() if agents.get(agent.name) is agent), None)


def check_runnable(domain: Domain, agent: Agent) -> None:
    if not (domain.can_run(agent) or any(agent.space is own.space for own in domain.agents.values())):
        runs_others = type(domain).can_run is not Domain.can_run
        needs = "it needs a policy or a controller" if runs_others else "this game runs only its own agents"
        raise InputError(f"'{domain.name}' cannot run the agent '{agent.name}': {needs}.")


def installed_agents(domain: str, *names: str) -> dict[str, Agent]:
    """For a game whose own agents are entry points like anyone's."""
    return {name: _entry_points(domain)[name].load() for name in names}


def agents_of(domain: Domain) -> dict[str, Agent]:
    """The game's own agents first, and then those that were added to it."""
    installed = (
        agent for name in _entry_points(domain.name) if name not in domain.agents for agent in _load(domain.name, name)
    )
    return {**domain.agents, **{agent.name: agent for agent in installed}, **registered_agents[domain.name]}


@cache
def _entry_points(domain: str) -> dict[str, EntryPoint]:
    found = entry_points(group="bclone.agents")
    return {each.name.partition(".")[2]: each for each in found if each.name.partition(".")[0] == domain}


def _load(domain: str, name: str) -> Iterator[Agent]:
    """One broken package must not stop everyone else's work."""
    entry = _entry_points(domain)[name]
    try:
        if not isinstance(agent := entry.load(), Agent):
            raise TypeError("it is not a bclone.Agent")
    except Exception as error:
        warnings.warn(f"The agent {entry.value} cannot be loaded: {error}.", InputWarning, stacklevel=2)
    else:
        yield agent


def domain_names() -> list[str]:
    return sorted({*_loaded, *entry_points(group="bclone.domains").names})


def get_domain(domain: str | Domain | None = None) -> Domain:
    if isinstance(domain, Domain):
        _met_domains[domain.name] = domain
        return domain
    name = domain or DEFAULT_DOMAIN
    if name not in _loaded:
        if name in domain_names():
            _loaded[name] = entry_points(group="bclone.domains")[name].load()()
        elif name in _met_domains:
            return _met_domains[name]
        elif _GYMNASIUM_ID.fullmatch(name):
            _loaded[name] = entry_points(group="bclone.services")["gymnasium"].load()(name, name)
        else:
            hint = " A Gymnasium game goes by its id, such as CartPole-v1."
            hint += " A game of your own is supplied with: bclone --plugin FILE.py COMMAND"
            raise InputError(unknown("domain", name, domain_names()).problem + hint)
    return _loaded[name]


def shippable(domain: Domain) -> str | Domain:
    """For a worker process: the name, where that finds the game anywhere, and otherwise the game itself."""
    installed = domain.name in entry_points(group="bclone.domains").names and _loaded.get(domain.name) is domain
    return domain.name if installed else domain


def domain_of(traces: Sequence[Trace], asked: str | Domain | None = None) -> Domain:
    """The one domain that the traces and the caller agree on."""
    labelled = next((trace for trace in traces if trace.meta.get("domain")), None)
    try:
        domain = get_domain(asked or (labelled.meta["domain"] if labelled else None))
    except InputError as error:
        raise (error if asked or not labelled else labelled.error(error.problem)) from None
    for trace in traces:
        if (name := trace.meta.get("domain") or domain.name) != domain.name:
            raise trace.error(f"this is a recording of '{name}', and '{domain.name}' is needed here.")
        file = trace.source.path if trace.source else None
        check_version(f"version of the {domain.name} rules", trace.meta.get("rules", 1), domain.rules, file)
    return domain
