"""From a command to the board's tilt: motor noise, and a body that takes time."""

import math

from bclone.experiments.bench.traits import FIRST_ORDER, SLOW, SPRINGY, WHITE, Traits
from bclone.physics.balance.board import DT
from bclone.physics.compiler.compiled import inlined
from bclone.physics.compiler.rng import jitter
from bclone.physics.compiler.vectors import Vector, clip, norm, scale

#: Noise that forgets in 0.08, 0.5 and 3 seconds. Their sum is close to pink over the band that moves a ball.
Wander = tuple[Vector, Vector, Vector]

_DAMPING_RATIO = 0.4


@inlined
def wander_on(wander: Wander, stream: int) -> Wander:
    return (
        _forget(wander[0], 0.08, jitter(stream, 0)),
        _forget(wander[1], 0.5, jitter(stream, 1)),
        _forget(wander[2], 3.0, jitter(stream, 2)),
    )


@inlined
def within_reach(traits: Traits, command: Vector) -> Vector:
    return complex(
        min(max(command.real, -traits.reach_left), traits.reach_right),
        min(max(command.imag, -traits.reach_back), traits.reach_forward),
    )


@inlined
def with_noise(traits: Traits, command: Vector, wander: Wander, stream: int) -> Vector:
    """Noise grows with the command (Harris and Wolpert 1998). The colours are scaled to upset a ball about alike."""
    if traits.colour == WHITE:
        noise = scale(jitter(stream, 0), 5.0)
    elif traits.colour == SLOW:
        noise = wander[1]
    else:
        noise = scale(wander[0] + wander[1] + wander[2], 0.6)
    return command + scale(noise, traits.noise + traits.signal_noise * norm(command))


@inlined
def move(traits: Traits, tilt: Vector, rate: Vector, drive: Vector) -> tuple[Vector, Vector]:
    """The tilt and its rate one step on."""
    if traits.body == FIRST_ORDER:
        rate = scale(drive - tilt, 1 / traits.lag)
    elif traits.body == SPRINGY:
        frequency = 2 * _DAMPING_RATIO / traits.lag
        rate += scale(scale(drive - tilt, frequency) - scale(rate, 2 * _DAMPING_RATIO), frequency * DT)
    else:
        fastest = 0.35 / traits.lag
        rate = clip(scale(drive - tilt, 2 / traits.lag), fastest, fastest)
    return clip(tilt + scale(rate, DT), 1.0, 1.0), rate


@inlined
def _forget(value: Vector, seconds: float, kick: Vector) -> Vector:
    keep = 1 - DT / seconds
    return scale(value, keep) + scale(kick, math.sqrt(1 - keep * keep))
