"""The built-in models of Gymnasium games: what they look at, and whether a fit in the closed loop finds them."""

import numpy as np
import pytest

import bclone
from bclone.experiments.tasks._environments import Cursor, Lander

HAND = {"position_weight": -1.6, "position_rate_weight": -0.15, "delay": 0.15, "lag": 0.08, "inertia": 0.001}
SLIPS = {"noise": 0.15, "effort_noise": 0.3, "noise_time": 0.2}


@pytest.fixture(scope="module")
def cursor():
    return bclone.GymDomain("jittering", Cursor, names=["position"])


def weights_in(domain):
    return [name for name in next(iter(domain.agents.values())).space if name.endswith("weight")]


def test_a_rate_is_weighed_only_where_no_velocity_is_seen(cursor):
    assert list(cursor.agents) == ["manual", "linear"]
    assert weights_in(cursor) == ["position_weight", "position_rate_weight"]
    assert weights_in(bclone.GymDomain("lander", Lander, names=["h", "v"])) == ["h_weight", "v_weight"]
    assert weights_in(bclone.GymDomain("lander", Lander, inputs={"h": lambda seen: seen[0]})) == [
        "h_weight",
        "h_rate_weight",
    ]


def test_a_derived_input_takes_the_place_of_the_observation(cursor):
    doubled = bclone.GymDomain("jittering", Cursor, inputs={"position": lambda seen: 2 * seen[0]})
    halved = HAND | {name: HAND[name] / 2 for name in weights_in(cursor)}
    (plain,), (derived,) = (
        bclone.simulate(None, "manual", params, domain=domain, runs=1)
        for domain, params in ((cursor, HAND), (doubled, halved))
    )
    assert derived["action_0"] == pytest.approx(plain["action_0"])


@pytest.mark.parametrize(
    ("inputs", "problem"),
    [
        ({"x": lambda seen: seen[:, 0]}, "the input 'x' failed"),
        ({"x": lambda seen: seen[3]}, "the input 'x' failed"),
        ({"x": lambda seen: max(seen[0], 0)}, "write it with numpy"),
        ({"x": lambda seen: np.where(seen[0] > 0, 1, np.nan)}, "not a finite number"),
        ({"the error": lambda seen: seen[0]}, "a name of letters"),
        (["position"], "a function of the observation"),
    ],
)
def test_a_faulty_input_is_named(inputs, problem):
    with pytest.raises(bclone.InputError, match=problem):
        bclone.GymDomain("jittering", Cursor, inputs=inputs)


def test_the_hand_waits_for_its_delay_and_then_lags(cursor):
    params = {"bias": 0.1, "delay": 0.2, "lag": 0.18, "inertia": 0.001, "noise": 0.002, "effort_noise": 0}
    (run,) = bclone.simulate({"instability": 0.1}, "manual", params, domain=cursor, runs=1)
    assert run["action_0"][[4, 9, 60]] == pytest.approx([0, 0.063, 0.1], abs=0.004)


@pytest.mark.parametrize("task", [Cursor, Lander])
def test_draws_that_play_at_once_play_as_each_does_alone(task):
    domain = bclone.GymDomain("task", task)
    runs, rng = bclone.simulate(domain=domain, runs=2), np.random.default_rng(0)
    for agent in domain.agents.values():
        low, high = np.array([(each.low, each.high) for each in agent.space.values()]).T
        draws = 0.9 * agent.space.numbers(agent.space.defaults) + 0.1 * rng.uniform(low, high, (3, len(low)))
        play = domain.replicator(agent, runs)
        alone = np.concatenate([play(draws[[n]], [n]) for n in range(3)])
        assert play(draws, [0, 1, 2]) == pytest.approx(alone, nan_ok=True)


@pytest.mark.filterwarnings("ignore:The recorded actions do not lead")
def test_saturation_makes_a_small_input_count_nearly_as_a_large_one():
    domain = bclone.GymDomain("car", "MountainCar-v0")

    def loss(velocity, saturation):
        run = domain.recording([[-0.5, velocity]] * 4, [2, 2, 2])
        params = {"velocity_weight_2": 200, "saturation": saturation}
        return bclone.evaluate("linear", run, params=params, domain=domain).log_loss

    assert loss(0.02, 0) > 2 * loss(0.06, 0)
    assert loss(0.02, 1) == pytest.approx(loss(0.06, 1), rel=0.01)


@pytest.mark.slow
def test_smooth_noise_does_not_bias_the_fit(cursor):
    runs = bclone.simulate({"instability": 2.5}, "manual", HAND | SLIPS, domain=cursor, runs=30)
    settings = bclone.Settings(certainty=False)
    clone, white = (
        bclone.fit(runs, domain=cursor, params={"inertia": 0.001} | fixed, settings=settings).params
        for fixed in ({}, {"noise_time": 0.001})
    )
    assert {name: clone[name] for name in HAND | SLIPS} == pytest.approx(HAND | SLIPS, rel=0.25)
    assert white["lag"] > 1.5 * HAND["lag"]
