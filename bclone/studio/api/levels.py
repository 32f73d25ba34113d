"""The level editor's routes: keep, preview, design and queue."""

import asyncio
import base64
import warnings
from functools import partial
from pathlib import PurePath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Request, Response
from pydantic import BaseModel

from bclone.clinic.names import safe_name
from bclone.clinic.predictions import Queued
from bclone.controllers.balance.human import AGENT
from bclone.level_design.board_clone import BoardClone, find_board_clone
from bclone.level_design.brief import Brief
from bclone.level_design.design import Design, design
from bclone.level_design.preview import Preview, predict
from bclone.physics.balance.exporting import level_text
from bclone.physics.balance.formats.tiled_writing import TILES_FILE, tiles_picture
from bclone.physics.balance.level_files import BUILT_IN, parse_level
from bclone.reports.level_charts import heat_shades
from bclone.studio.drafts import Draft, check_editable
from bclone.studio.jobs import Job
from bclone.studio.state import Studio, ThePlayer, TheStudio, Undoable
from bclone.studio.views import download, level_view
from bclone.traces.errors import InputError
from bclone.traces.files import decode

router = APIRouter()
#: These change nothing, so they need not wait their turn.
reading = APIRouter()

_EDITOR_RUNS, _QUEUE_RUNS, _MOST_CLONES = 200, 2000, 8
_PRESET = "preset:"


class Order(BaseModel):
    clone: str
    win_rate: float
    seconds: float | None = None
    train: Literal["left", "right", "forward", "back"] | None = None
    original: str | None = None
    count: int = 3


@router.get("/levels")
def levels(studio: TheStudio) -> list[dict[str, Any]]:
    views = []
    for name in (*studio.workspace.shelf.names(), *BUILT_IN):
        try:
            views.append(level_view(check_editable(studio.workspace.shelf.load(name)), name))
        except InputError as error:
            views.append({"id": name, "name": name, "problem": error.problem})
    return views


@router.get("/levels/{name}")
def show(studio: TheStudio, name: str) -> dict[str, Any]:
    return level_view(check_editable(studio.workspace.shelf.load(name)), name)


@router.post("/levels")
def add(studio: TheStudio, draft: Draft) -> dict[str, str]:
    return {"id": studio.workspace.shelf.add(draft.level())}


@router.put("/levels/{name}")
def save(studio: TheStudio, name: str, draft: Draft) -> None:
    studio.workspace.shelf.replace(name, draft.level())


@router.delete("/levels/{name}")
def delete(studio: TheStudio, name: str) -> None:
    studio.workspace.shelf.remove(name)


@router.post("/level-file")
async def upload(studio: TheStudio, request: Request, name: str) -> dict[str, Any]:
    def read(content: bytes) -> dict[str, Any]:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            level = check_editable(parse_level(decode(content, None), PurePath(name).stem[:60]))
        return {"id": studio.workspace.shelf.add(level), "warnings": [str(each.message) for each in caught]}

    return await asyncio.to_thread(read, await request.body())


@router.get("/levels/{name}/as/{suffix}")
def export(studio: TheStudio, name: str, suffix: str) -> Response:
    if suffix == "png":
        return download(tiles_picture(), TILES_FILE, "image/png")
    level = studio.workspace.shelf.load(name)
    return download(level_text(level, f".{suffix}"), f"{safe_name(level.name)}.{suffix}", "application/octet-stream")


@router.get("/clones")
def clones(studio: TheStudio) -> list[dict[str, Any]]:
    found = []
    for player in studio.workspace.players():
        try:
            found += [{"id": player.path.name, **player.record.model_dump(include={"code", "simulated"})}] * bool(
                player.latest_clone()
            )
        except InputError:
            continue  # The caseload names the damaged file.
    # Pages choose the first, which should not be the example.
    found.sort(key=lambda clone: bool(clone["simulated"]))
    return found + [{"id": _PRESET + name, "code": name, "simulated": True} for name in AGENT.presets]


@reading.post("/preview")
def preview(
    studio: TheStudio, draft: Draft, clones: Annotated[list[str], Body(max_length=_MOST_CLONES)]
) -> list[dict[str, Any]]:
    level = draft.level()
    return [_preview_view(predict(_clone(studio, each), level, _EDITOR_RUNS, studio.seed)) for each in clones]


@router.post("/design")
def start_design(studio: TheStudio, order: Order) -> Job:
    clone, shelf = _clone(studio, order.clone), studio.workspace.shelf
    Brief(order.win_rate, order.seconds, order.train)
    original = shelf.load(order.original) if order.original else None
    # Another seed for each order, or asking again would give the same levels.
    seed, targets = studio.seed + len(shelf.names()), order.model_dump(exclude={"clone", "original"})

    def keep(designs: list[Design]) -> dict[str, Any]:
        views = [level_view(each.level, shelf.add(each.level)) for each in designs]
        found = [
            {"level": view, "shortfall": each.shortfall, "preview": _preview_view(each.preview)}
            for view, each in zip(views, designs, strict=True)
        ]
        return {"order": order, "code": clone.name, "designs": found}

    work = partial(design, clone.profile or clone.name, original=original, seed=seed, **targets)
    return studio.jobs.start(Job(f"Designing for {clone.name}", "design"), work, keep)


@router.post("/players/{player}/queue")
def enqueue(studio: TheStudio, owner: ThePlayer, level: Annotated[str, Body(embed=True)]) -> None:
    if owner.record.simulated:
        raise InputError("the example is simulated and has no next visit, so no level is queued for it.")
    clone, chosen = _clone(studio, owner.path.name), check_editable(studio.workspace.shelf.load(level))
    owner.enqueue(Queued.of(predict(clone, chosen, _QUEUE_RUNS, studio.seed)))


@router.delete("/players/{player}/queue/{entry}")
def dequeue(studio: TheStudio, owner: ThePlayer, entry: str) -> Undoable:
    with studio.corrections.noting(owner.path / "player.json") as correction:
        owner.update(queue=[each for each in owner.record.queue if each.id != entry])
    return {"undo": correction.id}


def _clone(studio: Studio, name: str) -> BoardClone:
    if name.removeprefix(_PRESET) in AGENT.presets:
        return find_board_clone(name.removeprefix(_PRESET))
    player = studio.workspace.player(name)
    if (profile := player.latest_clone()) is None:
        raise InputError(f"{player.record.code} has no clone. Fit a visit first.")
    return find_board_clone(profile, name=player.record.code)


def _preview_view(found: Preview) -> dict[str, Any]:
    shades = base64.b64encode((255 * heat_shades(found)).astype("u1").tobytes()).decode()
    return found.summary() | {"heat": {"width": found.heat.shape[1], "shades": shades}}
