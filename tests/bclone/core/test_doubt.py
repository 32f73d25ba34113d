"""Wins and losses say how far a clone is off, and the runs like a level say how sure a prediction is."""

import numpy as np
import pytest

from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import Outcome
from bclone.core.play.doubt import Discrepancy, believed_rate, general_shift, interval_around, model_doubt

DISCREPANCY = Discrepancy(lasting=0.08, unseen=0.26)


def outcomes(wins, expected=0.7, situation=None):
    """Without a situation, no two levels are alike."""
    return tuple(
        Outcome(won=bool(won), expected=expected, situation=situation or (10.0 * number,))
        for number, won in enumerate(wins)
    )


def in_turns(share, runs):
    return np.diff(np.floor(share * np.arange(runs + 1) + 1e-9))


@pytest.mark.parametrize("share", [0.4, 0.7, 0.9])
def test_many_outcomes_find_the_players_hazard(share):
    truth = np.log(np.log(share) / np.log(0.7))
    assert general_shift(outcomes(in_turns(share, 200))) == pytest.approx(truth, abs=0.1 + 0.25 * abs(truth))


def test_one_loss_says_little_and_a_run_of_them_outweighs_the_wins_before():
    assert 0 < general_shift(outcomes([0])) < 0.25
    collapsed = Clone(None, (), outcomes=outcomes([1] * 8, 0.8) + outcomes([0] * 6, 0.98))
    assert believed_rate(collapsed, (0.0,), 0.98) < 0.6


def test_losses_on_one_kind_of_level_count_most_for_that_kind():
    clone = Clone(None, (), outcomes=outcomes(in_turns(0.7, 40)) + outcomes(in_turns(0.3, 20), situation=(-50.0,)))
    assert believed_rate(clone, (-50.0,), 0.7) + 0.1 < believed_rate(clone, (-99.0,), 0.7) < 0.7


def test_doubt_falls_only_with_runs_that_were_like_the_level_and_as_hard():
    def doubt(runs, expected=0.5, situation=(0.0,)):
        return model_doubt(DISCREPANCY, outcomes([1] * runs, expected, situation), (0.0,), 0.5)

    assert doubt(0) > doubt(3) > doubt(30) > doubt(200) > DISCREPANCY.lasting
    assert doubt(30, situation=(5.0,)) == pytest.approx(doubt(0), rel=0.01)
    assert doubt(30, expected=0.999) == pytest.approx(doubt(0), rel=0.05)


def test_an_interval_of_luck_alone_holds_nine_times_in_ten():
    rates = np.random.default_rng(0).binomial(400, 0.8, 2000) / 400
    low, high = np.transpose([interval_around(rate, 0.5 / 20) for rate in rates])
    assert np.mean((low <= 0.8) & (high >= 0.8)) == pytest.approx(0.9, abs=0.025)
