from dataclasses import replace

import numpy as np
import pytest

import bclone
from bclone.clinic.example.simulated_patient import Patient
from bclone.clinic.measures.conditions import Conditions
from bclone.core.recordings.door import open_recordings
from bclone.games.balance.leans import leans_used
from bclone.games.balance.sides import is_measuring, measure_sides
from bclone.physics.balance.level_files import MEASURING_LEVELS, load_level
from bclone.physics.balance.recordings import carrying, level_of

BOARD = Conditions(device="board", tilt_scale_mm=(100, 70), centre_mm=(10, -5))
REACH = {"left": 70.0, "right": 70.0, "forward": 50.0, "back": 50.0}
EVEN = Patient({"fatigue": 0}, REACH, sway_mm=3, tremor_mm=0, stance_mm=(10, -5), bias_mm=(0, 0))


def play(patient, conditions=BOARD, levels=MEASURING_LEVELS):
    return patient.play(levels, conditions, np.random.default_rng(0))


def weaker(runs):
    return list(measure_sides(runs).weaker_sides)


def test_the_levels_are_mirror_images():
    first, second = map(load_level, MEASURING_LEVELS)
    assert replace(first, name=second.name, rows=[row[::-1] for row in first.rows]) == second


@pytest.mark.parametrize(("side", "named"), [("left", ["left"]), ("right", ["right"]), ("back", [])])
def test_play_can_reveal_a_weaker_left_or_right_and_measures_each_lean_in_mm(side, named):
    runs = play(EVEN.gaining(side, 0.6))
    assert weaker(runs) == named
    assert leans_used(runs)[side].mm == pytest.approx(0.6 * REACH[side], rel=0.12)


@pytest.mark.parametrize("change", [{}, {"bias_mm": (14, -10)}, {"style": {"fatigue": 1.5}}, {"style": {"speed": 0.1}}])
def test_play_says_nothing_of_even_sides_whatever_the_bias_tiring_or_pace(change):
    assert not any(measure_sides(play(replace(EVEN, **change))))


def test_one_level_alone_names_no_side():
    assert weaker(play(EVEN.gaining("left", 0.5), levels=["reach-1"] * 2)) == []


def test_each_run_counts_with_its_own_scale():
    runs = [*play(EVEN, levels=["reach-1"]), *play(EVEN, BOARD.but(tilt_scale_mm=(140, 60)), ["reach-2"])]
    assert leans_used(runs)["left"].mm == pytest.approx(70, rel=0.1)


def test_a_side_at_full_tilt_is_never_the_weaker():
    runs = play(replace(EVEN, bias_mm=(12, 0)), BOARD.but(tilt_scale_mm=(50, 70)))
    assert weaker(runs) == []
    assert [side for side, lean in leans_used(runs).items() if lean.at_full_tilt] == ["left", "right"]


def test_a_moment_of_play_measures_nothing():
    runs = [bclone.Trace(run.t[:9], {name: run[name][:9] for name in run.columns}, meta=run.meta) for run in play(EVEN)]
    assert (leans_used(runs), weaker(runs)) == ({}, [])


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
    assert "less to the left" in clone.further_findings[0]
    assert clone.experience["most_damping"] == 2
