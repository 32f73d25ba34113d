"""The next tilt is a weighted sum of what was sensed in the last half second, plus noise. Both axes share weights."""

import math

import numpy as np
from numba import literal_unroll

from bclone.controllers.balance.fine_terrain import FinelyRouted
from bclone.controllers.balance.flexible.senses import (
    DECISION_SECONDS,
    INPUTS,
    PAST,
    SENSES,
    STEPS_A_DECISION,
    fine_cell_at,
    hole_push,
    input_of,
    sense,
)
from bclone.controllers.balance.flexible.space import WEIGHTS
from bclone.controllers.balance.view import View
from bclone.physics.compiled import Record, inlined
from bclone.physics.dice import branch, jitter
from bclone.physics.vectors import Vector, scale

_MEMORY = {
    "past": np.zeros((PAST, len(SENSES)), complex),
    "weights": np.zeros(len(INPUTS)),
    **dict.fromkeys(("position", "tilt", "next_tilt", "sway"), 0j),
    "leak": 0.0,
    "paused": False,
}
_IS_TILT, _IS_VELOCITY, _IS_ROUTE, _IS_WALL = (
    np.array([name in names for name, _, _ in INPUTS], float)
    for names in (("tilt",), ("velocity",), ("way", "ahead"), ("wall",))
)
_WALL_INPUTS = _IS_WALL.sum()
_SWAY_KEPT = math.exp(-DECISION_SECONDS / 1.0)
_SWAY_DICE = -6
# Part of the regression's residual is steering that the model lacks, and by a hole that steering keeps a player safe.
# So `care` takes some noise away within this many cells, and fades over as many more. Its default was set on the
# development families of the bench.
_CAREFUL_CELLS = 1.5
# Radians a second, a little apart so that the shake has no fixed direction.
_SHAKE_X, _SHAKE_Y = 2 * math.pi * 3.9, 2 * math.pi * 4.2


@inlined
def begin(params: Record, memory: Record, view: View) -> None:
    index = 0
    for name in literal_unroll(WEIGHTS):
        memory.weights[index] = params[name]
        index += 1  # noqa: SIM113 (numba cannot enumerate an unrolled loop)
    # A steady input of this size moves the tilt by 1, so leans can be given in tilt.
    leak = 1.0
    for index in range(len(WEIGHTS)):
        leak -= _IS_TILT[index] * memory.weights[index]
    memory.leak = max(leak, 0.03)
    for index in range(len(WEIGHTS)):
        factor = 1 + _IS_VELOCITY[index] * (params.braking - 1) + _IS_ROUTE[index] * (params.drive - 1)
        shyness = _IS_WALL[index] * params.wall_shyness / _WALL_INPUTS
        memory.weights[index] = factor * memory.weights[index] + memory.leak * shyness
    memory.position = view.position - scale(view.velocity, DECISION_SECONDS)
    memory.next_tilt = view.tilt


@inlined
def step(params: Record, memory: Record, view: View) -> Vector:
    phase = view.step % STEPS_A_DECISION
    if phase == 0:
        _decide(params, memory, view, memory.next_tilt)
    shake = (
        scale(complex(math.sin(_SHAKE_X * view.time), math.sin(_SHAKE_Y * view.time)), params.shake)
        if params.shake
        else 0j
    )
    return memory.tilt + scale(memory.next_tilt - memory.tilt, phase / STEPS_A_DECISION) + shake


@inlined
def watch(params: Record, memory: Record, view: View, tilt: Vector) -> None:
    if view.step % STEPS_A_DECISION == 0:
        _decide(params, memory, view, tilt)


@inlined
def _decide(params: Record, memory: Record, view: View, tilt: Vector) -> None:
    now, velocity = view.step // STEPS_A_DECISION, scale(view.position - memory.position, 1 / DECISION_SECONDS)
    sense(memory.past, now, view.board, view.route, view.position, velocity, tilt, params.gaze)
    if view.chance < DECISION_SECONDS * (1.0 if memory.paused else params.pauses / 60):
        memory.paused = not memory.paused
    total = complex(params.offset_x, params.offset_y)
    total += scale(hole_push(memory.past, now), params.hole_shyness * memory.leak)
    for index in range(len(WEIGHTS)):
        if not (memory.paused and _IS_ROUTE[index]):
            total += scale(input_of(memory.past, now, index), memory.weights[index])
    fresh = scale(jitter(branch(view.seed, _SWAY_DICE), now), math.sqrt(1 - _SWAY_KEPT**2))
    memory.sway = scale(memory.sway, _SWAY_KEPT) + fresh
    total += scale(memory.sway, params.sway * memory.leak)
    terrain = view.route.terrain
    gap = terrain.hole_gap[fine_cell_at(view.board, terrain, view.position)]
    noise = params.jitter * (1 - params.care * min(max(2 - gap / _CAREFUL_CELLS, 0.0), 1.0))
    x = total.real + noise * (1 + params.jitter_gain * abs(total.real)) * view.noise.real
    y = total.imag + noise * (1 + params.jitter_gain * abs(total.imag)) * view.noise.imag
    memory.position, memory.tilt = view.position, tilt
    memory.next_tilt = complex(
        min(max(x, -params.limit_left), params.limit_right), min(max(y, -params.limit_back), params.limit_forward)
    )


CONTROLLER = FinelyRouted(step, _MEMORY, begin=begin, watch=watch)
