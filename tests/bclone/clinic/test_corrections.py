"""Corrections through the studio's routes, on a copy of a workspace that the release wrote."""

import datetime
import io
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from starlette.testclient import TestClient

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.progress.visit_measures import measures_of
from bclone.clinic.records.archive import export_player, restore_player
from bclone.clinic.records.moving import move_visit
from bclone.clinic.records.player_folder import PlayerRecord
from bclone.clinic.records.visit_folder import glance
from bclone.clinic.records.workspace import Workspace
from bclone.games.balance.directions import SIDES
from bclone.studio.app import create_app
from bclone.studio.state import Studio
from bclone.traces.errors import InputError

STORED = Path(__file__).parents[2] / "formats/workspace-1"
ORIGIN = "http://127.0.0.1:8750"
SETUP = {"device": "board", "support": "one hand", "affected_side": "left"}


class Clinic:
    """P-01, whose fitted visit is made today's, and P-02, who has none."""

    def __init__(self, workspace, client):
        self.workspace, self.client = workspace, client
        (self.player,) = workspace.players()
        (self.visit,) = self.player.visits()
        self.visit.save(self.visit.record.with_conditions(date=datetime.date.today()))
        self.other = workspace.add_player(PlayerRecord(code="P-02"))

    def send(self, method, folder, more="", body=None):
        path = "/visits/".join(folder.path.relative_to(self.workspace.root / "players").parts)
        return self.client.request(method, f"/api/players/{path}{more}", json=body)

    def call(self, *request):
        return self.send(*request).raise_for_status().json()

    def undo(self, answer):
        return self.client.post(f"/api/undo/{answer['undo']}")

    def contents(self):
        stored = (path for path in (self.workspace.root / "players").rglob("*") if path.name != ".overview.json")
        return {path: path.is_file() and path.read_bytes() for path in stored}

    def sides(self):
        return [player["affected_side"] for player in self.client.get("/api/players").json()]


@pytest.fixture
def clinic(tmp_path):
    workspace = Workspace(shutil.copytree(STORED, tmp_path / "clinic"))
    with TestClient(create_app(Studio(workspace), [ORIGIN], "secret"), ORIGIN) as client:
        client.get("/?token=secret")
        yield Clinic(workspace, client)


def standing(right_kg):
    t = np.arange(175) / 25
    sway = 0.1 * np.sin(np.outer(t, [5, 7, 9, 11]))
    loads = sway - sway.mean(axis=0) + [right_kg, right_kg, 35 - right_kg, 35 - right_kg]
    return {"samples": list(zip(t.tolist(), loads.tolist(), strict=True)), "tare_kg": [0, 0, 0, 0]}


def test_standing_again_changes_no_run_reach_or_bias(clinic):
    def finished():
        values = {
            key: each for key, each in measures_of(clinic.visit.load()).items() if key.startswith(("reach", "bias"))
        }
        return values, clinic.visit.hashes(), clinic.visit.clone

    clone = clinic.visit.clone
    known = {
        "params": {**clone.params, "bias_x": 0.1},
        "free": ["bias_x"],
        "intervals": {"bias_x": (0.09, 0.11)},
        "undetermined": [],
    }
    fit = clone.fit.model_copy(update={"params": known["params"]})
    clinic.visit.save_clone(type(clone)(domain="balance", agent="human", **known, fit=fit, conditions=clone.conditions))
    before = finished()
    assert {"bias_x", "reach_left"} <= before[0].keys()
    clinic.call("POST", clinic.visit, "/stand", standing(14))
    assert clinic.visit.record.conditions.centre_mm == (-43.3, 0)
    assert finished() == before


@pytest.mark.parametrize("typed_later", [False, True])
def test_a_side_typed_under_the_wrong_player_stays_with_neither(clinic, typed_later):
    right = SETUP | {"affected_side": "right"}
    visit = clinic.player.visit(clinic.call("POST", clinic.player, "/visits", SETUP if typed_later else right)["id"])
    clinic.call("PUT", visit, "", right)
    assert clinic.sides() == ["right", "not noted"]
    clinic.call("PUT", clinic.player, "", {"affected_side": "right", "notes": "Only the notes are new."})
    moved = clinic.call("POST", visit, "/move", {"to": clinic.other.path.name})
    assert clinic.sides() == ["left", "not noted"]
    assert clinic.other.visit(moved["visit"]).record.conditions.affected_side == "not noted"
    assert clinic.visit.record.conditions.affected_side == "left"


def test_a_slip_that_is_typed_back_or_made_in_an_old_visit_leaves_the_players_side(clinic):
    def start(side):
        return clinic.player.visit(clinic.call("POST", clinic.player, "/visits", SETUP | {"affected_side": side})["id"])

    first = start("right")
    clinic.call("PUT", first, "", SETUP)
    assert not first.record.side_typed
    clinic.call("PUT", first, "", SETUP | {"affected_side": "both"})
    start("both")
    clinic.call("PUT", first, "", SETUP | {"affected_side": "none"})
    assert clinic.sides()[0] == "both"
    clinic.call("DELETE", first)
    assert clinic.sides()[0] == "both"


