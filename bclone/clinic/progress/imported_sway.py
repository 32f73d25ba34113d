"""Imported sway, in a visit and over visits. Devices differ, so it never stands in one table with another's."""

from collections.abc import Sequence
from statistics import mean
from typing import NamedTuple

from bclone.clinic.records.imported import ImportedFile, Stand
from bclone.clinic.records.visit import Visit


class Series(NamedTuple):
    source: str
    plate: str | None
    task: str
    rows: list[tuple[Visit, ImportedFile, Stand]]

    @property
    def title(self) -> str:
        return ", ".join(filter(None, (self.source, *_about(self.plate, self.task))))

    def velocity_at(self, visit: Visit) -> float | None:
        """The mean over the visit's stands."""
        velocities = [stand.mean_velocity_mm_s for each, _, stand in self.rows if each is visit]
        return mean(velocities) if velocities else None

    @property
    def caveats(self) -> list[str]:
        seconds = [stand.seconds for *_, stand in self.rows]
        answers = {frozenset((each.question, each.answer) for each in file.settled) for _, file, _ in self.rows}
        found = {
            "The stands differ in length, which itself changes the values.": max(seconds) > 1.2 * min(seconds),
            "The support differs between visits.": len({v.record.conditions.support for v, *_ in self.rows}) > 1,
            "These files were not all read with the same answers. Each visit's report has them.": len(answers) > 1,
            "No task is noted, so these stands may not be alike.": len(seconds) > 1
            and self.task in ("not noted", "other"),
        }
        return [text for text, holds in found.items() if holds]


def series_of(visits: Sequence[Visit]) -> list[Series]:
    """One for each kind of file, plate and task."""
    found: dict[object, Series] = {}
    kinds: dict[str, dict[str, int]] = {}
    for visit in visits:
        for file in visit.imported:
            for stand in file.counted.values():
                # Layouts of one name can differ in their columns, and are then told apart by a number.
                alike = kinds.setdefault(file.source, {})
                number = alike.setdefault(file.kind, len(alike) + 1)
                series = Series(file.source if number == 1 else f"{file.source} {number}", stand.plate, stand.task, [])
                found.setdefault(series[:3], series).rows.append((visit, file, stand))
    return list(found.values())


def imported_sentences(visit: Visit) -> list[str]:
    found = []
    for file in (each for each in visit.imported if each.counted):
        stands = "; ".join(map(_in_words, file.counted.values()))
        assumed = "".join(f" Assumed: {each.answer}." for each in file.settled if each.by == "assumed")
        found.append(f"Mean velocity of sway, from an imported file ({file.source}): {stands}.{assumed}")
    return found


def _in_words(stand: Stand) -> str:
    velocity = f"{stand.mean_velocity_mm_s:.1f} mm/s over {stand.seconds:.0f} s"
    return ", ".join([velocity, *_about(stand.plate, stand.task)])


def _about(plate: str | None, task: str) -> list[str]:
    return [*([f"plate {plate}"] if plate else []), *([] if task == "not noted" else [task])]
