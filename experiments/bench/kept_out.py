"""Three families for the final test alone. Do not read on if you work on a model: they must stay strangers to it."""

import math

from bclone.experiments.bench.mind import Memory, Moment, Motion, Task, foresee, hold, lean_for, speed_at, steps
from bclone.experiments.bench.traits import FIRST_ORDER, PINK, RATE_LIMITED, SLOW, SPRINGY, WHITE, Family, Traits
from bclone.experiments.bench.ways import ALONG_WALLS, ONE_AXIS, SMOOTH, further, spot
from bclone.physics.balance.board import DT
from bclone.physics.compiler.compiled import outlined
from bclone.physics.compiler.rng import jitter
from bclone.physics.compiler.vectors import clip, dot, norm, scale, shorten

_TAU, _RELAY, _EVIDENCE = range(100, 103)

FAMILIES = {
    "heron": Family(
        _TAU,
        (SMOOTH, ONE_AXIS),
        (FIRST_ORDER, SPRINGY),
        (SLOW, PINK),
        {"period": (0.9, 1.3), "gain": (0.4, 0.6), "threshold": (0.35, 0.55), "noise": (0.07, 0.1)},
        learning=(0.0, 0.4),
    ),
    "otter": Family(
        _RELAY,
        (SMOOTH, ALONG_WALLS),
        (FIRST_ORDER, RATE_LIMITED),
        (WHITE, PINK),
        {"period": (0.2, 0.3), "gain": (1.2, 2.0), "threshold": (0.1, 0.25), "noise": (0.1, 0.14)},
        tiring=(0.0, 0.4),
    ),
    "marten": Family(
        _EVIDENCE,
        (SMOOTH, ALONG_WALLS, ONE_AXIS),
        (SPRINGY, RATE_LIMITED),
        (WHITE, SLOW, PINK),
        {"period": (0.6, 0.9), "gain": (0.15, 0.25), "threshold": (0.03, 0.06), "freezing": (0.0, 0.3)},
    ),
}


@outlined
def decide(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    now = foresee(traits, task, moment, moment.seen)
    if traits.law == _TAU:
        return _close_gaps(traits, task, moment, memory, now)
    if traits.law == _RELAY:
        return _switch(traits, task, moment, memory, now)
    return _accumulate(traits, task, moment, memory, now)


@outlined
def _close_gaps(traits: Traits, task: Task, moment: Moment, memory: Memory, now: Motion) -> Memory:
    """Gaps closed one after another, by their time to closure, tau (Lee 1976, 1998).

    The eye lands `period` ahead, and jumps on when `threshold` of that gap is left. The player pushes while tau is
    long, then brakes so that it falls at the rate `gain`. Sideways drift is to end within half of tau.
    """
    speed = speed_at(traits, task, now.position)
    span, aim, due = speed * traits.period, memory.aim, memory.due
    if moment.step >= due or not traits.threshold * span < norm(aim - now.position) < 1.3 * span:
        aim, due = further(task.ways, now.position, span), moment.step + steps(traits.period)
    gap = max(norm(aim - now.position), 0.1 * span)
    towards = scale(aim - now.position, 1 / gap)
    closing = dot(now.velocity, towards)
    tau = gap / max(closing, 0.5 * speed)
    push = 2.5 * speed if tau > 0.8 * traits.period else -(1 - traits.gain) * closing / tau
    drift = now.velocity - scale(towards, closing)
    acceleration = scale(towards, push) - scale(drift, 2 / max(tau, 0.4))
    moment.commands[moment.step] = lean_for(task, now.velocity, acceleration)
    return Memory(now, aim, due)


@outlined
def _switch(traits: Traits, task: Task, moment: Moment, memory: Memory, now: Motion) -> Memory:
    """A relay on a switching surface (Utkin 1977), after the switching seen in manual control by Pew (1966).

    Each axis turns at `gain` tilts a second, one way or the other, or rests within `threshold` of the surface.
    The surface weighs the ball's acceleration by `period`.
    """
    soon = now.position + scale(now.velocity, traits.period)
    flow = scale(task.ways.heading[spot(task.ways, soon)], speed_at(traits, task, soon))
    lean = moment.commands[moment.step - 1] if moment.step else 0j
    acceleration = scale(lean, task.pull) - scale(now.velocity, task.drag)
    off = scale(flow - now.velocity - scale(acceleration, traits.period), 1 / task.speed)
    across = math.copysign(traits.gain, off.real) if abs(off.real) > traits.threshold else 0.0
    along = math.copysign(traits.gain, off.imag) if abs(off.imag) > traits.threshold else 0.0
    moment.commands[moment.step] = lean + complex(across * DT, along * DT)
    return memory


@outlined
def _accumulate(traits: Traits, task: Task, moment: Moment, memory: Memory, now: Motion) -> Memory:
    """Noisy evidence of a miss builds up to a bound, and releases a nudge (Markkula, Boer, Romano and Merat 2018).

    The miss is judged `period` ahead, and the bound is `threshold`. A nudge is `gain` or twice that, on one axis.
    """
    lean = moment.commands[moment.step - 1] if moment.step else 0j
    span = speed_at(traits, task, now.position) * traits.period
    settled = -math.expm1(-task.drag * traits.period) / task.drag
    travel = scale(now.velocity, settled) + scale(lean, task.pull * (traits.period - settled) / task.drag)
    miss = shorten(scale(further(task.ways, now.position, span) - now.position - travel, 1 / span), 2.0)
    before = memory.aim if moment.step else 0j
    evidence = scale(before, 1 - 2 * DT) + scale(miss + scale(jitter(moment.stream, 0), 0.5), DT)
    if abs(evidence.real) > traits.threshold:
        lean += math.copysign(traits.gain * (2 if abs(miss.real) > 0.8 else 1), evidence.real)
        evidence = complex(0, evidence.imag)
    if abs(evidence.imag) > traits.threshold:
        lean += 1j * math.copysign(traits.gain * (2 if abs(miss.imag) > 0.8 else 1), evidence.imag)
        evidence = complex(evidence.real, 0)
    hold(moment, clip(lean, 1.0, 1.0), 0, 1)
    return Memory(now, evidence, 0)