def test_a_moved_visit_passes_on_neither_the_side_nor_the_scale_of_the_wrong_player(clinic):
    clinic.other.correct_side("right", every_visit=True)
    visit = clinic.player.visit(clinic.call("POST", clinic.player, "/visits", SETUP)["id"])
    clinic.call("POST", visit, "/stand", standing(17))
    clinic.call("PUT", visit, "/feet", {})
    assert visit.record.conditions.tilt_scale_mm
    moved = clinic.other.visit(clinic.call("POST", visit, "/move", {"to": clinic.other.path.name})["visit"])
    assert (moved.record.conditions.affected_side, moved.record.conditions.tilt_scale_mm) == ("right", None)
    assert (moved.record.conditions.centre_mm, moved.record.feet) == ((-6.2, 0), None)
    following = clinic.other.visit(clinic.call("POST", clinic.other, "/visits", SETUP)["id"])
    assert following.record.conditions.tilt_scale_mm is None
    assert "can be compared" in clinic.send("GET", following, "/report").text


def test_a_moved_run_leaves_the_set_up_behind_and_gets_it_again_when_moved_back(clinic):
    run = clinic.visit.files()[0].stem
    played = clinic.visit.run(run)
    moved = clinic.call("POST", clinic.visit, f"/runs/{run}/move", {"to": clinic.other.path.name})
    home = clinic.other.visit(moved["visit"])
    assert home.record.conditions == Conditions(date=datetime.date.today(), device="board")
    assert not {"centre_mm", "tilt_scale_mm"} & home.run(run).meta.keys()
    assert (moved["status"], clinic.send("PUT", home, f"/runs/{run}", {"status": "runs"}).status_code) == (
        "left-out",
        400,
    )
    assert (
        clinic.send("GET", home, f"/runs/{run}").status_code == clinic.send("GET", home, "/report").status_code == 200
    )
    clinic.call("POST", home, f"/runs/{run}/move", {"to": clinic.player.path.name})
    clinic.call("PUT", clinic.visit, f"/runs/{run}", {"status": "runs"})
    assert clinic.visit.run(run).meta == played.meta


@pytest.mark.parametrize("played", [False, True])
def test_the_scale_of_a_visit_that_leaves_is_not_carried_on(clinic, played):
    def visit():
        started = clinic.player.visit(clinic.call("POST", clinic.player, "/visits", SETUP)["id"])
        clinic.call("POST", started, "/stand", standing(17))
        return started

    mistaken, own_scale = visit(), clinic.visit.record.conditions.tilt_scale_mm
    clinic.call("PUT", mistaken, "/scale", {"mm": [41, 42]})
    later = visit()
    if played:
        later.add_run(clinic.visit.run(clinic.visit.files()[0].stem), "practice")
    clinic.call("POST", mistaken, "/move", {"to": clinic.other.path.name})
    assert later.record.conditions.tilt_scale_mm == ((41, 42) if played else own_scale)
    assert visit().record.conditions.tilt_scale_mm == own_scale


def test_only_what_was_asked_changes(clinic):
    clinic.call("PUT", clinic.player, "", {"affected_side": "right"})
    clinic.call("PUT", clinic.player, "", {"notes": "From a tab that still shows left."})
    clinic.call("PUT", clinic.visit, "", {"support": "seated"})
    shown = clinic.call("GET", clinic.player)
    assert (shown["affected_side"], shown["history"][0]["affected_side"]) == ("right", "left")


@pytest.mark.parametrize("moving", [False, True])
def test_typed_notes_outlast_an_undo(clinic, moving):
    request = ("POST", "/move", {"to": clinic.other.path.name}) if moving else ("PUT", "", {"support": "seated"})
    before = clinic.visit.record
    answer = clinic.call(request[0], clinic.visit, *request[1:])
    clinic.call("PUT", clinic.other.visits()[0] if moving else clinic.visit, "/notes", {"notes": "Tired."})
    clinic.undo(answer).raise_for_status()
    assert clinic.visit.record == before.model_copy(update={"notes": "Tired."})


def test_visits_and_runs_keep_their_order_when_the_clock_is_set_back(clinic):
    in_an_hour = f"{datetime.datetime.now() + datetime.timedelta(hours=1):%Y-%m-%d-%H%M%S}"
    earlier, run = (
        clinic.player.start_visit(clinic.visit.record, in_an_hour),
        clinic.visit.run(clinic.visit.files()[0].stem),
    )
    later = [clinic.call("POST", clinic.player, "/visits", SETUP)["id"] for _ in range(3)]
    assert [visit["id"] for visit in clinic.call("GET", clinic.player)["history"]][1:] == [in_an_hour, *later]
    files = [earlier.add_run(run, "runs", in_an_hour), *(earlier.add_run(run, "runs") for _ in range(3))]
    assert earlier.files() == files


