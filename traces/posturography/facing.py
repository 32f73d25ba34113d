"""Which of a file's axes point to the person's right and ahead of them. No export says."""

import numpy as np

from bclone.traces.reading.questions import Answer, Question
from bclone.traces.reading.settings import ImportSettings, signed_pair
from bclone.traces.reading.table import Table
from bclone.traces.trace import Floats

Axes = list[tuple[float, str]]

#: Right and forward where the third axis points up, by the axes that lie in the floor.
_UPRIGHT = {"xy": "x,y", "xz": "z,x", "yz": "y,z"}
_HINT = "If unsure, record somebody who leans forward and then right, and choose the answer whose picture shows that."


def facing_on_a_plate(table: Table, settings: ImportSettings, floor: str) -> Axes:
    known = table.layout.axes
    usual = known if known and set(floor) <= set(known) else _UPRIGHT[floor]
    if settings.axes:
        return as_given(table, settings, floor)
    right, forward = assumed = signed_pair(usual, "", "")
    turns = [assumed, [_back(right), _back(forward)], [_back(forward), right], [forward, _back(right)]]
    turns += [] if known else [[_back(right), forward] for right, forward in turns]
    answers = [Answer(_told(each).capitalize(), {"axes": _typed(each)}) for each in turns]
    table.how["left and right"] = f"assumed: {_told(assumed)}"
    other = f"--axes={_typed(turns[1])} if they faced the other way"
    if not known:
        other += f", or --axes={_typed(turns[4])} if left and right are swapped, as on a plate whose z points down"
    table.ask(
        Question("facing", "Which way did the person face?", answers, 0, hint=_HINT),
        f"The file does not say which way the person faced, so left and right are assumed: {_told(assumed)}.",
        f"Otherwise name the axes that point right and forward, such as {other}.",
    )
    return assumed


def facing_on_a_board(table: Table, settings: ImportSettings) -> Axes:
    """Its corners are named, so only a board that was turned round can be wrong."""
    if settings.axes:
        return as_given(table, settings, "xy")
    answers = [
        Answer("With the heels at the power button", {"axes": "x,y"}),
        Answer("With the toes at the power button", {"axes": "-x,-y"}),
    ]
    table.questions.append(Question("facing", "Which way did the person stand on the board?", answers, 0))
    table.how["left and right"] = "assumed: as the corners are named; if the board was turned round, give --axes=-x,-y"
    return settings.signed_axes()


def turned(cop: Floats, floor: str, axes: Axes) -> Floats:
    """From the file's axes to right and forward."""
    return np.column_stack([sign * cop[:, floor.index(axis)] for sign, axis in axes])


def as_given(table: Table, settings: ImportSettings, floor: str) -> Axes:
    axes = settings.signed_axes()
    if {axis for _, axis in axes} != set(floor):
        raise table.error(f"this file's floor has the axes {floor[0]} and {floor[1]}, as in --axes={_UPRIGHT[floor]}.")
    if settings.axes:
        table.how["left and right"] = f"as given: {_told(axes)}"
    return axes


def _back(axis: tuple[float, str]) -> tuple[float, str]:
    return -axis[0], axis[1]


def _typed(axes: Axes) -> str:
    return ",".join(("-" if sign < 0 else "") + axis for sign, axis in axes)


def _told(axes: Axes) -> str:
    right, forward = (f"{'-' if sign < 0 else '+'}{axis}" for sign, axis in axes)
    return f"facing {forward}, with {right} to the right"
