"""One recorded run: mark it, move it, watch it beside the clone."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body

from bclone.clinic.visit_folder import Status
from bclone.domains.balance.recordings import level_of
from bclone.fitting.fit import replay_all
from bclone.players import find_player
from bclone.studio.state import ThePlayer, TheStudio, TheVisit
from bclone.studio.views import level_view, path_view
from bclone.traces.errors import InputError
from bclone.traces.storage import load

router = APIRouter(prefix="/players/{player}/visits/{visit}/runs/{run}")


def run_view(file: Path) -> dict[str, Any]:
    place = {"id": file.stem, "status": file.parent.name}
    try:
        run = load(file)[0]
    except InputError as error:
        return place | {"problem": error.problem}
    notes = {"level": run.meta.get("level"), "outcome": run.meta.get("outcome"), "paused": "paused_at" in run.meta}
    return place | notes | {"seconds": run.seconds}


@router.put("")
def mark(folder: TheVisit, run: str, status: Annotated[Status, Body(embed=True)]) -> None:
    folder.mark(run, status)


@router.post("/move")
def move(
    studio: TheStudio, owner: ThePlayer, folder: TheVisit, run: str, to: Annotated[str, Body(embed=True)]
) -> dict[str, str]:
    studio.release(owner)
    home, name = studio.workspace.player(to).take_run(folder, run)
    return {"player": to, "visit": home.path.name, "run": name}


@router.get("")
def replay(owner: ThePlayer, folder: TheVisit, run: str, seed: int = 0) -> dict[str, Any]:
    """With a run of this visit's clone from the same start, or else of the player's latest."""
    recording, clone = folder.run(run), owner.history().visits[folder.path.name].clone or owner.latest_clone()
    ghost = path_view(replay_all(find_player(clone), [recording], seed, "pymunk")[0]) if clone else None
    return {"level": level_view(level_of(recording)), "run": path_view(recording), "ghost": ghost}
