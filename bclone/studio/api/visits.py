"""The steps of a visit: set up, measure, fit, report."""

import datetime
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter, Body
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict, Field

from bclone.clinic.measures.conditions import AffectedSide, Conditions, Device, Support
from bclone.clinic.measures.stance import board_log, scale_for, tare_meta
from bclone.clinic.records.damage import damage_in, set_aside
from bclone.clinic.records.names import stamp
from bclone.clinic.records.training import Training
from bclone.clinic.records.visit import SUGGESTED_LEVELS, Notes, VisitRecord
from bclone.clinic.records.visit_folder import VisitFolder, glance
from bclone.clinic.reports.visit_page import visit_page
from bclone.core.clones.profile import Profile
from bclone.core.display.pages import Subject
from bclone.core.recordings.door import open_recordings
from bclone.core.threads import OnProgress
from bclone.games.balance.directions import SIDES
from bclone.games.balance.sides import MEASURING_LEVELS
from bclone.inference.fit import fit
from bclone.physics.balance.level_files import load_level
from bclone.studio.api.runs import run_view
from bclone.studio.game import Loads
from bclone.studio.jobs import Job
from bclone.studio.state import TheOpenVisit, ThePlayer, TheStudio, TheVisit, Undoable
from bclone.studio.views import level_view, queued_view
from bclone.traces.errors import InputError
from bclone.traces.storage import load
from bclone.traces.trace import Trace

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


