"""One recorded run: mark it, move it, watch it beside the clone."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body

from bclone.clinic.measures.tallies import kind_of
from bclone.clinic.records.moving import move_run
from bclone.clinic.records.visit_folder import Status, glance
from bclone.core.clones.resolving import find_clone
from bclone.core.play.simulation import replay_all
from bclone.physics.balance.recordings import level_of
from bclone.studio.state import ThePlayer, TheStudio, TheVisit, Undoable
from bclone.studio.views import level_view, path_view

router = APIRouter(prefix="/players/{player}/visits/{visit}/runs/{run}")


def run_view(file: Path) -> dict[str, Any]:
    meta, seconds, problem, _ = glance(file)
    notes = {"level": meta.get("level"), "outcome": meta.get("outcome"), "paused": "paused_at" in meta}
    notes["kind"] = kind_of(meta)
    notes["stepped_off"] = "step-off" in meta.get("paused_for", "")
    # A built-in level is known by its name, and only such a run does not carry its level.
    notes["level_id"] = meta.get("queued") or meta.get("level_id") or (None if "level_grid" in meta else notes["level"])
    return {"id": file.stem, "status": file.parent.name, "seconds": seconds, "problem": problem, **notes}


@router.put("")
def mark(studio: TheStudio, folder: TheVisit, run: str, status: Annotated[Status, Body(embed=True)]) -> Undoable:
    with studio.corrections.noting(folder.path) as correction:
        folder.mark(run, status)
    return {"undo": correction.id}


@router.post("/move")
def move(studio: TheStudio, folder: TheVisit, run: str, to: Annotated[str, Body(embed=True)]) -> dict[str, Any]:
    taker = studio.workspace.player(to)
    before = taker.visits()
    with studio.corrections.noting(folder.path, taker.path) as correction:
        home, name = move_run(folder, run, taker)
    place = {"player": to, "visit": home.path.name, "run": name, "status": home.file(name).parent.name}
    return place | {"created": home not in before, "undo": correction.id}


@router.get("")
def replay(owner: ThePlayer, folder: TheVisit, run: str, seed: int = 0) -> dict[str, Any]:
    """With a run of this visit's clone from the same start. Another visit's is of the player on another day."""
    recording, clone = folder.run(run), owner.clone_of(folder)
    ghost = path_view(replay_all(find_clone(clone), [recording], seed, "pymunk")[0]) if clone else None
    return {"level": level_view(level_of(recording)), "run": path_view(recording), "ghost": ghost}
