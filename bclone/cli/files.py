"""Commands for the files that clinics and labs have."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from bclone.cli.options import Json, Seed, SkipBad
from bclone.cli.output import complain, next_step, print_json, print_table, say
from bclone.traces.errors import InputError

if TYPE_CHECKING:
    from bclone.traces.reading.reader import Reading
    from bclone.traces.reading.settings import ImportSettings


def _reading_option(help_text: str, metavar: str | None = None) -> Any:
    return Option(help=help_text, metavar=metavar, rich_help_panel="How to read the file")


Files = Annotated[list[Path], Argument(metavar="FILE...", help="Files, or folders of them.")]
Plot = Annotated[Path | None, Option(metavar="PNG", help="Draw it.")]
SettingsFile = Annotated[Path | None, _reading_option("Saved settings. Options override them.", "FILE")]
Columns = Annotated[
    str | None, _reading_option("Each column's role in order, as t,tl,tr,bl,br, or pairs, as tl=Sensor1.")
]
Units = Annotated[str | None, _reading_option("Such as t=ms,cop=cm,load=N,tilt=deg.")]
Rate = Annotated[float | None, _reading_option("Rows a second, if there is no time column.")]
Decimal = Annotated[str | None, _reading_option("The decimal mark, '.' or ','.")]
Axes = Annotated[str | None, _reading_option("The file's axes that point right and forward, as x,z or -x,-y.")]
Origin = Annotated[str | None, _reading_option("The board's centre in the file's coordinates.", "A,B")]
Scale = Annotated[float | None, _reading_option("Metres in one of the file's units.")]
TiltAxes = Annotated[str | None, _reading_option("The columns that roll the ball right and forward, as -rot_z,rot_x.")]
MaxTilt = Annotated[float | None, _reading_option("Degrees at full tilt; by default the level's.")]
Level = Annotated[str | None, _reading_option("The level's name or file.")]

_KINDS = {"ball": "a ball's path", "board": "a balance log", "events": "events", "table": "a table of another game"}


def inspect(
    file: Annotated[Path, Argument(help="A recording.")],
    plot: Plot = None,
    settings: SettingsFile = None,
    columns: Columns = None,
    units: Units = None,
    rate: Rate = None,
    decimal: Decimal = None,
    axes: Axes = None,
    origin: Origin = None,
    scale: Scale = None,
    tilt_axes: TiltAxes = None,
    max_tilt: MaxTilt = None,
    level: Level = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Say how a file is read, and what is left out."""
    from bclone.traces.storage import files_in

    chosen = _settings(settings, columns, units, rate, decimal, axes, origin, scale, tilt_axes, max_tilt, level)
    if file.is_dir():
        raise InputError(f"inspect takes one file, such as {files_in(file)[0]}.", file)
    reading = _inspect(file, chosen)
    if plot:
        from bclone.domains.balance.log_pictures import reading_figure
        from bclone.figures import save_figure

        save_figure(reading_figure(reading), plot)
    found: list[dict[str, Any]] = [
        {"samples": len(each), "seconds": each.seconds, "start": float(each.t[0]), "columns": list(each.columns)}
        for each in reading.recordings
    ]
    if as_json:
        return print_json({"kind": reading.kind, "how": reading.how, "recordings": found, "warnings": reading.warnings})
    say(f"{file} holds {_KINDS[reading.kind]}.\n")
    print_table(("read", "as"), reading.how.items())
    say()
    rows = [
        (n, each["samples"], each["start"], each["seconds"], ", ".join(each["columns"]))
        for n, each in enumerate(found, 1)
    ]
    print_table(("recording", "samples", "from, s", "seconds", "columns"), rows)
    say(
        "\n".join(["", *(f"Warning: {warning}" for warning in reading.warnings or [])])
        if reading.warnings
        else "\nNothing was left out."
    )
    if reading.kind == "board":
        return next_step("measure the sway, with the same options", "sway", file)
    return next_step("convert it, with the same options", "import", file, "--out", "runs")


def import_(
    files: Files,
    out: Annotated[Path, Option(help="A folder for the traces.")],
    save_settings: Annotated[Path | None, Option(metavar="FILE", help="Keep these options, for --settings.")] = None,
    skip_bad: SkipBad = False,
    settings: SettingsFile = None,
    columns: Columns = None,
    units: Units = None,
    rate: Rate = None,
    decimal: Decimal = None,
    axes: Axes = None,
    origin: Origin = None,
    scale: Scale = None,
    tilt_axes: TiltAxes = None,
    max_tilt: MaxTilt = None,
    level: Level = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Convert recordings to bclone's own traces."""
    from bclone.traces.files import check_writable
    from bclone.traces.storage import read_each, save

    chosen = _settings(settings, columns, units, rate, decimal, axes, origin, scale, tilt_axes, max_tilt, level)
    check_writable(out / "run")
    if save_settings:
        check_writable(save_settings)
        if save_settings.exists():
            raise InputError("this file exists, so it is left alone. Give --save-settings a new name.", save_settings)
    readings, warnings = read_each(files, lambda file: _inspect(file, chosen), skip_bad)
    written = save([recording for reading in readings for recording in reading.recordings], out)
    if save_settings:
        portable = str(Path(chosen.level).resolve()) if chosen.level and Path(chosen.level).is_file() else chosen.level
        replace(chosen, level=portable).save(save_settings)
    sources = [reading.path for reading in readings for _ in reading.recordings]
    if as_json:
        return print_json({"files": written, "sources": sources, "warnings": warnings})
    print_table(("from", "wrote"), zip(sources, written, strict=True))
    for warning in warnings:
        complain(f"Warning: {warning}")
    if all(reading.kind == "board" for reading in readings):
        return next_step("measure the sway", "sway", out)
    return next_step("clone the player", "fit", out, "--out", "clone.json")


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
    settings: SettingsFile = None,
    columns: Columns = None,
    units: Units = None,
    rate: Rate = None,
    decimal: Decimal = None,
    axes: Axes = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Measure balance from a board's or a force plate's log."""
    from bclone.cli.swaying import measure_files, print_measures, write_outputs

    if smoothness and (start is None or end is None):
        raise InputError("smoothness has a meaning for one weight shift only. Mark one with --from and --to.")
    chosen = _settings(settings, columns, units, rate, decimal, axes)
    measured, warnings = measure_files(files, chosen, skip_bad, raw=raw, start=start, end=end, smoothness=smoothness)
    write_outputs(measured, csv, plot)
    if as_json:
        return print_json({"recordings": [each.row for each in measured], "warnings": warnings})
    print_measures(measured)
    for warning in warnings:
        complain(f"Warning: {warning}")
    say("\nThese describe the recording. They are no diagnosis, and norms for quiet standing do not apply to play.")
    return next_step("see how a file was read", "inspect", measured[0].path)


def _settings(file: Path | None, *options: Any) -> "ImportSettings":
    """`options` are in the order of the settings' fields."""
    from bclone.traces.reading.settings import ImportSettings

    given = {name: value for name, value in vars(ImportSettings(*options)).items() if value is not None}
    return replace(ImportSettings.load(file) if file else ImportSettings(), **given)


def _inspect(file: Path, settings: "ImportSettings") -> "Reading":
    from bclone.domains.balance.importing import inspect as inspect_file

    return inspect_file(file, settings)
