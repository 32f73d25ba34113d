"""Wins beside the wins that were predicted, over runs that each had a prediction of their own."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

_TAIL = 0.05


class Tally(NamedTuple):
    runs: int
    wins: int
    expected: float
    #: If every prediction were exact, the wins would lie from one to the other at least nine times in ten.
    by_chance: tuple[int, int]


def kind_of(meta: Mapping[str, str]) -> Literal["probe", "training"] | None:
    """What chose a run's level, if no person did."""
    return "training" if "session" in meta else "probe" if "doubt" in meta else None


def tally(runs: Iterable[Mapping[str, str]]) -> Tally | None:
    """From the runs' metadata. Those that were not predicted, or were broken off, are passed over."""
    predicted = []
    for meta in runs:
        with suppress(KeyError, ValueError):
            if 0 <= (chance := float(meta["predicted"])) <= 1 and meta["outcome"] != "stopped":
                predicted.append((chance, meta["outcome"] == "won"))
    if not predicted:
        return None
    chances, wins = zip(*predicted, strict=True)
    distribution = np.ones(1)
    for chance in chances:
        distribution = np.convolve(distribution, (1 - chance, chance))
    fewest, most = np.searchsorted(distribution.cumsum(), (_TAIL, 1 - _TAIL)).tolist()
    return Tally(len(wins), sum(wins), sum(chances), (fewest, most))
