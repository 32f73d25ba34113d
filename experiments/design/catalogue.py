"""How much of its grid does a catalogue fill, beside random levels, and do its win rates hold on fresh seeds?"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import bclone
from bclone.board.catalogue.archive import RUNS, Archive, Axes
from bclone.board.catalogue.catalogue import PLAYS
from bclone.board.catalogue.entries import Entry, publish
from bclone.board.catalogue.sheet import sheet_figure
from bclone.board.catalogue.traits import TRAITS
from bclone.board.crowd import Crowd
from bclone.board.design.drawn import Drawn
from bclone.board.design.kinds import KINDS
from bclone.board.design.variations import flaws_of
from bclone.board.players import find_board_clones
from bclone.core.seeds import derive, stream
from bclone.core.threads import ThreadPool
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.people import random_person, record_visit
from bclone.physics.balance.distances import ample_time
from bclone.physics.balance.level import FLOOR, GOAL, HOLE, START, WALL, Level, Physics, rows_of

_PLAYERS, _FRESH_RUNS = 4, 4000


@dataclass(frozen=True)
class _Noise:
    """Walls and holes at random, at any density and size up to the catalogue's, between opposite corners."""

    seed: int
    kind: str = "noise"

    def level(self, game: Mapping[str, float]) -> Level:
        rng = stream(self.seed, "noise")
        walls, holes = rng.uniform(0, 0.25, 2)
        grid = rng.choice((WALL, HOLE, FLOOR), rng.integers(5, 28, 2), p=(walls, holes, 1 - walls - holes))
        grid[0, 0], grid[-1, -1] = START, GOAL
        level = Level(rows_of(np.pad(grid, 1, constant_values=WALL).astype(np.uint8)), physics=Physics(cell=0.125))
        return replace(level, time_limit=ample_time(level))

    def untidiness(self, level: Level) -> float:
        return 0.0


def fitted_audience(setup: Setup) -> list[bclone.Profile]:
    settings = bclone.Settings(budget=60, certainty=False) if setup.quick else bclone.Settings()
    return [
        bclone.fit(record_visit(random_person(setup.seed, index), setup.seed, index), settings=settings)
        for index in setup.each(range(1 if setup.quick else _PLAYERS), "fitting simulated players")
    ]


def run(setup: Setup) -> Result:
    audience, rng = fitted_audience(setup), stream(setup.seed, "random levels")
    plays, shape = (20 * RUNS, (3, 2)) if setup.quick else (PLAYS, (8, 6))
    found = bclone.catalogue(
        audience, shape=shape, plays=plays, seed=setup.seed, workers=setup.workers, on_progress=setup.on_progress
    )
    setup.keep("catalogue", sheet_figure(found))

    def at_random(newborn: Callable[[], Any]) -> list[Entry]:
        """As many levels and plays as the search had, and the same check afterwards, but no breeding."""
        with ThreadPool(setup.workers) as threads:
            axes = Axes(TRAITS["length"], *shape, list(KINDS))
            archive = Archive(axes, Crowd(find_board_clones(audience)), {}, threads, setup.seed)
            archive.offer(archive.new_levels(newborn, plays // RUNS))
            return publish(archive, found.runs, lambda done: setup.on_progress("random levels", done))

    def fresh(entry: Entry) -> float:
        runs = 200 if setup.quick else _FRESH_RUNS // len(audience)
        seed = derive(setup.seed, "fresh")
        return float(np.mean([bclone.preview(each, entry.level, runs=runs, seed=seed).win_rate for each in audience]))

    rows = [
        _row(name, entries, shape)
        for name, entries in {
            "MAP-Elites": found.entries,
            "its generators at random": at_random(lambda: Drawn.random(rng)),
            "random grids": at_random(lambda: _Noise(int(rng.integers(2**31)))),
        }.items()
    ]
    again = setup.in_threads(fresh, found.entries, "playing with fresh seeds")
    misses = 100 * np.abs(np.subtract(again, [each.win_rate for each in found.entries]))
    summary = {"simulated players": len(audience), "plays": plays}
    summary |= {f"filled by {row['levels from']}": row["filled"] for row in rows}
    return Result(rows, summary | {"mean miss, points": misses.mean(), "largest miss, points": misses.max()})


def _row(name: str, entries: Sequence[Entry], shape: tuple[int, int]) -> dict[str, Any]:
    kinds = Counter(each.kind for each in entries)
    return {
        "levels from": name,
        "filled": len(entries) / (shape[0] * shape[1]),
        "with no passage of one cell": sum(not flaws_of(each.level.grid)[3] for each in entries),
        "kinds": len(kinds),
        "of the commonest kind": max(kinds.values(), default=0),
    }
