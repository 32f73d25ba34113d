"""A prescribed session through the studio's routes, with runs whose leans are written down here."""

import csv
import io
import itertools
from pathlib import Path

import numpy as np
import pytest
from starlette.testclient import TestClient

import bclone
from bclone.board.prescription import LEAST_LEAN
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.delivery import Delivery, Lean, Made
from bclone.clinic.measures.fitting_the_body import MOST_TILT, tilt_towards, with_centre_moved, with_scale_for
from bclone.clinic.measures.limits_of_stability import TARGETS, Target
from bclone.clinic.measures.prescribed import Applied, Prescribed, Reach
from bclone.clinic.records.learning import evidence_of
from bclone.clinic.records.player_folder import PlayerRecord
from bclone.clinic.records.training import Training
from bclone.clinic.records.visit import VisitRecord
from bclone.clinic.records.visit_folder import VisitFolder
from bclone.clinic.records.workspace import Workspace
from bclone.clinic.reports.next_prescription import next_prescription
from bclone.core.clones.clone import Clone
from bclone.experiments.prescribed.session import one_patient
from bclone.games.balance.leans import leans_used
from bclone.games.balance.repetitions import RELEASE_SHARE, Movement, movements_of
from bclone.physics.balance.ramps import heading_of
from bclone.physics.balance.recordings import BALL, TILT
from bclone.studio.app import create_app
from bclone.studio.state import Studio
from bclone.traces.posturography.board_log import COP

ROOT = Path(__file__).parents[3]
ORIGIN = "http://127.0.0.1:8750"
REACH = {"left": 45, "right": 90, "forward": 60, "back": 50}
REST = (20.0, -10.0)
LEFT = {"directions": ["left"], "reach_percent": 80, "hold_seconds": 3, "repetitions": 7}


class Clinic:
    def __init__(self, workspace, client):
        self.client, self.player = client, workspace.add_player(PlayerRecord(code="P-1"))

    def visit(self, reach=REACH, device="board", rest=REST):
        conditions = Conditions(device=device, centre_mm=rest)
        record = VisitRecord(conditions=conditions, leans_mm={side: [mm] for side, mm in reach.items()})
        return self.player.start_visit(record.scaled_to_reach() if reach else record)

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


def lean(visit, leans, outcome="fell"):
    """Adds a run on the next level with these leans to its side, each in mm from rest and in seconds."""
    training = Training(visit)
    step, conditions = training.next_step(None), training.conditions
    along = np.concatenate([np.repeat([0, mm, 0], [25, round(50 * seconds), 25]) for mm, seconds in leans])
    cop = complex(*REST) + along * heading_of(step.movement.direction)
    tilt = np.array([conditions.tilt_at(each) for each in cop])
    (played,) = bclone.simulate(step.level, "steady", runs=1)
    columns = dict(zip(TILT + COP, (tilt.real, tilt.imag, cop.real, cop.imag), strict=True))
    columns |= {name: np.full(len(cop), played[name][0]) for name in BALL}
    meta = {**played.meta, **conditions.meta(), **training.notes_for(step), "outcome": outcome}
    visit.add_run(
        bclone.Trace(np.arange(len(cop)) / 50, columns, meta=meta), "left-out" if outcome == "stopped" else "practice"
    )
    return step


def test_two_numbers_mean_what_they_meant_and_four_give_each_side_its_own():
    old = Conditions.from_meta({"device": "board", "tilt_scale_mm": "100.0 50.0", "centre_mm": "10.0 0.0"})
    assert (old.tilt_at(-40 + 25j), old.meta()["tilt_scale_mm"]) == (-0.5 + 0.5j, "100.0 50.0")
    assert old.plays_like(old.but(tilt_scale_mm=(100, 100, 50, 50)))
    own = Conditions.from_meta(old.but(tilt_scale_mm=(50, 100, 40, 20)).meta())
    assert (own.tilt_at(-15 + 10j), own.tilt_at(35 - 10j)) == (-0.5 + 0.25j, 0.25 - 0.5j)
    assert not own.plays_like(old)
    assert not old.plays_like(old.but(centre_moved_mm=(-5, 0)))
    assert Conditions.from_meta({"tilt_scale_mm": "50 60 70"}).tilt_scale_mm is None


