"""Which runs a clone has seen, even if they were saved again with other metadata or fewer digits."""

import hashlib
import json

import numpy as np

from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import TraceNote
from bclone.core.recordings.copies import rounding_of, table_of
from bclone.core.recordings.door import Recordings
from bclone.traces.storage import digest
from bclone.traces.trace import Trace, blind, thaw

_PITCHES = np.sqrt([[2], [3], [5], [7]])


def notes_on(recordings: Recordings) -> list[TraceNote]:
    """What a profile keeps of each run."""
    return list(map(_note_on, recordings.given, (run.meta.get("level") for run in recordings.prepared)))


def seen_by(clone: Clone, recordings: Recordings) -> list[bool]:
    """One entry for each run."""
    if not (clone.profile and clone.profile.fit):
        return [False] * len(recordings.given)
    earlier, may_repeat = clone.profile.fit.traces, recordings.domain.may_repeat()
    return [
        any(old.sha256 == new.sha256 or (not may_repeat and _is_copy(run, new, old)) for old in earlier)
        for run, new in zip(recordings.given, notes_on(recordings), strict=True)
    ]


def _note_on(trace: Trace, level: str | None) -> TraceNote:
    run = blind(trace)
    form = json.dumps([len(run), sorted(run.columns), level, thaw(run.events)], sort_keys=True)
    # Weights that look like noise, and have a length of 1: two runs' sums differ about as much as their rows do.
    weights = np.cos(_PITCHES * np.arange(len(run)) ** 2) * np.sqrt(2 / max(len(run), 1))
    sums = [float(f"{each:.8g}") for each in (weights @ table_of(run)).ravel()]
    return TraceNote(
        sha256=digest(trace), seconds=trace.seconds, form=hashlib.sha256(form.encode()).hexdigest()[:16], sums=sums
    )


def _is_copy(run: Trace, new: TraceNote, old: TraceNote) -> bool:
    if (old.form, len(old.sums)) != (new.form, len(new.sums)):
        return False
    slack = np.tile(rounding_of(table_of(blind(run))), len(_PITCHES))
    return np.allclose(new.sums, old.sums, rtol=1e-7, atol=slack)
