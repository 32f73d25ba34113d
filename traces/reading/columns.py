"""Which column is what."""

import re
from collections.abc import Iterable
from copy import copy
from dataclasses import replace

import numpy as np

from bclone.traces.errors import unknown
from bclone.traces.reading.questions import Answer, Question
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.reading.table import Rows, Table
from bclone.traces.reading.titles import OF_A_PLATE, ROLES, VOLTS, Column, role_of, titled_columns
from bclone.traces.reading.units import unit_named, unit_question
from bclone.traces.trace import Floats

_ENOUGH_FOR_A_PLATE = ({"cop_x", "cop_y"}, {"cop_x", "cop_z"}, {"fz", "mx", "my"})


class Columns:
    """A table's columns by role."""

    def __init__(self, table: Table, settings: ImportSettings) -> None:
        self._table, self._settings = table, settings
        self.all = titled_columns(table)
        table.signature = f"{table.layout.name}: {[column.title for column in self.all]}"
        found: dict[str, list[Column]] = {}
        for column in self.all:
            if column.role and column.index not in table.labels:
                found.setdefault(column.role, []).append(column)
        self._by_role = found | self._assigned(found)

    def plates(self) -> list["Columns"]:
        """The columns of each force plate, in the file's order."""
        groups: dict[tuple[str, int], dict[str, list[Column]]] = {}
        pairs = ((column, role) for role in OF_A_PLATE for column in self._by_role.get(role, []))
        for column, role in sorted(pairs, key=lambda pair: pair[0].index):
            groups.setdefault(column.plate, {}).setdefault(role, []).append(column)
        whole = {key: roles for key, roles in groups.items() if any(each <= set(roles) for each in _ENOUGH_FOR_A_PLATE)}
        # A sum of plates that the file brings along is no further plate.
        single = [roles for (name, _), roles in whole.items() if not name.lower().startswith("combined")]
        return [self._narrowed(roles) for roles in single or whole.values()]

    def _narrowed(self, by_role: dict[str, list[Column]]) -> "Columns":
        narrow = copy(self)
        narrow._by_role = by_role
        return narrow

    def whereabouts(self) -> str:
        """Of one of `plates`."""
        own = [column for each in self._by_role.values() for column in each]
        span = f"columns {own[0].index + 1} to {max(column.index for column in own) + 1}"
        return f"{own[0].plate[0]}, {span}" if self._table.devices and own[0].plate[0] else span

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
            answers = [Answer(f"Column {c.index + 1}", {"columns": f"{role}={self._handle(c)}"}) for c in candidates]
            raise self._table.unclear(
                f"both '{first.title}' and '{others[0].title}' could be {role}.",
                Question(f"column {role}", f"Which column is {role}?", answers),
            )
        return exact[0] if exact else first

    def _handle(self, column: Column) -> str:
        """Its title, if that names it alone and is safe to type in a shell, and else its number."""
        fits = re.fullmatch(r"\w[\w .()\[\]-]*", column.title) and self._lookup(column.title).index == column.index
        return column.title if fits else str(column.index + 1)

    def assigning(self, roles: Iterable[str], columns: Iterable[Column]) -> str:
        """As `--columns` takes it."""
        return ",".join(f"{role}={self._handle(column)}" for role, column in zip(roles, columns, strict=True))

    def peek(self, role: str) -> Floats:
        """Its numbers, for a look that does not count as using them."""
        return self._table.values[:, self._by_role[role][0].index]

    def numbers(self, role: str) -> Floats:
        column = self[role]
        if column.index in self._table.texts:
            line, text = self._table.texts[column.index]
            raise self._table.error(f"'{text}' in column '{column.title}' is not a number. Mend or clear it.", line)
        self._table.how.setdefault(role, f"column '{column.title}'")
        return self._table.values[:, column.index]

    def given(self, quantity: str) -> str | None:
        return self._settings.unit_of(quantity)

    def unit(self, quantity: str, *roles: str) -> str | None:
        """What the user says, or else the header, the preamble or the layout."""
        if given := self.given(quantity):
            return given
        labels = {unit_named(quantity, self[role].unit) for role in roles} - {None}
        odd = [self[role].title for role in roles if re.search(r"[(\[]\s*\S", self[role].title)]
        odd += [f"{self[role].title}, {self[role].unit}" for role in roles if self[role].unit == VOLTS]
        if len(labels) > 1:
            raise self._table.unclear(f"the columns {', '.join(roles)} have different units.", unit_question(quantity))
        if odd and not labels and quantity in ("load", "moment", "cop"):
            cause = f"the unit of '{odd[0]}' is none that bclone knows, so the file may need converting."
            raise self._table.unclear(cause, unit_question(quantity))
        usual = self._table.stated.get(quantity) or self._table.layout.units.get(quantity)
        return labels.pop() if labels else usual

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
            pairs = [
                (part, replace(column, plate=("", parts[: column.index].count(part))))
                for part, column in zip(parts, self.all, strict=True)
                if part not in ("-", "")
            ]
        else:
            pairs = [(role, self._lookup(name.strip())) for role, _, name in (part.partition("=") for part in parts)]
        if len({column for _, column in pairs}) < len(pairs):
            raise self._table.error("--columns gives one column two roles.")
        assigned: dict[str, list[Column]] = {}
        for text, column in pairs:
            if not (role := role_of(text)):
                raise unknown("role of a column", text, ROLES)
            assigned.setdefault(role, []).append(column)
        taken = {column.index for _, column in pairs}
        # Naming a plate's columns chooses that plate.
        plate = next((each[0].plate for role, each in assigned.items() if role in OF_A_PLATE and found), None)
        for role in list(found):
            others = [column for column in found.pop(role) if column.index not in taken]
            if kept := [column for column in others if plate in (None, column.plate) or role not in OF_A_PLATE]:
                found[role] = kept
        if plate:
            return {role: [replace(column, plate=plate) for column in each] for role, each in assigned.items()}
        return assigned


def _distinct(values: Floats) -> int:
    return len(np.unique(values[np.isfinite(values)]))
