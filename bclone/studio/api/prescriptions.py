"""What a session's aims would mean, before it starts: in words and mm, and as a level with the leans that it draws."""

from typing import Any

from fastapi import APIRouter

from bclone.board.sketch import runs_so_far, sketch_of
from bclone.clinic.measures.conditions import scale_text
from bclone.clinic.measures.fitting_the_body import mm_towards
from bclone.clinic.records.prescribing import applied_in, doubts_about
from bclone.clinic.records.training import Aims, Training
from bclone.clinic.records.visit_folder import VisitFolder
from bclone.clinic.reports.training_words import centre_sentence
from bclone.core.play.simulation import play_runs
from bclone.games.balance.tilt_scale import lean_of
from bclone.physics.balance.ramps import heading_of
from bclone.physics.balance.recordings import TILT, won
from bclone.studio.state import ThePlayer, TheStudio, TheVisit
from bclone.studio.views import level_view
from bclone.traces.errors import InputError

router = APIRouter(prefix="/players/{player}/visits/{visit}/training")

_TRIES, _STEPS_A_POINT = 8, 5


@router.post("/terms")
def terms(folder: TheVisit, aims: Aims) -> dict[str, Any]:
    """Nothing is saved. It is quick enough to follow the typing."""
    return terms_view(_as_if_started(folder, aims))


@router.post("/preview")
def preview(studio: TheStudio, owner: ThePlayer, folder: TheVisit, aims: Aims | None = None) -> dict[str, Any]:
    """The first level of a session with these aims, or without them the next level of the present one."""
    training = _as_if_started(folder, aims) if aims else Training(folder)
    if not (training.under_way and (prescription := training.next_prescription())):
        raise InputError("only a prescribed session has leans to preview.")
    step, clone = studio.next_levels.training(owner, training), studio.roster.to_train_with(owner, folder)
    assert step.movement
    player = prescription.fit_out(clone or sketch_of(runs_so_far(training.runs, warn=False).ordinary, studio.seed))
    run = max(play_runs(player, step.level, _TRIES, None, studio.seed, 1), key=won)
    conditions, direction = training.conditions, prescription.direction
    assert conditions.tilt_scale_mm
    leans = lean_of(run.stack(TILT), conditions.tilt_scale_mm) + (conditions.centre_moved_mm or 0.0)
    return {
        "level": level_view(step.level),
        "direction": direction,
        "ramps": prescription.repeats,
        "asked_mm": mm_towards(conditions, direction, step.movement.lean),
        "hold_seconds": step.movement.hold,
        "reach_mm": mm_towards(conditions, direction, prescription.reach or 1.0),
        "by_the_clone": clone is not None,
        "t": run.t[::_STEPS_A_POINT].round(2).tolist(),
        "lean_mm": (leans[::_STEPS_A_POINT] @ [1, 1j] / heading_of(direction)).real.round(1).tolist(),
    }


def terms_view(training: Training) -> dict[str, Any]:
    record, conditions, applied = training.visit.record, training.conditions, training.applied
    remarks = [centre_sentence(record, conditions, training.aims.centre_percent)]
    warnings: list[str] = []
    if applied:
        warnings += doubts_about(applied, training.visit)
        if (holding := applied.prescribed.total * applied.prescribed.hold_seconds / 60) > training.aims.minutes:
            warnings.append(f"The holds alone take {holding:.1f} min, which is more than the minutes of play.")
        remarks += applied.remarks(record.conditions.date)
        chosen = training.aims.tilt_scale_mm or record.ready_to_play().conditions.tilt_scale_mm
        if conditions.tilt_scale_mm and conditions.tilt_scale_mm != chosen:
            remarks.append(f"To suit these leans, the session's full tilt is {scale_text(conditions.tilt_scale_mm)}.")
        if any(record.shift_mm) and record.centre_source == "stand":
            warnings.append(
                "The player had shifted by the time of the reach test. Take the centre again in the step Reach, "
                "so that the leans count from where they stand now."
            )
    return {"text": applied and applied.text, "remarks": list(filter(None, remarks)), "warnings": warnings}


def _as_if_started(folder: VisitFolder, aims: Aims) -> Training:
    training = Training(folder)
    training.record = training.started(aims, applied_in(folder, aims.prescription))
    return training
