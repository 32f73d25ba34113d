"""A visit's suggestions, and its training session."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter

from bclone.board.coaching.coach import skill_of
from bclone.board.players import find_board_clone
from bclone.clinic.measures.dose import dose_of
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.training import Aims, Plan, Session, Training
from bclone.clinic.records.visit_folder import VisitFolder
from bclone.clinic.reports.advice import advise
from bclone.studio.state import TheOpenVisit, ThePlayer, TheStudio, TheVisit, Undoable
from bclone.studio.views import level_view
from bclone.traces.errors import InputError

router = APIRouter(prefix="/players/{player}/visits/{visit}")


@router.post("/adopt")
def adopt(studio: TheStudio, owner: ThePlayer, folder: TheVisit) -> Undoable:
    plan = advise(owner.opened(folder)).plan
    with studio.corrections.noting(folder.path) as correction:
        training = Training(folder)
        # The next session starts from the plan, and not from the aims of one that is over.
        under_way = training.record.session and training.seconds_left
        training.save(adopted=plan, session=training.record.session if under_way else None)
    return {"undo": correction.id}


@router.get("/training")
def show(owner: ThePlayer, folder: TheVisit) -> dict[str, Any]:
    training = Training(folder)
    view: dict[str, Any] = {"plan": _adopted(owner, folder), "dose": dose_of(training.runs)._asdict()}
    if training.record.session is None:
        return view
    view |= {"aims": training.session.aims, "seconds_left": training.seconds_left}
    if training.seconds_left:
        step = training.next_step()
        view["next"] = vars(step) | {"level": level_view(step.level)}
    return view


@router.post("/training")
def start(studio: TheStudio, owner: ThePlayer, folder: TheOpenVisit, aims: Aims) -> None:
    expected = None
    if aims.difficulty is None and (profile := owner.latest_clone()):
        with suppress(InputError):  # A clone whose model is missing is as good as none.
            expected = skill_of(find_board_clone(profile), studio.seed)
    Training(folder).save(session=Session(aims=aims, expected=expected))


@router.put("/training")
def override(folder: TheOpenVisit, aims: Aims) -> None:
    Training(folder).change(aims=aims)


@router.post("/training/rest")
def rest(folder: TheOpenVisit) -> None:
    training = Training(folder)
    training.change(rested_after=len(training.runs))


@router.delete("/training")
def end(folder: TheVisit) -> None:
    Training(folder).change(ended=True)


def _adopted(owner: PlayerFolder, folder: VisitFolder) -> Plan | None:
    """The latest one, up to this visit. A tilt scale that the therapist has set since then replaces its own."""
    for visit in reversed([each for each in owner.visits() if each.path.name <= folder.path.name]):
        with suppress(InputError):
            if plan := Training(visit).record.adopted:
                replaced = not visit.record.conditions.plays_like(folder.record.conditions)
                return plan.model_copy(update={"tilt_scale_mm": None}) if replaced else plan
    return None
