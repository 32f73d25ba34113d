"""Recordings from files, read as their game reads them."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bclone.domains.domain import Domain
from bclone.domains.registry import get_domain
from bclone.profile import Profile, load_profile
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.storage import Traces, load
from bclone.traces.trace import Trace


def load_episodes(source: Any, domain: str | Domain, *, observations: Sequence[str] | None = None) -> list[Trace]:
    """Episodes of a Gymnasium game. A table's `player`, `group`, `day` and `session` go into each trace's `meta`.

    Args:
        source: A tidy table or a folder of them, a Minari data set or its folder, or `minari:ID`.
        domain: A Gymnasium id, such as `CartPole-v1`, or a `GymDomain`.
        observations: The table's columns that hold the observation, in the game's order.
    """
    from bclone.domains.gym.domain import GymDomain

    if not isinstance(game := get_domain(domain), GymDomain):
        raise InputError(f"'{game.name}' is no Gymnasium game. Its recordings need no domain to be read.")
    return game.load_recordings(source, observations.split(",") if isinstance(observations, str) else observations)


def recordings_for(
    traces: Traces, domain: str | Domain | None, agent: object = None, *, skip_bad: bool = False
) -> list[Trace]:
    """The game is the one that is named, or else that of an agent which is a profile."""
    if hasattr(traces, "to_csv"):
        raise InputError("recordings are traces, files or folders. Save this table with to_csv, and give its file.")
    items = [traces] if isinstance(traces, Trace | str | Path) else list(traces)
    has_files = not all(isinstance(item, Trace) for item in items)
    named = (domain or domain_in(agent)) if has_files else None
    if named is None or type(game := get_domain(named)).load_recordings is Domain.load_recordings:
        return load(items, skip_bad=skip_bad)
    loaded, errors = [], []
    for item in items:
        try:
            loaded += [item] if isinstance(item, Trace) else game.load_recordings(item)
        except InputError as error:
            errors.append(error)
    if errors and not (skip_bad and loaded):
        raise errors[0]
    for skipped in errors:
        warnings.warn(f"Skipped {skipped}", InputWarning, stacklevel=3)
    return load(loaded)


def domain_in(agent: object) -> str | None:
    if isinstance(agent, str | Path) and Path(agent).suffix in (".json", ".toml"):
        agent = load_profile(agent)
    return agent.domain if isinstance(agent, Profile) else None
