"""Commands for researchers."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bclone.cli.options import Json, Seed
from bclone.cli.output import next_step, print_json, print_table, progress_bar, say


def experiment(
    name: Annotated[str | None, Argument(help="Leave it out to list them.")] = None,
    quick: Annotated[bool, Option("--quick", help="A small form that takes seconds.")] = False,
    data: Annotated[Path | None, Option(envvar="BCLONE_DATA", help="The folder of public data sets.")] = None,
    out: Annotated[Path | None, Option(help="A folder for the results.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Run an experiment or a benchmark."""
    # Found by name: experiments stand above this package, which must not import them.
    catalogue = import_module("bclone.experiments.catalogue")
    if name is None:
        summaries = catalogue.summaries()
        if as_json:
            return print_json({"experiments": list(summaries)})
        print_table(("name", "question"), summaries.items())
        return next_step("run one", "experiment", next(iter(summaries)), "--quick")
    with progress_bar() as progress:
        result = catalogue.run(name, quick, seed, data, out, progress)
    if as_json:
        return print_json(result._asdict())
    print_table(list(result.rows[0]), (row.values() for row in result.rows))
    say()
    print_table(("summary", ""), result.summary.items())
    return say(f"\nWrote the results to {out}." if out else "\nNext, add --out FOLDER to keep the results.")
