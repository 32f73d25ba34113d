"""Elementary functions as plain arithmetic, which runs in lanes where the C library's functions do not."""

import math

from bclone.physics.compiler.compiled import inlined
from bclone.physics.compiler.lanes import where


@inlined
def sine(angle: float) -> float:
    """Right to 1e-15 up to a right angle: Taylor's series for a third of it, and the triple-angle formula."""
    x = angle * (1 / 3)
    s = x * x
    tail = 1 / 362880 + s * (-1 / 39916800 + s * (1 / 6227020800))
    third = x + x * s * (-1 / 6 + s * (1 / 120 + s * (-1 / 5040 + s * tail)))
    return third * (3 - 4 * third * third)


@inlined
def logarithm(number: float) -> float:
    """Right to 1e-10, by the series of the inverse hyperbolic tangent."""
    fraction, exponent = math.frexp(number)
    small = fraction < 0.7071
    fraction, exponent = where(small, 2 * fraction, fraction), where(small, exponent - 1, exponent)
    x = (fraction - 1) / (fraction + 1)
    s = x * x
    return exponent * math.log(2.0) + x * (2 + s * (2 / 3 + s * (2 / 5 + s * (2 / 7 + s * (2 / 9 + s * (2 / 11))))))


@inlined
def exponential(power: float) -> float:
    """Right to one part in 1e8 from −4 to 4: Taylor's series for a sixteenth of the power, squared four times."""
    x = power * (1 / 16)
    value = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040)))))))
    for _ in range(4):
        value *= value
    return value
