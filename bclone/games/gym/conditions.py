"""The conditions of an episode, which are the keyword arguments of its environment."""

import inspect
import math
import re
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from bclone.traces.errors import InputError, unknown
from bclone.traces.trace import Trace

Value = bool | int | float | str

_PREFIX = "condition_"
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
#: A number that changes by this share of its size makes a different kind of level.
_DIFFERENT = 0.25
#: How far apart the two sides of a switch lie, and at least two texts.
_UNLIKE = 2.0


class Conditions(Mapping[str, Value]):
    """The level of a Gymnasium game."""

    def __init__(self, values: Mapping[str, Any] | None = None, most_steps: int | None = None) -> None:
        self._values = {name: _value(name, value) for name, value in sorted((values or {}).items())}
        #: Where to stop an episode of a game that has no time limit. It makes no other level.
        self.most_steps = most_steps

    @classmethod
    def of(cls, run: Trace) -> "Conditions":
        values = {key.removeprefix(_PREFIX): text for key, text in run.meta.items() if key.startswith(_PREFIX)}
        steps = run.meta.get("most_steps", "")
        return cls(values, int(steps) if steps.isdecimal() else None)

    def __getitem__(self, name: str) -> Value:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(tuple(self._values.items()))

    def __repr__(self) -> str:
        return ", ".join(f"{name}={_text(value)}" for name, value in self.items()) or "the default conditions"

    @property
    def meta(self) -> dict[str, str]:
        return {_PREFIX + name.lower(): _text(value) for name, value in self.items()}

    def beyond(self, experience: Mapping[str, float]) -> list[str]:
        """The numbers that lie outside the `ranges` of some recordings."""
        found = []
        for name, value in self.items():
            least, most = (experience.get(f"{end}_{_PREFIX}{name.lower()}") for end in ("least", "most"))
            if least is not None and most is not None and not isinstance(value, str) and not least <= value <= most:
                side = f"above {most:g}" if value > most else f"below {least:g}"
                found.append(f"{name}={_text(value)}" if isinstance(value, bool) else f"{name} {side}")
        return found


class Keywords:
    """The conditions that a function or a class takes, with their defaults."""

    def __init__(self, make: Callable[..., Any] | None, given: Mapping[str, Any]) -> None:
        self.defaults: dict[str, Any] = {}
        self.takes_others = False
        with suppress(TypeError, ValueError):  # Compiled classes may have no signature.
            for each in inspect.signature(make).parameters.values() if make else ():
                self.takes_others |= each.kind is each.VAR_KEYWORD
                if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                    self.defaults[each.name] = None if each.default is each.empty else each.default
        self.defaults |= given
        self.defaults.pop("render_mode", None)

    def checked(self, conditions: Conditions) -> Conditions:
        """With the names as the game spells them, since a trace keeps them in lower case, and the defaults' types."""
        spellings, values = {name.lower(): name for name in self.defaults}, {}
        for given, value in conditions.items():
            name = given if given in self.defaults else spellings.get(given.lower(), given)
            if name not in self.defaults and not self.takes_others:
                if self.defaults:
                    raise unknown("condition", name, self.defaults)
                raise InputError(
                    f"this game takes no conditions, so it has no '{name}'. Conditions are the keyword arguments of "
                    "the class or function that makes the environment."
                )
            values[name] = _like(self.defaults.get(name), name, value)
        return Conditions(values, conditions.most_steps)

    def ranges(self, recorded: Sequence[Conditions]) -> dict[str, float]:
        """The least and the most of each number."""
        found: dict[str, float] = {}
        for name in dict.fromkeys([*self.defaults, *(name for each in recorded for name in each)]):
            values: list[Any] = [each.get(name, self.defaults.get(name)) for each in recorded]
            if values and all(isinstance(value, int | float) and math.isfinite(value) for value in values):
                key = _PREFIX + name.lower()
                found |= {f"least_{key}": float(min(values)), f"most_{key}": float(max(values))}
        return found

    def situation(self, conditions: Conditions) -> tuple[float, ...]:
        values = self.defaults | dict(conditions)
        return tuple(round(_place(values[name], self.defaults.get(name)), 3) for name in sorted(values))


def _value(name: str, given: Any) -> Value:
    value = given.item() if isinstance(given, np.generic) else given
    if isinstance(value, str):
        value = _parsed(value.strip())
    if not _NAME.fullmatch(str(name)):
        raise InputError(f"'{name}' cannot name a condition: use letters, digits and '_'.")
    if not isinstance(value, Value) or value == "" or (isinstance(value, float) and not math.isfinite(value)):
        raise InputError(f"the condition '{name}' must be a finite number, true, false or a text, and not {given!r}.")
    return value


def _parsed(text: str) -> Value:
    for kind in (int, float) if "_" not in text else ():
        with suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _like(default: Any, name: str, value: Value) -> Value:
    """A table holds 3 as 3.0, and a switch as 0 or 1."""
    if isinstance(default, bool):
        if (switch := {"yes": 1, "on": 1, "no": 0, "off": 0}.get(str(value).lower(), value)) not in (0, 1):
            raise InputError(f"the condition '{name}' must be true or false, and not {value!r}.")
        return bool(switch)
    if isinstance(default, int | float):
        if isinstance(value, str):
            raise InputError(f"the condition '{name}' must be a number, and not {value!r}.")
        return int(value) if isinstance(default, int) and value == int(value) else float(value)
    return value


def _place(value: Any, default: Any) -> float:
    if isinstance(value, bool):
        return _UNLIKE * value
    if isinstance(value, int | float):
        # Like a logarithm, but for values so far below the default that they all count as none.
        small = abs(default) / 4 if isinstance(default, int | float) and default else 0.01
        return math.asinh(value / small) / _DIFFERENT if math.isfinite(value) else 1e3
    return _UNLIKE * (zlib.crc32(value.encode()) % 10_000) if isinstance(value, str) else -1e3
