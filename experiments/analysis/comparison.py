"""Does a ranking pick the true model of a simulated chooser, and does it leave equal models alone?"""

from collections.abc import Sequence
from typing import Any

import bclone
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Clone, Draw
from bclone.core.play.evaluation import log_losses
from bclone.core.play.paired_differences import paired_difference
from bclone.core.recordings.door import open_recordings
from bclone.core.seeds import derive, stream
from bclone.core.threads import ThreadPool
from bclone.experiments.analysis.choosers import (
    BOTH_RESPECTS,
    GREEDY,
    OTHER_RESPECT,
    SOFTMAX,
    STICKY,
    choices_of,
    task,
)
from bclone.experiments.catalogue import Result, Setup
from bclone.inference.model_selection import search_only

_MODELS, _EPISODES, _PLAYERS = (SOFTMAX, STICKY, GREEDY), 10, 40
# Fewer pairs could not tell false alarms of 5% from ones of 8%.
_PAIRS = 500
# The likelihood is smooth, so the climb to its peak that ends a search does all the work.
_BRIEF = bclone.Settings(optimizer="cma", budget=8)
_RANGES = {"beta": (2, 8), "stick": (0.5, 1.5), "epsilon": (0.1, 0.5)}


def run(setup: Setup) -> Result:
    count = 1 if setup.quick else _PLAYERS
    found = setup.in_parallel(_pick, range(count * len(_MODELS)), "ranking")
    rows = [
        {"true model": true.name}
        | {f"picked {model.name}": sum(each[:2] == (true.name, model.name) for each in found) for model in _MODELS}
        for true in _MODELS
    ]
    equal = setup.in_parallel(_tell_equals_apart, range(2 if setup.quick else _PAIRS), "comparing equals")
    summary: dict[str, Any] = {
        "true model picked": f"{sum(true == pick for true, pick, _ in found)} of {len(found)}",
        "true model had the lowest loss": f"{sum(true == first for true, _, first in found)} of {len(found)}",
    }
    summary |= {f"called different: {key}": f"{sum(each[key] for each in equal)} of {len(equal)}" for key in equal[0]}
    return Result(rows, summary)


def _player(agent: bclone.Agent, seed: int) -> list[bclone.Trace]:
    rng = stream(seed, "player")
    params: Params = {name: rng.uniform(*_RANGES[name]) for name in agent.space}
    return choices_of(agent, params, _EPISODES, seed)


def _pick(seed: int, index: int) -> tuple[str, str, str]:
    true = _MODELS[index % len(_MODELS)]
    ranking = _rank(_player(true, derive(seed, "ranked", index)), _MODELS, seed)
    return true.name, ranking.best, ranking.rows[0]["model"]


def _rank(runs: list[bclone.Trace], models: Sequence[bclone.Agent], seed: int) -> bclone.Ranking:
    return bclone.rank(runs, models, domain=task(), settings=_BRIEF, seed=seed, workers=1)


def _tell_equals_apart(seed: int, index: int) -> dict[str, bool]:
    seed, equals = derive(seed, "equals", index), (SOFTMAX, OTHER_RESPECT)
    runs = _player(BOTH_RESPECTS, seed)
    prepared = open_recordings(runs, task()).ordinary
    # The comparison that `evaluate --against` makes, without the whole runs that it also plays.
    with ThreadPool(1) as threads:
        starts = (Draw(task(), each, each.space.defaults) for each in equals)
        clones = [Clone.of(search_only(each, prepared[::2], _BRIEF, seed, threads)) for each in starts]
    first, second = (log_losses(clone, prepared[1::2]) for clone in clones)
    assert first
    assert second
    return {
        "equally wrong, by rank": _rank(runs, equals, seed).rows[1]["worse"],
        "equally wrong, by evaluate": paired_difference(first, second).clear,
    }
