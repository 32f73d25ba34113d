"""Scoring a policy on pieces of recordings: single actions, or short windows from a restored state."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import Fitness, Objective
from bclone.controllers.parameters import Params
from bclone.domains.energy import energy
from bclone.domains.gym.episodes import Runner
from bclone.seeds import derive, stream
from bclone.traces.distances import DISTANCES, SAMPLE_SECONDS
from bclone.traces.trace import Floats

STEP_SECONDS = SAMPLE_SECONDS

# Python is slow, so a candidate plays no more steps than this, from places all through the recordings.
_MOST_STEPS = 600


def piecewise_objective(
    runner: Callable[[], Runner], agent: Agent, recordings: Sequence[dict[str, Floats]], fitness: Fitness, seed: int
) -> Objective:
    """Each recording is its signals' arrays."""
    steps = min(max(round(fitness.window / STEP_SECONDS), 1), max(len(each["observation"]) for each in recordings) - 1)
    places = [
        (run, row) for run, each in enumerate(recordings) for row in range(0, len(each["observation"]) - steps, steps)
    ]
    kept = stream(seed, "places").permutation(len(places))[: max(_MOST_STEPS // steps, 10)]
    places = [places[index] for index in sorted(kept)]
    starts = [recordings[run]["observation"][row] for run, row in places]
    # An action shows in its own row, and in the next row's observation.
    rows = {"action": np.arange(steps), "observation": np.arange(steps) + 1}
    recorded = {
        key: np.array([recordings[run][key][row + rows[key]] for run, row in places]) for key in fitness.signals
    }
    between = DISTANCES["cosine" if fitness.distance == "cosine" else "euclidean"]
    seen = [runner().observation(start) for start in starts]

    def play(params: Params, luck: int) -> dict[str, Floats]:
        own = runner()
        if steps == 1 and list(fitness.signals) == ["action"]:
            rng = np.random.default_rng(luck)
            return {
                "action": np.array([[own.flat(own.action_space, own.act(agent, params, each, rng))] for each in seen])
            }
        episodes = [own.play(agent, params, luck + n, luck + n, start, steps) for n, start in enumerate(starts)]
        # One that ends early waits at its end.
        padded = {
            "action": [each.actions for each in episodes],
            "observation": [each.observations for each in episodes],
        }
        return {
            key: np.array([each.take(rows[key], 0, mode="clip") for each in padded[key]]) for key in fitness.signals
        }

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
