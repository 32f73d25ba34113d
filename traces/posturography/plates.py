"""A file's force plates: each on its own, one of them, or all as one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from bclone.traces.posturography.empty_plate import SURELY_SOMEBODY, looks_like_a_person, without_the_empty
from bclone.traces.posturography.loads import DOUBTFUL_KG, LIGHTEST_KG, EmptyPlateError, is_noise, standing, weight
from bclone.traces.posturography.plate import FURTHEST_MM, Plate, doubt_the_size
from bclone.traces.reading.questions import Answer, Question
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.reading.table import Rows, Table
from bclone.traces.trace import Floats

_LIGHTEST_FOOT_KG = 2.0
_USUAL_SPACINGS_MM = (400, 464, 500, 600)
_EACH, _AS_ONE = Answer("Each plate on its own", {"plate": "each"}), Answer("All plates as one", {"plate": "combined"})


def chosen(table: Table, plates: dict[str, Plate], settings: ImportSettings, right: Floats) -> dict[str, Plate]:
    """By their number. `right` is the person's right along the file's axes."""
    used = _in_use(plates)
    if settings.plate not in (None, "each", "combined"):
        if missing := [number for number in settings.plate.split("+") if number not in plates]:
            raise table.unclear(f"there is no plate {missing[0]}.", _which(used, None))
        used = {number: plate for number, plate in plates.items() if number in settings.plate.split("+")}
    elif idle := [number for number in plates if number not in used]:
        table.warnings += [_why_idle(number, plates[number], used) for number in idle]
    if len(used) == 1:
        return used
    if settings.plate not in (None, "each"):
        return {"+".join(used): _combined(table, used, settings, right)}
    feet = not settings.plate and _loaded_at_once(used)
    if feet and (settings.plate_spacing or all(plate.in_laboratory for plate in used.values())):
        assumed = f"{len(used)} plates are loaded at once, so they were combined as one person's feet."
        table.ask(_which(used, _AS_ONE), assumed)
        return {"+".join(used): _combined(table, used, settings, right)}
    alone = {number: plate for number, plate in used.items() if _bears_a_person(plate)}
    if not alone:
        raise table.unclear(f"no plate on its own bears {LIGHTEST_KG:g} kg.", _which(used, None))
    if not settings.plate:
        table.ask(
            replace(_which(used, _EACH), advised=_AS_ONE if feet else None),
            f"{len(used)} plates are in use, and each with {LIGHTEST_KG:g} kg on it is a recording of its own."
            + (
                " They are loaded at once, so each may be one foot, whose path is not the person's sway."
                if feet
                else ""
            ),
        )
    return alone


def _loaded_at_once(plates: dict[str, Plate]) -> bool:
    loads = [plate.load > _LIGHTEST_FOOT_KG for plate in plates.values() if plate.load is not None]
    loaded = np.sum(loads, axis=0)
    return len(loads) == len(plates) and bool(np.sum(loaded > 1) > 0.5 * np.sum(loaded > 0))


def _in_use(plates: dict[str, Plate]) -> dict[str, Plate]:
    """A light load is a foot if it changes, or shifts to and from the others. An offset does neither."""
    loads = {n: np.nan_to_num(each.load, posinf=0, neginf=0) for n, each in plates.items() if each.load is not None}
    total = sum(loads.values())

    def is_used(number: str) -> bool:
        if (load := loads.get(number)) is None:
            return _bears_a_person(plates[number])
        if weight(load) >= DOUBTFUL_KG or np.ptp(np.percentile(load, (1, 99))) > LIGHTEST_KG:
            return True
        shifts = len(load) > 2 and np.corrcoef(load, total - load)[0, 1] < -0.3
        return bool(shifts and np.median(load) > _LIGHTEST_FOOT_KG)

    heaviest = max(loads, key=lambda number: loads[number].sum(), default="1")
    return {number: plates[number] for number in [*filter(is_used, plates)] or [heaviest]}


def _bears_a_person(plate: Plate) -> bool:
    known = (np.abs(plate.cop) < 1e100).all(axis=1)
    return bool(np.diff(plate.cop[known], axis=0).any() if plate.load is None else weight(plate.load[known]))


def _why_idle(number: str, plate: Plate, used: dict[str, Plate]) -> str:
    if plate.load is None or not (steady := np.median(np.nan_to_num(plate.load))) > _LIGHTEST_FOOT_KG:
        return f"Nobody stands on plate {number}."
    return (
        f"Plate {number} shows a steady {steady:.0f} kg, so it was left out as empty and not zeroed. "
        f"To combine it with the others, give --plate {'+'.join(sorted([*used, number], key=int))}."
    )


def _which(plates: dict[str, Plate], assumed: Answer | None) -> Question:
    alone = [Answer(f"Only plate {n}", {"plate": n}) for n, plate in plates.items() if _bears_a_person(plate)]
    answers = [_EACH] * (bool(alone) or len(plates) == 1)
    if len(plates) > 1 and all(plate.load is not None for plate in plates.values()):
        answers.append(_AS_ONE)
    hint = "With a foot on each plate, only all of them as one give the person's sway."
    index = answers.index(assumed) if assumed else None
    return Question("plate", "Which of the file's plates should be measured?", answers + alone, index, hint=hint)


def _combined(table: Table, plates: dict[str, Plate], settings: ImportSettings, right: Floats) -> Plate:
    """The mean of the plates' centres of pressure, each weighted by its load."""
    if len(loads := [plate.load for plate in plates.values() if plate.load is not None]) < len(plates):
        raise table.unclear("plates cannot be combined without their forces.", _which(plates, None))
    offsets, shared = np.zeros(len(plates)), all(plate.in_laboratory for plate in plates.values())
    if settings.plate_spacing and not shared:
        numbers = np.array(list(plates), float)
        offsets = settings.plate_spacing * (numbers - numbers.mean())
        table.how["plates"] += f"; combined as lying side by side, {settings.plate_spacing:g} mm apart"
    elif not shared:
        raise table.unclear(
            "each plate counts from its own centre, and the file does not say where they lie.", _apart()
        )
    load, moment = np.zeros(len(table.values)), np.zeros((len(table.values), 2))
    for plate, own, offset in zip(plates.values(), loads, offsets, strict=True):
        # A plate that a foot has left may have no position, or no force either.
        counts = (own > 0) & ((own > LIGHTEST_KG / 2) | (np.abs(plate.cop) < 1e100).all(axis=1))
        load += np.where(counts, own, 0)
        moment += np.where(counts[:, None], own[:, None] * (plate.cop + offset * right), 0)
    return Plate(np.where(load[:, None] > 0, moment / load[:, None], 0), load, np.zeros(len(load), bool), shared)


