"""A visit's training in a therapist's words, for the report and for the page of the session."""

import math
from collections.abc import Iterable, Iterator

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.delivery import Delivery
from bclone.clinic.measures.dose import Dose
from bclone.clinic.records.visit import VisitRecord
from bclone.traces.posturography.corners import HALF_SIZE_MM


def delivery_sentences(deliveries: Iterable[Delivery]) -> list[str]:
    return [f"Prescribed: {each.applied.text}. Done: {each.text}." for each in deliveries]


def weight_sentences(record: VisitRecord, dose: Dose) -> Iterator[str]:
    if weight := dose.weight.get(side := record.side_to_load):
        at_rest = "" if record.rest_mm is None else f"{weight_at(record.rest_mm, side):.0f}% at rest, "
        yield (
            f"Weight on the board's {side} half: {at_rest}{weight.mean:.0f}% on average in training, "
            f"and {weight.most:.0f}% in the furthest leans that way."
        )
    if moved := sorted({round(mm) for mm in dose.centre_moved_mm}):
        how_far = f"{moved[0]} to {moved[-1]}" if len(moved) > 1 else moved[0]
        if moved[-1]:
            yield f"The game's centre was moved {how_far} mm from the place of rest towards the board's middle."


def centre_sentence(record: VisitRecord, session: Conditions, percent: int) -> str | None:
    """Where a session's centre is, if it was to be moved."""
    if not (percent and record.rest_mm and session.centre_mm):
        return None
    side, moved = record.side_to_load, math.hypot(*(session.centre_moved_mm or (0, 0)))
    whole_way = math.hypot(*record.rest_mm)
    held_back = " It goes no further, because that would take more than half of a reach or of a prescribed lean."
    return (
        f"The game is level {moved:.0f} mm from the place of rest, with {weight_at(session.centre_mm, side):.0f}% "
        f"of the weight on the {side} half. At rest it is {weight_at(record.rest_mm, side):.0f}%."
    ) + held_back * (moved < whole_way * percent / 100 - 0.5)


def weight_at(place_mm: tuple[float, float], side: str) -> float:
    """The percentage on the board's left or right half."""
    return float(50 * (1 + (-1 if side == "left" else 1) * place_mm[0] / HALF_SIZE_MM[0]))
