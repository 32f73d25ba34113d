import html
import json
import re
from pathlib import Path

import numpy as np
import pytest
from starlette.testclient import TestClient

import bclone
from bclone.clinic.records.workspace import Workspace
from bclone.studio.app import create_app
from bclone.studio.state import Studio

ORIGIN = "http://127.0.0.1:8750"
NAME = "Mustermann"


def plate(radius=10.0, seconds=12, header="Time (s),COPx (mm),COPy (mm),Fz (N)", off=()):
    """Once round an ellipse in 4 s, half as deep as it is wide. Nobody is on the plate within `off`."""
    t = np.arange(seconds * 50) / 50
    force = np.where((t >= off[0]) & (t < off[1]), 0.5, 700) if off else np.full(len(t), 700)
    rows = np.column_stack([t, 30 + radius * np.cos(t * np.pi / 2), radius / 2 * np.sin(t * np.pi / 2), force])
    return "\n".join([f"# patient: Erika {NAME}", header, *(",".join(f"{v:.4f}" for v in row) for row in rows)])


class Clinic:
    def __init__(self, client, root):
        self.client, self.root = client, root

    def call(self, method, path, **more):
        answer = self.client.request(method, f"/api/{path}", **more)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def player(self, code):
        return self.call("POST", "players", json={"code": code})["id"]

    def visit(self, player, device="files", **more):
        setup = {"device": device, "support": "none", "affected_side": "not noted"} | more
        return f"players/{player}/visits/{self.call('POST', f'players/{player}/visits', json=setup)['id']}"

    def read(self, text, **replies):
        return self.call("POST", "sway-file/read", content=text, params={"replies": json.dumps(replies)})

    def add(self, visit, text, **replies):
        _, player, _, name = visit.split("/")
        place = {"player": player, "visit": name, "replies": json.dumps(replies)}
        return self.call("POST", "sway-file/add", content=text, params=place)

    def files(self, visit):
        return self.call("GET", f"{visit}/imported")

    def undo(self, answer):
        self.call("POST", f"undo/{answer['undo']}")

    def words(self, path):
        return " ".join(html.unescape(re.sub("<.*?>", " ", self.client.get(f"/api/{path}").text)).split())

    def stored(self):
        files = (each for each in self.root.rglob("*") if each.is_file() and each.name != ".overview.json")
        return {file: file.read_bytes() for file in files}


@pytest.fixture
def clinic(tmp_path):
    with TestClient(create_app(Studio(Workspace(tmp_path)), [ORIGIN], "secret"), ORIGIN) as client:
        client.get("/?token=secret")
        yield Clinic(client, tmp_path)


@pytest.fixture
def player(clinic):
    return clinic.player("P-01")


def facing(view):
    return next(question for question in view["questions"] if question["key"] == "facing")


def test_the_report_has_the_sway_and_what_was_assumed_and_the_workspace_no_name(clinic, player):
    visit, before = clinic.visit(player, "board"), clinic.stored()
    question = facing(clinic.read(plate()))
    assert clinic.stored() == before
    clinic.add(visit, plate())
    assumed = next(answer["label"] for answer in question["answers"] if answer["reply"] == question["reply"])
    report = clinic.words(f"{visit}/report")
    assert f"Assumed: {assumed}" in report
    assert re.search(r"1 12 12\.[01] \d+ 7\.1 3\.5", report)
    assert "clone" not in report.replace("bclone", "")
    assert not any(NAME.encode() in content for content in clinic.stored().values())
    (trace,) = bclone.load(next(clinic.root.glob("players/*/*/imported")))
    assert bclone.sway(trace)["rms_x_mm"] == pytest.approx(clinic.files(visit)[0]["stands"][0]["rms_x_mm"])
    shown = clinic.call("GET", visit)
    assert (shown["centre_mm"], shown["tilt_scale_mm"], shown["standing"], shown["reach_mm"]) == (None, None, {}, {})


def test_an_answer_is_kept_for_its_kind_only_and_can_be_changed_and_undone(clinic, player):
    visit, question = clinic.visit(player), facing(clinic.read(plate()))
    first, second = [each["reply"] for each in question["answers"] if each["reply"] != question["reply"]][:2]
    clinic.add(visit, plate(7))
    assert facing(clinic.read(plate(8)))["by"] == "assumed"
    clinic.add(visit, plate(), facing=first)
    assert [facing(clinic.read(plate(8)))[key] for key in ("by", "reply")] == ["kept", first]
    assert facing(clinic.read(plate(header="t (s),Ax (mm),Ay (mm),Fz (N)")))["by"] == "assumed"
    before = clinic.stored()
    changed = clinic.add(visit, plate(), facing=second)
    assert (len(clinic.files(visit)), facing(clinic.read(plate(8)))["reply"]) == (2, second)
    clinic.undo(changed)
    assert clinic.stored() == before
    (clinic.root / "import-answers.json").write_text("{", encoding="utf-8")
    assert facing(clinic.read(plate(8), facing="--level x"))["by"] == "assumed"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 9, "binary"),
        ("day,steps\n1,200\n2,300\n3,250\n", "centre of pressure"),
        (plate(seconds=1), "2 seconds"),
        ("# player: simulated\n" + plate(), "simulated"),
    ],
    ids=["empty", "binary", "another table", "a footfall", "simulated"],
)
def test_a_wrong_file_is_refused_in_plain_words_and_leaves_nothing(clinic, player, content, words):
    _, _, _, visit = clinic.visit(player).split("/")
    before, problem = clinic.stored(), clinic.read(content)["problem"]
    assert words in problem
    assert "--" not in problem
    assert ".drafts" not in problem
    added = clinic.client.post("/api/sway-file/add", content=content, params={"player": player, "visit": visit})
    assert (added.status_code, clinic.stored()) == (400, before)


