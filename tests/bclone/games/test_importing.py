import csv
import re
from pathlib import Path

import numpy as np
import pytest

import bclone

COLUMNS = ["t", "x", "y", "tilt_x", "tilt_y"]
BOARD = "t,tl,tr,bl,br\n" + "".join(f"{n / 25},{20 + n % 3},20,{18 + n % 5},19\n" for n in range(300))


@pytest.fixture(scope="module")
def run():
    return bclone.simulate("maze-5", "human")[0]


def write(name, columns):
    Path(name).parent.mkdir(exist_ok=True)
    np.savetxt(name, np.column_stack(list(columns.values())), "%.9g", ",", header=",".join(columns), comments="")


def unity_log(run):
    """y up, 10 units a metre, the board at (3, 1, -2), and Euler angles that wrap."""
    position = {"ball.x": 10 * run["x"] + 3, "ball.y": 1 + 0 * run.t, "ball.z": 10 * run["y"] - 2}
    return {
        "Time": run.t,
        **position,
        "rot_x": 15 * run["tilt_y"] % 360,
        "rot_y": 0 * run.t,
        "rot_z": -15 * run["tilt_x"] % 360,
    }


def test_a_unity_log_imports_to_the_original_and_its_settings_serve_a_folder(cli, run):
    for name in ("logs/a.csv", "logs/b.csv"):
        write(name, unity_log(run))
    assert "--axes x,z" in cli("import", "logs/a.csv", "--out", "one").err
    options = "--level", "maze-5", "--axes", "x,z", "--origin", "3,1,-2", "--scale", 0.1
    assert (
        cli("import", "logs/a.csv", *options, "--save-settings", "unity.toml", "--out", "one", "--json").json[
            "warnings"
        ]
        == []
    )
    files = cli("import", "logs", "--settings", "unity.toml", "--out", "all", "--json").json["files"]
    assert len(files) == 2
    for trace in bclone.load(["one", *files]):
        assert trace.stack(COLUMNS) == pytest.approx(run.stack(COLUMNS), abs=1e-6)
        assert trace.meta["level"] == "maze-5"


def test_a_godot_log_in_radians(cli, run):
    angles = {"rotation_x (rad)": -np.radians(15 * run["tilt_y"]), "rotation_z (rad)": -np.radians(15 * run["tilt_x"])}
    write("godot.csv", {"msec": 1000 * run.t, "x": run["x"], "z": -run["y"], **angles})
    cli("import", "godot.csv", "--level", "maze-5", "--axes", "x,-z", "--out", "runs")
    assert bclone.load("runs")[0].stack(COLUMNS) == pytest.approx(run.stack(COLUMNS), abs=1e-6)


@pytest.mark.parametrize(
    "change",
    [
        lambda x, y: (-x, y),
        lambda x, y: (y, x),
        lambda x, y: (100 * x, 100 * y),
        lambda x, y: (7 * x + 7, 7 - 7 * y),
        lambda x, y: (x / 10, y / 10),
    ],
)
def test_a_misplaced_run_is_placed_and_the_options_are_named(cli, run, change):
    write("log.csv", dict(zip("txy", (run.t, *change(run["x"], run["y"])), strict=True)))
    (warning,) = cli("inspect", "log.csv", "--level", "maze-5", "--json").json["warnings"]
    options = re.findall(r"--\w+=\S+", warning)
    assert cli("import", "log.csv", "--level", "maze-5", *options, "--out", "runs", "--json").json["warnings"] == []
    cli("import", "log.csv", "--level", "maze-5", "--out", "runs")
    for imported in bclone.load("runs"):
        assert imported.stack("xy") == pytest.approx(run.stack("xy"), abs=1e-4)


@pytest.mark.parametrize(("order", "sign", "hint"), [("xy", -1, "against the tilt along x"), ("yx", 1, "Swap them")])
def test_a_wrong_tilt_is_noticed(cli, run, order, sign, hint):
    tilts = {"tilt_x": sign * run[f"tilt_{order[0]}"], "tilt_y": run[f"tilt_{order[1]}"]}
    write("log.csv", {name: run[name] for name in "txy"} | tilts)
    assert hint in cli("evaluate", "human", "log.csv", "--level", "maze-5").err


