"""Does the grade pass a true clone of the board, and fail a damaged one, on a visit that the fit did not see?

The families that were kept out of development join only at seed 0.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import bclone
from bclone.core.clones.profile import ModelCheck
from bclone.core.seeds import derive
from bclone.experiments.bench.players import DEVELOPMENT, KEPT_OUT, draw_any_ability
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.damage import DAMAGES, OFF_THE_WALLS, damaged
from bclone.experiments.people import VISIT, random_person, record_visit

#: What a row is of, where it is not of a damage.
OWN_GRADE, TRUE, SWAPPED = "the fit's own grade", "none", "another player's clone"

_LIKE_THE_MODEL = "human"
_PLAYERS = {"development": 2, "kept out": 4, _LIKE_THE_MODEL: 12}
_ROLLS_ALONG_WALLS = 0.4


class _Cloned(NamedTuple):
    clone: bclone.Profile
    new_runs: list[bclone.Trace]
    rows: list[dict[str, Any]]


def run(setup: Setup) -> Result:
    groups = {"development": DEVELOPMENT, "kept out": () if setup.seed else KEPT_OUT, _LIKE_THE_MODEL: ["human"]}
    rows, summary = [], dict[str, Any]({"players": "simulated"})
    for group, families in groups.items():
        players = [(family, index) for family in families for index in range(_PLAYERS[group])]
        if own := _grades(setup, players[:2] if setup.quick else players):
            rows += own
            summary |= {f"{group}: {name}": value for name, value in figures(own).items()}
        if setup.quick:
            break
    return Result(rows, summary)


def graded(damage: str, grade: str, checks: Sequence[ModelCheck]) -> dict[str, Any]:
    return {"damage": damage, "grade": grade, "failed": ", ".join(check.name for check in checks if not check.passed)}


def figures(rows: Sequence[dict[str, Any]]) -> dict[str, str]:
    kinds = {OWN_GRADE: "not good by the fit's own grade", TRUE: "true clones not good on new runs"}
    failed: dict[str, list[bool]] = {}
    for row in rows:
        failed.setdefault(kinds.get(row["damage"], "damaged clones not good"), []).append(row["grade"] != "good")
    return {kind: f"{sum(flags)} of {len(flags)}" for kind, flags in failed.items()}


def _grades(setup: Setup, players: Sequence[tuple[str, int]]) -> list[dict[str, Any]]:
    if not players:
        return []
    found = setup.in_parallel(partial(_clone, quick=setup.quick), players, "grading true and damaged clones")
    cloned, rows = dict(zip(players, found, strict=True)), []
    for (family, index), own in cloned.items():
        # From the same family, since a clone from another would be too easy to catch.
        other = cloned.get((family, index + 1), cloned[family, 0])
        swapped = _checked(SWAPPED, other.clone, own.new_runs, setup.seed)
        rows += [{"family": family, "simulated player": index} | row for row in (*own.rows, swapped)]
    return rows


def _clone(seed: int, player: tuple[str, int], quick: bool) -> _Cloned:
    runs, new_runs = map(_visits(*player, seed), (0, 1))
    clone = bclone.fit(runs, settings=bclone.Settings(budget=100 if quick else None), seed=seed, workers=1)
    assert clone.verdict
    at_walls = next(check.observed for check in clone.model_checks if check.name == "time_at_walls")
    damages = DAMAGES | ({"another route": OFF_THE_WALLS} if at_walls > _ROLLS_ALONG_WALLS else {})
    clones = {TRUE: clone} | {name: damaged(clone, change) for name, change in damages.items()}
    rows = [_checked(name, each, new_runs, seed) for name, each in clones.items()]
    return _Cloned(clone, new_runs, [graded(OWN_GRADE, clone.verdict.grade, clone.model_checks), *rows])


def _visits(family: str, index: int, seed: int) -> Callable[[int], list[bclone.Trace]]:
    """From a visit's number to its runs."""
    if family == _LIKE_THE_MODEL:
        person = random_person(seed, index)
        return lambda number: record_visit(person, seed + number, index)
    player = draw_any_ability(family, seed, index)
    return lambda number: player.visit(VISIT, derive(seed, f"visit {number} of {family}", index))


def _checked(damage: str, clone: bclone.Profile, runs: Sequence[bclone.Trace], seed: int) -> dict[str, Any]:
    result = bclone.check(clone, runs, seed=seed, workers=1)
    return graded(damage, result.grade, result.model_checks)
