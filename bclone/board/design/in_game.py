"""New layouts for somebody's own game, where only the grid may set the difficulty."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bclone.physics.balance.distances import ample_time
from bclone.physics.balance.level import Level, Physics

Newborn = Callable[[np.random.Generator], Any]


@dataclass(frozen=True)
class InGame:
    layout: Any
    game: Mapping[str, float]

    def level(self) -> Level:
        level: Level = self.layout.level()
        # A ramp's hold was worked out from the size of its cells.
        kept = {key: getattr(level.physics, key) for key in ("cell", "ramp_lean", "ramp_speed") if level.has_ramps}
        level = replace(level, physics=Physics(**{**self.game, **kept}))
        return replace(level, time_limit=ample_time(level))

    def mutated(self, rng: np.random.Generator) -> "InGame":
        return replace(self, layout=self.layout.mutated(rng))

    @property
    def untidiness(self) -> float:
        return self.layout.untidiness

    def likeness(self, other: "InGame") -> float:
        return self.layout.likeness(other.layout)


def born_in(game: Mapping[str, float], newborn: Newborn) -> Newborn:
    return (lambda rng: InGame(newborn(rng), game)) if game else newborn
