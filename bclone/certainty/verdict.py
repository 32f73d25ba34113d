"""How good is the clone, on runs that its search never saw?"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product
from statistics import mean
from typing import Literal

from scipy.special import bdtr

from bclone.certainty.drift import LEAST_RUNS_FOR_DRIFT
from bclone.evaluation import judge
from bclone.players import Player
from bclone.profile import Verdict
from bclone.seeds import derive
from bclone.traces.trace import Trace

_PLAYS = 12
_MOST_RUNS = 12
# The clone's error, as a multiple of how far runs lie apart anyway.
_GOOD, _POOR = 1.5, 2.5
# A scripted player's runs do not differ at all, so the default agent's error sets the scale.
_CLOSE_SHARE_OF_DEFAULT = 0.1
_UNLIKELY = 0.02

UNCHECKED = Verdict(
    grade="unchecked",
    text="With one run, none could be left out: whether the clone predicts new runs is unchecked, and so is "
    "drift. The intervals reflect this run alone. Record at least three.",
)


def left_out_runs(count: int) -> list[int]:
    """Every third run, from all through the visit, since players change during one."""
    return list(range(1, count, 3))


def give_verdict(clone: Player, recordings: Sequence[Trace], left_out: Sequence[int], seed: int) -> Verdict:
    """`clone` was fitted without the runs in `left_out`."""
    domain, agent, params = clone
    unseen = [recordings[index] for index in left_out]
    result = judge(clone, unseen, derive(seed, "left out"))
    plays = [
        [
            domain.replay(agent, params, run, derive(seed, f"spread {n}", index), domain.engines[-1])
            for n in range(_PLAYS)
        ]
        for index, run in enumerate(recordings[:_MOST_RUNS])
    ]
    shown = [index for index in left_out if index < _MOST_RUNS]
    if domain.scales_by_recordings:
        # `judge` took its scale from the left-out runs, and what it is compared with takes it from each pair.
        default = [
            [
                domain.replay(
                    agent, agent.space.defaults, recordings[i], derive(seed, "default", n), domain.engines[-1]
                )
                for n in range(4)
            ]
            for i in shown
        ]
        error, default_error = (
            mean(
                domain.distance(recordings[i], play, domain.verdict())
                for i, own in zip(shown, runs, strict=True)
                for play in own[:4]
            )
            for runs in ([plays[i] for i in shown], default)
        )
        result = replace(result, error=error, default_error=default_error)
    spread = mean(domain.distance(a, b, domain.verdict()) for i in shown for a, b in combinations(plays[i][:6], 2))
    repeats = [
        domain.distance(recordings[a], recordings[b], domain.verdict())
        for a, b in product(shown, range(min(len(recordings), _MOST_RUNS)))
        if a != b and domain.task(recordings[a]) == domain.task(recordings[b])
    ]
    run_to_run = mean(repeats) if repeats else None
    usual = max(spread, run_to_run or 0.0)
    beats_default = result.score < result.default_score
    surprise = _surprising_outcomes(
        [domain.won(run) for run in recordings], [[domain.won(p) for p in each] for each in plays]
    )
    close = max(_CLOSE_SHARE_OF_DEFAULT * result.default_error, 1e-9)
    too_steady = run_to_run is not None and run_to_run > max(_POOR * spread, close)
    grade: Literal["good", "fair", "poor"] = "fair"
    if result.error <= close or (result.error <= _GOOD * usual and beats_default and not too_steady):
        grade = "good"
    elif result.error > _POOR * usual or (result.error > _GOOD * usual and not beats_default):
        grade = "poor"
    sentences = [
        f"On {len(unseen)} left-out run{'s' * (len(unseen) > 1)} it stays {result.error:.3g} from the player, and the "
        f"default agent {result.default_error:.3g}.",
        f"The player's own runs lie {run_to_run:.3g} apart."
        if run_to_run is not None
        else "No run was repeated, so the player's own run-to-run distance is unknown.",
    ]
    if agent.random:
        sentences.append(f"The clone's own runs lie {spread:.3g} apart.")
    if too_steady:
        sentences.append("The clone varies much less than the player.")
    if not beats_default:
        sentences.append("It is no better than the default agent.")
    if sum(domain.performance(run) is not None for run in recordings) < LEAST_RUNS_FOR_DRIFT:
        sentences.append(f"Too few runs show {domain.performance_name} to check for drift.")
    if surprise:
        grade = "poor"
        sentences.append(surprise)
    elif any(map(domain.won, recordings)):
        sentences.append("This judges play on the recorded levels; the win rate on another can still be far off.")
    return Verdict(
        grade=grade,
        text=" ".join([f"The clone is {grade}{': do not rely on it' * (grade == 'poor')}.", *sentences]),
        left_out=list(left_out),
        error=result.error,
        default_error=result.default_error,
        score=result.score,
        default_score=result.default_score,
        run_to_run=run_to_run,
        clone_to_clone=spread,
    )


def _surprising_outcomes(recorded: Sequence[bool], played: Sequence[Sequence[bool]]) -> str | None:
    """A clone can follow the path well and still fall where the player never does."""
    wins, runs = sum(recorded[: len(played)]), len(played)
    rate = mean(mean(each) for each in played)
    # The clone's rate is itself measured on few plays, so it is never taken as certain.
    hedged = (rate * runs * _PLAYS + 1) / (runs * _PLAYS + 2)
    if min(bdtr(wins, runs, hedged), bdtr(runs - wins, runs, 1 - hedged)) < _UNLIKELY:
        return f"The player won {wins} of {runs} runs, and the clone wins {rate:.0%}."
    return None
