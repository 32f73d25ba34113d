"""Runs that an earlier import has already written. A fit would take them twice, and be too sure of itself."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from bclone.traces.errors import InputError
from bclone.traces.reader import read
from bclone.traces.storage import trace_text
from bclone.traces.trace import Floats, Trace


def check_not_reread(folders: Mapping[Path, Sequence[Trace]], out: Path) -> None:
    """A run that is now read otherwise than in its earlier file is refused, since both cannot be right."""
    for folder, runs in folders.items():
        earlier = defaultdict(list)
        for file, run in _runs_in(folder):
            earlier[_identity(run)].append((file, run))
        for run in filter(_has_a_ball, runs if earlier else ()):
            alike = earlier[_identity(run)]
            if same := next((each for each in alike if np.allclose(_pace(each[1]), _pace(run), atol=1e-6)), None):
                if same[0].read_bytes() != trace_text(run).encode():
                    raise InputError(
                        f"this folder already holds some of these runs, such as {same[0]}, but with other physics, "
                        "coordinates or outcomes. They would count twice, so give --out a new folder.",
                        out,
                    )
                alike.remove(same)


def _runs_in(folder: Path) -> Iterator[tuple[Path, Trace]]:
    for file in sorted(folder.glob("run-*.csv")):
        with suppress(InputError):
            yield from ((file, run) for run in read(file).recordings if _has_a_ball(run))


def _has_a_ball(run: Trace) -> bool:
    return run.columns.keys() >= {"x", "y"}


def _identity(run: Trace) -> tuple[object, ...]:
    return len(run), run.meta.get("level"), run.meta.get("attempt")


def _pace(run: Trace) -> Floats:
    """Each step's share of the way, which no mirroring, origin or scale changes."""
    steps = np.hypot(np.diff(run["x"]), np.diff(run["y"]))
    return steps / (steps.sum() or 1)
