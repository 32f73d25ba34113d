"""What users stored with a release opens whole, and can be used. `tests/formats/README.md` describes the files."""

import csv
import io
import json
import shutil
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from starlette.testclient import TestClient

import bclone

FORMATS = Path(__file__).parents[1] / "formats"
EARLIER = "release-0.1.0"
RELEASE = "release-240f011"
BEND = f"{EARLIER}/levels/bend.toml"
STATUSES = ("runs", "practice", "left-out")


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    """Opening a file may upgrade it."""
    for release in (EARLIER, RELEASE):
        shutil.copytree(FORMATS / release, tmp_path / release)
    monkeypatch.chdir(tmp_path)


def stored(name):
    """The file's content as the release left it, read without bclone."""
    text = (FORMATS / name).read_text(encoding="utf-8")
    return tomllib.loads(text) if str(name).endswith(".toml") else json.loads(text)


def stored_files(*patterns, under="release-*"):
    files = (file for pattern in patterns for file in FORMATS.glob(f"{under}/**/{pattern}"))
    return sorted(file.relative_to(FORMATS).as_posix() for file in files)


def assert_holds(found, expected, where=""):
    """Every value in `expected` is in `found`. An upgrade may add keys, fill empty ones and raise the format."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            if key != "format" and value not in (None, [], {}):
                assert key in found, f"{where}/{key} is lost"
                assert_holds(found[key], value, f"{where}/{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), where
        for index, pair in enumerate(zip(found, expected, strict=True)):
            assert_holds(*pair, f"{where}/{index}")
    else:
        assert found == expected, where


def saved_again(loaded):
    loaded.save("again.json")
    return json.loads(Path("again.json").read_text(encoding="utf-8"))


# Recordings and levels


def test_traces_keep_every_number_and_note():
    for name in stored_files(*(f"{folder}/*.csv" for folder in (*STATUSES, "board", "imported", "traces"))):
        lines = Path(name).read_text(encoding="utf-8").splitlines()
        header, *rows = csv.reader(line for line in lines if not line.startswith("#"))
        columns = dict(zip(header, np.array(rows, float).T, strict=True))
        if "/board/" in name:  # A board log opens with the total of its four loads.
            columns["load_kg"] = sum(columns.pop(f"{corner}_kg") for corner in ("tr", "br", "tl", "bl"))
        (trace,) = bclone.load(name)
        for column, values in columns.items():
            found = trace.t if column == "t" else trace[column]
            np.testing.assert_allclose(found, values, rtol=0, atol=1e-12, err_msg=f"{name}: {column}")
        assert_holds(trace.meta, dict(line[2:].split(": ", 1) for line in lines if line.startswith("#")), name)


def test_recordings_of_events_keep_every_event():
    for name in stored_files("runs/*.jsonl"):
        meta, *events = map(json.loads, Path(name).read_text(encoding="utf-8").splitlines())
        (trace,) = bclone.load(name)
        assert_holds(trace.meta, meta, name)
        assert_holds([{"t": t, **event} for t, event in zip(trace.t, trace.events, strict=True)], events, name)


@pytest.mark.parametrize("suffix", ["toml", "json", "tmx", "tmj"])
def test_an_exported_level(suffix):
    level = bclone.load_level(Path(BEND).with_suffix(f".{suffix}"))
    assert (level.name, list(level.rows), level.time_limit, level.rim) == ("bend", ["S..#", "O..G"], 12, True)
    assert level.locked == {(0, 0), (3, 1)}
    physics = stored(BEND)["physics"]
    assert {name: getattr(level.physics, name) for name in physics} == physics


@pytest.mark.parametrize("suffix", ["toml", "json"])
def test_import_settings_read_a_log_as_they_did(suffix):
    folder = Path(RELEASE, "imports")
    settings = bclone.ImportSettings.load(folder / f"settings.{suffix}")
    (read,) = bclone.inspect(folder / "simulated-log.csv", settings).recordings
    (imported,) = bclone.load(folder / "traces")
    assert read.t == pytest.approx(imported.t)
    assert read.stack(list(imported.columns)) == pytest.approx(imported.stack(list(imported.columns)))


# Clones


def test_profiles_keep_every_value():
    for name in stored_files("clone.json"):
        assert_holds(saved_again(bclone.load_profile(name)), stored(name), name)


@pytest.mark.parametrize("name", [name for name in stored_files("clone.json") if "/players/" not in name])
def test_a_profile_plays_with_a_model_that_has_weight(name):
    written = stored(name)
    levels = {
        "balance": BEND,
        "navigator": FORMATS / "navigator-level-1.toml",
        "playground": FORMATS / "yard-1.toml",
        "quest": FORMATS / "quest-map-1.txt",
    }
    (run,) = bclone.simulate(levels.get(written["domain"]), name)
    assert run.meta["domain"] == written["domain"]
    assert written.get("models", {written["agent"]: 1})[run.meta["teacher_agent"]] > 0


def test_a_planner_plays_from_its_memory():
    (name,) = stored_files("games/quest/*/clone.json", under=RELEASE)
    assert bclone.evaluate(name, Path(name).with_name("runs")).error == 0


@pytest.mark.parametrize("folder", [f"{EARLIER}/human", f"{RELEASE}/balance"])
def test_a_clone_of_the_board_predicts_and_reports(folder, cli):
    # The player won every recorded run on this level.
    assert bclone.preview(f"{folder}/clone.json", BEND, runs=80).win_rate > 0.8
    assert cli("report", f"{folder}/clone.json", "--out", "report.html").code == 0
    assert "<img" in Path("report.html").read_text(encoding="utf-8")


def test_a_fit_goes_on_from_a_clone():
    name = f"{EARLIER}/human/clone.json"
    quick = bclone.Settings(budget=10, certainty=False)
    found = saved_again(bclone.fit(f"{EARLIER}/human/runs", earlier=name, free="speed", settings=quick))
    assert_holds(found["fit"]["settings"]["start"], stored(name)["params"])
    assert_holds(found["fit"]["traces"], stored(name)["fit"]["traces"])


def test_embedded_code_is_known_as_unedited_and_replaced():
    bclone.embed("hasty", "maze-1", language="gdscript", out=f"{RELEASE}/embedded")
    assert "maze-1" in Path(RELEASE, "embedded/bclone_clone.gd").read_text(encoding="utf-8")


# Research


def test_a_group():
    group, written = bclone.load_group(f"{RELEASE}/group.json"), stored(f"{RELEASE}/group.json")
    assert_holds(saved_again(group), written)
    assert_holds(group.prior.mean, written["mean"])


@pytest.mark.parametrize("name", stored_files("settings/tuned.*"))
def test_tuned_settings(name):
    settings = bclone.load_settings(name)
    assert_holds({key: getattr(settings, key) for key in stored(name).keys() - {"format"}}, stored(name))


@pytest.mark.parametrize("release", [EARLIER, RELEASE])
def test_a_study_goes_on_where_it_stopped(release, monkeypatch):
    # A study reruns trials of another version on purpose. Nothing else may keep it from knowing its own.
    real = metadata.Distribution.version.fget
    as_released = property(lambda package: "0.1.0" if package.name == "bclone" else real(package))
    monkeypatch.setattr(metadata.Distribution, "version", as_released)
    study = Path(release, "study/study.toml")
    lines = Path(release, "study/results/trials.jsonl").read_text(encoding="utf-8").strip().splitlines()
    earlier = [trial for line in lines for trial in json.loads(line).values()]
    result = bclone.run_study(study, study.with_name("results"), workers=1)
    assert result.resumed == len(earlier)
    assert_holds(result.trials, earlier)


# The studio


def studio_on(cli, workspace):
    """A client of the application that `bclone studio` would serve."""
    with patch("uvicorn.Server.serve", autospec=True) as serve:
        link = cli("studio", "--workspace", workspace, "--port", 0, "--no-browser", "--json").json["url"]
    client = TestClient(serve.call_args.args[0].config.app, link.partition("/?")[0])
    client.get(link)
    return client


def get(client, path, **query):
    return client.get(f"/api/{path}", params=query).raise_for_status()


def player_of(release):
    (folder,) = FORMATS.glob(f"{release}/workspace/players/*")
    return folder


def assert_shows_player(client, folder, identity):
    written, shown = stored(folder / "player.json"), get(client, f"players/{identity}").json()
    (queued,) = written.pop("queue")
    assert_holds(shown, written)
    assert shown["problems"] == []
    prediction = dict(zip(("win_rate", "low", "high", "seconds"), queued["prediction"], strict=True))
    assert_holds(shown["queue"], [{"id": queued["id"], "physics": stored(BEND)["physics"], "prediction": prediction}])
    visits = sorted(file.parent for file in folder.glob("*/visit.json"))
    assert [visit["id"] for visit in shown["history"]] == [visit.name for visit in visits]
    for visit in visits:
        assert_shows_visit(client, visit, identity)


def assert_shows_visit(client, folder, player):
    route = f"players/{player}/visits/{folder.name}"
    written, shown = stored(folder / "visit.json"), get(client, route).json()
    assert_holds(shown, written["conditions"] | {"standing": written["standing"], "notes": written["notes"]})
    assert shown["reach_mm"] == pytest.approx({side: np.mean(mm) for side, mm in written["leans_mm"].items()})
    # A clone counts only while the hashes of its runs match.
    assert shown["fitted"] == (folder / "clone.json").exists()
    runs = {(file.stem, status, None) for status in STATUSES for file in folder.glob(f"{status}/*.csv")}
    assert {(run["id"], run["status"], run["problem"]) for run in shown["runs"]} == runs
    assert_holds(get(client, f"{route}/imported").json(), [stored(file) for file in folder.glob("imported/*.json")])
    if (folder / "training.json").exists():
        training = stored(folder / "training.json")
        expected = {"plan": training["adopted"], "aims": training["session"]["aims"], "dose": {"runs": 1}}
        assert_holds(get(client, f"{route}/training").json(), expected)


@pytest.mark.parametrize("release", [EARLIER, RELEASE])
def test_a_workspace_shows_its_player_and_reports(release, cli):
    client, player = studio_on(cli, f"{release}/workspace"), player_of(release)
    code = stored(player / "player.json")["code"]
    assert_holds(get(client, "players").json(), [{"id": player.name, "code": code}])
    assert_shows_player(client, player, player.name)
    reports = [f"visits/{file.parent.name}/report" for file in player.glob("*/visit.json")]
    for page in ("progress", *reports):
        assert code in get(client, f"players/{player.name}/{page}").text
    assert get(client, f"players/{player.name}/ghost", level="maze-1").json()["points"]


@pytest.mark.parametrize("release", [EARLIER, RELEASE])
def test_a_workspace_shows_its_levels_and_other_games(release, cli):
    client = studio_on(cli, f"{release}/workspace")
    shown = {level["name"]: level for level in get(client, "levels").json()}
    for name in stored_files("workspace/levels/*.toml", under=release):
        level = stored(name)
        level["name"] = level["name"].removeprefix("Sim-02: ")  # The code is now kept with the player.
        level["rows"] = level.pop("grid").split()
        level["locked"] = level.get("locked", "").split()
        assert_holds(shown[level["name"]], level, name)
    for folder in FORMATS.glob(f"{release}/workspace/games/*/*"):
        lobby = get(client, f"games/{folder.parent.name}", player=stored(folder / "player.json")["code"]).json()
        assert [run["id"] for run in lobby["runs"]] == sorted(file.stem for file in folder.glob("runs/*"))
        assert lobby["clone"]["undetermined"] == stored(folder / "clone.json")["undetermined"]
        assert lobby["clone"]["outdated"] is None


def test_a_workspace_keeps_drafts_series_and_answers(cli):
    client = studio_on(cli, f"{RELEASE}/workspace")
    (draft,) = map(stored, stored_files("*.draft.json"))
    assert_holds(get(client, "drafts").json(), [draft])
    # A level's version is a hash of its text. Were that written otherwise, every level would seem edited.
    assert get(client, f"levels/{draft['of']}").json()["version"] == draft["seen"]

    (name,) = stored_files("*.series.json")
    series = stored(name)
    for step in series["steps"]:
        level = stored(Path(name).with_name(f"{step['level']}.toml"))
        step["level"] = {"name": level["name"].removeprefix("Sim-02: "), "rows": level["grid"].split()}
        # The studio's pages give no advice that only the command line can follow.
        warnings = step["preview"]["warnings"]
        warnings[:] = [text.removesuffix(" Fit again with a larger --budget.") for text in warnings]
        del step["version"]  # It changes with the name. The prediction shows only while the two agree.
    assert_holds(get(client, f"series/{Path(name).name.partition('.')[0]}").json(), series)

    export = Path(RELEASE, "imports/simulated-stand.csv").read_bytes()
    questions = client.post("/api/sway-file/read?suffix=.csv", content=export).json()["questions"]
    assert_holds(questions[0], {"key": "rate", "reply": 25, "by": "kept"})

    assert "Simulated, née café." in get(client, "games/navigator/study").text


@pytest.mark.parametrize("release", [EARLIER, RELEASE])
def test_an_export_is_restored_whole(release, cli):
    client, player, export = studio_on(cli, "another workspace"), player_of(release), Path(release, "export.zip")
    identity = client.post("/api/restore", content=export.read_bytes()).json()["id"]
    assert_shows_player(client, player, identity)
    again = io.BytesIO(get(client, f"players/{identity}/export").content)
    with zipfile.ZipFile(export) as before, zipfile.ZipFile(again) as after:
        for name in before.namelist():
            if name.endswith(".json"):
                assert_holds(json.loads(after.read(name)), json.loads(before.read(name)), name)
            else:
                assert after.read(name) == before.read(name), name
