import errno
import shlex
import sys
import time

import numpy as np
import pytest
from starlette.testclient import TestClient, WebSocketDisconnect

import bclone
from bclone.clinic.records.workspace import Workspace
from bclone.experiments.studio.driver import RunningStudio, play_out
from bclone.physics.balance.level_files import load_level
from bclone.physics.balance.pymunk_world import PymunkWorld
from bclone.studio.app import create_app
from bclone.studio.shortcut import shortcut_for
from bclone.studio.state import Studio

ORIGIN = "http://127.0.0.1:8750"
SOCKET = "ws://127.0.0.1:8750/api/play"
# On maze-7, this rolls over an open edge.
FALLING = (-0.6, 1.0)


@pytest.fixture
def studio(tmp_path):
    return Studio(Workspace(tmp_path))


@pytest.fixture
def client(studio):
    with TestClient(create_app(studio, [ORIGIN], "secret"), ORIGIN) as opened:
        opened.get("/?token=secret")
        yield opened


@pytest.fixture
def opening(client):
    player = client.post("/api/players", json={"code": "CON"}).json()["id"]
    setup = {"device": "keyboard", "support": "none", "affected_side": "left"}
    visit = client.post(f"/api/players/{player}/visits", json=setup).json()["id"]
    return {"player": player, "visit": visit, "level": "maze-7"}


def steer(socket, tilts):
    """Gives every message, until the run ends or the tilts do."""
    news = [socket.receive_json()]
    for tilt in tilts:
        if news[-1]["type"] in ("ended", "refused"):
            break
        socket.send_json({"do": "go", "tilt": list(tilt)})
        news.append(socket.receive_json())
    return news


def test_the_guard_wants_token_host_and_origin(client):
    assert client.get("/api/players", headers={"Origin": ORIGIN}).status_code == 200
    for headers in ({"Host": "clinic.example:8750"}, {"Origin": "http://127.0.0.1:9"}, {"Origin": "null"}):
        assert client.post("/api/players", json={"code": "x"}, headers=headers).status_code == 403
        with pytest.raises(WebSocketDisconnect), client.websocket_connect(SOCKET, headers=headers):
            pass
    for body in (b" " * 4_000_001, iter([b" " * 4_000_001])):
        assert client.post("/api/players", content=body).status_code == 413
    client.cookies.clear()
    assert {client.get(path).status_code for path in ("/", "/main.js", "/api/players", "/?token=sécret")} == {401}
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(SOCKET):
        pass


def test_a_live_run_replays_to_the_same_positions(client, studio, opening):
    with client.websocket_connect(SOCKET) as socket:
        socket.send_json(opening)
        news = steer(socket, np.random.default_rng(0).normal(FALLING, 0.4, (5000, 2)))
    (run,) = bclone.load(studio.workspace.root / "players" / opening["player"] / opening["visit"] / "runs")
    world = PymunkWorld(load_level("maze-7"))
    replayed = [world.snapshot().position] + [
        world.step(complex(*tilt)).position for tilt in run.stack(["tilt_x", "tilt_y"])[:-1]
    ]
    assert replayed == list(run["x"] + 1j * run["y"]) == [complex(*each["at"]) for each in news if "at" in each]
    assert news[-1]["outcome"] == run.meta["outcome"] == "fell"


def test_silence_pauses_and_a_second_tab_is_told(client, opening):
    with client.websocket_connect(SOCKET) as first:
        first.send_json(opening)
        steer(first, [(0, 0)])
        first.send_text('{"tilt": [NaN, 0]}')
        assert "paused" in (first.receive_json()["type"] for _ in range(200))
        with client.websocket_connect(SOCKET) as second:
            second.send_json(opening)
            assert "another tab" in second.receive_json()["why"]
        assert "in a run" in client.delete(f"/api/players/{opening['player']}").json()["detail"]


