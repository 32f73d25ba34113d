import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bclone
from bclone.board.design.cautions import said_once
from bclone.games.balance.losses import Loss, troubles_of

# The only danger is the pair of holes beside the passage.
GAUNTLET = bclone.Level(("############", "#.....O....#", "#S........G#", "#.....O....#", "############"), "gauntlet")
SHAKY = {"noise": 0.28}


def profile(player, **params):
    return bclone.Profile(domain="balance", agent="human", params=params, player=player)


def true_win_rate(level):
    return np.mean([run.meta["outcome"] == "won" for run in bclone.simulate(level, "human", SHAKY, runs=400, seed=9)])


def test_an_audience_is_its_members_and_names_who_is_shut_out():
    found = bclone.preview_audience(["human", "hasty"], "maze-10")
    alone = [bclone.preview(each, "maze-10").win_rate for each in ("human", "hasty")]
    assert [each.win_rate for each in found.members] == alone
    assert (found.win_rate, found.shut_out) == (pytest.approx(np.mean(alone)), ["hasty"])


def test_holes_on_both_sides_of_a_passage_are_one_place():
    found = bclone.preview_audience("human", GAUNTLET, SHAKY)
    assert (found.trouble.column, found.trouble.how, set(found.trouble.cells)) == (6, "fell", {(6, 1), (6, 3)})
    assert found.trouble.share == pytest.approx(1 - found.win_rate)


def test_a_cluster_outweighs_the_commonest_cell_and_lies_on_the_grid():
    open_edged = bclone.Level(("S..........G", *["." * 12] * 4))
    losses = [Loss(1, 1, "fell", 0.1), *(Loss(12, row, "fell", 0.06) for row in (1, 2, 3))]
    assert [each[:2] for each in troubles_of(open_edged, losses, 5)] == [(11, 2), (1, 1)]


@pytest.mark.parametrize(("level", "target"), [(GAUNTLET, 1.0), (bclone.load_level("maze-1"), 0.6)])
def test_the_first_edit_is_small_and_does_what_it_predicts(level, target):
    first = bclone.suggest("human", level, SHAKY, win_rate=target)[0]
    changed = {(x, y, chr(first.level.grid[y, x])) for y, x in np.argwhere(first.level.grid != level.grid)}
    assert changed == set(first.cells)
    assert 1 <= len(changed) <= 6
    assert true_win_rate(first.level) == pytest.approx(first.after, abs=0.08)
    assert abs(true_win_rate(first.level) - target) < abs(true_win_rate(level) - target)


def test_edits_spare_locked_cells_and_mend_a_short_time_limit():
    assert bclone.suggest("human", replace(GAUNTLET, locked={(6, 1), (6, 3)}), SHAKY, win_rate=1) == []
    hurried = replace(bclone.load_level("maze-1"), time_limit=5)
    assert bclone.preview_audience("human", hurried).trouble.how == "timeout"
    first = bclone.suggest("human", hurried, win_rate=1)[0]
    assert (first.cells, first.after > 0.9, first.level.time_limit > 5) == ([], True, True)


def test_a_name_outranks_a_folder_and_an_empty_folder_is_named(cli):
    profile("p1").save(Path("hasty", "other.json"))
    Path("empty").mkdir()
    assert bclone.preview_audience("hasty", GAUNTLET, runs=8).members[0].player == "hasty"
    assert "holds no profile" in cli("audience", "empty", "maze-1").err


def test_the_command_takes_a_folder_and_applies_an_edit_to_a_copy(cli):
    for file, player in (("a", "<b>p1"), ("b", "p2"), ("c", "p2")):
        profile(player, **SHAKY).save(Path("team", f"{file}.json"))
    bclone.export_level(GAUNTLET, "level.toml")
    arguments = "audience", "team", "level.toml", "--win-rate", 1, "--runs", 40
    found = cli(*arguments, "--edited", "new.toml", "--out", "page.html", "--json").json
    assert len({each["player"] for each in found["members"]}) == 3
    assert all(bclone.load_level("new.toml").rows[y][x] == to for x, y, to in found["suggestions"][0]["cells"])
    assert found["suggestions"][0]["before"] == found["win_rate"]
    page = Path("page.html").read_text(encoding="utf-8")
    assert "Player 3" in page
    assert not re.search(r"&gt;p1|p2 \(|team/", page)
    cli(*arguments, "--out", "page.html", "--names")
    assert "&lt;b&gt;p1" in Path("page.html").read_text(encoding="utf-8")
    assert "this file exists" in cli(*arguments, "--edited", "level.toml").err
    assert bclone.load_level("level.toml") == GAUNTLET


@pytest.mark.usefixtures("short_search")
@pytest.mark.slow
def test_a_series_keeps_the_order_asked_for_and_only_gains_holes(cli):
    levels = cli("design", "hasty", "weak-left", "--series", "0.9,0.4,0.65", "--out", "s", "--json").json["levels"]
    easy, hard, middle = (bclone.load_level(each["file"]) for each in levels)
    fresh = [bclone.preview_audience(["hasty", "weak-left"], each, seed=7).win_rate for each in (easy, middle, hard)]
    assert fresh == pytest.approx([0.9, 0.65, 0.4], abs=0.09)
    for easier, harder in ((easy, middle), (middle, hard)):
        assert set(harder.grid[harder.grid != easier.grid]) == {ord("O")}


@pytest.mark.usefixtures("short_search")
@pytest.mark.slow
def test_a_series_that_cannot_get_harder_says_so():
    locked = replace(GAUNTLET, locked={(x, y) for x in range(12) for y in range(5)})
    easy, hard = bclone.design_series("cascade", [0.9, 0.3], original=locked)
    assert "the same as the next harder level" in easy.shortfall
    assert "not 30%" in hard.shortfall


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--series", "90,70"), "such as 0.7"),
        (("--series", ""), "numbers with commas"),
        (("--series", "0.9,0.7", "--count", 2), "leave out"),
    ],
)
def test_a_mistyped_series_is_refused(cli, options, message):
    refusal = cli("design", "hasty", *options, "--out", "s")
    assert (refusal.code, message in refusal.err, Path("s").exists()) == (2, True, False)


def test_warnings_that_differ_only_in_numbers_are_said_once():
    warnings = ["No run was won.", "a, b: Run 3 is short.", "c: Runs 2 and 5 are short.", "c: It was edited."]
    assert list(said_once(warnings, ["a", "b", "c"])) == [
        "No run was won.",
        "a, b: Run 3 is short. Much the same holds for c.",
        "c: It was edited.",
    ]
