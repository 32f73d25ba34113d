"""A player like a person. What they see is old; they correct now and then; their body lags and shakes.

Each step has three parts: the lean that they intend, what chance makes of it, and how the body follows.
"""

import math

import numpy as np

from bclone.controllers.balance.climbing import climbing_lean, ramp_to_climb
from bclone.controllers.balance.route import waypoint_cell
from bclone.controllers.balance.steering import aim, cell_centre, lean_on_wall, wall_pressure
from bclone.controllers.balance.view import View
from bclone.controllers.controller import LaneWise
from bclone.physics.balance.board import DT, RATE
from bclone.physics.compiler.compiled import Record, inlined
from bclone.physics.compiler.elementary import exponential, logarithm
from bclone.physics.compiler.lanes import some, where
from bclone.physics.compiler.rng import branch, jitter, uniform
from bclone.physics.compiler.vectors import Vector, clip, dot, norm, scale, shorten

# Steps of the ball's past that are kept: more than the longest delay, and a power of two.
_PAST = 32
_VECTORS = (
    *("target", "recalled", "seen", "velocity", "trend", "wanted"),  # perception
    *("held", "muscle", "tilt"),  # from the decision to the board
    *("shake_x", "shake_y", "shake_turn"),  # the tremor's phase on each axis, and its turn a step
    *("doubt", "echo_x", "echo_y", "echo_doubt"),  # what a watching shadow has inferred
)
_NUMBERS = (
    *("pace", "gain", "look_ahead", "noise"),  # the values for the present stretch
    *("drag", "pressure", "follow_share", "noise_scale", "tremor_scale", "correction_rate"),
    *("strain_left", "strain_right", "strain_forward", "strain_back"),  # one over each reach, since dividing is slow
    *("paused", "until_correction", "until_switch"),
)
_MEMORY = {
    "past": np.zeros(_PAST, complex),
    **dict.fromkeys(_VECTORS, 0j),
    **dict.fromkeys(_NUMBERS, 0.0),
    **dict.fromkeys(("seed", "corrections", "switches"), 0),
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
    memory.recalled = view.position - scale(view.velocity, (int(params.delay * RATE) + 1) * DT)
    memory.seen = view.position - scale(view.velocity, params.delay + DT)
    memory.velocity = memory.trend = memory.wanted = view.velocity
    memory.held = memory.muscle = memory.tilt = view.tilt
    memory.noise = params.noise
    memory.strain_left, memory.strain_right = 1 / params.reach_left, 1 / params.reach_right
    memory.strain_forward, memory.strain_back = 1 / params.reach_forward, 1 / params.reach_back
    memory.drag = (1 - board.keep) * RATE / (board.pull * math.sin(board.max_tilt_radians))
    memory.correction_rate = math.log(1 + DT / max(params.hold, 1e-9))
    memory.pressure = wall_pressure(params.use_walls, params.leaning_angle)
    turn = 2 * math.pi * params.tremor_hz * DT
    memory.shake_turn = complex(math.cos(turn), math.sin(turn))
    # Noise and tremor enter before the body, scaled so that they come out of it at the stated size.
    kept = math.exp(-2 * DT / params.body_lag)
    memory.follow_share = 1 - kept
    memory.noise_scale = math.sqrt((1 - kept * kept) ** 3 / (1 + kept * kept)) / (1 - kept) ** 2
    memory.tremor_scale = params.tremor * (1 - 2 * kept * memory.shake_turn.real + kept * kept) / (1 - kept) ** 2
    fork(params, memory, view)


@inlined
def step(params: Record, memory: Record, view: View) -> Vector:
    lean = _intend(params, memory, view)
    memory.until_correction -= memory.correction_rate
    correcting = memory.until_correction <= 0
    if some(correcting):
        memory.held, memory.corrections = where(correcting, lean, memory.held), memory.corrections + correcting
        memory.until_correction = where(
            correcting, _wait(memory.seed, -2 * memory.corrections), memory.until_correction
        )
    memory.until_switch -= where(memory.paused > 0, _PAUSE_ENDS, _pause_probability(params))
    switching = memory.until_switch <= 0
    if some(switching):
        memory.paused, memory.switches = where(switching, 1 - memory.paused, memory.paused), memory.switches + switching
        memory.until_switch = where(switching, _wait(memory.seed, -2 * memory.switches - 1), memory.until_switch)
    effort = where(memory.paused > 0, 0j, memory.held)
    spread, noise = _spread(params, memory, effort), jitter(memory.seed, view.step + 1)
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
    lean = _intend(params, memory, view)
    muscle = memory.tilt + scale(tilt - memory.tilt, 1 / memory.follow_share)
    drive = memory.muscle + scale(muscle - memory.muscle, 1 / memory.follow_share)
    memory.muscle, memory.tilt = muscle, tilt
    effort = drive - _involuntary(params, memory)
    spread = _spread(params, memory, memory.held)
    variance = complex(spread.real**2 + 1e-4, spread.imag**2 + 1e-4)
    probability, change = _correction_probability(params), lean - memory.held
    memory.doubt = scale(memory.doubt + scale(complex(change.real**2, change.imag**2), probability), 1 - probability)
    memory.held += scale(change, probability)
    _infer_pause(params, memory, effort, variance + memory.doubt)
    _infer_tremor(
        memory, drive - complex(params.bias_x, params.bias_y) - scale(memory.held, 1 - memory.paused), variance
    )
    # A Kalman update of the held lean on each axis, as far as the player is not pausing.
    trust_x = (1 - memory.paused) * memory.doubt.real / (memory.doubt.real + variance.real)
    trust_y = (1 - memory.paused) * memory.doubt.imag / (memory.doubt.imag + variance.imag)
    innovation = effort - memory.held
    memory.held += complex(trust_x * innovation.real, trust_y * innovation.imag)
    memory.doubt = complex(memory.doubt.real * (1 - trust_x), memory.doubt.imag * (1 - trust_y))


@inlined
def fork(params: Record, memory: Record, view: View) -> None:
    """Go on with new random numbers, and with one draw from what is in doubt."""
    stream = branch(branch(view.seed, -1), view.step)
    memory.seed, memory.corrections, memory.switches = branch(stream, 0), 0, 0
    memory.until_correction, memory.until_switch = _wait(stream, 1), _wait(stream, 2)
    guess = jitter(stream, 3)
    memory.held += complex(math.sqrt(memory.doubt.real) * guess.real, math.sqrt(memory.doubt.imag) * guess.imag)
    memory.paused = where(uniform(stream, 4) < memory.paused, 1.0, 0.0)
    memory.shake_x = _direction(memory.echo_x + scale(jitter(stream, 5), math.sqrt(memory.echo_doubt.real / 2) + 1e-9))
    memory.shake_y = _direction(memory.echo_y + scale(jitter(stream, 6), math.sqrt(memory.echo_doubt.imag / 2) + 1e-9))


@inlined
def _wait(seed: int, index: int) -> float:
    """An exponential wait, which a rate then counts down.

    A draw at every step would be the same game. But then a slightly different rate would add or drop
    whole events, where now it only moves them, and a fit needs that smoothness.
    """
    return -logarithm(1 - uniform(seed, index))


@inlined
def _direction(vector: Vector) -> Vector:
    return scale(vector, 1 / (norm(vector) + 1e-300))


@inlined
def _intend(params: Record, memory: Record, view: View) -> Vector:
    board = view.board
    _perceive(params, memory, view)
    # No further than the next cell, or the eye would jump a wall.
    ahead = memory.seen + shorten(scale(memory.velocity, memory.look_ahead), board.cell)
    cell_before = memory.cell
    memory.cell, memory.target = aim(board, view.route, ahead, memory.cell, memory.target)
    entered = memory.cell != cell_before
    if some(entered):
        _enter_stretch(params, memory, view, entered)
    way = lean_on_wall(board, ahead, memory.target - ahead, memory.pressure)
    tiredness = 1 + params.fatigue * (view.step + 1) * (DT / 60)
    wanted = scale(way, memory.pace / (tiredness * math.sqrt(dot(way, way) + 0.1 * board.cell * board.cell)))
    memory.wanted += scale(wanted - memory.wanted, _TURN_SHARE)
    expected = memory.velocity + scale(memory.velocity - memory.trend, params.damping * (1 / _TREND_SECONDS))
    urge = scale(memory.wanted, memory.drag) + scale(memory.wanted - expected, memory.gain)
    strain_x = tiredness * where(urge.real > 0, memory.strain_right, memory.strain_left)
    strain_y = tiredness * where(urge.imag > 0, memory.strain_forward, memory.strain_back)
    lean = complex(_within(urge.real, strain_x), _within(urge.imag, strain_y))
    if board.ramp_lean > 0:
        uphill = ramp_to_climb(board, memory.seen, memory.target - memory.seen)
        lean = where(dot(uphill, uphill) > 0, _up_to_reach(params, climbing_lean(board, uphill)), lean)
    return lean


@inlined
def _up_to_reach(params: Record, lean: Vector) -> Vector:
    """A deliberate lean goes all the way, as in a reach test."""
    x = min(max(lean.real, -params.reach_left), params.reach_right)
    return complex(x, min(max(lean.imag, -params.reach_back), params.reach_forward))


@inlined
def _perceive(params: Record, memory: Record, view: View) -> None:
    memory.past[view.step & (_PAST - 1)] = view.position
    age = int(params.delay * RATE)
    older, newer = memory.recalled, memory.past[(view.step - age) & (_PAST - 1)]
    memory.recalled, seen = newer, newer + scale(older - newer, params.delay * RATE - age)
    memory.velocity += scale(scale(seen - memory.seen, RATE) - memory.velocity, _VELOCITY_SHARE)
    memory.trend += scale(memory.velocity - memory.trend, DT / _TREND_SECONDS)
    memory.seen = seen
    memory.shake_x *= memory.shake_turn
    memory.shake_y *= memory.shake_turn


@inlined
def _enter_stretch(params: Record, memory: Record, view: View, entered: bool) -> None:
    """Set the values for a straight, a corner, or the neighbourhood of a hole."""
    board, route, cell = view.board, view.route, max(memory.cell, 0)
    leg = memory.target - cell_centre(board, cell)
    next_leg = cell_centre(board, waypoint_cell(route, waypoint_cell(route, cell))) - memory.target
    lengths = norm(leg) * norm(next_leg)
    sharpness = min(max(1 - dot(leg, next_leg) / lengths, 0.0), 1.0)
    bend = where(lengths > 0, math.sqrt(sharpness) * min(3 * board.cell / norm(leg), 1.0), 0.0)
    stretch = route.terrain.hole_gap[cell] < _NEAR_HOLE_CELLS, bend > _CORNER_BEND
    speed = _varied(params.speed, stretch, params.speed_hole, params.speed_corner)
    gain = _varied(params.gain, stretch, params.gain_hole, params.gain_corner)
    look_ahead = _varied(params.look_ahead, stretch, params.look_ahead_hole, params.look_ahead_corner)
    noise = _varied(params.noise, stretch, params.noise_hole, params.noise_corner)
    memory.pace = where(entered, speed * (1 - params.corner_slowing * bend), memory.pace)
    memory.gain, memory.noise = where(entered, gain, memory.gain), where(entered, noise, memory.noise)
    memory.look_ahead = where(entered, look_ahead, memory.look_ahead)


@inlined
def _varied(value: float, stretch: tuple[bool, bool], hole_factor: float, corner_factor: float) -> float:
    near_hole, at_corner = stretch
    return where(near_hole, hole_factor, where(at_corner, corner_factor, 1.0)) * value


@inlined
def _within(urge: float, strain: float) -> float:
    """Small leans come out as meant, and large ones level off at the reach."""
    share = (urge * strain) ** 2
    return urge / math.sqrt(math.sqrt(1 + share * share))


@inlined
def _correction_probability(params: Record) -> float:
    return DT / (params.hold + DT)


@inlined
def _pause_probability(params: Record) -> float:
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
    prior = memory.paused * (1 - _PAUSE_ENDS) + (1 - memory.paused) * _pause_probability(params)
    miss = effort - memory.held
    evidence = (miss.real**2 - effort.real**2) / variance.real + (miss.imag**2 - effort.imag**2) / variance.imag
    # No single step may settle it: real recordings have glitches.
    weight = prior * exponential(min(max(evidence / 2, -4.0), 4.0))
    memory.paused = weight / (weight + 1 - prior)


@inlined
def _infer_tremor(memory: Record, rest: Vector, variance: Vector) -> None:
    """A resonator on each axis rings in phase with whatever shakes at the tremor's rate."""
    memory.echo_x = scale(memory.echo_x * memory.shake_turn, _ECHO_KEPT) + rest.real
    memory.echo_y = scale(memory.echo_y * memory.shake_turn, _ECHO_KEPT) + rest.imag
    memory.echo_doubt = scale(memory.echo_doubt, _ECHO_KEPT * _ECHO_KEPT) + variance
    memory.shake_x, memory.shake_y = _direction(memory.echo_x), _direction(memory.echo_y)


CONTROLLER = LaneWise(step, _MEMORY, begin=begin, watch=watch, fork=fork)
