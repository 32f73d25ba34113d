"""Designing levels and series, and queueing them for a player."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from bclone.board.design.brief import Brief
from bclone.board.design.design import Design, design
from bclone.board.design.series import design_series
from bclone.clinic.measures.predictions import Queued
from bclone.clinic.records.designs import Series, Step, take_out_players
from bclone.clinic.records.names import new_id
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.shelf import version_of
from bclone.clinic.records.workspace import Workspace
from bclone.core.play.preview import predict
from bclone.physics.balance.exporting import TILED, level_text
from bclone.physics.balance.formats.tiled_writing import tiles_file, tiles_picture
from bclone.physics.balance.level import Level
from bclone.studio.api.levels import shelved_view
from bclone.studio.api.previews import preview_view
from bclone.studio.audiences import Audience, audience_view, in_short, warnings_about_players
from bclone.studio.drafts import check_editable
from bclone.studio.jobs import Job
from bclone.studio.state import Studio, ThePlayer, TheStudio, Undoable
from bclone.studio.views import download
from bclone.traces.errors import InputError

router = APIRouter()

LONGEST_SERIES, _QUEUE_RUNS = 12, 2000


class Order(BaseModel):
    """For one `clone` or several `clones`: `count` levels with one `win_rate`, or a `series` of win rates."""

    clone: str | None = None
    clones: list[str] = []
    win_rate: float = 0.7
    series: Annotated[list[float], Field(max_length=LONGEST_SERIES)] = []
    seconds: float | None = None
    train: Literal["left", "right", "forward", "back"] | None = None
    original: str | None = None
    count: int = 3


@router.post("/design")
def start_design(studio: TheStudio, order: Order) -> Job:
    workspace, audience = studio.workspace, Audience.of(studio.roster, [order.clone] if order.clone else order.clones)
    for win_rate in order.series or [order.win_rate]:
        Brief(win_rate, order.seconds, order.train)
    agents, players, presets, who = audience
    options: dict[str, Any] = order.model_dump(include={"seconds", "train"})
    # Another seed for each order, or asking again would give the same levels.
    options["seed"] = studio.seed + len(workspace.shelf.names())
    options["original"] = order.original and workspace.shelf.load(order.original)

    def shelve(found: Design, target: float) -> Step:
        name = workspace.shelf.add(found.level)
        preview, designed = take_out_players(preview_view(found.preview), players, presets)
        for player, record in designed.items():
            workspace.player(player).designs.keep(name, record)
        version = version_of(workspace.shelf.load(name))
        return Step(level=name, version=version, target=target, preview=preview, shortfall=found.shortfall)

    def keep(designs: list[Design]) -> dict[str, Any]:
        targets = order.series or [order.win_rate] * len(designs)
        series = Series(presets=presets, steps=list(map(shelve, designs, targets)))
        if name := new_id() if order.series else None:
            workspace.series.keep(name, series)
        view = _series_view(workspace, series)
        return {"order": order, "code": view["code"], "designs": view["steps"], "series": name}

    if order.series:
        work = partial(design_series, agents, order.series, **options)
    else:
        work = partial(design, agents, win_rate=order.win_rate, count=order.count, **options)
    return studio.jobs.start(Job(f"Designing for {who}", "design", players=tuple(players.values())), work, keep)


@router.get("/designed")
def designed(studio: TheStudio) -> dict[str, str]:
    """Whom each level was designed for. Only the pages about levels ask, and no player's page does."""
    codes = defaultdict(list)
    for player in studio.workspace.players():
        for level in player.designs.names():
            codes[level].append(player.code or "")
    return {level: in_short(each) for level, each in codes.items()}


@router.get("/series")
def all_series(studio: TheStudio) -> list[dict[str, Any]]:
    kept, problems = studio.workspace.series.everything()
    views = [
        {
            "id": name,
            "name": _audience_view(_players_of(studio.workspace, each), each.presets)["name"],
            "steps": [step.model_dump(include={"level", "target"}) for step in each.steps],
        }
        for name, each in kept.items()
    ]
    return [*views, *({"id": name, "problem": problem} for name, problem in problems.items())]


@router.get("/series/{name}")
def show_series(studio: TheStudio, name: str) -> dict[str, Any]:
    return {"id": name, **_series_view(studio.workspace, studio.workspace.series.load(name))}


