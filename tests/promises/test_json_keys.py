"""With `--json`, each command gives the keys that the release's docs/commands.md shows."""

import shutil
import tomllib
from pathlib import Path
from unittest.mock import patch

import pytest

HERE = Path(__file__).parent
STORED = HERE.parent / "formats/release-0.1.0"
PROFILE = (
    "domain rules agent params player simulated conditions free error evaluations intervals undetermined doubts "
    "combinations findings model_checks verdict reading weaker_sides warnings drift experience calibrated "
    "models checks fit"
)
PREVIEW = "win_rate win_interval median_seconds demand warnings"
DESIGN = f"file shortfall {PREVIEW}"
TWO_RUNS = "human/runs/run-003.csv human/runs/run-004.csv"

QUICK = {
    "studio --workspace new --port 0 --no-browser": "url tablet_url workspace",
    "studio --workspace new --shortcut": "file",
    "levels": "levels",
    "params": "parameters presets",
    "route maze-1": "cells waypoints length",
    "simulate maze-1": "runs wins steps files",
    "fit tracking/runs --free gain --budget 10 --out clone.json": f"{PROFILE} files",
    "fit-many tracking/runs --free gain --workers 1 --out clones": "files failed skipped",
    f"compare {TWO_RUNS}": "distance",
    f"evaluate hasty {TWO_RUNS} --against steady": (
        "error score scores log_loss default_error default_score difference difference_interval"
    ),
    f"check hasty {TWO_RUNS}": "grade text model_checks warnings",
    "report tracking/clone.json --out report.html": "file",
    "preview hasty hurried.toml --runs 4": f"{PREVIEW} table",
    "preview scripted quest-map-1.txt --domain quest --runs 2": "win_rate win_interval median_length tallies",
    "audience hasty steady hurried.toml --runs 4": "win_rate spread members shut_out trouble suggestions",
    "coach none --out next.toml": "file win_rate difficulty skill_interval rest shortfall",
    "maze --out maze.toml": "file",
    "export maze-1 --out level.json": "file",
    "embed hasty maze-1 --language csharp --out game": "files",
    "inspect human/runs/run-001.csv": "recordings how warnings",
    "import human/runs/run-001.csv --out runs": "files sources warnings",
    "sway simulated-stand.csv --rate 25": "recordings warnings",
    "calibrate human/runs --out level.toml": "acceleration damping restitution",
    "group human/clone.json visit-1.json visit-2.json": "mean spread players differences",
    "learning six-runs --no-parameters": "learnt rows trends forecast",
    "experiment": "experiments",
    "study study/study.toml --workers 1 --out results": "rows summary tests failed resumed",
    "tune --agent cascade --free tilt --budget 10 --trials 1 --teachers 2 --workers 1 --out tuned.toml": (
        "settings before after"
    ),
}
SLOW = {
    "demo": "error unseen_error files",
    "rank six-runs --agent human --agent flexible --folds 3": "rows best measure",
    "experiment engines --quick": "rows summary",
    "design human --from hurried.toml --win-rate 0.95 --count 1 --out designed": "levels",
}


def cases(table, *marks):
    return [pytest.param(command, keys, id=command.split()[0], marks=marks) for command, keys in table.items()]


@pytest.fixture
def inputs(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    shutil.copy(HERE / "hurried.toml", tmp_path)
    shutil.copy(STORED.parent / "quest-map-1.txt", tmp_path)
    shutil.copy(STORED.parent / "release-240f011/imports/simulated-stand.csv", tmp_path)
    shutil.copytree(STORED.parent / "release-240f011/balance/runs", tmp_path / "six-runs")
    for number, clone in enumerate(STORED.parent.glob("release-*/workspace/players/*/*/clone.json"), 1):
        shutil.copy(clone, tmp_path / f"visit-{number}.json")


@pytest.mark.usefixtures("inputs")
@pytest.mark.parametrize(("command", "keys"), [*cases(QUICK), *cases(SLOW, pytest.mark.slow)])
def test_a_command_gives_its_keys(command, keys, cli):
    # The studio must not stay open, nor put its shortcut on the real desktop.
    with patch("uvicorn.Server.serve"), patch("platformdirs.PlatformDirs.user_desktop_dir", str(Path.cwd())):
        result = cli(*command.split(), "--json")
    assert result.code == 0, result.err
    assert set(keys.split()) - result.json.keys() == set()
    if command.startswith("design"):
        assert set(DESIGN.split()) - result.json["levels"][0].keys() == set()


def test_every_command_has_a_case():
    commands = tomllib.loads((HERE / "release-240f011/commands.toml").read_text(encoding="utf-8"))
    assert {command.split()[0] for command in QUICK | SLOW} == commands.keys()
