from dataclasses import replace

import numpy as np
import pytest

import bclone
from bclone.clinic.example.simulated_patient import Patient
from bclone.clinic.measures.conditions import Conditions
from bclone.core.recordings.door import open_recordings
from bclone.games.balance.sides import MEASURING_LEVELS, is_measuring, measure_sides
from bclone.physics.balance.level_files import load_level
from bclone.physics.balance.recordings import carrying, level_of

BOARD = Conditions(device="board", tilt_scale_mm=(100, 70), centre_mm=(10, -5))
REACH = {"left": 70.0, "right": 70.0, "forward": 50.0, "back": 50.0}
EVEN = Patient({"fatigue": 0}, REACH, sway_mm=3, tremor_mm=0, stance_mm=(10, -5), bias_mm=(0, 0))


def play(patient, conditions=BOARD, levels=MEASURING_LEVELS):
    return patient.play(levels, conditions, np.random.default_rng(0))


def test_the_levels_are_mirror_images():
    first, second = map(load_level, MEASURING_LEVELS)
    assert replace(first, name=second.name, rows=[row[::-1] for row in first.rows]) == second


@pytest.mark.parametrize("side", REACH)
def test_a_weaker_side_is_named_and_measured_in_mm(side):
    sides = measure_sides(play(EVEN.gaining(side, 0.7)))
    assert (sides.weaker, sides.unit) == ([side], "mm")
    assert sides.leans[side].value == pytest.approx(0.7 * REACH[side], rel=0.1)


@pytest.mark.parametrize("change", [{"bias_mm": (14, -10)}, {"style": {"fatigue": 1.5}}, {"style": {"speed": 0.1}}])
def test_bias_tiring_and_slowness_are_no_weaker_side(change):
    assert measure_sides(play(replace(EVEN, **change))).weaker == []


def test_each_run_counts_with_its_own_scale():
    runs = [*play(EVEN, levels=["reach-1"]), *play(EVEN, BOARD.but(tilt_scale_mm=(140, 60)), ["reach-2"])]
    sides = measure_sides(runs)
    assert sides.weaker == []
    assert sides.leans["left"].value == pytest.approx(70, rel=0.1)


def test_a_side_at_full_tilt_is_never_the_weaker():
    sides = measure_sides(play(replace(EVEN, bias_mm=(12, 0)), BOARD.but(tilt_scale_mm=(50, 70))))
    assert (sides.weaker, sides.at_full_tilt) == ([], ["left", "right"])
    assert "larger tilt scale" in sides.text


def test_more_play_is_asked_for_only_while_it_can_help():
    first, second = play(EVEN)
    assert [measure_sides(runs).next_level for runs in ([], [first], [second])] == ["reach-1", "reach-2", "reach-1"]
    assert measure_sides(play(EVEN, levels=MEASURING_LEVELS * 2)).next_level is None
    still = [
        bclone.Trace(run.t[:9], {name: run[name][:9] for name in run.columns}, meta=run.meta) for run in [first] * 4
    ]
    assert (measure_sides(still).leans, measure_sides(still).next_level) == ({}, None)


def test_a_users_level_of_the_same_name_stays_theirs():
    own = replace(load_level("maze-1"), name="reach-1")
    run = carrying(bclone.simulate("maze-1", "steady")[0], own)
    assert (level_of(run), is_measuring(run)) == (own, False)


def test_a_fit_takes_its_weaker_side_from_the_measuring_runs_and_fits_the_others():
    runs = play(EVEN.gaining("left", 0.6), levels=[*MEASURING_LEVELS, "maze-1", "maze-2"])
    assert open_recordings(runs).concerns == []
    assert [len(open_recordings(each).ordinary) for each in (runs, runs[:3])] == [2, 3]
    clone = bclone.fit(runs, free="speed", settings=bclone.Settings(budget=20, certainty=False))
    assert (clone.weaker_sides, len(clone.fit.traces)) == (["left"], 4)
    assert clone.findings[0].startswith("The lean held to the left")
    assert clone.experience["most_damping"] == 2
