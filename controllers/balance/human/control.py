"""A player like a person. What they see is old; they correct now and then; their body lags and shakes.

Each step has three parts: the lean that they intend, what chance makes of it, and how the body follows.
"""

import cmath
import math

import numpy as np

from bclone.controllers.balance.route import Route, waypoint_cell
from bclone.controllers.balance.steering import aim, cell_centre, lean_on_wall, wall_pressure
from bclone.controllers.balance.view import View
from bclone.controllers.controller import Controller
from bclone.physics.balance.board import DT, RATE, Board
from bclone.physics.compiled import Record, inlined
from bclone.physics.dice import branch, jitter, uniform
from bclone.physics.vectors import Vector, clip, dot, norm, scale, shorten

# Steps of the ball's past that are kept: more than the longest delay, and a power of two.
_PAST = 32
_VECTORS = (
    *("target", "seen", "velocity", "trend", "wanted"),  # perception
    *("held", "muscle", "tilt"),  # from the decision to the board
    *("shake_x", "shake_y", "shake_turn"),  # the tremor's phase on each axis, and its turn a step
    *("doubt", "echo_x", "echo_y", "echo_doubt"),  # what a watching shadow has inferred
)
_NUMBERS = (
    *("pace", "gain", "look_ahead", "noise"),  # the values for the present stretch
    *("drag", "pressure", "follow_share", "noise_scale", "tremor_scale", "correction_rate"),
    *("paused", "until_correction", "until_switch"),
)
_MEMORY = {
    "past": np.zeros(_PAST, complex),
    **dict.fromkeys(_VECTORS, 0j),
    **dict.fromkeys(_NUMBERS, 0.0),
    **dict.fromkeys(("step", "seed", "corrections", "switches"), 0),
    "cell": -1,
}

_PAUSE_ENDS = DT / 1.0
_VELOCITY_SHARE = 0.4
_TREND_SECONDS = 0.15
_NEAR_HOLE_CELLS = 1.5
_CORNER_BEND = 0.4
_ECHO_KEPT = 1 - DT / 2.0
_TURN_SHARE = 0.25


@inlined
def begin(params: Record, memory: Record, view: View) -> None:
    board = view.board
    for age in range(_PAST):
        memory.past[-age & (_PAST - 1)] = view.position - scale(view.velocity, age * DT)
    memory.target = view.position
    memory.seen = view.position - scale(view.velocity, params.delay + DT)
    memory.velocity = memory.trend = memory.wanted = view.velocity
    memory.held = memory.muscle = memory.tilt = view.tilt
    memory.noise = params.noise
    memory.drag = (1 - board.keep) * RATE / (board.pull * math.sin(board.max_tilt_radians))
    memory.correction_rate = math.log(1 + DT / max(params.hold, 1e-9))
    memory.pressure = wall_pressure(params.use_walls, params.leaning_angle)
    memory.shake_turn = cmath.rect(1.0, 2 * math.pi * params.tremor_hz * DT)
    # Noise and tremor enter before the body, scaled so that they come out of it at the stated size.
    kept = math.exp(-2 * DT / params.body_lag)
    memory.follow_share = 1 - kept
    memory.noise_scale = math.sqrt((1 - kept * kept) ** 3 / (1 + kept * kept)) / (1 - kept) ** 2
    memory.tremor_scale = params.tremor * (1 - 2 * kept * memory.shake_turn.real + kept * kept) / (1 - kept) ** 2
    fork(params, memory, view)


@inlined
def step(params: Record, memory: Record, view: View) -> Vector:
    lean = _intend(params, memory, view.board, view.route, view.position)
    memory.until_correction -= memory.correction_rate
    if memory.until_correction <= 0:
        memory.held, memory.corrections = lean, memory.corrections + 1
        memory.until_correction = _wait(memory.seed, -2 * memory.corrections)
    memory.until_switch -= _PAUSE_ENDS if memory.paused else _pause_chance(params)
    if memory.until_switch <= 0:
        memory.paused, memory.switches = 1 - memory.paused, memory.switches + 1
        memory.until_switch = _wait(memory.seed, -2 * memory.switches - 1)
    effort = 0j if memory.paused else memory.held
    spread, noise = _spread(params, memory, effort), jitter(memory.seed, memory.step)
    drive = effort + _involuntary(params, memory) + complex(spread.real * noise.real, spread.imag * noise.imag)
    memory.muscle += scale(drive - memory.muscle, memory.follow_share)
    memory.tilt = clip(memory.tilt + scale(memory.muscle - memory.tilt, memory.follow_share), 1.0, 1.0)
    return memory.tilt


