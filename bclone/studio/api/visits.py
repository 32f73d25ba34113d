"""The steps of a visit: set up, measure, fit, report."""

import datetime
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from bclone.clinic.measures.conditions import AffectedSide, Conditions, Device, Support
from bclone.clinic.records.damage import damage_in, set_aside
from bclone.clinic.records.learning import latest_fit
from bclone.clinic.records.moving import move_visit
from bclone.clinic.records.training import Training
from bclone.clinic.records.visit import SUGGESTED_LEVELS, Notes, VisitRecord
from bclone.clinic.records.visit_folder import glance, read_run
from bclone.clinic.reports.visit_page import visit_page
from bclone.core.clones.profile import Profile
from bclone.core.display.pages import Subject
from bclone.core.recordings.door import open_recordings
from bclone.core.threads import OnProgress
from bclone.inference.fit import fit
from bclone.physics.balance.level_files import load_level
from bclone.studio.api.assessment import assessment_view
from bclone.studio.api.runs import run_view
from bclone.studio.api.training import clone_to_advise_with
from bclone.studio.jobs import Job
from bclone.studio.state import ThePlayer, TheStudio, TheVisit, Undoable
from bclone.studio.views import level_view, queued_view
from bclone.traces.errors import InputError

router = APIRouter(prefix="/players/{player}/visits")

#: What a fit is doing, until each share of its work.
_PHASES = (
    (0.5, "Searching for a clone"),
    (0.89, "Finding intervals"),
    (2, "Matching whole runs"),
)


class Setup(BaseModel):
    device: Device
    support: Support
    affected_side: AffectedSide
    notes: Notes = ""


class SetupChanges(BaseModel):
    """Only what is given changes, so that a page which is out of date reverts nothing."""

    device: Device | None = None
    support: Support | None = None
    affected_side: AffectedSide | None = None
    notes: Notes | None = None


class NewVisit(Setup):
    #: Files may be of an earlier day. Play is always today's.
    date: datetime.date | None = None

    def day(self) -> datetime.date:
        today = datetime.date.today()
        if self.device != "files" or self.date is None:
            return today
        if self.date > today:
            raise InputError("that day is still to come. Give the day on which the files were recorded.")
        return self.date


@router.post("")
def start(owner: ThePlayer, setup: NewVisit) -> dict[str, str]:
    if owner.record.simulated:
        raise InputError("this player is simulated, so no real visit is added.")
    conditions = Conditions(date=setup.day(), **setup.model_dump(exclude={"notes", "date"}))
    name = owner.next_visit_name(conditions)
    latest = all(each.path.name < name for each in owner.visits())
    typed = latest and setup.affected_side != owner.record.affected_side
    visit = owner.start_visit(VisitRecord(conditions=conditions, notes=setup.notes, side_typed=typed), name)
    return {"id": visit.path.name}


@router.get("/{visit}")
def show(owner: ThePlayer, folder: TheVisit) -> dict[str, Any]:
    damaged, visits = damage_in(folder), owner.history().visits
    if any(each.file == "visit.json" for each in damaged):
        raise InputError("this visit's set-up cannot be read. The player's page has a button that rebuilds it.")
    record = folder.record
    return {
        "id": folder.path.name,
        "player": {
            "id": owner.path.name,
            **owner.record.model_dump(exclude={"queue"}),
            "cloned": latest_fit(owner) is not None,
        },
        **record.conditions.model_dump(),
        "notes": record.notes,
        **assessment_view(record, [visit.record for name, visit in visits.items() if name != folder.path.name]),
        "runs": [run_view(file) for file in folder.files()],
        "suggested": [
            *(level_view(load_level(name)) for name in SUGGESTED_LEVELS),
            *map(queued_view, owner.queued(folder)),
        ],
        "fitted": visits[folder.path.name].clone is not None,
        "trained": bool(Training(folder).files),
        "session_waits": not damaged and Training(folder).under_way,
        "imported": len(visits[folder.path.name].imported),
        "damaged": [each._asdict() for each in damaged],
        "was_fitted": folder.was_fitted,
        "empty": folder.is_empty,
        "open": record.conditions.is_today and record.conditions.device != "files" and not owner.record.simulated,
    }


