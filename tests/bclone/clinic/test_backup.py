"""Backing up and restoring through the studio's routes, on a copy of a workspace that the release wrote."""

import shutil
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from bclone.clinic.records.workspace import Workspace
from bclone.studio.app import create_app
from bclone.studio.state import Studio

RELEASE = Path(__file__).parents[2] / "formats/release-240f011"
STORED = RELEASE.parent / "workspace-1"
ORIGIN = "http://127.0.0.1:8750"
PLAYER, VISIT = "players/p-01-85a4d05c", "2025-12-01-100000"


def client_on(root):
    client = TestClient(create_app(Studio(Workspace(root)), [ORIGIN], "secret"), f"{ORIGIN}/api/")
    client.get(f"{ORIGIN}/?token=secret")
    return client


def contents(root):
    return {file.relative_to(root): file.read_bytes() for file in root.rglob("[!.]*") if file.is_file()}


@pytest.fixture
def root(tmp_path):
    """With a real player beside the release's simulated one."""
    shutil.copytree(STORED, tmp_path / "clinic")
    return shutil.copytree(RELEASE / "workspace", tmp_path / "clinic", dirs_exist_ok=True)


def test_a_backup_is_dated_and_restores_every_byte_elsewhere(root, tmp_path):
    client, other = client_on(root), client_on(tmp_path / "other")
    client.put("games/quest/map", json={"text": "#"})
    assert client.get("backup/last").json() == {"time": None}
    backup = client.get("backup").content
    assert client.get("backup/last").json()["time"]
    added = {"player": 2, "visit": 3, "level": 3, "series": 1, "draft": 1, "recording of another game": 4}
    assert other.post("backup", content=backup).json() == {"added": added, "differences": []}
    assert other.post("backup", content=backup).json() == {"added": {}, "differences": []}
    assert contents(tmp_path / "other") == contents(root)


def test_restoring_adds_what_is_lost_and_changes_nothing_that_is_there(root):
    client = client_on(root)
    backup = client.get("backup").content
    lost, moved = sorted(root.glob(f"{PLAYER}/*/runs/*.csv"))
    lost.unlink()
    shutil.rmtree(root / "players/sim-02-e59bd42f/2026-12-08-051836")
    taker = client.post("players", json={"code": "P-02"}).json()["id"]
    client.post(f"{PLAYER}/visits/{VISIT}/runs/{moved.stem}/move", json={"to": taker}).raise_for_status()
    client.put(PLAYER, json={"notes": "Newer."})
    level = client.get("levels/bend-36e11081").json()
    client.put("levels/bend-36e11081", json=level | {"time_limit": 99}).raise_for_status()
    before = contents(root)
    restored = client.post("backup", content=backup).json()
    assert restored["added"] == {"run": 1, "visit": 1, "level": 1}
    assert "For P-01, what is here differs" in restored["differences"][0]
    assert before.items() <= contents(root).items()
    assert (lost.exists(), moved.exists()) == (True, False)
    assert client.post("backup", content=backup).json()["added"] == {}


def test_a_deleted_player_who_comes_back_is_named(root):
    client = client_on(root)
    backup = client.get("backup").content
    shutil.rmtree(root / PLAYER)
    assert "brought back P-01." in client.post("backup", content=backup).json()["differences"][0]


@pytest.mark.parametrize("pattern", ["player.json", "*/visit.json", "*/runs/*.csv", "*/clone.json"])
def test_a_damaged_file_is_set_aside_for_the_backups(root, pattern):
    client = client_on(root)
    backup, before = client.get("backup").content, contents(root)
    min((root / PLAYER).glob(pattern)).write_bytes(b"{torn")
    (note,) = client.post("backup", content=backup).json()["differences"]
    assert "set aside" in note
    assert [content for _, content in contents(root).items() - before.items()] == [b"{torn"]
    assert client.get(PLAYER).json()["problems"] == []


def test_another_person_with_the_same_code_is_kept_apart(root, tmp_path):
    backup, other = client_on(root).get("backup").content, client_on(tmp_path / "other")
    namesake = other.post("players", json={"code": "P-01"}).json()["id"]
    other.post(f"players/{namesake}/visits", json={"device": "keyboard", "support": "none", "affected_side": "right"})
    for _ in range(2):
        other.post("backup", content=backup).raise_for_status()
        visits = {player["code"]: player["visits"] for player in other.get("players").json()}
        assert visits == {"P-01": 1, "P-01 (restored)": 1, "Sim-02": 2}


def test_a_damaged_or_foreign_file_changes_nothing(root, tmp_path):
    backup, other = client_on(root).get("backup").content, client_on(tmp_path / "other")
    middle = len(backup) // 2
    for route, content, cause in (
        ("backup", b"", "not a whole ZIP"),
        ("backup", backup[:middle], "not a whole ZIP"),
        ("backup", backup[:middle] + bytes(20) + backup[middle + 20 :], "not a whole ZIP"),
        ("backup", (RELEASE / "export.zip").read_bytes(), "Use “Restore a player”"),
        ("restore", backup, "Use “Restore a backup”"),
    ):
        detail = other.post(route, content=content).json()["detail"]
        assert cause in detail
        assert detail.endswith("Nothing was restored.")
        assert list(contents(tmp_path / "other")) == [Path("workspace.json")]


def test_a_new_player_with_a_deleted_ones_code_does_not_get_their_visits(root):
    client = client_on(root)
    backup = client.get("backup").content
    client.delete(PLAYER).raise_for_status()
    client.post("players", json={"code": "P-01"}).raise_for_status()
    client.post("backup", content=backup).raise_for_status()
    visits = {player["code"]: player["visits"] for player in client.get("players").json()}
    assert (visits["P-01"], visits["P-01 (restored)"]) == (0, 1)


def test_a_moved_visit_does_not_come_back_with_its_deleted_player(root):
    client = client_on(root)
    backup = client.get("backup").content
    taker = client.post("players", json={"code": "P-02"}).json()["id"]
    client.post(f"{PLAYER}/visits/{VISIT}/move", json={"to": taker}).raise_for_status()
    client.delete(PLAYER).raise_for_status()
    assert "stays there" in client.post("backup", content=backup).text
    assert len(list(root.glob(f"players/*/{VISIT}"))) == 1
