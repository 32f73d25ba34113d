"""The control laws of the development families, each a sketch of an account from the literature."""

import math

from bclone.experiments.bench.mind import (
    PROGRAMME_STEPS,
    Memory,
    Moment,
    Motion,
    Task,
    foresee,
    hold,
    imagine,
    imagine_among_walls,
    lean_for,
    speed_at,
    steps,
)
from bclone.experiments.bench.traits import Traits
from bclone.experiments.bench.ways import further, spot
from bclone.physics.balance.board import DT
from bclone.physics.compiler.compiled import outlined
from bclone.physics.compiler.rng import jitter, uniform
from bclone.physics.compiler.vectors import Vector, clip, dot, norm, scale, shorten

OPTIMAL, INTERMITTENT, PLANNER, KEYS, SUBMOVEMENTS, STEERING, GAP_CLOSING, RELAY, ACCUMULATION = range(9)

_SAMPLES, _STAGES = 16, 6


@outlined
def optimal(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    """A Kalman filter on position alone, a predictor and a quadratic regulator (Kleinman, Baron and Levison 1970).

    It tracks a point that travels along the way. Both sets of gains solve the steady Riccati equation of a mass with
    drag: the regulator's for a bandwidth of `gain` radians a second, and the filter's for one of 1 / `period`.
    """
    sent = moment.step - steps(traits.delay + traits.lag)
    model = imagine(task, memory.model, moment.commands[sent] if sent >= 0 else 0j, DT)
    innovation, trust = moment.seen.position - model.position, _riccati(task.drag, 1 / traits.period)
    model = Motion(
        model.position + scale(innovation, trust * DT), model.velocity + scale(innovation, trust**2 / 2 * DT)
    )
    now = foresee(traits, task, moment, model)
    flow = scale(task.ways.heading[spot(task.ways, memory.aim)], speed_at(traits, task, memory.aim))
    # The point waits for a ball that is held up.
    aim = now.position + shorten(memory.aim + scale(flow, DT) - now.position, task.cell)
    # Round a corner it would pull the ball against the wall for good.
    if task.ways.walls[spot(task.ways, scale(aim + now.position, 0.5))]:
        aim = now.position
    correction = scale(aim - now.position, traits.gain**2) + scale(
        flow - now.velocity, _riccati(task.drag, traits.gain)
    )
    moment.commands[moment.step] = lean_for(task, flow, correction)
    return Memory(model, aim, 0)


@outlined
def intermittent(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    """Open-loop plans, renewed when the ball belies them (Gawthrop, Loram, Lakie and Gollee 2011).

    A plan is a pulse and a step of `period` each. An error of `threshold` cells ends it, but not within a
    refractory time.
    """
    now, half = foresee(traits, task, moment, moment.seen), steps(traits.period)
    age = moment.step - memory.due + 2 * half
    belied = age >= steps(0.25) and norm(now.position - memory.model.position) > traits.threshold * task.cell
    if moment.step < memory.due and not belied:
        return Memory(imagine(task, memory.model, moment.commands[moment.step], DT), memory.aim, memory.due)
    speed, seconds = speed_at(traits, task, now.position), half * DT
    aim = further(task.ways, now.position, 2 * seconds * speed)
    arrival = scale(task.ways.heading[spot(task.ways, aim)], speed)
    midway = scale(aim - now.position, 1 / seconds) - scale(now.velocity + arrival, 0.5)
    hold(moment, _lean_between(task, now.velocity, midway, seconds), 0, half)
    hold(moment, _lean_between(task, midway, arrival, seconds), half, 2 * half)
    return Memory(now, aim, moment.step + 2 * half)


@outlined
def planner(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    """Imagined leans, averaged by how well they turn out (path integral control; Kappen 2005).

    Every `period` it tries leans spread by `gain` about the last, and looks `threshold` seconds ahead.
    """
    if moment.step < memory.due:
        return memory
    now = foresee(traits, task, moment, moment.seen)
    speed, seconds = speed_at(traits, task, now.position), traits.threshold / _STAGES
    total, weights, lowest = 0j, 0.0, math.inf
    for sample in range(_SAMPLES):
        lean = clip(scale(memory.aim, 0.6) + scale(jitter(moment.stream, sample), traits.gain), 1.0, 1.0)
        motion, cost = now, 0.0
        for _ in range(_STAGES):
            motion = imagine_among_walls(task, motion, lean, seconds)
            haste = max(norm(motion.velocity) / speed - 0.8, 0.0)
            cost += (task.ways.to_goal[spot(task.ways, motion.position)] + 4 * haste**2) / _STAGES
        # Weights are kept relative to the best so far, or they would underflow.
        if cost < lowest:
            fade = math.exp(6 * (cost - lowest))
            total, weights, lowest = scale(total, fade), weights * fade, cost
        weight = math.exp(6 * (lowest - cost))
        total, weights = total + scale(lean, weight), weights + weight
    lean, wait = scale(total, 1 / weights), _uneven(traits.period, moment.stream)
    hold(moment, lean, 0, wait)
    return Memory(now, lean, moment.step + wait)


@outlined
def keys(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    """Arrow keys, one choice for each cycle of perceiving and acting (Card, Moran and Newell 1983).

    A key leans by `gain` for about `period`. It is down if the ball would otherwise coast short of the mark by more
    than `threshold` of what one press adds.
    """
    if moment.step < memory.due:
        return memory
    now = foresee(traits, task, moment, moment.seen)
    glide = 1 / task.drag
    mark = further(task.ways, now.position, speed_at(traits, task, now.position) * (glide + traits.period))
    short = mark - now.position - scale(now.velocity, glide)
    slack = min(traits.threshold * traits.gain * task.pull * traits.period * glide, 0.5 * task.speed * glide)
    across = math.copysign(traits.gain, short.real) if abs(short.real) > slack else 0.0
    along = math.copysign(traits.gain, short.imag) if abs(short.imag) > slack else 0.0
    wait = _uneven(traits.period, moment.stream)
    hold(moment, complex(across, along), 0, wait)
    return Memory(now, mark, moment.step + wait)


@outlined
def submovements(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    """Overlapping minimum-jerk moves of the ball (Flash and Hogan 1985; Flash and Henis 1991).

    One starts every `period` and lasts `gain` times as long. It adds what those under way will leave undone.
    """
    if moment.step < memory.due:
        return memory
    now, length = foresee(traits, task, moment, moment.seen), min(steps(traits.gain * traits.period), PROGRAMME_STEPS)
    seconds, momentum = length * DT, now.velocity
    for ahead in range(length):
        momentum += scale(moment.commands[moment.step + ahead], task.pull * DT)
    aim = further(task.ways, now.position, speed_at(traits, task, now.position) * (seconds + traits.period) / 2)
    reach = aim - now.position - scale(momentum, 1 / task.drag)
    for ahead in range(length):
        phase = (ahead + 0.5) / length
        velocity = scale(reach, 30 * (phase * (1 - phase)) ** 2 / seconds)
        acceleration = scale(reach, 60 * phase * (1 - phase) * (1 - 2 * phase) / seconds**2)
        moment.commands[moment.step + ahead] += lean_for(task, velocity, acceleration)
    return Memory(now, aim, moment.step + _uneven(traits.period, moment.stream))


@outlined
def steering(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    """The direction of the lean is a damped spring, drawn to the goal and repelled by holes (Fajen and Warren 2003).

    The goal lies `period` ahead on the way. The spring's frequency is `gain`, and holes repel by `threshold`.
    Nothing regulates the speed: the lean is the one that would keep up the pace.
    """
    now = foresee(traits, task, moment, moment.seen)
    speed = speed_at(traits, task, now.position)
    soon = now.position + scale(now.velocity, 0.4)
    way = further(task.ways, now.position, traits.period * speed) - soon
    # The memory holds the direction as a unit vector, and its rate of turn.
    facing, turning = (memory.aim, memory.model.velocity.real) if moment.step else (scale(way, 1 / _size(way)), 0.0)
    bearing = way * facing.conjugate()
    aside = scale(facing * 1j, 0.4 * task.cell)
    left, right = task.ways.clearance[spot(task.ways, soon + aside)], task.ways.clearance[spot(task.ways, soon - aside)]
    torque = math.atan2(bearing.imag, bearing.real) + traits.threshold * (math.exp(-2 * right) - math.exp(-2 * left))
    turning += (traits.gain**2 * torque - 1.6 * traits.gain * turning) * DT
    facing *= complex(1, turning * DT)
    facing = scale(facing, 1 / _size(facing))
    moment.commands[moment.step] = lean_for(task, scale(facing, speed), 0j)
    return Memory(Motion(now.position, complex(turning, 0)), facing, 0)


@outlined
def gap_closing(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    """Gaps closed one after another, by their time to closure, tau (Lee 1976, 1998).

    The eye lands `period` ahead, and jumps on when `threshold` of that gap is left. The player pushes while tau is
    long, then brakes so that it falls at the rate `gain`. Sideways drift is to end within half of tau.
    """
    now = foresee(traits, task, moment, moment.seen)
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
def relay(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    """A relay on a switching surface (Utkin 1977), after the switching seen in manual control by Pew (1966).

    Each axis turns at `gain` tilts a second, one way or the other, or rests within `threshold` of the surface.
    The surface weighs the ball's acceleration by `period`.
    """
    now = foresee(traits, task, moment, moment.seen)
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
def accumulation(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    """Noisy evidence of a miss builds up to a bound, and releases a nudge (Markkula, Boer, Romano and Merat 2018).

    The miss is judged `period` ahead, and the bound is `threshold`. A nudge is `gain` or twice that, on one axis.
    """
    now = foresee(traits, task, moment, moment.seen)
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


@outlined
def _riccati(drag: float, bandwidth: float) -> float:
    return math.sqrt(drag**2 + 2 * bandwidth**2) - drag


@outlined
def _lean_between(task: Task, before: Vector, after: Vector, seconds: float) -> Vector:
    return lean_for(task, scale(before + after, 0.5), scale(after - before, 1 / seconds))


@outlined
def _uneven(seconds: float, stream: int) -> int:
    return steps(seconds * (0.75 + 0.5 * uniform(stream, _SAMPLES)))


@outlined
def _size(vector: Vector) -> float:
    return norm(vector) + 1e-12
