"""Clones that were fitted outside the studio. Each becomes a player, and is kept and deleted as any other."""

import asyncio
import shutil
from pathlib import PurePath

from fastapi import APIRouter, Request

from bclone.board.players import find_board_clone
from bclone.clinic.records.player_folder import PlayerFolder, PlayerRecord
from bclone.clinic.records.workspace import Workspace
from bclone.core.clones.profile import load_profile
from bclone.core.display.page_text import for_a_page
from bclone.studio.state import TheStudio
from bclone.traces.errors import InputError
from bclone.traces.files import read_bytes, write_whole

router = APIRouter()

_NOTES = "This player's clone was fitted outside the studio."


@router.post("/clone-file")
async def upload(studio: TheStudio, request: Request, name: str) -> dict[str, str]:
    player = await asyncio.to_thread(_bring, studio.workspace, await request.body(), PurePath(name).stem)
    return {"id": player.path.name}


def _bring(workspace: Workspace, content: bytes, name: str) -> PlayerFolder:
    draft = PlayerFolder(workspace.new_draft())
    try:
        write_whole(draft.brought_clone, content)
        profile = load_profile(draft.brought_clone)
        find_board_clone(profile)
        code = (None if profile.simulated else profile.player) or name
        record = PlayerRecord(code=code, simulated=profile.simulated, notes=_NOTES)
        known = workspace.player_with(record.code)
        if known and known.brought_clone.is_file() and read_bytes(known.brought_clone) == content:
            return known
        draft.save(record)
        return workspace.adopt(draft)
    except InputError as error:
        raise InputError(for_a_page(error.problem) or "this file is not a clone's profile.") from None
    finally:
        shutil.rmtree(draft.path, ignore_errors=True)
