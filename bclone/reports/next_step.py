"""The words of a report's first page: what was measured, what changed, and a few lines for the notes."""

from collections.abc import Sequence

from bclone.clinic.advice import Advice
from bclone.clinic.changes import caveats, progress_of
from bclone.clinic.conditions import DEVICE_NAMES
from bclone.clinic.dose import Dose
from bclone.clinic.visit import Visit
from bclone.reports.pages import Subject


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
    conditions = visit.record.conditions
    who = " ".join(filter(None, (subject.code, "(simulated)" * subject.simulated)))
    setting = f"maze game ({DEVICE_NAMES[conditions.device]}), support: {conditions.support}."
    lines = [", ".join(filter(None, (who, str(conditions.date or ""), setting))), *measured, f"Change: {changed}"]
    if dose:
        lines.append(f"Training: {dose.minutes:.1f} min, {dose.wins} of {dose.runs} runs won.")
    suggested = "; ".join(f"{each.label.lower()}: {each.value}" for each in advice.suggestions)
    return "\n".join([*lines, f"Suggested by the software, {suggested}."])
