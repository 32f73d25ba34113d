"""What a user can say about a file, where the file itself is unclear."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from bclone.traces.errors import InputError, check_version, unknown
from bclone.traces.files import read_text, write_whole
from bclone.traces.reading.units import UNITS, unit_named
from bclone.traces.syntax import format_either, parse_either

FORMAT = 1


@dataclass(frozen=True)
class ImportSettings:
    """Each is written as on the command line.

    Attributes:
        columns: Every column's role in order, with `-` to skip one, or pairs such as `tl=Sensor 1`.
        units: Pairs such as `t=ms,cop=cm`. The quantities are t, ball, tilt, cop, load and moment.
        rate: Rows a second, for a file with no time column.
        decimal: `.` or `,`.
        axes: The file's axes that point right and forward, such as `x,z` or `-x,-y`.
        origin: The board's centre in the file's own coordinates, in the order of `axes` or as x,y,z.
        scale: Metres in one of the file's units.
        tilt_axes: The columns that roll the ball right and forward, such as `-rot_z,rot_x`.
        max_tilt: Degrees at full tilt, for tilt given as angles; by default the level's.
        level: A level's name or file.
        levels: A folder that holds the levels which the runs name.
        by: The columns that say whose run a row belongs to, where their titles do not show it.
        outcomes: What a game's own words mean, such as `zapped=fell,2=timeout`.
        plate: Of several force plates, the number of one, those to combine such as `1+2`, `each` or `combined`.
        plate_spacing: For `combined`, how many mm each plate's centre lies to the person's right of the one before.
        empty: `keep` or `drop`, for rows that look like an empty plate in a file without a force.
    """

    columns: str | None = None
    units: str | None = None
    rate: float | None = None
    decimal: str | None = None
    axes: str | None = None
    origin: str | None = None
    scale: float | None = None
    tilt_axes: str | None = None
    max_tilt: float | None = None
    level: str | None = None
    plate: str | None = None
    plate_spacing: float | None = None
    empty: str | None = None
    levels: str | None = None
    by: str | None = None
    outcomes: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.plate, int):
            object.__setattr__(self, "plate", str(self.plate))
        for name, value in asdict(self).items():
            if value is None:
                continue
            if name == "plate_spacing":
                if isinstance(value, bool) or not isinstance(value, int | float) or not 50 <= abs(value) <= 5000:
                    raise InputError(f"the spacing of plates is from 50 to 5000 mm, to either side, not {value!r}.")
            elif name not in ("rate", "scale", "max_tilt"):
                if not isinstance(value, str):
                    raise InputError(f"{name} must be text, as on the command line, not {value!r}.")
            elif isinstance(value, bool) or not isinstance(value, int | float) or not 1e-9 <= value <= 1e9:
                raise InputError(f"{name} must be a number above 0, not {value!r}.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"the decimal mark is '.' or ',', not '{self.decimal}'.")
        if self.plate is not None and not re.fullmatch(
            r"each|combined|[1-9][0-9]{0,2}(\+[1-9][0-9]{0,2})*", self.plate
        ):
            raise InputError(
                f"--plate takes a plate's number, several to combine such as 1+2, each or combined, not '{self.plate}'."
            )
        if self.empty not in (None, "keep", "drop"):
            raise InputError(f"--empty takes keep or drop, not '{self.empty}'.")
        if self.level and self.levels:
            raise InputError("give --level for runs of one level, or --levels for a folder of them, but not both.")
        self.unit_of("t")
        self.centre()

    def answered(self, settings: Mapping[str, str | float]) -> "ImportSettings":
        """With these fields replaced. Pairs in `units` and `columns` join those that are there."""
        changes: dict[str, Any] = dict(settings)
        known = [entry.name for entry in fields(self)]
        for name, value in settings.items():
            if name not in known:
                raise unknown("setting", name, known)
            if (
                name in ("units", "columns", "outcomes")
                and "=" in (old := getattr(self, name) or "")
                and "=" in str(value)
            ):
                pairs = {pair.partition("=")[0].strip(): pair for pair in f"{old},{value}".split(",")}
                changes[name] = ",".join(pairs.values())
        return replace(self, **changes)

    def unit_of(self, quantity: str) -> str | None:
        given = {}
        for pair in self.units.split(",") if self.units else []:
            name, _, text = (part.strip() for part in pair.partition("="))
            if name not in UNITS:
                raise unknown("quantity", name, UNITS)
            if not (unit := unit_named(name, text)):
                raise unknown(f"unit of {name}", text, UNITS[name])
            given[name] = unit
        return given.get(quantity)

    def signed_axes(self) -> list[tuple[float, str]]:
        pair = signed_pair(self.axes or "x,y", "--axes", "x,z or -x,-y")
        if len({axis for _, axis in pair} & set("xyz")) < 2:
            raise InputError(f"--axes takes two of x, y and z, such as x,z, not '{self.axes}'.")
        return pair

    def centre(self) -> list[float]:
        """The origin on each of the two axes, before their signs."""
        axes = self.signed_axes()
        try:
            numbers = [float(part) for part in (self.origin or "0,0").split(",")]
        except ValueError:
            numbers = []
        if len(numbers) not in (2, 3) or not all(abs(number) < 1e12 for number in numbers):
            raise InputError(f"--origin takes two or three numbers with commas between them, not '{self.origin}'.")
        return numbers if len(numbers) == 2 else [numbers["xyz".index(axis)] for _, axis in axes]

    def save(self, path: str | Path) -> None:
        given = {"format": FORMAT} | {name: value for name, value in asdict(self).items() if value is not None}
        write_whole(Path(path), format_either(given, as_json=Path(path).suffix.lower() == ".json"))

    @classmethod
    def load(cls, path: str | Path) -> "ImportSettings":
        """From TOML or JSON. A level's path counts from the file's folder."""
        path = Path(path)
        table = parse_either(read_text(path, 1_000_000), path)
        check_version("settings format", table.pop("format", 1), FORMAT, path)
        known = [entry.name for entry in fields(cls)]
        for key in table:
            if key not in known:
                raise unknown("setting", key, known, path)
        for key, is_there in (("level", Path.is_file), ("levels", Path.is_dir)):
            if isinstance(name := table.get(key), str) and "\0" not in name and is_there(path.parent / name):
                table[key] = str(path.parent / name)
        try:
            return cls(**{key: _as_typed(value) for key, value in table.items()})
        except InputError as error:
            raise InputError(error.problem, path) from None


def signed_pair(text: str, option: str, example: str) -> list[tuple[float, str]]:
    """Read `-a,b` as [(-1, 'a'), (1, 'b')]."""
    parts = text.split(",") if "," in text else re.findall(r"[+-]?\w", text)
    if len(parts) != 2:
        raise InputError(f"{option} takes two names with a comma between them, such as {example}, not '{text}'.")
    return [(-1.0 if part.strip().startswith("-") else 1.0, part.strip(" +-").lower()) for part in parts]


def _as_typed(value: object) -> Any:
    """A list or a table is a natural way to write what the command line joins with commas."""
    if isinstance(value, Mapping):
        return ",".join(f"{key}={item}" for key, item in value.items())
    return ",".join(map(str, value)) if isinstance(value, list) else value
