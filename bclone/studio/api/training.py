"""A visit's suggestions, and its training session."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends

from bclone.board.coaching.coach import reason_to_ignore, skill_of
from bclone.clinic.measures.dose import Event
from bclone.clinic.measures.play import LEAST_RUNS_FOR_A_CLAIM
from bclone.clinic.records import plans
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.training import Aims, Effort, Training
from bclone.clinic.records.visit_folder import VisitFolder
from bclone.clinic.reports.advice import advise
from bclone.studio.state import TheOpenVisit, ThePlayer, TheStudio, TheVisit, Undoable
from bclone.studio.views import level_view
from bclone.traces.errors import InputError

router = APIRouter()

_VISIT = "/players/{player}/visits/{visit}"


def _session_on_the_page(folder: TheVisit, session: str | None = None) -> Training:
    """Refuse a page that still shows an earlier session, so that it cannot change the present one."""
    training = Training(folder)
    if session not in (None, training.session.id):
        raise InputError("another session has been started in this visit since. Open the step Train again.")
    return training


TheTraining = Annotated[Training, Depends(_session_on_the_page)]


@router.get("/waiting-sessions")
def waiting(studio: TheStudio) -> list[dict[str, str]]:
    """The sessions that are paused, and can go on today."""
    found = []
    for player in studio.workspace.players():
        for visit in reversed(player.visits()):
            with suppress(InputError):  # The player's page names a damaged file.
                if not visit.record.conditions.is_today:
                    break
                if Training(visit).under_way:
                    found.append({"player": player.path.name, "code": player.record.code, "visit": visit.path.name})
    return found


@router.post(f"{_VISIT}/adopt")
def adopt(studio: TheStudio, owner: ThePlayer, folder: TheVisit) -> Undoable:
    adoption = advise(owner.opened(folder)).plan
    if not adoption.choices:
        raise InputError("this visit measured nothing to suggest from, so the plan stays as it is.")
    with studio.corrections.noting(*{folder.path, plans.latest_like(owner, folder).path}) as correction:
        plans.adopt(owner, folder, adoption)
    return {"undo": correction.id}


@router.get(f"{_VISIT}/training")
def show(owner: ThePlayer, folder: TheVisit) -> dict[str, Any]:
    training = Training(folder)
    dose = training.dose
    view: dict[str, Any] = {"plan": plans.plan_for(owner, folder), "dose": dose and dose._asdict()}
    if not (session := training.record.session):
        return view
    view |= {"session": session.id, "aims": training.aims, "effort": training.record.efforts.get(session.id)}
    view["seconds_left"] = training.seconds_left
    if view["seconds_left"]:
        step = training.next_step()
        backed = len(training.runs) >= LEAST_RUNS_FOR_A_CLAIM and not step.shortfall
        view["next"] = vars(step) | {"level": level_view(step.level), "win_rate": step.win_rate if backed else None}
    return view


@router.post(f"{_VISIT}/training")
def start(studio: TheStudio, owner: ThePlayer, folder: TheOpenVisit, aims: Aims) -> None:
    Training(folder).start(aims, _skill_of_clone(owner, folder, studio.seed) if aims.difficulty is None else None)


@router.put(f"{_VISIT}/training")
def override(_: TheOpenVisit, training: TheTraining, aims: Aims) -> None:
    """Only the aims that are sent change."""
    training.change_aims(aims.model_dump(exclude_unset=True))


@router.post(f"{_VISIT}/training/events")
def note(training: TheTraining, event: Annotated[Event, Body(embed=True)]) -> None:
    training.note(event)


@router.put(f"{_VISIT}/training/effort")
def note_effort(training: TheTraining, effort: Annotated[Effort | None, Body(embed=True)] = None) -> None:
    training.note_effort(effort)


@router.delete(f"{_VISIT}/training")
def end(training: TheTraining) -> None:
    training.change(ended=True)


def _skill_of_clone(owner: PlayerFolder, folder: VisitFolder, seed: int) -> float | None:
    """Going by the latest clone from the same device, if it can say."""
    device = folder.record.conditions.device
    fitted = [
        each for each in owner.history().visits.values() if each.clone and each.record.conditions.device == device
    ]
    clone = fitted[-1].open_clone() if fitted else None
    return skill_of(clone, seed) if clone and not reason_to_ignore(clone) else None
