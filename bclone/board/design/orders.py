"""What a search for levels starts from: who plays, what is wanted, and which layouts are bred."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bclone.board.climbs.climb import Climb
from bclone.board.design.brief import Brief
from bclone.board.design.evolution import Effort, effort_for, newborns
from bclone.board.design.in_game import AnyKind, born_in
from bclone.board.players import rules_of
from bclone.board.prescription import Prescription
from bclone.core.clones.clone import Clone
from bclone.games.balance.reach import reach_of
from bclone.physics.balance.level import Level
from bclone.traces.errors import InputError, InputWarning

#: A climb's hardness is one number, which a short search finds. Its runs are long.
_EFFORT_FOR_A_CLIMB = Effort(16, 5, 32, 240, 800, 1000)


class Order(NamedTuple):
    clones: Sequence[Clone]
    brief: Brief
    newborn: Callable[[np.random.Generator], Any]
    effort: Effort
    direction: str | None


def order_for(
    clones: Sequence[Clone],
    brief: Brief,
    original: Level | None,
    prescription: Prescription | None = None,
    framed: bool = False,
) -> Order:
    """An `original` already has the physics of the clones' game."""
    effort, game = effort_for(clones), {} if original else rules_of(clones)
    if game and not (prescription or brief.train or framed):
        return Order(clones, brief, partial(AnyKind.random, game), effort, None)
    if prescription is None:
        return Order(clones, brief, born_in(game, newborns(original, bool(brief.train), framed)), effort, brief.train)
    if original is not None:
        raise InputError("a prescription needs a new layout, so it cannot vary a level. Leave out one of the two.")
    direction, lean = prescription.direction, prescription.lean
    if prescription.reach is None and (least := min(reach_of(clone, direction) for clone in clones)) < lean:
        problem = f"As it stands, the clone leans {direction} no further than {least:.2f}."
        remedy = f"The levels are for a player who can hold {lean:g}. Measure their reach, and give that too."
        warnings.warn(f"{problem} {remedy}", InputWarning, stacklevel=3)
    newborn = born_in(game, partial(Climb.random, prescription.movement, prescription.repeats))
    return Order(
        list(map(prescription.fit_out, clones)),
        brief,
        newborn,
        Effort(*map(min, effort, _EFFORT_FOR_A_CLIMB)),
        direction,
    )
