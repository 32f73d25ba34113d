"""Every command that takes recordings treats them alike."""

from pathlib import Path

import numpy as np
import pytest

import bclone

STUDY = """
seeds = 1
budgets = [8]
[teachers.recorded]
traces = ["runs"]
[learners.human]
free = "speed"
"""
COMMANDS = {
    "fit runs --free speed --budget 8 --no-certainty --out new.json": "params",
    "fit-many runs --agent flexible --workers 1 --out clones": "grades",
    "evaluate steady runs --against hasty": "difference_interval",
    "style runs": "traits",
    "check steady runs": "model_checks",
    "rank runs --agent flexible --agent human --folds 2": "rows",
    "learning runs --by 3 --no-parameters": "rows",
    "coach steady runs --out next.toml": "skill_interval",
    "probe runs --out next.toml": "doubt",
    "calibrate runs --out physics.toml": "acceleration",
    "study study.toml --workers 1 --out results": "rows",
    "report clone.json --traces runs --out page.html": "file",
}


@pytest.fixture(scope="module")
def faulty():
    """Six runs of two players, with the tilt logged 100 ms late."""
    runs = []
    for number, run in enumerate(bclone.simulate("maze-3", "steady", runs=6)):
        late = {name: np.interp(run.t - 0.1, run.t, run[name]) for name in ("tilt_x", "tilt_y")}
        runs.append(bclone.Trace(run.t, {**run.columns, **late}, meta={**run.meta, "player": "ab"[number % 2]}))
    return runs


@pytest.mark.filterwarnings("ignore::bclone.InputWarning")
@pytest.mark.parametrize(("command", "key"), COMMANDS.items())
@pytest.mark.slow
def test_copies_a_late_tilt_and_two_players(cli, monkeypatch, tmp_path, faulty, command, key):
    results = []
    for copies in (1, 3):
        bclone.save(faulty * copies, tmp_path / str(copies) / "runs")
        monkeypatch.chdir(tmp_path / str(copies))
        Path("study.toml").write_text(STUDY)
        if command.startswith("report"):
            bclone.fit("runs", free="speed", settings=bclone.Settings(budget=8, certainty=False)).save("clone.json")
        done = cli(*command.split(), "--json")
        assert done.code == 0, done.err
        assert "The runs are of 2 players (a and b)" in done.err
        assert "ms late in runs 1, 2, 3, 4, 5 and 6. It was shifted to match." in done.err
        assert ("Copies count once, which leaves 6 of 18 runs" in done.err) == (copies > 1)
        results.append(done.json[key])
    assert results[0] == results[1]


def cut(run, seconds, outcome=None):
    kept = run.t <= seconds
    meta = {key: value for key, value in run.meta.items() if key != "outcome"}
    columns = {name: values[kept] for name, values in run.columns.items()}
    return bclone.Trace(run.t[kept], columns, meta=meta | ({"outcome": outcome} if outcome else {}))


@pytest.mark.filterwarnings("ignore::bclone.InputWarning")
def test_two_seconds_of_each_run_check_nothing():
    runs = [cut(run, 2) for run in bclone.simulate("maze-3", "human", runs=6)]
    found = bclone.check("human", runs)
    assert (found.grade, "runs 1, 2, 3, 4, 5 and 6, and the ball stops short" in found.warnings[0]) == (
        "unchecked",
        True,
    )
    assert bclone.fit(runs, agent="flexible").verdict.grade == "unchecked"


@pytest.mark.filterwarnings("ignore::bclone.InputWarning")
def test_a_fall_is_still_seen_without_an_outcome():
    fell = [run for run in bclone.simulate("maze-9", "hasty", runs=12) if run.meta["outcome"] == "fell"]
    unnoted = [cut(run, run.seconds - 0.04) for run in fell]
    assert len(fell) > 3
    assert bclone.check("hasty", unnoted).warnings == []


@pytest.mark.filterwarnings("ignore::bclone.InputWarning")
def test_a_run_that_was_broken_off_is_compared_as_far_as_it_goes():
    (run,) = bclone.simulate("maze-3", "cascade")
    half = cut(run, run.seconds / 2, "stopped")
    assert bclone.evaluate("cascade", half).error < 0.002
    assert max(bclone.compare(half, run), bclone.compare(run, half)) < 0.002
