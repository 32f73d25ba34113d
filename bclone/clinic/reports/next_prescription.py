"""The prescription to try next, by plain rules that change one thing at a time. They are not clinical ones."""

from statistics import median

from bclone.board.prescription import LEAST_HOLD
from bclone.clinic.measures.delivery import Delivery
from bclone.clinic.measures.prescribed import LEAST_PERCENT, Prescribed

_MET_SHARE, _HARD_EFFORT = 0.9, 8
_PERCENT_STEP = 5
#: What grows, by how much, up to what, and in which words. Nobody holds their very furthest lean again and again.
_STEPS = (
    ("reach_percent", _PERCENT_STEP, 90, "The lean grows by one step."),
    ("hold_seconds", 1, 10, "The lean is near the reach, so the hold grows."),
    ("repetitions", 5, 30, "The lean and the hold are long, so the repetitions grow."),
)


def next_prescription(delivery: Delivery, retested: bool = False) -> tuple[Prescribed, str]:
    """With its reason. `retested` says that the reach has changed since it was prescribed."""
    prescribed = delivery.applied.prescribed
    made = f"{delivery.full} of {prescribed.total} leans were made as prescribed."
    if delivery.under_way:
        return prescribed, "The session is not over yet. End it in the step Train to get a suggestion."
    if retested:
        return prescribed, f"{made} The share stays, because a later reach test has changed what it asks for."
    if delivery.full >= _MET_SHARE * prescribed.total:
        if delivery.effort is not None and delivery.effort >= _HARD_EFFORT:
            return prescribed, f"{made} It stays, because the effort was {delivery.effort} of 10."
        for key, step, most, why in _STEPS:
            if (now := getattr(prescribed, key)) < most:
                return prescribed.model_copy(update={key: min(now + step, most)}), f"{made} {why}"
        return prescribed, f"{made} Test the reach again, so that the same share can ask for more."
    if 2 * delivery.full <= delivery.done and (less := _as_eased(delivery)) != prescribed:
        why = "This is about what the eased leans asked for." if delivery.done else "It asks for less."
        return less, f"{made} {why}"
    why = "some had to be eased" if delivery.complete else "the session ended before all were done"
    return prescribed, f"{made} It stays, because {why}."


def _as_eased(delivery: Delivery) -> Prescribed:
    """What the middle eased lean asked for. If no lean was made at all, a step below the least that was tried."""
    applied, prescribed = delivery.applied, delivery.applied.prescribed
    reach_mm = {str(direction): reach.mm for direction, reach in applied.reaches.items()}
    made = [run.asked for run in delivery.runs for _ in range(run.eased)]
    if not made and len(delivery.runs) < 2:
        return prescribed
    asked = made or [min((run.asked for run in delivery.runs), key=lambda lean: lean.mm)]
    percent = 100 * median(each.mm / reach_mm[each.movement.direction] for each in asked)
    percent = _PERCENT_STEP * (round(percent / _PERCENT_STEP) - (not made))
    hold = round(2 * median(each.movement.hold for each in asked)) / 2
    less = {
        "reach_percent": min(max(percent, LEAST_PERCENT), prescribed.reach_percent),
        "hold_seconds": min(max(hold, LEAST_HOLD), prescribed.hold_seconds),
    }
    return prescribed.model_copy(update=less)
