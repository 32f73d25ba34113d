"""Three populations of simulated players on the board, and a prior from twenty of each."""

import warnings
from collections.abc import Sequence
from functools import cache, partial

import bclone
from bclone.controllers.balance.human import AGENT
from bclone.controllers.parameters import Params
from bclone.core.seeds import derive, stream
from bclone.experiments.bench.players import DEVELOPMENT, draw_player
from bclone.experiments.catalogue import Setup
from bclone.experiments.people import VISIT, random_person

UNLIKE, NOISY, ALIKE = "unlike the models", "noisy", "noisy, and alike"
_MEMBERS = 20
# The players whom a prior is tried on have low numbers, and are never among its members.
_FIRST_MEMBER, _TYPICAL = 1000, 2000
# As a share of each parameter's range.
_SPREAD_OF_THE_ALIKE = 0.1


def runs_of(population: str, seed: int, index: int, levels: Sequence[str], purpose: str) -> list[bclone.Trace]:
    """One run on each of these levels, by one player."""
    play_seed = derive(seed, purpose, index)
    if population == UNLIKE:
        return draw_player(DEVELOPMENT[index % len(DEVELOPMENT)], seed, index).visit(levels, play_seed)
    params = _person(population, seed, index)
    return [
        bclone.simulate(level, "human", params, seed=derive(play_seed, "run", n), workers=1)[0]
        for n, level in enumerate(levels)
    ]


@cache
def _person(population: str, seed: int, index: int) -> Params:
    if population == NOISY:
        return random_person(seed, index)
    rng, params = stream(seed, "alike", index), dict(random_person(seed, _TYPICAL))
    for entry in (AGENT.space[name] for name in AGENT.space.main if AGENT.space[name].kind == "real"):
        drawn = rng.normal(float(params[entry.name]), _SPREAD_OF_THE_ALIKE * (entry.high - entry.low))
        params[entry.name] = min(max(drawn, entry.low), entry.high)
    return params


def visit_profile(seed: int, index: int, population: str, quick: bool) -> bclone.Profile:
    runs = runs_of(population, seed, index, VISIT[: 1 if quick else None], "visit")
    return bclone.fit(runs, agent="human", settings=bclone.Settings(budget=40 if quick else None), seed=seed, workers=1)


def members_of(population: str, setup: Setup, count: int = _MEMBERS) -> list[bclone.Profile]:
    members = range(_FIRST_MEMBER, _FIRST_MEMBER + (3 if setup.quick else count))
    return setup.in_parallel(
        partial(visit_profile, population=population, quick=setup.quick), members, "fitting a group"
    )


def pooled(profiles: Sequence[bclone.Profile], against: Sequence[bclone.Profile] | None = None) -> bclone.Group:
    with warnings.catch_warnings(action="ignore", category=bclone.InputWarning):
        return bclone.group(profiles, against)
