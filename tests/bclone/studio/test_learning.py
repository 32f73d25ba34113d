"""The clone that keeps learning, its past predictions and the probes, through the studio's routes."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
import scipy
from starlette.testclient import TestClient

import bclone
from bclone.board.coaching.ladder import rung
from bclone.clinic.measures.tallies import tally
from bclone.clinic.records import learning, probing, training
from bclone.clinic.records.player_folder import PlayerRecord
from bclone.clinic.records.training import Adoption, Training
from bclone.clinic.records.visit import VisitRecord
from bclone.clinic.records.workspace import Workspace
from bclone.studio.app import create_app
from bclone.studio.game import Game
from bclone.studio.state import Studio

ORIGIN = "http://127.0.0.1:8750"
PLAYER = "players/p-01-85a4d05c"


class Clinic:
    """A player with one fitted visit from an earlier day, and today's with the same set-up."""

    def __init__(self, root):
        self.workspace = Workspace(shutil.copytree(Path(__file__).parents[2] / "formats/workspace-1", root))
        self.restart()
        self.player = self.workspace.player(PLAYER.partition("/")[2])
        (self.fitted,) = self.player.visits()
        self.today = self.player.start_visit(VisitRecord(conditions=self.fitted.record.conditions.but(date=None)))
        self.path, self.played = f"{PLAYER}/visits/{self.today.path.name}", 0

    def restart(self):
        self.client = TestClient(create_app(Studio(self.workspace), [ORIGIN], "secret"), f"{ORIGIN}/api/")
        self.client.get(f"{ORIGIN}/?token=secret")

    def call(self, method, path, body=None):
        return self.client.request(method, path, json=body).raise_for_status().json()

    def add(self, status, visit=None, **meta):
        visit, self.played = visit or self.today, self.played + 1
        (run,) = bclone.simulate(rung(60, "right"), "hasty", seed=self.played)
        notes = {**run.meta, **visit.record.conditions.meta(), "player": "P-01", **meta}
        return visit.add_run(run.with_meta(notes), status).stem

    def clone(self):
        return self.call("GET", f"{PLAYER}/clone/file")

    def counts(self):
        about = self.call("GET", f"{PLAYER}/clone")
        return about["learnt_runs"], about["unlike_runs"]

    def play(self, **opening):
        """Holds a full tilt. Gives the level's name and the ending."""
        with self.client.websocket_connect(f"{ORIGIN}/api/play".replace("http", "ws")) as socket:
            socket.send_json({"player": self.player.path.name, "visit": self.today.path.name, "level": None, **opening})
            while (news := socket.receive_json())["type"] not in ("ended", "refused"):
                if news["type"] in ("ready", "paused"):
                    socket.send_json({"do": "go", "tilt": [1, 1], "loads": [30, 18, 16, 15]})
        return news


@pytest.fixture
def clinic(tmp_path):
    return Clinic(tmp_path / "clinic")


@pytest.fixture
def short_runs(monkeypatch):
    monkeypatch.setattr(Game, "over", property(lambda game: game.seconds >= 0.2))
    monkeypatch.setattr(Game, "outcome", "fell")


def calls_of(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args, **options: calls.append(args) or function(*args, **options))
    return calls


def test_later_runs_of_the_same_set_up_reach_the_clone_and_leave_the_fit_as_it_is(clinic):
    stored, fit = (clinic.fitted.path / "clone.json").read_bytes(), clinic.clone()
    question = {"draft": clinic.call("GET", "levels/maze-5"), "clones": [clinic.player.path.name]}
    before = clinic.call("POST", "preview", question)
    clinic.add("practice")
    clinic.add("left-out", session="a")
    clinic.add("practice", session="a", tilt_scale_mm="33 33")
    clinic.add("practice", session="a", device="gamepad")
    assert (clinic.counts(), clinic.clone()) == ((0, 2), fit)

    clinic.add("practice", session="a")
    clinic.add("runs")
    clinic.add("runs", clinic.fitted)
    assert clinic.counts() == (3, 2)
    assert len(clinic.clone()["outcomes"]) == len(fit["outcomes"]) + 3
    assert clinic.call("POST", "preview", question) != before
    assert (clinic.fitted.path / "clone.json").read_bytes() == stored

    packed = clinic.client.get(f"{PLAYER}/export").content
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        assert json.loads(archive.read("clone.json")) == (learnt := clinic.clone())
        assert not [name for name in archive.namelist() if name.startswith(".")]
    clinic.call("DELETE", PLAYER)
    restored = clinic.client.post("restore", content=packed).json()["id"]
    assert not (clinic.workspace.player(restored).path / "clone.json").exists()
    assert clinic.call("GET", f"players/{restored}/clone/file") == learnt


