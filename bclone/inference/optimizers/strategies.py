"""The classic evolution strategies, on DEAP: one loop, and five ways to set it."""

import math
import random
from typing import ClassVar

import numpy as np
from deap import tools

from bclone.controllers.parameters import Space, integer, real
from bclone.inference.optimizers.individuals import Individual, private_random, scored
from bclone.inference.optimizers.mutations import mutate, mutation_setting
from bclone.inference.optimizers.optimizer import Generations, Optimizer

_MUTATION = (
    mutation_setting("gaussian"),
    real("mutation_rate", 0, 1, 0.4, "", "Chance that a gene mutates; at least one always does"),
    real("step", 0.001, 0.5, 0.15, "share of the range", "The first spread of the gaussian mutation"),
)
_MU = integer("mu", 1, 200, 5, "", "Parents")
_LAMBDA = integer("lambda", 1, 1000, 20, "", "Children in a generation")
_RHO = integer("rho", 2, 200, 2, "", "Parents of one child")


class _Strategy(Optimizer):
    """Where `mu`, `lambda` or `rho` is not among the settings, it is 1."""

    parents_survive: ClassVar[bool] = True

    def generations(self) -> Generations:
        mu, children_count, rho = (self.options.get(name, 1) for name in ("mu", "lambda", "rho"))
        kind, rate, step = (self.options[name] for name in ("mutation", "mutation_rate", "step"))
        parents = yield from scored([Individual(self.start)])
        generation = 0
        while True:
            generation += 1
            with private_random(self.rng):
                families = [random.sample(parents, min(rho, len(parents))) for _ in range(children_count)]
                blends = [Individual(map(random.choice, zip(*family, strict=True))) for family in families]
                children = [mutate(blend, self.box, kind, rate, step, generation, surely=True) for blend in blends]
            yield from scored(children)
            step = self._adapt(step, children, [family[0] for family in families])
            parents = tools.selBest(children + parents if self.parents_survive else children, mu)

    def _adapt(self, step: float, children: list[Individual], parents: list[Individual]) -> float:
        """Rechenberg's rule: widen the step while more than one child in five beats its parent."""
        # A child with another flag or integer says nothing about the size of the step.
        same = self.box.numbers(np.array(children)) == self.box.numbers(np.array(parents))
        fair = same[:, self.box.options > 0].all(axis=1)
        wins = np.array([child.score < parent.score for child, parent in zip(children, parents, strict=True)])[fair]
        return min(max(step * math.exp((wins.mean() - 0.2) / 3), 1e-6), 0.5) if len(wins) else step


class OnePlusOne(_Strategy):
    settings = Space(*_MUTATION)


class MuPlusOne(_Strategy):
    settings = Space(_MU, *_MUTATION)


class MuPlusLambda(_Strategy):
    settings = Space(_MU, _LAMBDA, *_MUTATION)


class MuCommaLambda(_Strategy):
    settings = Space(_MU, _LAMBDA, *_MUTATION)
    parents_survive = False


class MuRhoPlusLambda(_Strategy):
    settings = Space(_MU, _RHO, _LAMBDA, *_MUTATION)
