"""A level of any kind from a few genes, which DEAP's operators breed."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from deap import tools

from bclone.board.design.kinds import KINDS, Genes
from bclone.board.design.variations import flaws_of
from bclone.board.players import under_rules
from bclone.core.seeds import stream
from bclone.inference.optimizers.individuals import private_random
from bclone.physics.balance.level import Level, rows_of

# As in the built-in mazes. One size for all levels lets their lengths be compared.
_USUAL_GAME = {"cell": 0.125}
_CHANCE_OF_CROSSING, _CHANCE_OF_NEW_DETAILS, _CHANCE_FOR_A_GENE, _CROWDING = 0.2, 0.3, 0.4, 4.0


@dataclass(frozen=True)
class Drawn:
    kind: str
    genes: Genes
    #: The seed of all that the genes leave open.
    details: int

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Drawn":
        genes = Genes(*rng.random(len(Genes._fields)).tolist())
        return cls(list(KINDS)[rng.integers(len(KINDS))], genes, int(rng.integers(2**31)))

    def level(self, game: Mapping[str, float]) -> Level:
        rng = stream(self.details, "details")
        down, across = rng.choice((1, -1), 2)
        grid = KINDS[self.kind](self.genes, rng)[::down, ::across]
        return under_rules(Level(rows_of(grid.T if len(grid) > len(grid.T) else grid), self.kind), game or _USUAL_GAME)

    def child(self, mate: object, rng: np.random.Generator) -> "Drawn":
        """The genes mean the same in every kind, so any two can cross."""
        genes = list(self.genes)
        with private_random(rng):
            if isinstance(mate, Drawn) and rng.random() < _CHANCE_OF_CROSSING:
                tools.cxUniform(genes, list(mate.genes), 0.5)
            tools.mutPolynomialBounded(genes, _CROWDING, 0.0, 1.0, _CHANCE_FOR_A_GENE)
        details = int(rng.integers(2**31)) if rng.random() < _CHANCE_OF_NEW_DETAILS else self.details
        return Drawn(self.kind, Genes(*genes), details)

    def untidiness(self, level: Level) -> float:
        """Stray cells, passages one cell wide, and a tiny board or a strip. Lone holes are a hall's pattern."""
        (lone_walls, lone_holes, _, slits, _), (rows, columns) = flaws_of(level.grid).tolist(), level.grid.shape
        strays = 0 if self.kind == "holes" else lone_walls + lone_holes
        shape = 0.4 * max(columns / rows - 1.8, 0) + max(1 - rows * columns / 150, 0)
        return float(0.05 * strays + (0.5 + 0.005 * slits) * (slits > 0) + shape)
