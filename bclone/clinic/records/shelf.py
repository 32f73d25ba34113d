"""The workspace's own levels. Runs carry a copy of their level, so editing one changes no recording."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel

from bclone.clinic.records.names import SAFE_NAME, MissingError, new_id
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import BUILT_IN, format_level, load_level
from bclone.traces.errors import InputError
from bclone.traces.files import patiently, write_whole
from bclone.traces.records import read_record, write_record

M = TypeVar("M", bound=BaseModel)


class ChangedError(InputError):
    def __init__(self) -> None:
        super().__init__("this level was changed in another tab since you opened it.")


def version_of(content: Level | BaseModel) -> str:
    """It differs after any change, so a page can say which state it last saw."""
    text = format_level(content) if isinstance(content, Level) else content.model_dump_json()
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Shelf:
    path: Path

    def names(self) -> list[str]:
        """The newest first."""
        return [name for name in _newest_first(self.path, ".toml") if name not in BUILT_IN]

    def load(self, name: str) -> Level:
        """By name only, so that a page cannot have any file read."""
        return load_level(name if name in BUILT_IN else self._file(name))

    def add(self, level: Level) -> str:
        write_whole(self.path / f"{(name := new_id())}.toml", format_level(level))
        return name

    def replace(self, name: str, level: Level, seen: str | None = None) -> None:
        self.check_unchanged(name, seen)
        write_whole(self._file(name), format_level(level))

    def remove(self, name: str, seen: str | None = None) -> None:
        self.check_unchanged(name, seen)
        patiently(self._file(name).unlink)

    def check_unchanged(self, name: str, seen: str | None) -> None:
        """`seen` is the version that the caller knows of, if it cares."""
        if seen and seen != version_of(self.load(name)):
            raise ChangedError

    def version(self, name: str) -> str | None:
        """None for a level that is gone, or cannot be read."""
        try:
            return version_of(self.load(name))
        except InputError:
            return None

    def _file(self, name: str) -> Path:
        if not re.fullmatch(SAFE_NAME, name) or not (self.path / f"{name}.toml").is_file():
            raise MissingError("level")
        return self.path / f"{name}.toml"


@dataclass(frozen=True)
class Drawer(Generic[M]):
    """Records of one kind in a folder, each as `NAME.KIND.json`."""

    path: Path
    kind: str
    model: type[M]

    def names(self) -> list[str]:
        """The newest first."""
        return _newest_first(self.path, f".{self.kind}.json")

    def load(self, name: str) -> M:
        if not self._file(name).is_file():
            raise MissingError(self.kind)
        return read_record(self.model, self._file(name))

    def everything(self) -> tuple[dict[str, M], dict[str, str]]:
        """Those that can be read, and the problem of each other one."""
        records, problems = {}, {}
        for name in self.names():
            try:
                records[name] = self.load(name)
            except InputError as error:
                problems[name] = error.problem
        return records, problems

    def keep(self, name: str, record: M) -> None:
        write_record(record, self._file(name))

    def remove(self, name: str) -> None:
        patiently(self._file(name).unlink, missing_ok=True)

    def _file(self, name: str) -> Path:
        if not re.fullmatch(SAFE_NAME, name):
            raise MissingError(self.kind)
        return self.path / f"{name}.{self.kind}.json"


def _newest_first(folder: Path, suffix: str) -> list[str]:
    ages = {}
    for file in folder.glob(f"*{suffix}"):
        with suppress(FileNotFoundError):  # Another tab has just removed it.
            ages[file.name.removesuffix(suffix)] = -file.stat().st_mtime_ns
    return [name for name in sorted(ages, key=lambda name: (ages[name], name)) if re.fullmatch(SAFE_NAME, name)]