@pytest.mark.parametrize("scale", [(56, 112, 75, 62), (20, 20), (300, 300), (15, 200, 300, 10)])
def test_the_asked_lean_is_the_allowed_one_whatever_the_scale_and_the_centre(scale):
    every = dict(zip(TARGETS, (48, 72, 40, 36, 56, 50, 38, 41), strict=True))
    choices = [every, *({direction: mm} for direction, mm in every.items())]
    for leans, rest, percent in itertools.product(choices, (REST, (-70, 60), (70, -60)), (0, 40, 100)):
        at_rest = Conditions(device="board", tilt_scale_mm=scale, centre_mm=rest)
        session = with_scale_for(with_centre_moved(at_rest, percent, REACH, leans), leans)
        for direction, mm in leans.items():
            asked, heading = tilt_towards(session, direction, mm), heading_of(direction)
            assert LEAST_LEAN < asked <= MOST_TILT
            assert (session.tilt_at(complex(*rest)) / heading).real < RELEASE_SHARE * asked
            # Also a little beside the line to the target.
            for aside in (0, 3j, -3j):
                given = session.tilt_at(complex(*rest) + (mm + aside) * heading)
                assert (given / heading).real == pytest.approx(asked)


def test_a_session_counts_what_was_made_rests_and_ends_and_the_next_visit_goes_on(clinic):
    visit = clinic.visit()
    prescription = LEFT | {"rest_every": 5, "rest_seconds": 20}
    clinic.call("POST", visit, "/training", {"prescription": prescription, "centre_percent": 40})
    # Too short, too brief, and two that count.
    first = lean(visit, [(35.5, 4), (44, 2.8), (36.5, 3.1), (44, 6)])
    assert sum(movements_of(first.level).values()) == 3
    assert clinic.state(visit)["repetitions"] == {"done": 2, "prescribed": 7}
    lean(visit, [(40, 3.5)] * 3, "stopped")
    state = clinic.state(visit)
    assert (state["repetitions"]["done"], state["next"]["rest_seconds"], state["next"]["eased"]) == (5, 20, None)
    assert "keeps its prescription" in clinic.send("PUT", visit, "/training", {"prescription": LEFT}).text
    clinic.call("POST", visit, "/training/events", {"event": "rest"})
    clinic.call("PUT", visit, "/training", {"centre_percent": 20})
    state = clinic.state(visit)
    assert (state["next"]["rest"], state["next"]["rest_seconds"], state["next"]["eased"]) == (None, None, None)
    assert sum(movements_of(lean(visit, [(40, 3.5)] * 2).level).values()) == 2
    state = clinic.state(visit)
    assert (state["repetitions"]["done"], "next" in state) == (7, False)
    runs = Training(visit).runs
    assert [run.meta["centre_mm"] for run in runs] == ["12.0 -6.0", "12.0 -6.0", "16.0 -8.0"]
    assert leans_used(runs[1:])["left"].mm == pytest.approx(40)

    text = "80% of the left reach, 36 mm, held 3 s, 7 times, a rest of 20 s after every 5"
    report = clinic.send("GET", visit, "/report").text
    assert f"Prescribed: {text}. Done: 7 of 7." in report
    assert "left half: 45% at rest" in report
    assert "85% of the left reach, 38 mm" in report
    (row,) = csv.DictReader(io.StringIO(clinic.client.get("/api/caseload.csv").text))
    assert [row[key] for key in ("prescription", "leans_done", "scale_left_mm", "scale_x_mm")] == [
        text,
        "7",
        "56.0",
        "112.0",
    ]

    stronger = clinic.visit(REACH | {"left": 60})
    plan = clinic.state(stronger)["plan"]
    assert (plan["prescription"], plan["centre_percent"]) == (prescription, 20)
    clinic.call("POST", visit, "/adopt")
    plan = clinic.state(stronger)["plan"]
    assert "85% of the left reach, 51 mm" in clinic.call("POST", stronger, "/training/terms", plan)["text"]
    clinic.call("POST", stronger, "/training", {"prescription": LEFT | {"reach_percent": 50}})
    assert clinic.state(clinic.visit())["plan"]["prescription"]["reach_percent"] == 50


