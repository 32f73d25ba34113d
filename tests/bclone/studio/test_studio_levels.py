import io
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from starlette.testclient import TestClient

import bclone
from bclone.board.design.design import Design
from bclone.board.players import find_board_clones
from bclone.clinic.records.learning import evidence_of
from bclone.clinic.records.workspace import Workspace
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
    with zipfile.ZipFile(io.BytesIO(client.get(f"series/{series['id']}/as/tmx").content)) as archive:
        assert archive.namelist() == ["level-01.tmx", "level-02.tmx", "bclone-tiles.png"]
        rows = [list(parse_level(archive.read(name).decode(), "").rows) for name in archive.namelist()[:2]]
    assert rows == [LEVEL["rows"], third["rows"]]
    assert client.get(f"series/{series['id']}/as/exe").status_code == 400
