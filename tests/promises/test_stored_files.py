"""What users stored with release 0.1.0 opens, whole. `write_files.py` wrote these files, with that release."""

import csv
import io
import json
import shutil
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest
from starlette.testclient import TestClient

import bclone

from . import surface

STORED = surface.FORMATS / "release-0.1.0"
PLAYER = "sim-01-92a9cd2d"
VISIT = "2026-12-01-100000"
PHYSICS = {
    "cell": 0.125,
    "ball_radius": 0.25,
    "max_tilt": 12,
    "gravity": 9.8,
    "rolling": 0.7,
    "damping": 2.5,
    "restitution": 0.2,
    "disturbance": 0.01,
}


@pytest.fixture(autouse=True)
def copy(tmp_path, monkeypatch):
    """Tests work in a copy, since a later release may upgrade files as it opens them."""
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path, dirs_exist_ok=True))


def stored(name):
    """The file's content, read without bclone."""
    text = (STORED / name).read_text(encoding="utf-8")
    return tomllib.loads(text) if str(name).endswith(".toml") else json.loads(text)


def stored_files(*patterns):
    return sorted(file.relative_to(STORED).as_posix() for pattern in patterns for file in STORED.rglob(pattern))


def assert_holds(found, expected, where=""):
    """All of `expected` is in `found`, which may have further keys and a newer format."""
    if isinstance(expected, dict):
        for key in expected.keys() - {"format"}:
            assert key in found, f"{where}/{key} is lost"
            assert_holds(found[key], expected[key], f"{where}/{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), where
        for index, pair in enumerate(zip(found, expected, strict=True)):
            assert_holds(*pair, f"{where}/{index}")
    else:
        assert found == expected, where


@pytest.mark.parametrize("name", stored_files("clone.json"))
def test_a_profile_loses_nothing_when_loaded_and_saved(name):
    bclone.load_profile(name).save("again.json")
    assert_holds(bclone.load_profile("again.json").model_dump(mode="json"), stored(name))


@pytest.mark.parametrize("name", [name for name in stored_files("*.csv") if not name.startswith("study")])
def test_a_trace_keeps_every_number_and_note(name):
    lines = (STORED / name).read_text(encoding="utf-8").splitlines()
    header, *rows = csv.reader(line for line in lines if not line.startswith("#"))
    (trace,) = bclone.load(name)
    columns = dict(zip(header, np.array(rows, float).T, strict=True))
    if "/board/" in name:
        # A board log opens as its total load and a centre of pressure, worked out anew to all but the last digit.
        columns["load_kg"] = sum(columns.pop(f"{corner}_kg") for corner in ("tr", "br", "tl", "bl"))
    for column, values in columns.items():
        assert (trace.t if column == "t" else trace[column]) == pytest.approx(values, abs=1e-12)
    assert_holds(trace.meta, dict(line[2:].split(": ", 1) for line in lines if line.startswith("#")))
    assert trace.meta["player"] == "simulated"


@pytest.mark.parametrize("name", stored_files("run-*.jsonl"))
def test_a_games_recording_keeps_every_event(name):
    meta, *events = map(json.loads, (STORED / name).read_text(encoding="utf-8").splitlines())
    (trace,) = bclone.load(name)
    assert_holds(trace.meta, meta)
    assert_holds([{"t": t, **event} for t, event in zip(trace.t, trace.events, strict=True)], events)


@pytest.mark.parametrize(
    ("game", "runs"),
    [
        ("human", "human/runs"),
        ("tracking", "tracking/runs"),
        ("navigator", surface.FORMATS / "navigator-trace-1.jsonl"),
        ("playground", surface.FORMATS / "playground-trace-1.jsonl"),
    ],
    ids=lambda value: Path(value).stem,
)
def test_a_clone_is_as_close_to_its_runs_as_when_it_was_fitted(game, runs):
    result, written = bclone.evaluate(f"{game}/clone.json", runs), stored(f"{game}/clone.json")
    expected = written["error"], written["checks"]["default_error"]
    assert (result.error, result.default_error) == pytest.approx(expected, rel=1e-3)


def test_a_human_clone_plays_and_predicts(cli):
    played = cli("simulate", "levels/bend.toml", "--agent", "human/clone.json", "--runs", 3, "--json").json
    assert (played["wins"], played["steps"]) == (3, 412)
    found = bclone.preview("human/clone.json", "levels/bend.toml", runs=80)
    assert (found.simulated, found.win_rate, found.median_seconds) == (True, 1.0, 2.48)
    # The release gave 0.9764, with no doubt about the model.
    assert found.win_interval == pytest.approx((0.8565, 1.0), abs=1e-3)
    assert not any("no refits" in warning for warning in found.warnings)


def test_a_report_finds_the_runs_of_a_human_clone(cli):
    result = cli("report", "human/clone.json", "--out", "report.html")
    assert (result.code, result.err) == (0, "")
    page = Path("report.html").read_text(encoding="utf-8")
    assert stored("human/clone.json")["verdict"]["text"].partition(".")[0] in page
    assert "<img" in page


def test_a_fit_goes_on_from_a_human_clone(cli):
    options = "--from", "human/clone.json", "--free", "speed", "--budget", 10, "--no-certainty"
    found, earlier = cli("fit", "human/runs", *options, "--out", "next.json", "--json").json, stored("human/clone.json")
    assert_holds(found["fit"]["settings"]["start"], earlier["params"])
    assert_holds(found["fit"]["traces"], earlier["fit"]["traces"])
    assert found["checks"]["start_error"] == pytest.approx(earlier["error"], rel=1e-3)


@pytest.mark.parametrize("suffix", ["toml", "json", "tmx", "tmj"])
def test_an_exported_level(suffix):
    level = bclone.load_level(f"levels/bend.{suffix}")
    assert (level.name, list(level.rows), level.time_limit, level.rim) == ("bend", ["S..#", "O..G"], 12, True)
    assert level.locked == {(0, 0), (3, 1)}
    assert {name: getattr(level.physics, name) for name in PHYSICS} == PHYSICS


@pytest.mark.parametrize("name", ["settings/tuned.toml", "settings/tuned.json"])
def test_tuned_settings(name):
    settings = bclone.load_settings(name)
    assert (settings.optimizer, bool(settings.options)) == ("ga", True)
    assert_holds({key: getattr(settings, key) for key in stored(name).keys() - {"format"}}, stored(name))


def test_a_study_goes_on_where_it_stopped(monkeypatch):
    # A study reruns trials of another version on purpose. Nothing else may keep it from knowing its own.
    real = metadata.Distribution.version.fget
    as_released = property(lambda package: "0.1.0" if package.name == "bclone" else real(package))
    monkeypatch.setattr(metadata.Distribution, "version", as_released)
    study, journal = Path("study/study.toml"), Path("study/results/trials.jsonl")
    earlier = [
        trial for line in journal.read_text(encoding="utf-8").split("\n")[1:] for trial in json.loads(line).values()
    ]
    study.write_text(study.read_text(encoding="utf-8").replace("seeds = 2", "seeds = 3"), encoding="utf-8")
    result = bclone.run_study(study, "study/results", workers=1)
    assert (result.resumed, [(row["seed"], row["failure"]) for row in result.rows]) == (
        2,
        [(n, None) for n in range(3)],
    )
    assert_holds(result.trials[:2], earlier)


def studio_on(cli, workspace):
    app, link = surface.open_studio(cli, workspace)
    client = TestClient(app, link.partition("/?")[0])
    client.get(link)
    return client


def get(client, path, **query):
    return client.get(f"/api/{path}", params=query).raise_for_status()


def assert_shows_the_player(client):
    folder = f"workspace/players/{PLAYER}"
    record, player = stored(f"{folder}/player.json"), get(client, f"players/{PLAYER}").json()
    assert_holds(player, {"code": "Sim-01", "affected_side": "left", "notes": "A computer model.", "simulated": True})
    grade = stored(f"{folder}/{VISIT}/clone.json")["verdict"]["grade"]
    assert_holds(player, {"problems": [], "history": [{"id": VISIT, "runs": 2, "grade": grade}]})
    (entry,) = record["queue"]
    prediction = dict(zip(("win_rate", "low", "high", "seconds"), entry["prediction"], strict=True))
    queued = {"id": entry["id"], "rows": ["S..#", "O..G"], "physics": PHYSICS, "prediction": prediction}
    assert_holds(player["queue"], [queued])

    written, visit = stored(f"{folder}/{VISIT}/visit.json"), get(client, f"players/{PLAYER}/visits/{VISIT}").json()
    assert_holds(visit, written["conditions"] | {"standing": written["standing"], "notes": "Tired today, née café."})
    assert visit["reach_mm"] == pytest.approx({side: sum(mm) / len(mm) for side, mm in written["leans_mm"].items()})
    # A clone counts only while the hashes of its runs match.
    assert visit["fitted"]
    statuses = ("practice", "runs", "runs", "left-out")
    assert_holds(visit["runs"], [{"status": each, "level": "bend", "problem": None} for each in statuses])


def test_a_workspace(cli):
    client = studio_on(cli, "workspace")
    assert [player["id"] for player in get(client, "players").json()] == [PLAYER]
    assert_shows_the_player(client)
    own = [level for level in get(client, "levels").json() if not level["built_in"]]
    assert_holds(own, [{"name": "bend", "rows": ["S..#", "O..G"], "locked": ["x...", "...x"], "physics": PHYSICS}])

    lobby = get(client, "games/quest", player="simulated").json()
    runs = [{"id": name, "level": "quest-map-1", "outcome": "won"} for name in ("run-001", "run-002")]
    assert_holds(lobby, {"players": ["simulated"], "runs": runs, "problem": None})
    (clone,) = (stored(name) for name in stored_files("games/quest/*/clone.json"))
    assert lobby["clone"]["undetermined"] == clone["undetermined"]
    assert clone["verdict"]["text"] in lobby["clone"]["sentences"]


def test_an_export_is_restored_whole(cli):
    client = studio_on(cli, "another workspace")
    assert client.post("/api/restore", content=Path("export.zip").read_bytes()).json() == {"id": PLAYER}
    assert_shows_the_player(client)
    again = io.BytesIO(get(client, f"players/{PLAYER}/export").content)
    with zipfile.ZipFile("export.zip") as before, zipfile.ZipFile(again) as after:
        assert len(before.namelist()) == 10
        for name in before.namelist():
            if name.endswith(".json"):
                assert_holds(json.loads(after.read(name)), json.loads(before.read(name)), name)
            else:
                assert after.read(name) == before.read(name), name
