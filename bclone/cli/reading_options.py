"""The options that say how to read a file. Each is a field of `ImportSettings`."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

Command = Callable[..., None]


def _option(name: str, kind: type, text: str, metavar: str | None = None) -> Parameter:
    option = Option(help=text, metavar=metavar, rich_help_panel="How to read the file")
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option])


_SAVED = _option("settings", Path, "Saved settings. Options override them.", "FILE")
TABLE = (
    _option("columns", str, "Each column's role in order, as t,tl,tr,bl,br, or pairs, as tl=Sensor1,player=Who."),
    _option("units", str, "Such as t=ms,cop=cm,load=N,tilt=deg."),
    _option("rate", float, "Rows a second, if there is no time column."),
    _option("decimal", str, "The decimal mark, '.' or ','."),
    _option("axes", str, "The file's axes that point right and forward, as x,z or -x,-y."),
    _option("plate", str, "Of several force plates: a number, some to combine as 1+2, each or combined."),
    _option("plate_spacing", float, "To combine plates side by side: mm from each centre to the next on the right."),
    _option("empty", str, "keep or drop rows that look like an empty plate, in a file without a force."),
)
GAME = (
    _option("origin", str, "The board's centre in the file's coordinates.", "A,B"),
    _option("scale", float, "Metres in one of the file's units."),
    _option("tilt_axes", str, "The columns that roll the ball right and forward, as -rot_z,rot_x."),
    _option("max_tilt", float, "Degrees at full tilt; by default the level's."),
    _option("level", str, "The level's name or file."),
    _option("levels", str, "A folder with the maps that the table names.", "DIR"),
    _option("outcomes", str, "What the game's own words mean, as zapped=fell,2=timeout."),
)


def with_reading_options(*options: Parameter) -> Callable[[Command], Command]:
    """The command line gets these options, and the command gets them together as `chosen`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(settings: Path | None, **arguments: Any) -> None:
            from bclone.traces.reading.settings import ImportSettings

            given = {each.name: value for each in options if (value := arguments.pop(each.name)) is not None}
            command(
                **arguments, chosen=replace(ImportSettings.load(settings) if settings else ImportSettings(), **given)
            )

        own = [each for each in signature(command).parameters.values() if each.name != "chosen"]
        run.__signature__ = signature(command).replace(parameters=[*own, _SAVED, *options])  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in (*own, _SAVED, *options)}
        return run

    return decorate
