"""The next tilt is a weighted sum of what was sensed in the last half second, plus noise. Both axes share weights."""

import math

import numpy as np

from bclone.controllers.balance.climbing import climbing_lean, ramp_to_climb
from bclone.controllers.balance.fine_terrain import FinelyRouted
from bclone.controllers.balance.flexible.senses import (
    BRAKING_INPUT,
    DECISION_SECONDS,
    INPUTS,
    PAST,
    SENSES,
    STEPS_A_DECISION,
    fine_cell_at,
    hole_push,
    input_of,
    present_way,
    sense,
    unusualness,
)
from bclone.controllers.balance.flexible.space import SPACE, WEIGHTS
from bclone.controllers.balance.view import View
from bclone.physics.compiler.compiled import Record, inlined
from bclone.physics.compiler.elementary import exponential
from bclone.physics.compiler.lanes import across, nth_field, some, where
from bclone.physics.compiler.rng import branch, jitter
from bclone.physics.compiler.vectors import Vector, dot, scale

_MEMORY = {
    "past": np.zeros((PAST, len(SENSES)), complex),
    "weights": np.zeros(len(INPUTS)),
    **dict.fromkeys(("position", "tilt", "next_tilt", "sway"), 0j),
    "leak": 0.0,
    "paused": 0,
}
_IS_TILT, _IS_VELOCITY, _IS_ROUTE, _IS_WALL = (
    np.array([name in names for name, _, _ in INPUTS], float)
    for names in (("tilt",), ("velocity",), ("way", "ahead"), ("wall",))
)
_WEIGHT_FIELDS = np.array([list(SPACE).index(name) for name in WEIGHTS])
_WALL_INPUTS = _IS_WALL.sum()
_SWAY_KEPT = math.exp(-DECISION_SECONDS / 1.0)
_SWAY_STREAM = -6
# Part of the regression's residual is steering that the model lacks, and by a hole that steering keeps a player safe.
# So `care` takes some noise away within this many cells, and fades over as many more. Its default was set on the
# development families of the bench, and wins and losses correct it.
_CAREFUL_CELLS = 1.5
# The share of what a climbing lean still lacks that one decision adds.
CLIMBING_SHARE = 0.35
# A steady lean takes no steering, so only this share of the residual is left on a ramp.
CLIMBING_NOISE = 0.5
# Radians a second, a little apart so that the shake has no fixed direction.
_SHAKE_X, _SHAKE_Y = 2 * math.pi * 3.9, 2 * math.pi * 4.2


@inlined
def begin(params: Record, memory: Record, view: View) -> None:
    for index in range(len(_WEIGHT_FIELDS)):
        memory.weights[index] = nth_field(params, _WEIGHT_FIELDS[index])
    # A steady input of this size moves the tilt by 1, so leans can be given in tilt.
    leak = across(view.position, 1.0)
    for index in range(len(_WEIGHT_FIELDS)):
        leak -= _IS_TILT[index] * memory.weights[index]
    memory.leak = max(leak, 0.03)
    drag, size = unusualness(view.board)
    drive = params.drive * exponential(params.drag_allowance * drag + params.size_allowance * size)
    for index in range(len(_WEIGHT_FIELDS)):
        factor = 1 + _IS_VELOCITY[index] * (params.braking - 1) + _IS_ROUTE[index] * (drive - 1)
        shyness = _IS_WALL[index] * params.wall_shyness / _WALL_INPUTS
        memory.weights[index] = factor * memory.weights[index] + memory.leak * shyness
    memory.weights[BRAKING_INPUT] += params.braking_allowance * drag
    memory.position = view.position - scale(view.velocity, DECISION_SECONDS)
    memory.next_tilt = view.tilt


@inlined
def step(params: Record, memory: Record, view: View) -> Vector:
    phase = view.step % STEPS_A_DECISION
    if phase == 0:
        _decide(params, memory, view, memory.next_tilt)
    tilt = memory.tilt + scale(memory.next_tilt - memory.tilt, phase / STEPS_A_DECISION)
    if some(params.shake > 0):
        tilt += scale(complex(math.sin(_SHAKE_X * view.time), math.sin(_SHAKE_Y * view.time)), params.shake)
    return tilt


@inlined
def watch(params: Record, memory: Record, view: View, tilt: Vector) -> None:
    if view.step % STEPS_A_DECISION == 0:
        _decide(params, memory, view, tilt)


@inlined
def _decide(params: Record, memory: Record, view: View, tilt: Vector) -> None:
    now, velocity = view.step // STEPS_A_DECISION, scale(view.position - memory.position, 1 / DECISION_SECONDS)
    sense(memory.past, now, view.board, view.route, view.position, velocity, tilt, params.gaze)
    switching = view.chance < DECISION_SECONDS * where(memory.paused > 0, 1.0, params.pauses / 60)
    memory.paused = where(switching, 1 - memory.paused, memory.paused)
    total = complex(params.offset_x, params.offset_y)
    total += scale(hole_push(memory.past, now), params.hole_shyness * memory.leak)
    for index in range(len(_WEIGHT_FIELDS)):
        weight = memory.weights[index] * (1 - _IS_ROUTE[index] * memory.paused)
        total += scale(input_of(memory.past, now, index), weight)
    usual_noise = params.jitter
    if view.board.ramp_lean > 0:
        uphill = ramp_to_climb(view.board, view.position, present_way(memory.past, now))
        climb = tilt + scale(climbing_lean(view.board, uphill) - tilt, CLIMBING_SHARE)
        total = where(dot(uphill, uphill) > 0, climb, total)
        usual_noise = where(dot(uphill, uphill) > 0, CLIMBING_NOISE * usual_noise, usual_noise)
    fresh = scale(jitter(branch(view.seed, _SWAY_STREAM), now), math.sqrt(1 - _SWAY_KEPT**2))
    memory.sway = scale(memory.sway, _SWAY_KEPT) + fresh
    total += scale(memory.sway, params.sway * memory.leak)
    terrain = view.route.terrain
    gap = terrain.hole_gap[fine_cell_at(view.board, terrain, view.position)]
    noise = usual_noise * (1 - params.care * min(max(2 - gap / _CAREFUL_CELLS, 0.0), 1.0))
    x = total.real + noise * (1 + params.jitter_gain * abs(total.real)) * view.noise.real
    y = total.imag + noise * (1 + params.jitter_gain * abs(total.imag)) * view.noise.imag
    memory.position, memory.tilt = view.position, tilt
    memory.next_tilt = complex(
        min(max(x, -params.limit_left), params.limit_right), min(max(y, -params.limit_back), params.limit_forward)
    )


CONTROLLER = FinelyRouted(step, _MEMORY, begin=begin, watch=watch)
