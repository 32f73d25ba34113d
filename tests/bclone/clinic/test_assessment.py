"""The assessment through the studio's routes."""

import numpy as np
import pytest
from starlette.testclient import TestClient

from bclone.clinic.measures.limits_of_stability import TARGETS
from bclone.clinic.measures.stance import CORNER_SIGNS, board_log
from bclone.clinic.records.player_folder import PlayerRecord
from bclone.clinic.records.workspace import Workspace
from bclone.physics.balance.ramps import heading_of
from bclone.studio.app import create_app
from bclone.studio.state import Studio
from bclone.traces.posturography.corners import HALF_SIZE_MM
from bclone.traces.storage import write_trace
from bclone.traces.trace import Trace

ORIGIN = "http://127.0.0.1:8750"
SETUP = {"device": "board", "support": "none", "affected_side": "left"}
T = np.arange(226) / 25
REST = 21.65 - 11.9j
GOOD = {"left": 45, "right": 88, "forward": 60, "back": 50}
BOTCHED = dict.fromkeys(GOOD, 12)


def measurement(path):
    path = path + 0.01 * np.exp(2j * np.pi * T)  # Nobody is quite still.
    shares = np.column_stack([path.real, path.imag]) / HALF_SIZE_MM
    loads = 70 / 4 * (1 + shares[:, None, :] * CORNER_SIGNS).prod(axis=2)
    return {"samples": list(zip(T.tolist(), loads.tolist(), strict=True)), "tare_kg": [0, 0, 0, 0]}


class BoardVisit:
    def __init__(self, client, player):
        name = client.post(f"/api/players/{player.path.name}/visits", json=SETUP).json()["id"]
        self.client, self.folder = client, player.visit(name)
        self.address = f"/api/players/{player.path.name}/visits/{name}"

    def call(self, method, more="", body=None):
        return self.client.request(method, self.address + more, json=body).raise_for_status().json()

    def stand(self, condition="eyes open", at=REST):
        self.call("POST", "/stand", measurement(at + np.exp(2j * np.pi * T)) | {"condition": condition})

    def lean(self, reach_mm):
        for side, mm in reach_mm.items():
            path = REST + heading_of(side) * np.interp(T, [1.5, 2.5], [0, mm])
            self.call("POST", "/reach", [measurement(path) | {"side": side, "cue_seconds": 1}])

    @property
    def scale(self):
        return self.folder.record.conditions.tilt_scale_mm


@pytest.fixture
def start(tmp_path):
    workspace = Workspace(tmp_path / "clinic")
    players = [workspace.add_player(PlayerRecord(code=code)) for code in ("P-01", "P-02")]
    with TestClient(create_app(Studio(workspace), [ORIGIN], "secret"), ORIGIN) as client:
        client.get("/?token=secret")
        yield lambda player=0: BoardVisit(client, players[player])


def test_a_stand_gives_the_shares_of_weight_and_foam_leaves_the_centre(start):
    visit = start()
    visit.stand()
    visit.stand("eyes closed on foam", at=-43.3)
    record = visit.folder.record
    shares = [stand[f"weight_{half}_percent"] for stand in record.stands.values() for half in ("left", "front")]
    assert shares == pytest.approx([45, 45, 60, 50], abs=0.05)
    assert record.conditions.centre_mm == pytest.approx((21.65, -11.9), abs=0.1)
    assert not record.standing


def test_a_repeat_replaces_a_target_and_a_skip_removes_it(start):
    visit = start()
    visit.lean(GOOD | {"back-left": 40})
    visit.lean({"left": 30})
    visit.call("DELETE", "/reach/back")
    record = visit.folder.record
    assert record.reach_mm == pytest.approx({"left": 30, "right": 88, "forward": 60}, abs=0.1)
    assert record.targets.keys() == {"left", "right", "forward", "back-left"}
    assert record.targets["back-left"].held_mm == pytest.approx(40, abs=0.1)


