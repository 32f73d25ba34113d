import subprocess
import sys
import time

import numpy as np
import pytest

import bclone
from bclone.games.balance.domain import Balance

QUICK = {"agent": "published-start", "free": "tilt,balance", "settings": bclone.Settings(budget=1500)}


@pytest.mark.parametrize("settings", [{}, {"distance": "cosine"}, {"optimizer": "ga"}, {"signal": "tilt"}])
def test_the_published_task(settings):
    profile = bclone.fit(bclone.simulate("maze-1", "cascade"), **QUICK | {"settings": bclone.Settings(**settings)})
    assert profile.error < (0.2 * profile.checks.start_error if settings else 0.004)
    assert profile.checks.engine_gap < 1e-6


def test_twelve_parameters_from_several_levels_predict_another():
    hidden = {"tilt_p": 9, "tilt_d": 4, "balance_p": 30, "use_walls": True, "leaning_angle": 25, "use_diagonals": False}
    *seen, unseen = (bclone.simulate(f"maze-{n}", "cascade", hidden)[0] for n in (2, 6, 7, 3))
    profile = bclone.fit(seen, agent="cascade", free="tilt,balance,walls,route")
    assert (profile.params["use_walls"], profile.params["use_diagonals"]) == (True, False)
    assert bclone.evaluate(profile, unseen).error < 0.04


@pytest.mark.parametrize("columns", [("x", "y"), ("x", "y", "tilt_x", "tilt_y")])
@pytest.mark.parametrize("rate", [5, 30, 120])
@pytest.mark.slow
def test_any_rate_with_or_without_tilt(scripted_run, columns, rate):
    times = np.cumsum(np.random.default_rng(0).uniform(0.7, 1.3, int(scripted_run.seconds * rate))) / rate
    times = np.insert(times, 0, 0)
    values = {name: np.interp(times, scripted_run.t, scripted_run[name]) for name in columns}
    profile = bclone.fit(bclone.Trace(times + 100, values), level="maze-1", **QUICK | {"settings": None})
    assert bclone.evaluate(profile, scripted_run).error < 0.04


def test_set_fixes_the_others_and_starts_the_free(scripted_run):
    given = {"tilt_p": 2, "tilt_d": 2}
    first = bclone.fit(scripted_run, agent="cascade", free="tilt_p", params=given, settings=bclone.Settings(budget=1))
    final = bclone.fit(scripted_run, agent="cascade", free="tilt_p", params=given)
    assert (first.params["tilt_p"], first.evaluations) == (2, 1)
    assert (final.params["tilt_p"], final.params["tilt_d"]) == (pytest.approx(8, abs=0.01), 2)


def test_what_the_runs_never_used_goes_to_its_default(scripted_run):
    profile = bclone.fit(scripted_run, agent="cascade", free="tilt,holes", params={"hole_value": 17})
    assert profile.params["hole_value"] == 5


def test_the_fitter_never_sees_the_teacher(scripted_run):
    class Watched(Balance):
        def objective(self, agent, recordings, fitness, seed):
            seen.update(key for recording in recordings for key in recording.meta)
            return super().objective(agent, recordings, fitness, seed)

    seen = set()
    bclone.fit(scripted_run, domain=Watched(), **QUICK)
    assert set(scripted_run.meta) - seen == {"teacher_agent", "teacher_params", "teacher_seed"}


def test_workers_change_nothing_and_seeds_do(scripted_run):
    one, two, other = (bclone.fit(scripted_run, workers=w, seed=s, **QUICK) for w, s in ((1, 0), (2, 0), (2, 1)))
    assert one == two
    assert one.params != other.params


def test_a_stopping_rule_ends_the_fit(scripted_run):
    profile = bclone.fit(scripted_run, **QUICK | {"settings": bclone.Settings(stop=["target=0.04"])})
    assert profile.fit.stopped == "target=0.04"
    assert 1e-4 < profile.error <= 0.04


@pytest.mark.parametrize("optimizer", ["cma", "ga"])
def test_ctrl_c_keeps_the_best_and_a_resume_finishes(scripted_run, tmp_path, optimizer):
    def interrupt(doing, done):
        if done > 0.3:
            raise KeyboardInterrupt

    task = QUICK | {"settings": bclone.Settings(optimizer, budget=1500), "checkpoint": tmp_path / "saved"}
    partial = bclone.fit(scripted_run, on_progress=interrupt, **task)
    assert partial.fit.stopped == "interrupted"
    assert partial.error < partial.checks.start_error
    with pytest.raises(bclone.InputError, match="other recordings or settings"):
        bclone.fit(scripted_run, resume=True, seed=1, **task)
    with task["checkpoint"].open("a") as stream:
        stream.write("[123, 0.5, [0.1")
    assert bclone.fit(scripted_run, resume=True, **task) == bclone.fit(scripted_run, **task)
    assert not task["checkpoint"].exists()


@pytest.mark.slow
def test_a_killed_fit_resumes_to_the_same_profile(cli, scripted_run, tmp_path):
    bclone.save(scripted_run, "runs")
    command = ["fit", "runs", "--agent", "cascade", "--optimizer", "ga", "--budget", "8000", "--out"]
    checkpoint = tmp_path / "killed.json.checkpoint"
    with subprocess.Popen([sys.executable, "-m", "bclone", *command, "killed.json"]) as process:
        while process.poll() is None and not (checkpoint.exists() and checkpoint.stat().st_size > 5000):
            time.sleep(0.005)
        process.kill()
    assert not (tmp_path / "killed.json").exists()
    assert cli(*command, "killed.json", "--resume").code == cli(*command, "whole.json").code == 0
    assert (tmp_path / "killed.json").read_bytes() == (tmp_path / "whole.json").read_bytes()
