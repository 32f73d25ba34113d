"""A maze and its physics, checked when built."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.traces.errors import InputError

WALL, FLOOR, HOLE, START, GOAL = (ord(symbol) for symbol in "#.OSG")
#: A ramp's symbol says which way is uphill, as the keys of a number pad lie around the 5.
RAMPS = {
    "left": ord("4"),
    "right": ord("6"),
    "forward": ord("8"),
    "back": ord("2"),
    "forward-left": ord("7"),
    "forward-right": ord("9"),
    "back-left": ord("1"),
    "back-right": ord("3"),
}
MAX_SIDE = 1024

#: Column and row, from 0 at the top left.
Cell = tuple[int, int]
Grid = NDArray[np.uint8]

_BOUNDS = {
    "time_limit": (0.1, 36_000.0),
    "cell": (0.001, 100.0),
    "ball_radius": (0.05, 0.49),
    "max_tilt": (0.1, 90.0),
    "gravity": (0.01, 1000.0),
    "rolling": (0.01, 1.0),
    "damping": (0.0, 50.0),
    "restitution": (0.0, 1.0),
    "disturbance": (0.0, 100.0),
    "ramp_lean": (0.05, 1.0),
    "ramp_speed": (0.005, 100.0),
}


def _checked(name: str, value: object) -> float:
    low, high = _BOUNDS[name]
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)


@dataclass(frozen=True)
class Physics:
    """The `[physics]` table of a level; docs/files.md gives the units."""

    cell: float | None = None
    ball_radius: float = 0.3
    max_tilt: float = 15.0
    gravity: float = 9.81
    rolling: float = 5 / 7
    damping: float = 2.0
    restitution: float = 0.3
    disturbance: float = 0.0
    ramp_lean: float = 0.4
    ramp_speed: float = 0.15

    def __post_init__(self) -> None:
        for name in (entry.name for entry in fields(self)):
            if name != "cell" or self.cell is not None:
                object.__setattr__(self, name, _checked(name, getattr(self, name)))

    @property
    def acceleration(self) -> float:
        """Metres a second squared at full tilt."""
        return self.rolling * self.gravity * math.sin(math.radians(self.max_tilt))

    @property
    def unusual(self) -> dict[str, float]:
        """The values that are not the defaults."""
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name)) != each.default}


@dataclass(frozen=True)
class Level:
    """Rows of `#` wall, `.` floor, `O` hole, `S` start and `G` goal; the first row is the far edge.

    A digit is a ramp, which rises towards that key of a number pad, so `4` takes a lean to the left.
    With `rim`, a wall surrounds the grid. Without it the ball can roll over an open edge.
    """

    rows: tuple[str, ...]
    name: str = "level"
    time_limit: float = 60.0
    rim: bool = False
    physics: Physics = field(default_factory=Physics)
    #: Cells that `design` must leave alone. They change nothing in play.
    locked: frozenset[Cell] = field(default=frozenset(), compare=False)
    #: Keys of the physics that stay as they are in any game, though they may have their default values.
    stated: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    #: The time limit that it was given for want of one. While that is still its limit, it grows with a game's scale.
    guessed_time: float | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", tuple(self.rows))
        object.__setattr__(self, "time_limit", _checked("time_limit", self.time_limit))
        if not isinstance(self.rim, bool):
            raise InputError(f"rim must be true or false, not {self.rim!r}.")
        _check_rows(self.rows)
        object.__setattr__(self, "name", "".join(each if each.isprintable() else " " for each in self.name))
        object.__setattr__(self, "locked", frozenset(self.locked))
        for cell in self.locked:
            self._check_inside(cell)
        if (starts := np.count_nonzero(self.grid == START)) != 1:
            raise InputError(f"the grid needs exactly one start 'S', and has {starts}.")
        if not (self.grid == GOAL).any():
            raise InputError("the grid has no goal. Mark at least one cell 'G'.")
        regions, _ = scipy.ndimage.label(~np.isin(self.grid, (WALL, HOLE)))
        if regions[self.grid == START][0] not in regions[self.grid == GOAL]:
            raise InputError(
                "there is no way from the start to the goal. Remove a wall or a hole between them; the ball "
                "cannot pass where two only touch at a corner."
            )

    @cached_property
    def grid(self) -> Grid:
        """The symbols' character codes, shape (rows, columns)."""
        return np.frombuffer("".join(self.rows).encode(), np.uint8).reshape(len(self.rows), -1)

    @cached_property
    def has_ramps(self) -> bool:
        return bool(np.isin(self.grid, list(RAMPS.values())).any())

    @property
    def own_physics(self) -> dict[str, float]:
        """The values that the level states. It leaves the others to the game in which it is played."""
        own = self.stated | self.physics.unusual.keys()
        return {key: value for key, value in asdict(self.physics).items() if key in own and value is not None}

    def in_game(self, game: Mapping[str, float]) -> "Level":
        """The level with a game's physics wherever it states none."""
        if not game:
            return self
        taken = {**game, **self.own_physics}
        if "cell" in self.stated and self.physics.cell is None:
            taken.pop("cell", None)
        level = replace(self, physics=Physics(**taken))
        if self.time_limit != self.guessed_time or level.cell <= self.cell:
            return level
        seconds = min(10.0 * math.ceil(self.time_limit * level.cell / self.cell / 10), _BOUNDS["time_limit"][1])
        return replace(level, time_limit=seconds, guessed_time=seconds)

    def timed(self, limit: float | None) -> "Level":
        """The level with a game's time limit, if it states none."""
        guessed = self.time_limit == self.guessed_time
        return replace(self, time_limit=limit, guessed_time=None) if limit and guessed else self

    def settled(self) -> "Level":
        """The level stating all of its physics, so that it plays alike in any game."""
        return replace(self, stated=frozenset(each.name for each in fields(Physics)))

    @property
    def cell(self) -> float:
        """The side of a cell in metres."""
        return self.physics.cell or 2 / max(self.grid.shape)

    @property
    def half_size(self) -> tuple[float, float]:
        """Metres from the centre to the right and to the far edge."""
        return len(self.rows[0]) * self.cell / 2, len(self.rows) * self.cell / 2

    @cached_property
    def start(self) -> Cell:
        row, column = np.argwhere(self.grid == START)[0]
        return int(column), int(row)

    def centre(self, cell: Cell) -> complex:
        """A cell's centre in metres, as x + iy."""
        right, far = self.half_size
        return complex((cell[0] + 0.5) * self.cell - right, far - (cell[1] + 0.5) * self.cell)

    def with_ends(self, start: Cell | None = None, goal: Cell | None = None) -> "Level":
        """The same maze with its start or its goal moved."""
        grid = self.grid.copy()
        for symbol, cell in ((START, start), (GOAL, goal)):
            if cell is not None:
                self.check_open(cell)
                if grid[cell[1], cell[0]] in RAMPS.values():
                    raise InputError(f"cell {cell[0]},{cell[1]} is on a ramp. Choose a floor cell.")
                grid[grid == symbol] = FLOOR
                grid[cell[1], cell[0]] = symbol
        return replace(self, rows=rows_of(grid))

    def check_open(self, cell: Cell) -> None:
        self._check_inside(cell)
        if self.grid[cell[1], cell[0]] in (WALL, HOLE):
            raise InputError(f"cell {cell[0]},{cell[1]} is a wall or a hole. Choose a floor cell.")

    def _check_inside(self, cell: Cell) -> None:
        (column, row), (height, width) = cell, self.grid.shape
        if not (0 <= column < width and 0 <= row < height):
            raise InputError(f"cell {column},{row} is outside the grid of {width} columns and {height} rows.")

    @cached_property
    def locked_grid(self) -> NDArray[np.bool_]:
        marked = np.zeros(self.grid.shape, bool)
        for column, row in self.locked:
            marked[row, column] = True
        return marked


def runs_of(marked: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
    """Each unbroken run in a row: the row, its first column, and the column after its last."""
    for row, cells in enumerate(marked):
        edges = np.flatnonzero(np.diff(cells, prepend=False, append=False))
        yield from ((row, int(first), int(end)) for first, end in edges.reshape(-1, 2))


def rows_of(grid: Grid) -> tuple[str, ...]:
    return tuple(row.tobytes().decode() for row in grid)


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise InputError(f"the grid is {width} by {height} cells, and the limit is {MAX_SIDE} a side.")


def _check_rows(rows: tuple[str, ...]) -> None:
    if not rows:
        raise InputError("the grid is empty.")
    check_size(len(rows[0]), len(rows))
    for number, row in enumerate(rows):
        if stray := re.search(r"[^#.OSG1-46-9]", row):
            raise InputError(
                f"grid row {number}, column {stray.start()} holds {stray[0]!r}. "
                "Use # wall, . floor, O hole, S start and G goal. A ramp is a digit other than 0 and 5."
            )
        if len(row) != len(rows[0]):
            raise InputError(f"grid row {number} has {len(row)} cells, and row 0 has {len(rows[0])}.")
