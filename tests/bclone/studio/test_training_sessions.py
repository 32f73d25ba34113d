"""Training through the studio's routes: what is adopted, typed and recorded."""

import runpy
from pathlib import Path

import pytest
from starlette.testclient import TestClient

import bclone
from bclone.board.coaching.ladder import rung
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.records.player_folder import PlayerRecord
from bclone.clinic.records.training import Training
from bclone.clinic.records.visit import VisitRecord
from bclone.clinic.records.visit_folder import VisitFolder
from bclone.clinic.records.workspace import Workspace
from bclone.core.clones.clone import Clone
from bclone.core.display.page_text import for_a_page
from bclone.studio.answers import with_page_text
from bclone.studio.app import create_app
from bclone.studio.jobs import sentence
from bclone.studio.state import Studio

ROOT = Path(__file__).parents[3]
ORIGIN = "http://127.0.0.1:8750"
WEAK_LEFT = {"left": [40, 40], "right": [80, 80], "forward": [60, 60], "back": [60, 60]}


class Clinic:
    def __init__(self, workspace, client):
        self.client = client
        self.player = workspace.add_player(PlayerRecord(code="P-1"))

    def visit(self, device="board", leans_mm=None):
        board = {"tilt_scale_mm": (150, 150), "centre_mm": (0, 0)} if device == "board" else {}
        return self.player.start_visit(
            VisitRecord(conditions=Conditions(device=device, **board), leans_mm=leans_mm or {})
        )

    def send(self, method, visit, more, body=None):
        path = f"/api/players/{self.player.path.name}/visits/{visit.path.name}{more}"
        return self.client.request(method, path, json=body)

    def call(self, *request):
        return self.send(*request).raise_for_status().json()

    def state(self, visit):
        return self.call("GET", visit, "/training")


@pytest.fixture
def clinic(tmp_path):
    workspace = Workspace(tmp_path / "clinic")
    with TestClient(create_app(Studio(workspace), [ORIGIN], "secret"), ORIGIN) as client:
        client.get("/?token=secret")
        yield Clinic(workspace, client)


def play(visit, runs, **meta):
    for seed in range(runs):
        training = Training(visit)
        (run,) = bclone.simulate(training.next_step(None).level, "steady", runs=1, seed=seed)
        visit.add_run(run.with_meta({**run.meta, "session": training.session.id, **meta}), "practice")


def test_a_training_day_of_losses_says_so_and_keeps_what_it_did_not_measure(clinic):
    clinic.call("POST", clinic.visit(leans_mm=WEAK_LEFT), "/adopt")
    today = clinic.visit()
    plan = clinic.state(today)["plan"]
    assert plan["tilt_scale_mm"] == [50, 100, 75, 75]
    clinic.call("POST", today, "/training", plan)
    play(today, 6, outcome="timeout")
    step = clinic.state(today)["next"]
    assert (step["difficulty"], step["win_rate"]) == (0, None)
    report = clinic.send("GET", today, "/report").text
    assert "no level was easy enough" in report
    assert "7 in 10" not in report
    clinic.call("POST", today, "/adopt")
    assert clinic.state(clinic.visit())["plan"] == plan | {"difficulty": 0}
    assert clinic.state(clinic.visit("gamepad"))["plan"] is None


def test_the_latest_adoption_reaches_a_paused_session_until_the_scale_is_set_again(clinic):
    earlier = clinic.visit(leans_mm=WEAK_LEFT)
    today = clinic.visit(leans_mm=dict.fromkeys(WEAK_LEFT, (48, 48)))
    clinic.call("POST", today, "/training", {"minutes": 7, "tilt_scale_mm": [150, 150]})
    for report, scale in ((earlier, [50, 100, 75, 75]), (today, [60, 60]), (earlier, [50, 100, 75, 75])):
        clinic.call("POST", report, "/adopt")
        state = clinic.state(today)
        assert (state["aims"]["tilt_scale_mm"], state["plan"]["tilt_scale_mm"]) == (scale, scale)
    clinic.call("PUT", today, "/scale", {"mm": [41, 42]})
    state = clinic.state(today)
    assert (state["aims"]["tilt_scale_mm"], state["plan"]["tilt_scale_mm"], state["aims"]["minutes"]) == (None, None, 7)


def test_an_old_tab_neither_replaces_nor_changes_the_session(clinic):
    visit = clinic.visit("keyboard")
    clinic.call("POST", visit, "/training", {"minutes": 7})
    first = clinic.state(visit)["session"]
    assert "already under way" in clinic.send("POST", visit, "/training", {}).text
    assert [each["code"] for each in clinic.client.get("/api/waiting-sessions").json()] == ["P-1"]
    clinic.call("PUT", visit, f"/training?session={first}", {"held": 5})
    assert clinic.state(visit)["aims"]["minutes"] == 7
    clinic.call("DELETE", visit, "/training")
    assert clinic.client.get("/api/waiting-sessions").json() == []
    clinic.call("POST", visit, "/training", {})
    assert "another session" in clinic.send("DELETE", visit, f"/training?session={first}").text.lower()


