import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bclone
from bclone.physics.balance.board import FELL, TIMED_OUT, WON, board_of, is_wall, locate, outcome
from bclone.physics.balance.level import Level, Physics
from bclone.physics.balance.pymunk_world import PymunkWorld
from bclone.physics.balance.recordings import BALL, TILT, level_of
from bclone.physics.balance.twin import TwinWorld

# Flat walls made of several rectangles, lone corners, and a diagonal with no gap.
ROOM = ("S...#..", "..#.#..", ".#..##.", "#......", "...##.G")
# Grooves that lead along walls, into them and past their corners.
RAMPS = ("S936#..", "27#1#..", "8#44##.", "#.79...", "...##.G")
physics = st.builds(
    Physics,
    ball_radius=st.floats(0.05, 0.49),
    max_tilt=st.floats(1, 90),
    damping=st.floats(0, 3),
    restitution=st.floats(0, 1),
    ramp_lean=st.floats(0.05, 0.6),
    ramp_speed=st.floats(0.05, 2),
    disturbance=st.sampled_from([0.0, 1.0]),
)
worlds = pytest.mark.parametrize("world_type", [TwinWorld, PymunkWorld])


def thrashing(seed, steps):
    rng = np.random.default_rng(seed)
    return np.repeat(rng.uniform(-1, 1, (steps // 25, 2)) @ [1, 1j], 25).tolist()


@given(physics, st.integers(0, 1000))
def test_the_ball_never_passes_through_a_wall(physics, seed):
    level = Level(ROOM, rim=True, physics=physics)
    board, world = board_of(level), TwinWorld(level)
    row, column = locate(board, world.reset(seed).position)
    for tilt in thrashing(seed, 500):
        next_row, next_column = locate(board, world.step(tilt).position)
        assert not is_wall(board, next_row, next_column)
        assert not (is_wall(board, row, next_column) and is_wall(board, next_row, column))
        assert max(abs(next_row - row), abs(next_column - column)) <= 1
        row, column = next_row, next_column


@settings(max_examples=30)
@given(physics, st.integers(0, 1000), st.sampled_from([ROOM, RAMPS]))
def test_each_step_of_the_twin_is_pymunks(physics, seed, rows):
    level = Level(rows, rim=True, physics=physics)
    twin, real = TwinWorld(level), PymunkWorld(level)
    real.reset(seed)
    for tilt in thrashing(seed, 400):
        twin.restore(real.snapshot())
        assert twin.step(tilt)[:3] == pytest.approx(real.step(tilt)[:3], abs=1e-8)


@worlds
def test_a_restored_world_goes_on_as_before(world_type):
    world, tilts = world_type(Level(ROOM, rim=True, physics=Physics(disturbance=0.5))), thrashing(1, 300)
    states = [world.step(tilt) for tilt in tilts]
    world.restore(states[149])
    assert [world.step(tilt).position for tilt in tilts[150:]] == pytest.approx([s.position for s in states[150:]])


@worlds
def test_tilt_damping_and_bounce_follow_their_definitions(world_type):
    world = world_type(Level(("S....", "....G"), rim=True, physics=Physics(max_tilt=20, damping=1, restitution=0.5)))
    pushed = world.step(0.5 + 0j)
    assert pushed.velocity == pytest.approx(5 / 7 * 9.81 * math.sin(math.radians(10)) * 0.02)
    assert world.step(0j).velocity == pytest.approx(pushed.velocity * math.exp(-0.02))
    world.restore(pushed._replace(position=-0.87 + 0.2j, velocity=-1 + 0j))
    assert world.step(0j).velocity == pytest.approx(0.5)


@pytest.mark.parametrize(("tilt", "end"), [(1, WON), (-1, FELL), (1j, FELL), (0, TIMED_OUT)])
def test_how_a_run_ends(tilt, end):
    level = Level(("OSG",), time_limit=5)
    world = TwinWorld(level)
    while not (state := outcome(board_of(level), world.step(complex(tilt)))):
        pass
    assert state == end


@pytest.mark.slow
def test_compiled_code_is_reused_by_the_next_process(tmp_path, monkeypatch):
    monkeypatch.setenv("BCLONE_CACHE", str(tmp_path))
    code = "from bclone.physics.compiler.vectors import norm; norm(1j); print(len(norm.for_python.stats.cache_hits))"
    assert [subprocess.check_output([sys.executable, "-c", code]).strip() for _ in range(2)] == [b"0", b"1"]


@pytest.mark.parametrize("pattern", ["trace-1.csv", "release-240f011/workspace/**/2026-12-01-100500.csv"])
def test_recordings_from_before_ramps_replay_exactly(request, pattern):
    (run,) = bclone.load(next((request.config.rootpath / "tests/formats").glob(pattern)))
    world = PymunkWorld(level_of(run))
    world.reset(int(run.meta.get("seed", 0)))
    replayed = [world.step(tilt).position for tilt in (run.stack(TILT) @ [1, 1j]).tolist()[:-1]]
    assert replayed == pytest.approx((run.stack(BALL) @ [1, 1j])[1:].tolist(), abs=1e-12)
