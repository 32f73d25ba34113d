from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import bclone
from bclone.board.design.courses import Course
from bclone.clinic.measures.predictions import compare_with_predictions
from bclone.games.balance.experience import experience_of


def profile(**fields):
    return bclone.Profile(domain="balance", agent="human", params={}, **fields)


def assert_looks_drawn(level):
    for symbol in b"#O":
        assert np.bincount(ndimage.label(level.grid == symbol)[0].ravel())[1:].min(initial=2) > 1, level.rows
    assert ndimage.label(~np.isin(level.grid, list(b"#O")))[1] == 1, level.rows


def test_a_preview_agrees_with_whole_simulated_runs():
    found, runs = bclone.preview("hasty", "maze-8", runs=2000), bclone.simulate("maze-8", "hasty", runs=400)
    assert found.win_rate == pytest.approx(np.mean([run.meta["outcome"] == "won" for run in runs]), abs=0.08)
    x, y = np.concatenate([run.stack(["tilt_x", "tilt_y"]) for run in runs]).T
    lean = np.array([-x, x, y, -y]).clip(0).sum(axis=1)
    assert list(found.demand.values()) == pytest.approx(lean / lean.sum(), abs=0.02)
    assert sum(loss.share for loss in found.losses) == pytest.approx(1 - found.win_rate)
    assert {found.level.rows[loss.row][loss.column] for loss in found.losses if loss.how == "fell"} == {"O"}
    assert found.heat.sum() == pytest.approx(np.mean([run.seconds for run in runs]), rel=0.1)


def test_a_preview_warns_of_what_the_recordings_never_showed():
    clone = profile(experience=experience_of(bclone.simulate("maze-1", "human", runs=4)), draws={"noise": [0.06] * 9})
    assert not any("never showed" in each for each in bclone.preview(clone, "maze-1").warnings)
    assert "near holes" in bclone.preview(clone, "maze-9").warnings[-1]
    level = bclone.load_level("maze-1")
    assert (
        "slows by itself"
        in bclone.preview(clone, replace(level, physics=replace(level.physics, damping=0.5))).warnings[-1]
    )
    assert "Nobody can win" in bclone.preview(clone, replace(level, time_limit=1)).warnings[0]


def test_several_players_on_several_levels_give_one_table(cli):
    found = cli(
        "preview", "human", "maze-1", "maze-9", "--also", "cascade", "--runs", 40, "--out", "p.html", "--json"
    ).json
    assert {"win_rate", "win_interval", "median_seconds", "demand"} <= set(found)
    assert [(row["player"], row["level"]) for row in found["table"]][1:3] == [
        ("human", "maze-9"),
        ("cascade", "maze-1"),
    ]
    assert Path("p.html").read_text(encoding="utf-8").count("<img") == 4


def test_every_public_maze_can_be_previewed(data):
    files = [*data.glob("mazes/micromouse/*"), *data.glob("mazes/movingai/*.map")]
    assert [bclone.preview("human", file, runs=8).win_rate for file in files] == [1] * 5


def test_generated_and_evolvable_layouts_look_drawn():
    rng = np.random.default_rng(0)
    for seed in range(40):
        assert_looks_drawn(bclone.generate_maze(2 + seed % 5, 4, holes=seed / 40, seed=seed))
        assert_looks_drawn(Course.random(rng).mutated(rng).level())
    assert bclone.generate_maze(seed=1) == bclone.generate_maze(seed=1)
    assert bclone.generate_maze(seed=1).rows != bclone.generate_maze(seed=2).rows


@pytest.mark.slow
def test_designed_levels_differ_and_meet_their_targets(cli):
    levels = cli("design", "hasty", "--win-rate", 0.6, "--train", "back", "--count", 2, "--out", "d", "--json").json[
        "levels"
    ]
    assert len({bclone.load_level(each["file"]).rows for each in levels}) == 2
    for each in levels:
        fresh = bclone.preview("hasty", each["file"], runs=1000, seed=99)
        assert (fresh.win_rate, each["shortfall"]) == (pytest.approx(0.6, abs=0.08), None)
        assert fresh.demand["back"] > 1.5 * fresh.demand["forward"]
        assert fresh.timeout_rate < 0.02


def test_varying_leaves_locked_cells_alone(cli):
    (found,) = cli(
        "design", "hasty", "--from", "maze-1", "--lock", "0,0,11,4", "--count", 1, "--out", "d", "--json"
    ).json["levels"]
    varied, original = bclone.load_level(found["file"]), bclone.load_level("maze-1")
    assert (varied.rows[:5], found["win_rate"]) == (original.rows[:5], pytest.approx(0.7, abs=0.05))
    assert_looks_drawn(varied)


@pytest.mark.usefixtures("short_search")
@pytest.mark.slow
def test_an_impossible_target_gets_the_nearest_level_and_a_statement():
    level = bclone.Level(("#####", "#S.G#", "#####"), locked={(x, y) for x in range(5) for y in range(3)})
    (found,) = bclone.design("hasty", win_rate=0.3, original=level)
    assert found.level.rows == level.rows
    assert "the win rate is 100%, not 30%" in found.shortfall


@pytest.mark.parametrize(
    ("wins", "runs", "finding"), [(0, 6, "harder"), (20, 20, "easier"), (7, 10, "as predicted"), (0, 1, "too few")]
)
def test_actual_play_is_judged_against_the_prediction(wins, runs, finding):
    meta = {"queued": "a", "level": "b", "predicted": "0.7 0.6 0.8 12"}
    played = [(meta | {"outcome": "won" if index < wins else "fell"}, 10.0) for index in range(runs)]
    (found,) = compare_with_predictions([*played, ({"outcome": "won"}, 3.0), (meta | {"outcome": "stopped"}, 3.0)])
    assert (found.wins, found.runs, finding in found.finding) == (wins, runs, True)


@pytest.mark.slow
def test_a_design_is_hard_enough_for_a_player_whom_no_layout_troubles():
    (found,) = bclone.design("steady", count=1)
    assert found.shortfall is None
    assert bclone.preview("steady", found.level, runs=2000, seed=9).win_rate == pytest.approx(0.7, abs=0.06)
