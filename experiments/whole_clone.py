"""Does the default fit beat each of its models alone, and does `evaluate` tell whose clone is whose?"""

from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import tomli_w

import bclone
from bclone.core.seeds import derive
from bclone.experiments.bench.players import DEVELOPMENT, draw_player
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.people import VISIT

_PLAYERS = 10
_LEARNERS = ("default", "human", "flexible")


def run(setup: Setup) -> Result:
    indices = range(2 if setup.quick else _PLAYERS)
    clones = setup.in_parallel(_quick_clone if setup.quick else _clone, indices, "cloning")
    later = [_visit(setup.seed, index, 1) for index in indices]
    ranks = {}
    for name, own in (("the whole clone", clones), ("human alone", list(map(_first_model_alone, clones)))):
        scores = np.array([[bclone.evaluate(clone, runs).score for clone in own] for runs in setup.each(later, name)])
        ranks[name] = (scores < scores.diagonal()[:, None]).sum(axis=1) + 1
    studied = _study(setup, indices[:1] if setup.quick else indices)
    rows = [
        {
            "simulated player": _family(index),
            "weight of human": clones[index].models["human"],
            **{f"rank of own, {name}": int(own[index]) for name, own in ranks.items()},
            **{f"score, {learner}": studied.get((index, learner)) for learner in _LEARNERS},
        }
        for index in indices
    ]
    firsts = {f"own clone first, {name}": f"{(own == 1).sum()} of {len(own)}" for name, own in ranks.items()}
    means = {f"mean score, {name}": mean(v for (_, each), v in studied.items() if each == name) for name in _LEARNERS}
    return Result(rows, firsts | means)


def _family(index: int) -> str:
    return DEVELOPMENT[index % len(DEVELOPMENT)]


def _visit(seed: int, index: int, number: int) -> list[bclone.Trace]:
    return draw_player(_family(index), seed, index).visit(VISIT, derive(seed, f"visit {number}", index))


def _clone(seed: int, index: int, budget: int | None = None) -> bclone.Profile:
    return bclone.fit(_visit(seed, index, 0), settings=bclone.Settings(budget=budget), seed=seed, workers=1)


def _quick_clone(seed: int, index: int) -> bclone.Profile:
    return _clone(seed, index, budget=60)


def _first_model_alone(clone: bclone.Profile) -> bclone.Profile:
    return bclone.Profile(domain=clone.domain, agent=clone.agent, params=clone.params)


def _study(setup: Setup, indices: range) -> dict[tuple[int, str], float]:
    """Each learner's score on each player's second visit, from a study file as a researcher would write it."""
    with TemporaryDirectory() as folder:
        teachers: dict[str, Any] = {}
        for index in indices:
            for number in (0, 1):
                bclone.save(_visit(setup.seed, index, number), Path(folder, f"{index}-{number}"))
            teachers[str(index)] = {"traces": [f"{index}-0"], "unseen_traces": [f"{index}-1"]}
        table = {"seeds": 1, "teachers": teachers, "learners": {name: {} for name in _LEARNERS}}
        file = Path(folder, "whole-clone.toml")
        file.write_text(tomli_w.dumps(table), encoding="utf-8")
        return {(int(row["teacher"]), row["learner"]): row["unseen_score"] for row in setup.study(file).rows}
