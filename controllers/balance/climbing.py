"""How every model takes a ramp: it stops steering, and leans uphill a little further than the ramp needs."""

from bclone.physics.balance.board import Board, cell_at
from bclone.physics.compiler.compiled import inlined
from bclone.physics.compiler.lanes import where
from bclone.physics.compiler.vectors import Vector, dot, norm, scale

#: In tilt. It keeps a player's sway from letting the ball slip.
EXTRA_LEAN = 0.2

SIGHT_CELLS = 0.4
# A ramp is climbed unless the way leads clearly down it. This is the cosine between the two.
DOWNHILL = -0.3


@inlined
def ramp_to_climb(board: Board, position: Vector, way: Vector) -> Vector:
    """The unit vector up the ramp that the ball is on, or about to enter as it follows `way`; or 0."""
    heading = scale(way, 1 / (norm(way) + 1e-9))
    here = board.uphill[cell_at(board, position)]
    ahead = board.uphill[cell_at(board, position + scale(heading, SIGHT_CELLS * board.cell))]
    uphill = where(dot(here, here) > 0, here, ahead)
    return where(dot(uphill, heading) > DOWNHILL, uphill, 0j)


@inlined
def climbing_lean(board: Board, uphill: Vector) -> Vector:
    return scale(uphill, board.ramp_lean + EXTRA_LEAN)