def test_a_board_log_gives_sway_and_no_clone(cli):
    Path("board.csv").write_text(BOARD)
    assert re.search("lean but no ball.*bclone sway.*record", cli("fit", "board.csv", "--out", "p.json").err)
    (direct,) = cli("sway", "board.csv", "--plot", "sway.png", "--json").json["recordings"]
    cli("import", "board.csv", "--out", "runs")
    assert cli("sway", "runs", "--json").json["recordings"] == [direct | {"file": "run-001.csv"}]
    assert "sparc" in cli("sway", "board.csv", "--from", 1, "--to", 3, "--smoothness").out
    assert "tl" in cli("inspect", "board.csv", "--plot", "read.png").out
    assert all(Path(name).exists() for name in ("sway.png", "read.png"))
    assert "left alone" in cli("sway", "board.csv", "--csv", "board.csv").err


@pytest.mark.parametrize("bad", ["not a table", BOARD])
def test_one_bad_file_is_named_and_can_be_skipped(cli, run, bad):
    bclone.save(run, "runs")
    Path("runs/odd one.csv").write_text(bad)
    refused, skipped = (cli("evaluate", "human", "runs", *more) for more in ((), ["--skip-bad"]))
    assert (refused.code, skipped.code) == (2, 0)
    assert re.search("odd one.csv.*--skip-bad", refused.err)
    assert "odd one.csv" in skipped.err


def test_users_text_stays_text(cli):
    words = "=1+1,=cmd();@SUM(1) [bold]x[/bold]"
    Path("=HYPERLINK(1).csv").write_text(f"{' ' * 5000}\n# player: {words}\n" + BOARD.replace("t,tl", "t [red],tl"))
    cli("sway", "=HYPERLINK(1).csv", "--csv", "measures.csv")
    cli("import", "=HYPERLINK(1).csv", "--out", "runs")
    assert bclone.load("runs")[0].meta["player"] == words
    for name in ("measures.csv", "runs/run-001.csv"):
        for separator in ",;":
            rows = csv.reader(Path(name).read_text(encoding="utf-8").splitlines(), delimiter=separator)
            assert not any(cell.strip().startswith(("=", "@", "+")) for row in rows for cell in row)
    assert "t [red]" in cli("inspect", "=HYPERLINK(1).csv").out
    Path("escape.csv").write_text(" " * 5000 + "\nt,x,y\n0,0,0\n1,0,0\n2,\x1b[31m,0\n")
    assert "'?[31m'" in cli("inspect", "escape.csv").err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_levels_and_profiles_are_as_forgiving(cli, encoding):
    Path("level.toml").write_bytes(
        'name = "Café"\r\nrim = true\r\ngrid = """\r\nS..\r\n..G\r\n"""\r\n'.encode(encoding)
    )
    Path("p.json").write_bytes(
        '{"domain": "balance",\r"agent": "cascade", "player": "é", "params": {}}'.encode(encoding)
    )
    assert cli("simulate", "level.toml", "--agent", "p.json", "--json").json["wins"] == 1


def test_load_takes_the_level_and_its_tilt_from_the_settings_as_inspect_does(tmp_path):
    (run,) = bclone.simulate("maze-2", "steady")
    degrees = bclone.load_level("maze-2").physics.max_tilt
    rows = np.column_stack([run.t, run["x"], run["y"], run["tilt_x"] * degrees, run["tilt_y"] * degrees])
    np.savetxt(tmp_path / "log.csv", rows, delimiter=",", header="t,x,y,tilt_x (deg),tilt_y (deg)", comments="")
    settings = bclone.ImportSettings(level="maze-2")
    (loaded,) = bclone.load(tmp_path / "log.csv", settings)
    assert loaded.meta == bclone.inspect(tmp_path / "log.csv", settings).recordings[0].meta == {"level": "maze-2"}
    assert loaded["tilt_x"] == pytest.approx(run["tilt_x"], abs=1e-9)
