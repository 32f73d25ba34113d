"""Play over a WebSocket. The server keeps the clock; the page sends the latest input and draws."""

import asyncio
import shutil
import time
from contextlib import suppress
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, WebSocket
from pydantic import BaseModel, ConfigDict, ValidationError

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.dose import PauseCause
from bclone.clinic.measures.stance import tare_meta
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.probing import probe_meta
from bclone.clinic.records.training import Training
from bclone.clinic.records.visit_folder import Status, VisitFolder
from bclone.physics.balance.board import DT
from bclone.physics.balance.level import Level
from bclone.studio.drafts import Draft
from bclone.studio.game import Game, Loads, rehearse
from bclone.studio.jobs import sentence
from bclone.studio.sockets import PAGE_GONE, run_game
from bclone.studio.state import Studio, TheStudio, UnsavedRun
from bclone.studio.views import level_view
from bclone.traces.errors import InputError

router = APIRouter()

_LONGEST_SILENCE = 0.5
# After a longer stall the game goes on from where it was, and does not rush to catch up.
_LONGEST_CATCH_UP = 0.1
_SHORTEST_KEPT_SECONDS = 2.0
_LEAST_FREE_BYTES = 5_000_000


class Opening(BaseModel):
    """The first message. Without a visit, the run is not recorded."""

    #: None for the next level of the visit's training session, or with `probe` for its next probe.
    level: str | Draft | None
    probe: bool = False
    player: str = ""
    visit: str = ""
    practice: bool = False
    tare_kg: tuple[float, float, float, float] | None = None


class Input(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    do: Literal["go", "pause", "stop"] | None = None
    #: Of a pause.
    cause: PauseCause = "by-hand"
    tilt: tuple[float, float] | None = None
    loads: Loads | None = None


@router.websocket("/play")
async def play(socket: WebSocket, studio: TheStudio) -> None:
    await run_game(socket, Opening, partial(_play, socket, studio))


async def _play(socket: WebSocket, studio: Studio, opening: Opening) -> dict[str, Any]:
    if studio.playing is not None:
        raise InputError("a game is already open in another tab or on another device. Finish or close that one first.")
    studio.playing = opening.player
    try:
        level, visit, game = await asyncio.to_thread(_set_up, studio, opening)
        await socket.send_json({"type": "ready", "level": level_view(level), "stars": game.stars, **game.view()})
        await _Session(socket, game).run()
        kept = visit and (game.over or game.seconds >= _SHORTEST_KEPT_SECONDS)
        saved = await asyncio.to_thread(_save, studio, opening, visit, game) if visit and kept else {}
        return {**game.ending(), **saved}
    finally:
        studio.playing = None


def _set_up(studio: Studio, opening: Opening) -> tuple[Level, VisitFolder | None, Game]:
    player, visit, conditions = studio.workspace.player(opening.player) if opening.player else None, None, Conditions()
    level, notes, own_conditions = _level(studio, opening, player)
    if player and opening.visit:
        notes |= tare_meta(opening.tare_kg) if opening.tare_kg else {}
        notes = {"player": player.record.label, **notes}
        visit = player.visit(opening.visit)
        player.check_open(visit)
        if (ready := visit.record.ready_to_play()) != visit.record:
            visit.save(ready)
        conditions = own_conditions or ready.conditions
        if shutil.disk_usage(visit.path).free < _LEAST_FREE_BYTES:
            raise InputError("the disk is nearly full, so a run might not be saved. Free some space first.")
    rehearse(level)
    return level, visit, Game(level, conditions, notes)


def _level(
    studio: Studio, opening: Opening, player: PlayerFolder | None
) -> tuple[Level, dict[str, str], Conditions | None]:
    """With what a run on it should note, and conditions that replace the visit's."""
    if isinstance(opening.level, str):
        return *studio.level(opening.level, player), None
    if opening.level is not None:
        return opening.level.level(), {}, None
    if player is None:
        raise InputError("probes and training need a player and a visit.")
    visit = player.visit(opening.visit)
    if opening.probe:
        if (chosen := studio.next_levels.probe(visit)).enough:
            raise InputError(f"this visit needs no more probes. {chosen.reason}")
        return chosen.level, probe_meta(chosen), None
    training = Training(visit)
    if not training.seconds_left:
        raise InputError("this training session is over. Start a new one to go on.")
    step = studio.next_levels.training(player, training)
    return step.level, training.notes_for(step), training.conditions


def _save(studio: Studio, opening: Opening, visit: VisitFolder, game: Game) -> dict[str, Any]:
    """A run that was broken off is kept too, but does not count unless the therapist says so."""
    practice = opening.practice or (opening.level is None and not opening.probe)
    status: Status = "left-out" if not game.over else "practice" if practice else "runs"
    run, name = game.trace(), visit.next_run_name()
    with studio.changing:
        try:
            file = visit.add_run(run, status, name)
        except (InputError, OSError) as error:
            studio.unsaved.append(UnsavedRun(visit, run, status, name))
            return {"unsaved": sentence(error)}
    return {"run": file.stem, "status": file.parent.name}


class _Session:
    def __init__(self, socket: WebSocket, game: Game) -> None:
        self._socket, self._game = socket, game
        self._running, self._heard = False, -_LONGEST_SILENCE

    async def run(self) -> None:
        """Until the run ends, the player stops it, or the page goes."""
        listener = asyncio.create_task(self._listen())
        due = time.perf_counter()
        with suppress(*PAGE_GONE):
            while not (listener.done() or self._game.over):
                due = max(due + DT, time.perf_counter() - _LONGEST_CATCH_UP)
                await asyncio.sleep(max(due - time.perf_counter(), 0))
                if self._running and time.perf_counter() - self._heard > _LONGEST_SILENCE:
                    self._pause("no-signal")
                    await self._socket.send_json({"type": "paused"})
                elif self._running:
                    self._game.step()
                    await self._socket.send_json({"type": "step", **self._game.view()})
        listener.cancel()

    async def _listen(self) -> None:
        while (message := await self._socket.receive())["type"] != "websocket.disconnect":
            try:
                heard = Input.model_validate_json(message.get("text") or "")
            except ValidationError:
                continue  # As good as silence, which pauses the game.
            if self._game.steer(heard.tilt, heard.loads):
                self._heard = time.perf_counter()
            if heard.do == "stop":
                return
            if heard.do == "pause":
                self._pause(heard.cause)
            self._running |= heard.do == "go"

    def _pause(self, cause: PauseCause) -> None:
        self._running = False
        self._game.note_pause(cause)
