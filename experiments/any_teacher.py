"""Are random scripted teachers cloned, on a level the fit never saw too, and how much sooner than published?"""

import time
from collections.abc import Sequence
from statistics import median
from typing import Any

import bclone
from bclone.board.teachers import PUBLISHED_GROUPS, winning_teacher
from bclone.controllers.agent import Agent
from bclone.controllers.balance.cascade import AGENT
from bclone.core.contract.domain import Domain
from bclone.core.seeds import stream
from bclone.experiments.catalogue import Result, Setup
from bclone.games.balance.domain import Balance
from bclone.physics.balance.level_files import MAZES

_THRESHOLD = 0.04
# The thesis averaged 5 to 15 runs a candidate.
_PUBLISHED_SAMPLES = 5
_PUBLISHED_CAP_SECONDS = 120
_PUBLISHED_TEACHERS = 3


class _OnPymunk(Balance):
    """The published set-up: every candidate plays whole runs on the game's own engine."""

    engines = ("pymunk",)

    def objective(
        self, agent: Agent, recordings: Sequence[bclone.Trace], fitness: bclone.Fitness, seed: int
    ) -> bclone.Objective:
        searching = fitness.samples == _PUBLISHED_SAMPLES
        return (Domain if searching else Balance).objective(self, agent, recordings, fitness, seed)


def run(setup: Setup) -> Result:
    free = AGENT.space.select(PUBLISHED_GROUPS)
    task: dict[str, Any] = {"agent": "published-start", "free": free, "seed": setup.seed}
    target = f"target={_THRESHOLD}"
    cap = 1 if setup.quick else _PUBLISHED_CAP_SECONDS
    published = bclone.Settings(
        "ga", windows=[0], samples=_PUBLISHED_SAMPLES, stop=[target, f"seconds={cap}"], certainty=False
    )
    rows: list[dict[str, Any]] = []
    for index in setup.each(range(2 if setup.quick else 20), "cloning teachers"):
        rng = stream(setup.seed, "teacher", index)
        levels = [str(name) for name in rng.choice(MAZES, 4, replace=False)]
        hidden = winning_teacher(AGENT, free, levels, rng)
        *seen, unseen = (bclone.simulate(level, AGENT.name, hidden, engine="pymunk")[0] for level in levels)
        profile = bclone.fit(seen, **task)
        row = {
            "teacher": index,
            "error": profile.error,
            "unseen error": bclone.evaluate(profile, unseen).error,
        }
        row["seconds to 0.04"], _ = _timed_search(
            seen, settings=bclone.Settings(stop=[target], certainty=False), **task
        )
        row["published: seconds"] = row["published: error"] = None
        if index < (1 if setup.quick else _PUBLISHED_TEACHERS):
            seconds, row["published: error"] = _timed_search(
                seen, domain=_OnPymunk(), settings=published, workers=1, **task
            )
            row["published: seconds"] = min(seconds, cap)
        rows.append(row)
    ours = median(row["seconds to 0.04"] for row in rows)
    theirs = median(row["published: seconds"] for row in rows if row["published: seconds"])
    return Result(
        rows,
        {
            "simulated teachers": len(rows),
            "fitted to 0.04": sum(row["error"] <= _THRESHOLD for row in rows),
            "within 0.04 on the unseen level": sum(row["unseen error"] <= _THRESHOLD for row in rows),
            "median seconds to 0.04": ours,
            "published search on Pymunk: median seconds": theirs,
            "times sooner": theirs / ours,
        },
    )


def _timed_search(traces: Sequence[bclone.Trace], **task: Any) -> tuple[float, float | None]:
    """Seconds until the last generation, without the checks that follow it, and the error then."""
    times = [time.perf_counter()]
    profile = bclone.fit(traces, on_progress=lambda *_: times.append(time.perf_counter()), **task)
    return times[-1] - times[0], profile.error
