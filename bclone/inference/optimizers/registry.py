"""Optimizers by name."""

from bclone.inference.optimizers.cma_es import CmaEs
from bclone.inference.optimizers.coordinates import Coordinates
from bclone.inference.optimizers.genetic import Genetic
from bclone.inference.optimizers.optimizer import Optimizer
from bclone.inference.optimizers.random_search import RandomSearch
from bclone.inference.optimizers.strategies import MuCommaLambda, MuPlusLambda, MuPlusOne, MuRhoPlusLambda, OnePlusOne

OPTIMIZERS: dict[str, type[Optimizer]] = {
    "cma": CmaEs,
    "coordinates": Coordinates,
    "ga": Genetic,
    "one-plus-one": OnePlusOne,
    "mu-plus-one": MuPlusOne,
    "mu-plus-lambda": MuPlusLambda,
    "mu-comma-lambda": MuCommaLambda,
    "mu-rho-plus-lambda": MuRhoPlusLambda,
    "random": RandomSearch,
}
