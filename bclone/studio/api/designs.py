"""Designing levels and series, and queueing them for a player."""

import io
import secrets
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from bclone.board.design.brief import Brief
from bclone.board.design.design import Design, design
from bclone.board.design.series import design_series
from bclone.board.players import find_board_clones
from bclone.clinic.measures.predictions import Queued
from bclone.clinic.records.names import safe_name
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.shelf import version_of
from bclone.core.clones.clone import Clone
from bclone.core.play.preview import predict
from bclone.physics.balance.exporting import TILED, level_text
from bclone.physics.balance.formats.tiled_writing import TILES_FILE, tiles_picture
from bclone.physics.balance.level import Level
from bclone.studio.api.levels import shelved_view
from bclone.studio.api.previews import preview_view
from bclone.studio.drafts import check_editable
from bclone.studio.jobs import Job
from bclone.studio.series import Series, Step
from bclone.studio.state import Studio, ThePlayer, TheStudio, Undoable
from bclone.studio.views import download
from bclone.traces.errors import InputError

router = APIRouter()

_QUEUE_RUNS, _LONGEST_SERIES, _MOST_NAMED, _LONGEST_NAME = 2000, 12, 3, 200


class Order(BaseModel):
    """For one `clone` or several `clones`: `count` levels with one `win_rate`, or a `series` of win rates."""

    clone: str | None = None
    clones: list[str] = []
    win_rate: float = 0.7
    series: Annotated[list[float], Field(max_length=_LONGEST_SERIES)] = []
    seconds: float | None = None
    train: Literal["left", "right", "forward", "back"] | None = None
    original: str | None = None
    count: int = 3


@router.post("/design")
def start_design(studio: TheStudio, order: Order) -> Job:
    chosen, shelf = [order.clone] if order.clone else order.clones, studio.workspace.shelf
    clones = studio.roster.clones(chosen)
    for win_rate in order.series or [order.win_rate]:
        Brief(win_rate, order.seconds, order.train)
    who, agents = _in_short(clones), [clone.profile or clone.name for clone in clones]
    options: dict[str, Any] = order.model_dump(include={"seconds", "train"})
    # Another seed for each order, or asking again would give the same levels.
    options |= {"seed": studio.seed + len(shelf.names()), "original": order.original and shelf.load(order.original)}

    def shelved(found: Design) -> dict[str, Any]:
        level = replace(found.level, name=f"{who}: {found.level.name.removeprefix(f'{who}: ')}"[:_LONGEST_NAME])
        view = shelved_view(level, shelf.add(level))
        preview = replace(found.preview, player=who, warnings=_with_codes(found.preview.warnings, clones))
        return {"level": view, "shortfall": found.shortfall, "preview": preview_view(preview)}

    def keep(designs: list[Design]) -> dict[str, Any]:
        views = [shelved(each) for each in designs]
        series = _keep_series(studio, f"Series for {who}", chosen, order.series, views) if order.series else None
        return {"order": order, "code": who, "designs": views, "series": series}

    if order.series:
        work = partial(design_series, agents, order.series, **options)
    else:
        work = partial(design, agents, win_rate=order.win_rate, count=order.count, **options)
    return studio.jobs.start(Job(f"Designing for {who}", "design"), work, keep)


def _in_short(clones: Sequence[Clone]) -> str:
    names = [clone.name for clone in clones]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _with_codes(warnings: Sequence[str], clones: Sequence[Clone]) -> list[str]:
    """The search knows only profiles, and that of a simulated player has no code."""
    unnamed = find_board_clones([clone.profile or clone.name for clone in clones])
    codes = {other.name: clone.name for other, clone in zip(unnamed, clones, strict=True)}
    parts = (each.partition(": ") for each in warnings)
    return [
        ", ".join(codes.get(name, name) for name in names.split(", ")) + colon + rest for names, colon, rest in parts
    ]


