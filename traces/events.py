"""Recordings made of events. Only the player's moves are trusted: the rest must follow from them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from bclone.traces.errors import InputError
from bclone.traces.records import first_problem
from bclone.traces.trace import Trace, is_hidden, thaw

M = TypeVar("M", bound=BaseModel)
#: A time and what happened, whose kind is under the key `event`.
Event = tuple[float, dict[str, Any]]


def trace_from(events: Sequence[Event], meta: Mapping[str, object]) -> Trace:
    ordered = sorted(events, key=lambda event: event[0])
    return Trace([time for time, _ in ordered], events=[event for _, event in ordered], meta=meta)


def opening(trace: Trace, model: type[M], game: str) -> M:
    """The first event, which sets the game up. The last must end it."""
    if not trace.events:
        raise trace.error(f"a recording of '{game}' is made of events, in a .jsonl file, and this is a table.")
    if trace.events[0].get("event") != "start":
        raise trace.error(f"a recording of '{game}' begins with a 'start' event, and this does not.")
    if next(event for event in reversed(trace.events) if not is_hidden(event)).get("event") != "end":
        raise trace.error(f"the recording is cut short: it stops at {trace.t[-1]:g} with no 'end' event.")
    return _parsed(trace, 0, model)


def moves(trace: Trace, models: Mapping[str, type[M]]) -> Iterator[tuple[float, M]]:
    """The events of these kinds, checked."""
    for row, event in enumerate(trace.events):
        if isinstance(kind := event.get("event"), str) and kind in models:
            yield float(trace.t[row]), _parsed(trace, row, models[kind])


def check_replay(trace: Trace, replayed: Sequence[Event]) -> None:
    """The recording must equal what its own moves give."""
    recorded = (
        (t, thaw(event)) for t, event in zip(trace.t.tolist(), trace.events, strict=True) if not is_hidden(event)
    )
    for found, expected in zip_longest(recorded, replayed):
        if found != expected:
            raise damaged(
                trace, (found or expected)[0], f"it has {_brief(found)}, and its own moves give {_brief(expected)}"
            )


def damaged(trace: Trace, time: float, why: str) -> InputError:
    return trace.error(f"the recording does not replay at t = {time:g}: {why}. It was edited or damaged.")


def _parsed(trace: Trace, row: int, model: type[M]) -> M:
    event = thaw(trace.events[row])
    try:
        return model.model_validate(event)
    except ValidationError as error:
        problem = first_problem(error.errors())
        raise trace.error(f"the '{event['event']}' event at t = {trace.t[row]:g} is damaged: {problem}") from None


def _brief(event: Event | None) -> str:
    text = json.dumps({"t": event[0], **event[1]}) if event else "nothing more"
    return text if len(text) <= 120 else f"{text[:117]}..."
