"""The five cases, and sets of runs of them."""

from collections.abc import Mapping

import numpy as np

from bclone.controllers.parameters import Value
from bclone.controllers.playground.space import CHILD, EXTENDED
from bclone.core.seeds import derive
from bclone.experiments.catalogue import Setup
from bclone.games.playground.casts import load_cast
from bclone.games.playground.domain import run as play_out
from bclone.games.playground.measures import contrasts, path_counts, rewards
from bclone.games.playground.recess import Recess
from bclone.physics.playground.plans import PATHS

CASES = (1, 2, 3, 4, 5)
MODES: dict[str, dict[str, Value]] = {
    "normal": {},
    "context off": {"context": False},
    "adaptation off": {"adaptation": False},
}
SIGNIFICANT = 0.05


def play(case: int, changes: Mapping[str, Value], seed: int) -> Recess:
    """Every child gets the changes, on top of her personality."""
    cast = load_cast("case-5" if case == 5 else "alike")
    cast = cast.model_copy(
        update={"personalities": {name: {**own, **changes} for name, own in cast.personalities.items()}}
    )
    params = EXTENDED.space.defaults | {"back_off": 0, **CHILD.presets.get(f"case-{case}", {}), **changes}
    recess = play_out(EXTENDED.space.numbers(params), cast, seed)
    recess.focus = list(range(len(cast.children)))
    return recess


def play_set(setup: Setup, case: int, changes: Mapping[str, Value], count: int = 10) -> list[Recess]:
    """Each mode meets the same seeds."""
    seeds = [derive(setup.seed, f"case {case}", index) for index in range(2 if setup.quick else count)]
    return setup.in_threads(lambda seed: play(case, changes, seed), seeds, f"case {case}")


def reward(recess: Recess) -> float:
    return float(rewards(recess).mean())


def individuality(recess: Recess) -> int:
    """Of 56 tests."""
    return int((contrasts(recess).p_values < SIGNIFICANT).sum())


def right_way(runs: list[Recess]) -> tuple[int, int]:
    """Of the moves about a friend or an enemy, those towards the friend or away from the enemy; and all of them."""
    counts = dict(
        zip(PATHS, np.sum([path_counts(each).sum(axis=(0, 1)) for each in runs], axis=0).tolist(), strict=True)
    )
    right = counts["move", "towards", "friend"] + counts["move", "away", "enemy"]
    return round(right), round(right + counts["move", "away", "friend"] + counts["move", "towards", "enemy"])
