"""Does a ranking pick the true model of a simulated chooser, and does it leave equal models alone?"""

from typing import Any

import bclone
from bclone.controllers.parameters import Params
from bclone.core.seeds import derive, stream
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

_MODELS, _EPISODES, _PLAYERS = (SOFTMAX, STICKY, GREEDY), 10, 40
_RANGES = {"beta": (2, 8), "stick": (0.5, 1.5), "epsilon": (0.1, 0.5)}


def run(setup: Setup) -> Result:
    count = 1 if setup.quick else _PLAYERS
    found = setup.in_parallel(_pick, range(count * len(_MODELS)), "ranking")
    rows = [
        {"true model": true.name}
        | {f"picked {model.name}": sum(each[:2] == (true.name, model.name) for each in found) for model in _MODELS}
        for true in _MODELS
    ]
    equal = setup.in_parallel(_tell_equals_apart, range(2 * count), "comparing equals")
    summary: dict[str, Any] = {"true model picked": f"{sum(true == pick for true, pick, _ in found)} of {len(found)}"}
    summary["true model had the lowest loss"] = f"{sum(true == first for true, _, first in found)} of {len(found)}"
    summary |= {f"called different: {key}": f"{sum(each[key] for each in equal)} of {len(equal)}" for key in equal[0]}
    return Result(rows, summary)


def _player(agent: bclone.Agent, seed: int) -> list[bclone.Trace]:
    rng = stream(seed, "player")
    params: Params = {name: rng.uniform(*_RANGES[name]) for name in agent.space}
    return choices_of(agent, params, _EPISODES, seed)


def _pick(seed: int, index: int) -> tuple[str, str, str]:
    true = _MODELS[index % len(_MODELS)]
    ranking = bclone.rank(_player(true, derive(seed, "ranked", index)), _MODELS, domain=task(), seed=seed, workers=1)
    return true.name, ranking.best, ranking.rows[0]["model"]


def _tell_equals_apart(seed: int, index: int) -> dict[str, bool]:
    def ranked_apart(runs: list[bclone.Trace], rival: bclone.Agent) -> bool:
        return bool(bclone.rank(runs, [SOFTMAX, rival], domain=task(), seed=seed, workers=1).rows[1]["worse"])

    seed = derive(seed, "equals", index)
    both, brief = _player(BOTH_RESPECTS, seed), bclone.Settings(certainty=False)
    first, second = (
        bclone.fit(both[::2], agent=each, domain=task(), settings=brief) for each in (SOFTMAX, OTHER_RESPECT)
    )
    low, high = bclone.evaluate(first, both[1::2], against=second, domain=task()).difference_interval or (0, 0)
    return {
        "equally wrong, by rank": ranked_apart(both, OTHER_RESPECT),
        "equally wrong, by evaluate": not low <= 0 <= high,
        "with a needless parameter, by rank": ranked_apart(_player(SOFTMAX, seed), STICKY),
    }
