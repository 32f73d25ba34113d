"""Printing. Text is never read as markup and loses its control characters, so a user's words stay words."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def say(text: str = "") -> None:
    print(_plain(text), flush=True)


def complain(text: str) -> None:
    print(_plain(text), file=sys.stderr)


def print_json(result: Mapping[str, Any]) -> None:
    # JSON has no NaN, which a statistic of too few runs can be.
    plain = json.loads(json.dumps(result, default=str), parse_constant=lambda _: None)
    print(json.dumps(plain), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name in header:
        table.add_column(Text(name), overflow="fold")
    for row in rows:
        table.add_row(*(Text(_plain(show(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 140).print(table)


def show(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 1000 else f"{value:,.0f}"
    return "" if value is None else str(value)


def next_step(why: str, *command: object) -> None:
    words = ["bclone", *map(str, command)]
    say(f"\nNext, {why}:\n  {subprocess.list2cmdline(words) if os.name == 'nt' else shlex.join(words)}")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Gives a function that takes what is being done and the share that is finished."""
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("starting (the first run also compiles)", total=1)
        yield lambda doing, done: bar.update(task, description=_plain(doing), completed=min(done, 0.999))


def _plain(text: str) -> str:
    return _CONTROL.sub("?", text)
