import json
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import bclone
from bclone.core.contract.registry import get_domain
from bclone.core.seeds import derive, stream
from bclone.experiments.quest.demonstrations import numbers
from bclone.games.quest.forecasts import next_goals
from bclone.games.quest.planner import PLANNER, games_on
from bclone.games.quest.playing import Party
from bclone.games.quest.scripted import SCRIPTED, chances
from bclone.inference.optimizers.box import random_params
from bclone.physics.quest.generator import generate


@pytest.fixture
def stored(request):
    return request.config.rootpath / "tests/formats/quest-profile-1.json"


def test_a_profile_alone_plays_a_new_map_in_its_style(cli, tmp_path):
    won = {}
    for style in ("rusher", "collector"):
        runs = bclone.simulate(None, style, domain="quest", runs=5)
        profile = bclone.fit(runs, free="obstacle_cost", settings=bclone.Settings(budget=4, certainty=False))
        assert len(PLANNER.having_studied(runs)[1]) == 5 - sum(
            case["goal"] == "FINISH" for case in profile.memory["cases"]
        )
        profile.save(tmp_path / "clone.json")
        won[style] = cli("preview", "clone.json", "cellar", "--runs", 3, "--out", "page.html", "--json").json
    assert won["rusher"]["win_rate"] == won["collector"]["win_rate"] == 1
    assert "weapon at 9,1" in set(won["collector"]["tallies"]["picks up"]) - set(won["rusher"]["tallies"]["picks up"])
    assert "weapon at 9,1" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_the_short_cuts_of_a_fit_give_the_plain_results():
    runs = bclone.simulate("full", "weak", {"random_goal": 0.3, "equip_at_once": False}, domain="quest", runs=3)
    games, rng = list(map(get_domain("quest").read, runs)), stream(1, "candidates")
    of_taken = chances(games)
    for _ in range(40):
        scripted, planner = (random_params(each.space, each.space.main, rng) for each in (SCRIPTED, PLANNER))
        forecasts = [next_goals(SCRIPTED, game) for game in games]
        plain = [(each.predict(SCRIPTED.space.numbers(scripted)) * each.recorded).sum(axis=1) for each in forecasts]
        assert of_taken(scripted) == pytest.approx(np.concatenate(plain))
        game, numbers = games[0], PLANNER.space.numbers(planner)
        assert games_on(PLANNER, game.level)(planner).inputs == Party(game.level, PLANNER, planner).play_out().inputs
        remembered, afresh = (next_goals(each, game).predict(numbers) for each in (PLANNER, replace(PLANNER)))
        assert np.array_equal(remembered, afresh)


def test_a_probe_writes_a_map_that_can_be_played(cli, tmp_path):
    bclone.save(bclone.simulate(None, "collector", domain="quest", runs=2), tmp_path / "runs")
    found = cli("probe", "runs", "--out", "next.txt", "--json").json
    assert (found["doubt"] > 0, found["enough"]) == (True, False)
    assert bclone.simulate(tmp_path / "next.txt", "collector", domain="quest")
    assert "for the planner" in cli("probe", "runs", "--agent", "scripted", "--out", "other.txt").err


def test_a_preview_says_where_the_clone_gives_up(stored, tmp_path):
    (tmp_path / "map.txt").write_text("@.r.B>")
    found = bclone.outlook(stored, tmp_path / "map.txt", runs=2)
    assert (found.win_rate, found.tallies["gives up"]) == (0, {"at 0,0": 1})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"goal": "DANCE"}, "cases.0.goal"),
        ({"goal": "DEFEAT"}, "DEFEAT cannot act on a 'key'"),
        ({"steps": []}, "cases.0.steps"),
        ({"steps": [{"verb": "attack"}]}, "cannot have these actions"),
        ({"steps": [{"goal": "PICK_UP", "thing": {"kind": "key", "x": 1, "y": 1}}]}, "cannot have these sub-goals"),
    ],
)
def test_a_broken_library_names_its_cause(cli, stored, tmp_path, change, cause):
    profile = json.loads(stored.read_text())
    profile["memory"]["cases"] = [
        next(each for each in profile["memory"]["cases"] if each["goal"] == "PICK_UP") | change
    ]
    (tmp_path / "clone.json").write_text(json.dumps(profile))
    done = cli("simulate", "--agent", "clone.json")
    assert (done.code, cause in done.err, "clone.json" in done.err) == (2, True, True), done.err


def test_options_belong_to_the_games_own_optimizer():
    runs = bclone.simulate(domain="quest", agent="collector")
    settings = bclone.Settings(options={"kick": 2}, budget=10, certainty=False)
    used = bclone.fit(runs, agent="scripted", settings=settings).fit.settings
    assert (used["optimizer"], used["options"]) == ("coordinates", {"kick": 2})
    with pytest.raises(bclone.InputError, match="population"):
        bclone.fit(runs, agent="scripted", settings=bclone.Settings(options={"population": 8}))


@pytest.mark.slow
def test_finding_intervals_does_not_move_a_whole_number_off_its_best_value():
    seed, quest = derive(0, "scripted", 5), get_domain("quest")
    hidden = random_params(SCRIPTED.space, SCRIPTED.space.main, stream(seed, "teacher"))
    levels = [generate(number, full=True) for number in islice(numbers(seed, "maps"), 5, 25)]
    runs = [
        bclone.simulate(level, SCRIPTED, hidden, domain=quest, seed=derive(seed, "seen", index))[0]
        for index, level in enumerate(levels)
    ]
    clone = bclone.fit(runs, agent=SCRIPTED, domain=quest, seed=derive(seed, "fit"))
    assert clone.params["health_margin"] == pytest.approx(hidden["health_margin"], abs=2)
