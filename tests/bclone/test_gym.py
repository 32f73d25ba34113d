import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import bclone

EXAMPLES = Path(__file__).parents[2] / "examples"
SPACE = bclone.Space(bclone.real("braking", 0, 1, 0.9, "", "Torque against the speed"))
BRAKE = bclone.Agent("brake", "", SPACE, policy=lambda params, seen, _: -params["braking"] * seen[2])


def restore(env, seen):
    env.unwrapped.state = np.array([np.arctan2(seen[1], seen[0]), seen[2]])


def short_pendulum():
    return gymnasium.make("Pendulum-v1", max_episode_steps=25)


def test_the_manual_shows_the_tutorial_as_it_is():
    code = (EXAMPLES / "pendulum.py").read_text(encoding="utf-8").partition("\n\n")[2]
    assert code in (EXAMPLES.parent / "docs/gym.md").read_text(encoding="utf-8")


def test_the_example_package_keeps_the_contract():
    bclone.check_domain(runpy.run_path(str(EXAMPLES / "cartpole-domain/cartpole_domain.py"))["CartPole"]())


@pytest.mark.parametrize(
    ("with_actions", "restoring", "stage"),
    [(True, None, "0.1 s windows"), (False, restore, "0.8 s windows"), (False, None, "whole runs")],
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
