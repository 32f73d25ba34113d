import numpy as np
import pytest
import scipy

from bclone.physics.balance.filters import high_passed, leaky_sums, resampled, smoothed


@pytest.mark.parametrize("count", [50, 126, 3000])
def test_the_filters_are_scipys(count):
    values = np.random.default_rng(count).normal(size=(count, 2)).cumsum(axis=0) @ [1, 1j]
    assert leaky_sums(values, 0.3, 0.9)[1:] == pytest.approx(scipy.signal.lfilter([0.3], [1, -0.9], values), abs=1e-12)
    parabolas = scipy.signal.savgol_filter([values.real, values.imag], 13, 2)
    assert smoothed(values, 13) == pytest.approx([1, 1j] @ parabolas, abs=1e-9)
    high_pass = scipy.signal.butter(4, 0.1, "high", fs=1, output="sos")
    assert high_passed(values, 0.1) == pytest.approx(scipy.signal.sosfiltfilt(high_pass, values), abs=1e-9)


@pytest.mark.parametrize("rows", [2, 3, 4, 40])
def test_the_resampled_path_is_scipys(rows):
    rng = np.random.default_rng(rows)
    for _ in range(30):
        times, points = rng.uniform(0.01, 1, rows).cumsum(), rng.normal(0, 2, (rows, 2)).round()
        wanted = np.linspace(times[0], times[-1] + 1e-6, 200)
        expected = scipy.interpolate.PchipInterpolator(times, points)(wanted) @ [1, 1j]
        assert resampled(times, points, wanted) == pytest.approx(expected, abs=1e-12)
        assert (resampled(times, points, times[:-1]) == points[:-1] @ [1, 1j]).all()
