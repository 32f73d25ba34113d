"""Judge runs against each other, and agents against runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product, starmap
from statistics import fmean
from typing import Any

import numpy as np

from bclone.controllers.fitness import Fitness, parse_signals
from bclone.controllers.parameters import Params
from bclone.domains.domain import Domain, Player, prepare
from bclone.domains.energy import energy
from bclone.domains.registry import domain_of
from bclone.players import AgentLike, find_player
from bclone.seeds import derive
from bclone.traces.distances import mean_distance
from bclone.traces.errors import InputError
from bclone.traces.storage import TraceLike, Traces, load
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
        errors: `error` for each recording.
    """

    error: float
    score: float
    default_error: float
    default_score: float
    errors: list[float]


def evaluate(
    agent: AgentLike,
    traces: Traces,
    *,
    params: Mapping[str, object] | None = None,
    level: Any = None,
    domain: str | Domain | None = None,
    seed: int = 0,
) -> Evaluation:
    """Judge an agent, a preset or a profile on recordings, best on some that its fit never saw."""
    loaded = load(traces)
    player = find_player(agent, domain, params, loaded)
    return judge(player, prepare(player.domain, loaded, level), seed)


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
    objective = player.domain.objective(player.agent, recordings, fitness, derive(seed, "judge"))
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
