"""The one declaration of an agent's parameters, which help, profiles, reports and search all read."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from bclone.traces.errors import InputError, look_up, unknown
from bclone.traces.trace import Floats

Value = float | int | bool | str
Params = dict[str, Value]

_TRUTH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


@dataclass(frozen=True)
class Parameter:
    """Build one with `real`, `integer`, `boolean` or `choice`.

    Every value has a *number*, which is what scoring code sees: itself, 0 or 1, or the choice's index.
    """

    name: str
    kind: Literal["real", "integer", "boolean", "choice"]
    low: float
    high: float
    default: Value
    unit: str
    meaning: str
    group: str
    choices: tuple[str, ...] = ()
    #: Play changes in jumps as this changes, so a search cannot follow a slope and must try values.
    jumps: bool = False
    #: The fixed step of the `nudge` mutation, in the parameter's unit. 0 means a fortieth of the range.
    nudge: float = 0.0
    #: The parameter that this one multiplies on some stretches of a level. It is fitted only on request.
    varies: str = ""

    def __post_init__(self) -> None:
        if not self.low < self.high:
            raise InputError(f"{self.name} needs a range, and has {self.low:g} to {self.high:g}.")
        object.__setattr__(self, "default", self.parse(self.default))

    @property
    def options(self) -> int:
        """How many values there are; 0 for a real."""
        return 0 if self.kind == "real" else round(self.high - self.low) + 1

    def parse(self, value: object) -> Value:
        """A checked value, from a value or from its text."""
        text = str(value).strip()
        if self.kind == "choice":
            return look_up(f"value of {self.name}", text, {option: option for option in self.choices})
        if self.kind == "boolean":
            if text.lower() not in _TRUTH:
                raise InputError(f"{self.name} must be true or false, not '{text}'.")
            return _TRUTH[text.lower()]
        try:
            number = float(text)
        except ValueError:
            raise InputError(f"{self.name} must be a number, not '{text}'.") from None
        if not self.low <= number <= self.high:
            raise InputError(f"{self.name}={text} is out of bounds. Give {self.low:g} to {self.high:g}.")
        if self.kind == "integer" and not number.is_integer():
            raise InputError(f"{self.name} must be a whole number, not {text}.")
        return self.value(number)

    def number(self, value: Value) -> float:
        return float(self.choices.index(str(value)) if self.kind == "choice" else value)

    def value(self, number: float) -> Value:
        if self.kind == "real":
            return float(number)
        if self.kind == "choice":
            return self.choices[round(number)]
        return bool(number) if self.kind == "boolean" else round(number)

    def describe(self) -> dict[str, Any]:
        keys = ("kind", "low", "high", "default", "unit", "meaning", "group")
        return {key: getattr(self, key) for key in keys} | ({"choices": self.choices} if self.choices else {})


def real(
    name: str,
    low: float,
    high: float,
    default: float,
    unit: str,
    meaning: str,
    group: str = "",
    *,
    jumps: bool = False,
    nudge: float = 0.0,
) -> Parameter:
    """Declare a parameter that is a real number."""
    if not math.isfinite(high - low):
        raise InputError(f"{name} needs finite bounds.")
    return Parameter(name, "real", low, high, default, unit, meaning, group, jumps=jumps, nudge=nudge)


def integer(name: str, low: int, high: int, default: int, unit: str, meaning: str, group: str = "") -> Parameter:
    """Declare a parameter that is a whole number."""
    return Parameter(name, "integer", low, high, default, unit, meaning, group)


def boolean(name: str, default: bool, meaning: str, group: str = "") -> Parameter:
    """Declare a parameter that is true or false."""
    return Parameter(name, "boolean", 0, 1, default, "", meaning, group, jumps=True)


def choice(name: str, choices: tuple[str, ...], default: str, meaning: str, group: str = "") -> Parameter:
    """Declare a parameter that is one of several names."""
    return Parameter(name, "choice", 0, len(choices) - 1, default, "", meaning, group, choices, jumps=True)


def variations(parameters: Iterable[Parameter], stretches: Mapping[str, str]) -> list[Parameter]:
    """A factor for each parameter on each kind of stretch, named like `speed_corner`."""
    return [
        Parameter(f"{base.name}_{name}", "real", 0.3, 2, 1, "factor", f"{base.name} {where}", "", varies=base.name)
        for base in parameters
        for name, where in stretches.items()
    ]


class Space(Mapping[str, Parameter]):
    """An agent's parameters by name, in their declared order."""

    def __init__(self, *parameters: Parameter) -> None:
        self._parameters = {parameter.name: parameter for parameter in parameters}
        if len(self._parameters) < len(parameters):
            raise InputError("two parameters have the same name.")

    def __getitem__(self, name: str) -> Parameter:
        return self._parameters[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._parameters)

    def __len__(self) -> int:
        return len(self._parameters)

    @property
    def defaults(self) -> Params:
        return {name: parameter.default for name, parameter in self.items()}

    @property
    def main(self) -> list[str]:
        """The names, without those of the factors for stretches."""
        return [name for name, parameter in self.items() if not parameter.varies]

    def shown(self, params: Params) -> Params:
        """Without the factors that change nothing."""
        return {name: value for name, value in params.items() if not self[name].varies or value != self[name].default}

    def check(self, values: Mapping[str, object]) -> Params:
        """The given values, parsed and within bounds."""
        return {name: look_up("parameter", name, self).parse(value) for name, value in values.items()}

    def select(self, names: str | Iterable[str]) -> list[str]:
        """The parameters that these names or groups cover, in declared order. `all` covers every one."""
        wanted = [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]
        groups = dict.fromkeys(parameter.group for parameter in self.values() if parameter.group)
        known = [*self, *groups, "all"]
        for name in wanted:
            if name not in known:
                raise unknown("parameter or group", name, known)
        wanted += self.main if "all" in wanted else []
        return [name for name, entry in self.items() if name in wanted or entry.group in wanted]

    def numbers(self, params: Mapping[str, Value]) -> Floats:
        """One number a parameter, shape (parameters,)."""
        return np.array([parameter.number(params[name]) for name, parameter in self._parameters.items()])

    def numbers_of(self, name: str, values: Sequence[Value]) -> list[float]:
        """The numbers of many values of one parameter, checked. Most are plain reals, and need no parsing."""
        entry = look_up("parameter", name, self)
        if entry.kind == "real" and all(type(each) is float and entry.low <= each <= entry.high for each in values):
            return list(map(float, values))
        return [entry.number(entry.parse(each)) for each in values]

    def params(self, numbers: Floats) -> Params:
        pairs = zip(self._parameters.items(), np.asarray(numbers, float).tolist(), strict=True)
        return {name: number if entry.kind == "real" else entry.value(number) for (name, entry), number in pairs}

    @cached_property
    def dtype(self) -> np.dtype[np.void]:
        return np.dtype([(name, np.float64) for name in self])

    def records(self, batch: Floats) -> np.ndarray[Any, np.dtype[np.void]]:
        """Numbers of shape (candidates, parameters) as one record a candidate, with named fields."""
        return np.array(batch, np.float64, order="C", ndmin=2).view(self.dtype)[:, 0]
