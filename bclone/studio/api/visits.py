"""The steps of a visit: set up, measure, fit, report."""

import datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter, Body
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict, Field

from bclone.clinic.conditions import AffectedSide, Conditions, Device, Support
from bclone.clinic.stance import SIDES, board_log, scale_for, tare_meta
from bclone.clinic.visit import SUGGESTED_LEVELS, Notes, VisitRecord
from bclone.fitting.fit import fit
from bclone.physics.balance.level_files import load_level
from bclone.profile import Profile
from bclone.reports.pages import Subject
from bclone.reports.visit_page import visit_page
from bclone.studio.api.runs import run_view
from bclone.studio.game import Loads
from bclone.studio.jobs import Job
from bclone.studio.state import ThePlayer, TheStudio, TheVisit
from bclone.studio.views import level_view, queued_view
from bclone.traces.errors import InputError
from bclone.traces.storage import load
from bclone.traces.trace import Trace
from bclone.workers import OnProgress

router = APIRouter(prefix="/players/{player}/visits")

#: What a fit is doing, until each share of its work.
_PHASES = (
    (0.5, "Searching for a clone"),
    (0.72, "Trying it without some runs"),
    (0.89, "Finding intervals"),
    (2, "Matching whole runs"),
)


class Setup(BaseModel):
    device: Device
    support: Support
    affected_side: AffectedSide
    notes: Notes = ""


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
def start(owner: ThePlayer, setup: Setup) -> dict[str, str]:
    if owner.record.simulated:
        raise InputError("the example is simulated, so no real visit is added to it.")
    conditions = Conditions(date=datetime.date.today(), **setup.model_dump(exclude={"notes"}))
    visit = owner.start_visit(VisitRecord(conditions=conditions, notes=setup.notes))
    owner.save(owner.record.model_copy(update={"affected_side": setup.affected_side}))
    return {"id": visit.path.name}


@router.get("/{visit}")
def show(owner: ThePlayer, folder: TheVisit) -> dict[str, Any]:
    record, reach = folder.record, folder.record.reach_mm
    return {
        "id": folder.path.name,
        "player": {
            "id": owner.path.name,
            **owner.record.model_dump(exclude={"queue"}),
            "cloned": bool(owner.latest_clone()),
        },
        **record.conditions.model_dump(),
        **record.model_dump(include={"notes", "standing"}),
        "reach_mm": reach,
        "suggested_scale_mm": scale_for(reach) if len(reach) == len(SIDES) else None,
        "runs": [run_view(file) for file in folder.files()],
        "suggested": [
            *(level_view(load_level(name)) for name in SUGGESTED_LEVELS),
            *map(queued_view, owner.queued(folder)),
        ],
        "fitted": owner.clone_of(folder) is not None,
        "was_fitted": folder.was_fitted,
        "empty": folder.is_empty,
        "open": record.conditions.is_today and not owner.record.simulated,
    }


@router.put("/{visit}")
def edit(folder: TheVisit, setup: Setup) -> None:
    record = folder.record.model_copy(update={"notes": setup.notes})
    if setup.device != record.conditions.device:
        raise InputError("a visit keeps its device, so that its runs compare. Start a new visit for another.")
    folder.save(record.with_conditions(**setup.model_dump(exclude={"notes"})))


@router.delete("/{visit}")
def discard(studio: TheStudio, folder: TheVisit) -> None:
    if not folder.is_empty:
        raise InputError("this visit holds recordings, so it is kept.")
    studio.release(folder.path)
    studio.workspace.delete(folder.path)


@router.post("/{visit}/move")
def move(studio: TheStudio, folder: TheVisit, to: Annotated[str, Body(embed=True)]) -> dict[str, str]:
    studio.release(folder.path)
    return {"player": to, "visit": studio.workspace.player(to).take_visit(folder).path.name}


@router.post("/{visit}/stand")
def stand(owner: ThePlayer, folder: TheVisit, measurement: Measurement) -> None:
    log = measurement.log()
    record = _on_a_board(owner, folder).after_standing(log)
    folder.keep_log(log, "stand")
    folder.save(record)


@router.post("/{visit}/reach")
def reach(owner: ThePlayer, folder: TheVisit, leans: list[Lean]) -> None:
    logs: list[tuple[str, Trace]] = [(lean.side, lean.log()) for lean in leans]
    record = _on_a_board(owner, folder).after_leaning(logs)
    if not record.conditions.tilt_scale_mm and len(record.reach_mm) == len(SIDES):
        record = record.with_conditions(tilt_scale_mm=scale_for(record.reach_mm))
    for side, log in logs:
        folder.keep_log(log, f"reach-{side}")
    folder.save(record)


@router.put("/{visit}/scale")
def rescale(owner: ThePlayer, folder: TheVisit, mm: Annotated[tuple[float, float], Body(embed=True)]) -> None:
    folder.save(_on_a_board(owner, folder).with_conditions(tilt_scale_mm=mm))


def _on_a_board(owner: ThePlayer, folder: TheVisit) -> VisitRecord:
    owner.check_open(folder)
    if folder.record.conditions.device != "board":
        raise InputError("only a visit on the balance board has this step.")
    return folder.record


@router.post("/{visit}/fit")
def start_fit(studio: TheStudio, owner: ThePlayer, folder: TheVisit) -> Job:
    if not (files := folder.files("runs")):
        raise InputError("no run counts yet. Play a level first.")
    job = Job(f"Fitting {owner.record.code}", f"{owner.path.name}/{folder.path.name}")
    return studio.jobs.start(job, partial(_fit, files, studio.seed), folder.save_clone)


def _fit(files: list[Path], seed: int, on_progress: OnProgress) -> Profile:
    """From scratch, and not from the last visit: progress takes the visits' errors to be independent."""
    return fit(files, seed=seed, on_progress=lambda _, done: on_progress(next(t for u, t in _PHASES if done < u), done))


@router.get("/{visit}/report")
def report(owner: ThePlayer, folder: TheVisit) -> HTMLResponse:
    runs = load(files) if (files := folder.files("runs")) else []
    return HTMLResponse(visit_page(Subject(owner.record.code, owner.record.simulated), folder.load(), runs))
