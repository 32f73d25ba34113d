"""What is believed about a player: before a fit, a prior; after it, a posterior."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Parameter, Params, Value
from bclone.core.contract.domain import Domain, Player
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

#: How many draws a profile keeps of each model, and how many stand for a posterior in a prediction.
DRAWS = 40

# As a share of the range.
_NEAR_A_BOUND = 0.01
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True)
class Prior:
    """What a fit believes before it sees the recordings. The default pulls gently towards each parameter's default.

    Attributes:
        mean: Where parameters are expected to lie, in place of their defaults. The search also starts there.
        spread: The standard deviation around that mean, in the parameter's own unit. It is weighed against the
            recordings for a random agent's smooth parameters, in the refit that gives the intervals.
        usual_spread: For the other parameters, as a share of each one's range.
    """

    mean: Mapping[str, float | bool | str] = field(default_factory=dict)
    spread: Mapping[str, float] = field(default_factory=dict)
    usual_spread: float = 0.35

    def __post_init__(self) -> None:
        for name, spread in {**self.spread, "the other parameters": self.usual_spread}.items():
            if not (isinstance(spread, int | float) and 0 < spread < math.inf):
                raise InputError(f"the prior's spread of {name} must be a number above 0, not {spread!r}.")


@dataclass(frozen=True, eq=False)
class Component:
    """One model's part of a posterior."""

    agent: Agent
    best: Params
    #: Values that the recordings support about as well, as numbers of shape (draws, parameters). Without any doubt
    #: there is one, the best.
    draws: Floats
    draw_weights: Floats
    #: 90%, of the free parameters.
    intervals: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    weight: float = 1.0

    @classmethod
    def certain(cls, agent: Agent, params: Params) -> "Component":
        return cls(agent, params, agent.space.numbers(params)[None], np.ones(1))

    def fixing(self, values: Mapping[str, object]) -> "Component":
        """Whatever the fit says of them. Names that this model lacks are passed over."""
        space, draws = self.agent.space, self.draws.copy()
        fixed = space.check({name: value for name, value in values.items() if name in space})
        for name, value in fixed.items():
            draws[:, list(space).index(name)] = space[name].number(value)
        intervals = {name: interval for name, interval in self.intervals.items() if name not in fixed}
        return replace(self, best=self.best | fixed, draws=draws, intervals=intervals)


@dataclass(frozen=True, eq=False)
class Posterior:
    """A best value and weighted draws, over one model or several."""

    domain: Domain
    #: The first is the one whose parameters are reported.
    components: tuple[Component, ...]
    #: Whether the draws were moved until their whole runs are like the player's. The best values never are.
    calibrated: bool = False

    @property
    def best(self) -> Player:
        return Player(self.domain, self.components[0].agent, self.components[0].best)

    @property
    def intervals(self) -> Mapping[str, tuple[float, float]]:
        return self.components[0].intervals

    @cached_property
    def draws(self) -> list[Player]:
        """Equally likely players. Any number of the first ones stand for the whole, so run n may take draw n."""
        rows = [(part, row) for part in self.components for row in part.draws]
        weights = np.concatenate(
            [part.weight * part.draw_weights / part.draw_weights.sum() for part in self.components]
        )
        if len(self.components) > 1 or np.ptp(weights) > 0:
            # Systematic resampling, in the order of the golden ratio's steps, which are even wherever one stops.
            ranks = ((0.5 + _GOLDEN_RATIO * np.arange(DRAWS)) % 1).argsort().argsort()
            places = (ranks + 0.5) / DRAWS * weights.sum()
            rows = [rows[index] for index in np.searchsorted(weights.cumsum(), places, side="right")]
        return [Player(self.domain, part.agent, part.agent.space.params(row)) for part, row in rows]

    @property
    def players(self) -> list[Player]:
        """Who plays when the clone is simulated or checked."""
        return self.draws if self.calibrated or len(self.components) > 1 else [self.best]

    def fixing(self, values: Mapping[str, object]) -> "Posterior":
        return replace(self, components=tuple(part.fixing(values) for part in self.components))

    def without_draws(self) -> "Posterior":
        """Each model at its best."""
        parts = (replace(Component.certain(part.agent, part.best), weight=part.weight) for part in self.components)
        return replace(self, components=tuple(parts))


def is_on_a_bound(entry: Parameter, value: Value) -> bool:
    number = entry.number(value)
    return min(number - entry.low, entry.high - number) < _NEAR_A_BOUND * (entry.high - entry.low)
