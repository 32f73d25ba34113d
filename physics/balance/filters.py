"""The filters that a fit needs. Loading `scipy.signal` for them would take a tenth of a short fit's time."""

import numpy as np

from bclone.physics.compiler.compiled import outlined
from bclone.physics.compiler.vectors import Vectors, scale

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
