"""The filters that a fit needs. Loading SciPy's would take a fifth of a short fit's time."""

import numpy as np

from bclone.physics.compiler.compiled import outlined
from bclone.physics.compiler.vectors import Vectors, scale
from bclone.traces.trace import Floats

_ORDER = 4
_MIRRORED = 3 * (_ORDER + 1)
_FADING_CYCLES = 20


def leaky_sums(values: Vectors, gain: float, keep: float) -> Vectors:
    """The sum before each value, and after the last. Each step keeps a share of it, and adds `gain` times a value."""
    sums = np.concatenate([[0j], gain * values])
    _accumulate(sums, float(keep))
    return sums


@outlined
def _accumulate(sums: Vectors, keep: float) -> None:
    for step in range(1, len(sums)):
        sums[step] += scale(sums[step - 1], keep)


def resampled(times: Floats, points: Floats, wanted: Floats) -> Vectors:
    """A path through rows of x and y that never overshoots them: the monotone cubic of Fritsch and Butland (PCHIP)."""
    spans = np.diff(times)[:, None]
    chords = np.diff(points, axis=0) / spans
    slopes = np.repeat(chords, 2, axis=0) if len(chords) == 1 else _monotone_slopes(spans, chords)
    row = (np.searchsorted(times, wanted, "right") - 1).clip(0, len(chords) - 1)
    elapsed = (wanted - times[row])[:, None]
    share, leaving, arriving, chord = elapsed / spans[row], slopes[row], slopes[row + 1], chords[row]
    bend = leaving + arriving - 2 * chord
    path = points[row] + elapsed * (leaving + share * (chord - leaving + (share - 1) * bend))
    return np.asarray(path[:, 0] + 1j * path[:, 1])


def _monotone_slopes(spans: Floats, chords: Floats) -> Floats:
    def at_end(own: int, other: int) -> Floats:
        slope = chords[own] + (chords[own] - chords[other]) * spans[own] / (spans[own] + spans[other])
        return np.asarray(slope.clip(np.minimum(3 * chords[own], 0), np.maximum(3 * chords[own], 0)))

    before, after = 2 * spans[1:] + spans[:-1], spans[1:] + 2 * spans[:-1]
    products, sums = chords[:-1] * chords[1:], before * chords[1:] + after * chords[:-1]
    inner = np.divide((before + after) * products, sums, out=np.zeros_like(sums), where=products > 0)
    return np.vstack([at_end(0, 1), inner, at_end(-1, -2)])


def smoothed(values: Vectors, width: int) -> Vectors:
    """By a parabola through each odd `width` of values (Savitzky and Golay). The outer ones serve the ends too."""
    half = width // 2
    powers = np.vander(np.arange(-half, half + 1.0), 3)
    fitted = powers @ np.linalg.pinv(powers)
    middle = np.convolve(values, fitted[half], "valid")
    return np.concatenate([fitted[:half] @ values[:width], middle, fitted[-half:] @ values[-width:]], dtype=complex)


def high_passed(values: Vectors, cutoff: float) -> Vectors:
    """By a Butterworth filter of the fourth order, run both ways. `cutoff` is in cycles a sample."""
    padded = np.pad(values, _MIRRORED, "reflect", reflect_type="odd")
    size = 2 ** (len(padded) + round(_FADING_CYCLES / cutoff)).bit_length()
    frequencies = 1j * np.tan(np.pi * np.fft.fftfreq(size)) / np.tan(np.pi * cutoff)
    poles = 1j * np.exp(1j * np.pi * (np.arange(_ORDER) + 0.5) / _ORDER)
    response = (frequencies / (frequencies - poles[:, None])).prod(axis=0)
    for _ in range(2):
        padded = np.fft.ifft(np.fft.fft(padded - padded[0], size) * response)[: len(padded)][::-1]
    return padded[_MIRRORED:-_MIRRORED]