def test_players_who_dropped_come_first(clinic, monkeypatch):
    about = {"P-01": False, "P-02": True}
    monkeypatch.setattr(
        "bclone.studio.api.players.overview", lambda each: {"code": each.code, "dropped": about[each.code]}
    )
    assert [player["code"] for player in clinic.client.get("/api/players").json()] == ["P-02", "P-01"]


def test_a_session_starts_where_it_was_told_and_a_new_scale_replaces_the_adopted_one(clinic):
    clinic.call("POST", clinic.visit, "/adopt")
    later = clinic.player.visit(clinic.call("POST", clinic.player, "/visits", SETUP)["id"])
    assert clinic.call("GET", later, "/training")["plan"]["tilt_scale_mm"]
    clinic.call("PUT", later, "/scale", {"mm": [41, 42]})
    assert clinic.call("GET", later, "/training")["plan"]["tilt_scale_mm"] is None
    clinic.call("POST", later, "/training", {"difficulty": 10, "win_rate": 0.4})
    assert clinic.call("GET", later, "/training")["next"]["difficulty"] == 10


def test_a_corrected_side_shows_everywhere_and_keeps_the_clone(clinic):
    clinic.call("POST", clinic.player, "/visits", SETUP | {"affected_side": "both"})
    clinic.call("PUT", clinic.player, "", {"affected_side": "right", "every_visit": True})
    shown = clinic.call("GET", clinic.player)
    assert {each["affected_side"] for each in (shown, *shown["history"])} == {"right"}
    assert clinic.client.get("/api/caseload.csv").text.count(",right,") >= 2
    before, to = clinic.contents(), {"to": clinic.other.path.name}
    for what in (f"/runs/{clinic.visit.files()[0].stem}/move", "/move"):
        clinic.undo(clinic.call("POST", clinic.visit, what, to)).raise_for_status()
        assert clinic.contents() == before
    assert clinic.call("GET", clinic.visit)["fitted"]


def test_undo_is_refused_once_it_would_mix_scales_or_bring_back_a_deleted_player(clinic):
    run = clinic.visit.run(clinic.visit.files()[0].stem)
    rescaled = clinic.call("PUT", clinic.visit, "/scale", {"mm": [50, 50]})
    assert clinic.visit.add_run(run, "practice").parent.name == "practice"
    clinic.visit.add_run(run.with_meta({**run.meta, "tilt_scale_mm": "50 50"}), "runs")
    before = clinic.contents()
    assert "played or changed" in clinic.undo(rescaled).json()["detail"]
    assert clinic.contents() == before
    moved = clinic.call("POST", clinic.visit, "/move", {"to": clinic.other.path.name})
    clinic.call("DELETE", clinic.player)
    assert "no longer" in clinic.undo(moved).json()["detail"]


def test_a_move_that_fails_half_way_is_taken_back(clinic, monkeypatch):
    def full(*_):
        raise InputError("cannot write the file: No space left on device.")

    before = clinic.contents()
    monkeypatch.setattr("bclone.clinic.records.moving.write_whole", full)
    assert "disk is full" in clinic.send("POST", clinic.visit, "/move", {"to": clinic.other.path.name}).text
    assert clinic.contents() == before


def test_a_replay_never_shows_the_clone_of_another_visit(clinic):
    later = clinic.player.visit(clinic.call("POST", clinic.player, "/visits", SETUP)["id"])
    file = later.add_run(clinic.visit.run(clinic.visit.files()[0].stem), "runs")
    assert clinic.call("GET", later, f"/runs/{file.stem}")["ghost"] is None


@pytest.mark.parametrize("pattern", ["runs/*.csv", "visit.json", "clone.json", "training.json"])
def test_a_damaged_file_is_named_and_set_aside(clinic, pattern):
    clinic.call("POST", clinic.visit, "/reach", [standing(kg) | {"side": side} for kg in (12, 23) for side in SIDES])
    clinic.call("POST", clinic.visit, "/adopt")
    record, file = clinic.visit.record, min(clinic.visit.path.glob(pattern))
    file.write_bytes(b"")
    before, shown = clinic.contents(), clinic.call("GET", clinic.player)
    (damage,) = shown["damaged"]
    assert shown["problems"] == [damage["text"]]
    assert file.name in damage["text"]
    for answer in (clinic.send("GET", clinic.visit), clinic.send("GET", clinic.player)):
        assert str(clinic.workspace.root) not in answer.text
    if pattern.startswith("runs"):
        assert "Set it aside" in clinic.send("POST", clinic.visit, "/fit").text
    assert clinic.send("POST", clinic.visit, "/set-aside", {"file": "../player.json"}).status_code == 404
    answer = clinic.call("POST", clinic.visit, "/set-aside", {"file": damage["file"]})
    assert clinic.call("GET", clinic.player)["problems"] == clinic.call("GET", clinic.visit)["damaged"] == []
    assert (clinic.visit.path / "damaged" / file.name).exists()
    assert clinic.visit.record.conditions.plays_like(record.conditions)
    assert clinic.visit.record.reach_mm == pytest.approx(record.reach_mm, abs=0.1)
    clinic.undo(answer).raise_for_status()
    assert clinic.contents() == before