def answer_to(view, key, label):
    (question,) = (each for each in view["questions"] if each["key"] == key)
    return {key: next(each["reply"] for each in question["answers"] if each["label"].startswith(label))}


def test_a_question_has_a_way_out_and_grams_are_not_kept(clinic, player):
    counts = "time,TL,TR,BL,BR\n" + "".join(f"{n / 50},{8564 + n},5461,4962,6700\n" for n in range(300))
    view = clinic.read(counts)
    assert "Export the log in kg" in clinic.read(counts, **answer_to(view, "load", "No"))["problem"]
    clinic.add(clinic.visit(player), counts, **answer_to(view, "load", "They are grams"))
    assert "stands" not in clinic.read(counts)
    no_clock = plate(header="a,COPx (mm),COPy (mm),Fz (N)")
    assert "stands" not in clinic.read(no_clock, **answer_to(clinic.read(no_clock), "rate", "None of these"))


def test_two_feet_on_plates_that_may_lie_anywhere_are_asked_about(clinic):
    lines = (
        f"{t},{350 - 40 * np.sin(t)},0,{np.cos(t)},{350 + 40 * np.sin(t)},0,{np.cos(t)}" for t in np.arange(630) / 50
    )
    feet = "\n".join(["time" + ",Fz (N),COPx (mm),COPy (mm)" * 2, *lines])
    view = clinic.read(feet)
    assert "stands" not in view
    (stand,) = clinic.read(feet, **answer_to(view, "spacing", "400 mm to the right"))["stands"]
    assert stand["rms_x_mm"] == pytest.approx(200 * 80 / 700 / 2**0.5, rel=0.01)
    assert len(clinic.read(feet, **answer_to(view, "plate", "Each plate"))["stands"]) == 2


def test_a_file_belongs_to_one_visit_and_each_correction_is_undone_exactly(clinic, player):
    wrong, right = clinic.visit(player), clinic.visit(other := clinic.player("P-02"), "keyboard")
    clinic.add(wrong, text := plate(seconds=30, off=(10, 15)))
    (file,) = clinic.files(wrong)
    assert [round(stand["seconds"]) for stand in file["stands"]] == [10, 15]
    assert clinic.read(text)["held"]["code"] == "P-01"
    path = f"{wrong}/imported/{file['id']}"
    clinic.call("PUT", f"{path}/1", json={"task": "left out"})
    assert "left out by hand: 1 of 2" in clinic.words(f"{wrong}/report")
    assert clinic.client.delete(f"/api/{wrong}").status_code == 400
    before, target = clinic.stored(), {"to": other, "to_visit": right.rpartition("/")[2]}
    for correct, moved in (
        (lambda: clinic.add(right, text), ["left out"]),
        (lambda: clinic.call("POST", f"{path}/move", json=target), ["left out"]),
        (lambda: clinic.call("DELETE", path), []),
    ):
        answer = correct()
        assert (clinic.files(wrong), [each["stands"][0]["task"] for each in clinic.files(right)]) == ([], moved)
        clinic.undo(answer)
        assert clinic.stored() == before


def test_progress_lists_each_kind_apart_and_survives_export_and_restore(clinic, player):
    clinic.add(clinic.visit(player, date="2024-05-01"), plate(10))
    clinic.add(clinic.visit(player, date="2024-03-01"), plate(20, seconds=20))
    clinic.add(clinic.visit(player, date="2024-04-01"), plate(header="t (s),Ax (mm),Ay (mm),Fz (N)"))
    progress = clinic.words(f"players/{player}/progress")
    tables = [re.findall(r"2024-\d\d", table) for table in progress.split("Length, s")[1:]]
    assert tables == [["2024-03", "2024-05"], ["2024-04"]]
    assert "differ in length" in progress
    assert "followed by itself" in progress
    before, packed = clinic.stored(), clinic.client.get(f"/api/players/{player}/export").content
    clinic.call("DELETE", f"players/{player}")
    restored = clinic.call("POST", "restore", content=packed)["id"]
    assert {Path(str(file).replace(restored, player)): content for file, content in clinic.stored().items()} == before


def test_a_visit_of_files_is_not_played_in_nor_dated_ahead(clinic, player):
    answer = clinic.client.post(f"/api/{clinic.visit(player)}/training", json={})
    assert "only holds imported files" in answer.json()["detail"]
    with pytest.raises(AssertionError, match="still to come"):
        clinic.visit(player, date="2999-01-01")


def test_a_damaged_import_is_named_and_mended_by_importing_again(clinic, player):
    clinic.add(visit := clinic.visit(player), plate())
    next(clinic.root.glob("players/*/*/imported/*.csv")).write_bytes(b"")
    assert clinic.files(visit)[0]["stands"][0]["points"] == []
    next(clinic.root.glob("players/*/*/imported/*.json")).write_bytes(b"{")
    assert "An imported file" in clinic.call("GET", "players")[0]["problems"][0]
    clinic.call("POST", f"{visit}/set-aside", json={"file": clinic.call("GET", visit)["damaged"][0]["file"]})
    clinic.add(visit, plate())
    assert clinic.files(visit)[0]["stands"][0]["points"]
    assert not clinic.call("GET", visit)["damaged"]
