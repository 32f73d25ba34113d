"""Commands for the files that clinics and labs have."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from bclone.cli.options import Json, Seed, SkipBad
from bclone.cli.output import complain, next_step, print_json, print_table, say
from bclone.cli.reading_options import GAME, TABLE, with_reading_options
from bclone.traces.errors import InputError

if TYPE_CHECKING:
    from bclone.traces.reader import Reading
    from bclone.traces.reading.settings import ImportSettings


Files = Annotated[list[Path], Argument(metavar="FILE...", help="Files, or folders of them.")]
Plot = Annotated[Path | None, Option(metavar="PNG", help="Draw it.")]

_MOST_LABELLED = 40
_GYM = "Episodes of a Gymnasium game"
_KINDS = {"ball": "a ball's path", "board": "a balance log", "events": "events", "table": "a table of another game"}


@with_reading_options(*TABLE, *GAME)
def inspect(
    file: Annotated[Path, Argument(help="A recording.")],
    plot: Plot = None,
    *,
    chosen: "ImportSettings",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Say how a file is read, and what is left out."""
    from bclone.traces.folders import files_in

    if file.is_dir():
        raise InputError(f"inspect takes one file, such as {files_in(file)[0]}.", file)
    reading = _inspect(file, chosen)
    if plot:
        from bclone.core.display.figures import save_figure
        from bclone.games.balance.log_pictures import reading_figure

        save_figure(reading_figure(reading), plot)
    labels = [key for key in ("player", "level", "attempt", "outcome") if reading.labelled and key in reading.how]
    found: list[dict[str, Any]] = [
        {"samples": len(each), "seconds": each.seconds, "start": float(each.t[0]), "columns": list(each.columns)}
        | {key: each.meta.get(key) for key in labels}
        for each in reading.recordings
    ]
    if as_json:
        return print_json({"kind": reading.kind, "how": reading.how, "recordings": found, "warnings": reading.warnings})
    say(f"{file} holds {_KINDS[reading.kind]}.\n")
    print_table(("read", "as"), reading.how.items())
    say()
    rows = [
        (n, *map(each.get, labels), each["samples"], each["start"], each["seconds"], ", ".join(each["columns"]))
        for n, each in enumerate(found, 1)
    ]
    shown = rows[:_MOST_LABELLED] if labels else rows
    print_table(("recording", *labels, "samples", "from, s", "seconds", "columns"), shown)
    if len(shown) < len(rows):
        say(f"... and {len(rows) - len(shown):,} more.")
    say(
        "\n".join(["", *(f"Warning: {warning}" for warning in reading.warnings or [])])
        if reading.warnings
        else "\nNothing was left out."
    )
    if reading.kind == "board":
        return next_step("measure the sway, with the same options", "sway", file)
    return next_step("convert it, with the same options", "import", file, "--out", "runs")


@with_reading_options(*TABLE, *GAME)
def import_(
    files: Files,
    out: Annotated[Path, Option(help="A folder for the traces.")],
    save_settings: Annotated[Path | None, Option(metavar="FILE", help="Keep these options, for --settings.")] = None,
    skip_bad: SkipBad = False,
    domain: Annotated[
        str | None, Option(help="A Gymnasium id, for a table of episodes or a Minari data set.", rich_help_panel=_GYM)
    ] = None,
    observations: Annotated[
        str | None, Option(help="The columns of the observation in order, with commas.", rich_help_panel=_GYM)
    ] = None,
    conditions: Annotated[
        str | None,
        Option(help="The columns that are the environment's keywords; by default all such.", rich_help_panel=_GYM),
    ] = None,
    by: Annotated[
        str | None,
        Option(help="A folder for each value of these columns, as in group,person. By default, for each player."),
    ] = None,
    *,
    chosen: "ImportSettings",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Convert recordings to bclone's own traces."""
    from bclone.cli.importing import import_episodes, import_files
    from bclone.traces.files import check_writable

    check_writable(out / "run")
    if observations or conditions or domain not in (None, "balance", "tracking"):
        if not domain or save_settings or skip_bad or chosen != type(chosen)():
            raise InputError("episodes need --domain, and take only --observations, --conditions and --by beside it.")
        columns = {"observations": observations, "conditions": conditions, "by": by}
        return import_episodes(files, domain, columns, out, as_json)
    if save_settings:
        check_writable(save_settings)
        if save_settings.exists():
            raise InputError("this file exists, so it is left alone. Give --save-settings a new name.", save_settings)
    chosen = replace(chosen, by=by or chosen.by)
    import_files(files, chosen, domain, out, skip_bad, as_json)
    if save_settings:
        level, levels = (
            str(Path(each).resolve()) if each and Path(each).exists() else each
            for each in (chosen.level, chosen.levels)
        )
        replace(chosen, level=level, levels=levels).save(save_settings)
    return None


@with_reading_options(*TABLE)
def sway(
    files: Files,
    raw: Annotated[bool, Option("--raw", help="No resampling and no filter.")] = False,
    start: Annotated[
        float | None, Option("--from", metavar="S", help="Seconds, on the clock that inspect shows.")
    ] = None,
    end: Annotated[float | None, Option("--to", metavar="S")] = None,
    smoothness: Annotated[bool, Option("--smoothness", help="Add SPARC. The span must hold one weight shift.")] = False,
    csv: Annotated[Path | None, Option("--csv", "--out", metavar="CSV", help="Write the measures as a table.")] = None,
    plot: Plot = None,
    skip_bad: SkipBad = False,
    *,
    chosen: "ImportSettings",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Measure balance from a board's or a force plate's log."""
    from bclone.cli.swaying import measure_files, print_measures, write_outputs

    if smoothness and (start is None or end is None):
        raise InputError("smoothness has a meaning for one weight shift only. Mark one with --from and --to.")
    measured, warnings = measure_files(files, chosen, skip_bad, raw=raw, start=start, end=end, smoothness=smoothness)
    write_outputs(measured, csv, plot)
    if as_json:
        return print_json({"recordings": [each.row for each in measured], "warnings": warnings})
    print_measures(measured)
    for warning in warnings:
        complain(f"Warning: {warning}")
    say("\nThese describe the recording. They are no diagnosis, and norms for quiet standing do not apply to play.")
    return next_step("see how a file was read, with the same options", "inspect", measured[0].path)


def _inspect(file: Path, settings: "ImportSettings") -> "Reading":
    from bclone.games.balance.importing import inspect as inspect_file

    return inspect_file(file, settings)
