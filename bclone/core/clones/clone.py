"""The clone: weighted draws over one model or several, with its doubts."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.agent import Agent, Estimate
from bclone.controllers.parameters import Parameter, Params, Value
from bclone.core.clones.profile import Grade, Outcome, Profile
from bclone.core.contract.domain import Domain
from bclone.core.seeds import derive
from bclone.traces.errors import look_up
from bclone.traces.trace import Floats

#: How many draws a profile keeps of each model, and how many stand for a mixture.
DRAWS = 40
# As a share of the range.
_NEAR_A_BOUND = 0.01
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


class Draw(NamedTuple):
    """One model with one value for each parameter, which is all that it takes to play a run."""

    domain: Domain
    agent: Agent
    params: Params


class Batch(NamedTuple):
    """The draws of one model, as compiled code takes them."""

    agent: Agent
    #: Shape (draws, parameters).
    numbers: Floats
    #: Their places among the draws of all models.
    places: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Component:
    """One model's part of a clone."""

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
        """The same with these values in every draw. Names that this model lacks are passed over."""
        space, draws = self.agent.space, self.draws.copy()
        fixed = space.check({name: value for name, value in values.items() if name in space})
        for name, value in fixed.items():
            draws[:, list(space).index(name)] = space[name].number(value)
        intervals = {name: interval for name, interval in self.intervals.items() if name not in fixed}
        return replace(self, best=self.best | fixed, draws=draws, intervals=intervals)


