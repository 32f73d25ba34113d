"""Event traces as JSON Lines: the metadata, then one event a line with its time under `t`."""

import json
from typing import Any

from bclone.traces.errors import InputError, check_version
from bclone.traces.trace import FORMAT, Source, Trace, thaw


def format_jsonl(trace: Trace) -> str:
    events = ({"t": t, **thaw(event)} for t, event in zip(trace.t.tolist(), trace.events, strict=True))
    return "".join(json.dumps(line) + "\n" for line in ({"format": FORMAT, **trace.meta}, *events))


def parse_jsonl(text: str, source: Source) -> Trace:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip()]
    meta = _object(*lines[0], source)
    check_version("trace format", meta.pop("format", 1), FORMAT, source.path)
    times, events = [], []
    for number, line in lines[1:]:
        event = _object(number, line, source)
        if not isinstance(time := event.pop("t", None), int | float) or not abs(time) < 1e100:
            raise InputError("an event needs its time in seconds under 't'.", source.path, number)
        times.append(time)
        events.append(event)
    if not events:
        raise InputError("there are no events after the first line. The recording is empty or cut short.", source.path)
    try:
        return Trace(times, events=events, meta=meta, source=source)
    except RecursionError:
        raise InputError("an event is nested too deeply.", source.path) from None


def _object(number: int, line: str, source: Source) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise InputError("each line must be one whole JSON object.", source.path, number)
    return value
