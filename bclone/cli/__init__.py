"""The command line: a thin shell over the API. Commands import what they need when they run."""

import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from bclone.cli import (
    analysing,
    audience,
    board,
    cataloguing,
    clinic,
    cloning,
    designing,
    embedding,
    files,
    judging,
    playing,
    previewing,
    probing,
    research,
    styles,
)
from bclone.cli.advice import where_options_belong
from bclone.cli.output import complain, supplied_code
from bclone.cli.wildcards import expanded

app = typer.Typer(
    help="Clone a player: evolve an agent's named parameters until it plays like the recordings.",
    epilog="Start with: bclone demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _before_any_command(
    plugin: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE.py", help="Run this file first, to add your own models or games. Repeats."),
    ] = None,
) -> None:
    supplied_code[:] = map(str, plugin or ())
    for file in plugin or ():
        from bclone.core.contract.plugins import activate_file

        activate_file(file)


for command in (
    board.demo,
    clinic.studio,
    playing.levels,
    playing.params,
    board.route,
    playing.simulate,
    judging.compare,
    probing.probe,
    cloning.fit,
    probing.update,
    judging.evaluate,
    judging.check,
    styles.style,
    styles.types,
    analysing.rank,
    analysing.group,
    analysing.learning,
    clinic.report,
    clinic.coach,
    previewing.preview,
    audience.audience,
    designing.design,
    cataloguing.catalogue,
    designing.maze,
    designing.export,
    embedding.embed,
    board.calibrate,
    files.inspect,
    files.import_,
    files.sway,
    research.experiment,
    research.study,
    research.tune,
    research.fit_many,
):
    app.command(command.__name__.rstrip("_").replace("_", "-"))(command)


def main(arguments: list[str] | None = None) -> None:
    from bclone.traces.errors import InputError, InputWarning

    if arguments is None:
        _collect_garbage_seldom()
        # The matrices are small, and OpenBLAS's idle threads would spin on the cores that ours need.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows cannot carry every character.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    words = list(expanded(_plugins_first(sys.argv[1:] if arguments is None else arguments), app))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", InputWarning)
            warnings.showwarning = _once_each()
            app(words, prog_name="bclone")
    except InputError as error:
        complain(f"Error: {error}{where_options_belong(error, words, app)}")
        sys.exit(2)
    except OSError as error:
        complain(
            f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error.strerror or error}."
        )
        sys.exit(2)
    except Exception as error:
        from bclone.core.contract.plugins import describe, raised_in_plugin

        if not raised_in_plugin(error):
            raise
        complain(f"Error: your code raised {describe(error)}.")
        sys.exit(2)


def _collect_garbage_seldom() -> None:
    """Imports and compiling make many objects that live on, and searching them for cycles is time lost."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def _plugins_first(arguments: list[str]) -> list[str]:
    """`--plugin` belongs before the command, and people write it after it too."""
    first, rest, words = list[str](), list[str](), iter(arguments)
    for word in words:
        if word == "--plugin":
            first += [word, next(words, "")]
        else:
            (first if word.startswith("--plugin=") else rest).append(word)
    return first + rest


def _once_each() -> Callable[..., None]:
    """Shows a warning as a plain sentence, the first time only."""
    shown = set()

    def show(message: object, *_: object) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            complain(f"Warning: {message}")

    return show
