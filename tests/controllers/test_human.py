from itertools import combinations

import numpy as np
import pytest

import bclone
from bclone.controllers.balance.human import AGENT
from bclone.physics.balance.level import Level, Physics

CALM = {"noise": 0, "hold": 0, "hesitation": 0, "wander": 0, "fatigue": 0}
CORRIDOR = Level(("S" + "." * 58 + "G",), rim=True, time_limit=200, physics=Physics(cell=0.2))


def play(level="maze-1", runs=1, **params):
    return bclone.simulate(level, "human", params, runs=runs)


@pytest.mark.parametrize("name", AGENT.space)
def test_every_parameter_changes_play(name):
    entry = AGENT.space[name]
    ends = [{"use_walls": True, "tremor": 0.05, name: entry.value(end)} for end in (entry.low, entry.high)]
    pairs = [zip(*(play(level, 4, **end) for end in ends), strict=True) for level in ("maze-4", "maze-5", "maze-6")]
    assert max(bclone.compare(a, b) for runs in pairs for a, b in runs) > 1e-4


def test_parameters_come_out_in_their_own_units():
    def cruising(**params):
        run = play(CORRIDOR, **CALM | params)[0]
        return run["x"][500:1200], run["tilt_y"][500:1200], run["tilt_x"][500:1200]

    assert np.diff(cruising(speed=0.25)[0]).mean() * 50 == pytest.approx(0.25, rel=0.03)
    assert cruising(speed=0.9, reach_right=0.25)[2].mean() == pytest.approx(0.25, rel=0.02)
    assert cruising(gain=0.2, noise=0.05, noise_gain=0)[1].std() == pytest.approx(0.05, rel=0.2)
    shake = cruising(gain=0.2, tremor=0.1, tremor_hz=4)[1]
    assert np.ptp(shake) / 2 == pytest.approx(0.1, rel=0.1)
    assert np.fft.rfftfreq(700, 0.02)[np.abs(np.fft.rfft(shake)).argmax()] == pytest.approx(4, abs=0.1)


def test_wandering_takes_the_other_route_that_often():
    the_long_way = [((run["x"] > 0.5) & (run["y"] > 0.5)).any() for run in play("maze-4", 200, wander=0.3)]
    assert np.mean(the_long_way) == pytest.approx(0.3, abs=0.08)


@pytest.mark.slow
def test_presets_win_and_differ():
    runs = {name: bclone.simulate("maze-1", name, runs=6) for name in AGENT.presets}
    assert all(run.meta["outcome"] == "won" for each in runs.values() for run in each)
    for a, b in combinations(runs, 2):
        assert bclone.evaluate(a, runs[a]).score < bclone.evaluate(b, runs[a]).score
