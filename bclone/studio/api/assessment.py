"""The assessment on a board: the feet, quiet standing and the targets, and the game's centre and scale from them."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Body
from pydantic import BaseModel, ConfigDict, Field

from bclone.clinic.measures.conditions import Scale
from bclone.clinic.measures.feet import Feet
from bclone.clinic.measures.limits_of_stability import HELD_SECONDS, Direction
from bclone.clinic.measures.stance import REST_SECONDS, board_log, place_of_rest, scale_for, tare_meta
from bclone.clinic.records.board_logs import BoardLogs
from bclone.clinic.records.visit import ScaleSource, StandCondition, VisitRecord
from bclone.clinic.records.visit_folder import VisitFolder
from bclone.studio.game import Loads
from bclone.studio.state import Studio, TheOpenVisit, TheStudio, Undoable
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace

router = APIRouter(prefix="/players/{player}/visits/{visit}")

_Seconds = Annotated[float, Field(ge=0, le=600)]


class Measurement(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    samples: Annotated[list[tuple[_Seconds, Loads]], Field(min_length=2)]
    tare_kg: tuple[float, float, float, float]

    def log(self, least_seconds: float = HELD_SECONDS + 1, **meta: object) -> Trace:
        t, loads = zip(*self.samples, strict=True)
        return board_log(np.array(t), np.array(loads), {**tare_meta(self.tare_kg), **meta}, least_seconds)


class Stand(Measurement):
    condition: StandCondition = "eyes open"


class Lean(Measurement):
    side: Direction
    #: From the first sample.
    cue_seconds: _Seconds = 0.0

    def cued_log(self) -> Trace:
        return self.log(self.cue_seconds + HELD_SECONDS + 1, cue_seconds=self.cue_seconds)


def assessment_view(record: VisitRecord, others: Sequence[VisitRecord]) -> dict[str, Any]:
    """What the pages show of an assessment. `others` are the same player's other visits, oldest first."""
    ready = record.ready_to_play()
    # They are looked up and never copied, so a visit that is moved takes nobody else's place along.
    last_feet = next((other.feet for other in reversed(others) if other.feet), None)
    return {
        **record.model_dump(include={"feet", "standing", "stands", "targets"}),
        "last_feet": last_feet,
        "usual_feet": Feet(),
        "assessed": record.assessed,
        "rest_mm": record.rest_mm,
        "reach_mm": record.reach_mm,
        "suggested_scale_mm": scale_for(record.reach_mm) if record.reach_mm else None,
        "game": {"tilt_scale_mm": ready.conditions.tilt_scale_mm, "scale_source": ready.scale_source},
    }


@router.put("/feet")
def place_feet(studio: TheStudio, folder: TheOpenVisit, feet: Feet) -> Undoable:
    return _change(studio, folder, lambda record: record.model_copy(update={"feet": feet}))


@router.post("/stand")
def stand(studio: TheStudio, folder: TheOpenVisit, stand: Stand) -> Undoable:
    return _change(
        studio, folder, lambda record: BoardLogs(folder.path).add_stand(record, stand.condition, stand.log())
    )


@router.post("/reach")
def reach(studio: TheStudio, folder: TheOpenVisit, leans: list[Lean]) -> Undoable:
    def measured(record: VisitRecord) -> VisitRecord:
        for lean in leans:
            record = BoardLogs(folder.path).add_lean(record, lean.side, lean.cued_log())
        return _rescaled(folder, record)

    return _change(studio, folder, measured)


@router.delete("/reach/{direction}")
def skip(studio: TheStudio, folder: TheOpenVisit, direction: Direction) -> Undoable:
    return _change(studio, folder, lambda record: _rescaled(folder, BoardLogs(folder.path).skip(record, direction)))


@router.post("/centre")
def recentre(studio: TheStudio, folder: TheOpenVisit, rest: Measurement) -> Undoable:
    return _change(studio, folder, lambda record: record.with_centre(place_of_rest(rest.log(REST_SECONDS)), "rest"))


@router.put("/scale")
def rescale(studio: TheStudio, folder: TheOpenVisit, mm: Annotated[Scale, Body(embed=True)]) -> Undoable:
    def rescaled(record: VisitRecord) -> VisitRecord:
        source: ScaleSource = "reach" if record.reach_mm and mm == scale_for(record.reach_mm) else "chosen"
        return record.with_scale(mm, source).model_copy(update={"borrowed_scale": False})

    return _change(studio, folder, rescaled)


def _rescaled(folder: VisitFolder, record: VisitRecord) -> VisitRecord:
    """Once runs count, another scale would leave them out, so that is the therapist's to decide."""
    return record if folder.files("runs") and record.conditions.tilt_scale_mm else record.scaled_to_reach()


def _change(studio: Studio, folder: VisitFolder, change: Callable[[VisitRecord], VisitRecord]) -> Undoable:
    if folder.record.conditions.device != "board":
        raise InputError("only a visit on the balance board has this step.")
    with studio.corrections.noting(folder.path) as correction:
        folder.save(change(folder.record))
    return {"undo": correction.id}
