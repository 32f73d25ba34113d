"""Clones of players who are not the model, and a grade that can fail."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bclone
from bclone.core.clones.clone import Component
from bclone.core.contract.registry import get_domain
from bclone.core.play.posterior_predictive import PosteriorPredictive
from bclone.core.recordings.door import open_recordings
from bclone.core.threads import ThreadPool
from bclone.experiments.bench.players import draw_player
from bclone.experiments.damage import DAMAGES, damaged
from bclone.experiments.people import VISIT
from bclone.inference.estimators.calibration import calibrate
from bclone.inference.estimators.model_averaging import model_weights
from bclone.inference.summary.parameters import convergence_warnings

STRANGER = draw_player("optimal", 100, 0)


def visit(agent="human", number=1, **params):
    return [bclone.simulate(level, agent, params, seed=seed)[0] for seed, level in enumerate(VISIT, 6 * number)]


def failed(result):
    return {check.name for check in result.model_checks if not check.passed}


@pytest.fixture(scope="module")
def runs():
    return STRANGER.visit(VISIT, 1)


@pytest.fixture(scope="module")
def clone(runs):
    return bclone.fit(runs, settings=bclone.Settings(budget=300))


@pytest.mark.slow
def test_the_default_clone_of_a_stranger_leans_on_the_flexible_model(clone, runs):
    assert clone.models["flexible"] > 0.6
    assert sum(clone.models.values()) == pytest.approx(1)
    assert (clone.agent, clone.verdict.grade, clone.further_findings, clone.weaker_sides) == ("human", "good", [], [])
    assert "not the person" in clone.reading.text
    low, high = bclone.preview(clone, "maze-9").win_interval
    assert low < STRANGER.win_rate("maze-9", 400, 0) < high
    even = clone.model_copy(update={"models": {"human": 0.5, "flexible": 0.5}})
    assert {run.meta["teacher_agent"] for run in bclone.simulate("maze-1", even, runs=4)} == {"human", "flexible"}
    page = bclone.report(clone, runs)
    assert all(words in page for words in ("Does the clone play like the player?", "Time at a wall", "not the person"))


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_clone_is_not_graded_good(clone, runs, damage):
    assert bclone.check(damaged(clone, DAMAGES[damage]), runs).grade in ("fair", "poor")


def test_a_saved_mixture_plays_the_same_and_set_values_play_alone(clone, tmp_path):
    clone.save(tmp_path / "p.json")
    assert bclone.preview(tmp_path / "p.json", "maze-9").win_rate == bclone.preview(clone, "maze-9").win_rate
    with pytest.warns(bclone.InputWarning, match="plays alone"):
        played = bclone.simulate("maze-1", clone, {"speed": 0.2}, runs=10)
    assert {run.meta["teacher_agent"] for run in played} == {"human"}


def test_the_grade_says_how_an_agent_differs_by_the_numbers_that_decided(cli):
    bclone.save(visit(), "runs")
    true, fast = (cli("check", "human", "runs", "--set", f"speed={speed}", "--json").json for speed in (0.35, 0.6))
    pace = next(check for check in fast["model_checks"] if check["name"] == "pace")
    assert (true["grade"], fast["grade"], pace["passed"]) == ("good", "poor", False)
    assert pace["observed"] < pace["low"] < pace["high"]
    assert f"is faster ({pace['replicated']:.3g} against {pace['observed']:.3g} m/s)" in fast["text"]
    assert "DIFFERS" in cli("check", "tremor", "runs").out


@pytest.mark.slow
def test_the_true_agent_seldom_fails_a_check():
    grades = [bclone.check("human", visit(number=number)).grade for number in range(10)]
    assert grades.count("good") >= 9


def test_too_little_data_cannot_tell():
    result = bclone.check("human", visit()[:1])
    assert (result.grade, failed(result)) == ("unchecked", set())
    assert "cannot tell" in result.text


def test_a_coarse_recording_without_tilt_is_checked_on_what_it_shows():
    coarse = [bclone.Trace(run.t[::10], {axis: run[axis][::10] for axis in "xy"}, meta=run.meta) for run in visit()]
    result = bclone.check("human", coarse)
    assert result.grade == "good"
    assert not any(check.name.startswith("tilt") for check in result.model_checks)
    with pytest.raises(bclone.InputError, match="estimated from the tilt"):
        bclone.fit(coarse, agent="flexible")


def test_the_flexible_model_alone_is_estimated_without_a_search():
    truth = {"tilt_0": 0.5, "velocity_2": -0.4, "ahead_2": 0.45, "jitter": 0.06}
    found = bclone.fit(visit("flexible", **truth), agent="flexible")
    assert (found.models, found.evaluations) == ({"flexible": 1}, 0)
    others = visit("flexible", 2, **truth)
    assert (bclone.check(found, others).grade, bclone.check("flexible", others).grade) == ("good", "poor")


def test_calibration_moves_a_wrong_value_to_the_truth():
    game = get_domain()
    agent, recordings = game.agents["human"], open_recordings(visit(speed=0.45), game).prepared
    with ThreadPool(1) as threads:
        replication = PosteriorPredictive(game, recordings, np.ones(len(recordings)), threads)
        found = calibrate(Component.certain(agent, agent.space.defaults), {"speed": (0.1, 0)}, [replication], 0)
    assert found.component.draws[:, list(agent.space).index("speed")].mean() == pytest.approx(0.45, abs=0.04)


@pytest.mark.parametrize(
    ("advantages", "low", "high"),
    [([3] * 6, 0.99, 1), ([-3, -2, -3, -2, -3, 1], 0, 0.05), ([4, -4] * 3, 0.4, 0.6), ([0.1] * 6, 0.6, 0.7)],
)
def test_a_models_weight_follows_the_evidence_of_all_runs_together(advantages, low, high):
    weights = model_weights(np.array([advantages, [0.0] * 6]), np.random.default_rng(0))
    assert low <= weights[0] <= high
    assert weights.sum() == pytest.approx(1)


def test_a_warning_stays_in_the_profile_and_the_report_and_bars_findings(cli):
    weak = visit("weak-left")
    bclone.save([run.with_meta({**run.meta, "player": f"p0{7 + n % 2}"}) for n, run in enumerate(weak)], "runs")
    fitted = cli("fit", "runs", "--agent", "weak-left", "--free", "reach_left", "--out", "p.json", "--json").json
    assert "p07 and p08" in fitted["warnings"][0]
    assert (fitted["verdict"]["grade"], fitted["findings"], fitted["weaker_sides"]) == ("fair", [], [])
    cli("report", "p.json", "--out", "r.html")
    assert "p07 and p08" in Path("r.html").read_text(encoding="utf-8")


def test_a_value_on_the_end_of_its_interval_is_called_unconverged():
    agent = get_domain().agents["human"]
    model = Component.certain(agent, agent.space.defaults)
    astray, settled = (replace(model, intervals={"speed": (low, 0.4)}) for low in (0.35, 0.3))
    assert "has not converged" in next(convergence_warnings(astray, ()))
    assert not list(convergence_warnings(settled, ()))


def broken_off_at(run, seconds, **meta):
    rows, kept = run.t <= seconds, {key: value for key, value in run.meta.items() if key != "outcome"}
    return bclone.Trace(run.t[rows], {name: run[name][rows] for name in run.columns}, meta=kept | meta)


@pytest.mark.parametrize("meta", [{"outcome": "Stopped"}, {}])
def test_a_run_that_was_broken_off_is_held_against_as_much_of_the_clones(meta):
    runs = [broken_off_at(run, 4, **meta) for run in bclone.simulate("maze-3", "human", runs=4)]
    with pytest.warns(bclone.InputWarning, match="broken off"):
        result = bclone.check("human", runs)
    assert all(check.passed for check in result.model_checks)
    assert "losses" not in [check.name for check in result.model_checks]


def test_a_clone_that_is_weak_on_the_wrong_side_fails():
    runs = [bclone.simulate(f"maze-{number}", "human", {"reach_left": 0.2})[0] for number in range(1, 7)]
    assert bclone.check("human", runs, params={"reach_left": 0.2}).grade == "good"
    mirrored = bclone.check("human", runs, params={"reach_right": 0.2})
    assert "lean_x" in [check.name for check in mirrored.model_checks if not check.passed]


def test_one_fall_does_not_fail_a_player_who_sometimes_falls():
    runs = bclone.simulate("maze-9", "human", runs=120)
    won, lost = ([run for run in runs if (run.meta["outcome"] == "won") == wanted] for wanted in (True, False))
    assert 0 < len(lost) < 10
    assert next(c.passed for c in bclone.check("human", [*won[:2], lost[0]]).model_checks if c.name == "losses")


def test_a_tilt_that_is_always_zero_is_named_and_passed_over():
    runs = bclone.simulate("maze-3", "human", runs=2)
    dead = [bclone.Trace(r.t, {**r.columns, "tilt_x": 0 * r.t, "tilt_y": 0 * r.t}, meta=r.meta) for r in runs]
    with pytest.warns(bclone.InputWarning, match="always 0"), pytest.raises(bclone.InputError, match="from the tilt"):
        bclone.fit(dead, agent="flexible")


def test_a_direct_estimate_follows_the_recent_runs_and_has_no_search_to_warn_of():
    runs = [run for speed in (0.15, 0.6) for run in bclone.simulate("maze-3", "human", {"speed": speed}, runs=3)]
    quick = {"agent": "flexible", "settings": bclone.Settings(recent=1, certainty=False)}
    assert bclone.fit(runs, **quick).params == bclone.fit(runs[3:], **quick).params
    assert bclone.fit(runs[3:], agent="flexible").warnings == []
