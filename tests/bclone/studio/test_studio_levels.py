import io
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image, ImageColor
from starlette.testclient import TestClient

import bclone
from bclone.board.design.design import Design
from bclone.board.players import find_board_clones
from bclone.clinic.records.learning import evidence_of
from bclone.clinic.records.workspace import Workspace
from bclone.core.clones.profile import load_profile
from bclone.core.play.preview import predict
from bclone.physics.balance.level_files import parse_level
from bclone.studio.app import create_app
from bclone.studio.state import Studio

ORIGIN = "http://127.0.0.1:8750"
PLAYER = "p-01-85a4d05c"
LEVEL = {"name": "a", "rows": ["S..", "..G"], "locked": ["...", "..."], "time_limit": 9, "rim": True, "physics": {}}


@pytest.fixture
def studio(tmp_path):
    return Studio(Workspace(shutil.copytree(Path(__file__).parents[2] / "formats/workspace-1", tmp_path / "w")))


@pytest.fixture
def client(studio):
    with TestClient(create_app(studio, [ORIGIN], "secret"), f"{ORIGIN}/api/") as opened:
        opened.get(f"{ORIGIN}/?token=secret")
        yield opened


def test_a_save_or_a_delete_from_a_stale_page_is_refused(client):
    first = client.post("levels", json=LEVEL).json()
    path, seen = f"levels/{first['id']}", {"seen": first["version"]}
    assert client.get(path).json()["version"] == first["version"]
    assert client.put(path, params=seen, json=LEVEL | {"locked": ["x..", "..."]}).status_code == 200
    assert client.put(path, params=seen, json=LEVEL | {"name": "b"}).status_code == 409
    assert client.delete(path, params=seen).status_code == 409
    assert client.get(path).json()["name"] == "a"
    assert client.put(path, json=LEVEL).status_code == client.delete(path).status_code == 200
    assert client.put(path, params=seen, json=LEVEL).status_code == 404


def test_a_draft_need_not_be_playable_but_must_be_a_grid(client, studio):
    assert client.put("drafts/one", json={"level": LEVEL | {"rows": ["###", "###"]}}).status_code == 200
    for wrong in ({"rows": []}, {"rows": ["S..", "G"]}, {"rows": ["S.<", "..G"]}, {"locked": ["..."]}):
        assert "rectangle" in client.put("drafts/two", json={"level": LEVEL | wrong}).json()["detail"]
    assert client.put("drafts/a.b", json={"level": LEVEL}).status_code == 404
    (studio.workspace.shelf.path / "torn.draft.json").write_text("{")
    one, torn = client.get("drafts").json()
    assert (one["level"]["rows"], "damaged" in torn["problem"]) == (["###", "###"], True)
    client.delete("drafts/torn")
    client.put("drafts/one", json={"level": LEVEL})
    client.delete("drafts/one", params={"seen": one["version"]})
    assert [each["level"] for each in client.get("drafts").json()] == [LEVEL]


@pytest.mark.parametrize("suffix", ["toml", "json", "tmx"])
def test_an_imported_copy_of_a_built_in_level_is_the_users_own(client, suffix):
    name = client.post(f"level-file?name=m.{suffix}", content=client.get(f"levels/maze-3/as/{suffix}").content).json()
    own = [level["id"] for level in client.get("levels").json() if not level["built_in"]]
    assert own == [name["id"]]
    assert client.delete(f"levels/{own[0]}").status_code == 200


def test_errors_use_the_editors_words_and_a_files_spelling(client):
    drawn = client.post("levels", json=LEVEL | {"physics": {"max_tilt": 500}}).json()["detail"]
    assert drawn.startswith("The full tilt must be a number from 0.1 to 90")
    uploaded = client.post("level-file?name=a.toml", content='grid = "SG"\n[physics]\nmax_tilt = 500').json()["detail"]
    assert uploaded.startswith("max_tilt must be")


