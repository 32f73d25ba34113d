"""What the board's physics says about a set of recordings: their level, its physics, and the tilt's axes and timing."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from bclone.core.contract.concerns import Concern, Examined, runs_named
from bclone.games.balance.own_physics import with_own_physics
from bclone.games.balance.tilt_timing import shifted, tilt_offsets
from bclone.physics.balance.board import board_of, locate
from bclone.physics.balance.level import HOLE
from bclone.physics.balance.placement import LEAST_TILT_SECONDS, flat_seconds, misplacement, tilt_advice, wrong_tilt
from bclone.physics.balance.recordings import BALL, TILT, has_tilt, level_of, won
from bclone.traces.trace import Trace

T = TypeVar("T")

_DEAD = "The tilt is always 0 in {}, though the ball moves. It was passed over, and only the ball is used."
_CUT = "No outcome is noted for {}, and the ball stops short of any goal or hole. That counts as broken off."
_MOST_OF_THE_TIME = 0.9
_UNSEEN_SECONDS, _UNSEEN_ROWS = 0.1, 1.5


def examine_runs(runs: Mapping[int, Trace]) -> Examined:
    misplaced = [number for number, run in runs.items() if misplacement(run, level_of(run))]
    concerns = [_off_the_level(misplaced)] if misplaced else []
    warned = list(concerns)
    dead = {number: _without_tilt(run) for number, run in runs.items() if _tilt_is_dead(run)}
    cut = {
        number: run.with_meta({**run.meta, "outcome": "stopped"})
        for number, run in {**runs, **dead}.items()
        if number not in misplaced and _ends_midway(run)
    }
    concerns += [
        Concern(text.format(runs_named(list(own))), False) for own, text in ((dead, _DEAD), (cut, _CUT)) if own
    ]
    runs = {**runs, **dead, **cut}
    # Off its level, a run says nothing sure about its tilt.
    tilted = {number: run for number, run in runs.items() if has_tilt(run) and number not in misplaced}
    offsets = tilt_offsets(tilted)
    mended = {number: shifted(runs[number], offset) for number, offset in offsets.items()}
    wrong = _wrong_axes(tilted | mended)
    for advice, numbers in _grouped(wrong).items():
        concerns.append(Concern(f"The tilt is wrong in {runs_named(numbers)}. {advice}", serious=True))
        if any(wrong_tilt(runs[number], level_of(runs[number])) for number in numbers):
            warned.append(concerns[-1])
    concerns += [_mistimed(numbers, offset) for offset, numbers in _grouped(offsets).items()]
    moved, about_physics = with_own_physics({n: run for n, run in (tilted | mended).items() if n not in wrong})
    return Examined(dead | cut | mended | moved, concerns + about_physics, warned)


def _tilt_is_dead(run: Trace) -> bool:
    return has_tilt(run) and not run.stack(TILT).any() and np.ptp(run.stack(BALL), axis=0).max() > level_of(run).cell


def _without_tilt(run: Trace) -> Trace:
    return Trace(run.t, {name: run[name] for name in run.columns if name not in TILT}, meta=run.meta, source=run.source)


def _ends_midway(run: Trace) -> bool:
    level = level_of(run)
    if "outcome" in run.meta or won(run) or run.seconds > _MOST_OF_THE_TIME * level.time_limit:
        return False
    # A logger may miss the last moments of a fall, but passing beside a hole is none.
    board, (before, last) = board_of(level), run.stack(BALL)[-2:] @ [1, 1j]
    interval = run.t[-1] - run.t[-2]
    ahead = last + (last - before) * np.linspace(0, max(_UNSEEN_SECONDS / interval, _UNSEEN_ROWS), 8)
    return all(board.cells[locate(board, complex(each))] != HOLE for each in ahead)


def _wrong_axes(runs: Mapping[int, Trace]) -> dict[int, str]:
    """A run that is too short to tell goes with the rest."""
    pooled = tilt_advice([(run, level_of(run)) for run in runs.values()])
    found = {
        number: wrong_tilt(run, level_of(run)) if flat_seconds(run, level_of(run)) >= LEAST_TILT_SECONDS else pooled
        for number, run in runs.items()
    }
    return {number: advice for number, advice in found.items() if advice}


def _off_the_level(numbers: list[int]) -> Concern:
    return Concern(
        f"The ball's path does not lie on the level in {runs_named(numbers)}. Give the right level with --level; "
        "if it is right, 'bclone inspect FILE' says which axes or scale would fit.",
        serious=True,
    )


def _mistimed(numbers: list[int], offset: float) -> Concern:
    return Concern(
        f"Going by how the ball moved, the tilt was logged {1000 * abs(offset):.0f} ms "
        f"{'late' if offset > 0 else 'early'} in {runs_named(numbers)}. It was shifted to match.",
        serious=False,
    )


def _grouped(values: Mapping[int, T]) -> dict[T, list[int]]:
    groups = defaultdict(list)
    for number in sorted(values):
        groups[values[number]].append(number)
    return groups
