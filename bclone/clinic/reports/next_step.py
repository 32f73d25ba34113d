"""The words of a report's first page: what was measured, what changed, and a few lines for the notes."""

from collections.abc import Sequence

from bclone.clinic.measures.conditions import DEVICE_NAMES
from bclone.clinic.measures.dose import Dose
from bclone.clinic.records.visit import Visit
from bclone.clinic.reports.advice import Advice
from bclone.clinic.reports.changes import caveats, progress_of
from bclone.clinic.reports.imported_sway import imported_sentences
from bclone.core.display.pages import Subject


def measured_sentences(visit: Visit) -> list[str]:
    """The one statement about sides. The reach test stands in the table beside it, and is not compared in words."""
    if not (sides := visit.sides):
        return []
    affected = visit.record.conditions.affected_side
    found = list(sides.findings)
    if affected in ("left", "right") and (weaker := {"left", "right"}.intersection(sides.weaker)):
        found.insert(1, f"The weaker side is {'' if affected in weaker else 'not '}the one noted as affected.")
    return list(filter(None, (" ".join(found), sides.text.removeprefix(" ".join(sides.findings)).strip())))


def change_sentence(visit: Visit, earlier: Sequence[Visit]) -> str:
    if not earlier:
        return "There is no earlier visit to compare with."
    progress = progress_of([*earlier, visit])
    if not progress.visits or progress.visits[-1] is not visit:
        return "This visit has measured nothing that could be compared."
    return " ".join([f"{progress.summary}.", *(caveats(progress.visits) if progress.changes else ())])


def clinical_note(
    subject: Subject, visit: Visit, measured: Sequence[str], changed: str, advice: Advice, dose: Dose | None
) -> str:
    setting = f"maze game ({DEVICE_NAMES[visit.record.conditions.device]})"
    lines = [_heading(subject, visit, setting), *measured, f"Change: {changed}", *imported_sentences(visit)]
    if dose:
        lines.append(f"Training: {dose.minutes:.1f} min, {dose.wins} of {dose.runs} runs won.")
    suggested = "; ".join(f"{each.label.lower()}: {each.value}" for each in advice.suggestions)
    return "\n".join([*lines, f"Suggested by the software, {suggested}."])


def sway_note(subject: Subject, visit: Visit) -> str:
    """For a visit with nothing but imported files."""
    return "\n".join([_heading(subject, visit), *imported_sentences(visit)])


def _heading(subject: Subject, visit: Visit, setting: str = "") -> str:
    conditions = visit.record.conditions
    who = " ".join(filter(None, (subject.code, "(simulated)" if subject.simulated else "")))
    return ", ".join(filter(None, (who, str(conditions.date or ""), setting, f"support: {conditions.support}.")))
