"""The recordings of a folder, where a laboratory may keep one trial in several forms."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bclone.traces.errors import InputError
from bclone.traces.posturography.board_log import COP
from bclone.traces.reader import Reading
from bclone.traces.trace import Floats, Trace

_MOTION_CAPTURE = (".mot", ".sto", ".c3d")
#: Of two forms of one trial the earlier counts.
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".jsonl", *_MOTION_CAPTURE)
# An export may be rounded or resampled. Two stands of one person differ by far more.
_SAME_SECONDS, _SAME_SWAY = 0.05, 0.05


def files_in(path: Path) -> list[Path]:
    """List a folder's recordings by name."""
    if not path.is_dir():
        return [path]
    if not (files := _recordings_in(path)):
        if inner := folders_in(path):
            raise InputError(
                f"the recordings are in folders within this one. Give one of those, such as {inner[0]}, or clone each "
                f"with 'bclone fit-many {path} --out clones'.",
                path,
            )
        raise InputError(f"the folder holds no recordings ({', '.join(SUFFIXES)}).", path)
    return sorted(files, key=_natural_order)


def folders_in(path: Path) -> list[Path]:
    """The folders of recordings that this one stands for: itself, or else those within it, as `import` writes them."""
    if not path.is_dir() or _recordings_in(path):
        return [path]
    inner = (each for each in path.iterdir() if each.is_dir() and not each.is_symlink() and each.name[0] != ".")
    return [found for each in sorted(inner, key=_natural_order) for found in folders_in(each)]


def _recordings_in(folder: Path) -> list[Path]:
    return [file for file in folder.iterdir() if file.suffix.lower() in SUFFIXES and file.name[0] not in ".~"]


def seems_exported(file: Path, readings: Sequence[Reading]) -> bool:
    """Whether this is a motion-capture file, such as `trial.c3d`, beside a `trial.csv` or `trial_forces.csv`."""
    longer_name = re.compile(rf"{re.escape(file.stem)}([ _.-]|$)", re.IGNORECASE)
    return file.suffix.lower() in _MOTION_CAPTURE and any(longer_name.match(each.path.stem) for each in readings)


def is_second_form(reading: Reading, readings: Sequence[Reading]) -> bool:
    """Whether all its stands are also in files of a preferred form."""
    preferred = [each for each in readings if each.kind == "board" and _form(each.path) < _form(reading.path)]
    stands = [stand for each in preferred for stand in each.recordings]
    return reading.kind == "board" and all(any(_same_stand(own, each) for each in stands) for own in reading.recordings)


def _natural_order(file: Path) -> str:
    """Run 2 comes before run 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name.lower())


def _form(file: Path) -> int:
    return SUFFIXES.index(file.suffix.lower())


def _same_stand(first: Trace, second: Trace) -> bool:
    if abs(first.seconds - second.seconds) > _SAME_SECONDS:
        return False
    times = np.linspace(0, first.seconds, 200)
    radii = _radii(first, times)
    return bool(np.linalg.norm(radii - _radii(second, times)) < _SAME_SWAY * np.linalg.norm(radii))


def _radii(stand: Trace, times: Floats) -> Floats:
    """Distances from the mean position, which depend on neither the file's axes nor its origin."""
    path = np.interp(times, stand.t - stand.t[0], stand[COP[0]] + 1j * stand[COP[1]])
    return np.abs(path - path.mean())
