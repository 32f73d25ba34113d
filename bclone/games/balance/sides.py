"""Is one side weaker? The answer comes from the lean recorded on the measuring levels, and from no model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bclone.controllers.agent import Estimate
from bclone.core.contract.concerns import listed
from bclone.games.balance.held_leans import HeldLeans, held_leans
from bclone.games.balance.legs import legs_of, scale_of
from bclone.physics.balance.level_files import MEASURING_LEVELS, is_built_in
from bclone.physics.balance.recordings import BALL, TILT, level_of
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace

__all__ = ["MEASURING_LEVELS", "MOST_RUNS", "Sides", "is_measuring", "measure_sides"]

#: No more are asked for, however open the answer.
MOST_RUNS = 4

_OPPOSITES = (("left", "right"), ("forward", "back"))
# The whole interval of a ratio must lie below the first for a weaker side, and above the second for even sides.
_WEAKER, _EVEN = 0.93, 0.85
# Four sides are tested after each run, so an interval this many times as wide must still exclude even sides.
_WIDER = 1.6
# The regression's cost grows with the cube of the play that it is given.
_LATEST_RUNS = 8
_TOWARDS = {"left": "to the left", "right": "to the right", "forward": "forward", "back": "backward"}


@dataclass(frozen=True)
class Sides:
    #: By side, the lean held from rest with its 90% interval. A side that was never held is left out.
    leans: dict[str, Estimate]
    #: "mm" or "% of full tilt".
    unit: str
    #: The game asked no more of these sides, so their leans are lower bounds.
    at_full_tilt: list[str]
    weaker: list[str]
    #: Set only while the answer is open.
    next_level: str | None
    text: str
    #: The sentences of `text` that name a weaker side.
    findings: tuple[str, ...] = ()


def is_measuring(trace: Trace) -> bool:
    """A user's own level of the same name is not a measuring level."""
    try:
        level = level_of(trace)
    except InputError:
        return False
    return level.name in MEASURING_LEVELS and is_built_in(level)


def measure_sides(runs: Sequence[Trace]) -> Sides:
    """Runs on other levels are passed over, and so are those without tilt."""
    usable = [run for run in runs if is_measuring(run) and all(name in run.columns for name in BALL + TILT)]
    in_mm = any(scale_of(run) is not None for run in usable)
    usable = [run for run in usable if (scale_of(run) is not None) == in_mm][-_LATEST_RUNS:]
    unit, legs = "mm" if in_mm else "% of full tilt", [list(legs_of(run)) for run in usable]
    played = [level_of(run).name for run, own in zip(usable, legs, strict=True) if own]
    held = held_leans([own for own in legs if own])
    leans = {side: held.lean(side) for side in held.sides}
    following = min(MEASURING_LEVELS, key=played.count) if len(usable) < MOST_RUNS else None
    # One level alone cannot tell a side from its place in the run, or from a habit at turns.
    if missing := [name for name in MEASURING_LEVELS if name not in played]:
        text = f"The sides cannot be compared yet. Play {listed(missing)}."
        return Sides(leans, unit, held.at_full_tilt, [], following, text)
    weaker, sentences, findings, is_open = [], [], [], False
    for pair in _OPPOSITES:
        if side := _weaker_of(held, *pair):
            weaker.append(side)
            findings.append(_finding(held, side, pair[pair[0] == side], leans, unit))
        else:
            sentence, settled = _no_finding(held, *pair, in_mm)
            sentences.append(sentence)
            is_open |= not settled
    if is_open:
        sentences.append(f"Play {following} next." if following else "Measure again at the next visit.")
    text = " ".join(findings + sentences)
    return Sides(leans, unit, held.at_full_tilt, weaker, following if is_open else None, text, tuple(findings))


def _weaker_of(held: HeldLeans, first: str, second: str) -> str | None:
    if first in held.sides and second in held.sides:
        for side, other in ((first, second), (second, first)):
            value, _, high = held.ratio(side, other)
            if side not in held.at_full_tilt and high < _WEAKER and value * (high / value) ** _WIDER < 1:
                return side
    return None


def _finding(held: HeldLeans, side: str, other: str, leans: Mapping[str, Estimate], unit: str) -> str:
    ratio, bounded = held.ratio(side, other), other in held.at_full_tilt
    size = f"at least {1 - ratio.high:.0%}" if bounded else f"about {1 - ratio.value:.0%}"
    interval = "" if bounded else f" (90% interval {1 - ratio.high:.0%} to {1 - ratio.low:.0%})"
    return (
        f"The lean held {_TOWARDS[side]} is {size} smaller than {_TOWARDS[other]}{interval}: "
        f"{leans[side].value:.0f} against {leans[other].value:.0f}{' ' * (unit == 'mm')}{unit}."
    )


def _no_finding(held: HeldLeans, first: str, second: str, on_a_board: bool) -> tuple[str, bool]:
    """The sentence, and whether more of the same play would add nothing."""
    both = f"{first} and {second}"
    if unheld := [_TOWARDS[side] for side in (first, second) if side not in held.sides]:
        return f"There was too little leaning {listed(unheld)} to compare {both}.", False
    ratios = held.ratio(first, second), held.ratio(second, first)
    full = [side for side in (first, second) if side in held.at_full_tilt]
    even = all(ratio.low > _EVEN for ratio in ratios)
    if len(full) == 2 or (full and even):
        towards = listed([_TOWARDS[side] for side in full])
        remedy = "only a larger tilt scale could" if on_a_board else "these runs cannot"
        return f"The lean reached full tilt {towards}, so {remedy} tell {both} apart.", True
    if even:
        return f"{both.capitalize()} are even, to within {1 - _EVEN:.0%}.", True
    return f"These runs cannot tell whether {both} differ.", False
