"""Is learning found in real people and not in steady simulated players, and is the next day forecast?"""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

import bclone
from bclone.controllers.parameters import Params
from bclone.core.seeds import derive, stream
from bclone.experiments.analysis.gym_people import GAMES, days_of
from bclone.experiments.analysis.populations import UNLIKE, runs_of
from bclone.experiments.bench.players import DEVELOPMENT
from bclone.experiments.catalogue import Result, Setup
from bclone.research.analysis.learning import PERFORMANCE

_PLAYERS, _DAYS, _EPISODES = 100, 5, 20
#: What a simulated CartPole player's weights are multiplied by from day to day: a steady gain, and a random one.
_KINDS = {"steady": (1.0, 0.0), "steady, with good and bad days": (1.0, 0.15), "improving": (1.25, 0.15)}
# The other families of the bench learn or tire.
_STEADY_FAMILIES = ("optimal", "planner", "keys", "steering")


def run(setup: Setup) -> Result:
    players, rows = range(2 if setup.quick else _PLAYERS), []
    if setup.data:
        for file, game in GAMES.items():
            rows.append(_row(f"a real person, {game}", [_followed(days_of(setup, file, game), first_forecast=2)]))
        for day in "ab":
            found = _quietly(bclone.load(setup.folder("tilt-maze") / day))
            rows.append(_row(f"real, tilt-maze {day}", [_verdict(found)]) | {"p": found.trends[PERFORMANCE]["p_value"]})
    for kind in _KINDS:
        rows.append(
            _row(f"simulated, CartPole, {kind}", setup.in_parallel(partial(_cartpole, kind=kind), players, kind))
        )
    rows.append(_row("simulated, the board, steady", setup.in_parallel(_board, players[:40], "the board")))
    return Result(rows, {"errors": "the mean size of the logarithm of forecast over outcome"})


def _quietly(runs: Any) -> bclone.Learning:
    with warnings.catch_warnings(action="ignore", category=bclone.InputWarning):
        return bclone.learning(runs, parameters=False)


def _verdict(found: bclone.Learning) -> dict[str, Any]:
    return {"learnt": found.learnt, "changed": found.trends[PERFORMANCE]["clear"], "forecasts": []}


def _followed(days: Sequence[list[bclone.Trace]], first_forecast: int) -> dict[str, Any]:
    """Each day from `first_forecast` on is forecast from those before it."""
    whole = _quietly({str(day): runs for day, runs in enumerate(days)})
    values, forecasts = [row["value"] for row in whole.rows], []
    for day in range(first_forecast, len(days)):
        ours = _quietly({str(each): runs for each, runs in enumerate(days[:day])}).forecast[PERFORMANCE]
        misses = np.abs(np.log(np.array([ours["value"], values[day - 1]]) / values[day]))
        forecasts.append([*misses, ours["low"] <= values[day] <= ours["high"]])
    return _verdict(whole) | {"forecasts": forecasts}


def _row(players: str, found: Sequence[dict[str, Any]]) -> dict[str, Any]:
    row: dict[str, Any] = {"players": players}
    row |= {key: f"{sum(each[key] for each in found)} of {len(found)}" for key in ("learnt", "changed")}
    if forecasts := [forecast for each in found for forecast in each["forecasts"]]:
        keys = "forecast's error", "same as the last day", "90% interval holds"
        row |= dict(zip(keys, np.mean(forecasts, axis=0).tolist(), strict=True))
    return row


def _cartpole(seed: int, index: int, kind: str) -> dict[str, Any]:
    (growth, scatter), rng, days = _KINDS[kind], stream(seed, kind, index), []
    skill, delay = rng.uniform(0.5, 1.2), rng.uniform(1, 3)
    for day in range(_DAYS):
        gain = skill * growth**day * np.exp(scatter * rng.standard_normal())
        params: Params = {"angle_weight": 8 * gain, "spin_weight": gain, "delay": delay, "repeat": 1.0}
        play_seed = derive(seed, f"{kind} {index}", day)
        days.append(
            bclone.simulate(None, "linear", params, domain="CartPole-v1", runs=_EPISODES, seed=play_seed, workers=1)
        )
    return _followed(days, first_forecast=_DAYS - 1)


def _board(seed: int, index: int) -> dict[str, Any]:
    family = DEVELOPMENT.index(_STEADY_FAMILIES[index % len(_STEADY_FAMILIES)])
    runs = runs_of(UNLIKE, seed, index * len(DEVELOPMENT) + family, ["maze-1", "maze-2"] * 10, "steady")
    return _verdict(_quietly(runs))
