"""Options that several commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from bclone.traces.errors import InputError

if TYPE_CHECKING:
    from bclone.core.contract.domain import Domain

Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, Option(help="Fixes the result, whatever the number of workers.")]
Workers = Annotated[int | None, Option(help="Threads to use; by default one a core.")]
DomainName = Annotated[
    str | None, Option("--domain", help="The game, or a Gymnasium id; by default what the files say.")
]
AgentName = Annotated[str | None, Option("--agent", help="An agent, a preset, a profile file, or FILE.py:NAME.")]
AgentArgument = Annotated[str, Argument(help="A profile file, an agent, a preset, or FILE.py:NAME.")]
AudienceArgument = Annotated[
    list[str], Argument(metavar="AGENT...", help="Profile files, folders of them, agents or presets.")
]
LevelName = Annotated[str | None, Option("--level", help="A level's name or file, in place of the traces' own.")]
Free = Annotated[
    str | None, Option(help="Parameters or groups to fit, with commas; by default all that are not fixed.")
]
Set = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Set a parameter. Repeats.")]
Condition = Annotated[
    list[str] | None, Option(metavar="NAME=VALUE", help="A keyword argument of a Gymnasium game. Repeats.")
]
TracePaths = Annotated[list[Path], Argument(metavar="TRACE...", help="Recordings: files or folders.")]
SkipBad = Annotated[bool, Option("--skip-bad", help="Go on without files that cannot be used.")]
Signal = Annotated[str | None, Option(help="What to compare: ball, tilt, or a mix such as ball=1,tilt=0.2.")]
Train = Annotated[
    str | None,
    Option(
        metavar="DIRECTION",
        help="Exercise left, right, forward or back. With a lean, also forward-left and the like, or several.",
    ),
]
_PRESCRIPTION = "A prescription"
Lean = Annotated[float | None, Option(help="The tilt that each ramp needs, up to 1.", rich_help_panel=_PRESCRIPTION)]
Share = Annotated[float | None, Option(help="A share of --reach, in place of --lean.", rich_help_panel=_PRESCRIPTION)]
Reach = Annotated[
    str | None,
    Option(metavar="TILT", help="The player's measured reach, for each direction.", rich_help_panel=_PRESCRIPTION),
]
ReachUpRamps = Annotated[float | None, Option(metavar="TILT", help="The measured reach up the level's ramps.")]
Hold = Annotated[float | None, Option(help="Seconds for each lean; by default 3.", rich_help_panel=_PRESCRIPTION)]
Repeats = Annotated[int | None, Option(help="Leans in one level; by default 3.", rich_help_panel=_PRESCRIPTION)]
RestEvery = Annotated[int | None, Option(help="Offer a rest after so many leans.", rich_help_panel=_PRESCRIPTION)]


def prescribed(
    lean: float | None, share: float | None, reach: str | None, hold: float | None, repeats: int | None
) -> dict[str, Any]:
    """As the functions that take a prescription want it."""
    reaches = None if reach is None else numbers(reach, "--reach")
    return {"lean": lean, "share": share, "reach": reaches, "hold": hold, "repeats": repeats}


def pairs(texts: list[str] | None) -> dict[str, str]:
    found = {}
    for text in texts or []:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"'{text}' needs a value. Write it as name=value.")
        found[name.strip()] = value
    return found


def level_under(game: "Domain", level: str | None, conditions: list[str] | None) -> Any:
    """A loaded level. In a Gymnasium game, `--condition` adds to those that the level names."""
    if not conditions:
        return game.load_level(level)
    if not isinstance(loaded := game.load_level(level), Mapping):
        raise InputError(f"--condition is for Gymnasium games, and '{game.name}' is none. Give it a level instead.")
    return game.load_level({**loaded, **pairs(conditions)})


def numbers(text: str, option: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise InputError(f"{option} takes numbers with commas between them, not '{text}'.") from None
