"""What the built-in models look at, and the weights that they give it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bclone.controllers.gym.history import History
from bclone.controllers.parameters import Parameter, real
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

#: Functions of the observation by name. Each of its entries is an array, with one value for each moment.
Derivations = Mapping[str, Callable[[Floats], ArrayLike]]
#: Each parameter's value, or an array of them with one for each moment.
Values = Mapping[str, Any]

GAIN = Parameter("gain", "real", 0.2, 5, 1, "factor", "Multiplies every weight and bias", "", varies="weights")
ADVICE = {"weights": "record more episodes, and ones in which this varies more"}
#: In seconds.
LONGEST_DELAY = 0.6

_MOST_WEIGHTS = 64
# A weight may be this large, in urge for each standard deviation of its input.
_STEEPEST = 8
# A rate's weight may be as large as looking ahead by this many steps.
_FURTHEST_AHEAD = 10
# Correlations: of an input with its next value if it moves smoothly, and of its change with its velocity.
_SMOOTH, _IS_VELOCITY = 0.5, 0.95
_LEAST_VALUES = 20


@dataclass(frozen=True, eq=False)
class Inputs:
    """The observations, or what the user derives from them. Arrays have one row for each input."""

    names: Sequence[str]
    derivations: Derivations
    #: In random play, shape (inputs,).
    means: Floats
    spreads: Floats
    #: The places of those that move smoothly and have no velocity among the others, so that their rate is of use.
    moving: Sequence[int]

    @classmethod
    def of(
        cls, names: Sequence[str], derivations: Derivations, observations: Floats, goes_on: Sequence[bool]
    ) -> "Inputs":
        """From the rows of random play. `goes_on` says of each row whether the next is of the same episode."""
        if not isinstance(derivations, Mapping) or not all(
            str(name).isidentifier() and callable(function) for name, function in derivations.items()
        ):
            raise InputError("give each input as a name of letters, digits and '_', and a function of the observation.")
        values = _derive(derivations, observations)
        spreads, steps = values.std(axis=1), np.flatnonzero(goes_on[:-1])
        moving = _without_velocity(values[:, steps], values[:, steps + 1]) if len(values) <= _MOST_WEIGHTS else []
        return cls(
            tuple(derivations or names), derivations, values.mean(axis=1), np.where(spreads > 1e-9, spreads, 1), moving
        )

    def __call__(self, observations: Floats) -> Floats:
        return _derive(self.derivations, observations)

    def seen(self, history: History, delay: Any, count: int = 1) -> list[Floats]:
        """Shape (inputs, moments), at this delay and at each step before it. A delay between two steps blends them."""
        whole = delay.astype(int) if isinstance(delay, np.ndarray) else int(delay)
        steps = [history._through(self, whole + ago) for ago in range(count + 1)]
        return [later + (delay - whole) * (earlier - later) for later, earlier in pairwise(steps)]


class Layout(NamedTuple):
    """What a built-in model must know of a game."""

    inputs: Inputs
    #: The values of a discrete action. Empty for a continuous one, which has half its range on each axis instead.
    choices: Sequence[int]
    reaches: Floats
    #: The seconds that a step lasts.
    dt: float

    @property
    def suffixes(self) -> dict[int, str]:
        """What ends the names of each output's parameters. Only differences count, so the first choice has none."""
        outputs = self.choices[1:] or range(len(self.reaches))
        return {output: f"_{output}".replace("-", "minus_") * (len(outputs) > 1) for output in outputs}


def weighed(names: list[list[str]], params: Values, seen: Sequence[Floats]) -> Floats:
    """Shape (outputs, moments). Each row of `names` is a bias and then its weights."""
    sums = [sum(params[name] * own for name, own in zip(row, [1, *seen], strict=True)) for row in names]
    return np.asarray(params["gain"] * np.array(sums))


def weights_of(layout: Layout, rates: Sequence[int]) -> list[list[Parameter]]:
    """For each output: a bias, a weight for each input, and one for each of these inputs' rates of change."""
    if not 0 < (count := len(layout.suffixes) * len(layout.inputs.names)) <= _MOST_WEIGHTS:
        raise InputError(
            f"the built-in policy has from 1 to {_MOST_WEIGHTS} weights, and this game would need {count:,}. "
            "Give it a few `inputs`, or an agent of your own."
        )
    return [_weights_of_output(layout, rates, *each) for each in layout.suffixes.items()]


def _weights_of_output(layout: Layout, rates: Sequence[int], output: int, suffix: str) -> list[Parameter]:
    if layout.choices:
        size, unit, effect = 1.0, "log odds", f"favours action {output} over {layout.choices[0]}"
    else:
        size, unit, effect = float(layout.reaches[output]), "action", "raises the action" + f" {output}" * bool(suffix)
    inputs = layout.inputs
    bounds = [_round_up(_STEEPEST * size / spread) for spread in inputs.spreads.tolist()]
    # The bias must be able to cancel the weights of inputs that lie far from 0.
    widest = _round_up(_STEEPEST * size + float(np.abs(inputs.means) @ bounds))

    def weight(name: str, bound: float, unit: str, subject: str) -> Parameter:
        return real(name + suffix, -bound, bound, 0, unit, f"How much {subject}", "weights")

    return [
        weight("bias", widest, unit, f"the player {effect} anyway"),
        *(
            weight(f"{name}_weight", bound, f"{unit} a unit", f"{name} {effect}")
            for name, bound in zip(inputs.names, bounds, strict=True)
        ),
        *(
            weight(
                f"{inputs.names[place]}_rate_weight",
                _round_up(bounds[place] * _FURTHEST_AHEAD * layout.dt),
                f"{unit} a unit/s",
                f"a rise of {inputs.names[place]} {effect}",
            )
            for place in rates
        ),
    ]


def _round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten, so that a bound is easy to read and seldom moves with Gymnasium's version."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value)


def _derive(derivations: Derivations, observations: Floats) -> Floats:
    if not derivations:
        return np.ascontiguousarray(observations.T)
    values = np.empty((len(derivations), len(observations)))
    for row, (name, function) in zip(values, derivations.items(), strict=True):
        try:
            derived = np.asarray(function(observations.T), float)
            if derived.shape != row.shape:
                raise ValueError(f"it gave the shape {derived.shape} for {len(row)} moments")
        except (TypeError, ValueError, IndexError) as error:
            raise InputError(
                f"the input '{name}' failed: {error}. Each entry of its observation is an array of moments, so write "
                "it with numpy, as in `lambda seen: np.hypot(seen[0], seen[1])`."
            ) from None
        if not np.isfinite(derived).all():
            seen = observations[np.isfinite(derived).argmin()].round(4).tolist()
            raise InputError(f"the input '{name}' is not a finite number at the observation {seen}.")
        row[:] = derived
    return values


def _without_velocity(before: Floats, after: Floats) -> list[int]:
    count = len(before)
    if before.shape[1] < _LEAST_VALUES:
        return []
    with np.errstate(all="ignore"):
        alike = np.nan_to_num(np.corrcoef(np.vstack([after - before, before, after]))).reshape(3, count, 3, count)
    # Whether the column's input is the velocity of the row's.
    velocities = (np.abs(alike[0, :, 1:]).max(axis=1) > _IS_VELOCITY) & ~np.eye(count, dtype=bool)
    smooth = (alike[1, :, 2].diagonal() > _SMOOTH) & [len(np.unique(row)) >= _LEAST_VALUES for row in before]
    return [int(place) for place in np.flatnonzero(smooth & ~velocities.any(axis=0) & ~velocities.any(axis=1))]
