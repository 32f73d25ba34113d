import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

import bclone
from bclone.board.design.cautions import about_files
from bclone.core.clones.resolving import find_clone
from bclone.games.balance.played import level_in, play_in, played_levels
from bclone.research.studies.planning import FACTORS

EASY = bclone.Level(("############", "#..........#", "#S........G#", "#..........#", "############"), "easy")
HARD = bclone.Level(("############", "#..OOOOOO..#", "#S........G#", "#..OOOOOO..#", "############"), "anna's own")


def profile(player, noise=0.28, **more):
    return bclone.Profile(domain="balance", agent="human", params={"noise": noise}, player=player, **more)


def trait(value):
    words = {"unit": "m/s", "meaning": "pace", "lower": "rolls more slowly", "higher": "rolls faster"}
    return {"pace": bclone.Trait(value=value, tolerance=0.01, relative=0.01, **words)}


@pytest.fixture
def folders(cli):
    for number, code in enumerate(("anna", "bert")):
        profile(code, warnings=[f"Run {number} is odd."]).save(Path("team", f"{code}.json"))
    Figure().savefig("team/anna-paths.png")
    bclone.export_level(EASY, "maps/=easy.json")
    bclone.export_level(replace(HARD, time_limit=0.5), "maps/hard.toml")


@pytest.mark.usefixtures("folders")
def test_many_levels_are_ranked_whatever_the_order_and_files_name_nobody(cli):
    found = cli("audience", "maps", "team", "--runs", 24, "--out", "page.html", "--csv", "table.csv", "--json").json
    assert [(each["level"], each["win_rate"]) for each in found["levels"]] == [("hard", 0), ("=easy", 1)]
    assert found["levels"][0]["shut_out"] == ["anna", "bert"]
    assert sum("is odd" in each for each in found["warnings"]) == 1
    one_by_one = ("team/anna.json", "maps/=easy.json", "team/bert.json", "maps/hard.toml", "--runs", 24, "--json")
    assert cli("audience", *one_by_one).json["levels"] == found["levels"]
    page, table = (Path(each).read_text(encoding="utf-8-sig") for each in ("page.html", "table.csv"))
    hard, easy = csv.DictReader(table.splitlines())
    assert (hard["shut_out_players"], easy["level"]) == ("Player 1; Player 2", "'=easy")
    assert ("Player 2" in page, "bert" in page, "anna" in page) == (True, False, False)
    cli("audience", "team", "maps", "--runs", 8, "--out", "table.csv", "--names")
    assert "anna; bert" in Path("table.csv").read_text(encoding="utf-8")
    Path("telemetry.csv").write_text("t,x,y\n")
    assert "left alone" in cli("audience", "team", "maps", "--out", "telemetry.csv").err


@pytest.mark.usefixtures("folders")
def test_an_unreadable_map_is_named_and_two_of_one_stem_stay_apart(cli):
    Path("maps/broken.tmj").write_text('{"layers": [')
    Path("maps/empty.json").touch()
    bclone.export_level(EASY, "maps/hard.json")
    done = cli("audience", "team", "maps", "--runs", 8, "--json")
    rates = {Path(each["file"]).name: each["win_rate"] for each in done.json["levels"]}
    assert rates == {"hard.toml": 0, "hard.json": 1, "=easy.json": 1}
    assert {each["level"] for each in done.json["levels"]} == {"hard (1)", "hard (2)", "=easy"}
    assert ("broken.tmj" in done.err, "empty.json: the file is empty" in done.err) == (True, True)
    assert "no such file" in cli("audience", "team", "maps", "typo.tmj").err
    assert "no player" in cli("audience", "maps", "maze-1").err


def test_what_is_amiss_with_many_maps_is_said_once():
    said = [("a", "In the map 'a', 3 tiles are unknown."), ("b", "In the map 'b', 1 tile is unknown."), ("b", "Odd.")]
    assert list(about_files(said)) == [f"{said[0][1]} Much the same holds for 1 more: b.", "Odd."]


def test_one_level_is_a_ranking_too(cli):
    found = cli("audience", "maze-1", "human", "--runs", 16, "--win-rate", 1, "--json").json
    assert [(each["level"], each["win_rate"]) for each in found["levels"]] == [("maze-1", found["win_rate"])]


def test_every_level_takes_the_physics_of_the_game():
    sluggish = profile("p", experience={"game_max_tilt": 0.1}, draws={"noise": [0.2, 0.3]})
    assert bclone.rank_levels(sluggish, [EASY], runs=8).levels[0].win_rate == 0
    assert bclone.preview_audience(sluggish, EASY, runs=8).level.physics.max_tilt == 0.1


