"""Three families for the final test alone. Do not read on if you work on a model: they must stay strangers to it.

They were written without sight of any fitted model, and their ranges were set by their own play.
"""

import math

from bclone.experiments.bench.mind import Memory, Moment, Motion, Task, foresee, imagine, lean_for, speed_at, steps
from bclone.experiments.bench.traits import FIRST_ORDER, PINK, RATE_LIMITED, SLOW, SPRINGY, WHITE, Family, Traits
from bclone.experiments.bench.ways import ALONG_WALLS, ONE_AXIS, SMOOTH, further, spot
from bclone.physics.balance.board import DT
from bclone.physics.compiler.compiled import outlined
from bclone.physics.compiler.rng import jitter, uniform
from bclone.physics.compiler.vectors import Vector, clip, dot, norm, scale

ROCKING, SAFETY_MARGIN, SINGLE_CHANNEL = range(100, 103)

FAMILIES = {
    "badger": Family(
        ROCKING,
        (SMOOTH, ALONG_WALLS),
        (FIRST_ORDER, SPRINGY),
        (SLOW, PINK),
        {"period": (0.7, 1.1), "gain": (0.6, 1.0), "threshold": (0.05, 0.12), "noise": (0.1, 0.14)},
        tiring=(0.0, 0.3),
    ),
    "ibis": Family(
        SAFETY_MARGIN,
        (SMOOTH, ALONG_WALLS, ONE_AXIS),
        (FIRST_ORDER, SPRINGY, RATE_LIMITED),
        (WHITE, SLOW, PINK),
        {"period": (0.6, 0.9), "gain": (1.5, 2.5), "threshold": (0.5, 0.9)},
        learning=(0.0, 0.3),
    ),
    "lynx": Family(
        SINGLE_CHANNEL,
        (SMOOTH, ONE_AXIS),
        (FIRST_ORDER, RATE_LIMITED),
        (WHITE, PINK),
        {"period": (0.25, 0.4), "gain": (0.9, 1.4), "threshold": (0.04, 0.1)},
        learning=(0.1, 0.5),
    ),
}

_LOOKS = 5
#: The cosine of the widest angle from the way that still counts as following it.
_ON_COURSE = 0.85


