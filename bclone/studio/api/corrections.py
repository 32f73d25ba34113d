"""Undo. A route that corrects something answers with `undo`, the name to ask for here."""

from fastapi import APIRouter

from bclone.clinic.records.learning import forget_learnt
from bclone.studio.state import TheStudio

router = APIRouter()


@router.post("/undo/{name}")
def undo(studio: TheStudio, name: str) -> None:
    visits = studio.corrections.find(name).visits
    for visit in visits:
        studio.release(visit)
    studio.corrections.undo(name)
    if len(players := {visit.parent for visit in visits}) > 1:
        for player in players:
            forget_learnt(player)