def _apart() -> Question:
    text = "How many mm is each plate's centre to the person's right of the one before?"
    hint = "The plates must lie side by side and the same way round. To the left, the number is negative."
    answers = [
        Answer(f"{mm} mm to the {side}", {"plate_spacing": sign * mm})
        for sign, side in ((1, "right"), (-1, "left"))
        for mm in _USUAL_SPACINGS_MM
    ]
    return Question("spacing", text, answers, number="plate_spacing", hint=hint)


def stood_on(table: Table, plate: Plate, step: float, settings: ImportSettings) -> Rows:
    """The rows in which somebody stands on it."""
    cop, load, blank, *_ = plate
    rows = table.drop(np.arange(len(cop)), blank, "of all zeros, from a dropout or an empty plate")
    known = np.abs(cop).max(axis=1) < 1e100
    if load is not None:
        # An empty plate's position may be missing, which is then no news.
        known = (known | (load < LIGHTEST_KG / 2)) & (np.abs(load) < 1e100)
    rows = table.drop(rows, ~known[rows], "with a missing, NaN or infinite value")
    if not len(rows):
        raise EmptyPlateError(
            "every row's centre of pressure is missing, NaN or zero, so the plate was empty.", table.path
        )
    if (
        load is not None
        and not weight(load[rows])
        and not is_noise(load[rows])
        and looks_like_a_person(cop[rows], step)
    ):
        if settings.empty != "keep":
            cause = f"nobody seems to stand there: the path may be a person's, but no load reaches {LIGHTEST_KG:g} kg."
            raise table.unclear(cause, SURELY_SOMEBODY)
    elif load is None:
        rows = without_the_empty(table, cop, rows, step, settings.empty)
    elif (usual := np.median(load[rows := standing(table, load, rows)])) < DOUBTFUL_KG:
        if settings.empty != "keep" and not looks_like_a_person(cop[rows], step):
            cause = f"the plate seems to be empty and not zeroed: it shows {usual:.0f} kg, and its path is no person's."
            raise table.unclear(cause, SURELY_SOMEBODY)
        table.warnings.append(
            f"The load is only {usual:.0f} kg. That is a child or one foot, or an empty plate that was not zeroed."
        )
    elif plate.guessed and settings.empty != "keep" and not looks_like_a_person(cop[rows], step):
        cause = (
            "nobody seems to stand there: the force has no unit and is small for newtons, and the path is no person's."
        )
        raise table.unclear(cause, SURELY_SOMEBODY)
    far = np.abs(cop[rows] - np.median(cop[rows], axis=0)).max(axis=1) > FURTHEST_MM
    rows = table.drop(rows, far & ~far.all(), "with a position far off the board")
    doubt_the_size(table, cop[rows])
    return rows


@contextmanager
def about(table: Table, plate: str | None) -> Iterator[None]:
    """Warnings from within name their plate."""
    before = len(table.warnings)
    yield
    if plate:
        asked = {question.warning for question in table.questions}
        table.warnings[before:] = [w if w in asked else f"Plate {plate}: {w}" for w in table.warnings[before:]]
