"""One way to read recordings, whichever game they are of."""

from functools import partial
from typing import TYPE_CHECKING, Any

from bclone.games.balance.importing import inspect
from bclone.traces import storage
from bclone.traces.errors import InputError
from bclone.traces.reader import read
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.trace import Trace

if TYPE_CHECKING:
    from bclone.core.contract.domain import Domain


def load(
    traces: Any,
    settings: ImportSettings | None = None,
    *,
    skip_bad: bool = False,
    domain: "str | Domain | None" = None,
    **columns: Any,
) -> list[Trace]:
    """Read files, and folders of files in the order of their names. Traces pass through.

    Whatever is left out or assumed is raised as an `InputWarning`.

    Args:
        settings: What the files themselves leave unclear. They count exactly as in `inspect`.
        skip_bad: Go on without files that cannot be read.
        domain: A Gymnasium game, for a table of episodes in a file or a DataFrame.
        columns: For such a table, `observations`, `conditions` and `by`, as in `load_episodes`.
    """
    if domain is None:
        if columns or hasattr(traces, "to_csv") or isinstance(settings, str):
            raise InputError("a table of episodes needs its game, as in load(table, domain='CartPole-v1').")
        return storage.load(traces, partial(inspect, settings=settings) if settings else read, skip_bad=skip_bad)
    if settings or skip_bad:
        raise InputError("a table of episodes takes neither settings nor skip_bad.")
    from bclone.games.gym.loading import load_episodes

    return load_episodes(traces, domain, **columns)
