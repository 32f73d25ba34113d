"""One fit for each of many players."""

from collections.abc import Iterator, Mapping
from typing import Any

from bclone.domains.registry import domain_of
from bclone.evaluation import prepare
from bclone.fitting.fit import fit
from bclone.fitting.settings import Settings
from bclone.players import AgentLike, find_player, find_profile
from bclone.plugins import describe
from bclone.profile import Profile
from bclone.research.pools import Crash, open_pool
from bclone.traces.errors import InputError
from bclone.traces.storage import Traces, load


def fit_many(
    players: Mapping[str, Traces],
    *,
    agent: AgentLike | None = None,
    free: str | None = None,
    params: Mapping[str, object] | None = None,
    settings: Settings | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[tuple[str, Profile | InputError]]:
    """Yields each player's name with what `fit` would give, as they finish. One that fails yields its error.

    Files are read here, so workers need no shared disk. The domain must be installed on them.
    """
    tasks = {}
    for name, traces in players.items():
        try:
            loaded = load(traces)
            recordings = prepare(domain_of(loaded), loaded, None)
        except InputError as error:
            yield name, error
            continue
        find_player(agent, None, params, recordings, fitting=[])
        shipped = find_profile(agent) if str(agent).endswith(".json") and agent else agent
        tasks[name] = {
            "traces": recordings,
            "agent": shipped,
            "free": free,
            "params": params,
            "settings": settings,
            "seed": seed,
        }
    with open_pool(workers, scheduler) as pool:
        for index, result in pool.run(_fit, list(tasks.values())):
            yield list(tasks)[index], InputError(result.why) if isinstance(result, Crash) else result


def _fit(task: dict[str, Any]) -> Profile | InputError:
    try:
        return fit(**task, workers=1)
    except Exception as error:
        return InputError(describe(error))
