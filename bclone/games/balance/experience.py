"""What some runs called for, and where another level asks for more than that."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np
import scipy

from bclone.controllers.balance.terrain import terrain_of
from bclone.games.balance.directions import DIRECTIONS
from bclone.physics.balance.board import board_of
from bclone.physics.balance.level import HOLE, WALL, Level, runs_of
from bclone.physics.balance.recordings import BALL, TILT, has_tilt, level_of
from bclone.traces.distances import SAMPLE_SECONDS, sample
from bclone.traces.trace import Floats, Trace

_NEAR_HOLE_CELLS, _CLEAR_LEAN, _LEAST_SECONDS = 1.5, 0.15, 1.5
_MOST_CELLS_OF_A_SINGLE_HOLE = 3
_PHYSICS = {"acceleration": "responds to tilt", "damping": "slows by itself", "disturbance": "is jostled"}


def experience_of(runs: Sequence[Trace]) -> dict[str, float]:
    widths, near_hole, leans = [], [], [np.zeros(0, complex)]
    for run in runs:
        level = level_of(run)
        board, (x, y) = board_of(level), sample(run, BALL).T
        places = ((board.top - y) / board.cell).astype(int), ((x - board.left) / board.cell).astype(int)
        cells = np.ravel_multi_index(places, board.cells.shape, "clip")
        widths.append(_passage_widths(level).ravel()[cells])
        near_hole.append(terrain_of(level).hole_gap[cells] < _NEAR_HOLE_CELLS)
        leans += [sample(run, TILT) @ [1, 1j]] if has_tilt(run) else []
    width, near, lean = (np.concatenate(each) for each in (widths, near_hole, leans))
    found = {"longest_seconds": max(run.seconds for run in runs), "seconds_near_holes": near.sum() * SAMPLE_SECONDS}
    for key, passed in (("narrowest_m", width[width > 0]), ("narrowest_by_holes_m", width[near & (width > 0)])):
        found |= {key: np.percentile(passed, 5)} if len(passed) else {}
    for name, direction in DIRECTIONS.items() if len(lean) else ():
        found[f"seconds_{name}"] = ((lean / direction).real > _CLEAR_LEAN).sum() * SAMPLE_SECONDS
    for name in _PHYSICS:
        values = [getattr(level_of(run).physics, name) for run in runs]
        found |= {f"least_{name}": min(values), f"most_{name}": max(values)}
    return {key: round(float(value), 4) for key, value in found.items()}


@lru_cache(maxsize=256)
def situation_of(level: Level) -> tuple[float, ...]:
    """How the ball rolls, the cells' size, how much of the floor's border is holes, and how many of those are lone."""
    cells, physics = board_of(level).cells, level.physics
    border = scipy.ndimage.binary_dilation(~np.isin(cells, (WALL, HOLE)))
    holes, walls = border & (cells == HOLE), border & (cells == WALL)
    patches, _ = scipy.ndimage.label(cells == HOLE)
    single = holes & (np.bincount(patches.ravel())[patches] <= _MOST_CELLS_OF_A_SINGLE_HOLE)
    values = (
        math.log(2 + physics.damping) / 0.3,
        math.log(physics.acceleration) / 0.3,
        physics.disturbance / 1.5,
        math.log(level.cell) / 0.5,
        holes.sum() / (holes.sum() + walls.sum()) / 0.5,
        single.sum() / max(holes.sum(), 1) / 0.7,
    )
    return tuple(round(float(value), 2) for value in values)


def asked_by(runs: Sequence[Trace]) -> dict[str, float]:
    """What a typical one of these runs on one level called for."""
    each = {
        key: value / len(runs) if key.startswith("seconds_") else value for key, value in experience_of(runs).items()
    }
    return each | {"median_seconds": float(np.median([run.seconds for run in runs]))}


def beyond(shown: Mapping[str, float], asked: Mapping[str, float]) -> Iterator[str]:
    """What is asked, and the recordings behind `shown` did not call for."""

    def new(key: str) -> bool:
        return shown.get(key, np.inf) < _LEAST_SECONDS < asked.get(key, 0)

    def narrower(key: str) -> bool:
        return asked.get(key, np.inf) < 0.7 * shown.get(key, 0)

    if new("seconds_near_holes") or (shown.get("seconds_near_holes") == 0 and asked["seconds_near_holes"]):
        yield "play near holes or open edges"
    elif narrower("narrowest_by_holes_m"):
        yield "passages this narrow beside a hole"
    if narrower("narrowest_m"):
        yield "passages this narrow"
    yield from (f"much leaning {name}" for name in DIRECTIONS if new(f"seconds_{name}"))
    if asked["median_seconds"] > 2 * shown.get("longest_seconds", np.inf):
        yield "runs this long"
    for name, words in _PHYSICS.items():
        low, high = shown.get(f"least_{name}", 0), shown.get(f"most_{name}", np.inf)
        if not 0.8 * low - 0.05 <= asked[f"most_{name}"] <= 1.25 * high + 0.05:
            yield f"a ball that {words} this {'much' if asked[f'most_{name}'] > high else 'little'}"


@lru_cache(maxsize=32)
def _passage_widths(level: Level) -> Floats:
    """For each of the board's cells, the shorter of the two straight open stretches through it, in metres."""
    passable = ~np.isin(board_of(level).cells, (WALL, HOLE))
    lengths = np.zeros((2, *passable.shape))
    for marked, length in ((passable, lengths[0]), (passable.T, lengths[1].T)):
        for row, first, end in runs_of(marked):
            length[row, first:end] = end - first
    return lengths.min(axis=0) * level.cell
