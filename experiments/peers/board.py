"""How does bclone compare with an MLP, differential evolution, plain cma and TPE, for simulated teachers?"""

from collections.abc import Mapping
from functools import partial
from itertools import cycle, islice
from typing import Any

import bclone
from bclone.board.teachers import PUBLISHED_GROUPS, winning_teacher
from bclone.controllers.balance.cascade import AGENT
from bclone.core.play.evaluation import energy_distance
from bclone.core.seeds import derive, stream
from bclone.experiments.analysis.populations import NOISY, UNLIKE, members_of, pooled
from bclone.experiments.bench.players import DEVELOPMENT, draw_player
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.peers.contest import Contest, Play, medians
from bclone.experiments.peers.games import BoardGame
from bclone.experiments.people import random_person
from bclone.games.balance.domain import Balance

_COUNTS = (1, 3, 10, 30)
# The first already has holes, walls and turns both ways. A scripted teacher repeats itself once these are used up.
_SEEN, _UNSEEN = ("maze-6", "maze-2", "maze-8", "maze-3", "maze-4", "maze-1", "maze-7", "maze-9", "maze-10"), "maze-5"
_TEACHERS, _SET_SIZE = 6, 120


def run(setup: Setup) -> Result:
    kinds = (UNLIKE, NOISY, "scripted")
    teachers = [(kind, index) for kind in kinds for index in range(1 if setup.quick else _TEACHERS)]
    priors = {} if setup.quick else {kind: pooled(members_of(kind, setup)) for kind in (UNLIKE, NOISY)}
    compared = setup.in_parallel(partial(_compare, priors=priors, quick=setup.quick), teachers, "comparing")
    return medians([row for rows in compared for row in rows])


def _compare(
    seed: int, teacher: tuple[str, int], priors: Mapping[str, bclone.Group], quick: bool
) -> list[dict[str, Any]]:
    kind, index = teacher
    counts = _COUNTS[: 1 if quick else 3 if kind == UNLIKE else None]
    levels, plays = list(islice(cycle(_SEEN), counts[-1])), 1 if kind == "scripted" else 10 if quick else _SET_SIZE
    start, free = ("published-start", PUBLISHED_GROUPS) if kind == "scripted" else ("human", "all")
    if kind == UNLIKE:
        player = draw_player(DEVELOPMENT[index % len(DEVELOPMENT)], seed, index)
        runs, unseen = player.visit(levels, derive(seed, "peers", index)), player.visit([_UNSEEN] * plays, seed)
    else:
        agent, rng = "human" if kind == NOISY else "cascade", stream(seed, "peers", index)
        hidden = (
            random_person(seed, index)
            if kind == NOISY
            else winning_teacher(AGENT, AGENT.space.select(free), (*_SEEN[:3], _UNSEEN), rng)
        )
        runs = [
            bclone.simulate(level, agent, hidden, seed=derive(seed, f"peers {index}", n))[0]
            for n, level in enumerate(levels)
        ]
        unseen = bclone.simulate(_UNSEEN, agent, hidden, runs=plays, seed=seed)

    def judge(play: Play) -> float:
        plays = play(unseen[0], len(unseen))
        if kind == "scripted":
            return bclone.compare(unseen[0], plays[0])
        # The estimate can fall below 0 by luck.
        return max(energy_distance(Balance(), unseen, plays), 0.0)

    contest = Contest(BoardGame(), start, free, runs, judge, default_fit=kind == UNLIKE)
    rows = [{"teacher": f"simulated, {kind}", **row} for row in contest.rows(counts, seed, quick)]
    if kind in priors:
        (row,) = contest._replace(prior=priors[kind]).rows((1,), seed, quick)
        rows.append({"teacher": f"simulated, {kind}, with a prior", **row})
    return rows
