"""Time goes where the evidence is: a clear loser is left rough, and a ranking's folds share work."""

import numpy as np
import pytest

import bclone
from bclone.core.clones.resolving import find_clone
from bclone.core.recordings.door import open_recordings
from bclone.core.threads import ThreadPool
from bclone.experiments.bench.players import draw_player
from bclone.experiments.people import VISIT
from bclone.inference.cross_validation import fit_folds


@pytest.mark.slow
def test_a_clear_loser_is_left_open_and_a_refit_weighs_it_again():
    runs = draw_player("submovements", 1, 0).visit([*VISIT, "maze-3"], 1)
    clone = bclone.fit(runs[:6])
    assert (clone.models, clone.fit.stopped) == ({"human": 0, "flexible": 1}, "outweighed")
    assert clone.undetermined == clone.free
    assert clone.intervals["speed"] == (0.1, 0.9)
    assert clone == bclone.fit(runs[:6], workers=1)
    again = bclone.fit(runs, earlier=clone)
    assert (again.models, again.params, again.evaluations) == (clone.models, clone.params, 0)
    # Rough values are no reason to shorten the search for a player whom the model suits.
    suited = bclone.fit([bclone.simulate(level, "human", seed=1)[0] for level in VISIT], earlier=clone)
    assert suited.models["human"] > 0.5
    assert suited.evaluations > 1000


@pytest.mark.slow
def test_folds_that_share_work_learn_nothing_from_the_runs_that_they_leave_out():
    def values(last_speed):
        runs = [
            bclone.simulate("maze-1", "human", {"speed": speed}, seed=seed, engine="fast")[0]
            for seed, speed in enumerate([0.5] * 12 + [last_speed] * 6)
        ]
        parts, recordings = [range(6), range(6, 12), range(12, 18)], open_recordings(runs)
        player, settings = find_clone("human").best("human"), bclone.Settings().for_domain(recordings.domain)
        with ThreadPool(2) as threads:
            return [
                fold().params["speed"] for fold in fit_folds(player, recordings.ordinary, parts, settings, 1, threads)
            ]

    alike, slowed = values(0.5), values(0.3)
    assert np.allclose(alike, 0.5, atol=0.1)
    assert slowed[2] == alike[2]
    assert slowed[1] < alike[1]


def test_work_may_wait_for_other_work_in_the_same_pool():
    with ThreadPool(2) as threads:
        outer = [threads.alongside(lambda n: threads.alongside(abs, -n)(), n) for n in range(8)]
        assert [each() for each in outer] == list(range(8))
