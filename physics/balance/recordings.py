"""Board traces: which level one belongs to, and whether it can belong there."""

import warnings
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np

from bclone.physics.balance.board import OUTCOMES, RATE, Run, board_of, locate
from bclone.physics.balance.level import GOAL, HOLE, Level
from bclone.physics.balance.level_files import is_built_in, level_from_table, load_level, physics_table
from bclone.physics.balance.placement import misplacement, wrong_tilt
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.trace import NEWEST_FORMAT, Trace

BALL, TILT = ("x", "y"), ("tilt_x", "tilt_y")
#: The ball counts as idle until it is this many metres from where it began.
IDLE_RADIUS = 0.001

_EMBEDDED = ("level_grid", "level_settings", "format")
_TILT_SLACK = 1.05


def trace_of(run: Run, level: Level) -> Trace:
    values = (run.positions.real, run.positions.imag, run.tilts.real, run.tilts.imag)
    meta = {**level_meta(level), "outcome": OUTCOMES[run.outcome]}
    return Trace(np.arange(len(run.tilts)) / RATE, dict(zip(BALL + TILT, values, strict=True)), meta=meta)


def has_tilt(trace: Trace) -> bool:
    return any(name in trace.columns for name in TILT)


def won(trace: Trace) -> bool:
    """Other games may not say, and may stop recording just short of the goal."""
    if "outcome" in trace.meta:
        return trace.meta["outcome"].lower() == "won"
    level = level_of(trace)
    before, last = trace["x"][-2:] + 1j * trace["y"][-2:]
    goals = np.array([level.centre((column, row)) for row, column in np.argwhere(level.grid == GOAL)])
    return bool(np.abs(goals - last).min() < level.cell + 1.5 * abs(last - before))


def level_meta(level: Level) -> dict[str, str]:
    """A trace carries its level, unless that is built in. No commas, so a spreadsheet leaves it whole."""
    if is_built_in(level):
        return {"level": level.name}
    numbers = {"time_limit": level.time_limit, "rim": int(level.rim), **physics_table(level)}
    settings = " ".join(f"{key}={value!r}" for key, value in numbers.items())
    version = {"format": str(NEWEST_FORMAT)} if level.has_ramps else {}
    return version | {"level": level.name, "level_grid": "/".join(level.rows), "level_settings": settings}


def level_of(trace: Trace) -> Level:
    meta: Mapping[str, str] = trace.meta
    try:
        if "level_grid" in meta:
            return _embedded_level(meta.get("level", "level"), meta["level_grid"], meta.get("level_settings", ""))
        if not meta.get("level"):
            raise InputError("the trace does not say its level. Give --level, or add a line '# level: NAME'.")
        return load_level(meta["level"].replace("\\", "/"), trace.source.path.parent if trace.source else Path())
    except InputError as error:
        hint = " For a game's own maps, use 'bclone import FILE --levels DIR'." * ("unknown level" in error.problem)
        raise trace.error(f"its level cannot be read: {error}" if error.file else error.problem + hint) from None


def attach_level(trace: Trace, level: Level) -> Trace:
    """The checked trace, carrying this level."""
    misplaced = misplacement(trace, level)
    check_fits(trace, level, f" {misplaced}" if misplaced else " Check the level, the units and the axes.")
    for problem in filter(None, (misplaced, wrong_tilt(trace, level))):
        warnings.warn(str(trace.error(problem)), InputWarning, stacklevel=2)
    return carrying(trace, level)


def carrying(trace: Trace, level: Level) -> Trace:
    return trace.with_meta({k: v for k, v in trace.meta.items() if k not in _EMBEDDED} | level_meta(level))


@lru_cache(maxsize=128)
def _embedded_level(name: str, grid: str, settings: str) -> Level:
    try:
        numbers = {key: float(value) for key, value in (pair.split("=") for pair in settings.split())}
    except ValueError:
        raise InputError("level_settings must be pairs such as time_limit=60.") from None
    table = {"time_limit": numbers.pop("time_limit", 60.0), "rim": bool(numbers.pop("rim", 0))}
    return level_from_table({"name": name, "grid": grid.replace("/", "\n"), "physics": numbers, **table})


def check_fits(trace: Trace, level: Level, advice: str) -> None:
    beyond = (np.abs(trace.stack(BALL)) > np.array(level.half_size) + 2 * level.cell).any(axis=1)
    if beyond.any():
        row = int(beyond.argmax())
        raise trace.error(
            f"the position ({trace['x'][row]:g}, {trace['y'][row]:g}) in row {row + 1} is far off the board, which "
            f"reaches {level.half_size[0]:g} by {level.half_size[1]:g} from its centre. "
            f"Positions are in metres from the centre.{advice}"
        )
    board = board_of(level)
    if (under := board.cells[locate(board, complex(trace["x"][0], trace["y"][0]))]) in (HOLE, GOAL):
        place = "in the goal" if under == GOAL else "in a hole or off the board"
        raise trace.error(f"the run begins {place} on '{level.name}'.{advice}")
    if has_tilt(trace) and (largest := np.abs(trace.stack(TILT)).max()) > _TILT_SLACK:
        raise trace.error(f"tilt runs from -1 to 1, and here it reaches {largest:g}. Divide by the full tilt.")
    if trace.seconds > max(10 * level.time_limit, 600) or np.median(np.diff(trace.t)) > 2:
        raise trace.error(f"its {len(trace)} rows span {trace.seconds:g} s. Time must be in seconds.")
    if trace.seconds < 2 / RATE:
        raise trace.error(f"it lasts only {trace.seconds:g} s. Record for longer, with time in seconds.")
