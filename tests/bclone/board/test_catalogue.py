import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bclone
from bclone.board.catalogue import catalogue as cataloguing
from bclone.board.catalogue.traits import TRAITS
from bclone.board.crowd import Crowd
from bclone.board.design.drawn import Drawn
from bclone.board.design.kinds import KINDS
from bclone.board.design.variations import flaws_of
from bclone.board.players import find_board_clones, play_together, runs_each
from bclone.games.balance.trials import run_trials
from bclone.physics.balance.level import Level, Physics
from bclone.physics.balance.level_files import level_files_in

SMALL = {"shape": (3, 2), "plays": 3000}
GAME = {"cell": 0.2, "damping": 1.4}


@pytest.fixture(autouse=True)
def short_check(monkeypatch):
    monkeypatch.setattr(cataloguing, "_CHECK_RUNS", 400)


@pytest.mark.parametrize("kind", KINDS)
def test_any_genes_give_a_level_without_dead_floor(kind):
    rng = np.random.default_rng(1)
    for _ in range(40):
        assert not flaws_of(replace(Drawn.random(rng), kind=kind).level({}).grid)[2]


def test_traits_are_measured_on_the_grid():
    level = Level(("S..#", "##.#", "G..O"))
    assert [TRAITS[name].measure(level) for name in ("length", "turns", "openness")] == [6, 2, 58]


@pytest.mark.slow
def test_entries_lie_in_their_cells_and_hold_on_fresh_seeds():
    found = bclone.catalogue(["hasty", "steady"], **SMALL, seed=1, workers=2)
    assert found.coverage > 0.5
    for each in found.entries:
        assert found.win_rate_edges[each.column] >= each.win_rate >= found.win_rate_edges[each.column + 1]
        assert each.row == (each.trait_value >= found.trait_edges[1])
        fresh = [bclone.preview(name, each.level, seed=5).win_rate for name in ("hasty", "steady")]
        assert each.win_rate == pytest.approx(np.mean(fresh), abs=0.08)
    assert found == bclone.catalogue(["hasty", "steady"], **SMALL, seed=1, workers=1)
    assert list(bclone.to_pandas(found)["win_rate"]) == [each.win_rate for each in found.entries]


def test_own_maps_keep_their_locks_and_all_levels_have_the_games_physics(monkeypatch):
    monkeypatch.setattr("bclone.board.players.game_of", lambda clones: GAME)
    rows = bclone.load_level("maze-9").rows
    own = Level(rows, "mine", locked=frozenset((x, y) for x in range(len(rows[0])) for y in range(6)))
    found = bclone.catalogue("hasty", trait="hazard", grow_from=own, **SMALL, seed=1)
    grown = [each for each in found.entries if each.grown_from == "mine"]
    assert any(each.level.rows != rows for each in grown)
    assert all(each.level.rows[:6] == rows[:6] and found.row_labels[each.row] == "own" for each in grown)
    assert {each.level.in_game({"gravity": 3}).physics for each in found.entries} == {Physics(**GAME)}


def test_a_broken_map_in_a_folder_is_left_out(tmp_path):
    (tmp_path / "good.txt").write_text("#####\n#S.G#\n#####\n")
    (tmp_path / "bad.toml").write_text('grid = "#..#"')
    with pytest.warns(bclone.InputWarning, match=r"Left out .*bad\.toml"):
        assert [each.name for each in cataloguing._own_levels(tmp_path)] == ["good"]


def test_a_second_catalogue_does_not_mix_with_the_first(cli):
    command = ["catalogue", "hasty", "--plays", "1000", "--columns", "2", "--rows", "2", "--out", "made"]
    files = [Path(each["file"]) for each in cli(*command, "--json").json["levels"]]
    before = {file: file.read_bytes() for file in Path("made").iterdir()}
    assert [row["file"] for row in csv.DictReader(Path("made/catalogue.csv").read_text("utf-8-sig").splitlines())] == [
        file.name for file in files
    ]
    assert "a folder of its own" in cli(*command, "--format", "tmx", "--seed", "1").out
    assert before == {file: file.read_bytes() for file in Path("made").iterdir() if file.is_file()}
    assert level_files_in(Path("made")) == files
    assert {file.suffix for file in level_files_in(Path("made/catalogue-2"))} == {".tmx"}


@pytest.mark.parametrize("wrong", [{"trait": "colour"}, {"shape": (8, 0)}, {"plays": 0}, {"grow_from": "."}])
def test_bad_requests_are_refused(wrong, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(bclone.InputError):
        bclone.catalogue("hasty", **wrong)


def test_pooled_runs_belong_to_their_members():
    level, clones = bclone.load_level("maze-9"), find_board_clones(["hasty", "flexible", "steady"] * 10)
    alone = [run_trials(clone, level, 300, 2) for clone in clones[:3]]
    pooled = np.reshape([each.seconds.mean() for each in play_together(clones, level, 900, 1)], (10, 3))
    assert pooled.mean(axis=0) == pytest.approx([each.seconds.mean() for each in alone], rel=0.12)
    mean = np.mean([each.wins for each in alone])
    assert Crowd(clones).preview(level, 900, 1).win_rate == pytest.approx(mean, abs=0.06)
    assert runs_each(clones * 6, 40) == 1
