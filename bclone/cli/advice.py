"""Only `import` takes every option about reading a file. Other commands send their user there."""

import re
from typing import Any

import typer

from bclone.cli.output import typed
from bclone.traces.errors import InputError

_OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]+")


def where_options_belong(error: InputError, words: list[str], app: typer.Typer) -> str:
    """A further line, if the error suggests an option that the command in `words` does not take."""
    group: Any = typer.main.get_command(app)
    name = next((word for word in words if word in group.commands), None)
    if not (name and error.file) or "bclone import" in error.problem:
        return ""
    taken, for_import = ({flag for each in group.commands[n].params for flag in each.opts} for n in (name, "import"))
    if not (others := [flag for flag in dict.fromkeys(_OPTION.findall(error.problem)) if flag in for_import - taken]):
        return ""
    source = error.file
    if others == ["--skip-bad"]:
        source = next((word for word in words if word and str(error.file).startswith(word.rstrip("/\\"))), source)
    level = words[words.index("--level") :][:2] if "--level" in words else []
    return (
        f"\n{name} does not take {' or '.join(others)}. Add that to this command, and use the files that it writes:"
        f"\n  {typed('import', source, *level, '--out', 'imported')}"
    )
