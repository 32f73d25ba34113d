"""The genetic algorithm of Lüttgen (2017), on DEAP."""

import random

from deap import tools

from bclone.controllers.parameters import Space, integer, real
from bclone.inference.optimizers.individuals import Individual, private_random, scored
from bclone.inference.optimizers.mutations import mutate, mutation_setting
from bclone.inference.optimizers.optimizer import Generations, Optimizer

# A small discrete space may hold fewer points than the population.
_TRIES_FOR_A_NEW_CHILD = 20


class Genetic(Optimizer):
    """The defaults are the published settings. The thesis gives no share for random replacement."""

    settings = Space(
        integer("population", 4, 1000, 10, "", "Individuals in a generation"),
        real("crossover", 0, 1, 0.65, "", "Chance that two parents cross, at one point or at two"),
        real("mutation_rate", 0, 1, 0.2, "", "Chance that a gene mutates"),
        mutation_setting("nudge"),
        real("step", 0.001, 0.5, 0.1, "share of the range", "The spread of the gaussian mutation"),
        real("elite", 0, 0.4, 0.1, "", "Share of the best that survive unchanged"),
        real("replacement", 0, 0.4, 0.1, "", "Share replaced by random newcomers"),
    )

    def generations(self) -> Generations:
        size = self.options["population"]
        first = Individual(self.start)
        with private_random(self.rng):
            population = [first, *(self._mutate(first, 0, surely=True) for _ in range(size - 1))]
        population = yield from scored(population)
        generation = 0
        while True:
            generation += 1
            elite = tools.selBest(population, round(self.options["elite"] * size))
            newcomers = self.rng.random((round(self.options["replacement"] * size), len(self.box)))
            children = [Individual(genes) for genes in newcomers]
            with private_random(self.rng):
                while len(elite) + len(children) < size:
                    children.append(self._breed(population, generation, taken=elite + children))
            population = elite + (yield from scored(children))

    def _breed(self, population: list[Individual], generation: int, taken: list[Individual]) -> Individual:
        child, mate = map(Individual, tools.selRoulette(population, 2, fit_attr="merit"))
        if len(child) > 1 and random.random() < self.options["crossover"]:
            random.choice((tools.cxOnePoint, tools.cxTwoPoint))(child, mate)
        child = self._mutate(child, generation)
        for _ in range(_TRIES_FOR_A_NEW_CHILD):
            if child not in taken:
                break
            child = self._mutate(child, generation, surely=True)
        return child

    def _mutate(self, parent: Individual, generation: int, surely: bool = False) -> Individual:
        kind, rate, step = (self.options[name] for name in ("mutation", "mutation_rate", "step"))
        return mutate(parent, self.box, kind, rate, step, generation, surely)
