"""How good is the clone, on runs that its search never saw?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from statistics import mean
from typing import NamedTuple

from scipy.special import bdtr

from bclone.domains.domain import Player
from bclone.evaluation import Evaluation, judge
from bclone.seeds import derive
from bclone.traces.trace import Trace

_PLAYS = 12
_MOST_RUNS = 12
# The clone's error, as a multiple of how far runs lie apart anyway.
_NEAR, _FAR = 1.5, 2.5
# A scripted player's runs do not differ at all, so the default agent's error sets the scale.
_EXACT_SHARE_OF_DEFAULT = 0.1
_UNLIKELY = 0.02


class Check(NamedTuple):
    observed: float
    #: What the observed value is held against.
    replicated: float
    passed: bool


@dataclass(frozen=True)
class LeftOutChecks:
    left_out: Sequence[int]
    evaluation: Evaluation
    #: How far the player's own repeats lie apart, if there are any, and the clone's.
    run_to_run: float | None
    clone_to_clone: float
    nearly_exact: Check
    near: Check
    not_far: Check
    beats_default: Check
    varies_enough: Check
    #: The share of the first `runs_replayed` runs that were won.
    wins: Check
    runs_replayed: int


def check_left_out(clone: Player, recordings: Sequence[Trace], left_out: Sequence[int], seed: int) -> LeftOutChecks:
    """`clone` was fitted without the runs in `left_out`."""
    domain, agent, params = clone

    def apart(a: Trace, b: Trace) -> float:
        return domain.distance(a, b, domain.verdict())

    result = judge(clone, [recordings[index] for index in left_out], derive(seed, "left out"))
    replayed, engine = recordings[:_MOST_RUNS], domain.engines[-1]
    plays = [
        [domain.replay(agent, params, run, derive(seed, f"spread {n}", index), engine) for n in range(_PLAYS)]
        for index, run in enumerate(replayed)
    ]
    shown = [index for index in left_out if index < _MOST_RUNS]
    if domain.scales_by_recordings:
        # `judge` took its scale from the left-out runs, and what it is compared with takes it from each pair.
        default_errors = [
            apart(run, domain.replay(agent, agent.space.defaults, run, derive(seed, "default", n), engine))
            for run, n in product([recordings[index] for index in shown], range(4))
        ]
        error = mean(apart(recordings[index], play) for index in shown for play in plays[index][:4])
        result = replace(result, error=error, default_error=mean(default_errors))
    spread = mean(apart(a, b) for index in shown for a, b in combinations(plays[index][:6], 2))
    repeats = [
        apart(recordings[a], recordings[b])
        for a, b in product(shown, range(len(replayed)))
        if a != b and domain.task(recordings[a]) == domain.task(recordings[b])
    ]
    run_to_run = mean(repeats) if repeats else None
    usual, exact = max(spread, run_to_run or 0.0), max(_EXACT_SHARE_OF_DEFAULT * result.default_error, 1e-9)
    return LeftOutChecks(
        left_out,
        result,
        run_to_run,
        spread,
        nearly_exact=_at_most(result.error, exact),
        near=_at_most(result.error, _NEAR * usual),
        not_far=_at_most(result.error, _FAR * usual),
        beats_default=Check(result.score, result.default_score, result.score < result.default_score),
        varies_enough=_at_most(run_to_run or 0.0, max(_FAR * spread, exact)),
        wins=_check_wins([domain.won(run) for run in replayed], [domain.won(play) for own in plays for play in own]),
        runs_replayed=len(replayed),
    )


def _at_most(observed: float, limit: float) -> Check:
    return Check(observed, limit, observed <= limit)


def _check_wins(recorded: Sequence[bool], played: Sequence[bool]) -> Check:
    """A clone can follow the path well and still fall where the player never does."""
    wins, runs = sum(recorded), len(recorded)
    # The clone's rate is itself measured on few plays, so it is never taken as certain.
    hedged = (sum(played) + 1) / (len(played) + 2)
    chance = min(bdtr(wins, runs, hedged), bdtr(runs - wins, runs, 1 - hedged))
    return Check(wins / runs, mean(played), bool(chance >= _UNLIKELY))
