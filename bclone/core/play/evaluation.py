"""Judge runs against each other, and agents against runs."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, product, starmap
from statistics import fmean
from typing import Any

import numpy as np

from bclone.controllers.fitness import Fitness, parse_signals
from bclone.controllers.parameters import Params
from bclone.core.clones.opening import Clone
from bclone.core.clones.resolving import AgentLike, find_clone, warned
from bclone.core.contract.domain import Domain, Player, prepare
from bclone.core.contract.energy import energy
from bclone.core.contract.parts.likelihoods import objective_of
from bclone.core.contract.registry import domain_of
from bclone.core.play.paired_differences import RunScores, paired_difference
from bclone.core.recordings.door import recordings_for
from bclone.core.seeds import derive
from bclone.traces.distances import mean_distance
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.storage import TraceLike, Traces, digest, load
from bclone.traces.trace import Floats, Trace

#: Plays of each recording behind a reported error, where play is random.
ERROR_SAMPLES = 16


@dataclass(frozen=True)
class Evaluation:
    """Lower is better throughout.

    Attributes:
        error: The mean whole-run Euclidean distance.
        score: The domain's yardstick, a fitness that is the same for every agent.
        default_error: `error` for the same agent with its default parameters.
        errors: `error` for each recording, and `scores` the same for `score`.
        log_loss: The mean over the recorded decisions of minus the natural logarithm of their probability, where
            the agent states one. `log_losses` has it for each recording.
        difference: This agent less the one that it was held `against`, so below 0 it is the better.
        difference_interval: 95%, from how the difference varies between the runs. One run gives none.
        compared_by: `log_loss` if both agents state probabilities, and otherwise `score`.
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


def evaluate(
    agent: AgentLike,
    traces: Traces,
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
    loaded = recordings_for(traces, domain, agent)
    clone = warned(find_clone(agent, domain, params, loaded))
    player = clone.posterior.best
    other = None if against is None else warned(find_clone(against, player.domain, traces=loaded))
    recordings = prepare(player.domain, loaded, level)
    scores, losses = run_scores(player, recordings, seed), log_losses(player, recordings)
    result = replace(judge(player, recordings, seed), scores=scores.values.tolist())
    if losses:
        result = replace(result, log_loss=losses.mean, log_losses=losses.values.tolist())
    if other is None:
        return result
    _warn_if_seen([clone, other], loaded)
    rival = other.posterior.best
    theirs = log_losses(rival, recordings) if losses else None
    pair = (losses, theirs) if losses and theirs else (scores, run_scores(rival, recordings, seed))
    gap = paired_difference(*pair)
    return replace(result, difference=gap.mean, difference_interval=gap.interval, compared_by=pair[0].measure)


def _warn_if_seen(clones: Sequence[Clone], traces: Sequence[Trace]) -> None:
    digests = list(map(digest, traces))
    for clone in clones:
        fitted = {note.sha256 for note in clone.profile.fit.traces} if clone.profile and clone.profile.fit else ()
        if seen := sum(each in fitted for each in digests):
            problem = f"The '{clone.posterior.best.agent.name}' clone was fitted to {seen} of these {len(traces)} runs"
            warnings.warn(f"{problem}, which flatters it. Compare on other runs.", InputWarning, stacklevel=3)


def run_scores(player: Player, recordings: Sequence[Trace], seed: int) -> RunScores:
    """The domain's yardstick for each recording."""
    domain, agent, params = player
    objective = objective_of(domain, agent, recordings, domain.yardstick(recordings), derive(seed, "judge"))
    (parts,) = objective.score(agent.space.numbers(params)[None])
    # Among many runs, a short one may get no window.
    own = (parts[objective.runs == index] for index in range(len(recordings)))
    pairs = zip(own, recordings, strict=True)
    return RunScores(
        np.array([each.mean() if len(each) else yardstick_score(player, [run], seed) for each, run in pairs])
    )


def log_losses(player: Player, recordings: Sequence[Trace]) -> RunScores | None:
    """The mean of each recording, where the agent states probabilities."""
    domain, agent, params = player
    if (likelihood := domain.likelihood(agent, recordings)) is None or not len(likelihood.runs):
        return None
    losses, count = likelihood.log_losses(agent.space.numbers(params)), len(recordings)
    decisions = np.bincount(likelihood.runs, minlength=count).astype(float)
    return RunScores(np.bincount(likelihood.runs, losses, count) / np.maximum(decisions, 1), decisions)


def judge(player: Player, recordings: Sequence[Trace], seed: int) -> Evaluation:
    candidates, domain = (player.params, player.agent.space.defaults), player.domain
    errors = whole_run_errors(player, recordings, seed, *candidates)
    scores = _scores(player, recordings, domain.yardstick(recordings), seed, candidates)
    (error, default_error), (score, default_score) = errors.mean(axis=1).tolist(), scores.mean(axis=1).tolist()
    return Evaluation(error, score, default_error, default_score, errors[0].tolist())


def whole_run_errors(player: Player, recordings: Sequence[Trace], seed: int, *candidates: Params) -> Floats:
    """Of the player's agent with each of these values, shape (candidates, recordings)."""
    return _scores(player, recordings, player.domain.verdict(ERROR_SAMPLES), seed, candidates)


def yardstick_score(player: Player, recordings: Sequence[Trace], seed: int) -> float:
    return float(_scores(player, recordings, player.domain.yardstick(recordings), seed, [player.params]).mean())


def _scores(
    player: Player, recordings: Sequence[Trace], fitness: Fitness, seed: int, candidates: Sequence[Params]
) -> Floats:
    objective = objective_of(player.domain, player.agent, recordings, fitness, derive(seed, "judge"))
    return objective.score(np.array([player.agent.space.numbers(each) for each in candidates]))


def compare(
    a: TraceLike,
    b: TraceLike,
    *,
    distance: str = "euclidean",
    signal: str | None = None,
    domain: str | Domain | None = None,
) -> float:
    """The distance between two whole runs. `signal` is a name, or a mix such as `ball=1,tilt=0.2`."""
    pair = load([a, b])
    if len(pair) != 2:
        raise InputError(
            f"compare takes two runs, and these hold {len(pair)}. 'bclone import' splits a file into one for each run."
        )
    game = domain_of(pair, domain)
    prepare(game, [trace for trace in pair if "level" in trace.meta], None)
    signals = parse_signals(signal, tuple(game.signals)) if signal else game.verdict().signals
    if distance == "energy":
        raise InputError("the energy distance needs several plays. Two runs have a euclidean or a cosine distance.")
    return game.distance(pair[0], pair[1], Fitness(signals, distance))


def energy_distance(domain: Domain, first: Sequence[Trace], second: Sequence[Trace]) -> float:
    """Between two sets of at least two runs. It is about 0 if one player could have made both, and never favours
    the steadier of two players, as a mean distance does."""
    signal = next(iter(domain.signals))
    a, b = ([domain.sample(run, signal) for run in runs] for runs in (first, second))
    across, within_a, within_b = (
        fmean(starmap(mean_distance, pairs)) for pairs in (product(a, b), combinations(a, 2), combinations(b, 2))
    )
    return 2 * across - within_a - within_b


def energy_score(domain: Domain, recording: Trace, plays: Sequence[Trace]) -> float:
    """Of whole runs, where there is only one recording to compare with. For a single play it is the distance."""
    signal = next(iter(domain.signals))
    recorded, *played = (domain.sample(run, signal) for run in (recording, *plays))
    among = sum(starmap(mean_distance, combinations(played, 2)))
    return energy(sum(mean_distance(recorded, each) for each in played), among, len(played))
