"""The baseline: uniform draws."""

import numpy as np

from bclone.controllers.parameters import Space, integer
from bclone.inference.optimizers.optimizer import Generations, Optimizer


class RandomSearch(Optimizer):
    settings = Space(integer("population", 2, 1000, 32, "", "Candidates in a generation"))

    def generations(self) -> Generations:
        size = self.options["population"]
        yield np.vstack([self.start, self.rng.random((size - 1, len(self.box)))])
        while True:
            yield self.rng.random((size, len(self.box)))
