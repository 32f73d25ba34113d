"""One way to read recordings, whichever game they are of."""

import warnings
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bclone.games.balance.importing import placed, read_one
from bclone.traces import storage
from bclone.traces.errors import InputError, InputWarning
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
    levels: str | Path | None = None,
    **columns: Any,
) -> list[Trace]:
    """Read files, folders of files in the order of their names, or a DataFrame. Traces pass through.

    A table's columns may name each run's player, level, attempt and outcome, which go into its `meta`. Whatever is
    left out or assumed is raised as an `InputWarning`.

    Args:
        settings: What the files themselves leave unclear. They count exactly as in `inspect`.
        skip_bad: Go on without files that cannot be read.
        domain: A Gymnasium game, for a table of episodes in a file or a DataFrame.
        levels: A folder of the maps that a table names. The mapping of coordinates and the game's physics are found
            from all its runs, which then carry their levels.
        columns: `by`, the columns that say whose run it is where their titles do not. For episodes also
            `observations` and `conditions`, as in `load_episodes`.
    """
    if domain is not None:
        if settings or skip_bad or levels:
            raise InputError("a table of episodes takes neither settings, levels nor skip_bad.")
        from bclone.games.gym.loading import load_episodes

        return load_episodes(traces, domain, **columns)
    by, frame = columns.pop("by", None), hasattr(traces, "to_csv")
    if columns or isinstance(settings, str) or (frame and "action" in traces):
        raise InputError("a table of episodes needs its game, as in load(table, domain='CartPole-v1').")
    if not (settings or levels or by or frame):
        return storage.load(traces, skip_bad=skip_bad)
    given = {"levels": levels and str(levels), "by": by if not by or isinstance(by, str) else ",".join(by)}
    settings = (settings or ImportSettings()).answered({key: value for key, value in given.items() if value})
    if frame:
        readings = [read_one(traces, settings)]
        ready, notes = [], readings[0].warnings
    else:
        items = [traces] if isinstance(traces, Trace | str | Path) else list(traces)
        ready = storage.load(own) if (own := [each for each in items if isinstance(each, Trace)]) or not items else []
        files = [each for each in items if not isinstance(each, Trace)]
        readings, notes = storage.read_each(files, partial(read_one, settings=settings), skip_bad)
    runs, _, found = placed(readings, settings)
    for note in notes + found:
        warnings.warn(note, InputWarning, stacklevel=2)
    return ready + runs
