"""Which recordings count, and what is amiss with them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from bclone.core.contract.concerns import Concern, listed, runs_named
from bclone.core.contract.domain import Domain
from bclone.core.contract.parts.reading import CONDITION
from bclone.core.recordings.copies import originals
from bclone.traces.trace import SIMULATED, Trace

#: Anything else in a trace's `player` line may be a name or a path, and stays out of a profile.
PLAYER_CODE = re.compile(r"[\w.-]{1,32}")


def screen(
    domain: Domain, traces: Sequence[Trace], prepared: Sequence[Trace]
) -> tuple[dict[int, Trace], list[Concern], Sequence[Concern]]:
    """The prepared runs that count, mended and under their places; all concerns; and those already warned of.

    A concern numbers the runs from 1, in the order given.
    """
    firsts = list(range(len(traces))) if domain.may_repeat() else originals(traces, list(map(domain.task, prepared)))
    counted = {index + 1: run for index, run in enumerate(prepared) if firsts[index] == index}
    given = [traces[number - 1] for number in counted]
    examined = domain.examine(counted)
    concerns = [
        *_several_players(given),
        *_copies(traces, firsts),
        *_mixed_setups(given, domain.setup),
        *examined.concerns,
        *_broken_off(domain, counted),
    ]
    return {number - 1: examined.mended.get(number, run) for number, run in counted.items()}, concerns, examined.warned


def _several_players(traces: Iterable[Trace]) -> Iterator[Concern]:
    codes = sorted({code for trace in traces if (code := trace.meta.get("player"))})
    if len(codes) > 1:
        yield Concern(
            f"The runs are of {len(codes)} players ({_shown(codes, PLAYER_CODE)}), and together they are like "
            "none of them. Give each player's runs apart; 'bclone import' sorts a table into a folder for each.",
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
            + (" An agent plays the same run again if it has no randomness, or the same seed." if scripted else ""),
            serious=False,
        )


def _mixed_setups(traces: Sequence[Trace], keys: Sequence[str]) -> Iterator[Concern]:
    for key in keys:
        values = list(dict.fromkeys(trace.meta.get(key) or "not noted" for trace in traces))
        if len(values) > 1:
            yield Concern(f"The runs differ in {key} ({_shown(values, CONDITION)}). Give each kind apart.", False)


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
