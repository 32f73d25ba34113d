"""Does a group's prior help a fit of one run, and what does the wrong group cost? Real people need --data."""

from collections.abc import Mapping, Sequence
from functools import partial
from statistics import mean, median
from typing import Any

import bclone
from bclone.core.clones.resolving import find_clone
from bclone.core.play.evaluation import energy_distance, energy_score
from bclone.core.play.simulation import replay_all
from bclone.experiments.analysis.populations import ALIKE, NOISY, UNLIKE, members_of, pooled, runs_of
from bclone.experiments.catalogue import Result, Setup
from bclone.games.balance.domain import Balance
from bclone.games.tracking.domain import Tracking

_SEEN, _UNSEEN, _PLAYERS, _PLAYS = "maze-6", "maze-5", 12, 60
_WRONG_GROUP = {UNLIKE: ALIKE, NOISY: ALIKE, ALIKE: UNLIKE}


def run(setup: Setup) -> Result:
    populations = [ALIKE] if setup.quick else list(_WRONG_GROUP)
    groups, rows = {name: pooled(members_of(name, setup)) for name in populations}, []
    for name in populations:
        priors = {"no prior": None, "own group": groups[name], "wrong group": groups.get(_WRONG_GROUP[name])}
        judge = partial(_simulated, population=name, priors=priors, quick=setup.quick)
        rows.append(_row(f"simulated, {name}", setup.in_parallel(judge, range(1 if setup.quick else _PLAYERS), name)))
    if setup.data and not setup.quick:
        rows.append(_row("real people, tracking", _real(setup)))
    return Result(rows, {"least cut by the own group, %": min(row["cut, %"] for row in rows)})


def _row(players: str, errors: Sequence[Mapping[str, float]]) -> dict[str, Any]:
    medians = {key: median(each[key] for each in errors) for key in errors[0]}
    without, helped = (mean(each[key] for each in errors) for key in ("no prior", "own group"))
    return {
        "players": players,
        **medians,
        "cut, %": 100 * (1 - medians["own group"] / max(medians["no prior"], 1e-9)),
        "cut of the mean, %": 100 * (1 - helped / max(without, 1e-9)),
        "helped": f"{sum(each['own group'] < each['no prior'] for each in errors)} of {len(errors)}",
    }


def _simulated(
    seed: int, index: int, population: str, priors: Mapping[str, bclone.Group | None], quick: bool
) -> dict[str, float]:
    seen = runs_of(population, seed, index, [_SEEN], "one run")
    unseen = runs_of(population, seed, index, [_UNSEEN] * (4 if quick else _PLAYS), "unseen")
    settings, errors = bclone.Settings(budget=40, certainty=False) if quick else None, {}
    for name, prior in priors.items():
        clone = find_clone(bclone.fit(seen, prior=prior, settings=settings, seed=seed, workers=1))
        plays = replay_all(clone, unseen[:1] * len(unseen), seed, "fast")
        errors[name] = max(energy_distance(Balance(), unseen, plays), 0.0)
    return errors


def _real(setup: Setup) -> list[dict[str, float]]:
    """Each person's prior is from the other four. The error is the energy score of whole test trials."""
    folders = sorted(path for path in setup.folder("tracking").iterdir() if path.is_dir())
    profiles = {folder: bclone.fit(folder / "train", seed=setup.seed) for folder in setup.each(folders, "fitting")}
    found = []
    for folder in setup.each(folders, "one trial"):
        first, tests = bclone.load(folder / "train")[:1], bclone.load(folder / "test")
        group = pooled([profile for other, profile in profiles.items() if other != folder])
        clones = {
            name: bclone.fit(first, prior=prior, seed=setup.seed)
            for name, prior in (("no prior", None), ("own group", group))
        }
        errors = {}
        for name, clone in (clones | {"all five trials": profiles[folder]}).items():
            players = find_clone(clone)
            errors[name] = mean(
                energy_score(Tracking(), each, replay_all(players, [each] * 16, 0, "fast")) for each in tests
            )
        found.append(errors)
    return found