def test_a_full_disk_keeps_the_run_until_there_is_room(client, studio, opening, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched, client.websocket_connect(SOCKET) as socket:
        patched.setattr("os.fsync", full)
        socket.send_json(opening)
        assert "disk is full" in steer(socket, [FALLING] * 5000)[-1]["unsaved"]
        for refused in (client.post("/api/unsaved"), client.post("/api/players", json={"code": "b"})):
            assert "disk is full" in refused.json()["detail"]
        assert "not saved" in client.post("/api/quit").json()["detail"]
    rescued = client.get("/api/unsaved").text
    client.post("/api/unsaved")
    assert [file.read_text(encoding="utf-8") for file in studio.workspace.root.rglob("*.csv")] == [rescued]
    assert len(client.get("/api/players").json()) == 1


def test_a_page_cannot_name_a_file(client, opening, tmp_path):
    (tmp_path / "private.txt").write_text("SG")
    with client.websocket_connect(SOCKET) as socket:
        socket.send_json(opening | {"level": str(tmp_path / "private.txt")})
        assert socket.receive_json()["type"] == "refused"
    assert client.delete("/api/players/%2e%2e").status_code == 404


@pytest.mark.slow
def test_a_closed_tab_a_second_server_and_a_kill(tmp_path, cli):
    with RunningStudio(tmp_path / "é ws") as studio:
        assert studio.origin.startswith("http://127.0.0.1:")
        second = cli("studio", "--workspace", "é ws", "--no-browser")
        assert (second.code, studio.links["url"] in second.err) == (2, True)
        place = studio.start_visit("CON")
        with studio.game(level="maze-3", **place) as socket:
            next(news for news in play_out(socket, (0.1, 0)) if news.get("seconds", 0) > 2)
        path, deadline = "players/{player}/visits/{visit}".format(**place), time.monotonic() + 30
        while not (runs := studio.call("GET", path)["runs"]) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert [(run["status"], run["outcome"]) for run in runs] == [("left-out", "stopped")]
        with studio.game(level="maze-7", **place) as socket:
            list(play_out(socket, FALLING))
    (visit,) = Workspace(tmp_path / "é ws").players()[0].visits()
    assert bclone.load(visit.files("runs"))[0].meta["outcome"] == "fell"


def test_the_tablet_option_takes_only_one_private_address(cli):
    for address in ("0.0.0.0", "clinic"):
        assert "private network" in cli("studio", "--workspace", "w", "--address", address).err


def test_shortcuts_keep_paths_as_text(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("bclone.studio.shortcut.user_desktop_path", lambda: tmp_path)
    assert sys.executable in (tmp_path / cli("studio", "--shortcut", "--json").json["file"]).read_text(encoding="utf-8")
    assert '"C:\\Zoë & 5%% x" "D:\\\\"\r\n' in shortcut_for("win32", ["C:\\Zoë & 5% x", "D:\\"])[1]
    assert 'Exec="/a b/\\\\$x 5%%"' in shortcut_for("linux", ["/a b/$x 5%"])[1]
    assert shlex.split(shortcut_for("darwin", ["/a b/$x'"])[1])[-1] == "/a b/$x'"


def play_quest(client, *messages, **opening):
    with client.websocket_connect(SOCKET.replace("play", "games/quest/live")) as socket:
        socket.send_json({"player": "../CON", "level": "@r.>", **opening})
        answers = [socket.receive_json()]
        for message in messages:
            socket.send_json(message)
            answers.append(socket.receive_json())
        return answers


TAKING_THE_KEY = {"order": {"input": "step", "on": "right"}}, {"order": {"input": "pick up", "on": 0}}


def test_another_game_is_kept_after_nonsense_and_offered_when_the_disk_is_full(client, studio, monkeypatch):
    ending = play_quest(client, *TAKING_THE_KEY, {"order": {"input": "fly"}})[-1]
    assert (ending["run"], ".input: Input should be" in ending["problem"]) == ("run-001", True)
    (file,) = studio.workspace.root.glob("games/quest/*/runs/*.jsonl")
    assert client.get("/api/games/quest/runs/run-001", params={"player": "../CON"}).text == file.read_text()

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    ending = play_quest(client, *TAKING_THE_KEY, [])[-1]
    assert ("disk is full" in ending["unsaved"], ending["text"].count('"turn"')) == (True, 2)


def test_another_game_takes_no_file_for_a_level_or_an_agent(client, request):
    formats = request.config.rootpath / "tests/formats"
    assert "no sign" in play_quest(client, level=str(formats / "quest-map-1.txt"))[0]["why"]
    assert "nknown agent" in play_quest(client, agent=str(formats / "quest-profile-1.json"))[0]["why"]
