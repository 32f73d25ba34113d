"""A visit in the words of a report's first page, and a few lines to paste into the notes."""

import math
from collections.abc import Iterator, Mapping, Sequence

from bclone.clinic.measures.conditions import DEVICE_NAMES
from bclone.clinic.measures.dose import Dose
from bclone.clinic.measures.weaker_side import ALLOWANCE, LEAST_REACH_DIFFERENCE_MM, weaker_side
from bclone.clinic.progress.following import Progress, progress_of
from bclone.clinic.progress.imported_sway import imported_sentences
from bclone.clinic.progress.visit_measures import REACH, STAND_CONDITIONS
from bclone.clinic.progress.wording import signed, with_doubts
from bclone.clinic.records.visit import Visit, VisitRecord
from bclone.clinic.reports.advice import Advice
from bclone.clinic.reports.training_words import delivery_sentences, weight_sentences
from bclone.core.contract.concerns import listed
from bclone.core.display.pages import Subject
from bclone.games.balance.leans import UsedLean

_MEAN_OF_TARGETS = (
    ("reaction_seconds", "reaction time {:.2f} s"),
    ("speed_mm_s", "speed {:.0f} mm/s"),
    ("first_reach_mm", "first reach {:.0f} mm"),
    ("furthest_reach_mm", "furthest reach {:.0f} mm"),
    ("directional_control_percent", "directional control {:.0f}%"),
)


def side_sentences(visit: Visit, used: Mapping[str, UsedLean]) -> list[str]:
    """The reach test, the weaker side, and how much of each reach was used in play."""
    reach, found = visit.record.reach_mm, []
    if reach:
        found.append(f"Reach test: {', '.join(f'{side} {mm:.0f} mm' for side, mm in reach.items())}. {_verdict(visit)}")
        if shift := round(math.hypot(*visit.record.shift_mm)):
            found[0] += f" The player had shifted {shift} mm from the place of rest, which the reach allows for."
    elif visit.record.conditions.device == "board":
        found.append("There was no reach test, so the sides are not compared.")
    in_play = [*_share_used(reach, used), *(visit.sides.findings if visit.sides else ())]
    return [*found, " ".join(in_play)] if in_play else found


def _verdict(visit: Visit) -> str:
    reach, affected = visit.record.reach_mm, visit.record.conditions.affected_side
    if "left" not in reach or "right" not in reach:
        return "Left and right were not both tested, so they are not compared."
    shorter, longer = sorted((round(reach["left"]), round(reach["right"])))
    if not (side := weaker_side(reach)):
        allowance = (
            f"{ALLOWANCE:.1%}"
            if ALLOWANCE * longer > LEAST_REACH_DIFFERENCE_MM
            else f"{LEAST_REACH_DIFFERENCE_MM:.0f} mm"
        )
        return f"No weaker side is found: left and right differ by less than repeats may ({allowance})."
    found = f"The {side} side is weaker, by {1 - shorter / longer:.0%}."
    if affected in ("left", "right"):
        return f"{found} It is {'the' if affected == side else 'not the'} side noted as affected."
    return found


def _share_used(reach: Mapping[str, float], used: Mapping[str, UsedLean]) -> Iterator[str]:
    sides = [side for side in reach if side in used and reach[side] >= LEAST_REACH_DIFFERENCE_MM]
    if not sides:
        return
    first, *others = sides
    shares = [f"{used[side].mm / reach[side]:.0%} of the {side}" for side in others]
    yield f"Play used {listed([f'{used[first].mm / reach[first]:.0%} of the {first} reach', *shares])}."
    if full := [side for side in sides if used[side].at_full_tilt]:
        yield f"The game was at full tilt {listed(full)}, and asked for no more."


def standing_sentences(record: VisitRecord) -> list[str]:
    sway = [
        f"{velocity:.1f} mm/s with {condition}"
        for condition in STAND_CONDITIONS
        if (velocity := record.stands.get(condition, {}).get("mean_velocity_mm_s")) is not None
    ]
    found = [f"Sway in quiet {'sitting' if record.seated else 'standing'}: {', '.join(sway)}."] if sway else []
    if (velocity := record.standing.get("mean_velocity_mm_s")) is not None:
        found.append(f"Sway while watching the dot: {velocity:.1f} mm/s.")
    if (left := record.stands.get("eyes open", {}).get("weight_left_percent")) is not None:
        found.append(f"Weight: {round(left)}% on the board's left half and {100 - round(left)}% on its right.")
    return [" ".join(found)] if found else []


def target_sentences(record: VisitRecord) -> list[str]:
    """The mean of each measure over the targets that gave it."""
    means = []
    for name, words in _MEAN_OF_TARGETS:
        values = [value for target in record.targets.values() if (value := getattr(target, name)) is not None]
        if values:
            fewer = f" (from {len(values)})" if len(values) < len(record.targets) else ""
            means.append(words.format(sum(values) / len(values)) + fewer)
    targets = "1 target" if len(record.targets) == 1 else f"mean of {len(record.targets)} targets"
    return [f"Limits of stability, {targets}: {', '.join(means)}."] if means else []


def change_sentences(visit: Visit, earlier: Sequence[Visit]) -> list[str]:
    """What has changed beyond repeats, and then the plain change in each reach."""
    if not earlier:
        return ["There is no earlier visit to compare with."]
    progress = progress_of([*earlier, visit]).of_the_latest
    if not progress.compared or progress.visits[-1] is not visit:
        return ["Nothing in this visit can be compared with an earlier one."]
    return [with_doubts(progress), *_reach_changes(progress)]


def _reach_changes(progress: Progress) -> Iterator[str]:
    courses = [each for each in progress.courses if each.measure.family == REACH and not each.carried_over]
    changes = {each.measure.key.removeprefix("reach_"): each.change for each in courses if each.change}
    since_first = ", ".join(f"{side} {signed(each.since_first, 'mm')}" for side, each in changes.items())
    since_previous = ", ".join(f"{side} {signed(each.since_previous, 'mm')}" for side, each in changes.items())
    if changes:
        yield f"Reach since the first test: {since_first}."
    if any(len(each.known) > 2 for each in courses):
        yield f"Reach since the previous test: {since_previous}."


def clinical_note(
    subject: Subject, visit: Visit, measured: Sequence[str], changes: Sequence[str], advice: Advice, dose: Dose | None
) -> str:
    record = visit.record
    lines = [_heading(subject, visit, f"maze game ({DEVICE_NAMES[record.conditions.device]})")]
    if record.feet:
        lines[0] += f" Feet: {record.feet.text}."
    lines += [*measured, *target_sentences(record), *imported_sentences(visit), f"Change: {changes[0]}", *changes[1:]]
    if dose:
        lines.append(f"Training: {dose.minutes:.1f} min, {dose.wins} of {dose.runs} runs won.")
        lines += [*delivery_sentences(dose.deliveries), *weight_sentences(record, dose)]
    suggested = "; ".join(f"{each.label.lower()}: {each.value}" for each in advice.suggestions)
    return "\n".join([*lines, f"Suggested by the software, {suggested}."])


def sway_note(subject: Subject, visit: Visit, changes: Sequence[str]) -> str:
    """For a visit with nothing but imported files."""
    return "\n".join([_heading(subject, visit), *imported_sentences(visit), f"Change: {changes[0]}"])


def _heading(subject: Subject, visit: Visit, setting: str = "") -> str:
    conditions = visit.record.conditions
    who = " ".join(filter(None, (subject.code, "(simulated)" if subject.simulated else "")))
    return ", ".join(filter(None, (who, str(conditions.date or ""), setting, f"support: {conditions.support}.")))