@outlined
def decide(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    if moment.step == 0:
        memory = Memory(Motion(0j, 0j), 0j, 0)
    if traits.law == ROCKING:
        return _rocking(traits, task, moment, memory)
    if traits.law == SAFETY_MARGIN:
        return _safety_margin(traits, task, moment, memory)
    return _single_channel(traits, task, moment, memory)


@outlined
def _rocking(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    """A rhythm that never stops, and is steered by reshaping it (rhythm as a primitive; Hogan and Sternad 2012).

    The player pumps the ball along, one stroke a `period`, and a miss hurries the beat. The lean swells and ebbs by
    `gain` of itself and sways sideways by `threshold`. What is seen reshapes the stroke mostly while it builds.
    """
    now = foresee(traits, task, moment, moment.seen)
    # The memory holds the stroke, and the phase of the beat.
    stroke, phase = memory.aim, memory.model.position.real
    flow = _flow(traits, task, now.position, 0.6 * traits.period)
    miss = flow - now.velocity
    tempo = 1 + 0.3 * min(norm(miss) / task.speed, 1.0) + 0.5 * jitter(moment.stream, 0).real
    phase += 2 * math.pi * tempo * DT / traits.period
    openness = (1 + math.cos(phase)) ** 2
    stroke += scale(lean_for(task, flow, scale(miss, 2.0)) - stroke, 5 * openness * DT)
    sway = scale(1j * _direction(stroke), traits.threshold * math.cos(phase))
    moment.commands[moment.step] = scale(stroke, 1 + traits.gain * math.sin(phase)) + sway
    return Memory(Motion(complex(phase, 0), 0j), stroke, 0)


@outlined
def _safety_margin(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    """Errors are neglected until the time to line crossing is short (Godthelp, Milgram and Blaauw 1984).

    The lean stays while it keeps the ball in its lane for `period`. Otherwise it changes at `gain` over the time that
    is left. The lane ends `threshold` cells from a hole, and the pace grows with its width (Accot and Zhai 1997).
    """
    now, lean = foresee(traits, task, moment, moment.seen), memory.aim
    speed = speed_at(traits, task, now.position) * (0.6 + 0.15 * _width(task, now.position))
    # A ball that is already inside the margin may stay as near, but come no nearer.
    margin = min(traits.threshold, task.ways.clearance[spot(task.ways, now.position)])
    ahead = now
    for look in range(1, _LOOKS + 1):
        ahead = imagine(task, ahead, lean, traits.period / _LOOKS)
        if not _in_lane(task, ahead, speed, margin):
            left = look * traits.period / _LOOKS
            mark = further(task.ways, now.position, 0.7 * traits.period * speed)
            flow = scale(_direction(mark - now.position), speed)
            escape = lean_for(task, flow, scale(flow - now.velocity, 1 / (0.25 + left)))
            lean += scale(clip(escape, 1.0, 1.0) - lean, traits.gain * DT / left)
            break
    moment.commands[moment.step] = lean
    return Memory(now, lean, 0)


@outlined
def _single_channel(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    """One channel of attention (Welford 1952), shared between the two axes like glances at dials (Senders 1964).

    A glance lasts about `period`, and tends to go to the axis that is further off. A switch loses `threshold` seconds.
    The watched axis leans by `gain` for its error in speed, on top of a posture that sums that error. The other sinks
    back to its posture.
    """
    now = foresee(traits, task, moment, moment.seen)
    # The memory holds the postures, the watched axis as a unit vector, and the step at which it comes into focus.
    posture, axis, focused = memory.model.position, memory.aim, memory.model.velocity.real
    miss = scale(_flow(traits, task, now.position, 0.6) - now.velocity, 1 / task.speed)
    due = memory.due
    if moment.step >= due:
        # The neglected axis grows uncertain, and that draws the eye too.
        lure = complex(abs(miss.real), abs(miss.imag)) - scale(axis, 0.3) + scale(jitter(moment.stream, 0), 0.1)
        chosen = 1 + 0j if lure.real > lure.imag else 1j
        if chosen != axis:
            axis, focused = chosen, float(moment.step + steps(traits.threshold))
        due = moment.step + steps(traits.period * (0.6 + 0.8 * uniform(moment.stream, 1)))
    lean = moment.commands[moment.step - 1] if moment.step else 0j
    lean += scale(posture - lean, DT / 0.4)
    if moment.step >= focused:
        # The gain is relative to the board, so that it suits any damping.
        push = traits.gain * dot(miss, axis) * task.speed * (1 + task.drag) / task.pull
        posture += scale(axis, (2.0 * push - 0.5 * dot(posture, axis)) * DT)
        posture = clip(posture, 0.7, 0.7)
        lean += scale(axis, (dot(posture - lean, axis) + push) * DT / 0.06)
    moment.commands[moment.step] = lean
    return Memory(Motion(posture, complex(focused, 0)), axis, due)


@outlined
def _flow(traits: Traits, task: Task, position: Vector, seconds: float) -> Vector:
    """The mean velocity of a ball that followed the way from here for so long."""
    return scale(further(task.ways, position, seconds * speed_at(traits, task, position)) - position, 1 / seconds)


@outlined
def _in_lane(task: Task, motion: Motion, speed: float, margin: float) -> bool:
    place, rolling = spot(task.ways, motion.position), norm(motion.velocity)
    if task.ways.walls[place] or task.ways.clearance[place] < margin:
        return False
    return 0.6 * speed < rolling < 1.3 * speed and dot(motion.velocity, task.ways.heading[place]) > _ON_COURSE * rolling


@outlined
def _width(task: Task, position: Vector) -> float:
    """Cells of floor across the way, up to two on each side."""
    aside, width = scale(1j * task.ways.heading[spot(task.ways, position)], 0.5 * task.cell), 0.0
    for side in (-1, 1):
        for reach in range(1, 5):
            place = spot(task.ways, position + scale(aside, side * reach))
            if task.ways.walls[place] or task.ways.clearance[place] == 0:
                break
            width += 0.5
    return width


@outlined
def _direction(vector: Vector) -> Vector:
    return scale(vector, 1 / (norm(vector) + 1e-12))
