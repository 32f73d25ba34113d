"""A clinic's folder of players. Every change is one rename or one whole file, so a crash leaves it readable."""

import re
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from bclone.clinic.records.names import SAFE_NAME, MissingError, safe_name
from bclone.clinic.records.player_folder import PlayerFolder, PlayerRecord
from bclone.clinic.records.shelf import Shelf
from bclone.traces.errors import InputError, check_version
from bclone.traces.records import read_record, write_record

FORMAT = 1


class Version(BaseModel):
    """The content of `workspace.json`."""

    format: int = FORMAT


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root.absolute()
        self.shelf = Shelf(self.root / "levels")
        marker = self.root / "workspace.json"
        if marker.exists():
            check_version("workspace format", read_record(Version, marker).format, FORMAT, marker)
        else:
            with suppress(OSError):  # Writing the marker names the cause.
                self.root.mkdir(mode=0o700, parents=True)
            write_record(Version(), marker)

    def players(self) -> list[PlayerFolder]:
        folders = sorted(file.parent for file in self.root.glob("players/*/player.json"))
        return [PlayerFolder(folder) for folder in folders if re.fullmatch(SAFE_NAME, folder.name)]

    def player(self, name: str) -> PlayerFolder:
        if not re.fullmatch(SAFE_NAME, name) or not (self.root / "players" / name / "player.json").is_file():
            raise MissingError("player")
        return PlayerFolder(self.root / "players" / name)

    def add_player(self, record: PlayerRecord) -> PlayerFolder:
        self.place_for(record.code)
        draft = PlayerFolder(self.new_draft())
        draft.save(record)
        return self.adopt(draft)

    def adopt(self, draft: PlayerFolder) -> PlayerFolder:
        """Make a finished draft one of the players."""
        place = self.place_for(draft.record.code)
        place.parent.mkdir(exist_ok=True)
        return PlayerFolder(draft.path.rename(place))

    def place_for(self, code: str) -> Path:
        place = self.root / "players" / safe_name(code)
        if place.exists():
            raise InputError(f"there is already a player with the code '{code}'.")
        return place

    def delete(self, folder: Path) -> None:
        shutil.rmtree(folder.rename(self.new_draft()))

    def new_draft(self) -> Path:
        """A free name, where work stays out of sight until it is whole."""
        (self.root / ".drafts").mkdir(exist_ok=True)
        return self.root / ".drafts" / uuid.uuid4().hex[:8]

    def tidy(self) -> None:
        """Remove what a crash left half done. Only for the one process that holds the workspace."""
        shutil.rmtree(self.root / ".drafts", ignore_errors=True)
        for file in (
            *self.root.glob("players/**/.*.part"),
            *self.root.glob("games/**/.*.part"),
            *self.shelf.path.glob(".*.part"),
        ):
            file.unlink(missing_ok=True)
