"""How near a clone comes to some runs, when it is fitted without them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from statistics import mean

from bclone.core.clones.clone import Clone
from bclone.core.play.evaluation import Evaluation, judge
from bclone.core.play.simulation import rehearsals
from bclone.core.seeds import derive
from bclone.traces.trace import Trace

_PLAYS, _MOST_RUNS = 6, 12


@dataclass(frozen=True)
class LeftOut:
    left_out: Sequence[int]
    evaluation: Evaluation
    #: How far the player's own repeats lie apart, if there are any, and the clone's.
    run_to_run: float | None
    clone_to_clone: float


def measure_left_out(clone: Clone, recordings: Sequence[Trace], left_out: Sequence[int], seed: int) -> LeftOut:
    """Judge a clone on the runs at the places `left_out`, which its fit did not see."""
    domain = clone.domain

    def apart(a: Trace, b: Trace) -> float:
        return domain.distance(a, b, domain.verdict())

    result = judge(clone, [recordings[index] for index in left_out], derive(seed, "left out"))
    replayed = recordings[:_MOST_RUNS]
    shown = [index for index in left_out if index < _MOST_RUNS]
    plays = {
        index: rehearsals(clone, replayed[index], [derive(seed, f"spread {n}", index) for n in range(_PLAYS)])
        for index in shown
    }
    if domain.scales_by_recordings:
        # `judge` took its scale from the left-out runs, and what it is compared with takes it from each pair.
        agent = clone.leading.agent
        default_errors = [
            apart(run, domain.rehearse(agent, agent.space.defaults, run, derive(seed, "default", n)))
            for run, n in product([recordings[index] for index in shown], range(4))
        ]
        error = mean(apart(recordings[index], play) for index in shown for play in plays[index][:4])
        result = replace(result, error=error, default_error=mean(default_errors))
    spread = mean(apart(a, b) for index in shown for a, b in combinations(plays[index], 2))
    repeats = [
        apart(recordings[a], recordings[b])
        for a, b in product(shown, range(len(replayed)))
        if a != b and domain.task(recordings[a]) == domain.task(recordings[b])
    ]
    return LeftOut(left_out, result, mean(repeats) if repeats else None, spread)
