"""One simulated player's run on a level: see late, decide, move."""

import cmath
import math

import numpy as np

from bclone.experiments.bench import kept_out, laws
from bclone.experiments.bench.body import move, wander_on, with_noise, within_reach
from bclone.experiments.bench.climbing import FIRST_EFFORT, effort_after, ramp_in_the_way
from bclone.experiments.bench.mind import PROGRAMME_STEPS, Memory, Moment, Motion, Task, hold, steps
from bclone.experiments.bench.traits import Traits
from bclone.experiments.bench.ways import Ways, spot
from bclone.physics.balance import twin
from bclone.physics.balance.board import DT, PLAYING, Ball, Board, Run, ball_at_start, board_of, outcome
from bclone.physics.balance.level import Level
from bclone.physics.compiler.compiled import inlined, kernel, outlined
from bclone.physics.compiler.rng import branch, jitter, uniform
from bclone.physics.compiler.vectors import Vectors, clip, scale

#: Even on a frictionless board, people expect a ball to slow down.
_LEAST_DRAG = 1.0
_GLANCE_STEPS = 3
_BLUR_KEEP = 0.9
_FREEZE_WITHIN_CELLS = 1.0
_TREMOR_HERTZ = 5.0


def play(traits: Traits, ways: Ways, level: Level, seed: int) -> Run:
    board = board_of(level)
    pull, drag = traits.belief * level.physics.acceleration, max(level.physics.damping, _LEAST_DRAG)
    task = Task(ways, level.cell, pull, drag, min(traits.pace * level.cell, 0.8 * pull / drag))
    positions, tilts, commands = np.zeros((3, board.last_step + 1 + PROGRAMME_STEPS), np.complex128)
    end, result = _roll(traits, task, board, ball_at_start(level, seed), positions, tilts, commands)
    return Run(positions[: end + 1], tilts[: end + 1], result)


@kernel
def _roll(
    traits: Traits, task: Task, board: Board, ball: Ball, positions: Vectors, tilts: Vectors, commands: Vectors
) -> tuple[int, int]:
    """The last step and the outcome."""
    memory = Memory(Motion(ball.position, 0j), ball.position, 0)
    # The board's own luck uses the seed's positions from 0 up.
    play_seed, delay = branch(ball.seed, -1), steps(traits.delay)
    wander = (jitter(play_seed, -1), jitter(play_seed, -2), jitter(play_seed, -3))
    tilt = shaken = rate = blur = 0j
    thaw, effort = 0, FIRST_EFFORT
    while outcome(board, ball) == PLAYING:
        step, stream = ball.step, branch(play_seed, ball.step)
        positions[step] = ball.position
        blur = scale(blur, _BLUR_KEEP) + scale(jitter(stream, 3), (1 - _BLUR_KEEP**2) ** 0.5)
        then = max(step - delay, 0)
        velocity = scale(positions[then] - positions[max(then - _GLANCE_STEPS, 0)], 1 / (_GLANCE_STEPS * DT))
        leftward = min(max(-velocity.real / (0.5 * traits.pace * task.cell), 0.0), 1.0)
        misjudged = scale(blur, traits.blur * task.cell) + traits.overshoot * leftward * task.cell
        seen = Motion(positions[then] + misjudged, velocity)
        moment = Moment(step, seen, commands, branch(stream, 4))
        if step >= thaw and _freezes(traits, task, seen, stream):
            thaw = step + steps(0.3 + 0.7 * uniform(stream, 6))
        if step >= thaw and uniform(stream, 7) < traits.pausing * DT:
            thaw = step + steps(1.0 + uniform(stream, 6))
        memory = _decide(traits, task, moment, memory)
        uphill = ramp_in_the_way(board, task.ways, seen.position)
        if uphill != 0:
            effort = effort_after(effort, seen, uphill, board)
            hold(moment, scale(uphill, effort), 0, 1)
        if step < thaw:
            hold(moment, 0j, 0, 1)
        commands[step] = within_reach(traits, clip(commands[step], 1.0, 1.0))
        wander = wander_on(wander, stream)
        drive = with_noise(traits, commands[step], wander, stream) + complex(traits.bias_x, traits.bias_y)
        tilt, rate = move(traits, tilt, rate, drive)
        shaken = clip(tilt + scale(cmath.exp(2j * math.pi * _TREMOR_HERTZ * step * DT), traits.tremor), 1.0, 1.0)
        tilts[step] = shaken
        ball = twin.step(board, ball, shaken)
    positions[ball.step], tilts[ball.step] = ball.position, shaken
    return ball.step, outcome(board, ball)


@inlined
def _freezes(traits: Traits, task: Task, seen: Motion, stream: int) -> bool:
    """Threat can stop a person, as it stills their sway (Roelofs, Hagenaars and Stins 2010)."""
    near = task.ways.clearance[spot(task.ways, seen.position)] < _FREEZE_WITHIN_CELLS
    return near and uniform(stream, 5) < traits.freezing * DT


@outlined
def _decide(traits: Traits, task: Task, moment: Moment, memory: Memory) -> Memory:
    if traits.law == laws.OPTIMAL:
        return laws.optimal(traits, task, moment, memory)
    if traits.law == laws.INTERMITTENT:
        return laws.intermittent(traits, task, moment, memory)
    if traits.law == laws.PLANNER:
        return laws.planner(traits, task, moment, memory)
    if traits.law == laws.KEYS:
        return laws.keys(traits, task, moment, memory)
    if traits.law == laws.SUBMOVEMENTS:
        return laws.submovements(traits, task, moment, memory)
    if traits.law == laws.STEERING:
        return laws.steering(traits, task, moment, memory)
    if traits.law == laws.GAP_CLOSING:
        return laws.gap_closing(traits, task, moment, memory)
    if traits.law == laws.RELAY:
        return laws.relay(traits, task, moment, memory)
    if traits.law == laws.ACCUMULATION:
        return laws.accumulation(traits, task, moment, memory)
    return kept_out.decide(traits, task, moment, memory)
