"""Simulated players that share no code with the `human` agent's control, seen through a poor sensor."""

from typing import NamedTuple

import numpy as np

import bclone
from bclone.controllers.balance.route import Route, Style, plan
from bclone.controllers.balance.steering import cell_at, cell_centre
from bclone.controllers.balance.terrain import terrain_of
from bclone.domains.balance.rollouts import empty_run
from bclone.physics.balance import twin
from bclone.physics.balance.board import DT, FELL, PLAYING, RATE, Ball, Board, Run, ball_at_start, board_of, outcome
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import load_level
from bclone.physics.balance.recordings import trace_of
from bclone.physics.compiled import kernel, outlined
from bclone.physics.dice import branch, jitter, uniform
from bclone.physics.vectors import Vector, clip, norm, scale

_STYLE = Style(False, 0.5, True, False, 0.6, 3.0, 1.5)
_PLANS, _HORIZON_STEPS = 8, 30


class Stranger(NamedTuple):
    #: A sampling planner, or else a player who corrects in pulses.
    plans: bool
    delay_steps: int
    #: Between two plans, or from one pulse to the next.
    period_steps: int
    strength: float
    sloppiness: float


def random_stranger(plans: bool, rng: np.random.Generator) -> Stranger:
    delay, period = round(rng.uniform(0.15, 0.35) * RATE), round(rng.uniform(0.3, 0.6) * RATE)
    return Stranger(plans, delay, period, rng.uniform(0.4, 0.9), rng.uniform(0.1, 0.35))


def play(stranger: Stranger, level_or_name: Level | str, seed: int, runs: int = 1) -> list[bclone.Trace]:
    level = load_level(level_or_name)
    board, route = board_of(level), plan(terrain_of(level), _STYLE)
    return [
        trace_of(_roll(stranger, board, route, ball_at_start(level, branch(seed, run))), level) for run in range(runs)
    ]


def through_sensor(trace: bclone.Trace, rng: np.random.Generator) -> bclone.Trace:
    """An uneven 30 Hz, with noise of 2 mm on the ball and 0.01 on the tilt."""
    times = np.concatenate([[0], np.cumsum(rng.uniform(0.7, 1.3, int(trace.seconds * 45)) / 30)])
    times = times[times <= trace.seconds]
    noise = {"x": 0.002, "y": 0.002, "tilt_x": 0.01, "tilt_y": 0.01}
    columns = {name: np.interp(times, trace.t, trace[name]) + rng.normal(0, noise[name], len(times)) for name in noise}
    return bclone.Trace(times, columns, meta={**trace.meta, "player": "simulated"})


@kernel
def _roll(stranger: Stranger, board: Board, route: Route, ball: Ball) -> Run:
    out = empty_run(board)
    command = tilt = 0j
    decided = next_decision = 0
    while outcome(board, ball) == PLAYING:
        step = ball.step
        out.positions[step] = ball.position
        if step >= next_decision:
            then = max(step - stranger.delay_steps, 0)
            velocity = scale(out.positions[then] - out.positions[max(then - 1, 0)], RATE)
            seen, dice = Ball(out.positions[then], velocity, 0j, 0, 0), branch(ball.seed, step)
            command = (
                _best_plan(stranger, board, route, seen, dice)
                if stranger.plans
                else _pulse(stranger, board, route, seen)
            )
            command = clip(command + scale(jitter(dice, 0), stranger.sloppiness * stranger.strength), 1.0, 1.0)
            decided, next_decision = step, step + round(stranger.period_steps * (0.7 + 0.6 * uniform(dice, 1)))
        resting = not stranger.plans and step - decided > 0.6 * stranger.period_steps
        tilt += scale((0j if resting else command) - tilt, DT / 0.1)
        out.tilts[step] = tilt
        ball = twin.step(board, ball, tilt)
    out.positions[ball.step], out.tilts[ball.step] = ball.position, tilt
    return Run(out.positions[: ball.step + 1], out.tilts[: ball.step + 1], outcome(board, ball))


@outlined
def _best_plan(stranger: Stranger, board: Board, route: Route, seen: Ball, dice: int) -> Vector:
    """Imagine a few random leans from what was seen, and take the one that ends nearest to the goal."""
    best, lowest = 0j, np.inf
    for index in range(_PLANS):
        lean, ball = clip(scale(jitter(dice, 2 + index), 0.6 * stranger.strength), 1.0, 1.0), seen
        while ball.step < _HORIZON_STEPS + stranger.delay_steps and outcome(board, ball) == PLAYING:
            ball = twin.step(board, ball, lean)
        cost = 1e9 if outcome(board, ball) == FELL else route.to_goal[cell_at(board, ball.position)]
        if cost < lowest:
            best, lowest = lean, cost
    return best


@outlined
def _pulse(stranger: Stranger, board: Board, route: Route, seen: Ball) -> Vector:
    """A push of fixed size, towards the second cell on the way and against the ball's drift."""
    target = cell_centre(board, route.onward[route.onward[cell_at(board, seen.position)]])
    way = target - seen.position - scale(seen.velocity, 0.35)
    return scale(way, stranger.strength / (norm(way) + 1e-9))
