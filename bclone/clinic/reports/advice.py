"""What to try next, each with its reason. It is a suggestion about the game, and nothing clinical."""

from typing import NamedTuple

from bclone.board.coaching.coach import reason_to_ignore
from bclone.board.coaching.ladder import HARDEST
from bclone.board.coaching.standing import skill_of
from bclone.clinic.measures.conditions import Scale, scale_text
from bclone.clinic.measures.dose import Dose
from bclone.clinic.measures.prescribed import Applied
from bclone.clinic.measures.stance import suited_scale
from bclone.clinic.measures.weaker_side import weaker_side
from bclone.clinic.records.training import Adoption
from bclone.clinic.records.visit import Visit
from bclone.clinic.reports.next_prescription import next_prescription
from bclone.core.clones.clone import Clone
from bclone.games.balance.directions import SIDES


class Suggestion(NamedTuple):
    label: str
    value: str
    reason: str


class Advice(NamedTuple):
    plan: Adoption
    suggestions: list[Suggestion]


def advise(visit: Visit, current: Clone | None = None, dose: Dose | None = None) -> Advice:
    """`current` is the player's up-to-date clone, which stands in if the visit has none."""
    (train, why_train), (scale, why_scale) = _direction(visit), _scale(visit)
    difficulty, why_difficulty = _difficulty(visit, current)
    sided = bool(train) or _sides_were_tested(visit)
    suggestions = [Suggestion("Direction to train", train or ("all in turn" if sided else "no change"), why_train)]
    if scale:
        suggestions.append(Suggestion("Tilt scale", scale_text(scale), why_scale))
    elif why_scale:
        suggestions.append(Suggestion("Tilt scale", "no change", why_scale))
    if visit.start and scale and visit.training_scale_mm not in (None, scale):
        why_difficulty += " That was with another tilt scale."
    start = "no suggestion" if difficulty is None else f"{difficulty} of 100"
    if visit.start and visit.start.shortfall:
        start += f" ({visit.start.shortfall})"
    suggestions.append(Suggestion("Starting difficulty", start, why_difficulty))
    plan = {"train": train, "keeps_direction": not sided, "tilt_scale_mm": scale, "difficulty": difficulty}
    prescription = None
    if dose and dose.deliveries:
        last = dose.deliveries[-1]
        newest = {each: visit.record.reach(each) or reach for each, reach in last.applied.reaches.items()}
        prescription, why = next_prescription(last, retested=bool(last.applied.outdated_by(newest)))
        text = Applied(prescribed=prescription, reaches=newest).text
        # It names its own directions.
        suggestions[0] = Suggestion("Next prescription", text, why)
    return Advice(Adoption.model_validate(plan | {"prescription": prescription}), suggestions)


def _direction(visit: Visit) -> tuple[str | None, str]:
    if _sides_were_tested(visit):
        side = weaker_side(visit.record.reach_mm)
        return side, "The reach test finds that side weaker." if side else "The reach test finds no weaker side."
    if visit.sides and visit.sides.weaker_sides:
        return visit.sides.weaker_sides[0], "The player leaned less that way on the measuring levels."
    return None, "Left and right were not compared by a reach test."


def _sides_were_tested(visit: Visit) -> bool:
    return {"left", "right"} <= visit.record.reach_mm.keys()


def _scale(visit: Visit) -> tuple[Scale | None, str]:
    scale, reach = visit.record.conditions.tilt_scale_mm, visit.record.reach_mm
    if scale is None:
        return None, ""
    if (suited := suited_scale(scale, reach)) != scale:
        return suited, "That is a quarter beyond each side's furthest lean in the reach test."
    if len(reach) < len(SIDES):
        return None, "Nothing measured today speaks for another."
    return scale, "Today's scale suits the reach test."


def _difficulty(visit: Visit, current: Clone | None) -> tuple[int | None, str]:
    if visit.start:
        return visit.start.difficulty, visit.start.reason
    clone = visit.open_clone() or current
    reason = reason_to_ignore(clone) if clone else None
    if clone and not reason:
        skill = skill_of(clone).value
        if 0 < skill < HARDEST:
            return round(skill), "The clone wins about 7 runs in 10 there. A session corrects that as it goes."
        return round(skill), f"No level is {'hard' if skill else 'easy'} enough for the clone to win 7 runs in 10."
    return None, f"{reason or 'This visit has no clone.'} A session does not need a clone."
