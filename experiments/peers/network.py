"""Neural behaviour cloning: an MLP from what the player sees to what they do, tuned within the time."""

import time
import warnings
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple, Protocol

import numpy as np

from bclone.core.contract.domain import Domain
from bclone.core.play.evaluation import energy_score
from bclone.traces.errors import optional_module
from bclone.traces.trace import Floats, Trace

#: From features of shape (runs, features) to actions of shape (runs, actions). It keeps its noise between calls.
Policy = Callable[[Floats], Floats]

_MOST_EXAMPLES, _PLAYS, _MOST_JUDGED = 6000, 4, 3
# In the order of trying. A net that sees its own last actions can learn to merely repeat them, so both are tried.
_CHOICES = [
    (memory, size, alpha)
    for alpha, size, memory in product((1e-2, 1.0, 1e-4), ((32, 32), (64, 64), (16,)), (False, True))
]


class Game(Protocol):
    #: How many of the last features are the player's own earlier actions.
    remembered: int

    def examples(self, run: Trace) -> tuple[Floats, Floats]:
        """Features and actions, one row a step."""

    def play(self, policy: Policy, like: Trace, runs: int) -> list[Trace]:
        """Closed-loop runs on the task of `like`."""


class Network(NamedTuple):
    model: Any
    features: int
    mean: Floats
    spread: Floats
    #: What the net leaves unexplained is played back as noise of this size, and this correlation from step to step.
    noise: Floats
    correlation: Floats

    def policy(self, rng: np.random.Generator) -> Policy:
        shake: Any = 0.0

        def act(features: Floats) -> Floats:
            nonlocal shake
            values = (features[:, : self.features] - self.mean) / self.spread
            # By hand, since scikit-learn's checks would cost more than the net at every step.
            for layer, (weights, bias) in enumerate(zip(self.model.coefs_, self.model.intercepts_, strict=True)):
                values = (values.clip(0) if layer else values) @ weights + bias
            shake = self.correlation * shake + self.noise * np.sqrt(1 - self.correlation**2) * rng.standard_normal(
                values.shape
            )
            return values + shake

        return act


def train(game: Game, domain: Domain, runs: Sequence[Trace], noisy: bool, seconds: float, seed: int) -> Network:
    """Nets are begun while there is time, and the last may finish late. Closed-loop play picks the winner."""
    regressor = optional_module("sklearn.neural_network", "peers").MLPRegressor
    deadline, rng = time.process_time() + seconds, np.random.default_rng(seed)
    features, actions = (np.vstack(part) for part in zip(*map(game.examples, runs), strict=True))
    kept, tried = rng.permutation(len(features))[:_MOST_EXAMPLES], []
    for memory, size, alpha in _CHOICES:
        seen = features[:, : features.shape[1] - (0 if memory else game.remembered)]
        mean, spread = seen.mean(axis=0), seen.std(axis=0) + 0.02
        model = regressor(
            hidden_layer_sizes=size, alpha=alpha, learning_rate_init=0.005, max_iter=150, tol=1e-5, random_state=seed
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            model.fit((seen[kept] - mean) / spread, actions[kept].squeeze())
        misses = actions - model.predict((seen - mean) / spread).reshape(actions.shape)
        correlation = (misses[1:] * misses[:-1]).mean(axis=0) / (misses**2).mean(axis=0)
        network = Network(model, seen.shape[1], mean, spread, noisy * misses.std(axis=0), correlation.clip(0, 0.995))
        scores = [
            energy_score(domain, run, game.play(network.policy(rng), run, _PLAYS if noisy else 1))
            for run in runs[:_MOST_JUDGED]
        ]
        tried.append((float(np.mean(scores)), network))
        if time.process_time() > deadline and len(tried) > 1:
            break
    return min(tried, key=lambda pair: pair[0])[1]
