"""A game's loops are written once, and each model gets a copy of them with its own code inside.

A loop marked `@per_model` calls `model.step` and its siblings. For a compiled model the copy is compiled, so the choice
of model costs nothing at run time. For a model in plain Python the very same source runs as Python.
"""

import threading
from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.controller import Controller, LaneWise
from bclone.controllers.fingerprints import fingerprint
from bclone.physics.compiler.compiled import Record, inlined
from bclone.physics.compiler.lanes import lane_numbers
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

F = TypeVar("F", bound=Callable[..., Any])

#: Stands for the controller's `begin`, `step`, `watch` and `fork` in a `@per_model` function. Its `lanes()`
#: gives the number of each lane, which is a plain 0 for a model that plays one run at a time.
model: Any = ModuleType("model")
#: The places in `CompiledModel.memories`: the values at the start, one that follows a recording, and one to play.
BLANK, SHADOW, LIVE = range(MEMORIES := 3)


def compiled(function: F) -> F:
    """Compile a controller's function, or one that it calls, with numba.

    It may use numbers, tuples, `math` and the arrays in its memory, but must not create an array.
    """
    import numba

    return cast(F, numba.njit(function, forceinline=True, _nrt=False, nogil=True, error_model="numpy"))


class _Template(NamedTuple):
    function: FunctionType
    compile: Callable[[Any], Any]


def per_model(compile: Callable[[Any], Any]) -> Callable[[F], F]:
    """Mark a function that calls the model, or calls one that does. Python calls it through `CompiledModel.call`."""

    def mark(function: F) -> F:
        return cast(F, _Template(cast(FunctionType, function), compile))

    return mark


class Interface(NamedTuple):
    """What a game must say so that plain Python can play it."""

    #: A model's action in the game's own type. Raises TypeError or ValueError for one that is not an action.
    action: Callable[[Any], Any]
    #: What an action is, as it reads in a sentence.
    action_name: str
    #: What a `policy` sees of a view.
    observation: Callable[[Any], Any]


class CompiledModel:
    """One model, ready to run in one game's loops."""

    def __init__(self, agent: Agent, interface: Interface) -> None:
        self._agent, self._interface = agent, interface
        self._controller = controller = agent.controller or _controller_of_policy(agent, interface)
        self._copies: dict[FunctionType, Any] = {}
        self._copying = threading.RLock()
        side_by_side = isinstance(controller, LaneWise) and controller.compiled
        self._model: Any = ModuleType("model")
        vars(self._model).update(controller.functions, lanes=lane_numbers if side_by_side else _one_lane)
        if controller.compiled:
            self._blank = _as_record(agent, controller)
            self._suffix = fingerprint(*controller.functions.items(), agent.space.dtype, self._blank.dtype, controller)
        else:
            vars(self._model).update(step=self._checked_step)
        usual = {"begin": _do_nothing, "fork": _do_nothing, "watch": _step_along if controller.memory else _ignore}
        vars(self._model).update({name: self._copy(usual[name]) for name in usual.keys() - controller.functions})

    def params(self, batch: Floats) -> Any:
        """One entry for each row of numbers, with the parameters as its attributes."""
        space = self._agent.space
        if self._controller.compiled:
            return space.records(batch)
        return [SimpleNamespace(**dict(zip(space, row, strict=True))) for row in np.atleast_2d(batch).tolist()]

    def memories(self) -> Any:
        """For one thread. Assigning one entry to another copies it."""
        if self._controller.compiled:
            return self._blank.repeat(MEMORIES)
        return _Copying(SimpleNamespace(**deepcopy(dict(self._controller.memory))) for _ in range(MEMORIES))

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Run this model's copy of a `@per_model` function."""
        from numba.core.errors import NumbaError

        try:
            return self._copy(function)(*arguments)
        except (NumbaError, KeyError) as error:
            if not self._controller.compiled:
                raise
            raise InputError(
                f"'{self._agent.name}' cannot be compiled. Its step must return {self._interface.action_name}, and "
                f"must create no array. Without @bclone.compiled it runs as plain Python. numba says: {_gist(error)}"
            ) from None

    def _copy(self, template: Any) -> Any:
        function = template.function
        with self._copying:
            if function not in self._copies:
                used = {name: function.__globals__.get(name) for name in function.__code__.co_names}
                callees = {name: self._copy(each) for name, each in used.items() if isinstance(each, _Template)}
                copy = FunctionType(function.__code__, function.__globals__ | callees | {"model": self._model})
                if self._controller.compiled:
                    # numba names cache files and machine code after this, so no two models can be mixed up.
                    copy.__qualname__ = f"{function.__name__}_{self._suffix}"
                    copy = template.compile(copy)
                self._copies[function] = copy
            return self._copies[function]

    def _checked_step(self, params: Any, memory: Any, view: Any) -> Any:
        action = self._controller.step(params, memory, view)
        try:
            return self._interface.action(action)
        except (TypeError, ValueError):
            needed = self._interface.action_name
            raise InputError(f"'{self._agent.name}' returned {action!r}, and an action here is {needed}.") from None


compiled_model_of = lru_cache(maxsize=64)(CompiledModel)


class _Copying(list[SimpleNamespace]):
    def __setitem__(self, index: Any, memory: Any) -> None:
        super().__setitem__(index, SimpleNamespace(**deepcopy(vars(memory))))


def _as_record(agent: Agent, controller: Controller) -> Any:
    # numba has no record without fields.
    values = {name: np.asarray(value) for name, value in controller.memory.items()} or {"unused": np.zeros(())}
    if unfit := [name for name, value in values.items() if value.dtype.kind not in "biufc" or not value.size]:
        raise InputError(f"'{agent.name}' is compiled, so its memory '{unfit[0]}' must be a number or an array.")
    fields = np.dtype([(name, value.dtype, value.shape) for name, value in values.items()], align=True)
    return np.array([tuple(values.values())], fields)


def _controller_of_policy(agent: Agent, interface: Interface) -> Controller:
    def begin(params: Any, memory: Any, view: Any) -> None:
        memory.params, memory.rng = agent.space.params(np.array([*vars(params).values()])), None

    def fork(params: Any, memory: Any, view: Any) -> None:
        memory.rng = np.random.default_rng([view.seed % 2**63, view.step])

    def step(params: Any, memory: Any, view: Any) -> Any:
        memory.rng = memory.rng or np.random.default_rng(view.seed % 2**63)
        return agent.act(memory.params, interface.observation(view), memory.rng)

    return Controller(step, begin=begin, fork=fork)


def _gist(error: Exception) -> str:
    """numba's first complaint and its place, without the pages around them."""
    if isinstance(error, KeyError):
        return f"there is no parameter or memory named {error}."
    lines = [line.strip() for line in str(error).splitlines()]
    complaint = next((line for line in lines if line and not line.startswith("Failed in")), "")
    place = next((line.rstrip(":") for line in lines if line.startswith("File ")), "")
    return f"{complaint.partition(' of type Record')[0][:200]} ({place})"


@inlined
def _one_lane() -> int:
    return 0


@per_model(inlined)
def _do_nothing(params: Record, memory: Record, view: Any) -> None:
    pass


@per_model(inlined)
def _ignore(params: Record, memory: Record, view: Any, action: Any) -> None:
    pass


@per_model(inlined)
def _step_along(params: Record, memory: Record, view: Any, action: Any) -> None:
    model.step(params, memory, view)
