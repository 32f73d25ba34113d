"""A small study of simulated players, in the tables of the real one."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np

import bclone
from bclone.experiments.dodge.data import COLUMNS, read_game, write_table
from bclone.experiments.dodge.game import NOISES, level_name

_END = 2400


def write_study(folder: Path, people: int = 3, levels: int = 5, seed: int = 0) -> None:
    rng = np.random.default_rng(seed)
    shapes = []
    for level in range(1, levels + 1):
        corners = 18 * rng.integers((1, 40), (37, 125), (4 * level, 2))
        shapes += [(level, "obstacle", x, y, 36, 36, 0) for x, y in corners]
        shapes += [(level, "drift_zone", 18, 1200, 684, 270, 3), (level, "end", 18, _END, 684, 0, 0)]
    _write(folder / "levels.csv", shapes)

    game, trials, presses = read_game(folder), [], []
    conditions = product(range(people), range(1, levels + 1), (0, 1), NOISES)
    for number, (person, level, drift, noise) in enumerate(conditions):
        name, params = level_name(level, bool(drift), noise), {"misjudging": 10 + 20 * person / people}
        (run,) = bclone.simulate(name, params=params, domain=game, seed=int(rng.integers(2**31)), workers=1)
        which = (f"simulated-{person + 1}", number, level)
        trials.append((*which, drift, noise, int(game.won(run))))
        edges = np.flatnonzero(np.diff(run["key"] != 0, prepend=False, append=False))
        for onset, release in edges.reshape(-1, 2):
            presses.append((*which, onset, int(run["key"][onset]), release - onset, run["x"][onset], 1))
    _write(folder / "trials.csv", trials)
    _write(folder / "presses.csv", presses)


def _write(path: Path, rows: Sequence[Sequence[object]]) -> None:
    write_table(path, COLUMNS[path.name], rows)