def test_what_was_set_aside_travels_with_the_visit(clinic):
    (clinic.visit.path / "clone.json").write_text('{"player": "P-01"')
    clinic.call("POST", clinic.visit, "/set-aside", {"file": "clone.json"})
    moved = move_visit(clinic.visit, clinic.other)
    export_player(clinic.workspace, clinic.other, packed := io.BytesIO())
    clinic.workspace.delete(clinic.other.path)
    restored = restore_player(clinic.workspace, packed).visit(moved.path.name)
    assert (restored.path / "damaged/clone.json").read_text() == '{"player": "P-02"'


def test_the_example_is_not_chosen_first_and_takes_no_level(clinic):
    example = clinic.workspace.add_player(PlayerRecord(code="Example", simulated=True))
    shutil.copytree(clinic.visit.path, example.path / clinic.visit.path.name)
    assert [clone["code"] for clone in clinic.client.get("/api/clones").json()][:2] == ["P-01", "Example"]
    assert "no next visit" in clinic.send("POST", example, "/queue", {"level": "maze-1"}).json()["detail"]


def random_request(clinic, rng):
    def pick(options):
        return options[rng.integers(len(options))]

    players = clinic.workspace.players()
    owner, visit = pick([(player, visit) for player in players for visit in player.visits()])
    run = f"/runs/{pick(visit.files()).stem if visit.files() else 'none'}"
    to = {"to": pick([each for each in players if each != owner]).path.name}
    typed = {"affected_side": pick(["left", "right", "not noted"]), "notes": pick(["", "é", "two\nlines"])}
    return pick(
        [
            ("PUT", visit, run, {"status": pick(["runs", "practice", "left-out"])}),
            ("POST", visit, f"{run}/move", to),
            ("POST", visit, "/move", to),
            ("PUT", visit, "", SETUP | typed),
            ("PUT", owner, "", typed),
            ("PUT", visit, "/scale", {"mm": pick([(50, 50), (90, 70)])}),
            ("POST", visit, "/stand", standing(rng.uniform(14, 21))),
            ("POST", visit, "/reach", [standing(rng.uniform(10, 25)) | {"side": pick(list(SIDES))}]),
            ("POST", visit, "/set-aside", {"file": "practice/broken.csv"}),
            ("DELETE", visit),
        ]
    )


def finished_runs(clinic):
    """Every line of every run, but for whose it is and the set-up, which a move leaves behind."""
    files = (file for player in clinic.workspace.players() for visit in player.visits() for file in visit.files())
    texts = (file.read_text(encoding="utf-8") for file in files if file.stat().st_size)
    return sorted(re.sub("# (player|affected_side|support|centre_mm|tilt_scale_mm): .*\n", "", text) for text in texts)


@pytest.mark.parametrize("seed", range(3))
def test_no_correction_changes_a_finished_run_and_undoing_all_restores_every_byte(clinic, seed):
    rng, done = np.random.default_rng(seed), []
    clinic.workspace.add_player(PlayerRecord(code="P-03", affected_side="right"))
    (clinic.visit.path / "practice").mkdir(exist_ok=True)
    (clinic.visit.path / "practice/broken.csv").touch()
    (clinic.visit.path / "training.json").write_text("{}")
    start, runs, made = clinic.contents(), finished_runs(clinic), 0

    def undo_the_last():
        answer, before = done.pop()
        clinic.undo(answer).raise_for_status()
        assert clinic.contents() == before

    for _ in range(40):
        before = clinic.contents()
        if done and rng.random() < 0.25:
            undo_the_last()
        elif (answer := clinic.send(*random_request(clinic, rng)).json()).get("undo"):
            done.append((answer, before))
            made += 1
        else:
            assert clinic.contents() == before
        assert finished_runs(clinic) == runs
        for visit in (visit for player in clinic.workspace.players() for visit in player.visits()):
            counted = (Conditions.from_meta(glance(file).meta) for file in visit.files("runs"))
            assert all(each.plays_like(visit.record.conditions) for each in counted)
    while done:
        undo_the_last()
    assert made >= 10
    assert clinic.contents() == start
    assert clinic.visit.clone