def _keep_series(
    studio: Studio, name: str, clones: list[str], targets: Sequence[float], views: Sequence[dict[str, Any]]
) -> str:
    steps = [
        Step(**view | {"level": view["level"]["id"]}, version=view["level"]["version"], target=target)
        for view, target in zip(views, targets, strict=True)
    ]
    studio.series.keep(key := secrets.token_hex(4), Series(name=name, clones=clones, steps=steps))
    return key


@router.get("/series")
def all_series(studio: TheStudio) -> list[dict[str, Any]]:
    kept, problems = studio.series.everything()
    views = [
        {"id": name, "name": each.name, "steps": [step.model_dump(include={"level", "target"}) for step in each.steps]}
        for name, each in kept.items()
    ]
    return [*views, *({"id": name, "problem": problem} for name, problem in problems.items())]


@router.get("/series/{name}")
def show_series(studio: TheStudio, name: str) -> dict[str, Any]:
    """A level that was deleted is None, and so is the prediction for one that was edited."""
    series, shelf = studio.series.load(name), studio.workspace.shelf

    def view(step: Step) -> dict[str, Any]:
        level = shelf.load(step.level) if shelf.version(step.level) else None
        as_designed = level is not None and version_of(level) == step.version
        found = step.model_dump(include={"preview", "shortfall"}) if as_designed else {"preview": None}
        return {"target": step.target, "level": level and shelved_view(level, step.level), **found}

    return {"id": name, "name": series.name, "clones": series.clones, "steps": list(map(view, series.steps))}


@router.delete("/series/{name}")
def forget_series(studio: TheStudio, name: str) -> None:
    """Its levels stay."""
    studio.series.remove(name)


@router.get("/series/{name}/as/{suffix}")
def export_series(studio: TheStudio, name: str, suffix: str) -> Response:
    series, content = studio.series.load(name), io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, level in enumerate(_levels_of(studio, series), 1):
            archive.writestr(f"level-{number:02d}.{suffix}", level_text(level, f".{suffix}"))
        if f".{suffix.lower()}" in TILED:
            archive.writestr(TILES_FILE, tiles_picture())
    return download(content.getvalue(), f"{safe_name(series.name)}.zip", "application/zip")


def _levels_of(studio: Studio, series: Series) -> list[Level]:
    """As they are now, without those that were deleted."""
    shelf = studio.workspace.shelf
    if not (levels := [shelf.load(step.level) for step in series.steps if step.level in shelf.names()]):
        raise InputError("every level of this series has been deleted.")
    return levels


@router.post("/players/{player}/queue")
def enqueue(studio: TheStudio, owner: ThePlayer, level: Annotated[str, Body(embed=True)]) -> None:
    owner.enqueue(_entry(studio, owner, studio.workspace.shelf.load(level)))


@router.post("/players/{player}/queued-series")
def enqueue_series(studio: TheStudio, owner: ThePlayer, series: Annotated[str, Body(embed=True)]) -> None:
    """All of it, or none."""
    before = owner.record.queue
    for entry in [_entry(studio, owner, level) for level in _levels_of(studio, studio.series.load(series))]:
        try:
            owner.enqueue(entry)
        except InputError as error:
            owner.update(queue=before)
            raise InputError(f"the series was not queued, because of '{entry.level.name}': {error.problem}") from None


def _entry(studio: Studio, owner: PlayerFolder, level: Level) -> Queued:
    if owner.record.simulated:
        raise InputError("the example is simulated and has no next visit, so no level is queued for it.")
    return Queued.of(predict([studio.roster.clone(owner.path.name)], check_editable(level), _QUEUE_RUNS, studio.seed))


@router.delete("/players/{player}/queue/{entry}")
def dequeue(studio: TheStudio, owner: ThePlayer, entry: str) -> Undoable:
    with studio.corrections.noting(owner.path / "player.json") as correction:
        owner.update(queue=[each for each in owner.record.queue if each.id != entry])
    return {"undo": correction.id}
