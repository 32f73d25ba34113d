"""The studio itself: its job, what is still unsaved, and closing it."""

from typing import Any

import segno
from fastapi import APIRouter, Response

from bclone.clinic.measures.stance import LEAN_SECONDS, REST_SECONDS, STAND_SECONDS
from bclone.clinic.records.names import MissingError
from bclone.studio.state import TheStudio
from bclone.studio.views import download
from bclone.traces.errors import InputError
from bclone.traces.storage import trace_text

router = APIRouter()


@router.get("/studio")
def about(studio: TheStudio) -> dict[str, Any]:
    link = studio.tablet_link
    return {
        "workspace": str(studio.workspace.root),
        "tablet": link and {"link": link, "picture": segno.make(link).svg_data_uri(scale=6, light="white")},
        "protocol": {"stand": STAND_SECONDS, "lean": LEAN_SECONDS, "rest": REST_SECONDS},
    }


@router.get("/status")
async def status(studio: TheStudio) -> dict[str, Any]:
    return {"job": studio.jobs.latest, "unsaved": len(studio.unsaved)}


@router.delete("/job")
def cancel(studio: TheStudio) -> None:
    studio.jobs.cancel()


@router.post("/unsaved")
def save_again(studio: TheStudio) -> None:
    studio.save_again()


@router.get("/unsaved")
def rescue(studio: TheStudio) -> Response:
    """The oldest, for another disk."""
    if not studio.unsaved:
        raise MissingError("run")
    return download(trace_text(studio.unsaved[0].run), f"{studio.unsaved[0].name}.csv", "text/csv")


@router.delete("/unsaved")
def discard(studio: TheStudio) -> None:
    del studio.unsaved[:1]


@router.post("/quit")
def close(studio: TheStudio) -> None:
    if studio.unsaved:
        raise InputError("a run is not saved yet. Save or discard it first.")
    studio.stop()
