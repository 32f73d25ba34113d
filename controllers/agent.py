"""What the rest of the toolkit knows about an agent."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bclone.controllers.parameters import Params, Space
from bclone.traces.errors import InputError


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
    """A named way of playing. Its domain knows how to run it.

    Attributes:
        random: Whether two runs with the same parameters differ.
        presets: Named sets of values that differ from the defaults.
        advice: For a parameter or a group: what to record when a fit cannot determine it.
        policy: For an agent written in plain Python: from the parameters, an observation and a numpy generator
            to an action. The board and Gymnasium domains can run one.
        memory: What it has learnt from recordings besides its parameters, as a pydantic model. A profile keeps it.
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

    def act(self, params: Params, observation: Any, rng: np.random.Generator) -> Any:
        """The policy's action, checked."""
        assert self.policy
        action = self.policy(params, observation, rng)
        try:
            usable = np.isfinite(action).all()
        except (TypeError, ValueError):
            usable = False
        if not usable:
            raise InputError(f"the policy of '{self.name}' returned {action!r}. An action must be finite numbers.")
        return action
