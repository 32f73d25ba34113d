from dataclasses import replace

import numpy as np
import pytest
import scipy

import bclone
from bclone.board.climbs.climb import Climb
from bclone.board.coaching.dosing import next_movement
from bclone.board.coaching.ladder import climb
from bclone.experiments.bench.players import draw_player
from bclone.experiments.prescribed.variety import floor_plan
from bclone.games.balance.domain import Balance
from bclone.games.balance.repetitions import Movement, RepetitionCounter, count_repetitions, movements_of
from bclone.physics.balance.level import GOAL, HOLE, RAMPS, START, WALL, Physics
from bclone.physics.balance.ramps import heading_of, ramps_of
from bclone.physics.balance.recordings import won
from bclone.physics.balance.twin import TwinWorld

LEFT = Movement("left", 0.6, 3.0)
STRANGER = draw_player("keys", 1, 0)


def answer(cli, *words):
    return cli(*map(str, words), "--json").json


def play(movement=LEFT, seed=0, **params):
    level = replace(climb(0, movement, 2), time_limit=45)
    return bclone.simulate(level, "steady", {"reach_left": 1} | params, engine="fast", seed=seed)[0]


@pytest.mark.parametrize("direction", RAMPS)
def test_no_way_leads_round_any_ramp_of_a_climb(direction):
    rng = np.random.default_rng(0)
    for ramps in (1, 2, 3, 3, 4, 4, 12):
        level = Climb.random(Movement(direction, 0.5, 2.5), ramps, rng).level()
        assert movements_of(level) == {Movement(direction, 0.5, 2.5): ramps}
        for ramp in ramps_of(level):
            # A ball can cut the corner between two holes, but not that between two walls.
            floor = ~np.isin(level.grid, (WALL, HOLE)) & ~ramp.cells
            regions, _ = scipy.ndimage.label(floor, np.ones((3, 3)))
            assert regions[level.grid == START][0] not in regions[level.grid == GOAL]


@pytest.mark.parametrize("run_up", [0.0, 1.3])
def test_a_ramp_takes_its_whole_lean_for_its_whole_hold(run_up):
    physics = Physics(cell=0.12, ramp_lean=0.5, ramp_speed=0.11)
    level = bclone.Level(("S..666G",), rim=True, physics=physics)

    def seconds_to_cross(lean):
        world = TwinWorld(level)
        world.restore(world.snapshot()._replace(position=-0.07 + 0j, velocity=run_up + 0j))
        return next((step / 50 for step in range(1000) if world.step(complex(lean, 1)).position.real > 0.3), None)

    assert seconds_to_cross(0.499) is None
    assert 3 <= seconds_to_cross(1.0) <= seconds_to_cross(0.5) < 3.5


@pytest.mark.parametrize("agent", ["cascade", "human", "flexible"])
@pytest.mark.parametrize("direction", ["left", "back-right"])
def test_every_model_climbs_and_each_won_run_holds_each_lean(agent, direction):
    movement = Movement(direction, 0.5, 2.0)
    runs = bclone.simulate(climb(0, movement, 3), agent, runs=8, engine="fast")
    assert sum(map(won, runs)) >= 6
    assert all(count_repetitions(run, movement) >= 3 for run in runs if won(run))


def test_a_way_down_a_ramp_asks_for_no_lean_and_does_not_launch_the_ball():
    level = bclone.Level(("S.6.444444.G",), rim=True, physics=Physics(cell=0.15, ramp_speed=0.15))
    assert list(movements_of(level)) == [Movement("right", 0.4, 0.75)]
    (run,) = bclone.simulate(level, "cascade", engine="fast")
    assert np.diff(run["x"])[run["x"][1:] < 0.55].max() * 50 < 0.65


def test_a_count_forgives_sway_and_needs_a_release():
    def count(*stretches):
        counter = RepetitionCounter(Movement("back-left", 0.6, 2.0))
        for lean, seconds in stretches:
            for _ in range(round(50 * seconds)):
                counter.see(lean * heading_of("back-left"), 0.02)
        return counter.count

    assert [count((0.6, 2)), count((0.6, 1.9)), count((0.59, 9)), count((1, 9))] == [1, 0, 0, 1]
    assert count((0.7, 1), (0.4, 1), (0.7, 1)) == count((0.7, 1), (0, 0.1), (0.7, 1)) == 1
    assert count((0.7, 1.5), (0.2, 0.5), (0.7, 1.5)) == 0
    assert count((0.7, 2), (0.2, 0.5), (0.7, 2)) == 2


