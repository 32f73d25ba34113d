"""Undo. A route that corrects something answers with `undo`, the name to ask for here."""

from fastapi import APIRouter

from bclone.studio.state import TheStudio

router = APIRouter()


@router.post("/undo/{name}")
def undo(studio: TheStudio, name: str) -> None:
    for visit in studio.corrections.find(name).visits:
        studio.release(visit)
    studio.corrections.undo(name)
