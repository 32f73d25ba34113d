"""Does a training session hold its target, beside a plain staircase, and does the clone learn from it?

The families that were kept out of development join only at seed 0.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean, median
from typing import Any

import numpy as np

import bclone
from bclone.board.coaching.ladder import HARDEST, HEADINGS, rung
from bclone.core.seeds import derive
from bclone.experiments.bench.levels import unseen_levels
from bclone.experiments.bench.players import DEVELOPMENT, KEPT_OUT, SimulatedPlayer, draw_any_ability
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.probing import LEAST_WINS, MOST_WINS, probed
from bclone.physics.balance.recordings import level_of, won

_KEPT_OUT_A_FAMILY, _RUNS, _QUICK_RUNS, _SESSIONS, _TARGET = 3, 20, 3, 3, 0.7
#: A session is judged by the player's true win rate on its last levels, each of which they play so often.
_JUDGED_LEVELS, _RUNS_A_LEVEL, _RUNS_AN_UNSEEN_LEVEL = 12, 60, 300
_STAIR = 10
#: A tiring player's noise at the last run, over that at the first; and an improved player's unsteadiness.
_TIRED, _IMPROVED = 1.3, 2 / 3

#: From today's runs so far to the next level.
Chooser = Callable[[Sequence[bclone.Trace]], bclone.Level]


def run(setup: Setup) -> Result:
    players = [(family, 0) for family in DEVELOPMENT[::2]]
    players += [(family, index) for index in range(_KEPT_OUT_A_FAMILY) for family in KEPT_OUT if setup.seed == 0]
    players = players[:1] if setup.quick else players
    found = setup.in_parallel(partial(_train, quick=setup.quick), players, "training")
    rows = []
    for group, families in {"kept out": KEPT_OUT, "development": DEVELOPMENT}.items():
        if own := [misses for (family, _), misses in zip(players, found, strict=True) if family in families]:
            pooled = {key: [each for misses in own for each in misses[key]] for key in own[0]}
            medians = {key: 100 * median(each) if each else None for key, each in pooled.items()}
            rows.append({"simulated players": group, "players": len(own), **medians})
    ratios = [each for family, index in players for each in _lean_ratios(draw_any_ability(family, setup.seed, index))]
    summary: dict[str, Any] = {"figures": "median misses, in points"}
    return Result(rows, summary | {"lean in the trained direction over the opposite, at least": min(ratios)})


def _train(seed: int, who: tuple[str, int], quick: bool) -> dict[str, list[float]]:
    """The clone is `flexible` alone, which takes nearly all of a default clone's weight for these players."""
    player, own_seed = draw_any_ability(who[0], seed, who[1]), derive(seed, *who)
    first = bclone.fit(probed(player, own_seed, quick), agent="flexible", seed=seed, workers=1)
    session = partial(_session, runs=_QUICK_RUNS if quick else _RUNS)
    levels, misses = unseen_levels(seed)[:: 9 if quick else 1], {}

    for name, later in (("steady", player), ("improved", player.unsteadier(_IMPROVED))):
        clone, off_target = first, list[float]()
        for number in range(_SESSIONS):
            runs, off = session(later, _coach(clone, own_seed), 1.0, derive(own_seed, name, number))
            clone, off_target = bclone.update(clone, runs, seed=seed), [*off_target, off]
        truth = {level: later.win_rate(level, _RUNS_AN_UNSEEN_LEVEL, own_seed) for level in levels}
        counted = {level: rate for level, rate in truth.items() if LEAST_WINS <= rate <= MOST_WINS}
        for when, own in (("the first visit's clone", first), ("after three sessions", clone)):
            misses[f"{name}: unseen levels, {when}"] = [
                abs(bclone.preview(own, level, seed=seed).win_rate - rate) for level, rate in counted.items()
            ]
        misses[f"{name}: a session's target"] = off_target

    staircase = _staircase(bclone.coach(first, seed=own_seed).difficulty)
    for name, chooser, last_noise in (
        ("steady: the staircase", staircase, 1.0),
        ("steady: with no clone", _coach(None, own_seed), 1.0),
        ("tiring: a session's target", _coach(first, own_seed), _TIRED),
        ("tiring: the staircase", staircase, _TIRED),
    ):
        misses[name] = [session(player, chooser, last_noise, derive(own_seed, "session"))[1]]
    return misses


def _session(
    player: SimulatedPlayer, choose: Chooser, last_noise: float, seed: int, runs: int
) -> tuple[list[bclone.Trace], float]:
    """Its runs, and how far the player's true win rate on its last levels lies from the target."""
    played: list[bclone.Trace] = []
    rates = []
    for number, share in enumerate(np.linspace(0, 1, runs).tolist()):
        now = _noisier(player, last_noise**share)
        played += now.visit([choose(played)], derive(seed, "run", number))
        if number >= runs - _JUDGED_LEVELS:
            rates.append(now.win_rate(level_of(played[-1]), _RUNS_A_LEVEL, derive(seed, "truth", number)))
    return played, abs(fmean(rates) - _TARGET)


def _noisier(player: SimulatedPlayer, factor: float) -> SimulatedPlayer:
    traits = player.traits
    return replace(
        player, traits=traits._replace(noise=factor * traits.noise, signal_noise=factor * traits.signal_noise)
    )


def _coach(clone: bclone.Profile | None, seed: int) -> Chooser:
    return lambda runs: bclone.coach(clone, runs, win_rate=_TARGET, seed=seed).level


def _staircase(start: int) -> Chooser:
    """Steps in the ratio that settles on the target (Kaernbach 1991), from the same start as the coach."""

    def choose(runs: Sequence[bclone.Trace]) -> bclone.Level:
        difficulty = min(max(round(start + _STAIR * sum(won(run) - _TARGET for run in runs)), 0), HARDEST)
        return rung(difficulty, HEADINGS[len(runs) % len(HEADINGS)], len(runs))

    return choose


def _lean_ratios(player: SimulatedPlayer) -> Iterator[float]:
    for turns, heading in enumerate(HEADINGS):
        runs = player.visit([rung(10 + 10 * variant, heading, variant) for variant in range(5)], turns)
        lean = np.concatenate([(run["tilt_x"] + 1j * run["tilt_y"]) / 1j**turns for run in runs]).real
        yield float(lean.clip(min=0).sum() / -lean.clip(max=0).sum())