def test_the_lean_eases_to_what_a_player_can_make_and_comes_back_no_further_than_prescribed():
    tired = play(reach_left=0.5)
    assert not Balance().finished(tired)
    eased, reason = next_movement(LEFT, [play(), tired])
    assert 0.4 < eased.lean < 0.5
    assert eased.hold == 3
    assert "of the prescribed lean" in reason
    runs = [tired, play(eased, reach_left=0.5), play(eased, 1, reach_left=0.5)]
    assert won(runs[-1])
    assert next_movement(LEFT, runs).movement == eased
    for seed in range(16):
        runs.append(play(next_movement(LEFT, runs).movement, seed))
    assert next_movement(LEFT, runs) == (LEFT, None)
    assert next_movement(LEFT._replace(direction="right"), [tired]).eased is None


def test_the_hold_shortens_for_a_player_who_reaches_the_lean_and_cannot_keep_it():
    stuck = play(reach_left=0.5)
    fading = np.where(stuck.t % 4 < 1.6, -0.7, 0.0)
    run = bclone.Trace(stuck.t, {**stuck.columns, "tilt_x": fading}, meta=stuck.meta)
    assert next_movement(LEFT, [run]).movement == Movement("left", 0.57, 2.0)


def test_a_ramp_that_was_too_hard_does_not_ease_the_hazards():
    level = replace(climb(50, LEFT, 2), time_limit=30)
    (stuck,) = bclone.simulate(level, "cascade", {"max_pos_x": 0.45}, engine="fast")
    assert stuck.meta["outcome"] == "timeout"
    with pytest.warns(bclone.InputWarning, match="neither won nor lost"):
        step = bclone.coach("steady", stuck, train="left", lean=0.6, repeats=2)
    assert step.movement.lean < 0.45
    assert step.difficulty >= 50


@pytest.mark.parametrize(
    ("rows", "path"),
    [(("S.44......G",), (0, 10)), (("S.66..", "......", ".....G"), (0, 2, 1, 1 + 2j, 5 + 2j))],
    ids=["down a ramp", "round a ramp"],
)
def test_a_won_run_that_never_tried_to_climb_eases_nothing(rows, path):
    level = bclone.Level(rows, rim=True, physics=Physics(cell=0.12, ramp_lean=0.6, ramp_speed=0.1))
    (run,) = bclone.simulate(level, "cascade", engine="fast")
    t = np.linspace(0, 20, 400)
    cells = np.interp(t, np.linspace(0, 20, len(path)), np.array(path, complex) - np.array(path[0]))
    ball = {"x": run["x"][0] + 0.12 * cells.real, "y": run["y"][0] - 0.12 * cells.imag}
    slow = bclone.Trace(t, ball, meta={**run.meta, "outcome": "won"})
    for direction in ("left", "right"):
        assert next_movement(LEFT._replace(direction=direction), [slow]).eased is None


def test_rests_come_after_the_ramps_crossed_if_a_game_logs_no_tilt():
    run = play()
    ball = bclone.Trace(run.t, {"x": run["x"], "y": run["y"]}, meta=run.meta)
    assert bclone.coach("steady", ball, train="left", lean=0.6, repeats=1, rest_every=2).rest.startswith("2 leans")


def test_a_clone_that_can_win_no_course_gets_the_easiest_and_the_coach_says_so():
    step = bclone.coach("weak-left", train="left", share=1, reach=0.7, repeats=1)
    assert step.difficulty == 0
    assert "smaller lean" in step.shortfall


def test_no_direction_is_left_without_a_level():
    with pytest.raises(bclone.InputError, match="count of 4"):
        bclone.design("steady", train="left,right,forward,back", lean=0.5)


