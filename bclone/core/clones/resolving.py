"""From what a user calls an agent (a name, a preset, a profile or their own code) to a clone."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from bclone.controllers.agent import Agent
from bclone.controllers.fingerprints import fingerprint
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Clone, Draw
from bclone.core.clones.opening import open_profile
from bclone.core.clones.profile import Profile, load_profile
from bclone.core.contract.domain import Domain
from bclone.core.contract.plugins import Plugin, parse_reference
from bclone.core.contract.registry import agents_of, check_runnable, get_domain, met_agents, registered_for
from bclone.traces.errors import InputError, InputWarning, unknown

AgentLike = str | Path | Profile | Agent


def find_clone(
    agent: AgentLike | None,
    domain: str | Domain | None = None,
    params: Mapping[str, object] | None = None,
    *,
    fitting: Sequence[str] | None = None,
) -> Clone:
    """The clone that a user means. The caller shows its notes, or its doubts.

    Args:
        domain: By default a profile's own, or else the default game.
        params: These replace the agent's own values, whatever a fit says of them.
        fitting: The parameters or groups that are asked to be free, when the clone is the start of a fit.
    """
    if agent is None:
        agent = _default_agent(get_domain(domain), [*(params or {}), *(fitting or ())], fitting is not None)
    if isinstance(agent, str) and isinstance(reference := parse_reference(agent, Path()), Plugin):
        agent = _from_plugin(agent, reference)
        domain = domain or registered_for(agent)
    if isinstance(agent, Agent):
        clone = _from_agent(agent, get_domain(domain))
    elif isinstance(agent, Profile):
        clone = _from_profile(agent, None, domain)
    elif isinstance(agent, Path):
        clone = _from_profile(load_profile(agent), agent, domain)
    elif isinstance(agent, str):
        clone = _from_text(agent, domain)
    else:
        raise InputError(f"an agent is a name, a profile or a bclone.Agent, and this is a {type(agent).__name__}.")
    return _with_values(clone, params) if params else clone


def find_clones(
    agents: AgentLike | Sequence[AgentLike],
    domain: str | Domain | None = None,
    params: Mapping[str, object] | None = None,
) -> list[Clone]:
    """One clone for each player. A folder stands for its profiles, and players who share a name are numbered."""
    given = list(agents) if isinstance(agents, Sequence) and not isinstance(agents, str) else [agents]
    members = [member for each in given for member in _profiles_in(each, domain)]
    if not members:
        raise InputError("an audience needs at least one player.")
    clones = [find_clone(member, domain, params) for member in members]
    names = [clone.name for clone in clones]
    return [
        replace(clone, name=f"{clone.name} ({number})") if names.count(clone.name) > 1 else clone
        for number, clone in enumerate(clones, 1)
    ]


def domain_in(agent: object) -> str | None:
    """The game that an agent names by itself, as a profile does. A file of code is run, since it may add the game."""
    if isinstance(agent, str) and isinstance(reference := parse_reference(agent, Path()), Plugin):
        reference.module()
    elif isinstance(agent, str | Path) and Path(agent).suffix in (".json", ".toml"):
        agent = load_profile(agent)
    return agent.domain if isinstance(agent, Profile) else None


def warn_of(texts: Iterable[str]) -> None:
    for text in texts:
        warnings.warn(text, InputWarning, stacklevel=3)


def _with_values(clone: Clone, params: Mapping[str, object]) -> Clone:
    """Values that mean the same to all models are set in all. Others ask for one model, which then plays alone."""
    by_weight = sorted(clone.components, key=lambda part: -part.weight)
    owner = max(by_weight, key=lambda part: sum(name in part.agent.space for name in params))
    fixed = owner.agent.space.check(params)
    if all(part.agent.space.get(name) == owner.agent.space[name] for part in clone.models for name in fixed):
        return replace(
            clone, components=tuple(part.fixing(fixed) if part.weight else part for part in clone.components)
        )
    note = (
        f"The values that were set belong to '{owner.agent.name}', so that model plays alone. It is "
        f"{owner.weight:.0%} of the clone, so compare this only with other set values, not with the whole."
    )
    return replace(clone, components=(replace(owner.fixing(fixed), weight=1.0),), notes=(*clone.notes, note))


def _profiles_in(agent: AgentLike, domain: str | Domain | None) -> Sequence[AgentLike]:
    if not isinstance(agent, str | Path) or not (folder := Path(agent)).is_dir():
        return [agent]
    # A name keeps its meaning beside a folder that is called the same.
    if any(agent in (model.name, *model.presets) for model in agents_of(get_domain(domain)).values()):
        return [agent]
    if not (profiles := sorted(folder.glob("*.json"))):
        raise InputError("this folder holds no profile. Give a folder of .json files from 'bclone fit'.", folder)
    return profiles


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


def _from_text(text: str, asked: str | Domain | None) -> Clone:
    domain, names = get_domain(asked), []
    for agent in (*agents_of(domain).values(), *filter(domain.can_run, met_agents.values())):
        if text == agent.name or text in agent.presets:
            return _certain(text, domain, agent, agent.presets.get(text, {}))
        names += [agent.name, *agent.presets]
    file = Path(text)
    if file.suffix == ".py":
        raise InputError(f"name the agent in this file too, as in {text}:AGENT.")
    if file.is_dir():
        raise InputError("this is a folder, and an agent or a profile belongs here. The agent comes first.", file)
    if text in domain.levels:
        raise InputError(f"'{text}' is a level, and an agent or a profile belongs here. Swap the two.")
    if file.suffix or "/" in text or file.is_file():
        return _from_profile(load_profile(file), file, asked)
    raise InputError(
        f"{unknown('agent', text, dict.fromkeys(names)).problem} No profile or folder here has that name either. "
        "A model of your own needs --plugin FILE.py."
    )


def _certain(name: str, domain: Domain, agent: Agent, values: Params) -> Clone:
    return Clone.of(Draw(domain, agent, agent.space.defaults | agent.space.check(values)), name)


def _from_profile(profile: Profile, file: Path | None, domain: str | Domain | None) -> Clone:
    name = (None if profile.simulated else profile.player) or (file.stem if file else "the clone")
    try:
        return open_profile(profile, get_domain(domain or profile.domain), name)
    except InputError as error:
        raise InputError(error.problem, file) from None
