import ast
import csv
import math
import shutil
from pathlib import Path

import numpy as np
import pytest

import bclone
from bclone.experiments import dodge
from bclone.experiments.dodge.cloning import Prediction
from bclone.experiments.dodge.data import Trial, read_game, read_runs, read_trials
from bclone.experiments.dodge.domain import Dodge, as_trace
from bclone.experiments.dodge.game import Layout, Level
from bclone.experiments.dodge.player import PILOT
from bclone.experiments.dodge.scoring import constant_hazard, share_held
from bclone.experiments.dodge.study import Design, study
from bclone.experiments.dodge.synthetic import write_study

ENTRIES = ("__init__.py", "easy.py")
#: A player for whom no press is worth its effort.
IDLE = {"effort": 1e9}


@pytest.fixture(autouse=True)
def forget_the_game(monkeypatch):
    monkeypatch.setattr("bclone.core.contract.registry._loaded", {})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_study(path := tmp_path_factory.mktemp("dodge"), levels=3)
    return path


def level_with(obstacles=(), zones=(), end=1800):
    return Level(1, True, "N", Layout(np.reshape(obstacles, (-1, 4)) * 1.0, np.reshape(zones, (-1, 5)) * 1.0, end))


def play(level, **params):
    return Dodge([level]).play(PILOT, PILOT.space.defaults | params, level, 0, "fast")


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("file", sorted(Path(dodge.__file__).parent.glob("*.py")), ids=lambda file: file.name)
def test_only_public_names_are_used(file):
    allowed = ("bclone.experiments.dodge", *["bclone.experiments.catalogue"] * (file.name in ENTRIES))
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("bclone"):
            assert node.module.startswith(allowed)
        elif isinstance(node, ast.Import):
            assert not any(alias.name.startswith("bclone.") for alias in node.names)
        elif isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_") or node.attr == "_replace"
            assert ast.unparse(node.value) != "bclone" or node.attr in bclone.__all__


@pytest.mark.slow
class TestGame:
    def test_the_seventh_frame_of_overlap_loses_and_the_pilot_dodges(self):
        level = level_with([342, 900, 36, 36])
        idle = play(level, **IDLE)
        # The ship first overlaps at y = 870, in frame 100.
        assert (idle.meta["outcome"], len(idle)) == ("lost", 106)
        assert play(level).meta["outcome"] == "won"

    def test_a_zone_pushes_while_the_ship_overlaps_it(self):
        assert play(level_with(zones=[18, 900, 684, 270, -3]), **IDLE)["x"][-1] == 342 - 3 * 50

    def test_a_lost_run_counts_up_to_its_last_press(self):
        level, keys = level_with(), np.zeros(200)
        keys[10:20] = keys[100:] = 1
        whole, cut = (as_trace(level, np.full(end, 342.0), keys[:end], won=False) for end in (200, 102))
        measured = Dodge([level]).measure_run(whole)
        np.testing.assert_array_equal(measured, Dodge([level]).measure_run(cut))
        assert measured[:2] == pytest.approx([56 / 100, 10 / 56])

    def test_a_path_is_rebuilt_through_the_known_places(self, folder):
        trials = read_trials(folder, read_game(folder), [3])
        runs = [run for own in read_runs(folder, trials).values() for run in own]
        by_number = {trial.run: run for trial, run in zip(trials, runs, strict=True)}
        presses = [row for row in rows_of(folder / "presses.csv") if row["level"] == "3" and row["frame"] != "0"]
        assert presses
        for row in presses:
            assert by_number[row["run"]]["x"][int(row["frame"])] == pytest.approx(float(row["x"]))

    def test_the_game_keeps_the_contract(self, folder):
        bclone.check_domain(read_game(folder))


@pytest.mark.slow
def test_everyone_is_predicted_on_every_level_whatever_the_later_runs_are(folder, tmp_path):
    shutil.copytree(folder, bare := tmp_path / "bare")
    for name in ("trials.csv", "presses.csv"):
        lines = (folder / name).read_text(encoding="utf-8").splitlines(keepends=True)
        (bare / name).write_text("".join(line for line in lines if line.split(",")[2] in ("level", "1")), "utf-8")
    design = Design(last_fitted=1, last_scored=math.inf, free="misjudging", plays=8)
    whole, without = (
        study(source, design, tmp_path / name, lambda *_: None, seed=0, workers=1)
        for source, name in ((folder, "whole"), (bare, "without"))
    )
    rows = rows_of(tmp_path / "whole/predictions.csv")
    assert rows == rows_of(tmp_path / "without/predictions.csv")
    assert len({(row["person"], row["level"], row["drift"], row["noise"]) for row in rows}) == 3 * 3 * 6
    assert all(float(row["low"]) <= float(row["win_rate"]) <= float(row["high"]) for row in rows)
    assert whole.summary["level 3: runs"] == 18
    assert "level 3: runs" not in without.summary


def test_a_constant_hazard_squares_the_win_rate_for_twice_the_obstacles():
    few, many = (level_with([[0, 0, 36, 36]] * count) for count in (10, 20))
    chance = constant_hazard([Trial("a", str(run), few, run < 8) for run in range(10)])
    assert chance(Trial("a", "10", many, True)) == pytest.approx(0.64, abs=0.005)


def test_true_intervals_score_ninety_per_cent_on_few_runs_and_false_ones_less():
    rng = np.random.default_rng(0)
    wins = np.bincount(rng.binomial(4, np.sin(rng.normal(0.9, 0.15, 20_000)) ** 2)) / 20_000
    true, false = (Prediction(0, *np.sin(angle + np.array([-1.645, 1.645]) * 0.15) ** 2) for angle in (0.9, 0.4))
    assert wins @ [share_held(true, count, 4) for count in range(5)] == pytest.approx(0.9, abs=0.01)
    assert wins @ [share_held(false, count, 4) for count in range(5)] < 0.6


def test_a_missing_table_or_column_is_named(tmp_path):
    with pytest.raises(bclone.InputError, match=r"levels\.csv"):
        read_game(tmp_path)
    (tmp_path / "levels.csv").write_text("level,kind,x,y,width,drift_px_per_frame\n", encoding="utf-8")
    with pytest.raises(bclone.InputError, match="lacks the columns height"):
        read_game(tmp_path)


def test_an_outcome_in_words_is_refused_and_not_taken_for_a_loss(tmp_path):
    (tmp_path / "levels.csv").write_text("level,kind,x,y,width,height,drift_px_per_frame\n1,end,0,900,0,0,0\n")
    (tmp_path / "trials.csv").write_text("person,run,level,drift,noise,won\na,0,1,0,N,1.0\na,1,1,0,N,TRUE\n")
    with pytest.raises(bclone.InputError, match="'won' must be a number") as refusal:
        read_trials(tmp_path, read_game(tmp_path), [1])
    assert refusal.value.line == 3
