"""Sway that another device recorded, kept with a visit. It is only ever reported: no game or clone is set from it.

An export's name and preamble may name the patient, so only its numbers are kept, and how they were read.
"""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from bclone.clinic.records.names import MissingError
from bclone.traces.errors import InputError, check_version
from bclone.traces.files import patiently
from bclone.traces.records import read_record, write_record
from bclone.traces.storage import write_trace
from bclone.traces.trace import Trace

FORMAT = 1
#: The folder in a visit.
IMPORTED = "imported"
#: A file goes by the start of its SHA-256, so that the same one is known again under any name.
ID_LENGTH = 16

Task = Literal["not noted", "eyes open", "eyes closed", "eyes open on foam", "eyes closed on foam", "other", "left out"]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Stand(_Part):
    """One unbroken stretch of standing."""

    #: Which plate, in a file of several.
    plate: str | None = None
    task: Task = "not noted"
    seconds: float
    mean_velocity_mm_s: float
    ellipse_area_mm2: float
    rms_x_mm: float
    rms_y_mm: float


class Settled(_Part):
    """Something that the file left open."""

    question: str
    answer: str
    by: Literal["assumed", "answered", "kept"]


class ImportedFile(_Part):
    """The content of `imported/ID.json`. Beside it, `ID-1.csv` and so on hold each stand as a trace."""

    format: int = FORMAT
    id: Annotated[str, Field(pattern=f"^[0-9a-f]{{{ID_LENGTH}}}$")]
    added: datetime.datetime
    #: The layout's name, and a key that all files of that layout with the same columns share.
    source: str
    kind: str
    stands: list[Stand]
    settled: list[Settled] = []
    notes: list[str] = []

    @property
    def counted(self) -> dict[int, Stand]:
        """By their number in the file."""
        return {number: stand for number, stand in enumerate(self.stands, 1) if stand.task != "left out"}


@dataclass(frozen=True)
class Imports:
    """Those of one visit."""

    visit: Path

    def files(self) -> list[Path]:
        found = (self.visit / IMPORTED).glob("*.json")
        return sorted(file for file in found if re.fullmatch(f"[0-9a-f]{{{ID_LENGTH}}}", file.stem))

    def __contains__(self, name: str) -> bool:
        return any(file.stem == name for file in self.files())

    def all(self) -> list[ImportedFile]:
        """In the order in which they were added, without those that are damaged."""
        found = []
        for file in self.files():
            with suppress(InputError):
                found.append(self.record(file.stem))
        return sorted(found, key=lambda each: each.added.isoformat())

    def record(self, name: str) -> ImportedFile:
        record = read_record(ImportedFile, file := self._file(name))
        check_version("imported file's format", record.format, FORMAT, file)
        return record.model_copy(update={"id": name})

    def trace_file(self, name: str, number: int) -> Path:
        return self.visit / IMPORTED / f"{name}-{number}.csv"

    def add(self, record: ImportedFile, traces: Sequence[Trace]) -> None:
        """A file that is here already is replaced. It keeps its place, and its tasks if its stands are the same."""
        with suppress(InputError):
            record = _in_place_of(self.record(record.id), record)
        files = [self.trace_file(record.id, number) for number in range(1, len(traces) + 1)]
        for trace, file in zip(traces, files, strict=True):
            write_trace(trace, file)
        write_record(record, self.visit / IMPORTED / f"{record.id}.json")
        for file in set(self._traces(record.id)) - set(files):
            patiently(file.unlink)

    def set_task(self, name: str, number: int, task: Task) -> None:
        record = self.record(name)
        if not 1 <= number <= len(stands := list(record.stands)):
            raise MissingError("stand")
        stands[number - 1] = stands[number - 1].model_copy(update={"task": task})
        write_record(record.model_copy(update={"stands": stands}), self._file(name))

    def remove(self, name: str) -> None:
        for file in (self._file(name), *self._traces(name)):
            patiently(file.unlink)

    def move(self, name: str, other: "Imports") -> None:
        if name in other:
            raise InputError("that visit holds this file already.")
        files = [*self._traces(name), self._file(name)]
        (other.visit / IMPORTED).mkdir(exist_ok=True)
        for file in files:
            file.replace(other.visit / IMPORTED / file.name)

    def _file(self, name: str) -> Path:
        if name not in self:
            raise MissingError("file")
        return self.visit / IMPORTED / f"{name}.json"

    def _traces(self, name: str) -> list[Path]:
        return list((self.visit / IMPORTED).glob(f"{name}-*.csv"))


def _in_place_of(old: ImportedFile, new: ImportedFile) -> ImportedFile:
    stands = new.stands
    if [stand.plate for stand in old.stands] == [stand.plate for stand in stands]:
        stands = [stand.model_copy(update={"task": was.task}) for was, stand in zip(old.stands, stands, strict=True)]
    return new.model_copy(update={"added": old.added, "stands": stands})
