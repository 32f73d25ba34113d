"""Does a training session hold its target, beside a fixed level and a plain staircase?"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from statistics import mean, median
from typing import Any

import numpy as np

import bclone
from bclone.board.coaching.belief import Belief
from bclone.board.coaching.coach import next_step, reason_to_ignore, skill_of
from bclone.board.coaching.ladder import HARDEST, HEADINGS, rung
from bclone.board.players import find_board_clone
from bclone.core.seeds import derive
from bclone.experiments.bench.players import DEVELOPMENT, KEPT_OUT, SimulatedPlayer, draw_player
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.people import VISIT
from bclone.physics.balance.recordings import won

_PLAYERS_A_FAMILY, _RUNS, _FIRST_RUNS, _TARGETS = 3, 20, 8, (0.6, 0.7, 0.85)
#: The true win rate is measured at these difficulties, and interpolated.
_MEASURED, _RUNS_A_HEADING = range(0, HARDEST + 1, 5), 30
_STAIR = 10
#: The player's noise at the last run, over that at the first.
_CHANGES = {"improving": 0.75, "tiring": 1.3}

#: From the runs so far and their difficulties to the next difficulty.
Chooser = Callable[[Sequence[bclone.Trace], Sequence[int]], int]


def run(setup: Setup) -> Result:
    players = [(family, index) for index in range(_PLAYERS_A_FAMILY) for family in (*DEVELOPMENT, *KEPT_OUT)]
    return measure(setup, players[:1] if setup.quick else players)


def measure(setup: Setup, players: Sequence[tuple[str, int]]) -> Result:
    skills = setup.in_parallel(_skill_of_clone, players, "cloning")
    tasks = [(*player, skills[place], skills[place - 1]) for place, player in enumerate(players)]
    found = [row for rows in setup.in_parallel(partial(_train, quick=setup.quick), tasks, "training") for row in rows]
    groups: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
    for row in found:
        groups.setdefault((row["simulated players"], row["session"], row["target"]), []).append(row)
    rows = [
        own[0] | {"players": len(own)} | {key: median(row[key] for row in own) for key in own[0] if "miss" in key}
        for own in groups.values()
    ]
    ratios = [ratio for family, index in players for ratio in _lean_ratios(draw_player(family, setup.seed, index))]
    return Result(
        rows, {"lean in the trained direction over the opposite": {"least": min(ratios), "median": median(ratios)}}
    )


def _skill_of_clone(seed: int, player: tuple[str, int]) -> float | None:
    """`flexible` alone, which takes nearly all of the default clone's weight for these players, and far less time."""
    family, index = player
    runs = draw_player(family, seed, index).visit(VISIT, derive(seed, f"visit 0 of {family}", index))
    clone = find_board_clone(bclone.fit(runs, agent="flexible", seed=seed, workers=1))
    return None if reason_to_ignore(clone) else skill_of(clone, seed)


def _train(seed: int, task: tuple[str, int, float | None, float | None], quick: bool) -> list[dict[str, Any]]:
    family, index, own, others = task
    player, play_seed = draw_player(family, seed, index), derive(seed, f"training of {family}", index)

    @cache
    def measured(difficulty: int, noise: float) -> float:
        changed = _noisier(player, noise)
        return mean(
            changed.win_rate(rung(difficulty, each), _RUNS_A_HEADING, play_seed + n) for n, each in enumerate(HEADINGS)
        )

    def truth(difficulty: int, noise: float) -> float:
        near = [each for each in _MEASURED if abs(each - difficulty) < _MEASURED.step]
        return float(np.interp(difficulty, near, [measured(each, noise) for each in near]))

    sessions = [("own clone", target, _coach(own, target), 1.0) for target in _TARGETS]
    sessions += [("no clone", target, _coach(None, target), 1.0) for target in _TARGETS]
    sessions += [("fixed level", target, _fixed(own, target), 1.0) for target in _TARGETS]
    sessions += [("staircase", target, _staircase(own, target), 1.0) for target in _TARGETS]
    sessions += [("another player's clone", 0.7, _coach(others, 0.7), 1.0)]
    for name, noise in _CHANGES.items():
        sessions += [(name, 0.7, _coach(own, 0.7), noise), (f"{name}, fixed level", 0.7, _fixed(own, 0.7), noise)]
        sessions += [(f"{name}, staircase", 0.7, _staircase(own, 0.7), noise)]
    rows = []
    for name, target, choose, last_noise in sessions[:1] if quick else sessions:
        rates = [
            (1 - share) * truth(difficulty, 1.0) + share * truth(difficulty, last_noise)
            for share, difficulty in _play(player, choose, last_noise, derive(play_seed, str(target)))
        ]
        first, later = 100 * (np.array(rates[:_FIRST_RUNS]) - target), 100 * (np.array(rates[_FIRST_RUNS:]) - target)
        row = {"simulated players": "kept out" if family in KEPT_OUT else "development", "session": name}
        misses = {"miss, runs 1 to 8": abs(first.mean()), "miss, runs 9 to 20": abs(later.mean())}
        rows.append(row | {"target": target} | misses | {"miss of one level, runs 9 to 20": np.median(abs(later))})
    return rows


def _play(player: SimulatedPlayer, choose: Chooser, last_noise: float, seed: int) -> Iterator[tuple[float, int]]:
    """How far the session has come, and the difficulty that is served."""
    runs: list[bclone.Trace] = []
    served: list[int] = []
    for number, share in enumerate(np.linspace(0, 1, _RUNS).tolist()):
        served.append(choose(runs, served))
        level = rung(served[-1], HEADINGS[number % len(HEADINGS)], bool(number // len(HEADINGS) % 2))
        runs += _noisier(player, last_noise**share).visit([level], derive(seed, "run", number))
        yield share, served[-1]


def _noisier(player: SimulatedPlayer, factor: float) -> SimulatedPlayer:
    traits = player.traits
    return replace(
        player, traits=traits._replace(noise=factor * traits.noise, signal_noise=factor * traits.signal_noise)
    )


def _coach(skill: float | None, target: float) -> Chooser:
    return lambda runs, _: next_step(Belief.before_play(skill), runs, target, None).difficulty


def _fixed(skill: float | None, target: float) -> Chooser:
    difficulty = Belief.before_play(skill).difficulty_for(target)
    return lambda *_: difficulty


def _staircase(skill: float | None, target: float) -> Chooser:
    """Steps in the ratio that settles on the target (Kaernbach 1991), from the same start as the coach."""
    start = Belief.before_play(skill).difficulty_for(target)
    return lambda runs, _: min(max(round(start + _STAIR * sum(won(run) - target for run in runs)), 0), HARDEST)


def _lean_ratios(player: SimulatedPlayer) -> Iterator[float]:
    for turns, heading in enumerate(HEADINGS):
        runs = player.visit([rung(difficulty, heading) for difficulty in (30, 50, 70)], turns)
        lean = np.concatenate([(run["tilt_x"] + 1j * run["tilt_y"]) / 1j**turns for run in runs]).real
        yield float(lean.clip(min=0).sum() / -lean.clip(max=0).sum())
