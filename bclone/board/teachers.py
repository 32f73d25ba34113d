"""Random simulated players, for the demo and for experiments."""

from collections.abc import Sequence

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.core.play.simulation import simulate
from bclone.inference.optimizers.box import random_params

#: The twelve parameters of the `cascade` agent that the thesis fitted.
PUBLISHED_GROUPS = "tilt,balance,walls,route"


def winning_teacher(agent: Agent, names: Sequence[str], levels: Sequence[str], rng: np.random.Generator) -> Params:
    """The first random player that wins a run on each level."""
    while True:
        params = random_params(agent.space, names, rng)
        if all(simulate(level, agent.name, params)[0].meta["outcome"] == "won" for level in levels):
            return params
