"""A player's training plan: all that was adopted and prescribed on one device, with the latest on top."""

from collections.abc import Iterator
from contextlib import suppress

from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.training import Adoption, Plan, Training
from bclone.clinic.records.visit_folder import VisitFolder
from bclone.traces.errors import InputError


def plan_for(player: PlayerFolder, visit: VisitFolder, followed_until: VisitFolder | None = None) -> Plan | None:
    """What a new session in this visit starts from, or None if nothing was adopted or carries over.

    Args:
        followed_until: The last visit that the coach's clone knows. It outdates the difficulties of earlier ones.
    """
    session, choices = _last_sessions(player, visit)
    if not ((adoptions := _adoptions(player, visit, followed_until)) or choices):
        return None
    for adoption in adoptions:
        if adoption.prescription and adoption.follows_session == session:
            choices["prescription"] = adoption.prescription
        choices |= adoption.choices
        if adoption.tilt_scale_mm and adoption.replaces_scale_mm != visit.record.conditions.tilt_scale_mm:
            choices["tilt_scale_mm"] = None
    return Plan.model_validate(choices)


def latest_like(player: PlayerFolder, visit: VisitFolder) -> VisitFolder:
    """The player's latest visit on the same device. Their next training is in it, or follows it."""
    return [visit, *(training.visit for training in _trainings_like(player, visit))][-1]


def adopt(player: PlayerFolder, visit: VisitFolder, adoption: Adoption) -> None:
    """Keep a visit's suggestions with it, and hand them to a session that is under way."""
    order = 1 + max((each.order for each in _adoptions(player, visit)), default=0)
    latest = latest_like(player, visit)
    scale = latest.record.conditions.tilt_scale_mm
    place = {"order": order, "replaces_scale_mm": scale, "follows_session": _last_sessions(player, visit)[0]}
    Training(visit).save(adopted=adoption.model_copy(update=place))
    training = Training(latest)
    if training.under_way:
        training.change_aims(adoption.choices | ({} if adoption.difficulty is None else {"held": None}))
    elif training.record.session:
        # The next session starts from the plan, and not from the aims of one that is over.
        training.save(session=None)


def _last_sessions(player: PlayerFolder, visit: VisitFolder) -> tuple[str | None, dict[str, object]]:
    """The id of the last prescribed session, and what carries over from the sessions so far."""
    last, carried = None, dict[str, object]()
    for record in (training.record for training in _trainings_like(player, visit)):
        if record.prescriptions:
            last = list(record.prescriptions)[-1]
            carried["prescription"] = record.prescriptions[last].prescribed
        if record.centre_percent or (record.centre_percent == 0 and "centre_percent" in carried):
            carried["centre_percent"] = record.centre_percent
    return last, carried


def _adoptions(player: PlayerFolder, visit: VisitFolder, followed_until: VisitFolder | None = None) -> list[Adoption]:
    found = []
    for each in _trainings_like(player, visit):
        if adoption := each.record.adopted:
            scale = adoption.replaces_scale_mm or each.visit.record.conditions.tilt_scale_mm
            outdated = followed_until and each.visit.path.name < followed_until.path.name
            difficulty = None if outdated else adoption.difficulty
            found.append(adoption.model_copy(update={"replaces_scale_mm": scale, "difficulty": difficulty}))
    return sorted(found, key=lambda adoption: adoption.order)


def _trainings_like(player: PlayerFolder, visit: VisitFolder) -> Iterator[Training]:
    device = visit.record.conditions.device
    for training in map(Training, player.visits()):
        with suppress(InputError):  # The player's page names a damaged file.
            if training.visit.record.conditions.device == device and training.record:
                yield training