def _players_of(workspace: Workspace, series: Series) -> list[PlayerFolder]:
    return workspace.designed_for([step.level for step in series.steps])


def _audience_view(players: Sequence[PlayerFolder], presets: Sequence[str]) -> dict[str, Any]:
    view = audience_view(players, presets)
    return view | {"name": f"Series for {view['code']}" if view["code"] else "Series"}


def _series_view(workspace: Workspace, series: Series) -> dict[str, Any]:
    """Joins designed levels to their players. A deleted level is None, and so is the prediction for an edited one."""
    players = _players_of(workspace, series)
    audience = _audience_view(players, series.presets)

    def step_view(step: Step) -> dict[str, Any]:
        if (version := workspace.shelf.version(step.level)) is None:
            return {"target": step.target, "level": None, "preview": None, "missing": step.level}
        level = workspace.shelf.load(step.level)
        view = {"target": step.target, "level": shelved_view(level, step.level), "preview": None}
        if version != step.version or not step.preview:
            return view | {"edited": version != step.version}
        warnings = [*step.preview["warnings"], *warnings_about_players(players, series.presets, step.level)]
        preview = step.preview | {"player": audience["code"], "level": level.name, "warnings": warnings}
        return view | {"preview": preview, "shortfall": step.shortfall}

    return audience | {"steps": list(map(step_view, series.steps))}


@router.delete("/series/{name}")
def forget_series(studio: TheStudio, name: str) -> None:
    """Its levels stay."""
    studio.workspace.series.remove(name)


@router.delete("/series/{name}/steps/{level}")
def take_out(studio: TheStudio, name: str, level: str) -> None:
    series = studio.workspace.series.load(name)
    if not (steps := [step for step in series.steps if step.level != level]):
        raise InputError("this is the last level of the series. Ungroup the series instead.")
    studio.workspace.series.keep(name, series.model_copy(update={"steps": steps}))


@router.get("/series/{name}/as/{suffix}")
def export_series(studio: TheStudio, name: str, suffix: str) -> Response:
    series, content = studio.workspace.series.load(name), io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        levels = _levels_of(studio, series)
        for number, level in enumerate(levels, 1):
            archive.writestr(f"level-{number:02d}.{suffix}", level_text(level, f".{suffix}"))
        if f".{suffix.lower()}" in TILED:
            for file, level in {tiles_file(level): level for level in levels}.items():
                archive.writestr(file, tiles_picture(level))
    return download(content.getvalue(), f"series-{name}.zip", "application/zip")


def _levels_of(studio: Studio, series: Series) -> list[Level]:
    """As they are now, and all of them."""
    shelf = studio.workspace.shelf
    for number, step in enumerate(series.steps, 1):
        if not shelf.version(step.level):
            raise InputError(f"level {number} of this series was deleted or is damaged. Take it out of the series.")
    return [shelf.load(step.level) for step in series.steps]


@router.post("/players/{player}/queue")
def enqueue(studio: TheStudio, owner: ThePlayer, level: Annotated[str, Body(embed=True)]) -> None:
    owner.enqueue(_entry(studio, owner, studio.workspace.shelf.load(level)))


@router.post("/players/{player}/queued-series")
def enqueue_series(studio: TheStudio, owner: ThePlayer, series: Annotated[str, Body(embed=True)]) -> None:
    """All of it, or none."""
    before = owner.record.queue
    for entry in [_entry(studio, owner, level) for level in _levels_of(studio, studio.workspace.series.load(series))]:
        try:
            owner.enqueue(entry)
        except InputError as error:
            owner.update(queue=before)
            raise InputError(f"the series was not queued, because of '{entry.level.name}': {error.problem}") from None


def _entry(studio: Studio, owner: PlayerFolder, level: Level) -> Queued:
    if owner.record.simulated:
        raise InputError("a simulated player has no next visit, so no level is queued for them.")
    # The visit is played in the studio, whichever game the clone comes from.
    as_played = check_editable(level).settled()
    return Queued.of(predict([studio.roster.clone(owner.path.name)], as_played, _QUEUE_RUNS, studio.seed))


@router.delete("/players/{player}/queue/{entry}")
def dequeue(studio: TheStudio, owner: ThePlayer, entry: str) -> Undoable:
    with studio.corrections.noting(owner.path / "player.json") as correction:
        owner.update(queue=[each for each in owner.record.queue if each.id != entry])
    return {"undo": correction.id}
