"""Optimizers by name."""

from bclone.search.cma_es import CmaEs
from bclone.search.coordinates import Coordinates
from bclone.search.genetic import Genetic
from bclone.search.optimizer import Optimizer
from bclone.search.random_search import RandomSearch
from bclone.search.strategies import MuCommaLambda, MuPlusLambda, MuPlusOne, MuRhoPlusLambda, OnePlusOne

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
