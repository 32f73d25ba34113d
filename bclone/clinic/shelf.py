"""The workspace's own levels. Runs carry a copy of their level, so editing one changes no recording."""

import re
from dataclasses import dataclass
from pathlib import Path

from bclone.clinic.names import SAFE_NAME, MissingError, names_like, safe_name
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import BUILT_IN, format_level, load_level
from bclone.traces.files import write_whole


@dataclass(frozen=True)
class Shelf:
    path: Path

    def names(self) -> list[str]:
        """The newest first."""
        files = sorted(self.path.glob("*.toml"), key=lambda file: (-file.stat().st_mtime_ns, file.name))
        return [file.stem for file in files if re.fullmatch(SAFE_NAME, file.stem) and file.stem not in BUILT_IN]

    def load(self, name: str) -> Level:
        """By name only, so that a page cannot have any file read."""
        return load_level(name if name in BUILT_IN else self._file(name))

    def add(self, level: Level) -> str:
        name = next(each for each in names_like(safe_name(level.name)) if not (self.path / f"{each}.toml").exists())
        write_whole(self.path / f"{name}.toml", format_level(level))
        return name

    def replace(self, name: str, level: Level) -> None:
        write_whole(self._file(name), format_level(level))

    def remove(self, name: str) -> None:
        self._file(name).unlink()

    def _file(self, name: str) -> Path:
        if not re.fullmatch(SAFE_NAME, name) or not (self.path / f"{name}.toml").is_file():
            raise MissingError("level")
        return self.path / f"{name}.toml"
