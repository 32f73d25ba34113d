"""Commands of the board game."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bclone.cli.options import AgentName, Json, LevelName, Seed, Set, SkipBad, TracePaths, numbers, pairs
from bclone.cli.output import next_step, print_json, print_table, progress_bar, say
from bclone.traces.errors import InputError


def demo(
    out: Annotated[Path, Option(help="A folder for the results.")] = Path("bclone-demo"),
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Record a hidden player, clone it, and show the two side by side."""
    with progress_bar() as progress:
        from bclone.board.demo import RECORDED_LEVELS, UNSEEN_LEVEL, run_demo

        hidden, profile, unseen_error, animation, files = run_demo(out, seed, progress)
    if as_json:
        found = {"params": profile.params, "hidden": hidden, "files": files}
        return print_json({"error": profile.error, "unseen_error": unseen_error, **found})
    say(f"A simulated player with hidden parameters played {', '.join(RECORDED_LEVELS)}.")
    say(f"From those three runs alone, {profile.evaluations:,} evaluations found:\n")
    print_table(("parameter", "hidden", "clone"), [(name, hidden[name], profile.params[name]) for name in hidden])
    say("\nWhere they differ, the runs could not tell the two values apart.")
    say(f"The clone stays {profile.error:.4f} m from the player on those levels, on a board of 2 m,")
    say(f"and {unseen_error:.4f} m on {UNSEEN_LEVEL}, which it never saw.")
    say(f"\nOpen {animation} to watch them.")
    return next_step("try the clone on the hardest level", "simulate", "maze-10", "--agent", out / "clone.json")


def route(
    level: Annotated[str, Argument(help="A built-in name or a file.")],
    agent: AgentName = None,
    set_: Set = None,
    start: Annotated[str | None, Option(metavar="COL,ROW", help="Counted from 0 at the top left.")] = None,
    goal: Annotated[str | None, Option(metavar="COL,ROW")] = None,
    plain: Annotated[bool, Option("--plain", help="The shortest path: 8 neighbours, no costs, no smoothing.")] = False,
    plot: Annotated[Path | None, Option(metavar="PNG", help="Draw the route.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Plan a path through a level."""
    from bclone.core.clones.resolving import find_clone
    from bclone.games.balance.domain import Balance
    from bclone.games.balance.routes import find_way
    from bclone.physics.balance.level_files import load_level

    maze, ends = load_level(level), (_cell(start), _cell(goal))
    clone = find_clone(agent, Balance.name, pairs(set_))
    way = find_way(maze, None if plain else clone, *ends)
    if plot:
        from bclone.core.display.figures import save_figure
        from bclone.games.balance.pictures import route_figure

        save_figure(route_figure(maze.with_ends(*ends) if way.length else maze, *way), plot)
    if as_json:
        return print_json({"cells": way.cells, "waypoints": way.waypoints, "length": way.length})
    say(f"The route is {way.length:.2f} cells long, by way of (column,row):")
    say("  " + " ".join(f"{column},{row}" for column, row in way.waypoints))
    if plot:
        say(f"Wrote {plot}.")
    return next_step("let an agent play it", "simulate", level)


def calibrate(
    traces: TracePaths,
    out: Annotated[Path, Option(help="The level file to write.")],
    level: LevelName = None,
    skip_bad: SkipBad = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Find another game's physics from its recordings, and write their first level with it."""
    import bclone
    from bclone.games.balance.calibration import open_uncalibrated
    from bclone.physics.balance.level_files import format_level
    from bclone.traces.files import check_writable, write_whole

    loaded = open_uncalibrated(traces, level, skip_bad)
    check_writable(out)
    if out.exists():
        raise InputError("this file exists, and recordings may depend on it. Give --out a new name.", out)
    found = bclone.calibrate(loaded)
    write_whole(out, format_level(found.level))
    if as_json:
        return print_json({**{key: value for key, value in vars(found).items() if key != "level"}, "file": out})
    rows = [
        ("acceleration at full tilt", found.acceleration, "m/s²"),
        ("damping", found.damping, "1/s"),
        ("restitution", found.restitution, f"from {found.bounces} stretches with a bounce"),
        ("ball radius", found.ball_radius, "cells"),
        ("typical miss 0.2 s ahead", 1000 * found.miss, "mm"),
    ]
    print_table(("physics", "value", ""), rows)
    say("\n".join(["", *found.warnings, f"Wrote {out}."]))
    if len(set(map(loaded.domain.task, loaded.prepared))) > 1:
        return next_step("give it to the runs of every map", "import", *traces[:3], "--levels", "MAPS", "--out", "runs")
    return next_step("clone the player with this physics", "fit", *traces[:3], "--level", out, "--out", "clone.json")


def _cell(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    parts = numbers(text, "a cell")
    if len(parts) != 2 or not all(part.is_integer() for part in parts):
        raise InputError(f"a cell is two whole numbers, COL,ROW, not '{text}'.")
    return int(parts[0]), int(parts[1])
