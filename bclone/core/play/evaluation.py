"""Judge runs against each other, and agents against runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, starmap
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.controllers.fitness import Fitness, parse_signals
from bclone.core.clones.clone import Clone, Draw, batches_of
from bclone.core.clones.resolving import AgentLike, domain_in, find_clone, warn_of
from bclone.core.clones.seen import seen_by
from bclone.core.contract.domain import Domain
from bclone.core.contract.energy import energy
from bclone.core.contract.parts.likelihoods import objective_of
from bclone.core.contract.registry import domain_of
from bclone.core.play.paired_differences import RunScores, paired_difference
from bclone.core.recordings.door import Recordings, open_recordings
from bclone.core.seeds import derive
from bclone.traces.distances import mean_distance, mean_distances
from bclone.traces.errors import InputError
from bclone.traces.folders import SUFFIXES
from bclone.traces.storage import TraceLike, Traces, load
from bclone.traces.trace import Floats, Trace

#: Plays of each recording behind a reported error, where play is random.
ERROR_SAMPLES = 16
# The draws of a clone share their random numbers, so each still needs a few plays.
_LEAST_ERROR_SAMPLES = 4
_MOST_DRAWS_IN_PYTHON = 8
#: Where whole runs are replayed one by one, so many pairs of a draw and a recording are enough for a mean.
_PAIRS_REPLAYED, _LEAST_DRAWS = 64, 2


@dataclass(frozen=True)
class Evaluation:
    """How near an agent comes to recordings. Lower is better throughout, and a clone gets the mean over its draws.

    Attributes:
        error: The mean whole-run Euclidean distance.
        score: The domain's yardstick, a fitness that is the same for every agent.
        default_error: `error` for the default parameters of the agent, or of the clone's leading model.
        errors: `error` for each recording, and `scores` the same for `score`.
        log_loss: The mean over the recorded decisions of minus the natural logarithm of their probability, where
            the agent states one. `log_losses` has it for each recording.
        difference: This agent less the one that it was held `against`, so below 0 it is the better.
        difference_interval: 95%, from how the difference varies between the runs. One run gives none.
        compared_by: `log_loss` if both agents state probabilities, and otherwise `score`.
        warnings: What is amiss with the recordings.
    """

    error: float
    score: float
    default_error: float
    default_score: float
    errors: list[float]
    scores: list[float] = field(default_factory=list)
    log_loss: float | None = None
    log_losses: list[float] | None = None
    difference: float | None = None
    difference_interval: tuple[float, float] | None = None
    compared_by: str | None = None
    warnings: list[str] = field(default_factory=list)


def evaluate(
    agent: AgentLike,
    traces: Traces | Recordings,
    *,
    params: Mapping[str, object] | None = None,
    level: Any = None,
    domain: str | Domain | None = None,
    against: AgentLike | None = None,
    seed: int = 0,
) -> Evaluation:
    """Judge an agent, a preset or a profile on recordings, best on some that its fit never saw.

    Args:
        against: A second one, which is judged on the same runs. `params` does not apply to it.
    """
    recordings = recordings_to_judge(agent, traces, domain, level)
    runs = recordings.ordinary
    clone = find_clone(agent, recordings.domain, params)
    warn_of(clone.notes)
    scores = run_scores(clone, runs, seed)
    losses = log_losses(clone, runs)
    result = replace(judge(clone, runs, seed), scores=scores.values.tolist(), warnings=recordings.warnings)
    if losses:
        result = replace(result, log_loss=losses.mean, log_losses=losses.values.tolist())
    if against is None:
        return result
    rival = find_clone(against, recordings.domain)
    warn_of(rival.notes)
    warn_of(flattered([clone, rival], recordings))
    theirs = log_losses(rival, runs) if losses else None
    pair = (losses, theirs) if losses and theirs else (scores, run_scores(rival, runs, seed))
    gap = paired_difference(*pair)
    return replace(result, difference=gap.mean, difference_interval=gap.interval, compared_by=pair[0].measure)


def recordings_to_judge(
    agent: object, traces: Traces | Recordings, domain: str | Domain | None, level: Any, skip_bad: bool = False
) -> Recordings:
    """Open the recordings that an agent is held against, and notice if the two were swapped."""
    swapped = InputError("recordings were given in the agent's place. The agent comes first.")
    if isinstance(agent, Trace | list | tuple):
        raise swapped
    try:
        return open_recordings(traces, domain or domain_in(agent), level, skip_bad=skip_bad)
    except InputError:
        if isinstance(agent, str | Path) and (Path(agent).is_dir() or Path(agent).suffix.lower() in SUFFIXES):
            raise swapped from None
        raise


def flattered(clones: Sequence[Clone], recordings: Recordings) -> Iterator[str]:
    for clone in clones:
        if seen := sum(seen_by(clone, recordings)):
            problem = (
                f"The '{clone.leading.agent.name}' clone was fitted to {seen} of these {len(recordings.given)} runs"
            )
            yield f"{problem}, which flatters it. Compare on other runs."


def judge(clone: Clone, recordings: Sequence[Trace], seed: int) -> Evaluation:
    """The errors and scores of a clone, and of its leading model's defaults, on prepared recordings."""
    agent = clone.leading.agent
    default = Clone.of(Draw(clone.domain, agent, agent.space.defaults))
    errors = whole_run_errors(clone, recordings, seed)
    return Evaluation(
        error=float(errors.mean()),
        score=yardstick_score(clone, recordings, seed),
        default_error=float(whole_run_errors(default, recordings, seed).mean()),
        default_score=yardstick_score(default, recordings, seed),
        errors=errors.tolist(),
    )


