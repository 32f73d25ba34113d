"""Probe and clone simulated players, and measure the predictions, their intervals and a designed level."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import bclone
from bclone.core.play.doubt import smoothed
from bclone.core.seeds import derive
from bclone.experiments.bench.levels import unseen_levels
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.probing import LEAST_WINS, LIKE_THE_MODEL, MOST_WINS, hidden_player, probed
from bclone.physics.balance.recordings import level_of, won
from bclone.traces.trace import Floats

_RUNS, _TARGET, _NEAR = 1000, 0.7, 0.1
_FEW_RUNS = {"four mazes without holes": ("maze-1", "maze-2", "maze-3", "maze-4"), "one run": ("maze-3",)}
#: For the shifted baseline, so many other players each play a player's probes so often.
_MOST_OTHERS, _RUNS_ON_A_PROBE = 8, 5
_SHIFTS = np.linspace(-4, 4, 161)

#: A family and an index.
Who = tuple[str, int]


class _Measured(NamedTuple):
    who: Who
    #: The player's own win rate on each unseen level.
    truth: Floats
    #: By what the clone was fitted to: the win rate and the ends of its interval, shape (levels, 3).
    predicted: dict[str, Floats]
    #: The logarithm of the player's hazard over the other players', going by the outcomes of the probes.
    shift: float
    probes: int
    wins: int
    seconds: float
    on_designed: float


def measure_trust(setup: Setup, players: Sequence[Who]) -> Result:
    chosen = players[:2] if setup.quick else players
    found = setup.in_parallel(partial(_measure, everyone=chosen, quick=setup.quick), chosen, "probing and cloning")
    groups = {name: [each for each in found if each.who[0] == name] for name in dict(chosen)}
    unlike = [each for each in found if each.who[0] != LIKE_THE_MODEL]
    shown = {"all unlike the models": unlike} | {name: own for name, own in groups.items() if len(own) > 1}
    return Result([{"simulated players": name, **_figures(own, found)} for name, own in shown.items()], {})


def _measure(seed: int, who: Who, everyone: Sequence[Who], quick: bool) -> _Measured:
    family, index = who
    player, own_seed = hidden_player(family, seed, index), derive(seed, family, index)
    levels, runs = unseen_levels(seed)[:: 9 if quick else 1], probed(player, own_seed, quick)
    visits = {"probes": runs} | {name: player.visit(each, own_seed) for name, each in _FEW_RUNS.items()}
    settings = bclone.Settings(budget=60 if quick else None)
    clones = {name: bclone.fit(each, settings=settings, seed=seed, workers=1) for name, each in visits.items()}
    truth = np.array([player.win_rate(level, _RUNS, own_seed) for level in levels])
    predicted = {name: np.full((len(levels), 3), np.nan) for name in clones}
    for name, place in product(clones, np.flatnonzero(_counted(truth)).tolist()):
        found = bclone.preview(clones[name], levels[place], runs=_RUNS, seed=seed)
        predicted[name][place] = found.win_rate, *found.win_interval
    designed = levels[0] if quick else bclone.design(clones["probes"], count=1, seed=own_seed, workers=1)[0].level
    return _Measured(
        who,
        truth,
        predicted,
        _shift_from_others(runs, _others(who, everyone), seed),
        len(runs),
        sum(map(won, runs)),
        sum(run.seconds for run in runs),
        player.win_rate(designed, _RUNS, own_seed),
    )


def _counted(truth: Floats) -> NDArray[np.bool_]:
    return (truth >= LEAST_WINS) & (truth <= MOST_WINS)


def _others(who: Who, everyone: Sequence[Who]) -> list[Who]:
    """Players built like the model are compared among themselves."""
    return [each for each in everyone if each != who and (each[0] == LIKE_THE_MODEL) == (who[0] == LIKE_THE_MODEL)]


def _shift_from_others(runs: Sequence[bclone.Trace], others: Sequence[Who], seed: int) -> float:
    """The posterior mean, from a standard normal prior."""
    players = [hidden_player(family, seed, index) for family, index in others[:_MOST_OTHERS]]
    logs, plays = -(_SHIFTS**2) / 2, len(players) * _RUNS_ON_A_PROBE
    for number, run in enumerate(runs):
        rate = np.mean(
            [each.win_rate(level_of(run), _RUNS_ON_A_PROBE, derive(seed, "others", number)) for each in players]
        )
        hazards = -np.log(smoothed(float(rate) * plays, plays)) * np.exp(_SHIFTS)
        logs += -hazards if won(run) else np.log(-np.expm1(-hazards))
    return float(np.average(_SHIFTS, weights=np.exp(logs - logs.max())))


def _figures(own: Sequence[_Measured], everyone: Sequence[_Measured]) -> dict[str, Any]:
    def others_mean(one: _Measured) -> Floats:
        others = _others(one.who, [each.who for each in everyone])
        return np.mean([each.truth for each in everyone if each.who in others], axis=0)

    truth = np.concatenate([each.truth for each in own])
    counted = _counted(truth)

    def miss(predictions: Sequence[Floats]) -> float | None:
        return 100 * float(np.median(abs(np.concatenate(predictions) - truth)[counted])) if counted.any() else None

    figures: dict[str, Any] = {
        "players": len(own),
        "levels": int(counted.sum()),
        "median miss of the others' mean": miss([others_mean(each) for each in own]),
        "the same, shifted by own wins": miss([others_mean(each) ** np.exp(each.shift) for each in own]),
    }
    for name in own[0].predicted:
        _, low, high = np.concatenate([each.predicted[name] for each in own])[counted].T
        figures[f"{name}: median miss"] = miss([each.predicted[name][:, 0] for each in own])
        figures[f"{name}: intervals hold"] = (
            f"{((low <= truth[counted]) & (truth[counted] <= high)).sum()} of {len(low)}"
        )
        figures[f"{name}: median width"] = 100 * float(np.median(high - low)) if len(low) else None
    designed = np.array([abs(each.on_designed - _TARGET) for each in own])
    return figures | {
        "probes won": f"{sum(each.wins for each in own)} of {sum(each.probes for each in own)}",
        "least share won": min(each.wins / each.probes for each in own),
        "most seconds": max(each.seconds for each in own),
        "designs within 10 points": f"{(designed <= _NEAR + 1e-9).sum()} of {len(own)}",
        "designs' median miss": 100 * float(np.median(designed)),
    }
