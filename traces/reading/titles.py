"""What a column's title says: its role, its unit and its plate."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from bclone.traces.reading.layouts import Layout, headerless
from bclone.traces.reading.table import Table
from bclone.traces.reading.units import any_unit, unit_named

CORNERS = ("tl", "tr", "bl", "br")
VOLTS = "V"

_TOP, _BOTTOM = "(?:top|front|upper|fore|t|f)", "(?:bottom|back|rear|lower|b|r)"
_LOAD = "(?:sensor|load|force|weight|cell)?"
_COP = "(?:cop|cp|cent(?:er|re)ofpressure)"


def _axis(prefixes: str, axis: str) -> str:
    return f"{prefixes}{axis}|{axis}{prefixes}"


def _corner(end: str, side: str) -> str:
    return f"{_LOAD}(?:{end}(?:{side}|{side[0]})|(?:{side}|{side[0]}){end}){_LOAD}"


#: Matched against a name in lower case, without its unit and without anything but letters and digits.
_PATTERNS = {
    "t": r"t|(?:\w*time(?:stamps?)?|elapsed|zeit|temps|tiempo|tempo|epoch|clock)(?:elapsed|sincestart\w*)?|timeelapsed",
    "trial": "(?:trial|run|episode|attempt)(?:id|no|nr|number|index)?",
    **{
        axis: _axis("(?:ball|marble|sphere|transform)?(?:local|world)?(?:pos|position|p|location)?", axis)
        for axis in "xyz"
    },
    **{f"tilt_{axis}": _axis("(?:board)?(?:tilt|lean)", axis) for axis in "xyz"},
    **{
        f"rot_{axis}": _axis("(?:board|platform|maze)?(?:local)?(?:rot|rotation|euler|eulerangles?|angle|r)", axis)
        for axis in "xyz"
    },
    "tl": _corner(_TOP, "left"),
    "tr": _corner(_TOP, "right"),
    "bl": _corner(_BOTTOM, "left"),
    "br": _corner(_BOTTOM, "right"),
    "load": "(?:total|sum)?(?:weight|load|mass)(?:total)?|total(?:force)?|sum",
    "cop_x": _axis(_COP, "(?:x|ml)") + "|cx|ax|ml|mediolateral",
    "cop_y": _axis(_COP, "(?:y|ap)") + "|cy|ay|ap|anteroposterior",
    "cop_z": _axis(_COP, "z") + "|cz",
    "fx": "fx|forcex",
    "fy": "fy|forcey",
    "fz": "fz|forcez|verticalforce",
    **{f"m{axis}": f"m{axis}|moment{axis}" for axis in "xyz"},
}
ROLES = tuple(_PATTERNS)
OF_A_PLATE = ROLES[ROLES.index("load") :]


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    #: Lower case, with underscores, and without the unit.
    name: str
    unit: str
    role: str | None = None
    #: What the file calls its plate, and how often its title came before on that one.
    plate: tuple[str, int] = ("", 0)


def titled_columns(table: Table) -> list[Column]:
    """By the header line that names the most roles, with units from the line beneath it."""
    width = table.values.shape[1]
    first = table.values[:, 0]
    # R writes row names with no header cell above them, and a date splits from its time at the space.
    counting = len(first) > 0 and first[0] in (0, 1) and (np.diff(first) == 1).all()
    row_names = 0 in table.texts or counting or (len(first) > 1 and first[0] == first[1] > 1e8)
    headers = [["", *cells] if row_names and len(cells) == width - 1 and cells[0] else cells for cells in table.headers]
    lines = [(cells + [""] * width)[:width] for cells in headers if len(cells) >= min(width, 2)]
    # Qualisys may leave the sample and the time out of its titles or its rows alone.
    if not lines or (table.layout.titles and len(list(filter(None, headers[0]))) != width):
        table.layout, titles = headerless(table.values, table.layout)
        lines = [titles] if titles else []
    if not lines:
        return [Column(index, f"column {index + 1}", "", "") for index in range(width)]
    best = max(range(len(lines)), key=lambda at: len({role_of(cell) for cell in lines[at]} - {None}))
    best = len(lines) - 1 if table.layout.header else best
    # pandas saves a title that comes again as Fz.1.
    lines[best] = [base if (base := re.sub(r"\.\d+\b", "", title)) in lines[best] else title for title in lines[best]]
    table.how["header"] = ", ".join(filter(None, lines[best]))
    columns, devices, seen = [], _devices(table, lines[best]), Counter[tuple[str, str]]()
    roles = _roles(table.layout, [_split_title(title)[0] for title in lines[best]])
    for index, (title, (role, plate)) in enumerate(zip(lines[best], roles, strict=True)):
        name, unit = _split_title(title)
        cells = [line[index] for line in lines[:best]]
        beneath = next(filter(None, map(any_unit, cells)), VOLTS if VOLTS in cells else "")
        if (device := devices[index]) is None and role in OF_A_PLATE:
            role = None
        plate = device or plate
        columns.append(
            Column(index, title or f"column {index + 1}", name, unit or beneath, role, (plate, seen[plate, name]))
        )
        seen[plate, name] += 1
    return columns


def _devices(table: Table, titles: list[str]) -> list[str | None]:
    """Each column's plate, or None for another device. A name stands over its first column only."""
    names: list[str | None] = []
    for cell, title in zip(table.devices + [""] * len(titles), titles, strict=False):
        match = re.fullmatch(table.layout.devices, cell.strip()[:200], re.IGNORECASE)
        if match and cell.strip() and not title.lower().startswith(match[2].lower()):
            return [""] * len(titles)  # The columns have been moved from under their names.
        names.append((match and match[1]) if cell.strip() else names[-1] if names else "")
    return names if any(names) else [""] * len(names)


def _roles(layout: Layout, names: list[str]) -> list[tuple[str | None, str]]:
    """Each with what the name says of its plate. The usual names serve for the roles that the layout leaves free."""
    own = {
        name: (role, "".join(match.groups("")))
        for role, pattern in reversed(list(layout.channels.items()))
        for name in names
        if (match := re.fullmatch(pattern, name.replace("_", "")))
    }
    taken = {role for role, _ in own.values()}
    return [own.get(name) or (None if _role(name) in taken else _role(name), "") for name in names]


def _split_title(title: str) -> tuple[str, str]:
    """`CoP X (cm)`, `copX_cm` and `cop x [cm]` all give ('cop_x', 'cm')."""
    bracket = re.search(r"[(\[](.*?)[)\]]", title)
    rest = title.replace(bracket[0], " ") if bracket else title
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", rest).lower())
    if bracket and not any_unit(bracket[1]) and bracket[1].lower() in ("x", "y", "z", "raw", "counts", "adc"):
        words.append(bracket[1].lower())
    unit = (any_unit(bracket[1]) if bracket else None) or ""
    if not unit and words and (last := any_unit(words[-1])):
        if len(words) > 1:
            words, unit = words[: -2 if words[-2] == "in" and len(words) > 2 else -1], last
        elif unit_named("t", last):
            words, unit = ["t"], last
    return "_".join(words), unit


def _role(name: str) -> str | None:
    plain = name.replace("_", "")
    # A frame's duration is no clock.
    if re.search("delta|frametime|reaction", plain):
        return None
    return next((role for role, pattern in _PATTERNS.items() if re.fullmatch(pattern, plain)), None)


def role_of(title: str) -> str | None:
    return _role(_split_title(title)[0])
