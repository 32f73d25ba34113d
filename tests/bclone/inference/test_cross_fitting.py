import numpy as np
import pytest

import bclone
from bclone.core.contract.registry import get_domain
from bclone.core.play.paired_differences import RunScores, paired_difference
from bclone.core.play.posterior_predictive import EstimationError, PosteriorPredictive
from bclone.core.recordings.door import open_recordings
from bclone.core.threads import ThreadPool
from bclone.inference import fit as fitting

PACES = (0.25, 0.6)


def runs_at(speeds, seed=0, level="maze-1"):
    return [bclone.simulate(level, "human", {"speed": speed}, seed=seed + n)[0] for n, speed in enumerate(speeds)]


def test_each_folds_clone_plays_like_its_own_half_and_is_judged_on_the_other(monkeypatch):
    seen, check_fit = [], fitting.check_fit
    monkeypatch.setattr(fitting, "check_fit", lambda *given: seen.extend(given[:2]) or check_fit(*given))
    mixed = bclone.fit(runs_at(PACES * 3), free="speed", workers=1)
    plan, inference = seen
    assert [fold.left_out for fold in plan.folds] == [[1, 3, 5], [0, 2, 4]]
    speeds = [np.mean([draw.params["speed"] for draw in clone.draws]) for clone in inference.folds]
    # One step from the whole fit falls short where the halves differ this much.
    assert speeds[0] == pytest.approx(PACES[0], rel=0.2)
    assert speeds[1] > np.mean(PACES)
    assert mixed.verdict.error > 1.2 * mixed.error


def test_a_model_that_is_estimated_directly_has_a_left_out_error_too():
    verdict = bclone.fit(runs_at([0.25] * 4, level="maze-3"), agent="flexible", workers=1).verdict
    assert verdict.left_out == [1, 3]
    assert verdict.score < verdict.default_score


def test_a_range_allows_for_the_luck_of_the_fitted_runs_on_new_runs_only():
    runs = runs_at([0.4] * 4)
    clone = bclone.fit(runs, free="speed", workers=1)
    unfitted = clone.model_copy(update={"fit": clone.fit.model_copy(update={"traces": []})})

    def width(profile, traces):
        pace = next(each for each in bclone.check(profile, traces).model_checks if each.name == "pace")
        return pace.high - pace.low

    assert width(clone, runs) == width(unfitted, runs)
    new_runs = runs_at([0.4] * 4, seed=10)
    assert 1.1 < width(clone, new_runs) / width(unfitted, new_runs) < 1.5


@pytest.mark.parametrize(("misses", "passed"), [([1.2, 0, 0, 0, 0, 0], True), ([0.2] * 6, False)])
def test_best_values_may_miss_one_new_run_but_not_all_alike(misses, passed):
    runs = open_recordings(runs_at([0.4] * 6)).prepared
    with ThreadPool(1) as threads:
        predictive = PosteriorPredictive(get_domain(), runs, np.ones(6), threads)
    plays = np.tile(predictive.observed, (8, 1, 1))
    plays[:, :, 0] *= 1 + np.array(misses)
    assert not predictive.compare(plays, 0)[0].passed
    assert predictive.compare(plays, 0, EstimationError(scatters=True))[0].passed == passed


def test_a_ranking_allows_for_the_luck_that_a_folds_runs_share():
    rng, folds = np.random.default_rng(0), np.arange(30) % 5
    equals = [[RunScores(rng.normal(0, 3, 30) + rng.normal(0, 2, 5)[folds]) for _ in "ab"] for _ in range(1000)]
    assert np.mean([paired_difference(*pair).clear for pair in equals]) > 0.15
    assert 0.02 < np.mean([paired_difference(*pair, folds).clear for pair in equals]) < 0.08