def whole_run_errors(clone: Clone, recordings: Sequence[Trace], seed: int) -> Floats:
    """The mean distance from each recording to the clone's plays of it."""
    samples = max(ERROR_SAMPLES // len(_scored_draws(clone, recordings)), _LEAST_ERROR_SAMPLES)
    return _mean_scores(clone, recordings, clone.domain.verdict(samples), seed)[0]


def yardstick_score(clone: Clone, recordings: Sequence[Trace], seed: int) -> float:
    return float(_mean_scores(clone, recordings, clone.domain.yardstick(recordings), seed)[0].mean())


def run_scores(clone: Clone, recordings: Sequence[Trace], seed: int) -> RunScores:
    """The domain's yardstick for each recording."""
    parts, runs = _mean_scores(clone, recordings, clone.domain.yardstick(recordings), seed)
    # Among many runs, a short one may get no window.
    scores = [
        parts[runs == index].mean() if index in runs else yardstick_score(clone, [run], seed)
        for index, run in enumerate(recordings)
    ]
    return RunScores(np.array(scores))


def log_losses(clone: Clone, recordings: Sequence[Trace]) -> RunScores | None:
    """Each recording's log loss for a decision, if all the clone's models state probabilities.

    One draw plays a whole run, so a run's probability is the mean of its probabilities under the draws.
    """
    totals, count = [], len(recordings)
    for agent, numbers, _ in batches_of(_judged_draws(clone)):
        likelihood = clone.domain.likelihood(agent, recordings)
        if likelihood is None or not len(likelihood.runs):
            return None
        totals += [np.bincount(likelihood.runs, likelihood.log_losses(row), count) for row in numbers]
        decisions = np.bincount(likelihood.runs, minlength=count).astype(float)
    mixed = np.log(len(totals)) - scipy.special.logsumexp(-np.array(totals), axis=0)
    return RunScores(mixed / np.maximum(decisions, 1), decisions)


def _judged_draws(clone: Clone) -> list[Draw]:
    return clone.draws[:_MOST_DRAWS_IN_PYTHON] if clone.in_python or not clone.domain.compiled else clone.draws


def _scored_draws(clone: Clone, recordings: Sequence[Trace]) -> list[Draw]:
    one_by_one = clone.calibrated and type(clone.domain).objective is Domain.objective
    return _judged_draws(clone)[: max(_PAIRS_REPLAYED // len(recordings), _LEAST_DRAWS) if one_by_one else None]


def _mean_scores(
    clone: Clone, recordings: Sequence[Trace], fitness: Fitness, seed: int
) -> tuple[Floats, NDArray[np.int64]]:
    """The score of each part of the recordings, as the mean over the draws, and the run that each part is of."""
    scores = []
    for agent, numbers, _ in batches_of(_scored_draws(clone, recordings)):
        objective = objective_of(clone.domain, agent, recordings, fitness, derive(seed, "judge"))
        scores.append(objective.score(numbers))
    return np.vstack(scores).mean(axis=0), objective.runs


def compare(
    a: TraceLike,
    b: TraceLike,
    *,
    distance: str = "euclidean",
    signal: str | None = None,
    domain: str | Domain | None = None,
) -> float:
    """The distance between two whole runs. `signal` is a name, or a mix such as `ball=1,tilt=0.2`."""
    pair = [*load(a), *load(b)]
    if len(pair) != 2:
        raise InputError(
            f"compare takes two runs, and these hold {len(pair)}. 'bclone import' splits a file into one for each run."
        )
    game = domain_of(pair, domain)
    # One at a time, since a run may be compared with its own copy. Without a level, the game cannot check it.
    pair = [open_recordings(run, game).prepared[0] if "level" in run.meta else run for run in pair]
    signals = parse_signals(signal, tuple(game.signals)) if signal else game.verdict().signals
    if distance == "energy":
        raise InputError("the energy distance needs several plays. Two runs have a euclidean or a cosine distance.")
    return game.distance(pair[0], pair[1], Fitness(signals, distance))


def energy_distance(domain: Domain, first: Sequence[Trace], second: Sequence[Trace]) -> float:
    """Between two sets of at least two runs. It is about 0 if one player could have made both, and never favours
    the steadier of two players, as a mean distance does."""
    signal = next(iter(domain.signals))
    a, b = ([domain.sample(run, signal) for run in runs] for runs in (first, second))
    within = sum(mean_distances(runs, runs).sum() / (len(runs) * (len(runs) - 1)) for runs in (a, b))
    return float(2 * mean_distances(a, b).mean() - within)


def energy_score(domain: Domain, recording: Trace, plays: Sequence[Trace]) -> float:
    """Of whole runs, where there is only one recording to compare with. For a single play it is the distance."""
    signal = next(iter(domain.signals))
    recorded, *played = (domain.sample(run, signal) for run in (recording, *plays))
    among = sum(starmap(mean_distance, combinations(played, 2)))
    return energy(sum(mean_distance(recorded, each) for each in played), among, len(played))
