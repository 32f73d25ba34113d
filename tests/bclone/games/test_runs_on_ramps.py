"""On a ramp the ball does not roll by the tilt, and nothing that reads a run may take that for a fault or a style."""

from dataclasses import replace

import numpy as np
import pytest

import bclone
from bclone.experiments.ramp_levels import RAMP_LEVELS
from bclone.games.balance.examining import examine_runs
from bclone.games.balance.style.track import track_of
from bclone.games.balance.style.traits import sightings_in
from bclone.games.balance.tilt_timing import shifted, tilt_offsets
from bclone.physics.balance.board import DT
from bclone.physics.balance.level import Physics
from bclone.physics.balance.placement import wrong_tilt
from bclone.physics.balance.recordings import carrying, level_meta
from bclone.physics.balance.twin import TwinWorld

SLOW = Physics(cell=0.1, damping=1.2, ramp_lean=0.5, ramp_speed=0.03)
HALL = bclone.Level(("." * 40, "S" + "." * 38 + "G", "." * 40), rim=True, time_limit=120, physics=SLOW)
RAMPED = replace(HALL, rows=tuple(row[:18] + "6666" + row[22:] for row in HALL.rows))


def played(level, tilt_at, seconds):
    world, rows = TwinWorld(level), []
    for time in np.arange(0, seconds, DT):
        place = world.snapshot().position
        rows.append((time, place.real, place.imag, tilt_at(time, place.real), 0.0))
        world.step(complex(rows[-1][3]))
        if place.real > 1.9:
            break
    t, *columns = np.array(rows).T
    meta = {**level_meta(level), "outcome": "timeout"}
    return bclone.Trace(t, dict(zip(("x", "y", "tilt_x", "tilt_y"), columns, strict=True)), meta=meta)


@pytest.fixture(scope="module")
def runs():
    level = replace(RAMP_LEVELS[0], physics=Physics(max_tilt=18, damping=1.2, ramp_lean=0.3, ramp_speed=0.08))
    return bclone.simulate(level, "human", runs=4, engine="fast")


def test_slipping_back_is_no_wrong_tilt():
    run = played(RAMPED, lambda time, x: 0.6 if time < 12 else 0.49, 70)
    assert "against the tilt" in wrong_tilt(run, None)
    assert not examine_runs({1: run}).concerns


def test_being_stuck_at_the_foot_raises_no_concern():
    assert not examine_runs({1: played(RAMPED, lambda time, x: 0.3 + 0.1 * np.sin(3 * time), 40)}).concerns


def test_a_wrong_tilt_is_still_found_between_ramps(runs):
    turned = [bclone.Trace(run.t, {**run.columns, "tilt_x": -run["tilt_x"]}, meta=run.meta) for run in runs]
    assert "against the tilt along x" in examine_runs(dict(enumerate(turned))).concerns[0].text


def test_the_timing_of_the_tilt_is_read_between_ramps(runs):
    assert not tilt_offsets(dict(enumerate(runs)))
    late = tilt_offsets({number: shifted(run, -0.2) for number, run in enumerate(runs)})
    assert list(late.values()) == pytest.approx([0.2] * 4, abs=0.02)


def test_calibration_leaves_out_ramps(runs):
    found = bclone.calibrate([carrying(run, RAMP_LEVELS[0]) for run in runs])
    assert (found.level.physics.max_tilt, found.damping) == pytest.approx((18, 1.2), rel=0.01)
    assert found.level.rows == RAMP_LEVELS[0].rows


def test_a_climb_is_no_pause_and_no_habit_of_leaning():
    def tilt_at(time, x):
        return 0.15 * (1 + np.sin(4 * time))

    flat = sightings_in(track_of(played(HALL, tilt_at, 60)))
    climbed = sightings_in(track_of(played(RAMPED, lambda t, x: 0.7 if -0.22 < x < 0.2 else tilt_at(t, x), 60)))
    assert climbed["pauses"].value == 0
    for name in ("pace", "lean_right", "hold_right"):
        assert climbed[name].value == pytest.approx(flat[name].value, rel=0.1)
