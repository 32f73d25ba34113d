"""What a catalogue breeds: new levels from genes, and variations of a designer's own maps."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bclone.board.design.drawn import Drawn
from bclone.board.design.variations import Variation
from bclone.physics.balance.level import Level

#: The kind of a level that grew from one of the designer's.
OWN = "own"


@dataclass(frozen=True)
class Grown:
    variation: Variation
    kind: str = OWN

    @classmethod
    def of(cls, original: Level) -> "Grown":
        return cls(Variation(original, original, ends_move=False))

    def level(self, game: Mapping[str, float]) -> Level:
        return self.variation.level().settled()

    def child(self, mate: "Layout", rng: np.random.Generator) -> "Grown":
        variation = self.variation
        for _ in range(rng.geometric(0.35)):
            variation = variation.mutated(rng)
        return Grown(variation)

    def untidiness(self, level: Level) -> float:
        return min(self.variation.untidiness / 4, 1.0)


Layout = Drawn | Grown
