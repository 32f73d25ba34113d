"""Which column is what."""

import re
from dataclasses import dataclass

import numpy as np

from bclone.traces.errors import unknown
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.reading.table import Rows, Table
from bclone.traces.reading.units import UNITS, any_unit, unit_named
from bclone.traces.trace import Floats

CORNERS = ("tl", "tr", "bl", "br")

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
    "fz": "fz|forcez|verticalforce",
    "mx": "mx|momentx",
    "my": "my|momenty",
}
ROLES = tuple(_PATTERNS)


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    #: Lower case, with underscores, and without the unit.
    name: str
    unit: str


class Columns:
    """A table's columns by role."""

    def __init__(self, table: Table, settings: ImportSettings) -> None:
        self._table, self._settings = table, settings
        self.all = _named(table)
        found: dict[str, list[Column]] = {}
        for column in self.all:
            if role := _role(column.name):
                found.setdefault(role, []).append(column)
        self._by_role = found | self._assigned(found)

    def __contains__(self, role: str) -> bool:
        return any(np.isfinite(self._table.values[:, c.index]).any() for c in self._by_role.get(role, []))

    def named(self, role: str) -> bool:
        """Whether the header has it, with or without numbers beneath."""
        return role in self._by_role

    def has(self, *roles: str) -> bool:
        return all(role in self for role in roles)

    def __getitem__(self, role: str) -> Column:
        first, *others = candidates = self._by_role[role]
        if role == "t" and others:
            # Loggers often keep a coarse clock beside a fine one.
            return max(candidates, key=lambda c: (_distinct(self._table.values[:5000, c.index]), c.name == "t"))
        exact = [column for column in candidates if column.name == role]
        if others and len(exact) != 1:
            problem = f"both '{first.title}' and '{others[0].title}' could be {role}."
            raise self._table.error(f'{problem} Choose with --columns "{role}={first.title}".')
        return exact[0] if exact else first

    def numbers(self, role: str) -> Floats:
        column = self[role]
        if column.index in self._table.texts:
            line, text = self._table.texts[column.index]
            raise self._table.error(f"'{text}' in column '{column.title}' is not a number. Mend or clear it.", line)
        self._table.how.setdefault(role, f"column '{column.title}'")
        return self._table.values[:, column.index]

    def unit(self, quantity: str, *roles: str) -> str | None:
        """What the user says, or else what the header does."""
        labels = {unit_named(quantity, self[role].unit) for role in roles} - {None}
        if (given := self._settings.unit_of(quantity)) or not labels:
            odd = [self[role].title for role in roles if re.search(r"[(\[]\s*\S", self[role].title)]
            if not given and odd and quantity in ("load", "moment", "cop"):
                known = ", ".join(UNITS[quantity])
                raise self._table.error(
                    f"the unit of '{odd[0]}' is none of {known}. Convert it, or give --units {quantity}=UNIT."
                )
            return given
        if len(labels) > 1:
            raise self._table.error(
                f"the columns {', '.join(roles)} have different units. Give --units {quantity}=UNIT."
            )
        return labels.pop()

    def complete_rows(self, *roles: str) -> Rows:
        """Those with a usable number in each of these columns."""
        bad = np.zeros(len(self._table.values), bool)
        for role in roles:
            bad |= ~(np.abs(self.numbers(role)) < 1e100)
        return self._table.drop(np.arange(len(bad)), bad, "with a missing, NaN or infinite value")

    def find(self, name: str) -> str:
        """Give the column with this role, title or number a role of its own, and return that."""
        if name not in self._by_role:
            self._by_role[name] = [self._lookup(name)]
        return name

    def _lookup(self, name: str) -> Column:
        for column in self.all:
            if name.lower() in (column.title.lower(), column.name, str(column.index + 1)):
                return column
        raise unknown("column", name, [column.title for column in self.all], self._table.path)

    def _assigned(self, found: dict[str, list[Column]]) -> dict[str, list[Column]]:
        parts = [part.strip() for part in self._settings.columns.split(",")] if self._settings.columns else []
        if parts and not any("=" in part for part in parts):
            if len(parts) != len(self.all):
                raise self._table.error(
                    f"--columns names {len(parts)} columns, and there are {len(self.all)}. Use - to skip one."
                )
            found.clear()
            pairs = [(part, column) for part, column in zip(parts, self.all, strict=True) if part not in ("-", "")]
        else:
            pairs = [(role, self._lookup(name.strip())) for role, _, name in (part.partition("=") for part in parts)]
        if len({column for _, column in pairs}) < len(pairs):
            raise self._table.error("--columns gives one column two roles.")
        assigned: dict[str, list[Column]] = {}
        for text, column in pairs:
            if not (role := _role(_split_title(text)[0])):
                raise unknown("role of a column", text, ROLES)
            assigned.setdefault(role, []).append(column)
        for role in list(found):
            found[role] = [column for column in found[role] if column not in dict(pairs).values()]
            if not found[role]:
                del found[role]
        return assigned


def _named(table: Table) -> list[Column]:
    """By the header line that names the most roles, with units from the line beneath it."""
    width = table.values.shape[1]
    first = table.values[:, 0]
    # R writes row names with no header cell above them, and a date splits from its time at the space.
    counting = len(first) > 0 and first[0] in (0, 1) and (np.diff(first) == 1).all()
    row_names = 0 in table.texts or counting or (len(first) > 1 and first[0] == first[1] > 1e8)
    headers = [["", *cells] if row_names and len(cells) == width - 1 and cells[0] else cells for cells in table.headers]
    lines = [(cells + [""] * width)[:width] for cells in headers if len(cells) >= min(width, 2)]
    if not lines:
        return [Column(index, f"column {index + 1}", "", "") for index in range(width)]
    best = max(range(len(lines)), key=lambda at: len({_role(_split_title(cell)[0]) for cell in lines[at]} - {None}))
    table.how["header"] = ", ".join(filter(None, lines[best]))
    columns = []
    for index, title in enumerate(lines[best]):
        name, unit = _split_title(title)
        beneath = next(filter(None, (any_unit(line[index]) for line in lines[:best])), "")
        columns.append(Column(index, title or f"column {index + 1}", name, unit or beneath))
    return columns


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


def _distinct(values: Floats) -> int:
    return len(np.unique(values[np.isfinite(values)]))
