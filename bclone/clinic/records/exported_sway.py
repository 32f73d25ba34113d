"""From a force plate's or a board's export, as it was read, to what a visit may keep of it."""

import datetime
import re
from typing import NamedTuple

from bclone.clinic.records.answers import Attempt
from bclone.clinic.records.imported import ImportedFile, Settled, Stand
from bclone.core.display.page_text import for_a_page
from bclone.traces.errors import InputError
from bclone.traces.posturography.board_log import OFF_CENTRE
from bclone.traces.posturography.sway import sway
from bclone.traces.reader import Reading
from bclone.traces.reading.questions import UnclearError
from bclone.traces.trace import SIMULATED, Trace

#: Anything briefer is a footfall, or stepping on or off.
SHORTEST_STAND_SECONDS = 2.0
_MOST_STANDS = 40
_WRONG_FILE = (
    "This file holds no centre of pressure that bclone knows, so it has no sway. "
    "Choose the export of a force plate or a balance board."
)


class ExportedSway(NamedTuple):
    record: ImportedFile
    #: One for each stand, without anything that the file said beside its numbers.
    traces: list[Trace]


def sway_of(name: str, attempt: Attempt) -> ExportedSway:
    """Refuses in words that need no command line."""
    reading = _board_reading(attempt.outcome)
    stands = [trace for trace in reading.recordings if trace.seconds >= SHORTEST_STAND_SECONDS]
    if not stands:
        raise InputError(
            f"Nobody stands for {SHORTEST_STAND_SECONDS:g} seconds on end in this file, so it has no sway. "
            "It may be a recording of walking."
        )
    if len(stands) > _MOST_STANDS:
        raise InputError(f"The file falls into {len(stands)} stands, and the limit is {_MOST_STANDS}. Export fewer.")
    asked = {question.warning for question in reading.questions}
    notes = [_without_quotes(for_a_page(warning)) for warning in reading.warnings if warning not in asked]
    if brief := len(reading.recordings) - len(stands):
        notes.append(f"Left out {brief} stretch{'es' * (brief > 1)} of under {SHORTEST_STAND_SECONDS:g} seconds.")
    record = ImportedFile(
        id=name,
        added=datetime.datetime.now(),
        source=reading.how.get("layout", "A table of numbers"),
        kind=attempt.kind,
        stands=[Stand.model_validate(sway(trace) | {"plate": trace.meta.get("plate")}) for trace in stands],
        settled=[
            Settled(question=question.text, answer=answer.label, by=by)
            for question, answer, by in attempt.asked
            if answer and by
        ],
        notes=list(dict.fromkeys(filter(None, notes))),
    )
    return ExportedSway(record, list(map(_without_notes, stands)))


def _without_notes(trace: Trace) -> Trace:
    return Trace(trace.t, trace.columns, meta=dict(OFF_CENTRE.items() & trace.meta.items()))


def _board_reading(outcome: Reading | InputError) -> Reading:
    if isinstance(outcome, UnclearError):
        raise InputError(for_a_page(outcome.cause))
    if isinstance(outcome, InputError):
        raise InputError(for_a_page(outcome.problem) or _WRONG_FILE, line=outcome.line)
    if outcome.kind != "board":
        raise InputError("This is a run of a game, and not a stand." if outcome.kind == "ball" else _WRONG_FILE)
    if any(trace.meta.get("player") == SIMULATED for trace in outcome.recordings):
        raise InputError("This file is simulated, so it is not added to a real player's visit.")
    return outcome


def _without_quotes(text: str) -> str:
    """The reader quotes the file's own words, such as the title of a sheet."""
    return re.sub(r"(?<!\w)'.*?'(?!\w)", "'…'", text)
