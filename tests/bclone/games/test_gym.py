import runpy
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import bclone
from bclone.games.gym.environment import has_plain_state

EXAMPLES = Path(__file__).parents[3] / "examples"
SPACE = bclone.Space(bclone.real("braking", 0, 1, 0.9, "", "Torque against the speed"))
BRAKE = bclone.Agent("brake", "", SPACE, policy=lambda params, seen, _: -params["braking"] * seen[2])


def restore(env, seen):
    env.unwrapped.state = np.array([np.arctan2(seen[1], seen[0]), seen[2]])


def short_pendulum():
    return gymnasium.make("Pendulum-v1", max_episode_steps=25)


def test_the_model_in_the_manual_beats_the_unfitted_policy(capsys):
    page = (EXAMPLES.parent / "docs/gym.md").read_text(encoding="utf-8")
    for example in page.split("```python\n")[1:3]:
        exec(example.partition("```")[0], {})
    assert float(capsys.readouterr().out) < 0


def test_the_example_package_keeps_the_contract():
    bclone.check_domain(runpy.run_path(str(EXAMPLES / "cartpole-domain/cartpole_domain.py"))["CartPole"]())


@pytest.mark.parametrize(
    ("with_actions", "restoring", "stage"),
    [(True, None, "0.05 s windows"), (False, restore, "0.4 s windows"), (False, None, "whole runs")],
)
def test_plain_arrays_are_fitted_by_what_they_allow(with_actions, restoring, stage):
    env, actions = short_pendulum(), []
    observations = [env.reset(seed=3)[0]]
    for _ in range(25):
        actions.append(np.clip([-0.25 * observations[-1][2]], -2, 2))
        observations.append(env.step(actions[-1])[0])
    domain = bclone.GymDomain("short", short_pendulum, BRAKE, restore=restoring)
    run = domain.recording(observations, actions if with_actions else None, seed=None if restoring else 3)
    clone = bclone.fit(run, domain=domain, settings=bclone.Settings(budget=200, certainty=False))
    assert (clone.params["braking"], clone.curve[0].stage) == (pytest.approx(0.25, abs=0.01), stage)


def test_arrays_that_cannot_be_fitted_say_why():
    domain = bclone.GymDomain("short", short_pendulum, BRAKE)
    with pytest.raises(bclone.InputError, match=r"shape \(steps, 3\), got \(5, 2\)"):
        domain.recording(np.zeros((5, 2)))
    with pytest.raises(bclone.InputError, match="-1 is not in Discrete"):
        bclone.GymDomain("cart", "CartPole-v1", BRAKE).recording(np.zeros((2, 4)), [-1, 1])
    with pytest.raises(bclone.InputError, match="needs the seed"):
        bclone.fit(domain.recording(np.ones((5, 3))), domain=domain)


def test_each_thread_plays_on_its_own_copy_of_an_environment():

    env, both_playing, used = short_pendulum(), threading.Barrier(2, timeout=60), set()
    env.unwrapped.g = 3.0
    env.reset(seed=1)
    state = env.unwrapped.state.copy()

    def note_and_restore(own, seen):
        used.add(own)
        both_playing.wait()
        restore(own, seen)

    domain = bclone.GymDomain("short", env, BRAKE, restore=note_and_restore)
    env.unwrapped.g = 20.0
    recording = domain.recording(np.tile([0.0, 1.0, 0.0], (5, 1)))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: domain.replay(BRAKE, {"braking": 0.5}, recording, 0, ""), range(2))
    assert [own.unwrapped.g for own in used] == [3.0, 3.0]
    assert (len(first.t), first["reward"].tolist()) == (26, second["reward"].tolist())
    assert np.array_equal(env.unwrapped.state, state)


def test_what_cannot_serve_as_an_environment_says_why():
    env = short_pendulum()
    env.unwrapped.handle = (step for step in range(3))
    with pytest.raises(bclone.InputError, match=r"cannot be copied.*Give a function"):
        bclone.GymDomain("short", env, BRAKE)
    with pytest.raises(bclone.InputError, match="got a dict"):
        bclone.GymDomain("short", {}, BRAKE)


def cart_that_always_plays(action):
    return bclone.GymDomain("cart", "CartPole-v1", bclone.Agent("steady", "", SPACE, policy=lambda *_: action))


@pytest.mark.parametrize("one", [1, 1.0, np.float32(1), np.array([1.0]), True])
def test_a_discrete_action_may_be_any_type_of_number(one):
    domain = cart_that_always_plays(one)
    for run in (domain.recording(np.zeros((3, 4)), [one, one]), *bclone.simulate(domain=domain)):
        assert (domain.sample(run, "action") == [0, 1]).all()


@pytest.mark.parametrize("wrong", [0.5, -0.5, 2.0, np.array([0.0, 1.0])])
def test_a_discrete_action_is_never_rounded(wrong):
    domain = cart_that_always_plays(wrong)
    with pytest.raises(bclone.InputError, match="whole numbers from 0 to 1"):
        domain.recording(np.zeros((3, 4)), [wrong, wrong])
    with pytest.raises(bclone.InputError, match=r"'steady' returned.*whole numbers from 0 to 1"):
        bclone.simulate(domain=domain)


class HalvedPoint(gymnasium.Env):
    """It starts at zero, where the halved observation equals the state."""

    observation_space = action_space = gymnasium.spaces.Box(-9, 9, (1,))

    def reset(self, *, seed=None, options=None):
        self.state = np.zeros(1)
        return self.state / 2, {}

    def step(self, action):
        self.state = self.state + action / 10
        return self.state / 2, 0.0, False, False, {}


def test_an_observation_is_the_state_only_if_it_stays_so_in_play():
    assert (has_plain_state(HalvedPoint()), has_plain_state(gymnasium.make("CartPole-v1"))) == (False, True)


class Unstable(gymnasium.Env):
    observation_space = action_space = gymnasium.spaces.Box(-np.inf, np.inf, (1,))

    def reset(self, *, seed=None, options=None):
        self.place, self.steps = np.ones(1, np.float32), 0
        return self.place, {}

    def step(self, action):
        self.place, self.steps = self.place + action**3, self.steps + 1
        return self.place, 0.0, False, self.steps == 12, {}


@pytest.mark.parametrize(
    ("law", "default"), [(lambda gain, seen: gain * seen, 2), (lambda gain, seen: gain * np.exp(seen) / 3, 0)]
)
def test_values_at_which_a_play_overflows_only_score_badly(law, default):
    space = bclone.Space(bclone.real("gain", -1, 3, default, "", ""))
    domain = bclone.GymDomain("wild", Unstable, bclone.Agent("a", "", space, policy=lambda p, s, _: law(p["gain"], s)))
    (run,) = bclone.simulate(agent="a", params={"gain": -0.5}, domain=domain)
    seen = domain.recording(run["observation_0"][:, None], seed=0)
    clone = bclone.fit(seen, domain=domain, settings=bclone.Settings(budget=150))
    assert clone.params["gain"] == pytest.approx(-0.5, abs=0.02)


def test_an_environment_whose_copies_lose_a_change_is_refused():
    from gymnasium.envs.classic_control import CartPoleEnv
    from gymnasium.utils import EzPickle

    class MadeAnew(CartPoleEnv, EzPickle):
        def __init__(self):
            CartPoleEnv.__init__(self)
            EzPickle.__init__(self)

    bclone.GymDomain("made-anew", env := MadeAnew())
    env.gravity = 3.0
    with pytest.raises(bclone.InputError, match="copies lose that"):
        bclone.GymDomain("made-anew", env)
