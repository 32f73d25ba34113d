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
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

_GAP = 3
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
#: The user's own Python files that this command was given. The next step needs them too.
supplied_code: list[str] = []


def say(text: str = "") -> None:
    print(_plain(text), flush=True)


def complain(text: str) -> None:
    print(_plain(text), file=sys.stderr)


def print_json(result: Mapping[str, Any]) -> None:
    # JSON has no NaN, which a statistic of too few runs can be.
    plain = json.loads(json.dumps(result, default=str), parse_constant=lambda _: None)
    print(json.dumps(plain), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], keys: int = 1) -> None:
    """So that no number is broken, columns that do not fit go into a further table, again beside the first `keys`."""
    console = Console(width=None if sys.stdout.isatty() else 140)
    lines = [[_plain(show(cell)) for cell in row] for row in (header, *rows)]
    columns = list(zip(*lines, strict=True))
    least = [min(max(map(cell_len, " ".join(each).split()), default=1), console.width // 3) for each in columns]
    for count, places in enumerate(_side_by_side(least, console.width, keys)):
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        wanted = [max(map(cell_len, columns[place])) for place in places]
        widths = _shared(console.width - _GAP * (len(places) - 1), [least[place] for place in places], wanted)
        for place, width in zip(places, widths, strict=True):
            table.add_column(Text(lines[0][place]), overflow="fold", width=width)
        for line in lines[1:]:
            table.add_row(*(Text(line[place]) for place in places))
        console.print(*[""] * (count > 0), table)


def _side_by_side(widths: list[int], room: int, keys: int) -> list[list[int]]:
    groups = [list(range(keys))]
    for place in range(keys, len(widths)):
        if len(groups[-1]) > keys and sum(widths[each] + _GAP for each in groups[-1]) + widths[place] > room:
            groups.append(list(range(keys)))
        groups[-1].append(place)
    return groups


def _shared(room: int, least: list[int], wanted: list[int]) -> list[int]:
    """The widest columns give way first."""
    for cap in range(room, 0, -1):
        if sum(widths := [max(min(want, cap), low) for low, want in zip(least, wanted, strict=True)]) <= room:
            return widths
    return least


def show(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 1000 else f"{value:,.0f}"
    return "" if value is None else str(value)


def span(interval: tuple[float, float] | None) -> str:
    return f"{show(interval[0])} to {show(interval[1])}" if interval else ""


def next_step(why: str, *command: object) -> None:
    say(f"\nNext, {why}:\n  {typed(*command)}")


def typed(*command: object) -> str:
    """A bclone command, quoted for this system's shell."""
    program = shlex.split(os.environ.get("BCLONE_COMMAND", "bclone"))
    words = [*program, *(word for file in supplied_code for word in ("--plugin", file)), *map(str, command)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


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
