import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import bclone
from bclone.traces.distances import cosine, mean_distance, mean_distances

paths = arrays(float, st.tuples(st.integers(1, 20), st.just(2)), elements=st.floats(-2, 2))


def line(times, speed=0.1, y=0.0):
    times = np.asarray(times, float)
    return bclone.Trace(times, {"x": speed * times, "y": np.full(len(times), y)})


@given(paths, paths, st.sampled_from(["euclidean", "cosine"]))
def test_a_distance_is_symmetric_and_zero_to_itself(a, b, kind):
    assert mean_distance(a, b, kind) == mean_distance(b, a, kind) >= 0
    assert mean_distance(a, a, kind) == pytest.approx(0, abs=1e-12)


@given(st.lists(paths, min_size=1, max_size=3), st.lists(paths, min_size=1, max_size=3))
def test_all_pairs_at_once_are_as_far_apart_as_one_by_one(first, second):
    one_by_one = [[mean_distance(a, b) for b in second] for a in first]
    assert mean_distances(first, second) == pytest.approx(np.array(one_by_one))


@given(paths, paths)
def test_cosine_stays_between_0_and_2(a, b):
    assert 0 <= mean_distance(a, b, "cosine") <= 2


@given(paths, st.floats(-1, 1))
def test_a_shift_is_its_own_length_away(a, shift):
    assert mean_distance(a, a + np.array([shift, 0])) == pytest.approx(abs(shift), abs=1e-12)


def test_cosine_of_known_angles_and_of_the_origin():
    a = np.array([[1, 0], [1, 0], [1, 0], [0, 0], [0, 0]], float)
    b = np.array([[5, 0], [0, 1], [-1, 0], [0, 0], [1, 1]], float)
    assert cosine(a, b).tolist() == [0, 1, 2, 0, 1]


def test_the_sample_rate_does_not_matter():
    assert bclone.compare(line(np.linspace(0, 2, 101)), line([0, 0.3, 1.1, 2], y=0.25)) == pytest.approx(0.25)


def test_a_coarse_or_jittery_copy_of_a_run_is_close_to_it(scripted_run):
    t, ball = scripted_run.t, scripted_run.stack("xy")
    coarse = bclone.Trace(t[::10], {"x": ball[::10, 0], "y": ball[::10, 1]})
    assert bclone.compare(coarse, scripted_run) < 0.03
    waited = np.vstack([np.tile(ball[0], (150, 1)), ball])
    waited += np.random.default_rng(0).normal(0, 0.001, waited.shape)
    jittery = bclone.Trace(np.arange(len(waited)) / 50, {"x": waited[:, 0], "y": waited[:, 1]})
    assert bclone.compare(jittery, scripted_run) < 0.06


def test_a_run_that_ended_waits_at_its_end():
    # Level for 10 samples, then 0.001, 0.011 ... 0.091 behind, and 0.1 at the end.
    assert bclone.compare(line([0, 1]), line([0, 2])) == pytest.approx(0.56 / 21)


def test_an_idle_start_is_dropped():
    waited = bclone.Trace([0, 1, 3, 5], {"x": [0, 0.0002, 0, 0.2], "y": [0, 0, 0, 0]})
    assert bclone.compare(waited, line([0, 2])) == pytest.approx(0)


def test_signals_mix_by_weight(scripted_run):
    (other,) = bclone.simulate("maze-1", "cascade")
    ball, tilt, mix = (bclone.compare(scripted_run, other, signal=s) for s in ("ball", "tilt", "ball=2,tilt=0.5"))
    assert mix == pytest.approx(2 * ball + 0.5 * tilt)
    assert ball != tilt
