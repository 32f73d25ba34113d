from dataclasses import replace
from pathlib import Path

import pytest

import bclone
from bclone.core.recordings.door import open_recordings
from bclone.physics.balance.level import Physics
from bclone.physics.balance.level_files import load_level
from bclone.physics.balance.recordings import level_of

OTHER_GAME = replace(load_level("maze-1"), name="other", physics=Physics(max_tilt=9, damping=0.6, restitution=0.6))


def recordings(every=1, sign=1):
    runs = bclone.simulate(OTHER_GAME, "hasty", runs=8)
    columns = {"x": 1, "y": 1, "tilt_x": sign, "tilt_y": sign}
    return [bclone.Trace(run.t[::every], {k: s * run[k][::every] for k, s in columns.items()}) for run in runs]


@pytest.mark.parametrize("every", [1, 5])
def test_the_physics_is_found_despite_bounces(cli, every):
    bclone.save(recordings(every), "runs")
    found = cli("calibrate", "runs", "--level", "maze-1", "--out", "found.toml", "--json").json
    assert found["acceleration"] == pytest.approx(OTHER_GAME.physics.acceleration, rel=0.03)
    assert found["damping"] == pytest.approx(0.6, abs=0.04)
    assert found["restitution"] == pytest.approx(0.6, abs=0.06)
    assert load_level(Path("found.toml")).physics.acceleration == found["acceleration"]


@pytest.mark.parametrize("every", [1, 5])
def test_runs_that_contradict_their_level_get_their_own_physics(every):
    with pytest.warns(bclone.InputWarning, match="Its own are used"):
        opened = open_recordings(recordings(every), "balance", "maze-1")
    (physics,) = {level_of(run).physics for run in opened.prepared}
    assert physics.acceleration == pytest.approx(OTHER_GAME.physics.acceleration, rel=0.03)
    assert physics.damping == pytest.approx(0.6, abs=0.04)
    assert not opened.doubtful
    assert not open_recordings(recordings(every), "balance", OTHER_GAME).concerns


def test_reversed_tilt_is_named():
    with pytest.raises(bclone.InputError, match="signs of the tilt"), pytest.warns(bclone.InputWarning):
        bclone.calibrate(recordings(sign=-1), "maze-1")


def test_a_real_game(data):
    found = bclone.calibrate(
        data / "tilt-maze/a", replace(load_level(data / "tilt-maze/level.toml"), physics=Physics())
    )
    assert found.acceleration == pytest.approx(1.125, rel=0.05)
    assert found.damping < 0.05
    assert found.restitution == pytest.approx(0.25, abs=0.15)
