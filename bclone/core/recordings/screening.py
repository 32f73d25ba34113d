"""Before a fit or a check: which recordings count, and what is amiss with them."""

import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from bclone.core.contract.concerns import Concern, listed, runs_named
from bclone.core.contract.domain import Domain, prepare
from bclone.core.contract.parts.outcomes import CONDITION
from bclone.core.recordings.copies import originals
from bclone.traces.errors import InputWarning
from bclone.traces.trace import SIMULATED, Trace

__all__ = ["PLAYER_CODE", "Concern", "ordinary", "screen"]

#: Anything else in a trace's `player` line may be a name or a path, and stays out of a profile.
PLAYER_CODE = re.compile(r"[\w.-]{1,32}")

_LEAST_ORDINARY = 2


def screen(
    domain: Domain, traces: Sequence[Trace], level: Any, *, repeats_expected: bool = False
) -> tuple[list[Trace], list[Trace], list[Concern]]:
    """The given traces that count, the same prepared and mended, and the concerns. Each is also warned of.

    A concern numbers the runs from 1, in the order given. Copies are kept if `repeats_expected`, as they are of an
    agent with no randomness.
    """
    firsts = list(range(len(traces))) if repeats_expected or domain.may_repeat() else originals(traces)
    given = {index + 1: trace for index, trace in enumerate(traces) if firsts[index] == index}
    prepared = dict(zip(given, prepare(domain, list(given.values()), level), strict=True))
    examined = domain.examine(prepared)
    concerns = [
        *_several_players(given.values()),
        *_copies(traces, firsts),
        *_mixed_setups(list(given.values()), domain.setup),
        *examined.concerns,
        *_broken_off(domain, prepared),
    ]
    for concern in concerns:
        if concern not in examined.warned:
            warnings.warn(concern.text, InputWarning, stacklevel=2)
    return list(given.values()), [examined.mended.get(number, run) for number, run in prepared.items()], concerns


def ordinary(domain: Domain, prepared: Sequence[Trace]) -> list[Trace]:
    """The runs that a model answers for: all but the measuring ones, unless that leaves too few."""
    others = [run for run in prepared if not domain.is_measuring(run)]
    return others if len(others) >= _LEAST_ORDINARY else list(prepared)


def _several_players(traces: Iterable[Trace]) -> Iterator[Concern]:
    codes = sorted({code for trace in traces if (code := trace.meta.get("player"))})
    if len(codes) > 1:
        yield Concern(
            f"The runs are of {len(codes)} players ({_shown(codes, PLAYER_CODE)}), and a clone of them all is like "
            "none of them. Fit each player apart.",
            serious=True,
        )


def _copies(traces: Sequence[Trace], firsts: Sequence[int]) -> Iterator[Concern]:
    """Not serious: once they count once, the intervals and the grade rest on what is really there."""
    if copies := [index for index, first in enumerate(firsts) if first != index]:
        repeated = runs_named(sorted({firsts[index] + 1 for index in copies}))
        scripted = all(traces[index].meta.get("player") == SIMULATED for index in copies)
        yield Concern(
            f"Copies count once, which leaves {len(traces) - len(copies)} of {len(traces)} runs: "
            f"{runs_named([index + 1 for index in copies])} repeat{'s' * (len(copies) == 1)} {repeated}."
            + " An agent plays the same run again if it has no randomness, or the same seed."
            * scripted,
            serious=False,
        )


def _mixed_setups(traces: Sequence[Trace], keys: Sequence[str]) -> Iterator[Concern]:
    for key in keys:
        values = list(dict.fromkeys(trace.meta.get(key) or "not noted" for trace in traces))
        if len(values) > 1:
            yield Concern(f"The runs differ in {key} ({_shown(values, CONDITION)}). Fit each kind apart.", False)


def _broken_off(domain: Domain, runs: Mapping[int, Trace]) -> Iterator[Concern]:
    if numbers := [number for number, run in runs.items() if not domain.finished(run)]:
        was, counts = ("was", "counts") if len(numbers) == 1 else ("were", "count")
        yield Concern(
            f"{len(numbers)} of {len(runs)} run{'s' * (len(runs) > 1)} {was} broken off ({runs_named(numbers)}), "
            f"and {counts} as neither won nor lost.",
            serious=False,
        )


def _shown(values: Sequence[str], harmless: re.Pattern[str]) -> str:
    shown = [value for value in values if harmless.fullmatch(value)]
    hidden = len(values) - len(shown)
    return listed([*shown, f"{hidden} not shown"] if hidden else shown)
