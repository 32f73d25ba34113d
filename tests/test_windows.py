"""What Windows does differently, imitated."""

import os
from pathlib import Path

import pytest

import bclone
from bclone.cli import app
from bclone.cli.wildcards import expanded
from bclone.traces import files


def test_wildcards_that_no_shell_has_expanded(cli, scripted_run):
    for folder in ("all [1]/b", "all [1]/a", "all [1]/.hidden"):
        bclone.save(scripted_run, folder)
    words = ["fit-many", "--free", "*", "--json", "all [1]/*", "absent/*", "~/x"]
    found = [Path(word) for word in expanded(words, app)]
    assert found == [*map(Path, (*words[:4], "all [1]/a", "all [1]/b", "absent/*")), Path.home() / "x"]
    assert len(cli("import", "*/a/run-00?.csv", "--out", "runs", "--json").json["files"]) == 1


def test_a_file_that_is_held_open_is_waited_for(tmp_path, monkeypatch):
    replace, refusals, file = os.replace, [], tmp_path / "file"

    def held(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr(files, "_PAUSES", [0] * 3)
    refusals += [PermissionError(13, "Access is denied")] * 3
    files.write_whole(file, "first")
    refusals += [PermissionError(13, "Access is denied")] * 4
    with pytest.raises(bclone.InputError, match="Access is denied"):
        files.write_whole(file, "second")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["first"]