def test_a_scheduled_rest_comes_once_and_the_dose_keeps_the_events_and_the_effort(clinic):
    visit = clinic.visit("keyboard")
    clinic.call("POST", visit, "/training", {"rest_every_minutes": 0.1, "held": 0})
    assert clinic.state(visit)["next"]["rest"] is None
    play(visit, 1)
    assert clinic.state(visit)["next"]["rest"] == "A scheduled rest is due."
    for event in ("rest", "step-off", "step-off", "hidden"):
        clinic.call("POST", visit, "/training/events", {"event": event})
    clinic.call("PUT", visit, "/training/effort", {"effort": 6})
    assert clinic.send("PUT", visit, "/training/effort", {"effort": 11}).status_code == 400
    state = clinic.state(visit)
    assert state["next"]["rest"] is None
    assert [state["dose"][key] for key in ("rests", "step_offs", "interruptions", "efforts")] == [1, 2, 1, [6]]
    (still,) = bclone.simulate(rung(0, "left"), "steady", runs=1)
    columns = {name: 0 * still.t + still[name][0] for name in still.columns}
    visit.add_run(bclone.Trace(still.t, columns, meta={**still.meta, "session": state["session"]}), "practice")
    report = clinic.send("GET", visit, "/report").text
    for label, value in (("idle, not counted", round(still.seconds)), ("Steps off", 2), ("Effort, of 10", 6)):
        assert f"{label}</dt><dd>{value}</dd>" in report


@pytest.mark.filterwarnings("ignore::bclone.InputWarning")
def test_a_poor_clone_or_one_from_another_device_does_not_set_the_first_level(clinic, monkeypatch):
    profile = bclone.load_profile(next(ROOT.glob("tests/formats/workspace-1/players/*/*/clone.json")))
    profile = profile.model_copy(update={"experience": {"seconds_near_holes": 20.0}})
    monkeypatch.setattr(VisitFolder, "fit", property(lambda visit: profile if visit == fitted else None))
    fitted = clinic.visit("keyboard")

    def first_level(device):
        visit = clinic.visit(device)
        clinic.call("POST", visit, "/training", {})
        return clinic.state(visit)["next"]["level"]["name"]

    without_a_clone = bclone.coach().level.name
    monkeypatch.setattr(Clone, "grade", "good")
    assert first_level("keyboard") == bclone.coach(profile).level.name != without_a_clone
    assert first_level("gamepad") == without_a_clone
    monkeypatch.setattr(Clone, "grade", "poor")
    assert first_level("keyboard") == bclone.coach(profile).level.name == without_a_clone


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("The search has not converged. Fit again with a larger --budget.", "The search has not converged."),
        ("The corners are named; if it was turned round, give --axes=-x,-y.", "The corners are named."),
        ("It is tilted. Import it with 'bclone import FILE'. Or play again.", "It is tilted. Or play again."),
        ("/home/a b/Clínica del Sur/runs/one.csv, line 3: no time.", "one.csv, line 3: no time."),
        ("It failed: C:\\Users\\A B\\maze.toml: no goal.", "It failed: maze.toml: no goal."),
        ("Sway is 3 mm/s; left / right is 1/2.", "Sway is 3 mm/s; left / right is 1/2."),
    ],
)
def test_a_page_gets_no_option_command_or_folder(message, shown):
    assert for_a_page(message) == shown
    answer = {"clone": {"warnings": [message, "--resume finishes it."]}, "notes": message}
    assert with_page_text(answer) == {"clone": {"warnings": [shown]}, "notes": message}


def test_an_error_names_its_file_without_the_folder(tmp_path):
    error = bclone.InputError("no game was won. Try --agent scripted.", tmp_path / "game.csv")
    assert sentence(error) == "game.csv: no game was won."


def test_the_studios_safety_guide_is_the_one_in_the_docs():
    built = runpy.run_path(str(ROOT / "docs/build_safety.py"))
    assert built["build"]() == built["TARGET"].read_text(encoding="utf-8"), "run: python docs/build_safety.py"


def test_a_moved_visit_takes_its_direction_out_of_the_wrong_players_session(clinic):
    wrong, today = clinic.visit(leans_mm=WEAK_LEFT), clinic.visit()
    clinic.call("POST", today, "/training", {"minutes": 7})
    clinic.call("POST", wrong, "/adopt")
    assert clinic.state(today)["aims"]["train"] == "left"
    clinic.call("POST", wrong, "/move", {"to": clinic.client.post("/api/players", json={"code": "P-2"}).json()["id"]})
    assert (clinic.state(today)["aims"]["train"], clinic.state(today)["aims"]["minutes"]) == (None, 7)
