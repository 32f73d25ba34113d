"""The scripted player of Lüttgen (2017): two PID loops in cascade.

The outer loop turns the way to the next waypoint into a wanted tilt. The inner one accelerates a
simulated centre of mass towards that, and the centre of mass is the board's tilt.
"""

from bclone.controllers.agent import Agent
from bclone.controllers.balance.climbing import climbing_lean, ramp_to_climb
from bclone.controllers.balance.route import ROUTE_PARAMETERS
from bclone.controllers.balance.steering import aim, lean_on_wall, wall_pressure
from bclone.controllers.balance.view import View
from bclone.controllers.controller import LaneWise
from bclone.controllers.parameters import Space, real
from bclone.physics.balance.board import DT, RATE
from bclone.physics.compiler.compiled import Record, inlined
from bclone.physics.compiler.lanes import where
from bclone.physics.compiler.vectors import Vector, clip, dot, scale, shorten

_MEMORY = {
    **dict.fromkeys(("target", "seen", "way_sum", "wanted", "gap_sum", "tilt", "tilt_rate"), 0j),
    "pressure": 0.0,
    "wait": 0.0,
    "cell": -1,
}

# The thesis gives no units. With these scales its reference gains roll at about 0.25 m/s and win every level.
_TILT_PER_METRE = 0.2
_LONGEST_WAY = 0.25
_BODY_STRENGTH = 4.0
_BODY_FRICTION = 14.0
# Both sums fade in a second, so that a long straight is not still pushing after the next corner.
_SUM_KEPT = 1 - DT / 1.0


@inlined
def begin(params: Record, memory: Record, view: View) -> None:
    memory.target = view.position
    memory.seen = view.position - scale(view.velocity, DT)
    memory.tilt = view.tilt
    memory.pressure = wall_pressure(params.use_walls, params.leaning_angle)


@inlined
def step(params: Record, memory: Record, view: View) -> Vector:
    board, position = view.board, view.position
    memory.cell, memory.target = aim(board, view.route, position, memory.cell, memory.target)
    way = lean_on_wall(board, position, shorten(memory.target - position, _LONGEST_WAY), memory.pressure)
    wanted = _tilt_loop(params, memory, way, scale(position - memory.seen, RATE))
    if board.ramp_lean > 0:
        uphill = ramp_to_climb(board, position, memory.target - position)
        climb = clip(climbing_lean(board, uphill), params.max_pos_x, params.max_pos_y)
        wanted = where(dot(uphill, uphill) > 0, climb, wanted)
    memory.seen = position
    due = memory.wait < DT / 2
    memory.wanted = where(due, wanted, memory.wanted)
    memory.wait = memory.wait + where(due, max(params.dead_time, DT), 0.0) - DT
    _balance_loop(params, memory)
    return complex(memory.tilt)


@inlined
def watch(params: Record, memory: Record, view: View, tilt: Vector) -> None:
    step(params, memory, view)
    memory.tilt_rate += scale(tilt - memory.tilt, RATE)
    memory.tilt = tilt


@inlined
def _tilt_loop(params: Record, memory: Record, way: Vector, velocity: Vector) -> Vector:
    # D acts on the ball's speed and not on the error, which jumps at every waypoint.
    terms = scale(way, params.tilt_p) + scale(memory.way_sum, params.tilt_i) - scale(velocity, params.tilt_d)
    asked = scale(terms, _TILT_PER_METRE)
    wanted = clip(asked, params.max_pos_x, params.max_pos_y)
    memory.way_sum = _integrate(memory.way_sum, way, asked - wanted)
    return wanted


@inlined
def _balance_loop(params: Record, memory: Record) -> None:
    gap = memory.wanted - memory.tilt
    terms = scale(gap, params.balance_p) + scale(memory.gap_sum, params.balance_i)
    braking = _BODY_FRICTION + _BODY_STRENGTH * params.balance_d
    asked = scale(terms, _BODY_STRENGTH) - scale(memory.tilt_rate, braking)
    acceleration = clip(asked, params.max_accel_x, params.max_accel_y)
    memory.gap_sum = _integrate(memory.gap_sum, gap, asked - acceleration)
    moved = memory.tilt + scale(memory.tilt_rate + scale(acceleration, DT), DT)
    tilt = clip(moved, params.max_pos_x, params.max_pos_y)
    memory.tilt_rate = scale(tilt - memory.tilt, RATE)
    memory.tilt = tilt


@inlined
def _integrate(total: Vector, error: Vector, excess: Vector) -> Vector:
    """Anti-windup: an axis stops summing while the sum would drive its output further past the limit."""
    x = where(error.real * excess.real > 0, 0.0, error.real)
    y = where(error.imag * excess.imag > 0, 0.0, error.imag)
    return scale(total, _SUM_KEPT) + complex(x * DT, y * DT)


AGENT = Agent(
    "cascade",
    "A scripted player: it follows the ideal route with two PID loops, and never wavers.",
    Space(
        real("tilt_p", 0, 20, 5, "", "How much tilt the distance to the waypoint asks for", "tilt", nudge=0.5),
        real("tilt_i", 0, 10, 3, "1/s", "How fast that grows while the distance stays", "tilt", nudge=0.5),
        real("tilt_d", 0, 10, 0, "s", "How hard to brake against the ball's speed", "tilt", nudge=0.5),
        real(
            "balance_p",
            0,
            40,
            20,
            "",
            "How hard the body pushes towards the wanted tilt",
            "balance",
            nudge=0.5,
        ),
        real(
            "balance_i",
            0,
            30,
            15,
            "1/s",
            "How fast that push grows while the body lags",
            "balance",
            nudge=0.5,
        ),
        real("balance_d", 0, 10, 0, "s", "How hard the body brakes its own movement", "balance", nudge=0.5),
        *ROUTE_PARAMETERS,
        real(
            "dead_time",
            0,
            0.6,
            0,
            "s",
            "Time between updates of the wanted tilt",
            "limits",
            jumps=True,
            nudge=0.1,
        ),
        real(
            "max_accel_x",
            1,
            40,
            20,
            "tilt/s²",
            "The body's greatest acceleration sideways",
            "limits",
            nudge=0.1,
        ),
        real(
            "max_accel_y",
            1,
            40,
            20,
            "tilt/s²",
            "The body's greatest acceleration front to back",
            "limits",
            nudge=0.1,
        ),
        real("max_pos_x", 0.05, 1, 1, "tilt", "The furthest lean sideways", "limits", nudge=0.1),
        real("max_pos_y", 0.05, 1, 1, "tilt", "The furthest lean front to back", "limits", nudge=0.1),
    ),
    presets={
        "published-start": {"tilt_p": 1, "tilt_i": 1, "balance_p": 1, "balance_i": 1},
        "non-optimal": {
            "tilt_p": 10,
            "tilt_i": 5,
            "tilt_d": 1,
            "balance_p": 15,
            "balance_i": 10,
            "balance_d": 1,
        },
    },
    controller=LaneWise(step, _MEMORY, begin=begin, watch=watch),
)
