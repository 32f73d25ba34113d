"""What to try next, each with its reason. It is a suggestion about the game, and nothing clinical."""

from collections.abc import Mapping
from typing import NamedTuple

from bclone.board.coaching.coach import reason_to_ignore, skill_of
from bclone.board.coaching.ladder import HARDEST
from bclone.clinic.measures.conditions import MOST_SCALE_MM
from bclone.clinic.measures.stance import scale_for
from bclone.clinic.records.training import Adoption
from bclone.clinic.records.visit import Visit
from bclone.games.balance.directions import SIDES

_ROOM_BEYOND_FULL_TILT = 1.25
# A scale is kept unless it is this far off, so that the game feels the same from day to day.
_NOTABLE_SHARE = 0.15
_OPPOSITE = {"left": "right", "right": "left", "forward": "back", "back": "forward"}


class Suggestion(NamedTuple):
    label: str
    value: str
    reason: str


class Advice(NamedTuple):
    plan: Adoption
    suggestions: list[Suggestion]


def advise(visit: Visit) -> Advice:
    (train, why_train), (scale, why_scale) = _direction(visit), _scale(visit)
    difficulty, why_difficulty = _difficulty(visit)
    sided = bool(visit.record.reach_mm or (visit.sides and visit.sides.leans))
    suggestions = [Suggestion("Direction to train", train or ("all in turn" if sided else "no change"), why_train)]
    if scale:
        suggestions.append(
            Suggestion("Tilt scale", f"{scale[0]:.0f} mm sideways, {scale[1]:.0f} mm forward", why_scale)
        )
    elif why_scale:
        suggestions.append(Suggestion("Tilt scale", "no change", why_scale))
    if visit.start and scale and visit.training_scale_mm not in (None, scale):
        why_difficulty += " That was with another tilt scale."
    start = "no suggestion" if difficulty is None else f"{difficulty} of 100"
    if visit.start and visit.start.shortfall:
        start += f" ({visit.start.shortfall})"
    suggestions.append(Suggestion("Starting difficulty", start, why_difficulty))
    plan = {"train": train, "keeps_direction": not sided, "tilt_scale_mm": scale, "difficulty": difficulty}
    return Advice(Adoption.model_validate(plan), suggestions)


def _direction(visit: Visit) -> tuple[str | None, str]:
    if not (sides := visit.sides) or not sides.leans:
        return None, "The sides were not measured in play."
    if not sides.weaker:
        return None, "No side was found to be weaker in play."
    side = sides.weaker[0]
    return side, f"The player held less lean that way than {_OPPOSITE[side]}."


def _scale(visit: Visit) -> tuple[tuple[float, float] | None, str]:
    scale, sides = visit.record.conditions.tilt_scale_mm, visit.sides
    if scale is None:
        return None, ""
    leans: Mapping[str, float] = visit.record.reach_mm
    source, tested = "reach test", len(leans) == len(SIDES)
    if not tested and sides and sides.unit == "mm":
        leans, source = {side: lean.value for side, lean in sides.leans.items()}, "measuring levels"
    if len(leans) < len(SIDES):
        return None, "Nothing measured today speaks for another."
    if not tested and sides and (full := {SIDES[side][0] for side in sides.at_full_tilt}):
        x, y = (min(round(scale[axis] * _ROOM_BEYOND_FULL_TILT ** (axis in full)), MOST_SCALE_MM) for axis in (0, 1))
        return (x, y), "The player held a full tilt, so the game can ask for more."
    fitting = scale_for(leans)
    if all(abs(new / old - 1) < _NOTABLE_SHARE for new, old in zip(fitting, scale, strict=True)):
        return scale, f"Today's scale suits the lean in the {source}."
    return fitting, f"That is a quarter beyond the furthest lean in the {source}."


def _difficulty(visit: Visit) -> tuple[int | None, str]:
    if visit.start:
        return visit.start.difficulty, visit.start.reason
    clone = visit.open_clone()
    reason = reason_to_ignore(clone) if clone else None
    if clone and not reason and (skill := skill_of(clone)) is not None:
        if 0 < skill < HARDEST:
            return round(skill), "The clone wins about 7 runs in 10 there. A session corrects that as it goes."
        return round(skill), f"No level is {'hard' if skill else 'easy'} enough for the clone to win 7 runs in 10."
    return None, f"{reason or 'No clone says how the player fares near holes.'} A session does not need a clone."
