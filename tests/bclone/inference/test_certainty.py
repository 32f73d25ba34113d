import numpy as np
import pytest

import bclone
from bclone.core.contract.registry import get_domain
from bclone.inference.estimators.blocks import Blocks
from bclone.inference.estimators.one_step_bootstrap import descend, refit
from bclone.inference.priors import BoxPrior

HIDDEN = {"speed": 0.55, "noise": 0.1, "bias_x": 0.05, "reach_left": 0.35}
FREE = "speed,noise,bias_x,reach_left,reach_right,tremor_hz,hole_value"


def visit(params, runs=3, levels=("maze-1", "maze-3"), seed=0):
    return [run for level in levels for run in bclone.simulate(level, "human", params, runs=runs, seed=seed)]


@pytest.fixture(scope="module")
def clone():
    return bclone.fit(visit(HIDDEN), free=FREE)


def test_a_noisy_player_is_recovered_noise_and_all(clone):
    assert clone.agent == "human"
    for name, truth in HIDDEN.items():
        low, high = clone.intervals[name]
        assert low - 0.02 < truth < high + 0.02
        assert high - low < 0.15
        assert clone.params[name] == pytest.approx(truth, abs=0.04)
        assert name not in clone.undetermined


def test_what_the_runs_never_showed_is_named_with_advice(clone):
    assert {"tremor_hz", "hole_value"} <= set(clone.undetermined)
    assert "never called on" in clone.doubts["hole_value"].why
    assert "holes" in clone.doubts["hole_value"].advice
    assert clone.params["hole_value"] == 5


def test_the_verdict_and_the_finding(clone):
    assert (clone.verdict.grade, clone.verdict.left_out, clone.drift) == ("good", [1, 3, 5], None)
    assert clone.verdict.score < clone.verdict.default_score
    assert clone.combinations["left_over_right"].interval[1] < 1
    assert (clone.further_findings, clone.weaker_sides) == ([], [])  # Only the measuring levels can name a side.


def test_only_the_energy_score_is_lowest_at_the_true_noise():
    game = get_domain("balance")
    agent, recordings = game.agents["human"], [game.prepare(run, None) for run in visit(HIDDEN)]
    batch = np.array([agent.space.numbers(agent.space.defaults | HIDDEN | {"noise": n}) for n in (0.02, 0.1, 0.2)])
    for distance, best in (("euclidean", 0), ("energy", 1)):
        fitness = bclone.Fitness({"ball": 1, "tilt": 0.2}, distance, window=0.5, samples=8)
        assert game.objective(agent, recordings, fitness, 0).score(batch).mean(axis=1).argmin() == best


def test_a_clone_that_cannot_match_is_called_poor():
    verdict = bclone.fit(visit({"speed": 0.8}), free="noise", params={"speed": 0.15}).verdict
    assert verdict.grade == "poor"
    assert "do not rely on it" in verdict.text


def test_a_few_runs_cannot_settle_how_often_a_player_wanders():
    profile = bclone.fit(visit({"wander": 0}, 3, ["maze-4"]), free="speed,wander")
    assert (profile.undetermined, profile.intervals["wander"]) == (["wander"], (0, 0.6))


def test_one_run_fits_and_says_what_is_unchecked():
    profile = bclone.fit(visit(HIDDEN, 1, ["maze-3"]), free="speed", params=HIDDEN | {"speed": 0.3})
    assert profile.params["speed"] == pytest.approx(0.55, abs=0.06)
    assert profile.verdict.grade == "unchecked"


@pytest.mark.slow
def test_drift_is_noticed_and_recent_runs_can_be_favoured():
    runs = [visit({"speed": speed}, 1, ["maze-1"], seed)[0] for seed, speed in enumerate(np.linspace(0.2, 0.55, 8))]
    even, recent = (bclone.fit(runs, free="speed", settings=bclone.Settings(recent=half)) for half in (None, 1))
    assert even.drift.factor < 0.7
    assert "the time to win fell" in even.drift.text
    assert even.params["speed"] < 0.4 < 0.45 < recent.params["speed"]


