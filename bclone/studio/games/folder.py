"""One player's recordings of one game, and their clone."""

import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from bclone.clinic.records.names import MissingError, digest
from bclone.core.clones.profile import Profile, load_profile
from bclone.traces.errors import InputError
from bclone.traces.records import read_record, write_record
from bclone.traces.storage import Saver
from bclone.traces.trace import Trace


class Owner(BaseModel):
    code: str
    #: To a study's questions.
    answers: dict[str, str] = {}


class GameFolder:
    def __init__(self, workspace: Path, game: str, code: str) -> None:
        self.code, self.path = code, workspace / "games" / game / digest(code)

    @staticmethod
    def codes(workspace: Path, game: str) -> list[str]:
        found = []
        for file in sorted(workspace.glob(f"games/{game}/*/player.json")):
            with suppress(InputError):
                found.append(read_record(Owner, file).code)
        return sorted(found)

    @property
    def owner(self) -> Owner:
        file = self.path / "player.json"
        return read_record(Owner, file) if file.exists() else Owner(code=self.code)

    def keep_answers(self, answers: dict[str, str]) -> None:
        write_record(Owner(code=self.code, answers=self.owner.answers | answers), self.path / "player.json")

    def runs(self) -> list[Path]:
        return sorted((self.path / "runs").glob("*.jsonl"))

    def run(self, name: str) -> Path:
        if not re.fullmatch(r"[\w-]+", name) or not (file := self.path / "runs" / f"{name}.jsonl").is_file():
            raise MissingError("run")
        return file

    def add(self, trace: Trace) -> Path:
        if not (self.path / "player.json").exists():
            self.keep_answers({})
        return Saver(self.path / "runs").save(trace.with_meta({**trace.meta, "player": self.code}))

    @property
    def clone_file(self) -> Path:
        return self.path / "clone.json"

    def clone(self) -> Profile | None:
        return load_profile(self.clone_file) if self.clone_file.exists() else None

    def changes_since(self, clone: Profile) -> tuple[int, int]:
        """How many of the clone's recordings are gone, and how many it has not seen."""
        if not clone.fit:
            return 0, 0
        fitted = {note.sha256 for note in clone.fit.traces}
        present = {hashlib.sha256(file.read_bytes()).hexdigest() for file in self.runs()}
        return len(fitted - present), len(present - fitted)


def glance(file: Path) -> dict[str, Any]:
    """A recording's metadata, without reading its events."""
    with suppress(OSError, ValueError), file.open(encoding="utf-8-sig") as lines:
        if isinstance(meta := json.loads(lines.readline()), dict):
            return meta
    return {"level": "(this file is damaged)"}