def test_a_correction_takes_a_run_out_of_the_clone_and_an_undo_puts_it_back(clinic):
    clinic.add("runs")
    without = clinic.clone()
    run = f"{clinic.path}/runs/{clinic.add('runs')}"
    learnt = clinic.clone()
    assert learnt != without
    other = clinic.workspace.add_player(PlayerRecord(code="P-02")).path.name
    for correction in (("POST", f"{run}/move", {"to": other}), ("PUT", run, {"status": "left-out"})):
        undo = clinic.call(*correction)["undo"]
        if correction[0] == "POST":
            assert not list(clinic.player.path.glob(".clone-*"))
        assert clinic.clone() == without
        clinic.call("POST", f"undo/{undo}")
        assert clinic.clone() == learnt
    clinic.call("PUT", clinic.path, {"support": "seated"})
    assert clinic.counts() == (0, 2)
    assert clinic.call("GET", f"players/{other}/clone") is None


def test_only_the_last_lesson_is_learnt_again_even_after_a_restart(clinic, monkeypatch):
    monkeypatch.setattr(learning, "_LESSON_SECONDS", 0.1)
    updates = calls_of(monkeypatch, learning, "update")
    for _ in range(3):
        clinic.add("runs")
        clinic.restart()
        stepwise = clinic.clone()
    assert len(updates) == 3
    kept = list(clinic.player.path.glob(".clone-*"))
    assert len(kept) == 2
    for file in kept:
        file.write_text("{")
    clinic.restart()
    assert clinic.clone() == stepwise


def test_an_adopted_difficulty_gives_way_to_a_clone_that_knows_a_later_visit(clinic, monkeypatch):
    monkeypatch.setattr("bclone.studio.roster.reason_to_ignore", lambda _: None)
    Training(clinic.fitted).save(adopted=Adoption(train="left", difficulty=12))
    assert clinic.call("GET", f"{clinic.path}/training")["plan"]["difficulty"] == 12
    clinic.add("runs")
    plan = clinic.call("GET", f"{clinic.path}/training")["plan"]
    assert (plan["difficulty"], plan["train"]) == (None, "left")


@pytest.mark.usefixtures("short_runs")
@pytest.mark.filterwarnings("ignore::bclone.InputWarning")
def test_each_level_is_chosen_once_and_its_run_notes_the_prediction(clinic, monkeypatch):
    probes, steps = calls_of(monkeypatch, probing, "probe"), calls_of(monkeypatch, training, "next_step")
    assert clinic.call("GET", f"{clinic.path}/probes") is None
    for number in (1, 2):
        assert clinic.play(probe=True)["status"] == "runs"
        assert len(clinic.call("GET", f"{clinic.path}/probes")["doubts"]) == number + 1
    clinic.call("POST", f"{clinic.path}/training", {})
    for _ in range(2):
        clinic.call("GET", f"{clinic.path}/training")
    trained = clinic.play()["run"]
    assert (len(probes), len(steps)) == (3, 1)

    first = bclone.probe()
    assert clinic.today.run(clinic.today.files()[0].stem).meta["predicted"] == f"{first.win_rate:.3f}"
    shown = clinic.call("GET", PLAYER)
    assert [(row["kind"], row["runs"], row["wins"]) for row in shown["tallies"]] == [
        ("training", 1, 0),
        ("probe", 2, 0),
    ]
    predicted = [float(run.meta["predicted"]) for run in bclone.load(clinic.today.files())]
    assert shown["tally"]["expected"] == pytest.approx(sum(predicted))
    clinic.call("PUT", f"{clinic.path}/runs/{trained}", {"status": "left-out"})
    assert clinic.call("GET", PLAYER)["tally"]["runs"] == 2

    monkeypatch.setattr("bclone.board.probe.MOST_SECONDS", 0)
    clinic.restart()
    assert "needs no more probes" in clinic.play(probe=True)["why"]


def test_the_range_of_chance_is_the_binomials_for_equal_predictions():
    runs = [{"predicted": "0.7", "outcome": outcome} for outcome in ["won"] * 20 + ["fell", "timeout"] * 10]
    found = tally([*runs, {"predicted": "0.7", "outcome": "stopped"}, {"outcome": "won"}])
    assert found == (40, 20, pytest.approx(28), tuple(scipy.stats.binom.interval(0.9, 40, 0.7)))