@pytest.mark.slow
def test_a_visit_can_start_from_the_last(clone):
    runs = visit(HIDDEN | {"speed": 0.62}, seed=1)
    later = [bclone.fit(runs, free=FREE, earlier=clone, seed=seed) for seed in range(3)]
    assert later[0].evaluations <= clone.evaluations / 2
    assert later[0].params["speed"] == pytest.approx(bclone.fit(runs, free=FREE).params["speed"], abs=0.01)
    assert np.mean([each.params["speed"] for each in later]) == pytest.approx(0.62, abs=0.04)


@pytest.mark.parametrize("factor", [0.5, 1.0])
@pytest.mark.slow
def test_a_variation_is_kept_only_where_it_is_real(factor):
    runs = visit({"speed_hole": factor}, levels=("maze-6", "maze-9"))
    profile = bclone.fit(runs, free="speed", settings=bclone.Settings(vary=["speed"]))
    assert ("speed_hole" in profile.free) == (factor != 1)
    assert profile.params.get("speed_hole", 1) == pytest.approx(factor, abs=0.1)


def test_a_prior_is_weighed_against_the_recordings():
    runs, fixed = visit({"speed": 0.55}, 1), {"free": "speed,hole_value"}
    plain = bclone.fit(runs, **fixed)
    vague, firm = (
        bclone.fit(runs, prior=bclone.Prior({"speed": 0.3, "hole_value": 12}, {"speed": sd, "hole_value": 1}), **fixed)
        for sd in (0.3, 0.002)
    )
    assert vague.params["speed"] == pytest.approx(plain.params["speed"], abs=0.03)
    assert firm.params["speed"] == pytest.approx(0.3, abs=0.03)
    # These levels have no holes, so the prior is all that is known.
    assert (plain.params["hole_value"], vague.params["hole_value"]) == (5, 12)
    with pytest.raises(bclone.InputError, match="Did you mean 'speed'"):
        bclone.fit(runs, prior=bclone.Prior(spread={"sped": 1}))


def test_the_widening_scales_the_intervals():
    usual, wide = (
        bclone.fit(visit(HIDDEN, 1), free="speed", settings=settings).intervals["speed"]
        for settings in (None, bclone.Settings(widening=2))
    )
    assert np.ptp(wide) / np.ptp(usual) == pytest.approx(2, rel=0.1)


def test_workers_change_no_interval():
    one, two = (bclone.fit(visit(HIDDEN, 1), free="speed,noise,use_walls", workers=count) for count in (1, 2))
    assert one == two


def test_resampling_covers_a_known_mean():
    """The machinery alone, on a problem whose right interval is known."""
    rng, covered, widths = np.random.default_rng(0), [], []
    prior = BoxPrior(np.full(2, 0.5), np.full(2, 0.35), np.zeros(2, bool))
    for _ in range(40):
        data = rng.normal([0.4, 0.6], 0.2, (240, 2))
        blocks = Blocks(np.repeat(np.arange(6), 40), rng)

        def score(points, data=data):
            return ((points[:, None] - data) ** 2).sum(axis=2)

        found = refit([score] * 2, blocks, descend(score, np.full(2, 0.5), prior, rng), [np.arange(240) < 120], rng)
        assert found.of_subsets[0] == pytest.approx(data[:120].mean(axis=0), abs=0.005)
        low, high = np.percentile(found.resampled, (5, 95), axis=0)
        covered.append((low < [0.4, 0.6]) & (high > [0.4, 0.6]))
        widths.append(high - low)
    assert np.mean(covered) > 0.82
    assert np.mean(widths) == pytest.approx(3.29 * 0.2 / 240**0.5, rel=0.1)


@pytest.mark.slow
def test_the_command_line_says_it_all(cli):
    bclone.save(visit(HIDDEN, 2), "runs")
    out = cli("fit", "runs", "--free", FREE, "--out", "a.json").out
    assert all(words in out for words in ("90% interval", "Undetermined", "The clone is", "simulated"))
    later = cli("fit", "runs", "--free", "speed", "--from", "a.json", "--out", "b.json", "--json").json
    assert (list(later["intervals"]), later["undetermined"]) == (["speed"], [])
    assert "is an input" in cli("fit", "runs", "--from", "a.json", "--out", "a.json").err
