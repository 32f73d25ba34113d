"""One fit for each of many players."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import AgentLike, find_clone
from bclone.core.contract.domain import Domain, prepare
from bclone.core.contract.plugins import describe
from bclone.core.contract.registry import domain_of, shippable
from bclone.core.recordings.door import recordings_for
from bclone.inference.fit import fit
from bclone.inference.planning.settings import Settings
from bclone.research.processes.pools import Crash, open_pool
from bclone.traces.errors import InputError
from bclone.traces.storage import Traces


def fit_many(
    players: Mapping[str, Traces] | Iterable[str | Path],
    *,
    agent: AgentLike | None = None,
    free: str | None = None,
    params: Mapping[str, object] | None = None,
    domain: str | Domain | None = None,
    settings: Settings | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[tuple[str, Profile | InputError]]:
    """Yields each player's name with what `fit` would give, as they finish. One that fails yields its error.

    `players` gives each name's recordings, or is a list of folders, which then give their names.
    Files are read here, so workers need no shared disk. The domain must be installed on them, or given as an object.
    """
    tasks = {}
    for name, traces in (players if isinstance(players, Mapping) else named_folders(players)).items():
        try:
            loaded = recordings_for(traces, domain, agent)
            recordings = prepare(game := domain_of(loaded, domain), loaded, None)
        except InputError as error:
            yield name, error
            continue
        clone = find_clone(agent, game, params, recordings, fitting=[])
        # A worker may not have the file that holds the agent.
        shipped = clone.profile or (
            clone.posterior.best.agent if ":" in str(agent) and isinstance(agent, str) else agent
        )
        tasks[name] = {
            "traces": recordings,
            "agent": shipped,
            "free": free,
            "params": params,
            "domain": shippable(game) if isinstance(domain, Domain) else domain,
            "settings": settings,
            "seed": seed,
        }
    with open_pool(workers, scheduler) as pool:
        for index, result in pool.run(_fit, list(tasks.values())):
            yield list(tasks)[index], InputError(result.why) if isinstance(result, Crash) else result


def named_folders(folders: Iterable[str | Path]) -> dict[str, Path]:
    given = [folders] if isinstance(folders, str | Path) else list(folders)
    if not all(isinstance(each, str | Path) for each in given):
        raise InputError("give the players as a list of folders, or as a dictionary from names to recordings.")
    named = {Path(folder).resolve().name: Path(folder) for folder in given}
    if len({name.lower() for name in named}) < len(given):
        raise InputError("two of the folders have the same name, and a profile is named after its folder.")
    return named


def _fit(task: dict[str, Any]) -> Profile | InputError:
    try:
        return fit(**task, workers=1)
    except Exception as error:
        return InputError(describe(error))
