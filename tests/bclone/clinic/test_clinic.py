import csv
import io
import re
import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import bclone
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.stance import board_log
from bclone.clinic.progress.visit_measures import measures_of
from bclone.clinic.records.archive import export_player, restore_player
from bclone.clinic.records.moving import move_run, move_visit
from bclone.clinic.records.player_folder import PlayerRecord
from bclone.clinic.records.training import Training
from bclone.clinic.records.visit import Visit, VisitRecord
from bclone.clinic.records.workspace import Workspace
from bclone.clinic.reports.caseload import overview
from bclone.clinic.reports.spreadsheet import caseload_csv

STORED = Path(__file__).parents[2] / "formats/workspace-1"
BOARD = Conditions(device="board", tilt_scale_mm=(100, 50), centre_mm=(10, 0))


@pytest.fixture
def workspace(tmp_path):
    return Workspace(shutil.copytree(STORED, tmp_path / "Clínica del Sur"))


def exported(workspace, player):
    export_player(workspace, player, packed := io.BytesIO())
    return packed


def contents(folder):
    """A profile that is written again has today's keys, so it counts by what it holds."""
    return {
        file.relative_to(folder): bclone.load_profile(file).model_dump()
        if file.name == "clone.json"
        else file.read_bytes()
        for file in folder.rglob("*")
        if file.is_file()
    }


def clone(undetermined=(), spread=0.01, **params):
    intervals = {name: (value - spread, value + spread) for name, value in params.items()}
    fitted = {"params": params, "free": list(params), "intervals": intervals, "undetermined": list(undetermined)}
    return bclone.Profile(domain="balance", agent="human", **fitted)


def reach_visit(left, others=80, conditions=BOARD):
    leans = {"left": [left], "right": [others], "forward": [others], "back": [others]}
    return Visit(VisitRecord(conditions=conditions, leans_mm=leans), None)


def test_a_workspace_of_format_1_opens_whole(workspace):
    (player,) = workspace.players()
    (visit,) = player.history().visits.values()
    assert (player.record.code, visit.clone.agent, visit.record.conditions.device) == ("P-01", "human", "board")
    assert measures_of(visit)["reach_left"].value == pytest.approx(48, rel=0.1)
    assert "bl_kg" in bclone.load(player.visits()[0].path / "runs")[0].columns
    (workspace.root / "workspace.json").write_text('{"format": 3}')
    with pytest.raises(bclone.InputError, match="newer"):
        Workspace(workspace.root)


def test_a_training_session_of_format_1_goes_on(workspace):
    visit = workspace.players()[0].visits()[0]
    shutil.copy(STORED.parent / "training-1.json", visit.path / "training.json")
    training = Training(visit)
    assert (training.seconds_left, training.next_step(None).level.name[:17]) == (300, "training-12-left-")
    assert training.record.adopted.tilt_scale_mm == (113, 75)


@pytest.mark.parametrize("code", ["CON", "nul.txt", "../../x", "a:b*?", "Zoë 李", "=1+1", ".", "x" * 40])
def test_any_code_stays_text(workspace, code):
    player = workspace.add_player(PlayerRecord(code=code))
    player.start_visit(VisitRecord(conditions=BOARD, notes="@SUM(1)\n-2"))
    assert player.path.parent == workspace.root / "players"
    assert re.fullmatch("[0-9a-f]{12}", player.path.name)
    assert player.record.code == code
    cells = [cell for row in csv.reader(io.StringIO(caseload_csv(workspace))) for cell in row]
    assert code in {cell.lstrip("'") for cell in cells}
    assert not any(cell.startswith(("=", "@")) for cell in cells)
    with pytest.raises(bclone.InputError, match="already"):
        workspace.add_player(PlayerRecord(code=code.upper()))