@dataclass(frozen=True, eq=False)
class Clone:
    """A player of any game, as sure or unsure as its fit left it. An agent or a preset is a clone with no doubt.

    Whatever plays, scores, checks, previews, designs, embeds or studies takes `draws`. One model's best values have to
    be asked for by name, with `best`.
    """

    domain: Domain
    #: The first is the one whose parameters the profile reports. It may have no weight at all.
    components: tuple[Component, ...]
    #: Whether the components' draws were moved until their whole runs are like the player's.
    calibrated: bool = False
    name: str = ""
    #: The fit's account of itself: its recordings, its verdict and its sentences.
    profile: Profile | None = None
    #: What is amiss with its file, or with the way that it was asked for.
    notes: tuple[str, ...] = ()
    #: The player's latest wins and losses, and the logarithm of the factor by which they changed the draws' hazard.
    outcomes: tuple[Outcome, ...] = ()
    correction: float = 0.0

    @classmethod
    def of(cls, draw: Draw, name: str = "") -> "Clone":
        """The clone that always plays this draw."""
        return cls(draw.domain, (Component.certain(draw.agent, draw.params),), name=name or draw.agent.name)

    @cached_property
    def draws(self) -> list[Draw]:
        """Who plays, all equally likely. Any stretch of them stands for the whole.

        A single model that a fit did not calibrate plays its best values, because only those were held against the
        recordings.
        """
        written_by_hand = self.profile and not self.profile.fit
        if len(self.models) == 1 and not (self.calibrated or written_by_hand):
            return [self.best(self.leading.agent.name)]
        rows = [(part, row) for part in self.models for row in part.draws]
        weights = np.concatenate([part.weight * part.draw_weights / part.draw_weights.sum() for part in self.models])
        if len(self.models) > 1 or np.ptp(weights) > 0:
            # Systematic resampling, in the order of the golden ratio's steps, which are even wherever one stops.
            ranks = ((0.5 + _GOLDEN_RATIO * np.arange(DRAWS)) % 1).argsort().argsort()
            places = (ranks + 0.5) / DRAWS * weights.sum()
            rows = [rows[index] for index in np.searchsorted(weights.cumsum(), places, side="right")]
        return [Draw(self.domain, part.agent, part.agent.space.params(row)) for part, row in rows]

    @cached_property
    def batches(self) -> list[Batch]:
        return batches_of(self.draws)

    def own_level(self, level: Any) -> Any:
        """A loaded level, completed from what the recordings showed of the game."""
        return self.domain.level_for(level, self.profile.experience if self.profile else {})

    def first_turn(self, seed: int) -> int:
        """The draw that plays the first run. The seed chooses, so one run is as fair a sample as many."""
        return derive(seed, "first draw") % len(self.draws)

    def turns(self, seed: int) -> list[Draw]:
        """The draws in the order in which they take turns."""
        first = self.first_turn(seed)
        return self.draws[first:] + self.draws[:first]

    @property
    def models(self) -> list[Component]:
        """The components that have some weight."""
        return [part for part in self.components if part.weight]

    @property
    def leading(self) -> Component:
        """The component with the most weight."""
        return max(self.components, key=lambda part: part.weight)

    def model(self, name: str) -> Component:
        return look_up("model of this clone", name, {part.agent.name: part for part in self.components})

    def best(self, model: str) -> Draw:
        """One model at its best values, which need not play as the clone does."""
        part = self.model(model)
        return Draw(self.domain, part.agent, part.best)

    def fixing(self, values: Mapping[str, object]) -> "Clone":
        return replace(self, components=tuple(part.fixing(values) for part in self.components))

    def thinned(self) -> "Clone":
        """With no more draws of each model than a profile keeps."""
        kept = (
            replace(each, draws=each.draws[:DRAWS], draw_weights=each.draw_weights[:DRAWS]) for each in self.components
        )
        return replace(self, components=tuple(kept))

    @property
    def in_python(self) -> bool:
        return any(part.agent.in_python for part in self.models)

    @property
    def random(self) -> bool:
        """Whether two of its runs can differ by its own doing."""
        return len(self.draws) > 1 or self.draws[0].agent.random

    @property
    def simulated(self) -> bool:
        return self.profile is None or self.profile.simulated

    @property
    def fitted(self) -> bool:
        """Whether it stands for a recorded player, who is not quite any model."""
        return bool(self.outcomes or (self.profile and (self.profile.fit or self.profile.draws)))

    @property
    def grade(self) -> Grade:
        return self.profile.verdict.grade if self.profile and self.profile.verdict else "unchecked"

    @property
    def doubts(self) -> list[str]:
        """What anyone should know who relies on its play."""
        return [*self.notes, *(_doubts_of(self.profile) if self.profile else ())]

    @property
    def described(self) -> Component | None:
        """The component whose parameters the profile reports, unless another has more weight."""
        return self.leading if self.leading is self.components[0] else None

    @property
    def readable(self) -> bool:
        """Whether the described parameters may be shown as the person's, because they pass the checks."""
        if self.described is None:
            return False
        if self.profile and self.profile.reading:
            return self.profile.reading.grade == "good"
        return self.grade != "poor"

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """The described parameters that the fit determined, and the measures derived from them."""
        if self.profile is None or (model := self.described) is None:
            return {}
        space, undetermined = model.agent.space, self.profile.undetermined
        # Parameters that stand in for each other still give a sound sum, but a bound makes any interval falsely tight.
        on_a_bound = {name for name in undetermined if name in space and is_on_a_bound(space[name], model.best[name])}
        held_by_a_bound = {each.name for each in model.agent.derived if on_a_bound.intersection(each.inputs)}
        return {
            name: Estimate(space[name].number(model.best[name]), *interval)
            for name, interval in model.intervals.items()
            if name not in undetermined
        } | {
            name: Estimate(each.value, *each.interval)
            for name, each in self.profile.combinations.items()
            if name not in held_by_a_bound
        }


def batches_of(draws: Sequence[Draw]) -> list[Batch]:
    """Gather the draws of each model."""
    batches = []
    for agent in dict.fromkeys(draw.agent for draw in draws):
        places = np.flatnonzero([draw.agent is agent for draw in draws])
        batches.append(
            Batch(agent, np.array([agent.space.numbers(draws[place].params) for place in places.tolist()]), places)
        )
    return batches


def is_on_a_bound(entry: Parameter, value: Value) -> bool:
    number = entry.number(value)
    return min(number - entry.low, entry.high - number) < _NEAR_A_BOUND * (entry.high - entry.low)


def _doubts_of(profile: Profile) -> Iterator[str]:
    yield from profile.warnings
    if profile.verdict and profile.verdict.grade == "fair":
        yield "The clone is only fair, so it may be further off than an interval says."
    elif profile.verdict and profile.verdict.grade != "good":
        yield f"The clone is {profile.verdict.grade}, so do not rely on how it plays."
