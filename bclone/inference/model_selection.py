"""One of several models that each need a search of their own, by how they predict left-out runs."""

from collections.abc import Sequence
from dataclasses import replace

from bclone.controllers.fitness import LIKELIHOOD
from bclone.core.clones.clone import Prior
from bclone.core.contract.domain import Player
from bclone.core.play.evaluation import yardstick_score
from bclone.core.seeds import derive
from bclone.core.threads import Crew
from bclone.inference.planning.fit_plan import make_plan, runs_to_leave_out
from bclone.inference.planning.settings import Settings
from bclone.inference.posterior import infer
from bclone.inference.search.checkpoint import Journal
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace

# The searches only have to rank the models.
_SHARE_OF_BUDGET = 0.25


def choose_model(players: Sequence[Player], recordings: Sequence[Trace], settings: Settings, seed: int) -> Player:
    """The first, unless another does better or it cannot learn from these recordings."""
    left_out = runs_to_leave_out(len(recordings))
    training = [run for place, run in enumerate(recordings) if place not in left_out]

    def score(player: Player) -> float:
        try:
            player.domain.study(player.agent, training)
        except InputError:
            return float("inf")
        with Crew(1) as crew:
            found = search_only(player, training, settings, derive(seed, "choice"), crew, _SHARE_OF_BUDGET)
        return yardstick_score(found, [recordings[place] for place in left_out], seed)

    return min(players, key=score) if len(training) > 1 and len(players) > 1 else players[0]


def search_only(
    player: Player, recordings: Sequence[Trace], settings: Settings, seed: int, crew: Crew, share_of_budget: float = 1
) -> Player:
    """The best values of all the parameters, with no intervals, no checks and no profile."""
    learner, rest = player.domain.study(player.agent, recordings)
    brief = replace(settings, certainty=False, vary=())
    plan = make_plan(player._replace(agent=learner), rest, learner.space.main, brief, warm=False)
    # Whole runs only guide a search on distances.
    watched = bool(settings.stop) or any(stage.fitness.distance != LIKELIHOOD for stage in plan.stages)
    plan = replace(plan, budget=max(round(share_of_budget * plan.budget), 1), watched=watched)
    found = infer(plan, Prior(), seed, crew, Journal(None, "", False), lambda *_: None)
    if found.stopped == "interrupted":
        raise KeyboardInterrupt
    return found.posterior.best
