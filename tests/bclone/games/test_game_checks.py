from collections import Counter

import gymnasium
import numpy as np
import pytest

import bclone
from bclone.core.contract.parts.checking import Checking
from bclone.core.contract.registry import get_domain
from bclone.physics.navigator.scenario import one_change

TURN = bclone.Agent(
    "turn", "", bclone.Space(bclone.real("torque", 0, 2, 0.5, "", "")), policy=lambda params, *_: params["torque"]
)


def measured(domain, run):
    return dict(zip((each.name for each in domain.run_statistics([run])), domain.measure_run(run), strict=True))


def failed(result):
    return {check.name for check in result.model_checks if not check.passed}


def test_a_trial_of_known_movements_has_the_known_statistics():
    t = np.arange(2401) / 60
    wave = np.sin(np.pi * t / 2)
    # The hand rests at each end of its swing, for two thirds of the time in all.
    columns = {"reference": 0 * t, "position": 0.2 * wave, "input": wave.clip(-0.5, 0.5)}
    found = measured(get_domain("tracking"), bclone.Trace(t, columns))
    expected = {"error": 0.4 / np.pi, "cursor_speed": 0.2, "crossings": 0.475, "hand_speed": 0.5, "reversals": 0.5}
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=0.01)
    assert found["stillness"] == pytest.approx(2 / 3 - 0.05, abs=0.015)


def test_a_tracker_without_grip_plays_as_in_the_release():
    hand = bclone.simulate(domain="tracking")[0]["input"]
    assert hand[[100, 1000, 2700]] == pytest.approx([0.1905323148122903, 0.982332651299739, 1.296772431733434])


def test_a_clone_that_holds_the_hand_still_too_seldom_is_told_so():
    runs = bclone.simulate(domain="tracking", params={"grip": 80}, runs=3, seed=1)
    assert bclone.check("tracker", runs, params={"grip": 80}).grade == "good"
    restless = bclone.check("tracker", runs)
    assert restless.grade == "poor"
    assert "holds the hand still less often" in restless.text


def test_the_quick_replays_of_trials_are_the_ordinary_ones():
    domain, runs = get_domain("tracking"), bclone.simulate(domain="tracking", runs=2)
    agent = domain.agents["tracker"]
    batch = np.array([agent.space.numbers(agent.space.defaults | {"grip": grip}) for grip in (0, 50)])
    ordinary = Checking.replicator(domain, agent, runs)(batch, [1, 2])
    assert domain.replicator(agent, runs)(batch, [1, 2]) == pytest.approx(ordinary)


def test_a_flight_shows_its_pilots_habits():
    habits = {"reaction_delay": 1.5, "routing": "straight", "avoidance": "none"}
    (run,) = bclone.simulate(one_change("avoid", "destroy", 15, 30), "goal", habits, domain="navigator")
    found, events = measured(get_domain("navigator"), run), Counter(event["event"] for event in run.events)
    assert [found[name] for name in ("reaction", "detour", "dodges")] == pytest.approx([1.5, 0, 0], abs=1e-6)
    assert [found["score"], found["exits"]] == pytest.approx([2 * float(run.meta["score"]), 2 * events["exit"]])


def test_only_the_cloned_child_is_measured():
    domain = get_domain("playground")
    (run,) = bclone.simulate(domain.load_level("Bec").model_copy(update={"ticks": 600}), domain=domain)
    hers = [event for event in run.events if event.get("child") == "Bec"]
    turns = [event["event"] for event in hers if event["event"] in ("move", "insult", "wait")]
    found = measured(domain, run)
    assert found["insults"] == pytest.approx(turns.count("insult") / len(turns))
    assert found["repeats"] == pytest.approx(np.mean(np.array(turns[1:]) == turns[:-1]))
    assert found["agreement"] == pytest.approx(np.mean([e["how"] == "agree" for e in hers if e["event"] == "reply"]))


def test_a_collector_is_no_clone_of_a_fighter():
    runs = bclone.simulate(domain="quest", agent="fighter", runs=3)
    assert "monsters" in failed(bclone.check("collector", runs))


def test_a_default_fit_of_the_quest_chooses_the_better_family_and_grades_it_on_its_merits():
    player = {"keys": -0.4, "weapons": 0.9, "armour": -0.6, "monsters": 0.5, "exit": -0.3, "distance_weight": 0.04}
    runs = bclone.simulate(domain="quest", agent="scripted", params=player, runs=5, seed=1)
    clone = bclone.fit(runs, settings=bclone.Settings(budget=200))
    assert (clone.agent, clone.verdict.grade) == ("scripted", "good")


def test_an_episode_is_measured_on_what_its_recording_holds():
    domain, seen = bclone.GymDomain("cart", "CartPole-v1", TURN), np.outer(np.arange(6), [1, 0, 0, 0])
    found = measured(domain, domain.recording(seen, [0, 0, 1, 1, 1]))
    assert [found[name] for name in ("length", "action_changes", "first_action")] == [5, 0.25, 0.4]
    assert found["observation_0_mean"] == 2.5
    bare = measured(domain, domain.recording(seen))
    assert {name for name, value in bare.items() if np.isnan(value)} == {"return", "action_changes", "first_action"}


def test_a_policy_that_acts_too_strongly_fails():
    domain = bclone.GymDomain("swing", gymnasium.make("Pendulum-v1", max_episode_steps=10), TURN)
    runs = bclone.simulate(domain=domain, runs=3)
    found = measured(domain, runs[0])
    assert [found[name] for name in ("return", "action_changes", "action_size")] == [runs[0]["reward"].sum(), 0, 0.5]
    assert bclone.check("turn", runs, domain=domain).grade == "good"
    assert "action_size" in failed(bclone.check("turn", runs, params={"torque": 1}, domain=domain))
