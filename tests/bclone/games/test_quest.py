import json

import pytest

import bclone
from bclone.games.quest.planner import PLANNER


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
