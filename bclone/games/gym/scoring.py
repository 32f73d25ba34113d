"""Scoring a model on pieces of recordings: single actions, or short windows from a restored state."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import Fitness, Objective
from bclone.controllers.gym.history import Episode, History
from bclone.controllers.parameters import Params
from bclone.core.contract.energy import energy
from bclone.core.seeds import derive, stream
from bclone.games.gym.actors import Actor
from bclone.games.gym.conditions import Conditions
from bclone.games.gym.environment import Environment
from bclone.games.gym.episodes import Rules, play_episodes
from bclone.games.gym.worlds import Start
from bclone.traces.distances import DISTANCES
from bclone.traces.errors import NotFiniteError
from bclone.traces.trace import Floats

# Python is slow, so a candidate plays no more steps than this, from places all through the recordings.
_MOST_STEPS = 600


def piecewise_objective(
    game: Callable[[], Environment],
    agent: Agent,
    recordings: Sequence[Episode],
    conditions: Sequence[Conditions],
    fitness: Fitness,
    seed: int,
) -> Objective:
    """`game` gives the calling thread's environment."""
    lengths = [len(each.observations) - 1 for each in recordings]
    steps = min(max(round(fitness.window / game().dt), 1), max(lengths))
    places = [(run, row) for run, length in enumerate(lengths) for row in range(0, length + 1 - steps, steps)]
    kept = sorted(stream(seed, "places").permutation(len(places))[: max(_MOST_STEPS // steps, 10)].tolist())
    places = [places[index] for index in kept]

    def signals(episodes: Sequence[Episode], firsts: Sequence[int]) -> dict[str, Floats]:
        """An action shows in its own row, and in the next row's observation. One that ends early waits at its end."""
        rows = [(each, first + np.arange(steps)) for each, first in zip(episodes, firsts, strict=True)]
        return {
            "action": np.array([each.actions.take(own, 0, mode="clip") for each, own in rows]),
            "observation": np.array([each.observations.take(own + 1, 0, mode="clip") for each, own in rows]),
        }

    recorded = signals([recordings[run] for run, _ in places], [row for _, row in places])
    between = DISTANCES["cosine" if fitness.distance == "cosine" else "euclidean"]
    pasts = [Episode(*(column[: row + 1] for column in recordings[run])) for run, row in places]
    history, seen = History._of(recordings, game().dt), [game().observation(past.observations[-1]) for past in pasts]

    def play(params: Params, agent_seed: int) -> dict[str, Floats]:
        if steps == 1 and list(fitness.signals) == ["action"]:
            return {"action": Actor(game(), agent, [params], [agent_seed]).respond(history, kept, seen)[:, None]}
        starts = [Start(agent_seed + n, agent_seed + n, conditions[places[n][0]], past) for n, past in enumerate(pasts)]
        return signals(
            [each.episode for each in play_episodes(game(), agent, [params] * len(starts), starts, Rules(steps))],
            [0] * len(starts),
        )

    def apart(a: dict[str, Floats], b: dict[str, Floats]) -> Floats:
        return np.sum(
            [weight * between(a[key], b[key]).mean(axis=1) for key, weight in fitness.signals.items()], axis=0
        )

    def score_one(params: Params) -> Floats:
        plays = [play(params, derive(seed, "sample", n) >> 8) for n in range(fitness.samples if agent.random else 1)]
        pairs = combinations(plays, 2) if fitness.distance == "energy" else ()
        to_recording, among = sum(apart(recorded, each) for each in plays), sum(apart(a, b) for a, b in pairs)
        return np.array([energy(float(a), float(b), len(plays)) for a, b in np.broadcast(to_recording, among)])

    return Objective(
        lambda batch: np.array([score_one(agent.space.params(row)) for row in batch]),
        np.array([run for run, _ in places]),
    )


def forgiving(objective: Objective) -> Objective:
    """A candidate whose numbers overflow fails, and the search goes on with the others."""

    def score(batch: Floats) -> Floats:
        try:
            with np.errstate(over="ignore", invalid="ignore"):
                return objective.score(batch)
        except (NotFiniteError, OverflowError):
            if len(batch) == 1:
                return np.full((1, len(objective.runs)), np.inf)
            return np.vstack([score(row[None]) for row in batch])

    return objective._replace(score=score)