class Measurement(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    samples: Annotated[list[tuple[Annotated[float, Field(ge=0, le=600)], Loads]], Field(min_length=2)]
    tare_kg: tuple[float, float, float, float]

    def log(self) -> Trace:
        t, loads = zip(*self.samples, strict=True)
        return board_log(np.array(t), np.array(loads), tare_meta(self.tare_kg))


class Lean(Measurement):
    side: Literal["left", "right", "forward", "back"]


@router.post("")
def start(owner: ThePlayer, setup: NewVisit) -> dict[str, str]:
    if owner.record.simulated:
        raise InputError("the example is simulated, so no real visit is added to it.")
    conditions = Conditions(date=setup.day(), **setup.model_dump(exclude={"notes", "date"}))
    name = stamp(conditions.date)
    latest = all(each.path.name[:10] <= name[:10] for each in owner.visits())
    typed = latest and setup.affected_side != owner.record.affected_side
    visit = owner.start_visit(VisitRecord(conditions=conditions, notes=setup.notes, side_typed=typed), name)
    return {"id": visit.path.name}


@router.get("/{visit}")
def show(owner: ThePlayer, folder: TheVisit) -> dict[str, Any]:
    damaged, visits = damage_in(folder), owner.history().visits
    if any(each.file == "visit.json" for each in damaged):
        raise InputError("this visit's set-up cannot be read. The player's page has a button that rebuilds it.")
    record, reach = folder.record, folder.record.reach_mm
    cloned = [visit.record.conditions.date for visit in visits.values() if visit.clone]
    return {
        "id": folder.path.name,
        "player": {
            "id": owner.path.name,
            **owner.record.model_dump(exclude={"queue"}),
            "cloned": bool(cloned),
            "cloned_on": cloned[-1] if cloned else None,
        },
        **record.conditions.model_dump(),
        **record.model_dump(include={"notes", "standing"}),
        "reach_mm": reach,
        "suggested_scale_mm": scale_for(reach) if len(reach) == len(SIDES) else None,
        "runs": [run_view(file) for file in folder.files()],
        "suggested": [
            *(level_view(load_level(name)) for name in (*MEASURING_LEVELS, *SUGGESTED_LEVELS)),
            *map(queued_view, owner.queued(folder)),
        ],
        "fitted": visits[folder.path.name].clone is not None,
        "measure_next": sides.next_level if (sides := visits[folder.path.name].sides) else None,
        "trained": bool(Training(folder).runs),
        "imported": len(visits[folder.path.name].imported),
        "damaged": [each._asdict() for each in damaged],
        "was_fitted": folder.was_fitted,
        "empty": folder.is_empty,
        "open": record.conditions.is_today and record.conditions.device != "files" and not owner.record.simulated,
    }


@router.put("/{visit}")
def edit(studio: TheStudio, owner: ThePlayer, folder: TheVisit, setup: Setup) -> Undoable:
    if setup.device != folder.record.conditions.device:
        raise InputError("a visit keeps its device, so that its runs compare. Start a new visit for another.")
    with studio.corrections.noting(folder.path, *owner.record_files()) as correction:
        owner.retype_side(folder, setup.affected_side)
        record = folder.record.with_conditions(support=setup.support).model_copy(update={"notes": setup.notes})
        if record != folder.record:
            folder.save(record)
    return {"undo": correction.id}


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
def move(studio: TheStudio, folder: TheVisit, to: Annotated[str, Body(embed=True)]) -> Undoable:
    taker = studio.workspace.player(to)
    studio.release(folder.path)
    with studio.corrections.noting(folder.path, taker.path) as correction:
        moved = taker.take_visit(folder)
    return {"player": to, "visit": moved.path.name, "undo": correction.id}


@router.post("/{visit}/set-aside")
def put_aside(
    studio: TheStudio, owner: ThePlayer, folder: TheVisit, file: Annotated[str, Body(embed=True)]
) -> Undoable:
    with studio.corrections.noting(folder.path) as correction:
        set_aside(folder, file, owner.record.affected_side)
    return {"undo": correction.id}


@router.post("/{visit}/stand")
def stand(studio: TheStudio, folder: TheOpenVisit, measurement: Measurement) -> Undoable:
    log = measurement.log()
    return _correct(studio, folder, _on_a_board(folder).after_standing(log), ("stand", log))


@router.post("/{visit}/reach")
def reach(studio: TheStudio, folder: TheOpenVisit, leans: list[Lean]) -> Undoable:
    logs: list[tuple[str, Trace]] = [(lean.side, lean.log()) for lean in leans]
    record = _on_a_board(folder).after_leaning(logs)
    if not record.conditions.tilt_scale_mm and len(record.reach_mm) == len(SIDES):
        record = record.with_conditions(tilt_scale_mm=scale_for(record.reach_mm))
    return _correct(studio, folder, record, *((f"reach-{side}", log) for side, log in logs))


@router.put("/{visit}/scale")
def rescale(studio: TheStudio, folder: TheOpenVisit, mm: Annotated[tuple[float, float], Body(embed=True)]) -> Undoable:
    record = _on_a_board(folder).with_conditions(tilt_scale_mm=mm)
    return _correct(studio, folder, record.model_copy(update={"borrowed_scale": False}))


def _correct(studio: TheStudio, folder: VisitFolder, record: VisitRecord, *logs: tuple[str, Trace]) -> Undoable:
    with studio.corrections.noting(folder.path) as correction:
        for name, log in logs:
            folder.keep_log(log, name)
        folder.save(record)
    return {"undo": correction.id}


def _on_a_board(folder: VisitFolder) -> VisitRecord:
    if folder.record.conditions.device != "board":
        raise InputError("only a visit on the balance board has this step.")
    return folder.record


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
def report(owner: ThePlayer, folder: TheVisit) -> HTMLResponse:
    """Without what is damaged, which the page around it names."""
    files = [file for file in folder.files("runs") if not glance(file).problem]
    earlier = [visit for name, visit in owner.history().visits.items() if name < folder.path.name]
    subject, runs = Subject(owner.record.code, owner.record.simulated), load(files) if files else []
    prepared = open_recordings(runs, warn=False).prepared if runs else []
    return HTMLResponse(visit_page(subject, owner.opened(folder), prepared, earlier, Training(folder).runs))
