import numpy as np
import pytest

import bclone
from bclone.controllers.balance.cascade import AGENT
from bclone.physics.balance.level import Level, Physics
from bclone.physics.balance.level_files import MAZES


def play(level="maze-1", agent="cascade", **params):
    return bclone.simulate(level, agent, params)[0]


@pytest.mark.parametrize("level", MAZES)
def test_the_reference_wins_smoothly(level):
    run = play(level)
    assert run.meta["outcome"] == "won"
    assert np.abs(np.diff(run.stack(["tilt_x", "tilt_y"]), axis=0)).max() < 0.05


def test_the_other_published_gains():
    assert play(agent="non-optimal").meta["outcome"] == "won"
    assert play(agent="published-start").seconds > 2 * play().seconds


@pytest.mark.parametrize("name", AGENT.space)
def test_every_parameter_changes_play(name):
    entry = AGENT.space[name]
    ends = [{"use_walls": True, name: entry.value(end)} for end in (entry.low, entry.high)]
    assert max(bclone.compare(*(play(level, **end) for end in ends)) for level in ("maze-5", "maze-6")) > 1e-3


@pytest.mark.parametrize("axis", "xy")
def test_limits_hold_on_their_own_axis(axis):
    run = play(tilt_p=20, **{f"max_pos_{axis}": 0.2})
    assert np.abs(run[f"tilt_{axis}"]).max() == pytest.approx(0.2)
    assert np.abs(run.stack(["tilt_x", "tilt_y"])).max() > 0.5
    tilt = play(**{f"max_accel_{axis}": 1})[f"tilt_{axis}"][:-1]
    assert np.abs(np.diff(tilt, 2)).max() * 50**2 == pytest.approx(1)


def test_a_long_saturation_does_not_wind_up():
    corner = Level(("S" + "." * 18, *["#" * 18 + "."] * 3, "#" * 18 + "G"), rim=True, physics=Physics(cell=0.2))
    run = play(corner, tilt_p=4, tilt_i=10, max_pos_x=0.15)
    turned = np.argmax(run["x"] > 1.8)
    assert run["tilt_x"][turned - 100] == pytest.approx(0.15)
    assert run["tilt_x"][turned + 25] < 0.1


def test_only_a_disturbed_level_makes_seeds_differ():
    for disturbance in (0, 0.5):
        level = Level(("S....", "....G"), rim=True, physics=Physics(disturbance=disturbance))
        assert (bclone.compare(*bclone.simulate(level, "cascade", runs=2)) > 0) == (disturbance > 0)
