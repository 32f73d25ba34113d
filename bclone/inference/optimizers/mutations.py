"""Ways to change a gene. All draw from the global `random`, so call them inside `private_random`."""

import random
from collections.abc import Callable
from typing import NamedTuple

from deap import tools

from bclone.controllers.parameters import Parameter, choice
from bclone.inference.optimizers.box import Box
from bclone.inference.optimizers.individuals import Individual


class _Sizes(NamedTuple):
    nudge: float
    step: float
    generation: int


def _nudge(gene: float, sizes: _Sizes) -> float:
    return gene + random.choice((-sizes.nudge, sizes.nudge))


def _gaussian(gene: float, sizes: _Sizes) -> float:
    return float(tools.mutGaussian([gene], mu=0.0, sigma=sizes.step, indpb=1.0)[0][0])


def _uniform(gene: float, sizes: _Sizes) -> float:
    return random.random()


def _bounded(gene: float, sizes: _Sizes) -> float:
    return random.choice((0.0, 1.0))


def _non_uniform(gene: float, sizes: _Sizes) -> float:
    """Part of the way to a bound, and less of it as the generations pass (after Michalewicz)."""
    share = 1 - float(random.random() ** (1 / (1 + sizes.generation / 10)))
    return gene + share * (random.choice((0.0, 1.0)) - gene)


MUTATIONS: dict[str, Callable[[float, _Sizes], float]] = {
    "nudge": _nudge,
    "gaussian": _gaussian,
    "uniform": _uniform,
    "bounded": _bounded,
    "non-uniform": _non_uniform,
}


def mutation_setting(default: str) -> Parameter:
    return choice("mutation", tuple(MUTATIONS), default, "How a number changes; flags flip under every kind")


def mutate(
    parent: Individual, box: Box, kind: str, rate: float, step: float, generation: int, surely: bool = False
) -> Individual:
    """A copy in which each gene changes with probability `rate`; with `surely`, at least one does."""
    child = Individual(parent)
    chosen = [index for index in range(len(child)) if random.random() < rate]
    for index in chosen or ([random.randrange(len(child))] if surely else []):
        options, nudge = int(box.options[index]), float(box.nudges[index])
        if box.unordered[index]:
            current = min(int(child[index] * options), options - 1)
            child[index] = ((current + random.randrange(1, options)) % options + 0.5) / options
        else:
            # An integer's step never shrinks below what reaches its neighbour.
            sizes = _Sizes(nudge, max(step, nudge) if options else step, generation)
            child[index] = min(max(MUTATIONS[kind](child[index], sizes), 0.0), 1.0)
    return child
