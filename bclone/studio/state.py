"""What the routes share, and how they ask for it."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, NamedTuple

from fastapi import Depends
from starlette.requests import HTTPConnection

from bclone.clinic.records.corrections import Corrections
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.shelf import Drawer
from bclone.clinic.records.upgrade import upgrade
from bclone.clinic.records.visit_folder import Status, VisitFolder
from bclone.clinic.records.workspace import Workspace
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import BUILT_IN
from bclone.studio.drafts import KeptDraft
from bclone.studio.jobs import Jobs, Sideline
from bclone.studio.next_levels import NextLevels
from bclone.studio.roster import Roster
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace


class UnsavedRun(NamedTuple):
    visit: VisitFolder
    run: Trace
    status: Status
    name: str


@dataclass
class Studio:
    workspace: Workspace
    seed: int = 0
    tablet_link: str | None = None
    stop: Callable[[], None] = lambda: None
    #: Held for every change to the workspace.
    changing: threading.Lock = field(default_factory=threading.Lock)
    #: The folder name of whoever is in a run; empty for a run that is not recorded.
    playing: str | None = None
    #: Runs that the disk had no room for.
    unsaved: list[UnsavedRun] = field(default_factory=list)
    corrections: Corrections = field(default_factory=Corrections)

    def __post_init__(self) -> None:
        upgrade(self.workspace)
        self.jobs, self.sideline, self.roster = Jobs(self.changing), Sideline(), Roster(self.workspace, self.seed)
        self.next_levels = NextLevels(self.roster, self.seed)
        self.drafts = Drawer(self.workspace.shelf.path, "draft", KeptDraft)

    def release(self, folder: Path) -> None:
        """Before a player's or a visit's folder moves or goes: nothing may still write into it."""
        parts = folder.relative_to(self.workspace.root / "players").parts
        if self.playing == parts[0]:
            raise InputError("this player is in a run in another tab. Finish that first.")
        if any(each.visit.path.is_relative_to(folder) for each in self.unsaved):
            raise InputError("this player has a run that is not saved yet. Save or discard that first.")
        if (job := self.jobs.running) and tuple(job.subject.split("/"))[: len(parts)] == parts:
            self.jobs.cancel()

    def delete_player(self, player: PlayerFolder) -> None:
        """Deletes a player from the disk, and from all that the studio remembers."""
        self.release(player.path)
        if job := self.jobs.running:
            in_game = job.subject.startswith("games/") and job.subject.split("/", 2)[2].casefold()
            if player.path.name in job.players or in_game == (player.code or "").casefold():
                self.jobs.cancel()
        if not self.jobs.running:
            self.jobs.latest = None  # Its title and its result may name them.
        self.workspace.delete_player(player)
        self.corrections.forget(player.path)
        self.roster.forget(player)
        self.next_levels.forget()

    def level(self, name: str, player: PlayerFolder | None) -> tuple[Level, dict[str, str]]:
        """From the player's queue or from the shelf, with what a run on it should note."""
        for entry in player.record.queue if player else ():
            if entry.id == name:
                return entry.level, entry.meta()
        return self.workspace.shelf.load(name), {} if name in BUILT_IN else {"level_id": name}

    def save_again(self) -> None:
        while self.unsaved:
            visit, run, status, name = self.unsaved[0]
            visit.add_run(run, status, name)
            self.unsaved.pop(0)


def _studio(connection: HTTPConnection) -> Studio:
    return connection.app.state.studio


TheStudio = Annotated[Studio, Depends(_studio)]


def _player(studio: TheStudio, player: str) -> PlayerFolder:
    return studio.workspace.player(player)


ThePlayer = Annotated[PlayerFolder, Depends(_player)]


def _visit(owner: ThePlayer, visit: str) -> VisitFolder:
    return owner.visit(visit)


TheVisit = Annotated[VisitFolder, Depends(_visit)]


def _open_visit(owner: ThePlayer, folder: TheVisit) -> VisitFolder:
    owner.check_open(folder)
    return folder


#: For a route that records something new: today's visit of a real player.
TheOpenVisit = Annotated[VisitFolder, Depends(_open_visit)]
#: The answer to a correction: `undo` names it, or is None if nothing changed.
Undoable = dict[str, str | None]


async def one_change_at_a_time(connection: HTTPConnection, studio: TheStudio) -> AsyncIterator[None]:
    changes = connection.scope.get("method", "GET") != "GET"
    # Waiting inside a thread could use up all threads, and leave none for the request that holds the lock.
    while changes and not studio.changing.acquire(blocking=False):
        await asyncio.sleep(0.005)
    try:
        yield
    finally:
        if changes:
            studio.changing.release()