def test_directions_take_turns_and_a_later_reach_test_allows_no_more(clinic):
    visit = clinic.visit()
    both = LEFT | {"directions": ["left", "back-left"], "repetitions": 2}
    clinic.call("POST", visit, "/training", {"prescription": both})
    visit.save(visit.record.with_target("left", Target(held_mm=80)))
    turns = [lean(visit, [(44, 4)] * count).movement.direction for count in (1, 3, 1)]
    assert turns == ["left", "back-left", "left"]
    state = clinic.state(visit)
    assert state["repetitions"] == {"done": 4, "prescribed": 4}
    assert "36 and 38 mm" in state["terms"]["text"]
    assert "The back-left reach of 47 mm is estimated from its two sides." in state["terms"]["remarks"]


def test_a_reach_test_that_is_redone_warns_and_the_suggestion_gives_the_mm_that_will_be_asked(clinic):
    visit = clinic.visit(REACH | {"left": 80})
    clinic.call("POST", visit, "/training", {"prescription": LEFT | {"repetitions": 1}})
    assert clinic.state(visit)["terms"]["warnings"] == []
    visit.save(visit.record.with_target("left", Target(held_mm=45)))
    assert "now 45 mm, but this session keeps its lean of 64 mm" in clinic.state(visit)["terms"]["warnings"][0]
    lean(visit, [(66, 4)])
    assert "next prescription: 80% of the left reach, 36 mm" in clinic.send("GET", visit, "/report").text


def test_a_later_visit_goes_by_the_earlier_reach_and_warns_of_another_support_and_too_few_minutes(clinic):
    first, later = clinic.visit(REACH | {"left": 20}), clinic.visit({})
    first.save(first.record.with_conditions(support="both hands"))
    later.save(later.record.with_conditions(support="none", tilt_scale_mm=(112, 75)))
    terms = clinic.call("POST", later, "/training/terms", {"prescription": LEFT, "minutes": 0.3})
    assert ["both hands" in terms["warnings"][0], "holds alone" in terms["warnings"][1]] == [True, True]
    clinic.call("POST", later, "/training", {"centre_percent": 100})
    assert Training(later).conditions.centre_moved_mm == (-10, 5)


def test_a_session_that_was_never_ended_is_over_the_next_day_and_moves_with_its_visit(clinic):
    visit = clinic.visit()
    clinic.call("POST", visit, "/training", {"prescription": LEFT})
    lean(visit, [(40, 3.5)] * 2)
    assert "not over yet" in clinic.send("GET", visit, "/report").text
    record = visit.record
    visit.save(record.with_conditions(date="2020-01-01"))
    assert "ended before all were done" in clinic.send("GET", visit, "/report").text
    visit.save(record)
    clinic.call("POST", visit, "/move", {"to": clinic.client.post("/api/players", json={"code": "P-2"}).json()["id"]})
    rows = csv.DictReader(io.StringIO(clinic.client.get("/api/caseload.csv").text.lstrip("\ufeff")))
    assert {row["player"]: row["leans_done"] for row in rows} == {"P-1": "", "P-2": "2"}


def test_a_run_that_is_moved_away_and_back_counts_again(clinic):
    visit, other = clinic.visit(), clinic.client.post("/api/players", json={"code": "P-2"}).json()["id"]
    clinic.call("POST", visit, "/training", {"prescription": LEFT})
    lean(visit, [(40, 3.5)] * 2)
    place = clinic.call("POST", visit, f"/runs/{visit.files()[0].stem}/move", {"to": other})
    assert Training(visit).delivery.done == 0
    back = "/api/players/{player}/visits/{visit}/runs/{run}/move".format(**place)
    clinic.client.post(back, json={"to": clinic.player.path.name})
    assert Training(visit).delivery.done == 2


def test_a_clone_of_another_set_up_still_plays_the_previews_and_eased_leans_are_told_apart(clinic, monkeypatch):
    profile = bclone.load_profile(ROOT / "tests/formats/release-240f011/balance/clone.json")
    profile = profile.model_copy(update={"experience": {"seconds_near_holes": 20.0}})
    fitted, visit = clinic.visit(), clinic.visit()
    monkeypatch.setattr(VisitFolder, "fit", property(lambda each: profile if each == fitted else None))
    monkeypatch.setattr(Clone, "grade", "good")
    clinic.call("POST", visit, "/training", {"prescription": LEFT, "centre_percent": 40})
    training = Training(visit)
    step = training.next_step(None)
    (stuck,) = bclone.simulate(step.level, "human", {"reach_left": 0.35, "noise": 0.01}, runs=1)
    visit.add_run(stuck.with_meta({**stuck.meta, **training.conditions.meta(), **training.notes_for(step)}), "practice")
    preview = clinic.call("POST", visit, "/training/preview")
    assert preview["by_the_clone"]
    assert preview["asked_mm"] < 30
    assert "too hard" in clinic.state(visit)["next"]["eased"]
    assert (evidence_of(clinic.player).later, evidence_of(clinic.player).unlike) == ([], 1)
    lean(visit, [(31, 3.2), (31, 3.2), (37, 3.2)])
    assert "Done: 3 of 7, of which 1 as prescribed and 2 eased." in clinic.send("GET", visit, "/report").text


