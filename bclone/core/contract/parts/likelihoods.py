"""The probability that an agent gives to each recorded decision, where it can state one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import LIKELIHOOD, STATISTICS, Fitness, Objective
from bclone.core.contract.parts.checking import Checking
from bclone.core.contract.parts.scoring import Scoring
from bclone.core.contract.summaries import summary_objective
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats, Trace


class Likelihood(NamedTuple):
    """An agent's account of some recordings, one decision at a time.

    Attributes:
        log_losses: From one candidate's numbers to minus the natural logarithm of the probability, or of the density,
            that it gives to each decision after all that went before. Shape (decisions,).
        runs: The index of the recording that each decision comes from, in rising order.
        smooth: False if it changes in steps with most parameters. A fit then resamples the recordings for its
            intervals, since a Markov chain would not find its way.
    """

    log_losses: Callable[[Floats], Floats]
    runs: NDArray[np.int64]
    smooth: bool = True


class Likelihoods(Checking):
    """The probabilities of recorded decisions."""

    def likelihood(self, agent: Agent, recordings: Sequence[Trace]) -> Likelihood | None:
        """None, unless the agent states its probabilities and the recordings hold the decisions."""
        return None


def objective_of(
    domain: Likelihoods, agent: Agent, recordings: Sequence[Trace], fitness: Fitness, seed: int
) -> Objective:
    """Any fitness, including those that no game has to score by itself."""
    if callable(fitness.distance):
        # A domain's compiled scoring cannot call a distance in Python, and the contract's plain one can.
        return Scoring.objective(domain, agent, recordings, fitness, seed)
    if fitness.distance == STATISTICS:
        return summary_objective(domain, agent, recordings, fitness, seed)
    if fitness.distance != LIKELIHOOD:
        return domain.objective(agent, recordings, fitness, seed)
    if (found := domain.likelihood(agent, recordings)) is None:
        raise InputError(
            f"there is no likelihood here: '{agent.name}' states no probabilities, or the recordings hold no decisions."
        )
    return Objective(lambda batch: np.array([found.log_losses(row) for row in batch]), found.runs)