def test_a_clone_is_opened_once_and_again_when_its_runs_change(client, studio, monkeypatch):
    opened = []
    monkeypatch.setattr("bclone.studio.roster.evidence_of", lambda *whose: opened.append(whose) or evidence_of(*whose))
    question = {"draft": LEVEL, "clones": [PLAYER, "preset:hasty"]}
    for _ in range(2):
        assert [each["player"] for each in client.post("audience", json=question).json()["members"]] == [
            "P-01",
            "hasty",
        ]
    assert [each["player"] for each in client.post("preview", json=question).json()] == ["P-01", "hasty"]
    assert len(opened) == 1
    (visit,) = studio.workspace.player(PLAYER).visits()
    visit.mark(visit.files("runs")[0].stem, "left-out")
    assert "has no clone" in client.post("audience", json=question).json()["detail"]
    assert "at least one" in client.post("audience", json=question | {"clones": []}).json()["detail"]


def three_mazes(agents, win_rates, **_):
    levels = [replace(bclone.load_level(f"maze-{n}"), name=f"step {n}") for n in (1, 2, 3)]
    return [Design(level, predict(find_board_clones(agents), level, 8, 0), 1.0, None) for level in levels]


@pytest.fixture
def series(client, monkeypatch):
    """The search has its own tests, and the browser's run it whole."""
    monkeypatch.setattr("bclone.studio.api.designs.design_series", three_mazes)
    monkeypatch.setattr(
        "bclone.studio.jobs.Jobs.start", lambda self, job, work, keep: replace(job, result=keep(work()))
    )
    order = {"clones": [PLAYER, "preset:hasty"], "series": [0.9, 0.7, 0.5]}
    return client.get(f"series/{client.post('design', json=order).json()['result']['series']}").json()


def test_a_series_is_queued_whole_and_in_order_or_not_at_all(client, studio, series):
    player, names = studio.workspace.player(PLAYER), [f"step {n}" for n in (1, 2, 3)]
    client.post(f"players/{PLAYER}/queue", json={"level": series["steps"][2]["level"]["id"]})
    refused = client.post(f"players/{PLAYER}/queued-series", json={"series": series["id"]})
    assert "already queued" in refused.json()["detail"]
    (entry,) = player.record.queue
    client.delete(f"players/{PLAYER}/queue/{entry.id}")
    client.post(f"players/{PLAYER}/queued-series", json={"series": series["id"]})
    assert [entry.level.name for entry in player.record.queue] == names


def test_a_new_level_never_takes_the_place_of_a_deleted_one(client, series):
    client.delete(f"levels/{series['steps'][0]['level']['id']}")
    client.post("design", json={"clones": [PLAYER, "preset:hasty"], "series": [0.9, 0.7, 0.5]})
    again = client.get(f"series/{series['id']}").json()
    assert (again["name"], again["steps"][0]["level"]) == ("Series for P-01 and hasty", None)


def test_an_imported_level_loses_the_codes_in_its_name(client):
    for name, plain in (("P-01 and P-77: designed-70-1", "designed-70-1"), ("Week 2: hard", "Week 2: hard")):
        added = client.post("level-file?name=a.toml", content=f'name = "{name}"\ngrid = "SG"').json()
        assert client.get(f"levels/{added['id']}").json()["name"] == plain


def test_a_series_follows_its_levels_and_exports_as_one_file(client, series):
    assert any(each.startswith("P-01: The clone is") for each in series["steps"][0]["preview"]["warnings"])
    first, second, third = (step["level"] for step in series["steps"])
    client.delete(f"levels/{first['id']}")
    client.put(f"levels/{second['id']}", json=LEVEL)
    steps = client.get(f"series/{series['id']}").json()["steps"]
    assert [(bool(step["level"]), bool(step["preview"])) for step in steps] == [(0, 0), (1, 0), (1, 1)]
    queued = client.post(f"players/{PLAYER}/queued-series", json={"series": series["id"]})
    for refused in (queued, client.get(f"series/{series['id']}/as/tmx")):
        assert refused.json()["detail"].startswith("Level 1 of this series was deleted")
    client.delete(f"series/{series['id']}/steps/{steps[0]['missing']}")
    with zipfile.ZipFile(io.BytesIO(client.get(f"series/{series['id']}/as/tmx").content)) as archive:
        assert archive.namelist() == ["level-01.tmx", "level-02.tmx", "bclone-tiles.png"]
        rows = [list(parse_level(archive.read(name).decode(), "").rows) for name in archive.namelist()[:2]]
    assert rows == [LEVEL["rows"], third["rows"]]
    assert client.get(f"series/{series['id']}/as/exe").status_code == 400


