import numpy as np
import pytest

import bclone
from bclone.board.coaching.decline import reason_to_rest
from bclone.board.coaching.ladder import HEADINGS, difficulty_of, rung
from bclone.clinic.measures.dose import dose_of
from bclone.clinic.measures.play import measure_play
from bclone.experiments.bench.players import draw_player
from bclone.physics.balance.distances import ample_time
from bclone.physics.balance.recordings import level_meta
from bclone.studio.signposts import Signposts

STRANGER = draw_player("keys", 1, 0)


def session(agent, runs, **aims):
    played, served = [], []
    for number in range(runs):
        served.append(bclone.coach(agent, played, **aims))
        played += STRANGER.visit([served[-1].level], number)
    return played, served


@pytest.mark.parametrize("agent", [None, "hasty"])
@pytest.mark.slow
def test_a_session_finds_its_target_gently_with_a_wrong_clone_or_none(agent):
    played, served = session(agent, 14)
    true_rates = [STRANGER.win_rate(step.level, 60, 0) for step in (served[0], *served[8:])]
    assert true_rates[0] > 0.8
    assert np.mean(true_rates[1:]) == pytest.approx(0.7, abs=0.17)
    steps = np.diff([step.difficulty for step in served])
    assert -15 <= steps.min() <= steps.max() <= 10
    assert all(step <= 0 for step, run in zip(steps, played, strict=False) if run.meta["outcome"] != "won")
    assert "timeout" not in [run.meta["outcome"] for run in played]


@pytest.mark.parametrize(("direction", "opposite"), list(zip(HEADINGS, np.roll(HEADINGS, 2), strict=True)))
def test_a_chosen_direction_draws_the_lean(direction, opposite):
    demand = bclone.preview("human", bclone.coach(train=direction).level, runs=20).demand
    assert demand[direction] > 1.5 * demand[opposite]


def test_the_command_reads_back_runs_on_the_level_that_it_wrote(cli):
    first = cli("coach", "steady", "--train", "left", "--out", "one.toml", "--json").json
    assert first["win_rate"] == pytest.approx(0.7, abs=0.08)
    assert difficulty_of(bclone.load_level(first["file"])) == first["difficulty"]
    cli("simulate", "one.toml", "--agent", "hasty", "--runs", "3", "--out", "today")
    assert cli("coach", "steady", "today", "--out", "two.toml", "--json").json["difficulty"] < first["difficulty"]
    assert "share from" in cli("coach", "none", "--win-rate", "70", "--out", "x.toml").err
    assert "left" in cli("coach", "none", "--train", "lfet", "--out", "x.toml").err


def test_an_empty_folder_is_no_runs_yet(tmp_path):
    assert bclone.coach(None, tmp_path) == bclone.coach()


def test_a_level_is_on_the_ladder_by_its_name():
    level = rung(40, "left", 7)
    names = (level.name, "training-40-left-mirrored", "training-400-left", "my-training-40-left")
    assert [difficulty_of(bclone.Level(level.rows, name)) for name in names] == [40, 40, None, None]


def test_a_rest_is_offered_when_play_slows_down_and_not_otherwise():
    usual, slow = (bclone.simulate(rung(5, "left"), "human", {"speed": speed}, runs=3) for speed in (0.35, 0.15))
    assert "more slowly" in reason_to_rest(usual + slow, 0.7)
    assert reason_to_rest(usual + usual, 0.7) is None
    lost = [run.with_meta({**run.meta, "outcome": "fell"}) for run in usual + usual]
    assert reason_to_rest(lost, 0.7) == "The last 6 runs were lost."


def test_a_lean_counts_once_however_it_wavers():
    t = np.arange(0, 6, 0.02)
    tilt = np.select([t < 2, t < 3, t < 3.1, t < 4], [0.25 + 0.08 * np.sin(9 * t), 0, -0.6, 0], 0.5)
    run = bclone.Trace(t, {"x": 0 * t, "y": 0 * t, "tilt_x": tilt, "tilt_y": 0 * t}, meta={"outcome": "won"})
    assert dose_of([run]).leans == {"left": 0, "right": 2, "forward": 0, "back": 0}


def lost(level, outcome="timeout", metres_a_second=0.0):
    """A run in which the ball stays at the start, or circles slowly there."""
    start = STRANGER.visit([level], 0)[0]
    t = np.arange(0, level.time_limit if outcome == "timeout" else 10, 0.1)
    path = start["x"][0] + 1j * start["y"][0] + 0.05 * (np.exp(1j * t * metres_a_second / 0.05) - 1)
    return bclone.Trace(t, {"x": path.real, "y": path.imag}, meta={**level_meta(level), "outcome": outcome})


@pytest.mark.parametrize(
    ("runs", "outcome", "speed", "more_time"), [(6, "timeout", 0, 1), (6, "timeout", 0.02, 4), (9, "fell", 0.1, 1)]
)
def test_a_player_who_never_wins_gets_the_easiest_level_and_no_promise(runs, outcome, speed, more_time):
    played = []
    for _ in range(runs):
        played.append(lost(bclone.coach(None, played).level, outcome, speed))
    step = bclone.coach(None, played)
    assert (step.difficulty, step.shortfall) == (0, "No level is easy enough for a win rate of 70%.")
    assert step.win_rate < 0.2
    assert step.level.time_limit == more_time * 2 * ample_time(step.level)
    measured = measure_play(played)
    assert measured.difficulty is None
    assert measured.start == (0, f"The player won 0 of {runs} training runs.", "no level was easy enough")


@pytest.mark.slow
def test_losses_on_time_outweigh_the_wins_before_them():
    played, served = session(None, 8)
    for _ in range(6):
        played.append(lost(bclone.coach(None, played).level))
    step = bclone.coach(None, played)
    assert step.difficulty == 0 < served[-1].difficulty
    assert step.win_rate < 0.3
    assert measure_play(played).difficulty is None


def test_only_the_seconds_in_which_the_ball_rolls_are_training():
    t = np.arange(0, 30.01, 0.02)
    # It rolls for 10 s with a halt of 3 s, and then stands for 17 s.
    x = 0.2 * np.interp(t, [0, 5, 8, 13], [0, 5, 5, 10])
    dose = dose_of([bclone.Trace(t, {"x": x, "y": 0 * t}, meta={"outcome": "timeout"})])
    assert (dose.idle_seconds, 60 * dose.minutes) == pytest.approx((17, 13), abs=0.2)


def test_signposts_lead_round_walls_and_holes_to_the_goal():
    signposts = Signposts(bclone.Level(("S#G", ".O.", "..."), "bend"))
    assert [signposts.way_from(*cell) for cell in ((1, 1), (3, 1), (3, 3))] == ["back", "right", "forward"]
