"""A clinic's folder of players. Every change is one rename or one whole file, so a crash leaves it readable."""

import re
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from bclone.clinic.records.catalogues import KeptCatalogue
from bclone.clinic.records.designs import Series
from bclone.clinic.records.names import SAFE_NAME, MissingError, digest, new_id
from bclone.clinic.records.player_folder import PlayerFolder, PlayerRecord
from bclone.clinic.records.shelf import Drawer, Shelf
from bclone.traces.errors import InputError, check_version
from bclone.traces.files import patiently
from bclone.traces.records import read_record, write_record

FORMAT = 2
MARKER = "workspace.json"


class Version(BaseModel):
    """The content of `workspace.json`."""

    format: int = FORMAT


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root.absolute()
        self.shelf = Shelf(self.root / "levels")
        self.series = Drawer(self.shelf.path, "series", Series)
        self.catalogues = Drawer(self.shelf.path, "catalogue", KeptCatalogue)
        self.answers_file = self.root / "import-answers.json"
        if not (self.root / MARKER).exists():
            with suppress(OSError):  # Writing the marker names the cause.
                self.root.mkdir(mode=0o700, parents=True)
            write_record(Version(), self.root / MARKER)
        check_version("workspace format", self.format, FORMAT, self.root / MARKER)

    @property
    def format(self) -> int:
        return read_record(Version, self.root / MARKER).format

    def players(self) -> list[PlayerFolder]:
        """In the order of their codes."""
        folders = sorted(file.parent for file in self.root.glob("players/*/player.json"))
        players = [PlayerFolder(folder) for folder in folders if re.fullmatch(SAFE_NAME, folder.name)]
        return sorted(players, key=lambda player: (player.code or "").casefold())

    def player(self, name: str) -> PlayerFolder:
        if not re.fullmatch(SAFE_NAME, name) or not (self.root / "players" / name / "player.json").is_file():
            raise MissingError("player")
        return PlayerFolder(self.root / "players" / name)

    def player_with(self, code: str) -> PlayerFolder | None:
        return next((each for each in self.players() if (each.code or "").casefold() == code.casefold()), None)

    def check_free(self, code: str) -> None:
        if self.player_with(code):
            raise InputError(f"there is already a player with the code '{code}'.")

    def add_player(self, record: PlayerRecord) -> PlayerFolder:
        self.check_free(record.code)
        draft = PlayerFolder(self.new_draft())
        draft.save(record)
        return self.adopt(draft)

    def adopt(self, draft: PlayerFolder, identity: str | None = None) -> PlayerFolder:
        """Makes a finished draft one of the players."""
        self.check_free(draft.record.code)
        (self.root / "players").mkdir(exist_ok=True)
        return PlayerFolder(patiently(draft.path.rename, self.root / "players" / (identity or new_id())))

    def games_of(self, player: PlayerFolder) -> list[Path]:
        """The folders of what was played under the player's code in the other games."""
        return sorted(self.root.glob(f"games/*/{digest(player.code)}")) if player.code else []

    def designed_for(self, levels: Collection[str]) -> list[PlayerFolder]:
        """The players for whom any of these levels was designed."""
        return [player for player in self.players() if any(name in levels for name in player.designs.names())]

    def delete_player(self, player: PlayerFolder) -> None:
        """Deletes a player with all that was worked out from them. Their folder goes last, so it can be done again."""
        designed = player.designs.names()
        for name, series in self.series.everything()[0].items():
            if any(step.level in designed for step in series.steps):
                self.series.keep(name, series.without_predictions())
        for name in set(designed).intersection(self.catalogues.names()):
            self.forget_catalogue(name)
        for folder in (*self.games_of(player), player.path):
            self.delete(folder)

    def forget_catalogue(self, name: str) -> None:
        self.catalogues.remove(name)
        for player in self.designed_for([name]):
            player.designs.remove(name)

    def delete(self, folder: Path) -> None:
        patiently(shutil.rmtree, patiently(folder.rename, self.new_draft()))

    def new_draft(self) -> Path:
        """A free name, where work stays out of sight until it is whole."""
        (self.root / ".drafts").mkdir(exist_ok=True)
        return self.root / ".drafts" / new_id()

    def tidy(self) -> None:
        """Remove what a crash left half done. Only for the one process that holds the workspace."""
        shutil.rmtree(self.root / ".drafts", ignore_errors=True)
        for file in (
            *self.root.glob("players/**/.*.part"),
            *self.root.glob("games/**/.*.part"),
            *self.shelf.path.glob(".*.part"),
        ):
            patiently(file.unlink, missing_ok=True)
