"""Commands for level designers."""

from dataclasses import replace
from itertools import count as counting
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from bclone.cli.options import (
    AudienceArgument,
    Hold,
    Json,
    Lean,
    Reach,
    Repeats,
    Seed,
    Set,
    Share,
    Train,
    Workers,
    numbers,
    pairs,
    prescribed,
)
from bclone.cli.output import next_step, print_json, progress_bar, say
from bclone.cli.previewing import describe_previews
from bclone.traces.errors import InputError

if TYPE_CHECKING:
    from bclone.physics.balance.level import Level

LevelFile = Annotated[Path, Option(help="The file to write: .toml, .json, .png, or .tmx or .tmj for Tiled.")]


def design(
    agents: AudienceArgument,
    out: Annotated[Path, Option(help="A folder for the levels.")],
    win_rate: Annotated[float | None, Option(help="The share of runs that should be won; by default 0.7.")] = None,
    series: Annotated[
        str | None, Option(metavar="P,P,...", help="Make one linked level for each win rate, in that order.")
    ] = None,
    also: Annotated[list[str] | None, Option(metavar="AGENT", help="Another player, as in preview. Repeats.")] = None,
    seconds: Annotated[float | None, Option(help="How long a won run should take.")] = None,
    train: Train = None,
    lean: Lean = None,
    share: Share = None,
    reach: Reach = None,
    hold: Hold = None,
    repeats: Repeats = None,
    original: Annotated[str | None, Option("--from", metavar="LEVEL", help="Vary this level.")] = None,
    lock: Annotated[
        list[str] | None, Option(metavar="COL,ROW[,COL,ROW]", help="A cell or a rectangle to leave alone. Repeats.")
    ] = None,
    count: Annotated[int | None, Option(help="How many levels that differ; by default 3.")] = None,
    set_: Set = None,
    workers: Workers = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Evolve levels, or a series of them, for a player or an audience."""
    import bclone
    from bclone.traces.files import check_writable

    check_writable(out / "level.toml")
    if lock and not original:
        raise InputError("--lock needs --from, the level whose cells it locks.")
    if series is not None and (win_rate, count) != (None, None):
        raise InputError("--series gives the win rates and their number, so leave out --win-rate and --count.")
    own, players = _locked(bclone.load_level(original), lock or []) if original else None, [*agents, *(also or ())]
    rates, count = None if series is None else numbers(series, "--series"), 3 if count is None else count
    with progress_bar() as progress:
        shared: dict[str, Any] = {"seconds": seconds, "train": train, "original": own, "seed": seed, "workers": workers}
        shared |= prescribed(lean, share, reach, hold, repeats)
        if rates:
            designs, count = (
                bclone.design_series(players, rates, pairs(set_), on_progress=progress, **shared),
                len(rates),
            )
        else:
            shared |= {"win_rate": 0.7 if win_rate is None else win_rate, "count": count}
            designs = bclone.design(players, pairs(set_), on_progress=progress, **shared)
    from bclone.board.design.charts import previews_figure, series_figure
    from bclone.core.display.figures import save_figure
    from bclone.physics.balance.level_files import format_level
    from bclone.traces.files import write_new

    names = (out / f"level-{number:02d}.toml" for number in counting(1))
    files = [write_new(names, format_level(each.level)) for each in designs]
    picture = files[0].with_name(f"{files[0].stem}-to-{files[-1].stem[6:]}.png")
    previews = [each.preview for each in designs]
    save_figure(series_figure(previews, rates) if rates else previews_figure(previews), picture)
    fewer = f"Only {len(designs)} of {count} levels that really differ were found." if len(designs) < count else None
    if as_json:
        levels = [
            {
                "file": file,
                **each.preview.summary(),
                "pymunk_win_rate": each.pymunk_win_rate,
                "shortfall": each.shortfall,
            }
            for file, each in zip(files, designs, strict=True)
        ]
        return print_json({"levels": levels, "picture": picture, "note": fewer})
    describe_previews(previews)
    say()
    for file, each in zip(files, designs, strict=True):
        say(f"{file}: {each.shortfall or 'On target.'} On Pymunk it won {each.pymunk_win_rate:.0%} of a few runs.")
    say(f"{fewer or ''} {picture} shows them.".strip())
    fixed = [word for each in set_ or () for word in ("--set", each)]
    reaches = [["--reach", str(each)] for each in shared["reach"] or ()] or [[]]
    if len(players) > 1 or Path(players[0]).is_dir():
        aim = "--win-rate", rates[-1] if rates else shared["win_rate"], *reaches[(len(files) - 1) % len(reaches)]
        return next_step("see who it suits", "audience", *players, files[-1], *aim, *fixed, "--out", "audience.html")
    fixed += reaches[0]
    return next_step("look closer", "preview", players[0], files[0], *fixed, "--out", "preview.html")


def export(
    level: Annotated[str, Argument(help="A built-in name or a file.")],
    out: LevelFile,
    game: Annotated[
        str | None, Option("--for", metavar="PROFILE", help="Give it the physics and the scale of this clone's game.")
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Write a level for Tiled, for a game engine, as a picture, or as TOML."""
    import bclone
    from bclone.board.players import find_board_clones, in_their_game

    _announce(bclone.export_level(in_their_game(find_board_clones([game]), level) if game else level, out), as_json)


def maze(
    out: LevelFile,
    columns: Annotated[int, Option(help="Rooms across.")] = 4,
    rows: Annotated[int, Option(help="Rooms from front to back.")] = 4,
    width: Annotated[int, Option(help="Of the passages, in cells.")] = 2,
    holes: Annotated[float, Option(help="The share of the walls that are pits instead.")] = 0.0,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Generate a maze from a seed."""
    import bclone

    _announce(
        bclone.export_level(bclone.generate_maze(columns, rows, width=width, holes=holes, seed=seed), out), as_json
    )


def _announce(file: Path, as_json: bool) -> None:
    if as_json:
        return print_json({"file": file})
    from bclone.core.clones.resolving import find_clone

    say(f"Wrote {file}.")
    return next_step("see how a player would do", "preview", find_clone(None, fitting=[]).name, file)


def _locked(level: "Level", rectangles: list[str]) -> "Level":
    cells = set(level.locked)
    for text in rectangles:
        parts = numbers(text, "--lock")
        if len(parts) not in (2, 4) or not all(
            part.is_integer() and 0 <= part < max(level.grid.shape) for part in parts
        ):
            raise InputError(
                f"--lock takes a cell of the grid as COL,ROW, or two corners as COL,ROW,COL,ROW, not '{text}'."
            )
        cells |= set(product(*(range(int(min(axis)), int(max(axis)) + 1) for axis in (parts[::2], parts[1::2]))))  # type: ignore[arg-type]
    return replace(level, locked=frozenset(cells))
