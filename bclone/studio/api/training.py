"""A visit's suggestions, and its training session."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends

from bclone.clinic.measures.dose import Dose, Event
from bclone.clinic.measures.play import LEAST_RUNS_FOR_A_CLAIM
from bclone.clinic.records import plans
from bclone.clinic.records.learning import evidence_of
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.prescribing import applied_in, newest_reaches, obstacle_to_prescribing
from bclone.clinic.records.training import Aims, Effort, Training
from bclone.clinic.records.visit import VisitRecord
from bclone.clinic.records.visit_folder import VisitFolder
from bclone.clinic.reports.advice import advise
from bclone.clinic.reports.training_words import delivery_sentences, weight_sentences
from bclone.core.clones.clone import Clone
from bclone.studio.api.prescriptions import terms_view
from bclone.studio.state import Studio, TheOpenVisit, ThePlayer, TheStudio, TheVisit, Undoable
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
    adoption = advise(owner.opened(folder), clone_to_advise_with(studio, owner, folder), Training(folder).dose).plan
    if not (adoption.choices or adoption.prescription):
        raise InputError("this visit measured nothing to suggest from, so the plan stays as it is.")
    with studio.corrections.noting(*{folder.path, plans.latest_like(owner, folder).path}) as correction:
        plans.adopt(owner, folder, adoption)
    return {"undo": correction.id}


@router.get(f"{_VISIT}/training")
def show(studio: TheStudio, owner: ThePlayer, folder: TheVisit) -> dict[str, Any]:
    """The page asks after each run, the last one too, and that brings the clone up to date."""
    training = Training(folder)
    dose = training.dose
    evidence = (
        evidence_of(owner, folder.record.conditions.device) if studio.roster.to_train_with(owner, folder) else None
    )
    plan = plans.plan_for(owner, folder, evidence.last_visit if evidence else None)
    view: dict[str, Any] = {
        "plan": plan,
        "dose": dose and _dose_view(folder.record, dose),
        "cloned": evidence is not None,
        "side_to_load": folder.record.side_to_load,
        "cannot_prescribe": obstacle_to_prescribing(folder),
        "reaches": newest_reaches(folder),
        "repetitions": None,
    }
    if not (session := training.record.session):
        return view
    view |= {"session": session.id, "aims": training.aims, "effort": training.record.efforts.get(session.id)}
    view |= {"seconds_left": training.seconds_left, "terms": terms_view(training)}
    if delivery := training.delivery:
        view["repetitions"] = {"done": delivery.done, "prescribed": delivery.applied.prescribed.total}
    if view["seconds_left"]:
        step = studio.next_levels.training(owner, training)
        backed = len(training.runs) >= LEAST_RUNS_FOR_A_CLAIM and not step.shortfall
        view["next"] = vars(step) | {"level": level_view(step.level), "win_rate": step.win_rate if backed else None}
        view["next"]["rest_seconds"] = training.rest_seconds
    return view


def _dose_view(record: VisitRecord, dose: Dose) -> dict[str, Any]:
    """The page has its own words for a session that is under way."""
    over = delivery_sentences([each for each in dose.deliveries if not each.under_way])
    return dose._asdict() | {"deliveries": over, "weight": list(weight_sentences(record, dose))}


@router.post(f"{_VISIT}/training")
def start(folder: TheOpenVisit, aims: Aims) -> None:
    Training(folder).start(aims, applied_in(folder, aims.prescription))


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


def clone_to_advise_with(studio: Studio, owner: PlayerFolder, folder: VisitFolder) -> Clone | None:
    """The up-to-date clone speaks for the latest visit only. It knows too much for an earlier one."""
    return studio.roster.on_device_of(owner, folder) if plans.latest_like(owner, folder) == folder else None
