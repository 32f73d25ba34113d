"""A grid of levels for an audience."""

from pathlib import Path
from typing import Annotated

from typer import Option

from bclone.cli.options import AudienceArgument, Json, Seed, Set, Workers, pairs
from bclone.cli.output import next_step, print_json, print_table, progress_bar, say
from bclone.traces.errors import InputError, look_up
from bclone.traces.files import check_writable

_FORMATS = {name: f".{name}" for name in ("toml", "tmx", "tmj", "json")}


def catalogue(
    agents: AudienceArgument,
    out: Annotated[Path, Option(help="A folder for the levels, their table and their page.")],
    trait: Annotated[str, Option(help="What the rows differ in: length, turns, openness or hazard.")] = "length",
    grow_from: Annotated[
        list[str] | None, Option("--from", metavar="LEVEL", help="Also vary this level, or a folder's. Repeats.")
    ] = None,
    columns: Annotated[int, Option(help="How many difficulties.")] = 8,
    rows: Annotated[int, Option(help="How many values of the trait. With hazard, each kind has a row.")] = 6,
    format_: Annotated[str, Option("--format", help="toml, json, or tmx or tmj for Tiled.")] = "toml",
    plays: Annotated[int | None, Option(help="Runs for the search; by default 160000.")] = None,
    set_: Set = None,
    workers: Workers = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Fill a grid with levels of several kinds, from easy to hard and along a second trait."""
    import bclone
    from bclone.board.catalogue.folder import write_catalogue

    suffix = look_up("format", format_.lower().lstrip("."), _FORMATS)
    check_writable(out / "catalogue.csv")
    with progress_bar() as progress:
        found = bclone.catalogue(
            agents,
            pairs(set_),
            trait=trait,
            shape=(columns, rows),
            grow_from=grow_from or (),
            plays=plays,
            seed=seed,
            workers=workers,
            on_progress=progress,
        )
    if not found.entries:
        raise InputError("these players won none of the levels that were tried. See why with 'bclone preview'.")
    written = write_catalogue(found, out, suffix)
    if as_json:
        levels = [{"file": file} | each.summary() for file, each in zip(written.levels, found.entries, strict=True)]
        about = {key: value for key, value in vars(found).items() if key != "entries"}
        return print_json(about | written._asdict() | {"levels": levels, "coverage": found.coverage})
    cells = {(each.column, each.row): f"{each.win_rate:.0%} {each.kind}" for each in found.entries}
    print_table(
        (trait, *found.column_labels),
        [(label, *(cells.get((x, y), "-") for x in range(columns))) for y, label in enumerate(found.row_labels)],
    )
    say()
    for warning in found.warnings:
        say(f"Warning: {warning}")
    if written.folder != out:
        say(f"{out} was not empty, so this catalogue has a folder of its own.")
    say(f"Wrote {len(cells)} levels to {written.folder}, which fill {found.coverage:.0%} of the grid.")
    say(f"{written.page} and {written.picture.name} show them, and {written.table.name} lists them.")
    fixed = [word for each in set_ or () for word in ("--set", each)]
    middle = written.levels[len(cells) // 2]
    return next_step("see who one of them suits", "audience", *agents, middle, *fixed, "--out", "audience.html")
