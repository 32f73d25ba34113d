"""Exports and backups as downloads and uploads. They may be larger than the memory, so they pass through a file."""

import asyncio
import datetime
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from bclone.clinic.records.archive import back_up, export_player, restore_backup, restore_player
from bclone.studio.state import Studio, ThePlayer, TheStudio
from bclone.studio.views import saved_as
from bclone.traces.errors import InputError
from bclone.traces.files import MAX_BYTES
from bclone.traces.records import read_record, write_record

router = APIRouter()

_CHUNK_BYTES = 1_000_000


class _LastBackup(BaseModel):
    time: datetime.datetime


async def _upload(studio: TheStudio, request: Request) -> AsyncIterator[IO[bytes]]:
    with _temporary_file(studio) as file:
        async for chunk in request.stream():
            file.write(chunk)
        yield file


TheUpload = Annotated[IO[bytes], Depends(_upload)]


@router.get("/players/{player}/export")
def export(studio: TheStudio, owner: ThePlayer) -> StreamingResponse:
    # The end of an identity tells players apart, and is never a part of their code.
    name = f"player-{owner.path.name[-8:]}-{datetime.date.today()}.zip"
    clone = None
    with suppress(InputError):  # The records are exported whether there is a clone or not.
        clone = studio.roster.clone(owner.path.name).profile
    return _download(studio, name, partial(export_player, studio.workspace, owner, clone=clone))


@router.post("/restore")
async def restore(studio: TheStudio, upload: TheUpload) -> dict[str, str]:
    return {"id": (await asyncio.to_thread(restore_player, studio.workspace, upload)).path.name}


@router.get("/backup")
def backup(studio: TheStudio) -> StreamingResponse:
    now = datetime.datetime.now()

    def note_the_time() -> None:
        with suppress(InputError):  # A full disk must not spoil the backup.
            write_record(_LastBackup(time=now), _last_backup_file(studio))

    return _download(studio, f"bclone-backup-{now:%Y-%m-%d}.zip", partial(back_up, studio.workspace), note_the_time)


@router.get("/backup/last")
def last_backup(studio: TheStudio) -> dict[str, datetime.datetime | None]:
    with suppress(InputError):
        return {"time": read_record(_LastBackup, _last_backup_file(studio)).time}
    return {"time": None}


@router.post("/backup")
async def restore_everything(studio: TheStudio, upload: TheUpload) -> dict[str, Any]:
    restored = await asyncio.to_thread(restore_backup, studio.workspace, upload)
    return {"added": restored.added, "differences": list(dict.fromkeys(restored.differences))}


def _download(
    studio: Studio, name: str, pack: Callable[[IO[bytes]], None], when_sent: Callable[[], None] = lambda: None
) -> StreamingResponse:
    file = _temporary_file(studio)
    with studio.changing:
        pack(file)
    headers = saved_as(name) | {"Content-Length": str(file.tell())}

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(partial(file.read, _CHUNK_BYTES), b"")
        when_sent()

    return StreamingResponse(chunks(), headers=headers, media_type="application/zip")


def _temporary_file(studio: Studio) -> IO[bytes]:
    """In memory while it is small, so that a full disk can still be backed up, and never outside the workspace."""
    return SpooledTemporaryFile(MAX_BYTES, dir=str(studio.workspace.root))


def _last_backup_file(studio: Studio) -> Path:
    return studio.workspace.root / ".last-backup.json"
