"""What the board's physics says about a set of recordings: their level, and the tilt's axes and timing."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

from bclone.domains.balance.tilt_timing import shifted, tilt_offsets
from bclone.domains.parts.concerns import Concern, Examined, runs_named
from bclone.physics.balance.placement import LEAST_TILT_SECONDS, misplacement, tilt_advice, wrong_tilt
from bclone.physics.balance.recordings import has_tilt, level_of
from bclone.traces.trace import Trace

T = TypeVar("T")


def examine_runs(runs: Mapping[int, Trace]) -> Examined:
    misplaced = [number for number, run in runs.items() if misplacement(run, level_of(run))]
    concerns = [_off_the_level(misplaced)] if misplaced else []
    warned = list(concerns)
    # Off its level, a run says nothing sure about its tilt.
    tilted = {number: run for number, run in runs.items() if has_tilt(run) and number not in misplaced}
    offsets = tilt_offsets(tilted)
    mended = {number: shifted(runs[number], offset) for number, offset in offsets.items()}
    for advice, numbers in _grouped(_wrong_axes(tilted | mended)).items():
        concerns.append(Concern(f"The tilt is wrong in {runs_named(numbers)}. {advice}", serious=True))
        if any(wrong_tilt(runs[number]) for number in numbers):
            warned.append(concerns[-1])
    concerns += [_mistimed(numbers, offset) for offset, numbers in _grouped(offsets).items()]
    return Examined(mended, concerns, warned)


def _wrong_axes(runs: Mapping[int, Trace]) -> dict[int, str]:
    """A run that is too short to tell goes with the rest."""
    pooled = tilt_advice(list(runs.values()))
    found = {number: wrong_tilt(run) if run.seconds >= LEAST_TILT_SECONDS else pooled for number, run in runs.items()}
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