def test_a_good_reach_test_replaces_the_scale_of_a_botched_one(start):
    first = start()
    first.lean(BOTCHED)
    assert first.scale == (15, 15)
    first.lean(GOOD)
    assert first.scale == (56, 110, 75, 63)
    first.lean(BOTCHED)
    second = start()
    second.lean(GOOD)
    assert second.scale == (56, 110, 75, 63)


def test_a_scale_stays_if_it_suits_was_chosen_or_has_runs(start):
    start().lean(GOOD)
    visit = start()
    visit.lean({side: 1.1 * mm for side, mm in GOOD.items()})
    assert visit.scale == (56, 110, 75, 63)
    visit.folder.add_run(Trace([0, 1], {"tilt_x": [0, 0]}, meta=visit.folder.record.conditions.meta()), "runs")
    visit.lean(BOTCHED)
    assert (visit.scale, len(visit.folder.files("runs"))) == ((56, 110, 75, 63), 1)
    visit.call("PUT", "/scale", {"mm": [50, 50]})
    later = start()
    later.lean(GOOD)
    assert later.scale == (50, 50)


def test_what_was_skipped_gets_a_default_that_is_no_measurement(start):
    visit = start()
    visit.folder.save(visit.folder.record.ready_to_play())
    assert (visit.folder.record.conditions.centre_mm, visit.scale) == ((0, 0), (60, 40))
    visit.lean({"right": 88})
    assert visit.folder.record.reach_mm == pytest.approx({"right": 88}, abs=0.1)
    assert visit.scale == (110, 40)


def test_the_feet_are_offered_to_the_same_player_only(start):
    start().call("PUT", "/feet", {"apart_cm": 24})
    start()
    later, other = start(), start(player=1)
    assert later.call("GET")["last_feet"]["apart_cm"] == 24
    assert other.call("GET")["last_feet"] is None
    moved = later.call("POST", "/move", {"to": other.folder.path.parent.name})
    shown = other.client.get(f"/api/players/{moved['player']}/visits/{moved['visit']}").json()
    assert shown["feet"] is shown["last_feet"] is None


def test_a_damaged_visit_gets_its_assessment_back(start):
    visit = start()
    visit.stand()
    visit.stand("eyes open on foam", at=5)
    visit.lean(dict.fromkeys(TARGETS, 20))
    visit.stand(at=0)
    visit.lean(GOOD)
    visit.call("DELETE", "/reach/forward")
    before = visit.folder.record
    (visit.folder.path / "visit.json").write_text("{")
    visit.call("POST", "/set-aside", {"file": "visit.json"})
    after = visit.folder.record
    for part in ("targets", "stands"):
        found, expected = (
            record.model_dump(exclude={"targets": {"__all__": {"start_mm"}}})[part] for record in (after, before)
        )
        assert found == {name: pytest.approx(measures, abs=1e-6) for name, measures in expected.items()}
    assert after.reach_mm == pytest.approx(before.reach_mm)
    assert (after.rest_mm, after.conditions.tilt_scale_mm) == (before.rest_mm, before.conditions.tilt_scale_mm)


def test_a_damaged_visit_from_before_the_targets_gets_its_stand_and_reach_back(start):
    visit = start()
    places = {"stand-001": REST, "reach-left-001": REST - 10, "reach-left-002": REST - 40, "reach-left-003": REST - 50}
    for name, place in places.items():
        loads = np.array([kg for _, kg in measurement(np.full(len(T), place))["samples"]])
        write_trace(board_log(T, loads, {}), visit.folder.path / f"board/{name}.csv")
    (visit.folder.path / "visit.json").write_text("{")
    visit.call("POST", "/set-aside", {"file": "visit.json"})
    record = visit.folder.record
    assert record.reach_mm == pytest.approx({"left": 45}, abs=0.1)
    assert record.standing["mean_x_mm"] == pytest.approx(REST.real, abs=0.1)
    assert (record.stands, record.targets) == ({}, {})