def test_each_type_has_its_own_columns():
    pytest.importorskip("pandas")
    calm = [profile(f"calm{n}", 0.01, traits=trait(1 + n / 100)) for n in range(5)]
    shaky = [profile(f"shaky{n}", 0.3, traits=trait(3 + n / 100)) for n in range(4)]
    ranking = bclone.rank_levels(calm + shaky, HARD, runs=16)
    row, players = bclone.to_pandas(ranking).iloc[0], bclone.to_pandas(ranking, "players")
    assert "rolls faster" in ranking.types["B"].description
    assert row.type_B_win_rate == pytest.approx(players.win_rate[5:].mean(), abs=1e-4)
    assert row.type_A_win_rate > row.win_rate > row.type_B_win_rate
    assert players.win_rate[5:].nunique() > 1, "like players must not share their luck"
    assert "type_A_win_rate" not in bclone.to_pandas(bclone.rank_levels(calm, HARD, runs=8))


def test_played_levels_are_pooled_by_their_runs_and_keep_no_name(cli):
    calm, lost = find_clone("cascade"), bclone.simulate(replace(HARD, time_limit=0.5), "human", runs=3)
    for code, runs in (("a", lost), ("b", bclone.simulate(HARD, "cascade"))):
        profile(code, played=played_levels([(calm, run) for run in runs], 0)).save(Path("team", f"{code}.json"))
    assert "anna" not in Path("team/a.json").read_text(encoding="utf-8")
    bclone.export_level(HARD, "stage.toml")
    (played,) = cli("audience", "team", "stage.toml", "maze-1", "--runs", 8, "--json").json["played"]
    assert played == {"level": "stage", "players": 2, "runs": 4, "real_win_rate": 0.25, "predicted_win_rate": 0.25}
    cli("audience", "team", "maze-1", "maze-2", "--runs", 8, "--out", "page.html")
    assert "not whole levels" in Path("page.html").read_text(encoding="utf-8")
    assert bclone.rank_levels("team", "maze-1", {"noise": 0.1}, runs=8).played == []
    stored = json.loads(Path("team/a.json").read_text(encoding="utf-8"))
    stored["played"][0]["real"]["heat"] = "AAAA"
    Path("team/a.json").write_text(json.dumps(stored))
    assert "damaged under 'played'" in cli("audience", "team", "maze-1", "maze-2", "--runs", 8).err


def test_a_played_level_is_not_called_narrower_than_the_recordings():
    played = played_levels([(find_clone("human"), bclone.simulate(HARD, "human")[0])], 0)
    ranking = bclone.rank_levels(profile("p", experience={"narrowest_m": 9}, played=played), [EASY, HARD], runs=8)
    assert ranking.warnings[-1].endswith("a guess on 1 of the 2 levels (easy).")


@pytest.mark.slow
def test_a_fit_predicts_each_run_with_a_clone_that_did_not_see_it(monkeypatch):
    """A clone keeps the outcomes that it saw. Only the first run is lost, so it must be missing from its own."""
    runs, pairs = bclone.simulate(EASY, "human", runs=4), []
    runs[0] = runs[0].with_meta({**runs[0].meta, "outcome": "timeout"})
    spied = "bclone.games.balance.preview.played_levels"
    monkeypatch.setattr(spied, lambda unseen, seed: pairs.extend(unseen) or played_levels(unseen, seed))
    (played,) = bclone.fit(runs, settings=bclone.Settings(budget=40)).played
    seen = {run.meta["outcome"]: [each.won for each in clone.outcomes] for clone, run in pairs[::-1]}
    assert seen["timeout"] == [True, True]
    assert (level_in(played).rows, played.runs, played.real.win_rate) == (EASY.rows, 4, 0.75)
    assert np.argwhere(play_in(played.real, EASY).heat)[:, 0].mean() == pytest.approx(8, abs=3)


def test_pictures_go_on_given_axes_in_the_units_of_a_trace():
    runs, (first, second, third) = bclone.simulate(EASY, "human", runs=2), Figure().subplots(1, 3)
    assert bclone.plot_level(EASY, first).get_xlim() == (-1, 1)
    assert list(bclone.plot_runs(runs, second).lines[0].get_xdata()) == list(runs[0]["x"])
    shades = bclone.plot_heat(runs, third).images[1].get_array()[..., 3]
    assert np.argwhere(shades)[:, 0].mean() == pytest.approx(len(shades) / 2, abs=6)
    with pytest.raises(bclone.InputError, match="2 levels"):
        bclone.plot_runs([*runs, *bclone.simulate("maze-1", "human")], second)


def test_a_study_is_drawn_with_a_dot_for_each_seed():
    condition = dict.fromkeys(FACTORS, "one") | {"simulated": True}
    trials = [condition | {"seed": seed, "error": error} for seed, error in enumerate((0.1, 0.3))]
    axes = bclone.plot_study(bclone.StudyResult(trials, [], [], trials, 0), Figure().subplots())
    assert (list(axes.lines[0].get_xdata()), axes.get_title()) == ([0.1, 0.3], "Study (simulated)")
