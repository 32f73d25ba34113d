import numpy as np
import pytest

from bclone.clinic.measures.limits_of_stability import TARGETS, measure_target
from bclone.physics.balance.ramps import heading_of
from bclone.traces.trace import Trace

REST, CUE = (12.0, -8.0), 1.0
T = np.cumsum(np.random.default_rng(0).uniform(0.005, 0.025, 600))
FIVE = ("reaction_seconds", "speed_mm_s", "first_reach_mm", "furthest_reach_mm", "directional_control_percent")


def measure(along, across=0.0, direction="left", kept=slice(None)):
    path = (along + 1j * across) * heading_of(direction) + complex(*REST)
    log = Trace(T[kept], {"cop_x_mm": path.real[kept], "cop_y_mm": path.imag[kept]})
    return measure_target(log, CUE, direction, REST)


def lean(reaction=0.6, speed=50, first=50, furthest=70):
    """At an even speed to the first reach, and a second later on to the furthest."""
    onset = CUE + reaction
    arrival = onset + first / speed
    return np.interp(T, [onset, arrival, arrival + 1, arrival + 1.5], [0, first, first, furthest])


def missing(target):
    return {name for name in FIVE if getattr(target, name) is None}


@pytest.mark.parametrize("direction", TARGETS)
@pytest.mark.parametrize(
    ("reaction", "speed", "first", "furthest", "wobble"),
    [(0.3, 120, 90, 100, 0), (0.6, 50, 50, 70, 3), (1.5, 15, 30, 30, 4)],
)
def test_a_scripted_lean_gives_what_was_fed_in(direction, reaction, speed, first, furthest, wobble):
    along = lean(reaction, speed, first, furthest)
    # One whole wave on the way out covers four times its height.
    target = measure(along, wobble * np.sin(2 * np.pi * np.minimum(along / first, 1)), direction)
    assert target.reaction_seconds == pytest.approx(reaction, abs=0.06)
    assert target.speed_mm_s == pytest.approx(speed, rel=0.03)
    assert target.first_reach_mm == pytest.approx(first, abs=0.5)
    assert target.furthest_reach_mm == pytest.approx(furthest, abs=0.5)
    assert target.directional_control_percent == pytest.approx(100 * (1 - 4 * wobble / first), abs=3)
    assert target.problem is None


def test_a_smooth_lean_with_a_tremor_is_one_movement():
    share = np.clip(T - CUE - 0.5, 0, 1)
    target = measure(80 * (10 * share**3 - 15 * share**4 + 6 * share**5) + 1.5 * np.sin(2 * np.pi * 4 * T))
    assert target.reaction_seconds == pytest.approx(0.5, abs=0.2)
    assert target.first_reach_mm == pytest.approx(80, abs=2)
    assert target.held_mm == pytest.approx(80, abs=0.2)


def test_a_brief_lunge_is_the_furthest_reach_and_is_not_held():
    target = measure(np.interp(T, [1.5, 2, 2.2, 2.7], [0, 90, 90, 40]))
    assert target.furthest_reach_mm == pytest.approx(90, abs=1)
    assert target.held_mm == pytest.approx(40 + (0.5 * 25 + 0.2 * 50 + 0.28 * 25) / 5, abs=0.5)


@pytest.mark.parametrize(
    ("along", "kept", "lacks", "reason"),
    [
        (3 * np.sin(T), slice(None), {*FIVE} - {"furthest_reach_mm"}, "no clear lean"),
        (-lean(), slice(None), {*FIVE} - {"furthest_reach_mm"}, "no clear lean"),
        (np.full(len(T), 60.0), slice(None), {*FIVE} - {"furthest_reach_mm"}, "already leant"),
        (lean(reaction=-0.2), slice(None), {"reaction_seconds"}, "already moving"),
        (lean() - np.interp(T, [0.4, 1.2], [60, 0]), slice(None), {"reaction_seconds"}, "already moving"),
        (lean(), abs(T - 1.1) > 0.2, {"reaction_seconds"}, "gap near the cue"),
        (lean(), abs(T - 2.3) > 0.2, {"speed_mm_s", "first_reach_mm", "directional_control_percent"}, "lean has a gap"),
    ],
)
def test_a_measure_that_cannot_be_taken_has_a_reason(along, kept, lacks, reason):
    target = measure(along, kept=kept)
    assert missing(target) == lacks
    assert reason in target.problem
