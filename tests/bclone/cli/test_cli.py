import shutil
from pathlib import Path

import pytest
from PIL import Image

from bclone.cli.output import print_table

FORMATS = Path(__file__).parents[2] / "formats"
HEAD = "# level: maze-1\nt,x,y\n"
GOOD = HEAD + "0,-0.58,0.58\n1,-0.4,0.58\n2,-0.1,0.58\n"


def test_the_demo(cli):
    result = cli("demo", "--out", "out", "--json").json
    assert result["error"] < 0.004
    with Image.open("out/side-by-side.gif") as animation:
        assert animation.n_frames > 20
    assert all(Path(file).stat().st_size for file in result["files"])


def test_the_documented_json_keys(cli):
    assert len(cli("levels", "--json").json["levels"]) == 12
    described = cli("params", "--agent", "cascade", "--json").json["parameters"]["tilt_p"]
    assert {"kind", "low", "high", "default", "unit", "meaning"} <= set(described)
    way = cli("route", "maze-1", "--plain", "--start", "1,1", "--goal", "3,2", "--plot", "way.png", "--json").json
    assert (way["cells"][0], way["cells"][-1], way["length"]) == ([1, 1], [3, 2], pytest.approx(1 + 2**0.5))
    played = cli("simulate", "maze-2", "--agent", "cascade", "--runs", 2, "--out", "runs", "--json").json
    assert (played["runs"], played["wins"], len(played["files"])) == (2, 2, 2)
    assert cli("compare", *played["files"], "--json").json == {"distance": 0}
    fitted = cli("fit", "runs", "--agent", "cascade", "--budget", 50, "--out", "p.json", "--json").json
    assert fitted["evaluations"] <= 50
    assert all(Path(name).exists() for name in ("way.png", "p-paths.png", "p-curve.png"))
    assert cli("evaluate", "p.json", "runs", "--json").json["error"] == fitted["error"]


@pytest.mark.parametrize(
    "command",
    [
        "levels",
        "params",
        "route maze-1",
        "simulate",
        "compare a.csv a.csv",
        "evaluate cascade a.csv",
        "experiment",
        "fit a.csv --budget 30 --out p.json",
    ],
)
def test_output_for_people_ends_with_a_next_step(cli, command):
    Path("a.csv").write_text(GOOD)
    result = cli(*command.split())
    assert result.code == 0
    assert "Next" in "".join(result.out.splitlines()[-2:])


def test_a_run_replays_after_its_level_file_is_gone(cli):
    Path("mine.toml").write_text('rim = true\ngrid = """\nS....\n##...\nG....\n"""\n[physics]\ndamping = 1.25\n')
    cli("simulate", "mine.toml", "--agent", "cascade", "--out", "runs")
    Path("mine.toml").unlink()
    assert cli("evaluate", "cascade", "runs", "--json").json["error"] < 1e-12


def test_a_profile_holds_no_file_name_or_path(cli, tmp_path):
    Path("Surname.csv").write_text(GOOD)
    cli("fit", tmp_path / "Surname.csv", "--budget", 30, "--out", tmp_path / "p.json")
    text = Path("p.json").read_text()
    assert "Surname" not in text
    assert tmp_path.name not in text


def test_files_of_every_released_format_still_open(cli):
    shutil.copytree(FORMATS, "old")
    assert cli("simulate", "old/level-1.toml", "--agent", "old/profile-1.json", "--json").json["wins"] == 1
    assert cli("evaluate", "old/profile-1.json", "old/trace-1.csv", "--json").json["error"] < 1e-3


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        ("", "", "empty"),
        ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "", "binary"),
        (HEAD + "0,0,0\n", "", "two rows"),
        (HEAD + "0,nan,nan\n1,nan,nan\n", "", "NaN"),
        (HEAD + "0,0,0\n1,500,0\n", "", "off the board"),
        (HEAD + "0,0.7,-0.7\n1,0.6,-0.7\n", "", "begins in the goal"),
        (HEAD + "0,0,0\n1,abc,0\n", "", "line 4"),
        (HEAD + "0,0,0\n20000,0.1,0\n", "", "in seconds"),
        ("# format: 99\n" + GOOD, "", "newer"),
        ("# rules: 99\n" + GOOD, "", "newer"),
        ("# domain: balanse\n" + GOOD, "", "Did you mean 'balance'"),
        (GOOD.replace("maze-1", "maze1"), "", "Did you mean 'maze-1'"),
        (GOOD.replace("# level: maze-1\n", ""), "", "--level"),
        (GOOD, "--level closed.txt", "no way"),
        (GOOD, "--agent cascade --set tilt_pp=1", "Did you mean 'tilt_p'"),
        (GOOD, "--agent cascade --set tilt_p=-1", "out of bounds"),
        (GOOD, "--agent cascade --set tilt_p=nan", "out of bounds"),
        (GOOD, "--free wals", "Did you mean 'walls'"),
        (GOOD, "--optimizer cmaa", "Did you mean 'cma'"),
        (GOOD, "--distance cosin", "Did you mean 'cosine'"),
        (GOOD, "--signal tilt", "tilt_x"),
        (GOOD, "--stop soon", "stopping rule"),
        (GOOD, "--budget 0", "budget"),
        (GOOD, "--workers 0", "workers"),
        (GOOD, "--agent closed.txt", "JSON"),
        (GOOD, "--out run.csv", "not a profile"),
    ],
)
def test_bad_input_exits_2_names_the_cause_and_writes_nothing(cli, tmp_path, content, arguments, cause):
    Path("run.csv").write_bytes(content.encode("latin-1"))
    Path("closed.txt").write_text("S#G")
    result = cli("fit", "run.csv", "--out", "new/p.json", *arguments.split())
    assert (result.code, result.out) == (2, "")
    assert cause in result.err
    assert {path.name for path in tmp_path.iterdir()} == {"run.csv", "closed.txt"}
    assert Path("run.csv").read_bytes() == content.encode("latin-1")


def test_a_wide_table_breaks_no_number(capsys):
    numbers = [f"{n}00,{n}00" for n in range(100, 130)]
    print_table(["name", "seed", *(f"column {n}" for n in range(30))], [["destroy→create", 7, *numbers]], keys=2)
    lines = capsys.readouterr().out.splitlines()
    assert max(map(len, lines)) <= 140
    printed = [word for line in lines if line.split()[:2] == ["destroy→create", "7"] for word in line.split()[2:]]
    assert printed == numbers
