"""Refusing a table in which nothing was recognised, with the likeliest way to name its columns."""

import re
from typing import NoReturn

from bclone.traces.posturography.loads import raw_counts
from bclone.traces.reading.columns import Columns
from bclone.traces.reading.questions import Answer, Question
from bclone.traces.reading.table import Table
from bclone.traces.reading.titles import CORNERS

_ORDERS_OF_SENSORS = {
    "Front right, back right, front left, back left, as a Wii board sends them": ("tr", "br", "tl", "bl"),
    "Front left, front right, back left, back right": CORNERS,
    "Back left, back right, front left, front right": ("bl", "br", "tl", "tr"),
}
_OF_A_BALL = {"t,x,y": "Time and a ball's x and y", "t,x,y,tilt_x,tilt_y": "Time, a ball's x and y, and the tilt"}
_OF_A_BOARD = {
    "cop_x,cop_y": "The centre of pressure's x and y",
    "t,cop_x,cop_y": "Time and the centre of pressure's x and y",
    "tl,tr,bl,br": "Loads at front left, front right, back left and back right",
    "t,tl,tr,bl,br": "Time, then loads at front left, front right, back left and back right",
    "fx,fy,fz,mx,my,mz": "Three forces and three moments",
    "t,fx,fy,fz,mx,my,mz": "Time, three forces and three moments",
    "t,fx,fy,fz,mx,my,mz,cop_x,cop_y": "Time, three forces, three moments and the centre of pressure",
    "fx,fy,fz,-,-,-,cop_x,cop_y,cop_z": "Forces, moments and the centre of pressure, three of each",
    "-,t,fx,fy,fz,-,-,-,cop_x,cop_y,cop_z": "Sample, time, then forces, moments and the centre of pressure",
}


def refuse_the_unclear(table: Table, columns: Columns, for_sway: bool = False) -> None:
    if sum(bool(re.search("raw|count|adc", column.name)) for column in columns.all) >= len(CORNERS):
        raise table.error(raw_counts("are named"))
    if not (for_sway or columns.named("t")) and {"action", "episode"} <= {c.title.lower() for c in columns.all}:
        raise table.error("this looks like a table of episodes. Name their game, as in --domain CartPole-v1.")
    if not any(column.name for column in columns.all):
        _refuse_without_header(table, len(columns.all), _OF_A_BOARD if for_sway else _OF_A_BALL | _OF_A_BOARD)
    numbered = [column for column in columns.all if re.fullmatch(r"[a-z_]*\d", column.name)]
    if len(numbered) == len(CORNERS) and not table.layout.channels:
        answers = [
            Answer(label, {"columns": columns.assigning(order, numbered)})
            for label, order in _ORDERS_OF_SENSORS.items()
        ]
        question = Question("corners", "Where do the four sensors lie, in the file's order?", answers)
        raise table.unclear("the sensors are numbered, and loggers differ on which corner is which.", question)


def refuse_for_sway(table: Table, columns: Columns) -> NoReturn:
    if table.layout.to_export:
        raise table.error(f"this {table.layout.name} file has no centre of pressure. {table.layout.to_export}")
    if columns.has("x", "y") and not any(columns.named(role) for role in ("tilt_x", "rot_x")):
        pair = Answer("They are", {"columns": columns.assigning(("cop_x", "cop_y"), (columns["x"], columns["y"]))})
        question = Question("x and y", "Are the columns x and y the centre of pressure?", [pair])
        raise table.unclear("the columns x and y could be a ball's path, or a centre of pressure.", question)
    if columns.named("x"):
        raise table.error("this is a ball's path, and sway needs a balance board's or a force plate's log.")
    refuse_the_unclear(table, columns, for_sway=True)
    raise table.error(
        "no column is named as a centre of pressure or as a board's corner, and sway needs them. "
        'If two columns are a centre of pressure, give their titles or numbers, as in --columns "cop_x=2,cop_y=3".'
    )


def _refuse_without_header(table: Table, width: int, usual: dict[str, str]) -> NoReturn:
    cause = f"there is no header to say what the {width} columns are."
    answers = [Answer(label, {"columns": roles}) for roles, label in usual.items() if roles.count(",") + 1 == width]
    if answers:
        raise table.unclear(cause, Question("columns", "What do the columns hold?", answers))
    example = "t=1,cop_x=2,cop_y=3" if usual is _OF_A_BOARD else "t=1,x=2,y=3"
    raise table.error(f"{cause} Give their roles by number, as in --columns {example}.")
