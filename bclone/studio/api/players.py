"""The caseload, and one player's data as a whole."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from bclone.clinic.example.visits import EXAMPLE, make_example
from bclone.clinic.measures.conditions import AffectedSide
from bclone.clinic.records.damage import damage_in
from bclone.clinic.records.player_folder import PlayerFolder, PlayerRecord
from bclone.clinic.records.visit import Notes
from bclone.clinic.reports.caseload import overview
from bclone.clinic.reports.progress_page import progress_page
from bclone.clinic.reports.spreadsheet import caseload_csv
from bclone.core.display.pages import Subject
from bclone.studio.jobs import Job
from bclone.studio.state import ThePlayer, TheStudio, Undoable
from bclone.studio.views import download, queued_view

router = APIRouter()


class NewPlayer(BaseModel):
    code: str
    affected_side: AffectedSide = "not noted"
    notes: Notes = ""


class DetailChanges(BaseModel):
    """Only what is given changes, so that a page which is out of date reverts nothing."""

    affected_side: AffectedSide | None = None
    notes: Notes | None = None
    #: Whether every visit gets the player's side too.
    every_visit: bool = False


@router.get("/players")
def caseload(studio: TheStudio) -> list[dict[str, Any]]:
    """Every player by their code, with those who have dropped from their recent best first."""
    overviews = map(overview, studio.workspace.players())
    return sorted(overviews, key=lambda about: not about.get("dropped"))


@router.get("/caseload.csv")
def spreadsheet(studio: TheStudio) -> Response:
    return download(caseload_csv(studio.workspace), "caseload.csv", "text/csv")


@router.post("/players")
def add(studio: TheStudio, new: NewPlayer) -> dict[str, str]:
    return {"id": studio.workspace.add_player(PlayerRecord(**new.model_dump())).path.name}


@router.post("/example")
def add_example(studio: TheStudio) -> Job:
    studio.workspace.check_free(EXAMPLE.code)
    draft = PlayerFolder(studio.workspace.new_draft())
    job, work = Job("Making the example", "example"), partial(make_example, draft.path)
    return studio.jobs.start(job, work, lambda _: studio.workspace.adopt(draft).path.name)


@router.get("/players/{player}")
def show(owner: ThePlayer) -> dict[str, Any]:
    visits = [
        {
            "id": name,
            **visit.record.conditions.model_dump(),
            "runs": len(owner.visit(name).files("runs")),
            "imported": len(visit.imported),
            "grade": visit.clone and (visit.clone.verdict.grade if visit.clone.verdict else "unchecked"),
        }
        for name, visit in owner.history().visits.items()
    ]
    compared = [each._asdict() | {"prediction": each.prediction._asdict()} for each in owner.comparisons()]
    damaged = "notes" not in (about := overview(owner))
    in_all, tallies = owner.tallies()
    return about | {
        "tally": in_all and in_all._asdict(),
        "tallies": [{"date": record.conditions.date, "kind": kind, **each._asdict()} for record, kind, each in tallies],
        "history": visits,
        "folder": f"players/{owner.path.name}",
        "compared": compared,
        "damaged": [each._asdict() for visit in owner.visits() for each in damage_in(visit)],
        "queue": [] if damaged else list(map(queued_view, owner.queued())),
    }


@router.put("/players/{player}")
def edit(studio: TheStudio, owner: ThePlayer, details: DetailChanges) -> Undoable:
    with studio.corrections.noting(*owner.record_files()) as correction:
        side = details.affected_side or owner.record.affected_side
        if details.every_visit or side != owner.record.affected_side:
            owner.correct_side(side, details.every_visit)
        if details.notes is not None:
            owner.update(notes=details.notes)
    return {"undo": correction.id}


@router.delete("/players/{player}")
def delete(studio: TheStudio, owner: ThePlayer) -> None:
    studio.delete_player(owner)


@router.get("/players/{player}/progress")
def progress(owner: ThePlayer) -> HTMLResponse:
    subject = Subject(owner.record.code, owner.record.simulated)
    return HTMLResponse(progress_page(subject, list(owner.history().visits.values())))
