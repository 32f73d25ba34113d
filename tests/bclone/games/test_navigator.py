import itertools
import json
from collections import Counter

import numpy as np
import pytest

import bclone
from bclone.controllers.navigator.space import ADAPTIVE, DETECTORS, GOAL
from bclone.core.contract.registry import get_domain
from bclone.games.navigator import protocol
from bclone.games.navigator.domain import fly
from bclone.games.navigator.measures import adaptation
from bclone.physics.navigator.scenario import BUILT_IN, one_change
from bclone.studio.games.navigator import NavigatorSession
from bclone.studio.games.session import Opening

GAME = get_domain("navigator")


def numbers(agent=GOAL, **params):
    return agent.space.numbers(agent.space.defaults | params)


def test_only_a_missing_planet_tells_the_versions_apart():
    def flights(*pair):
        return [fly(numbers(version_2=version), one_change(*pair, 100, 200), 1) for version in (False, True)]

    first, second = flights("match", "destroy")
    assert np.array_equal(first.log, second.log)
    first, second = (adaptation(flight, 100).detection for flight in flights("avoid", "create"))
    assert second < 10 < 20 < first


@pytest.mark.parametrize("detector", DETECTORS)
def test_every_detector_notices_a_change_and_nothing_else(detector):
    found = adaptation(fly(numbers(ADAPTIVE, detector=detector), one_change("avoid", "destroy", 100, 160), 2), 100)
    assert found.detection < 15
    assert found.false_before == 0


def test_stopping_early_and_recalling_each_earn_more():
    ways = ({"exploration": "timed", "recall": False}, {"recall": False}, {})
    timed, early, recalled = (fly(numbers(ADAPTIVE, **way), BUILT_IN["recurring"], 0).score for way in ways)
    assert timed < early < recalled


@pytest.mark.parametrize(
    ("signal", "wrong"),
    [("choices", {"explore_time": 40}), ("paths", {"path_penalty": 3}), ("dodges", {"look_ahead": 1.5})],
)
@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
def test_each_forced_signal_is_lowest_at_the_truth(signal, wrong, distance):
    truth = {"explore_time": 25, "path_penalty": 0.2, "look_ahead": 2.0, "avoidance": "sidestep"}
    runs = [GAME.write(fly(numbers(**truth), one_change("avoid", "match", 60, 120), 0))]
    objective = GAME.objective(GOAL, runs, bclone.Fitness({signal: 1}, distance, samples=4), 0)
    right, other = objective.score(np.array([numbers(**truth), numbers(**truth | wrong)])).mean(axis=1)
    assert right < 0.6 * other


def test_the_study_is_balanced():
    orders = [protocol.order_of(participant) for participant in range(1, 25)]
    assert set(Counter(pair for order in orders for pair in enumerate(order)).values()) == {4}
    neighbours = Counter(pair for order in orders for pair in itertools.pairwise(order))
    assert (len(neighbours), set(neighbours.values())) == (30, {4})
    assert all(105 <= game.goals[1].at <= 195 for game in protocol.schedule(7)[1:])


def test_a_persons_game_is_logged_and_hides_the_goal():
    level = protocol.schedule(3)[1]
    session = NavigatorSession(Opening(player="p", level=level.name, participant=3), None)
    session.act('{"ticks": 29}')
    ship = session.view()["ships"][0]["id"]
    for noticed in (True, False):
        lines = [{"ship": ship, "points": [[30, 5 + n / 100] for n in range(500)]}, {"ship": 999, "points": [[1, 1]]}]
        session.act(json.dumps({"lines": lines, "noticed": noticed, "ticks": 10}))
    for _ in range(20):
        session.act('{"ticks": 100}')
    session.act('{"noticed": true}')
    assert level.goals[1].goal not in json.dumps([session.view(), session.scene()])
    row = protocol.log_row(GAME.read(session.trace()))
    assert (row["redraws"], row["early_marks"]) == (1, 1)
    assert row["noticed_after"] == pytest.approx(205 - level.goals[1].at)
