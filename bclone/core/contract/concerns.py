"""What can be amiss with a set of recordings."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bclone.traces.trace import Trace

_MOST_LISTED = 12


class Concern(NamedTuple):
    #: A profile keeps it, so it names no file and no person.
    text: str
    #: The clone cannot be graded good, and no finding is stated.
    serious: bool


class Examined(NamedTuple):
    #: The runs that were changed, under their numbers.
    mended: Mapping[int, Trace]
    concerns: Sequence[Concern]
    #: Those of the concerns that `prepare` has warned of, in its own words.
    warned: Sequence[Concern] = ()


def listed(items: Sequence[object]) -> str:
    words = [str(item) for item in items]
    if len(words) > _MOST_LISTED:
        words[_MOST_LISTED - 1 :] = [f"{len(words) - _MOST_LISTED + 1} more"]
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def runs_named(numbers: Sequence[int]) -> str:
    """Such as "runs 2 and 5"."""
    return f"run{'s' * (len(numbers) > 1)} {listed(numbers)}"
