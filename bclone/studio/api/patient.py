"""What the player's own screens need: their language and their scores."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from bclone.clinic.records.training import Training
from bclone.studio.bests import scores_of
from bclone.studio.state import ThePlayer, TheVisit

router = APIRouter()


@router.put("/players/{player}/language")
def choose_language(owner: ThePlayer, language: Annotated[str, Body(embed=True, pattern="^[a-z]{2,3}$")]) -> None:
    owner.update(language=language)


@router.get("/players/{player}/visits/{visit}/scores")
def scores(owner: ThePlayer, folder: TheVisit) -> dict[str, Any]:
    """Of the visit's latest session."""
    return scores_of(owner, Training(folder).session.id, folder.record.conditions.device)._asdict()
