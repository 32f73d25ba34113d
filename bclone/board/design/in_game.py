"""New layouts for somebody's own game, where only the grid may set the difficulty."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bclone.board.design.drawn import Drawn
from bclone.board.players import under_rules
from bclone.physics.balance.level import Level

Newborn = Callable[[np.random.Generator], Any]

# The chief flaw is a passage one cell wide, where clones miss by about three times as much as elsewhere.
_WEIGHT_OF_FLAWS = 15


@dataclass(frozen=True)
class InGame:
    layout: Any
    game: Mapping[str, float]

    def level(self) -> Level:
        level: Level = self.layout.level()
        # A ramp's hold was worked out from the size of its cells.
        kept = {key: getattr(level.physics, key) for key in ("cell", "ramp_lean", "ramp_speed") if level.has_ramps}
        return under_rules(level, {**self.game, **kept})

    def mutated(self, rng: np.random.Generator) -> "InGame":
        return replace(self, layout=self.layout.mutated(rng))

    @property
    def untidiness(self) -> float:
        return self.layout.untidiness

    def likeness(self, other: "InGame") -> float:
        return self.layout.likeness(other.layout)


@dataclass(frozen=True)
class AnyKind:
    """Courses alone span too little difficulty when the ball cannot be changed."""

    drawn: Drawn
    game: Mapping[str, float]

    @classmethod
    def random(cls, game: Mapping[str, float], rng: np.random.Generator) -> "AnyKind":
        return cls(Drawn.random(rng), game)

    def level(self) -> Level:
        return self.drawn.level(self.game)

    def mutated(self, rng: np.random.Generator) -> "AnyKind":
        return replace(self, drawn=self.drawn.child(self.drawn, rng))

    @property
    def untidiness(self) -> float:
        return _WEIGHT_OF_FLAWS * self.drawn.untidiness(self.level())

    def likeness(self, other: "AnyKind") -> float:
        apart = float(np.abs(np.subtract(self.drawn.genes, other.drawn.genes)).mean())
        return max(1 - 2 * apart, 0.0) if self.drawn.kind == other.drawn.kind else 0.0


def born_in(game: Mapping[str, float], newborn: Newborn) -> Newborn:
    return (lambda rng: InGame(newborn(rng), game)) if game else newborn