GAME = {"cell": 0.5, "gravity": 30.0, "damping": 0.4}


def bring(client, code="Kim", game=GAME):
    profile = load_profile(next((Path(__file__).parents[2] / "formats/workspace-1").glob("players/*/*/clone.json")))
    experience = profile.experience | {f"game_{key}": value for key, value in game.items()}
    text = profile.model_copy(update={"player": code, "experience": experience}).model_dump_json()
    return client.post("clone-file?name=a.json", content=text).json()


def test_a_clone_is_brought_once_and_replaces_nobody(client, studio):
    assert bring(client) == bring(client)
    assert "already a player" in bring(client, game={})["detail"]
    assert "already a player" in bring(client, "P-01")["detail"]
    assert "profile" in client.post("clone-file?name=a.json", content="[1]").json()["detail"]
    assert [each["code"] for each in client.get("clones").json() if each.get("brought")] == ["Kim"]
    assert not list(studio.workspace.root.glob(".drafts/*"))


def test_the_editor_keeps_what_a_level_states_and_adds_nothing(client):
    stated = {"damping": 2.0, "max_tilt": 20.0}
    name = client.post("levels", json=LEVEL | {"physics": stated}).json()["id"]
    client.put(f"levels/{name}", json=client.get(f"levels/{name}").json())
    assert parse_level(client.get(f"levels/{name}/as/toml").text, "").own_physics == stated
    assert client.get("levels/maze-1").json()["physics"] == {}


def test_the_editor_predicts_in_the_clones_game_and_the_queue_in_the_studios(client, studio):
    kim, maze = bring(client)["id"], client.get("levels/maze-1").json()
    assert client.post("physics", json={"clones": [kim, "preset:hasty"]}).json()["game"] == GAME

    def seconds(clones, physics):
        found = client.post("audience", json={"draft": maze | {"physics": physics}, "clones": clones}).json()
        return found["members"][0]["median_seconds"]

    both = ["preset:hasty", kim]
    assert seconds(both, {}) == seconds(both, GAME) != seconds(["preset:hasty", PLAYER], {})
    for player in (kim, PLAYER):
        client.post(f"players/{player}/queue", json={"level": "maze-1"})
    (brought,), (own,) = (studio.workspace.player(each).record.queue for each in (kim, PLAYER))
    assert brought.level.physics == bclone.load_level("maze-1").physics
    assert brought.prediction.seconds == pytest.approx(own.prediction.seconds, rel=0.05)


def test_a_picture_is_imported_with_time_for_the_clones_game(client):
    picture = Image.new("RGB", (4, 3), "white")
    for place, colour in {(0, 0): "green", (1, 1): "black", (3, 2): "yellow"}.items():
        picture.putpixel(place, ImageColor.getrgb(colour))
    picture.save(content := io.BytesIO(), "png")

    def imported():
        added = client.post("level-file?name=a.png", content=content.getvalue()).json()
        assert "no time limit" in added["warnings"][-1]
        return client.get(f"levels/{added['id']}").json()

    usual = imported()
    assert (usual["rows"], usual["physics"]) == (["S...", ".#..", "...G"], {})
    bring(client, game={"cell": 2 * usual["cell"]})
    assert imported()["time_limit"] == 2 * usual["time_limit"]