@pytest.mark.slow
def test_the_cautious_patient_does_the_dose_and_is_eased_after_a_drop_in_reach():
    found = one_patient(seed=1, sway_mm=4.0, number=0, quick=True)
    assert found["full leans"] >= 18
    assert found["counted as prescribed"] == min(found["full leans"], 20)
    assert found["runs to a lean that is made"] <= 3


def test_a_preview_shows_the_first_level_and_saves_nothing(clinic):
    visit, aims = clinic.visit(), {"prescription": LEFT, "centre_percent": 100}
    preview = clinic.call("POST", visit, "/training/preview", aims)
    assert (preview["asked_mm"], preview["reach_mm"]) == pytest.approx((36, 45))
    assert (np.array(preview["lean_mm"]) >= 36).sum() / 10 >= 3 * preview["ramps"] - 0.5
    assert "goes no further" in clinic.call("POST", visit, "/training/terms", aims)["remarks"][0]
    assert not (visit.path / "training.json").exists()
    clinic.call("POST", visit, "/training", aims)
    assert clinic.state(visit)["next"]["level"] == preview["level"]


@pytest.mark.parametrize(
    ("set_up", "changes", "said"),
    [
        ({"reach": {}}, {}, "Do the step Reach first"),
        ({"reach": {}, "device": "keyboard"}, {}, "needs a visit on the balance board"),
        ({"rest": None}, {}, "Do the step Stand still first"),
        ({"reach": {"left": 45}}, {"directions": ["back-left"]}, "back-left reach has not been measured"),
        ({"reach": {"left": 4}}, {}, "sway alone"),
        ({}, {"reach_percent": 101}, "100"),
        ({}, {"directions": []}, "at least 1"),
    ],
)
def test_what_cannot_be_prescribed_is_refused_with_what_to_do(clinic, set_up, changes, said):
    visit = clinic.visit(**set_up)
    answer = clinic.send("POST", visit, "/training", {"prescription": LEFT | changes})
    assert (answer.status_code, said in answer.text) == (400, True)
    assert not (visit.path / "training.json").exists()


def test_a_moved_visit_takes_its_reach_out_of_the_wrong_players_session(clinic):
    wrong, today = clinic.visit(), clinic.visit({})
    clinic.call("POST", today, "/training", {"prescription": LEFT})
    clinic.call("POST", wrong, "/move", {"to": clinic.client.post("/api/players", json={"code": "P-2"}).json()["id"]})
    assert "session" not in clinic.state(today)
    assert not Training(today).record.prescriptions


@pytest.mark.parametrize(
    ("percent", "runs", "effort", "suggested"),
    [
        (80, [(36, 3, 7, 0)], 5, (85, 3)),
        (80, [(36, 3, 7, 0)], 9, (80, 3)),
        (90, [(40, 3, 7, 0)], None, (90, 4)),
        (80, [(36, 3, 3, 0)], None, (80, 3)),
        (80, [(36, 3, 1, 0), (27, 2, 0, 6)], None, (60, 2)),
        (80, [(36, 3, 0, 0), (27, 3, 0, 0)], None, (55, 3)),
        (80, [(36, 3, 0, 0)], None, (80, 3)),
    ],
)
def test_the_next_prescription_follows_what_was_done(percent, runs, effort, suggested):
    applied = Applied(prescribed=Prescribed(**LEFT | {"reach_percent": percent}), reaches={"left": Reach(mm=45)})
    made = [Made(Lean(Movement("left", mm / 56, hold), mm), full, eased) for mm, hold, full, eased in runs]
    prescribed, _ = next_prescription(Delivery(applied, made, effort))
    assert (prescribed.reach_percent, prescribed.hold_seconds) == suggested
