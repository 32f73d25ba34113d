"""Recordings for a command, with the choice of going on without the bad ones."""

from pathlib import Path

from bclone.cli.output import complain
from bclone.traces.errors import InputError
from bclone.traces.storage import load
from bclone.traces.trace import Trace


def load_playable(paths: list[Path], level: str | None, domain: str | None, skip_bad: bool) -> list[Trace]:
    """A file may read well and still not be a run of the game: a board log, or a run off its level."""
    if domain is None:
        loaded = load(paths, skip_bad=skip_bad)
    else:
        from bclone.core.recordings.door import recordings_for

        loaded = recordings_for(paths, domain, skip_bad=skip_bad)
    # After the read, so that a file past the limits is refused before the games load.
    from bclone.core.contract.domain import prepare
    from bclone.core.contract.registry import domain_of

    usable, errors = [], []
    for trace in loaded:
        try:
            prepare(domain_of([trace], domain), [trace], level)
            usable.append(trace)
        except InputError as error:
            errors.append(error)
    if errors and not (skip_bad and usable):
        hint = " --skip-bad goes on with the rest." if usable else ""
        raise InputError(errors[0].problem + hint, errors[0].file, errors[0].line)
    for skipped in errors:
        complain(f"Warning: Skipped {skipped}")
    return usable
