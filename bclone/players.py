"""From what a user calls an agent (a name, a preset or a profile) to something that can play."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.domains.domain import Domain
from bclone.domains.registry import domain_of
from bclone.profile import Profile, load_profile
from bclone.traces.errors import InputError, check_version, look_up, unknown
from bclone.traces.trace import Trace

AgentLike = str | Path | Profile | Agent


class Player(NamedTuple):
    domain: Domain
    agent: Agent
    params: Params


def find_player(
    agent: AgentLike | None,
    domain: str | Domain | None = None,
    params: Mapping[str, object] | None = None,
    traces: Sequence[Trace] = (),
    fitting: Sequence[str] | None = None,
) -> Player:
    """`params` override the agent's own values. Without `domain`, the profile or the traces name it.

    `fitting` lists the parameters or groups that are asked to be free, when the player is for a fit.
    """
    if agent is None:
        agent = _default_agent(domain_of(traces, domain), [*(params or {}), *(fitting or ())], fitting is not None)
    if isinstance(agent, Agent):
        player = _from_agent(agent, domain_of(traces, domain))
    elif isinstance(agent, Profile):
        player = _from_profile(agent, None, domain, traces)
    elif _looks_like_a_file(agent):
        player = _from_profile(load_profile(agent), Path(agent), domain, traces)
    else:
        player = _from_name(str(agent), domain_of(traces, domain), traces)
    return player._replace(params=player.params | player.agent.space.check(params or {}))


def find_profile(agent: AgentLike, domain: str | Domain | None = None) -> Profile | None:
    """The profile that `find_player` would use, if it is not a built-in agent or preset."""
    if isinstance(agent, Profile | Agent):
        return agent if isinstance(agent, Profile) else None
    agents = domain_of((), domain).agents.values()
    named = not _looks_like_a_file(agent) and any(agent == each.name or agent in each.presets for each in agents)
    return None if named else load_profile(agent)


def _looks_like_a_file(agent: str | Path) -> bool:
    return isinstance(agent, Path) or Path(agent).name != Path(agent).stem or "/" in agent


def _default_agent(domain: Domain, names: Sequence[str], fitting: bool) -> str:
    """People are random, so a fit prefers a random agent. But the agent that has the named parameters wins."""

    def merit(agent: Agent) -> tuple[bool, int, bool]:
        known = [*agent.space, *(entry.group for entry in agent.space.values())]
        near = sum(bool(get_close_matches(name, known, cutoff=0.8)) for name in names)
        return (
            set(names) <= set(known),
            near,
            fitting and (agent.name == domain.clone_agent if domain.clone_agent else agent.random),
        )

    return max(domain.agents.values(), key=merit).name


def _from_agent(agent: Agent, domain: Domain) -> Player:
    if not any(agent.space is own.space for own in domain.agents.values()) and not (
        agent.policy and domain.runs_policies
    ):
        needs = "it needs a policy" if domain.runs_policies else "this domain runs only its own agents"
        raise InputError(f"'{domain.name}' cannot run the agent '{agent.name}': {needs}.")
    return Player(domain, agent, agent.space.defaults)


def _from_name(name: str, domain: Domain, traces: Sequence[Trace]) -> Player:
    players = {agent.name: Player(domain, agent, agent.space.defaults) for agent in domain.agents.values()}
    for agent in domain.agents.values():
        for preset, values in agent.presets.items():
            players[preset] = Player(domain, agent, agent.space.defaults | agent.space.check(values))
    if name in players:
        return players[name]
    if Path(name).is_file():
        return _from_profile(load_profile(name), Path(name), domain, traces)
    raise unknown("agent", name, players)


def _from_profile(profile: Profile, file: Path | None, asked: str | Domain | None, traces: Sequence[Trace]) -> Player:
    try:
        domain = domain_of((), asked or profile.domain)
        if domain.name != profile.domain:
            raise InputError(f"this is a profile for '{profile.domain}', not for '{domain.name}'.")
        check_version(f"version of the {domain.name} rules", profile.rules, domain.rules, file)
        agent = look_up("agent", profile.agent, domain.agents)
        agent = agent if profile.memory is None else domain.recall(agent, profile.memory)
        params = agent.space.defaults | agent.space.check(profile.params)
    except InputError as error:
        raise InputError(error.problem, file) from None
    return Player(domain_of(traces, domain), agent, params)
