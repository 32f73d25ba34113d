"""How the bench's players take a ramp. They do not know what it needs, and lean further until they see it climb."""

from bclone.experiments.bench.mind import Motion
from bclone.experiments.bench.ways import Ways, spot
from bclone.physics.balance.board import DT, Board, cell_at
from bclone.physics.compiler.compiled import outlined
from bclone.physics.compiler.vectors import Vector, dot, scale

#: The lean of a first try. The next ramp is tried with the one that worked.
FIRST_EFFORT = 0.3
#: Tilt a second, added while the ball does not climb, and let go while it does.
_STRAINING, _RELAXING = 0.4, 0.04


@outlined
def ramp_in_the_way(board: Board, ways: Ways, position: Vector) -> Vector:
    """The way up it, or 0."""
    heading = ways.heading[spot(ways, position)]
    uphill = board.uphill[cell_at(board, position)]
    if uphill == 0:
        uphill = board.uphill[cell_at(board, position + scale(heading, 0.3 * board.cell))]
    return uphill if dot(uphill, heading) > 0 else 0j


@outlined
def effort_after(effort: float, seen: Motion, uphill: Vector, board: Board) -> float:
    climbing = dot(seen.velocity, uphill) > 0.5 * board.ramp_speed
    return min(effort + DT * (-_RELAXING if climbing else _STRAINING), 2**0.5)
