"""A clone's reach. Play shows only the lean that a player uses, so what they can do has to be given."""

import warnings
from dataclasses import replace

import numpy as np

from bclone.controllers.balance.climbing import EXTRA_LEAN
from bclone.core.clones.clone import Clone, Component
from bclone.games.balance.directions import SIDES
from bclone.physics.balance.ramps import heading_of
from bclone.traces.errors import InputError, InputWarning

#: A reach may lie beyond a full tilt, but one beyond this was given in per cent or in mm.
_MOST_REACH = 5


def check_reach(reach: float) -> None:
    if not 0 < reach <= _MOST_REACH:
        raise InputError(f"a reach is a tilt above 0, where 1 is a full one, such as 0.8, not {reach:g}.")


def with_reach(clone: Clone, direction: str, reach: float) -> Clone:
    """The clone leans that way as far as this tilt. A diagonal's reach does not shorten that of its two sides."""
    if not any(name in part.agent.space for part in clone.components for name in _limits(direction.split("-")[0])):
        problem = f"The reach changes nothing for {clone.name}, whose model has no limit of its lean."
        warnings.warn(problem, InputWarning, stacklevel=2)
    return _reaching(clone, direction, reach, or_further="-" in direction)


def able_to_climb(clone: Clone, direction: str, lean: float) -> Clone:
    return _reaching(clone, direction, lean + EXTRA_LEAN, or_further=True)


def reach_of(clone: Clone, direction: str) -> float:
    """The furthest tilt that way of a middling draw."""
    sides = direction.split("-")
    limits = [
        sum(min(float(params.get(name, 1.0)) for name in _limits(side)) for side in sides) for *_, params in clone.draws
    ]
    return float(np.median(limits)) / len(sides) ** 0.5


def _limits(side: str) -> tuple[str, ...]:
    """What the built-in models call their limit to one side."""
    return f"reach_{side}", f"limit_{side}", f"max_pos_{'xy'[SIDES[side][0]]}"


def _reaching(clone: Clone, direction: str, reach: float, or_further: bool) -> Clone:
    heading = heading_of(direction)
    each_side = reach * max(abs(heading.real), abs(heading.imag))
    names = [name for side in direction.split("-") for name in _limits(side)]

    def moved(part: Component) -> Component:
        space, draws, best = part.agent.space, part.draws.copy(), dict(part.best)
        for name in filter(space.__contains__, names):
            limit, column = min(max(each_side, space[name].low), space[name].high), list(space).index(name)
            draws[:, column] = draws[:, column].clip(min=limit) if or_further else limit
            best[name] = max(float(best[name]), limit) if or_further else limit
        return replace(part, draws=draws, best=best)

    return replace(clone, components=tuple(map(moved, clone.components)))
