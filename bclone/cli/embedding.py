"""The command that takes a clone into a game engine."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bclone.cli.options import AgentArgument, Json, Seed, Set, pairs
from bclone.cli.output import next_step, print_json, print_table


def embed(
    agent: AgentArgument,
    levels: Annotated[list[str], Argument(metavar="LEVEL...", help="Built-in names or files.")],
    language: Annotated[str, Option(help="csharp, gdscript for Godot 4, or gdscript3 for Godot 3.")],
    out: Annotated[Path, Option(help="A folder in your game's project.")],
    name: Annotated[str | None, Option(help="What the source calls the clone. By default it names nobody.")] = None,
    set_: Set = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Write a clone as source code that plays inside Unity or Godot, with a logger."""
    import bclone

    files = bclone.embed(agent, levels, pairs(set_), language=language, out=out, name=name)
    if as_json:
        return print_json({"files": files})
    jobs = "the clone", "the logger", "joins both to a scene; its first lines say how"
    print_table(("file", "job"), zip(files, jobs, strict=True))
    why = "play some runs in your game, and find its physics from the folder of logs"
    return next_step(why, "calibrate", "runs", "--out", "calibrated.toml")
