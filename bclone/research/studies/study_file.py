"""What a study file may say, and the line of each key in it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bclone.inference.planning.settings_file import SearchTable, Value
from bclone.traces.errors import InputError, check_version, unknown
from bclone.traces.files import read_text
from bclone.traces.syntax import parse_toml
from bclone.traces.trace import DEFAULT_DOMAIN

FORMAT = 1

Count = Annotated[int, Field(ge=1, le=1_000_000)]
Names = Annotated[list[str], Field(min_length=1)]
Key = tuple[str | int, ...]

_NAME = r"""(?:[\w-]+|"[^"]*"|'[^']*')"""
_DOTTED = rf"{_NAME}(?:\s*\.\s*{_NAME})*"


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class TeacherTable(_Table):
    agent: str | None = None
    params: dict[str, Value] = {}
    random: str = ""
    levels: Names | None = None
    unseen: list[str] | None = None
    runs: Count | None = None
    traces: list[str] = []
    unseen_traces: list[str] = []


class LearnerTable(_Table):
    agent: str | None = None
    params: dict[str, Value] = {}
    free: str | None = None
    teachers: Names | None = None


class OptimizerTable(SearchTable):
    #: A file that `tune` wrote. Its lines may also be pasted here, with its `format`.
    settings: str | None = None
    format: Literal[1] = 1
    certainty: bool | None = None


class StudyTable(_Table):
    format: int = FORMAT
    domain: str = DEFAULT_DOMAIN
    seeds: Annotated[int, Field(ge=1, le=100_000)] = 5
    levels: Names | None = None
    unseen: list[str] = []
    runs: Count = 1
    distances: Names = ["default"]
    budgets: Annotated[list[Count], Field(min_length=1)] | None = None
    target: Annotated[float, Field(ge=0)] | None = None
    teachers: Annotated[dict[str, TeacherTable], Field(min_length=1)]
    learners: Annotated[dict[str, LearnerTable], Field(min_length=1)] = {"default": LearnerTable()}
    optimizers: Annotated[dict[str, OptimizerTable], Field(min_length=1)] = {"default": OptimizerTable()}


_TABLES: dict[Any, type[BaseModel]] = {"teachers": TeacherTable, "learners": LearnerTable, "optimizers": OptimizerTable}


@dataclass(frozen=True)
class StudyFile:
    path: Path
    text: str

    @classmethod
    def read(cls, path: Path) -> "StudyFile":
        return cls(path, read_text(path, 1_000_000))

    def table(self) -> StudyTable:
        content = parse_toml(self.text, self.path)
        with self.at("format"):
            check_version("study format", content.get("format", 1), FORMAT, None)
        if isinstance(names := content.get("optimizers"), list) and all(isinstance(name, str) for name in names):
            content["optimizers"] = {name: {"optimizer": name} for name in names}
        try:
            return StudyTable.model_validate(content)
        except ValidationError as error:
            # A misspelt key also shows as a missing one, and is the better news.
            first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
            key, problem = first["loc"], f"{first['msg'].lower()}."
            if first["type"] == "extra_forbidden":
                problem = unknown("key", str(key[-1]), _TABLES.get(key[0], StudyTable).model_fields).problem
            elif len(key) > 4:
                key, problem = key[:4], "must be a number, true, false or a word."
            raise self._error(key, problem) from None

    @contextmanager
    def at(self, *key: str) -> Iterator[None]:
        """Blames this key for any bad input inside."""
        try:
            yield
        except InputError as error:
            raise (error if error.file == self.path else self._error(key, str(error))) from None

    def _error(self, key: Key, problem: str) -> InputError:
        names = tuple(part for part in key if isinstance(part, str))
        return InputError(f"'{'.'.join(names)}': {problem}", self.path, self._line_of(names))

    def _line_of(self, key: tuple[str, ...]) -> int:
        """The first line that gives most of the key. tomllib keeps no positions."""
        table: list[str] = []
        best, found = 0, 1
        for number, line in enumerate(self.text.split("\n"), 1):
            if header := re.match(rf"\s*\[+\s*({_DOTTED})\s*\]+\s*(#|$)", line):
                table = here = _parts(header[1])
            elif entry := re.match(rf"\s*({_DOTTED})\s*=", line):
                here = table + _parts(entry[1])
            else:
                continue
            shared = min(len(here), len(key))
            if tuple(here[:shared]) == key[:shared] and shared > best:
                best, found = shared, number
        return found


def _parts(dotted: str) -> list[str]:
    return [part.strip("\"'") for part in re.findall(_NAME, dotted)]
