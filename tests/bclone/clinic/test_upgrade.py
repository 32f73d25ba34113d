"""Moving codes out of the level names of a workspace that the release wrote."""

import hashlib
import io
import json
import os
import shutil
import zipfile
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from bclone.clinic.records.archive import restore_player
from bclone.clinic.records.level_names import without_codes
from bclone.clinic.records.upgrade import upgrade
from bclone.clinic.records.workspace import Workspace

RELEASE = Path(__file__).parents[2] / "formats/release-240f011/workspace"
DESIGNED = "sim-02-series-1-of-2-4d7e570d"


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture
def root(tmp_path):
    """The release's workspace, where a level for P-77 was also queued, played and fitted, and one is being edited."""
    root = shutil.copytree(RELEASE, tmp_path / "clinic")
    (player,) = root.glob("players/*")
    edit(player / "player.json", r"name = \"bend\"", r"name = \"P-77: designed-70-1\"")
    run = min(player.glob("*/runs/*.csv"))
    before = hashlib.sha256(run.read_bytes()).hexdigest()
    edit(run, "# level: bend", "# level: P-77: designed-70-1")
    edit(run.parents[1] / "clone.json", before, hashlib.sha256(run.read_bytes()).hexdigest())
    draft = json.loads((root / "levels/unsaved.draft.json").read_bytes())
    draft["level"]["name"] = "Sim-02: series-1-of-2"
    (root / "levels/unsaved.draft.json").write_text(json.dumps(draft | {"of": DESIGNED, "seen": "2f671cbc2ac6246d"}))
    return root


def everything_in(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return b"".join(str(file.relative_to(folder)).encode() + file.read_bytes() for file in files).lower()


def assert_player_is_upgraded(player):
    assert b"p-77" not in everything_in(player.path)
    assert player.record.queue[0].level.name == "designed-70-1"
    assert player.visits()[0].clone


def assert_upgraded(workspace):
    (player,), (series,) = workspace.players(), workspace.series.everything()[0].values()
    assert_player_is_upgraded(player)
    assert b"sim-02" not in everything_in(workspace.shelf.path)
    assert (workspace.format, len(workspace.shelf.names()), len(player.designs.names())) == (2, 3, 2)
    assert all(workspace.shelf.version(step.level) == step.version and step.preview for step in series.steps)
    assert all(player.designs.load(step.level).warnings for step in series.steps)
    draft = json.loads((workspace.shelf.path / "unsaved.draft.json").read_bytes())
    assert (draft["of"], draft["seen"]) == (series.steps[0].level, series.steps[0].version)
    assert {folder.name for folder in workspace.root.glob("games/*/*")} == {"2f4d81a9", "daeb30e0"}
    assert not (workspace.root / ".upgrade").exists()


def test_codes_move_out_once_and_everything_stays_attached(root):
    upgrade(workspace := Workspace(root))
    assert_upgraded(workspace)
    once = everything_in(root)
    upgrade(workspace)
    assert everything_in(root) == once


@pytest.mark.slow
def test_an_upgrade_that_is_killed_at_any_step_is_finished_by_the_next(root, tmp_path, monkeypatch):
    class Killed(BaseException):
        pass

    def until(last, action, steps):
        def counted(*arguments, **options):
            if next(steps) >= last:
                raise Killed
            return action(*arguments, **options)

        return counted

    monkeypatch.setattr(os, "fsync", lambda _: None)
    for last in count():
        workspace, steps = Workspace(shutil.copytree(root, tmp_path / str(last))), count()
        with monkeypatch.context() as patch, suppress(Killed):
            for name in ("replace", "rename", "unlink"):
                patch.setattr(os, name, until(last, getattr(os, name), steps))
            upgrade(workspace)
            break
        upgrade(workspace)
        assert_upgraded(workspace)
    assert last > 20


def test_an_old_export_is_upgraded_as_it_is_restored(root, tmp_path):
    (player,), packed = root.glob("players/*"), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("export.json", '{"format": 1}')
        for file in player.rglob("[!.]*.*"):
            archive.write(file, file.relative_to(player))
    assert_player_is_upgraded(restore_player(Workspace(tmp_path / "other"), packed))


def test_nothing_stays_of_a_player_who_was_deleted_before(root):
    shutil.rmtree(root / "players")
    upgrade(workspace := Workspace(root))
    assert len(workspace.shelf.names()) == 3
    assert not any(word in everything_in(workspace.shelf.path) for word in (b"sim-02", b"win_rate"))


@pytest.mark.parametrize(
    ("name", "plain", "codes"),
    [
        ("A, P-01 and 3 more: left-70-2", "left-70-2", {"A", "P-01"}),
        ("P-01: Gone: designed-70-1-2", "designed-70-1-2", {"P-01"}),
        ("Gone: maze-1-2", "maze-1-2", set()),
        ("P-01: my own name", "my own name", {"P-01"}),
        ("Hard one for P-01", "Hard one for", {"P-01"}),
        ("P-01", "level", {"P-01"}),
        ("A maze for P-012", "A maze for P-012", set()),
        ("Week 2: hard-1", "Week 2: hard-1", set()),
    ],
)
def test_codes_are_found_in_a_name_and_other_words_stay(name, plain, codes):
    assert without_codes(name, ["A", "P-01"], ["maze-1"]) == (plain, codes)
