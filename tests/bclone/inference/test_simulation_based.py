import numpy as np
import pytest

import bclone
from bclone.experiments.noisy_simulator import Drift

SPACE = bclone.Space(
    bclone.real("height", 0, 2, 1, "rad", "How high the swing goes"),
    bclone.real("wobble", 0, 0.5, 0, "rad", "How much it shakes"),
    bclone.boolean("backwards", False, "Whether it starts backwards"),
    bclone.real("mood", 0, 1, 0.5, "", "It changes nothing"),
)
TRUTH = {"height": 1.6, "wobble": 0.2, "backwards": True}


class Swing(bclone.Domain):
    name = "shaky-swing"
    signals = {"angle": ("angle",)}  # noqa: RUF012
    agents = {"child": bclone.Agent("child", "Swings", SPACE)}  # noqa: RUF012

    def play(self, agent, params, level, seed, engine):
        t = np.linspace(0, 5, 51)
        swing = params["height"] * np.sin(t) * (-1 if params["backwards"] else 1)
        return bclone.Trace(t, {"angle": swing + np.random.default_rng(seed).normal(0, params["wobble"], len(t))})


class Watched(Swing):
    name = "watched-swing"

    def run_statistics(self, recordings):
        return [bclone.Statistic("roughness", "Roughness", "rad", "is smoother", "is rougher", 0.01)]

    def measure_run(self, trace):
        return np.array([np.diff(trace["angle"], 2).std()])


def fitted(game, runs=3, **options):
    return bclone.fit(bclone.simulate(domain=game, params=TRUTH, runs=runs), domain=game, **options)


def holds(profile, name, value):
    return profile.intervals[name][0] <= value <= profile.intervals[name][1]


def test_noise_that_no_agent_declares_is_found_with_sharp_intervals_that_hold():
    profile = fitted(Swing())
    assert profile.params["backwards"]
    assert holds(profile, "height", 1.6)
    assert holds(profile, "wobble", 0.2)
    assert np.ptp(profile.intervals["height"]) < 0.25
    assert profile.undetermined == ["mood"]
    assert profile.verdict.grade == "good"
    assert len({run.meta["teacher_params"] for run in bclone.simulate(agent=profile, runs=4)}) == 4


def test_a_games_own_statistics_decide_what_is_known_and_a_prior_fills_in_the_rest():
    plain = fitted(Watched())
    assert holds(plain, "wobble", 0.2)
    assert "wobble" not in plain.undetermined
    assert "height" in plain.undetermined
    informed = fitted(Watched(), prior=bclone.Prior({"height": 1.5}, {"height": 0.1}))
    assert informed.intervals["height"] == pytest.approx((1.34, 1.66), abs=0.05)


def test_one_run_gives_the_same_clone_on_any_number_of_threads():
    one, two = (fitted(Swing(), runs=1, free="height,wobble,backwards", workers=count) for count in (1, 2))
    assert one.intervals == two.intervals
    assert one.params["height"] == pytest.approx(1.6, abs=0.2)


def test_a_play_that_blows_up_is_blamed_on_its_values_and_not_on_the_recordings():
    class Wild(Swing):
        def play(self, agent, params, level, seed, engine):
            height = params["height"] if params["height"] <= TRUTH["height"] else np.nan
            return super().play(agent, {**params, "height": height}, level, seed, engine)

    with pytest.raises(bclone.InputError, match=r"blew up with height=.*narrow the bounds"):
        fitted(Wild())


@pytest.mark.slow
def test_a_delayed_loop_is_right_or_undetermined():
    game, truth = Drift(), {"gain": 1.65, "delay": 0.3, "lag": 0.06, "noise": 0.5}
    visits = (bclone.simulate(domain=game, params=truth, runs=6, seed=seed) for seed in range(3))
    profiles = [bclone.fit(runs, domain=game) for runs in visits]
    assert sum(holds(profile, *each) for profile in profiles for each in truth.items()) >= 9