def test_marking_and_moving_outdate_the_clone(workspace):
    (player,), other = workspace.players(), workspace.add_player(PlayerRecord(code="P-02"))
    (visit,) = player.visits()
    run = visit.files()[0].stem
    visit.mark(run, "practice")
    assert visit.clone is None
    visit.mark(run, "runs")
    record, moved_clone, *_ = (moved := move_visit(visit, other)).load()
    assert (record.conditions.affected_side, moved_clone.player) == ("not noted", "P-02")
    home, name = move_run(moved, run, player)
    assert (moved.clone, home.run(name).meta["player"]) == (None, "P-01")


def test_the_scale_carries_over_and_a_new_one_sets_earlier_runs_aside(workspace):
    (player,) = workspace.players()
    (visit,) = player.visits()
    later = player.start_visit(VisitRecord(conditions=Conditions(device="board")))
    assert later.record.conditions.tilt_scale_mm == visit.record.conditions.tilt_scale_mm
    visit.save(visit.record.with_conditions(tilt_scale_mm=(50, 50)))
    assert visit.files("left-out") == visit.files() != []
    with pytest.raises(bclone.InputError, match="another tilt scale"):
        visit.mark(visit.files()[0].stem, "runs")


def test_export_delete_restore(workspace):
    (player,) = workspace.players()
    player.visits()[0].files()[0].write_bytes(bytes(99))  # A damaged run must not cost the others.
    packed, before = exported(workspace, player), contents(player.path)
    with pytest.raises(bclone.InputError, match="already"):
        restore_player(workspace, packed)
    workspace.delete(player.path)
    assert list(contents(workspace.root)) == [Path("workspace.json")]
    assert contents(restore_player(workspace, packed).path) == before


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("../outside.csv", "x", "did not write"),
        ("/outside/visit.json", "x", "did not write"),
        ("v\\..\\..\\x/visit.json", "x", "did not write"),
        ("v/runs/NUL.csv", "x", "did not write"),
        ("PLAYER.json", "{}", "same name"),
    ],
)
def test_a_bad_export_restores_nothing(workspace, tmp_path, name, content, cause):
    packed = exported(workspace, workspace.players()[0])
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr(name, content)
    workspace.delete(workspace.players()[0].path)
    before = contents(tmp_path)
    with pytest.raises(bclone.InputError, match=cause):
        restore_player(workspace, packed)
    with pytest.raises(bclone.InputError, match="not a whole ZIP"):
        restore_player(workspace, io.BytesIO(packed.getvalue()[:-30]))
    assert contents(tmp_path) == before


def test_an_export_that_the_disk_has_no_room_for_is_refused(workspace, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(bclone.InputError, match="the disk has less"):
        restore_player(workspace, exported(workspace, workspace.players()[0]))


def test_a_damaged_file_hides_nothing_else(workspace):
    (player,) = workspace.players()
    (player.visits()[0].path / "clone.json").write_text("{")
    assert (overview(player)["visits"], len(overview(player)["problems"])) == (1, 1)


def test_standing_again_keeps_the_reach_and_the_runs_and_a_past_visit_is_closed(workspace):
    (player,) = workspace.players()
    (visit,), shifted = player.visits(), board_log(np.arange(400) / 50, np.tile([10.0, 10, 25, 25], (400, 1)), {})
    reach = visit.record.reach_mm
    visit.save(visit.record.after_standing(shifted))
    assert (visit.record.reach_mm, len(visit.files("runs"))) == (reach, 2)
    assert visit.record.conditions.centre_mm == (-92.8, 0)
    with pytest.raises(bclone.InputError, match="earlier day"):
        player.check_open(visit)


def test_a_gap_in_a_measurement_is_never_bridged():
    with pytest.raises(bclone.InputError, match="went silent"):
        board_log(np.r_[0:4:0.02, 5:9:0.02], np.full((400, 4), 15.0), {})


def test_measures_are_in_mm_whatever_the_scale_and_centre():
    fitted = clone(["noise"], bias_x=0.1, reach_back=0.6, noise=0.1)
    fitted = fitted.model_copy(update={"conditions": {"centre_mm": "10.0 0.0"}})
    values = measures_of(Visit(VisitRecord(conditions=BOARD), fitted))
    assert {key: value.value for key, value in values.items()} == {"bias_x": 20, "play_reach_back": 30}
