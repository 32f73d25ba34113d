"""Balance measures of a centre of pressure, after Quijoux et al. (2021)."""

import math

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from bclone.traces.posturography.board_log import COP, OFF_CENTRE
from bclone.traces.trace import Floats, Trace

_RATE, _WINDOW_SECONDS, _CUTOFF_HZ = 25.0, 0.08, 10.0
_BAND_HZ, _SEGMENT_SECONDS = (0.15, 5.0), 10.0
_SUSTAINED_SECONDS, _LONGEST_STEP_SECONDS = 0.5, 2.0
_LEAST_SECONDS, _MOST_SECONDS = 1.0, 100_000.0


def sway(
    trace: Trace, *, raw: bool = False, start: float | None = None, end: float | None = None, smoothness: bool = False
) -> dict[str, float | None]:
    """The measures of a board log, by name; each name ends in its unit.

    Where positions count from a laboratory's origin, the reach is None, and so is the mean position unless `raw`.

    Args:
        raw: Take the samples as they are, without resampling and filtering.
        start, end: Seconds on the recording's own clock.
        smoothness: Add `sparc`, which has a meaning only if the span holds one weight shift.
    """
    path, rate = sway_path(trace, raw, start, end)
    centred, seconds = path - path.mean(axis=0), len(path) / rate
    moves = np.linalg.norm(np.diff(path, axis=0), axis=1)
    measures: dict[str, float | None] = {
        "seconds": seconds,
        "mean_velocity_mm_s": float(moves.sum()) / seconds,
        "ellipse_area_mm2": math.pi * math.sqrt(max(float(np.linalg.det(ellipse(path))), 0.0)),
        "rms_mm": math.sqrt((centred**2).sum(axis=1).mean()),
        "range_mm": _diameter(centred),
    }
    for axis, values in zip("xy", path.T, strict=True):
        measures |= {
            f"mean_{axis}_mm": values.mean(),
            f"rms_{axis}_mm": values.std(),
            f"range_{axis}_mm": np.ptp(values),
        }
        measures |= dict(zip((f"f50_{axis}_hz", f"f95_{axis}_hz"), _frequencies(values, rate), strict=True))
    held = min(max(round(_SUSTAINED_SECONDS * rate), 1), len(path))
    for side, lean in {"left": -path[:, 0], "right": path[:, 0], "forward": path[:, 1], "back": -path[:, 1]}.items():
        measures[f"reach_{side}_mm"] = sliding_window_view(lean, held).min(axis=1).max()
    if OFF_CENTRE.items() <= trace.meta.items():
        measures |= {name: None for name in measures if name.startswith("reach")}
        measures |= {} if raw else {"mean_x_mm": None, "mean_y_mm": None}
    if smoothness:
        measures["sparc"] = sparc(moves * rate, rate) if moves.any() else None
    return {name: None if value is None else float(value) for name, value in measures.items()}


def sway_path(trace: Trace, raw: bool, start: float | None, end: float | None) -> tuple[Floats, float]:
    """The centre of pressure in mm, shape (samples, 2), and its rate."""
    if COP[0] not in trace.columns:
        raise trace.error(
            "sway needs a balance board's or a force plate's log, and this has no centre of pressure. "
            'If two of its columns are one, name them with --columns "cop_x=NAME,cop_y=NAME".'
        )
    inside = within(trace, start, end)
    t, path = trace.t[inside], trace.stack(COP)[inside]
    if len(t) < 4 or not (0 if raw else _LEAST_SECONDS) <= t[-1] - t[0] <= _MOST_SECONDS:
        span = f"This recording runs from {trace.t[0]:g} to {trace.t[-1]:g} s, and the span has {len(t)} samples"
        raise trace.error(f"sway needs from a second to a day of standing. {span}.")
    if (step := float(np.median(np.diff(t)))) > _LONGEST_STEP_SECONDS:
        raise trace.error(f"the samples are {step:g} s apart, which shows no sway. If those are ms, give --units t=ms.")
    if raw:
        return path, (len(t) - 1) / float(t[-1] - t[0])
    return scipy.signal.sosfiltfilt(
        scipy.signal.butter(4, _CUTOFF_HZ, fs=_RATE, output="sos"), _swarii(t, path), axis=0
    ), _RATE


def within(trace: Trace, start: float | None, end: float | None) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    return (trace.t >= (-math.inf if start is None else start)) & (trace.t <= (math.inf if end is None else end))


def ellipse(path: Floats) -> Floats:
    """The matrix M of the 95% prediction ellipse, whose edge is where d·M⁻¹d = 1 for d from the mean."""
    n = len(path)
    return np.cov(path.T) * 2 * scipy.special.fdtri(2, n - 2, 0.95) * (n + 1) * (n - 1) / (n * (n - 2))


def sparc(speed: Floats, rate: float) -> float:
    """The spectral arc length of one movement (Balasubramanian et al. 2015). Nearer to 0 is smoother."""
    points = 2 ** (math.ceil(math.log2(len(speed))) + 4)
    spectrum = np.abs(np.fft.rfft(speed, points))
    spectrum = (spectrum / spectrum.max())[np.fft.rfftfreq(points, 1 / rate) <= _CUTOFF_HZ]
    spectrum = spectrum[: np.flatnonzero(spectrum >= 0.05).max(initial=1) + 1]
    return -float(np.hypot(1 / (len(spectrum) - 1), np.diff(spectrum)).sum())


def _swarii(t: Floats, path: Floats) -> Floats:
    """Each output is the mean of the samples in its window, weighted by the time that each stands for."""
    times = t[0] + np.arange(int((t[-1] - t[0]) * _RATE + 1e-6) + 1) / _RATE
    opens, closes = np.maximum(times - _WINDOW_SECONDS / 2, t[0]), np.minimum(times + _WINDOW_SECONDS / 2, t[-1])
    # The margin keeps rounding from deciding about a sample on the window's edge.
    first = np.searchsorted(t, times - _WINDOW_SECONDS / 2 + 1e-6)
    last = np.searchsorted(t, times + _WINDOW_SECONDS / 2 - 1e-6) - 1
    filled = first <= last
    first, last, opens, closes = first[filled], last[filled], opens[filled], closes[filled]
    edges = np.concatenate([t[:1], (t[1:] + t[:-1]) / 2, t[-1:]])
    areas = np.vstack([np.zeros(2), np.cumsum(path * np.diff(edges)[:, None], axis=0)])
    # The window's first and last sample stand for the time up to its edges.
    total = areas[last + 1] - areas[first]
    total += path[first] * (edges[first] - opens)[:, None] + path[last] * (closes - edges[last + 1])[:, None]
    return np.column_stack([np.interp(times, times[filled], means) for means in total.T / (closes - opens)])


def _frequencies(values: Floats, rate: float) -> tuple[float | None, float | None]:
    """Below which half, and 95%, of the band's power lies. None for less than one segment."""
    segment = round(_SEGMENT_SECONDS * rate)
    if not 2 <= segment <= len(values):
        return None, None
    hertz, power = scipy.signal.welch(values, rate, nperseg=segment)
    band = (hertz >= _BAND_HZ[0]) & (hertz <= _BAND_HZ[1])
    if not power[band].sum() > 0:
        return None, None
    half, most = hertz[band][np.searchsorted(power[band].cumsum() / power[band].sum(), (0.5, 0.95))]
    return round(half, 6), round(most, 6)


def _diameter(points: Floats) -> float:
    """The greatest distance between two points, as the greatest width over directions a degree apart."""
    return max(float(np.ptp(points @ [math.cos(angle), math.sin(angle)])) for angle in np.radians(np.arange(180)))
