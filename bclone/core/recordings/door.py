"""Recordings from files, read as their game reads them."""

import warnings
from pathlib import Path

from bclone.core.clones.profile import Profile, load_profile
from bclone.core.contract.domain import Domain
from bclone.core.contract.registry import get_domain
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.storage import Traces, load
from bclone.traces.trace import Trace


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
