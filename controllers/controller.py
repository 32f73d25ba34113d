"""A model's own code: one step of play, and the memory that it keeps between steps."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bclone.traces.errors import InputError


@dataclass(frozen=True, eq=False)
class Controller:
    """How a model plays with a memory. The same code runs as plain Python, or fast if marked `@compiled`.

    Every function takes `params` and `memory`, whose values are attributes, and the game's `view` of the moment.

    Attributes:
        step: `step(params, memory, view)` returns the action, and may change the memory.
        memory: Each name with its value at the start of a run. Compiled code keeps that value's type, so it must be
            a number or a numpy array: write `0.0` for a real number and `0j` for a vector.
        begin: `begin(params, memory, view)` runs once before the first step.
        watch: `watch(params, memory, view, action)` follows one step of a recording, so that the memory is right
            when a fit lets the model take over in mid-run. By default it calls `step` and ignores the result.
        fork: `fork(params, memory, view)` runs on a copy of the memory at the moment of taking over.
        distribution: In a Gymnasium game, the step returns the distribution of its action, as `Agent.distribution`
            does for one row. The model is then fitted by its likelihood.
    """

    step: Callable[..., Any]
    memory: Mapping[str, Any] = field(default_factory=dict)
    begin: Callable[..., None] | None = None
    watch: Callable[..., None] | None = None
    fork: Callable[..., None] | None = None
    distribution: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        if not all(map(callable, self.functions.values())) or not isinstance(self.memory, Mapping):
            raise InputError("a controller takes a step function, and then its memory as a dictionary.")
        if plain := [name for name, each in self.functions.items() if self.compiled and not _is_compiled(each)]:
            raise InputError(f"the step is compiled, so {' and '.join(plain)} must be marked @bclone.compiled too.")

    @property
    def functions(self) -> dict[str, Callable[..., Any]]:
        """Those that were given, by name."""
        optional = {"begin": self.begin, "watch": self.watch, "fork": self.fork}
        return {"step": self.step} | {name: each for name, each in optional.items() if each}

    @property
    def compiled(self) -> bool:
        return _is_compiled(self.step)


class LaneWise(Controller):
    """A controller that is written for `bclone.physics.compiler.lanes`, and so plays several runs at once."""


def _is_compiled(function: object) -> bool:
    return hasattr(function, "py_func")
