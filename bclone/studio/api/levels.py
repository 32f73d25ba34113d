"""The workspace's levels and drafts: keep, import and export."""

import asyncio
import warnings
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from fastapi import APIRouter, Request, Response

from bclone.board.design.bypasses import needs_a_ramp
from bclone.clinic.records.level_names import without_codes
from bclone.clinic.records.names import MissingError, safe_name
from bclone.clinic.records.shelf import version_of
from bclone.games.balance.repetitions import movement_of
from bclone.physics.balance.exporting import level_text
from bclone.physics.balance.formats.tiled_writing import tiles_file, tiles_picture
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import BUILT_IN, level_from_bytes
from bclone.physics.balance.ramps import ramps_of
from bclone.studio.drafts import Draft, KeptDraft, check_editable
from bclone.studio.roster import Roster
from bclone.studio.state import TheStudio
from bclone.studio.views import download, level_view
from bclone.traces.errors import InputError, InputWarning

router = APIRouter()


def shelved_view(level: Level, name: str) -> dict[str, Any]:
    """An exact copy of a built-in level is the user's own too."""
    return level_view(check_editable(level), name) | {"built_in": name in BUILT_IN, "version": version_of(level)}


@router.get("/levels")
def levels(studio: TheStudio) -> list[dict[str, Any]]:
    views = []
    for name in (*studio.workspace.shelf.names(), *BUILT_IN):
        try:
            views.append(shelved_view(studio.workspace.shelf.load(name), name))
        except InputError as error:
            views.append({"id": name, "name": name, "problem": error.problem})
    return views


@router.get("/levels/{name}")
def show(studio: TheStudio, name: str) -> dict[str, Any]:
    return shelved_view(studio.workspace.shelf.load(name), name)


@router.post("/levels")
def add(studio: TheStudio, draft: Draft) -> dict[str, str | None]:
    name = studio.workspace.shelf.add(draft.level())
    return {"id": name, "version": studio.workspace.shelf.version(name)}


@router.put("/levels/{name}")
def save(studio: TheStudio, name: str, draft: Draft, seen: str | None = None) -> dict[str, str | None]:
    studio.workspace.shelf.replace(name, draft.level(), seen)
    return {"id": name, "version": studio.workspace.shelf.version(name)}


@router.delete("/levels/{name}")
def delete(studio: TheStudio, name: str, seen: str | None = None) -> None:
    studio.workspace.shelf.remove(name, seen)


@router.post("/ramps")
def ramps(draft: Draft) -> dict[str, Any]:
    """What a drawing's ramps ask of a player who goes up them."""
    level = draft.level()
    painted = Counter(movement_of(level, ramp) for ramp in ramps_of(level))
    asked = [{"direction": each.direction, "hold": each.hold, "count": n} for each, n in painted.items()]
    law = {"lean": level.physics.ramp_lean, "speed": level.physics.ramp_speed}
    return {"ramps": asked, "needed": needs_a_ramp(level), **law}


@router.post("/level-file")
async def upload(studio: TheStudio, request: Request, name: str) -> dict[str, Any]:
    def read(content: bytes) -> dict[str, Any]:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", InputWarning)
            level = check_editable(level_from_bytes(content, PurePath(name).stem[:60]))
        codes = [code for player in studio.workspace.players() if (code := player.code)]
        level = replace(level, name=without_codes(level.name, codes)[0])
        left_out = dict.fromkeys(str(each.message) for each in caught if issubclass(each.category, InputWarning))
        if level.time_limit == level.guessed_time:
            level = replace(level, time_limit=_time_for_any_game(studio.roster, level))
            left_out[f"The file gives no time limit, so the level has {level.time_limit:g} seconds."] = None
        return {"id": studio.workspace.shelf.add(level), "warnings": list(left_out)}

    return await asyncio.to_thread(read, await request.body())


def _time_for_any_game(roster: Roster, level: Level) -> float:
    """A saved level states its limit, which then no longer grows with a game's scale."""
    limits = [level.time_limit]
    for player in filter(roster.is_brought, roster.players()):
        with suppress(InputError):
            limits.append(roster.clone(player.path.name).own_level(level).time_limit)
    return max(limits)


@router.get("/levels/{name}/as/{suffix}")
def export(studio: TheStudio, name: str, suffix: str) -> Response:
    level = studio.workspace.shelf.load(name)
    if suffix == "png":
        return download(tiles_picture(level), tiles_file(level), "image/png")
    return download(level_text(level, f".{suffix}"), f"{safe_name(level.name)}.{suffix}", "application/octet-stream")


@router.get("/drafts")
def drafts(studio: TheStudio) -> list[dict[str, Any]]:
    kept, problems = studio.drafts.everything()
    views = [{"id": name, "version": version_of(each), **each.model_dump()} for name, each in kept.items()]
    return views + [{"id": name, "problem": problem} for name, problem in problems.items()]


@router.put("/drafts/{name}")
def keep_draft(studio: TheStudio, name: str, draft: KeptDraft) -> None:
    """Each open editor has a name of its own, so none overwrites another's work."""
    studio.drafts.keep(name, draft)


@router.delete("/drafts/{name}")
def discard_draft(studio: TheStudio, name: str, seen: str | None = None) -> None:
    """With `seen`, a draft that has changed since then stays."""
    with suppress(MissingError):
        if not seen or seen == version_of(studio.drafts.load(name)):
            studio.drafts.remove(name)


@router.get("/levels/{name}/state")
def state(studio: TheStudio, name: str) -> dict[str, Any]:
    """For an editor to notice what other tabs have done, and to know whom the level was designed for."""
    kept, _ = studio.drafts.everything()
    versions = {key: version_of(each) for key, each in kept.items() if each.of == name}
    players = [player.path.name for player in studio.workspace.designed_for([name])]
    return {"version": studio.workspace.shelf.version(name), "drafts": versions, "players": players}