def test_an_audience_is_given_the_reach(cli):
    level = bclone.Level(("G.44.S",), rim=True, time_limit=15, physics=Physics(cell=0.12, ramp_lean=0.6))
    asked = ("audience", "weak-left", bclone.export_level(level, "ramp.toml"), "--runs", 16, "--win-rate", 1)
    assert answer(cli, *asked, "--reach", 0.8)["win_rate"] > 0.9
    assert bclone.preview("weak-left", level, runs=16).win_rate == 0


def test_a_model_that_cannot_take_a_reach_says_so():
    still = bclone.Controller(lambda params, memory, view: 0j, memory={"unused": 0j})
    own = bclone.Agent("still", "Never leans", bclone.Space(bclone.real("a", 0, 1, 0, "s", "Unused")), controller=still)
    with pytest.warns(bclone.InputWarning, match="reach changes nothing"):
        bclone.preview(own, replace(climb(0, LEFT, 1), time_limit=1), runs=1, reach=0.8)


def test_thirty_climbs_differ_even_without_their_holes():
    assert len({floor_plan(climb(0, LEFT, 1, variant)) for variant in range(30)}) == 30


def test_the_command_takes_turns_and_offers_rests(cli):
    asked = ("--train", "left,back-right", "--reach", "0.9,0.5", "--share", 0.8, "--hold", 1, "--rest-every", 3)
    first = answer(cli, "coach", "steady", *asked, "--out", "1.toml")
    assert (first["movement"], first["rest"]) == ({"direction": "left", "lean": 0.72, "hold": 1}, None)
    easy = climb(0, Movement(**first["movement"]), 3)
    bclone.save(bclone.simulate(easy, "steady", {"reach_left": 1})[0], "run.csv")
    second = answer(cli, "coach", "steady", "run.csv", *asked, "--out", "2.toml")
    assert second["movement"] == {"direction": "back-right", "lean": 0.4, "hold": 1}
    assert second["rest"] == "3 leans have been made."


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"train": "left", "hold": 3}, "size of its lean"),
        ({"train": "back-left"}, "size of its lean"),
        ({"lean": 0.5}, "needs a direction"),
        ({"train": "left-forward", "lean": 0.5}, "forward-left"),
        ({"train": "left", "lean": 80}, "such as 0.6"),
        ({"train": "left", "lean": float("nan")}, "such as 0.6"),
        ({"train": "left", "share": 80, "reach": 0.9}, "such as 0.8"),
        ({"train": "left", "lean": 0.5, "reach": 80}, "a reach is a tilt"),
        ({"train": "left", "share": 0.8}, "needs the reach"),
        ({"train": "left", "lean": 0.8, "reach": 0.6}, "beyond the player's reach"),
        ({"train": "left,right", "share": 0.8, "reach": 0.6}, "one reach for each"),
        ({"train": "left", "lean": 0.5, "hold": 0}, "a hold lasts"),
        ({"train": "left", "lean": 0.5, "repeats": 31}, "1 to 30"),
    ],
)
@pytest.mark.parametrize("function", [bclone.coach, bclone.design])
def test_a_wrong_prescription_is_refused(function, asked, cause):
    with pytest.raises(bclone.InputError, match=cause):
        function("human", **asked)


@pytest.mark.slow
def test_a_design_meets_its_target_with_the_reach_that_the_clone_was_given(cli):
    asked = ("--train", "left", "--lean", 0.5, "--hold", 2, "--repeats", 2, "--reach", 0.7, "--count", 1)
    (found,) = answer(cli, "design", "weak-left", *asked, "--out", "levels")["levels"]
    assert found["leans"] == [{"direction": "left", "lean": 0.5, "hold": 2, "repeats": 2}]
    assert answer(cli, "preview", "weak-left", found["file"], "--reach", 0.7, "--out", "a.html")[
        "win_rate"
    ] == pytest.approx(0.7, abs=0.1)
    unable = bclone.preview("weak-left", found["file"], runs=16)
    assert unable.win_rate == 0
    assert "at a ramp" in unable.warnings[0]
    runs = STRANGER.visit([found["file"]] * 10, 0)
    assert {count_repetitions(run, Movement("left", 0.5, 2)) for run in runs if won(run)} == {2}
