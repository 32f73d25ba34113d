"""One of several models that each need a search of their own, by how they predict left-out runs."""

from collections.abc import Sequence
from dataclasses import replace

from bclone.controllers.fitness import LIKELIHOOD
from bclone.core.clones.clone import Clone, Draw
from bclone.core.play.evaluation import yardstick_score
from bclone.core.seeds import derive
from bclone.core.threads import ThreadPool
from bclone.inference.estimators.contract import Resources
from bclone.inference.planning.fit_plan import make_plan
from bclone.inference.planning.settings import Settings
from bclone.inference.posterior import estimator_for
from bclone.inference.priors import Prior
from bclone.inference.search.checkpoint import Checkpoint
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace

# The searches only have to rank the models.
_SHARE_OF_BUDGET = 0.25


def choose_model(players: Sequence[Draw], recordings: Sequence[Trace], settings: Settings, seed: int) -> Draw:
    """The first model, unless another does better or it cannot learn from these recordings."""
    # From all through the visit, since players change during one.
    left_out = range(1, len(recordings), 3)
    training = [run for place, run in enumerate(recordings) if place not in left_out]

    def score(player: Draw) -> float:
        try:
            player.agent.having_studied(training)
        except InputError:
            return float("inf")
        with ThreadPool(1) as threads:
            found = search_only(player, training, settings, derive(seed, "choice"), threads, _SHARE_OF_BUDGET)
        return yardstick_score(Clone.of(found), [recordings[place] for place in left_out], seed)

    return min(players, key=score) if len(training) > 1 and len(players) > 1 else players[0]


def search_only(
    player: Draw,
    recordings: Sequence[Trace],
    settings: Settings,
    seed: int,
    threads: ThreadPool,
    share_of_budget: float = 1,
) -> Draw:
    """The best values of all the parameters, with no intervals, no checks and no profile."""
    learner, rest = player.agent.having_studied(recordings)
    brief = replace(settings, certainty=False, vary=())
    plan = make_plan(player._replace(agent=learner), rest, learner.space.main, brief, warm=False)
    # Whole runs only guide a search on distances.
    watched = bool(settings.stop) or any(stage.fitness.distance != LIKELIHOOD for stage in plan.stages)
    plan = replace(plan, budget=max(round(share_of_budget * plan.budget), 1), watched=watched)
    found = estimator_for(plan).fit(plan, Prior(), seed, Resources(threads, Checkpoint()))
    if found.stopped == "interrupted":
        raise KeyboardInterrupt
    return Draw(player.domain, learner, found.model.best)
