"""The clone that the studio grades at one of the other games is the one that it plays."""

import json

import pytest
from starlette.testclient import TestClient

import bclone
from bclone.clinic.records.workspace import Workspace
from bclone.games.quest.recordings import episode_of
from bclone.studio.app import create_app
from bclone.studio.games.folder import GameFolder
from bclone.studio.state import Studio

ORIGIN = "http://127.0.0.1:8750"
TURNS = {"navigator": {"ticks": 100}, "playground": {"ticks": 100}, "quest": {"turns": 100}}


@pytest.fixture
def client(tmp_path):
    with TestClient(create_app(Studio(Workspace(tmp_path)), [ORIGIN], "secret"), ORIGIN) as opened:
        opened.get("/?token=secret")
        yield opened


def watch(client, game, level, agent="your clone"):
    """The warnings above the game, and the view after a while."""
    with client.websocket_connect(f"ws://127.0.0.1:8750/api/games/{game}/live") as socket:
        socket.send_json({"player": "me", "level": level, "agent": agent, "seed": 3})
        warnings = socket.receive_json()["warnings"]
        socket.send_json(TURNS[game])
        return warnings, socket.receive_json()["view"]


def record_quests(workspace, runs):
    folder = GameFolder(workspace, "quest", "me")
    for run in bclone.simulate(None, "collector", domain="quest", runs=runs):
        folder.add(run)
    return folder


def test_the_model_that_the_fit_chose_plays_the_quest(client, tmp_path):
    folder = record_quests(tmp_path, 4)
    warnings, view = watch(client, "quest", "full")
    assert "not fitted or graded" in warnings[0]
    assert view["plan"]

    profile = bclone.fit(folder.runs(), domain="quest", seed=0)
    profile.save(folder.clone_file)
    assert profile.agent == "scripted"
    warnings, view = watch(client, "quest", "map-1")
    (run,) = bclone.simulate("map-1", profile)
    assert (warnings, view["plan"]) == ([], None)
    assert (view["outcome"], view["turn"]) == (run.meta["outcome"], len(episode_of(run).inputs))

    folder.runs()[0].unlink()
    assert "1 of its recordings was deleted" in watch(client, "quest", "full")[0][-1]


def test_the_warnings_of_a_fit_reach_the_page_and_the_game(client, tmp_path):
    folder = record_quests(tmp_path, 1)
    profile = bclone.fit(folder.runs(), domain="quest", seed=0)
    profile.save(folder.clone_file)
    on_the_page = client.get("/api/games/quest", params={"player": "me"}).json()["clone"]["warnings"]
    above_the_game, _ = watch(client, "quest", "full")
    for warnings in (on_the_page, above_the_game):
        assert sum("One recording gives the agent its memory" in warning for warning in warnings) == 1
    assert any(f"clone is {profile.verdict.grade}" in warning for warning in above_the_game)


@pytest.mark.parametrize(
    ("game", "level", "weightless", "whole"),
    [
        ("navigator", "avoid-match", "goal", "adaptive"),
        ("playground", "alike", "child", "extended"),
        ("quest", "full", "planner", "scripted"),
    ],
)
def test_a_model_with_no_weight_in_the_clone_never_plays(client, tmp_path, game, level, weightless, whole):
    first = {"domain": game, "agent": weightless, "params": {}}
    mixture = first | {"models": {weightless: 0, whole: 1}, "other_models": [{"agent": whole, "params": {}}]}
    file = GameFolder(tmp_path, game, "me").clone_file
    file.parent.mkdir(parents=True)
    views = []
    for profile in (mixture, first):
        file.write_text(json.dumps(profile))
        views.append(watch(client, game, level)[1])
    assert views[0] == watch(client, game, level, whole)[1] != views[1]
