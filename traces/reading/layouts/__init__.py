"""How makers' programs lay out their exports. Each module here has one `LAYOUT`, and is found without being listed.

Patterns ignore case. Those for a file's start see it without quotes and empty lines, and with one space for each run
of separators, so that they hold however a spreadsheet has saved it since.
"""

import pkgutil
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import NamedTuple

from bclone.traces.trace import Floats

_LONGEST_LINE = 4000
_STATED_BY_ANY = {"samples": r"^\W*(?:(?:no.of.|number.of.)?samples|nrows|total exported frames)[^\w\n]+(\d{1,9})\b"}


@dataclass(frozen=True)
class Layout:
    """How one maker's software lays out its exports.

    Attributes:
        mark: A pattern that the start of only such a file has.
        header: One for the start of the line that names the columns.
        until: One for the title of a further table, at which this one ends.
        titles: For a file with no header: the titles for these numbers, if they are that maker's.
        channels: By role, a pattern for the letters and digits of a column's title, before the usual names.
            What its groups match tells plates apart. A title that comes again begins a further plate.
        devices: A pattern for the cells above the header that begin a plate's columns. Its groups are the plate's name
            and the first letter of the title beneath.
        frames: The titles of two columns that count frames, and samples within a frame, in place of a time.
        stated: For `rate`, `samples`, the sensor's `depth` and the units of quantities, a pattern whose group finds
            them in the file's start.
        units: Those that hold where the file names none.
        axes: Those that usually point right and forward, if it is known which way the third points.
        laboratory: Whether positions count from an origin that all plates share, and not from each plate's centre.
        to_export: What to do if the file has no centre of pressure.
    """

    name: str
    mark: str = ""
    header: str = ""
    until: str = ""
    titles: Callable[[Floats], list[str] | None] | None = None
    channels: Mapping[str, str] = field(default_factory=dict)
    devices: str = ""
    frames: tuple[str, str] | None = None
    stated: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    axes: str | None = None
    laboratory: bool = False
    to_export: str = ""


PLAIN = Layout("A table of numbers")


class Recognised(NamedTuple):
    layout: Layout
    #: The index of the header's line, if the layout says how to find it.
    header: int | None
    stated: dict[str, str]


@cache
def layouts() -> list[Layout]:
    return [import_module(f"{__name__}.{module.name}").LAYOUT for module in pkgutil.iter_modules(__path__)]


def recognise(lines: list[str]) -> Recognised:
    """From the start of a file."""
    plain = [_plain(line) for line in lines]
    start = "\n".join(filter(None, plain))
    for layout in layouts():
        if not (layout.mark and re.search(layout.mark, start, re.MULTILINE)):
            continue
        header = next((at for at, line in enumerate(plain) if layout.header and re.match(layout.header, line)), None)
        if header is not None or not layout.header:
            return Recognised(layout, header, _stated(layout, start))
    return Recognised(PLAIN, None, _stated(PLAIN, start))


def _stated(layout: Layout, start: str) -> dict[str, str]:
    found = {name: re.search(each, start, re.MULTILINE) for name, each in {**_STATED_BY_ANY, **layout.stated}.items()}
    return {name: match[1] for name, match in found.items() if match}


def headerless(values: Floats, known: Layout) -> tuple[Layout, list[str] | None]:
    """A layout that has a mark is never told from the numbers alone."""
    possible = [known] if known.titles else [layout for layout in layouts() if not layout.mark]
    found = ((layout, layout.titles(values)) for layout in possible if layout.titles and len(values) > 1)
    return next((each for each in found if each[1]), (PLAIN, None))


def _plain(line: str) -> str:
    decimals = re.sub(r"(?<=\d),(?=\d)", ".", line[:_LONGEST_LINE].lower())
    return re.sub(r"""[\s,;|"']+""", " ", decimals).strip()