@router.put("/{visit}")
def edit(studio: TheStudio, owner: ThePlayer, folder: TheVisit, setup: SetupChanges) -> Undoable:
    if setup.device not in (None, folder.record.conditions.device):
        raise InputError("a visit keeps its device, so that its runs compare. Start a new visit for another.")
    with studio.corrections.noting(folder.path, *owner.record_files()) as correction:
        if setup.affected_side:
            owner.retype_side(folder, setup.affected_side)
        record = folder.record.with_conditions(**setup.model_dump(include={"support"}, exclude_none=True))
        record = record.model_copy(update=setup.model_dump(include={"notes"}, exclude_none=True))
        if record != folder.record:
            folder.save(record)
    return {"undo": correction.id}


@router.put("/{visit}/notes")
def keep_notes(studio: TheStudio, folder: TheVisit, notes: Annotated[Notes, Body(embed=True)]) -> None:
    """Keeps notes as they are typed. That is no correction, so no undo takes them away."""
    with studio.corrections.outlasting(folder.path, notes=notes):
        folder.save(folder.record.model_copy(update={"notes": notes}))


@router.delete("/{visit}")
def discard(studio: TheStudio, owner: ThePlayer, folder: TheVisit) -> Undoable:
    if not folder.is_empty:
        raise InputError("this visit holds recordings, so it is kept.")
    studio.release(folder.path)
    with studio.corrections.noting(folder.path, *owner.record_files()) as correction:
        with suppress(InputError):  # A damaged visit can be discarded too.
            owner.hand_on_side(folder)
        studio.workspace.delete(folder.path)
    return {"undo": correction.id}


@router.post("/{visit}/move")
def move(studio: TheStudio, owner: ThePlayer, folder: TheVisit, to: Annotated[str, Body(embed=True)]) -> dict[str, Any]:
    taker = studio.workspace.player(to)
    studio.release(folder.path)
    counted = len(folder.files("runs"))
    with studio.corrections.noting(folder.path, taker.path, *owner.record_files()) as correction:
        moved = move_visit(folder, taker)
    left_out = counted - len(moved.files("runs"))
    return {"player": to, "visit": moved.path.name, "left_out": left_out, "undo": correction.id}


@router.post("/{visit}/set-aside")
def put_aside(
    studio: TheStudio, owner: ThePlayer, folder: TheVisit, file: Annotated[str, Body(embed=True)]
) -> Undoable:
    with studio.corrections.noting(folder.path) as correction:
        set_aside(folder, file, owner.record.affected_side)
    return {"undo": correction.id}


@router.post("/{visit}/fit")
def start_fit(studio: TheStudio, owner: ThePlayer, folder: TheVisit) -> Job:
    if not (files := folder.files("runs")):
        raise InputError("no run counts yet. Play a level first.")
    if any(glance(file).problem for file in files):
        raise InputError("a run that counts cannot be read. Set it aside first.")
    job = Job(f"Fitting {owner.record.code}", f"{owner.path.name}/{folder.path.name}")
    return studio.jobs.start(job, partial(_fit, files, studio.seed), folder.save_clone)


def _fit(files: list[Path], seed: int, on_progress: OnProgress) -> Profile:
    """From scratch, and not from the last visit: progress takes the visits' errors to be independent."""
    return fit(files, seed=seed, on_progress=lambda _, done: on_progress(next(t for u, t in _PHASES if done < u), done))


@router.get("/{visit}/report")
def report(studio: TheStudio, owner: ThePlayer, folder: TheVisit) -> HTMLResponse:
    """Without what is damaged, which the page around it names."""
    files = [file for file in folder.files("runs") if not glance(file).problem]
    earlier = [visit for name, visit in owner.history().visits.items() if name < folder.path.name]
    subject, runs = Subject(owner.record.code, owner.record.simulated), list(map(read_run, files))
    prepared = open_recordings(runs, warn=False).prepared if runs else []
    visit = owner.opened(folder)
    current = None if visit.clone or visit.start else clone_to_advise_with(studio, owner, folder)
    return HTMLResponse(visit_page(subject, visit, prepared, earlier, Training(folder).dose, current))
