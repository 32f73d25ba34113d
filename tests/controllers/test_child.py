"""The values are from the log that Sandercock (2009) printed."""

import numpy as np
import pytest

from bclone.controllers.playground import choosing, learning
from bclone.controllers.playground.attraction import feel, new_feelings
from bclone.controllers.playground.choosing import (
    DESIRABLE,
    MIDDLING,
    UNDESIRABLE,
    bucket_of,
    probability_of,
    sort_options,
)
from bclone.controllers.playground.goals import appraise
from bclone.controllers.playground.space import CHILD, traits_of
from bclone.physics.playground import plans
from bclone.physics.playground.plans import AGREE, DISAGREE, ENEMY, FRIEND, NEUTRAL, SELF
from bclone.physics.playground.yard import AS_LISTENER, AS_SPEAKER, BY_HEARSAY, END, ROW

WAIT_MOVE_INSULT = 5.352875, 2.150914, 0.785287


def traits(**params):
    return traits_of(CHILD.space.numbers(CHILD.space.defaults | params))


def row(**fields):
    made = np.zeros(1, ROW)
    for name, value in ({"others": 7} | fields).items():
        made[name] = value
    return made


def test_the_three_buckets():
    sorting = sort_options(WAIT_MOVE_INSULT, 0b111, 0.8)
    assert [bucket_of(sorting, option) for option in range(3)] == [DESIRABLE, MIDDLING, UNDESIRABLE]


def test_choices_fall_60_30_10():
    minds = learning.new_minds(traits())
    minds.markers[0, 0, plans.ACTIVITY]["preference"] = WAIT_MOVE_INSULT
    picks = [choosing.choose(minds, 0, plans.ACTIVITY, 0b111, luck) for luck in (np.arange(1000) + 0.5) / 1000]
    assert np.bincount(picks).tolist() == [600, 300, 100]


@pytest.mark.parametrize(
    ("preferences", "offer", "chances"),
    [
        ((1.0, 0.0, 9.0), 0b011, [0.9, 0.1]),
        ((0.1, 0.1, 0.1), 0b111, [1 / 3] * 3),
        ((1.0, 1.0, 0.0), 0b111, [0.45, 0.45, 0.1]),
    ],
)
def test_an_empty_bucket_falls_back(preferences, offer, chances):
    sorting = sort_options(preferences, offer, 0.8)
    assert [probability_of(sorting, option, 0.4) for option in range(len(chances))] == pytest.approx(chances)


@pytest.mark.parametrize(("insults", "reward"), [(0, 0.3214286), (2, -0.3452381), (3, -0.6785714)])
def test_the_three_rewards(insults, reward):
    minds, log = learning.new_minds(traits()), row()
    for heard in [NEUTRAL] * (5 - insults) + [SELF] * insults:
        found = learning.evaluate(minds, 0, row(what=END, activity=plans.LISTEN, about=heard, friendship=-5)[0], log)
    assert found == pytest.approx(reward, abs=1e-7)


@pytest.mark.parametrize(("divided", "paths"), [(False, 1), (True, 6)])
def test_the_reference_reward_and_the_preference_update(divided, paths):
    minds = learning.new_minds(traits(first_reference=-0.2995584, path_division=divided))
    learning.evaluate(minds, 0, row(what=END, about=-1, friendship=-5)[0], row(steps=1))
    assert minds.state[0]["reference"] == pytest.approx(-0.2064103, abs=1e-7)
    assert minds.markers[0, 0, 0, plans.MOVE].tolist() == (pytest.approx(0.2 * (0.3214286 + 0.2995584) / paths), 1)
    assert minds.state[0]["joy"] == pytest.approx(0.7 * 0.3214286)


def test_a_goal_about_nobody_is_left_out():
    plain, more = (
        appraise(traits(**each)[0], row()[0], np.zeros(4), 0.0) for each in ({}, {"close_to_friends": "want"})
    )
    assert (more[0], more[1] % 3) == (plain[0], 1)


def test_the_22_paths():
    categories = range(3)
    moves = {plans.path_of(plans.MOVE, way, whom, 0) for way in range(2) for whom in categories}
    insults = {
        plans.path_of(plans.INSULT, what, whom, of) for what in range(3) for whom in categories for of in categories
    }
    assert (len(moves), len(insults), len(set(plans.PATHS[: plans.FIRST_REPLY]))) == (6, 15, 22)
    assert moves | insults | {plans.path_of(plans.WAIT, 0, 0, 0)} == set(range(22))
    assert plans.PATHS[plans.path_of(plans.INSULT, plans.GOSSIP, ENEMY, FRIEND)] == (
        "insult",
        "enemy",
        "gossip",
        "friend",
    )


@pytest.mark.parametrize(
    ("about", "agreed", "disagreed", "as_listener"),
    [(ENEMY, 0.25, -0.25, 0.25), (FRIEND, -0.25, 0.25, -0.25), (NEUTRAL, 0.2, -0.2, 0.05), (SELF, 0, -0.25, -0.25)],
)
def test_attraction(about, agreed, disagreed, as_listener):
    def liking(role, manner, attitude=NEUTRAL):
        feelings = new_feelings(3)
        feel(traits()[0], feelings, row(target=1, role=role, about=about, manner=manner, attitude=attitude)[0])
        return feelings[0, 1]["liking"]

    found = liking(AS_SPEAKER, AGREE), liking(AS_SPEAKER, DISAGREE), liking(AS_LISTENER, DISAGREE)
    assert found == pytest.approx((agreed, disagreed, as_listener))
    assert liking(AS_SPEAKER, AGREE, FRIEND) == pytest.approx(agreed + 0.1 * 0.2)


def test_a_listener_believes_a_friend():
    feelings = new_feelings(3)
    feelings[0, 1]["liking_before"] = 0.5
    feel(traits()[0], feelings, row(target=2, subject=1, role=BY_HEARSAY)[0])
    assert feelings[0, 2]["liking"] == pytest.approx(-0.1)
