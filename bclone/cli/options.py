"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bclone.traces.errors import InputError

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
TracePaths = Annotated[list[Path], Argument(metavar="TRACE...", help="Recordings: files or folders.")]
SkipBad = Annotated[bool, Option("--skip-bad", help="Go on without files that cannot be used.")]
Signal = Annotated[str | None, Option(help="What to compare: ball, tilt, or a mix such as ball=1,tilt=0.2.")]


def pairs(texts: list[str] | None) -> dict[str, str]:
    found = {}
    for text in texts or []:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"'{text}' needs a value. Write it as name=value.")
        found[name.strip()] = value
    return found


def numbers(text: str, option: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise InputError(f"{option} takes numbers with commas between them, not '{text}'.") from None
