"""A visit on disk. A run's folder is its status, so `bclone fit VISIT/runs` takes the runs that count."""

import hashlib
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.play import PlayMeasures, measure_play
from bclone.clinic.records.imported import Imports
from bclone.clinic.records.names import SAFE_NAME, MissingError, names_like, stamp
from bclone.clinic.records.visit import Visit, VisitRecord
from bclone.core.clones.profile import Profile, load_profile
from bclone.traces.errors import InputError
from bclone.traces.files import read_bytes
from bclone.traces.records import read_record, write_record
from bclone.traces.storage import digest, load, write_trace
from bclone.traces.trace import Trace

Status = Literal["runs", "practice", "left-out"]
STATUSES: tuple[Status, ...] = get_args(Status)
_HEAD_BYTES = 2048


class Glance(NamedTuple):
    meta: Mapping[str, str]
    seconds: float | None = None
    #: Why the file cannot be read.
    problem: str | None = None
    sha256: str | None = None


def read_run(file: Path) -> Trace:
    """The latest are remembered, because each next level needs all of a visit's runs again."""
    status = file.stat()
    return _read_run(file, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=256)
def _read_run(file: Path, *_version: int) -> Trace:
    return load(file)[0]


def glance(run: Path) -> Glance:
    status = run.stat()
    return _glance(run, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _glance(file: Path, *_version: int) -> Glance:
    try:
        run = read_run(file)
    except InputError as error:
        return Glance({}, problem=error.problem)
    return Glance(run.meta, run.seconds, sha256=digest(run))


@lru_cache(maxsize=4096)
def _measured(versions: tuple[tuple[Path, str | None], ...]) -> PlayMeasures:
    return measure_play([read_run(file) for file, _ in versions])


def _is_on(run: Path, level_prefix: str) -> bool:
    """From the file's head alone, since a caseload holds thousands of runs."""
    with run.open("rb") as file:
        return f"# level: {level_prefix}".encode() in file.read(_HEAD_BYTES)


@dataclass(frozen=True)
class VisitFolder:
    path: Path

    @property
    def record(self) -> VisitRecord:
        return read_record(VisitRecord, self.path / "visit.json")

    def save(self, record: VisitRecord) -> None:
        """Runs with another tilt scale cannot be fitted with the later ones, so they are left out."""
        if self.files("runs") and not record.conditions.plays_like(self.record.conditions):
            for file in self.files("runs"):
                self.mark(file.stem, "left-out")
        write_record(record, self.path / "visit.json")

    def load(self) -> Visit:
        return self.measured()._replace(clone=self.clone)

    def measured(self) -> Visit:
        """Without its clone."""
        counted = [file for file in self.files("runs") if _is_on(file, "reach-")]
        trained = [file for file in self.files("runs", "practice") if _is_on(file, "training-")]
        files = [file for file in counted + trained if not glance(file).problem]
        in_play = _measured(tuple((file, glance(file).sha256) for file in files))
        return Visit(self.record, None, *in_play)._replace(imported=tuple(Imports(self.path).all()))

    @property
    def clone(self) -> Profile | None:
        """None also if the runs that count are not those that it was fitted to."""
        return self._fit_if(operator.eq)

    @property
    def fit(self) -> Profile | None:
        """The clone as long as all its runs still count, even if more have been played since."""
        return self._fit_if(operator.le)

    def _fit_if(self, holds: Callable[[set[str], set[str]], bool]) -> Profile | None:
        if not self.was_fitted:
            return None
        profile = load_profile(self.path / "clone.json")
        valid = profile.fit and holds({note.sha256 for note in profile.fit.traces}, set(self.hashes()))
        return profile if valid else None

    def hashes(self) -> list[str]:
        return [hashlib.sha256(read_bytes(file)).hexdigest() for file in self.files("runs")]

    @property
    def was_fitted(self) -> bool:
        return (self.path / "clone.json").exists()

    def save_clone(self, profile: Profile) -> None:
        profile.save(self.path / "clone.json")

    @property
    def is_empty(self) -> bool:
        return not any(self.path.glob("*/*.csv")) and not any(self.path.glob("*/*.json"))

    def files(self, *statuses: Status) -> list[Path]:
        found = (file for status in statuses or STATUSES for file in (self.path / status).glob("*.csv"))
        return sorted((file for file in found if re.fullmatch(SAFE_NAME, file.stem)), key=lambda file: file.stem)

    def evidence(self) -> list[Path]:
        """The runs that count, and those of training. Other practice may have been a mere try."""
        files = self.files("runs", "practice")
        return [file for file in files if file.parent.name == "runs" or "session" in glance(file).meta]

    def file(self, run: str) -> Path:
        for file in self.files():
            if file.stem == run:
                return file
        raise MissingError("run")

    def run(self, run: str) -> Trace:
        return read_run(self.file(run))

    def next_run_name(self) -> str:
        return stamp(file.stem for file in self.files())

    def place_for(self, name: str, status: str) -> Path:
        taken = {file.stem for file in self.files()}
        return self.path / status / f"{next(each for each in names_like(name) if each not in taken)}.csv"

    def takes(self, run_meta: Mapping[str, str]) -> bool:
        """Whether a run may count here. One on a board must have this visit's tilt scale."""
        played = Conditions.from_meta(run_meta)
        return played.plays_like(self.record.conditions) and (played.device != "board" or bool(played.tilt_scale_mm))

    def add_run(self, run: Trace, status: Status, name: str | None = None) -> Path:
        """A run with another tilt scale cannot count, but may be practice."""
        file = self.place_for(
            name or self.next_run_name(), "left-out" if status == "runs" and not self.takes(run.meta) else status
        )
        write_trace(run, file)
        return file

    def mark(self, run: str, status: Status) -> None:
        file = self.file(run)
        if status == "runs" and glance(file).problem:
            raise InputError("this run's file cannot be read, so it cannot count.")
        if status == "runs" and not self.takes(glance(file).meta):
            raise InputError("this run was played with another tilt scale or set-up, so it cannot count in this visit.")
        (self.path / status).mkdir(exist_ok=True)
        file.replace(self.path / status / file.name)


def visits_in(player: Path) -> list[VisitFolder]:
    """Oldest first."""
    folders = sorted(file.parent for file in player.glob("*/visit.json"))
    return [VisitFolder(folder) for folder in folders if re.fullmatch(SAFE_NAME, folder.name)]
