"""How far a visit's probes have come."""

from typing import Any

from fastapi import APIRouter

from bclone.board.probe import MOST_SECONDS
from bclone.clinic.records.probing import doubts_so_far
from bclone.studio.state import TheStudio, TheVisit

router = APIRouter()


@router.get("/players/{player}/visits/{visit}/probes")
def show(studio: TheStudio, folder: TheVisit) -> dict[str, Any] | None:
    """None before the first. `doubts` has one entry before each probe, and one for now."""
    if not (earlier := doubts_so_far(folder)):
        return None
    now = studio.next_levels.probe(folder)
    return {"doubts": [*earlier, now.doubt], "seconds": now.seconds, "most_seconds": MOST_SECONDS, "reason": now.reason}
