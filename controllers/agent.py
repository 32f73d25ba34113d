"""What the rest of the toolkit knows about an agent."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.controller import Controller
from bclone.controllers.fitness import Objective, Plan
from bclone.controllers.parameters import Params, Space
from bclone.traces.errors import InputError, NotFiniteError
from bclone.traces.trace import Trace

Learn = Callable[[Sequence[Trace]], tuple[Any, Sequence[Trace]]]


class Estimate(NamedTuple):
    """A fitted number with its 90% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Derived:
    """A combination of parameters that a fit reports with its own interval.

    Attributes:
        compute: Takes the values of `inputs`, in order.
        finding: Takes the value and its interval, and gives a plain sentence if there is something to say.
    """

    name: str
    unit: str
    meaning: str
    inputs: tuple[str, ...]
    compute: Callable[..., float]
    finding: Callable[[float, float, float], str | None] | None = None


@dataclass(frozen=True, eq=False)
class Agent:
    """A model of a player: its parameters, how it plays, how it is fitted, and how it is described.

    Attributes:
        random: Whether two runs with the same parameters differ.
        presets: Named sets of values that differ from the defaults.
        advice: For a parameter or a group: what to record when a fit cannot determine it.
        policy: The simplest way to play: a Python function with no memory, from the parameters, an observation and
            a numpy generator to an action. The board, tracking and Gymnasium domains can run one.
        memory: What it has learnt from recordings besides its parameters, as a pydantic model. A profile keeps it.
        controller: In place of a policy, a `Controller`, which may keep a memory, read the clock and be compiled.
        distribution: In place of a policy in a Gymnasium game, a function of the parameters and a `History` of many
            moments. For `Discrete` actions it returns their probabilities, shape (moments, actions). For `Box` actions
            it returns the means and the standard deviations of normal distributions, as a pair.
        plan: From the recordings and the game's usual `Plan` to this model's own.
        risk: Parameters that change how often runs are lost and leave the style alone, each with the step that makes
            losses about e times as frequent. Wins and losses correct a calibrated clone through them, so they
            should have no `leeway`.
        changing: Parameters that change as a player learns or tires, with standard deviations as in a plan's `leeway`.
            Later runs move these, so that a clone follows its player.
        understatement: How much more a player's risk changes than moving those parameters makes the model's, as a
            share. It is 0 for a model whose noise is all true noise.
        habits: For a report. It takes the parameters and derived measures that the fit determined, by name, each
            with `value`, `low` and `high`, and gives plain sentences.
        findings: From the fitted parameters and an `Objective` on the recordings to plain sentences, for what only
            shows when other values are tried.
        details: Parameters that only describe another, as a tremor's rate does its size. A report leaves one out
            where the other may be 0.
        measures: For progress on the board: which parameter holds `speed`, `unsteadiness`, `bias_x`, `bias_y`, and
            `reach_left` to `reach_back`. Speed is in m/s and the others are in tilt.
        learning: A pair of functions that give the agent its `memory`. The first takes the recordings, and returns
            the memory and the recordings that are left to fit. The second rebuilds it from a profile's JSON values.
    """

    name: str
    summary: str
    space: Space
    random: bool = False
    presets: Mapping[str, Params] = field(default_factory=dict)
    derived: tuple[Derived, ...] = ()
    advice: Mapping[str, str] = field(default_factory=dict)
    policy: Callable[[Params, Any, np.random.Generator], Any] | None = None
    memory: Any = None
    controller: Any = field(default=None, kw_only=True)
    distribution: Callable[[Params, Any], Any] | None = field(default=None, kw_only=True)
    plan: Callable[[Sequence[Trace], Plan], Plan] | None = field(default=None, kw_only=True)
    risk: Mapping[str, float] = field(default_factory=dict, kw_only=True)
    changing: Mapping[str, tuple[float, float]] = field(default_factory=dict, kw_only=True)
    understatement: float = field(default=0.0, kw_only=True)
    habits: Callable[[Mapping[str, Estimate]], Iterable[str]] | None = field(default=None, kw_only=True)
    findings: Callable[[Params, Objective], Iterable[str]] | None = field(default=None, kw_only=True)
    details: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    measures: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    learning: tuple[Learn, Callable[[Any], Any]] | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if self.policy and self.controller:
            raise InputError(f"'{self.name}' has both a policy and a controller. Give one.")
        if self.distribution and (self.policy or self.controller):
            raise InputError(f"'{self.name}' has a distribution, so it needs no policy and no controller. Give one.")
        if self.states_probabilities:
            object.__setattr__(self, "random", True)

    @property
    def states_probabilities(self) -> bool:
        """Whether its own code gives the distribution of an action, and leaves the drawing to the game."""
        return bool(self.distribution) or (isinstance(self.controller, Controller) and self.controller.distribution)

    @property
    def in_python(self) -> bool:
        """Whether each step is a call of the model's own Python, which is hundreds of times slower than compiled."""
        plain_controller = isinstance(self.controller, Controller) and not self.controller.compiled
        return bool(self.policy or self.distribution) or plain_controller

    def having_studied(self, recordings: Sequence[Trace]) -> tuple["Agent", Sequence[Trace]]:
        """This agent with the memory that it takes from recordings, and the recordings that are left to fit."""
        if self.learning is None or self.memory:
            return self, recordings
        learn, _ = self.learning
        memory, left = learn(recordings)
        return replace(self, memory=memory), left

    def remembering(self, stored: Any) -> "Agent":
        """This agent with the memory that a profile holds."""
        if self.learning is None:
            raise InputError(f"the '{self.name}' agent has no memory, and this profile holds one.")
        _, restore = self.learning
        return replace(self, memory=restore(stored))

    def act(self, params: Params, observation: Any, rng: np.random.Generator) -> Any:
        """The policy's action, checked."""
        assert self.policy
        action = self.policy(params, observation, rng)
        try:
            if np.isfinite(action).all():
                return action
            kind: type[InputError] = NotFiniteError
        except (TypeError, ValueError):
            kind = InputError
        raise kind(f"the policy of '{self.name}' returned {action!r}. An action must be finite numbers.")