@inlined
def watch(params: Record, memory: Record, view: View, tilt: Vector) -> None:
    """Follow a recording, and infer what it hides: the held lean, a pause, and the tremor's phase.

    Guessing these blindly would start each window with a doubt that the player did not have, and the fit
    would shrink `hold`, `hesitation` and `tremor` to be rid of it.
    """
    lean = _intend(params, memory, view.board, view.route, view.position)
    muscle = memory.tilt + scale(tilt - memory.tilt, 1 / memory.follow_share)
    drive = memory.muscle + scale(muscle - memory.muscle, 1 / memory.follow_share)
    memory.muscle, memory.tilt = muscle, tilt
    effort = drive - _involuntary(params, memory)
    spread = _spread(params, memory, memory.held)
    variance = complex(spread.real**2 + 1e-4, spread.imag**2 + 1e-4)
    chance, change = _correction_chance(params), lean - memory.held
    memory.doubt = scale(memory.doubt + scale(complex(change.real**2, change.imag**2), chance), 1 - chance)
    memory.held += scale(change, chance)
    _infer_pause(params, memory, effort, variance + memory.doubt)
    _infer_tremor(
        memory, drive - complex(params.bias_x, params.bias_y) - scale(memory.held, 1 - memory.paused), variance
    )
    # A Kalman update of the held lean on each axis, as far as the player is not pausing.
    trust_x = (1 - memory.paused) * memory.doubt.real / (memory.doubt.real + variance.real)
    trust_y = (1 - memory.paused) * memory.doubt.imag / (memory.doubt.imag + variance.imag)
    surprise = effort - memory.held
    memory.held += complex(trust_x * surprise.real, trust_y * surprise.imag)
    memory.doubt = complex(memory.doubt.real * (1 - trust_x), memory.doubt.imag * (1 - trust_y))


@inlined
def fork(params: Record, memory: Record, view: View) -> None:
    """Go on with new luck, and with one draw from what is in doubt."""
    dice = branch(branch(view.seed, -1), memory.step)
    memory.seed, memory.corrections, memory.switches = branch(dice, 0), 0, 0
    memory.until_correction, memory.until_switch = _wait(dice, 1), _wait(dice, 2)
    guess = jitter(dice, 3)
    memory.held += complex(math.sqrt(memory.doubt.real) * guess.real, math.sqrt(memory.doubt.imag) * guess.imag)
    memory.paused = 1.0 if uniform(dice, 4) < memory.paused else 0.0
    memory.shake_x = _direction(memory.echo_x + scale(jitter(dice, 5), math.sqrt(memory.echo_doubt.real / 2) + 1e-9))
    memory.shake_y = _direction(memory.echo_y + scale(jitter(dice, 6), math.sqrt(memory.echo_doubt.imag / 2) + 1e-9))


@inlined
def _wait(seed: int, index: int) -> float:
    """An exponential wait, which a rate then counts down.

    Rolling dice at every step would be the same game. But then a slightly different rate would add or drop
    whole events, where now it only moves them, and a fit needs that smoothness.
    """
    return -math.log(1 - uniform(seed, index))


@inlined
def _direction(vector: Vector) -> Vector:
    return scale(vector, 1 / (norm(vector) + 1e-300))


@inlined
def _intend(params: Record, memory: Record, board: Board, route: Route, position: Vector) -> Vector:
    _perceive(params, memory, position)
    # No further than the next cell, or the eye would jump a wall.
    ahead = memory.seen + shorten(scale(memory.velocity, memory.look_ahead), board.cell)
    cell_before = memory.cell
    memory.cell, memory.target = aim(board, route, ahead, memory.cell, memory.target)
    if memory.cell != cell_before:
        _enter_stretch(params, memory, board, route)
    way = lean_on_wall(board, ahead, memory.target - ahead, memory.pressure)
    vigour = 1 / (1 + params.fatigue * memory.step * (DT / 60))
    wanted = scale(way, vigour * memory.pace / math.sqrt(dot(way, way) + 0.1 * board.cell * board.cell))
    memory.wanted += scale(wanted - memory.wanted, _TURN_SHARE)
    expected = memory.velocity + scale(memory.velocity - memory.trend, params.damping / _TREND_SECONDS)
    urge = scale(memory.wanted, memory.drag) + scale(memory.wanted - expected, memory.gain)
    reach_x = params.reach_right if urge.real > 0 else params.reach_left
    reach_y = params.reach_forward if urge.imag > 0 else params.reach_back
    return complex(_within(urge.real, reach_x * vigour), _within(urge.imag, reach_y * vigour))


