"""How long do the planner's decisions and a default fit of the quest take?"""

import time
from itertools import islice

import numpy as np

from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.learning import learn
from bclone.controllers.quest.planner import Planner
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import time_fit
from bclone.experiments.quest.demonstrations import numbers, size, won_games
from bclone.games.quest.planner import PLANNER
from bclone.physics.quest.generator import generate
from bclone.physics.quest.routes import obstacles, survey


def run(setup: Setup) -> Result:
    """Each map is new, no route is cached, and the planner keeps its log."""
    library, times = learn([game for _, game in won_games("collector", setup.seed, "shown", 10)]), []
    for number in islice(numbers(setup.seed, "new"), size(setup)):
        episode = Episode(generate(number))
        survey.cache_clear()
        obstacles.cache_clear()
        planner = Planner(episode.level, PLANNER.space.defaults, library, explain=True)
        while not episode.state.outcome:
            began = time.perf_counter()
            given = planner.decide(episode.state)
            times.append(1000 * (time.perf_counter() - began))
            if given is None:
                break
            episode.take(given)
    decisions = {
        "decisions": len(times),
        "mean, ms": float(np.mean(times)),
        "99th percentile, ms": float(np.percentile(times, 99)),
    }
    return Result([time_fit("quest", "random", 25, setup, "--agent", "collector")], decisions)
