"""One fit for each of many players."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import AgentLike, domain_in, find_clone, warn_of
from bclone.core.contract.domain import Domain
from bclone.core.contract.plugins import describe
from bclone.core.contract.registry import shippable
from bclone.core.recordings.door import open_recordings, read_recordings
from bclone.inference.fit import fit
from bclone.inference.group_file import Group
from bclone.inference.planning.settings import Settings
from bclone.inference.priors import Prior
from bclone.research.processes.pools import Crash, Pool, open_pool
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.folders import folders_in
from bclone.traces.storage import Traces


def fit_many(
    players: Mapping[str, Traces] | Iterable[str | Path],
    *,
    agent: AgentLike | None = None,
    free: str | None = None,
    params: Mapping[str, object] | None = None,
    prior: Prior | Group | None = None,
    domain: str | Domain | None = None,
    settings: Settings | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[tuple[str, Profile | InputError]]:
    """Yields each player's name with what `fit` would give, as they finish. One that fails yields its error.

    `players` gives each name's recordings, or is a list of folders, which then give their names.
    A folder of such folders stands for them all.
    Files are read here, so workers need no shared disk. The domain must be installed on them, or given as an object.
    """
    with open_pool(workers, scheduler) as pool:
        yield from fits_on(pool, players, agent, free, params, domain, settings, seed, prior)


def fits_on(
    pool: Pool,
    players: Mapping[str, Traces] | Iterable[str | Path],
    agent: AgentLike | None,
    free: str | None,
    params: Mapping[str, object] | None,
    domain: str | Domain | None,
    settings: Settings | None,
    seed: int,
    prior: Prior | Group | None = None,
) -> Iterator[tuple[str, Profile | InputError]]:
    tasks = {}
    for name, traces in (players if isinstance(players, Mapping) else named_folders(players)).items():
        try:
            runs = read_recordings(traces, domain or domain_in(agent))
            recordings = open_recordings(runs, domain or domain_in(agent), warn=False)
        except InputError as error:
            yield name, error
            continue
        warn_of(f"{name}: {warning}" for warning in recordings.warnings)
        start = find_clone(agent, recordings.domain, params, fitting=[])
        # A worker may not have the file that holds the agent.
        from_a_file = isinstance(agent, str) and ":" in agent
        tasks[name] = {
            "traces": runs,
            "agent": start.profile or (start.leading.agent if from_a_file else agent),
            "free": free,
            "params": params,
            "prior": prior,
            "domain": shippable(recordings.domain) if isinstance(domain, Domain) else domain,
            "settings": settings,
            "seed": seed,
        }
    for index, result in pool.run(_fit, list(tasks.values())):
        yield list(tasks)[index], InputError(result.why) if isinstance(result, Crash) else result


def named_folders(folders: Iterable[str | Path]) -> dict[str, Path]:
    given = [folders] if isinstance(folders, str | Path) else list(folders)
    if not all(isinstance(each, str | Path) for each in given):
        raise InputError("give the players as a list of folders, or as a dictionary from names to recordings.")
    found = [(Path(folder), each) for folder in given for each in folders_in(Path(folder)) or [Path(folder)]]
    named = {}
    for parent, each in found:
        # So `runs/*` names its profiles as `runs` does, and the players' folders may hold ones of the same name.
        inner = each.relative_to(parent).parts
        named["-".join((parent.resolve().name, *inner) if len(given) > 1 or not inner else inner)] = each
    if len({name.lower() for name in named}) < len(found):
        raise InputError("two of the folders have the same name, and a profile is named after its folder.")
    return named


def _fit(task: dict[str, Any]) -> Profile | InputError:
    try:
        # The profile keeps its warnings, and they were shown when the runs were read.
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            return fit(**task, workers=1)
    except Exception as error:
        return InputError(describe(error))