@inlined
def _perceive(params: Record, memory: Record, position: Vector) -> None:
    memory.past[memory.step & (_PAST - 1)] = position
    age = int(params.delay * RATE)
    newer, older = memory.past[(memory.step - age) & (_PAST - 1)], memory.past[(memory.step - age - 1) & (_PAST - 1)]
    seen = newer + scale(older - newer, params.delay * RATE - age)
    memory.velocity += scale(scale(seen - memory.seen, RATE) - memory.velocity, _VELOCITY_SHARE)
    memory.trend += scale(memory.velocity - memory.trend, DT / _TREND_SECONDS)
    memory.seen = seen
    memory.shake_x *= memory.shake_turn
    memory.shake_y *= memory.shake_turn
    memory.step += 1


@inlined
def _enter_stretch(params: Record, memory: Record, board: Board, route: Route) -> None:
    """Set the values for a straight, a corner, or the neighbourhood of a hole."""
    leg = memory.target - cell_centre(board, memory.cell)
    next_leg = cell_centre(board, waypoint_cell(route, waypoint_cell(route, memory.cell))) - memory.target
    bend = 0.0
    if norm(leg) * norm(next_leg) > 0:
        sharpness = min(max(1 - dot(leg, next_leg) / (norm(leg) * norm(next_leg)), 0.0), 1.0)
        bend = math.sqrt(sharpness) * min(3 * board.cell / norm(leg), 1.0)
    factors = (1.0, 1.0, 1.0, 1.0)
    if route.terrain.hole_gap[memory.cell] < _NEAR_HOLE_CELLS:
        factors = (params.speed_hole, params.gain_hole, params.look_ahead_hole, params.noise_hole)
    elif bend > _CORNER_BEND:
        factors = (params.speed_corner, params.gain_corner, params.look_ahead_corner, params.noise_corner)
    speed, gain, look_ahead, noise = factors
    memory.pace = speed * params.speed * (1 - params.corner_slowing * bend)
    memory.gain, memory.look_ahead, memory.noise = (
        gain * params.gain,
        look_ahead * params.look_ahead,
        noise * params.noise,
    )


@inlined
def _within(urge: float, reach: float) -> float:
    """Small leans come out as meant, and large ones level off at the reach."""
    share = urge * urge / (reach * reach)
    return urge / math.sqrt(math.sqrt(1 + share * share))


@inlined
def _correction_chance(params: Record) -> float:
    return DT / (params.hold + DT)


@inlined
def _pause_chance(params: Record) -> float:
    return params.hesitation * (DT / 60)


@inlined
def _involuntary(params: Record, memory: Record) -> Vector:
    shake = scale(complex(memory.shake_x.real, memory.shake_y.real), memory.tremor_scale)
    return shake + complex(params.bias_x, params.bias_y)


@inlined
def _spread(params: Record, memory: Record, effort: Vector) -> Vector:
    growth = complex(1 + params.noise_gain * abs(effort.real), 1 + params.noise_gain * abs(effort.imag))
    return scale(growth, memory.noise * memory.noise_scale)


@inlined
def _infer_pause(params: Record, memory: Record, effort: Vector, variance: Vector) -> None:
    """Bayes' rule between standing level and holding the lean; `paused` becomes a probability."""
    prior = memory.paused * (1 - _PAUSE_ENDS) + (1 - memory.paused) * _pause_chance(params)
    miss = effort - memory.held
    evidence = (miss.real**2 - effort.real**2) / variance.real + (miss.imag**2 - effort.imag**2) / variance.imag
    # No single step may settle it: real recordings have glitches.
    weight = prior * math.exp(min(max(evidence / 2, -4.0), 4.0))
    memory.paused = weight / (weight + 1 - prior)


@inlined
def _infer_tremor(memory: Record, rest: Vector, variance: Vector) -> None:
    """A resonator on each axis rings in phase with whatever shakes at the tremor's rate."""
    memory.echo_x = scale(memory.echo_x * memory.shake_turn, _ECHO_KEPT) + rest.real
    memory.echo_y = scale(memory.echo_y * memory.shake_turn, _ECHO_KEPT) + rest.imag
    memory.echo_doubt = scale(memory.echo_doubt, _ECHO_KEPT * _ECHO_KEPT) + variance
    memory.shake_x, memory.shake_y = _direction(memory.echo_x), _direction(memory.echo_y)


CONTROLLER = Controller(step, _MEMORY, begin=begin, watch=watch, fork=fork)
