"""Do the intervals hold for a noisy game of one's own that has only the four members of a domain?

The simulated players are the true model, so this checks the method and says nothing about people.
"""

from functools import partial
from itertools import product
from types import MappingProxyType
from typing import Any

import numpy as np
import scipy

import bclone
from bclone.core.seeds import derive, stream
from bclone.experiments.catalogue import Result, Setup

_RUNS = 8
_STEP, _STEPS = 0.02, 400
_GAIN = bclone.real("gain", 0.5, 4, 2, "", "How strongly an error is corrected")
_NOISE = bclone.real("noise", 0.05, 1, 0.3, "", "How much the hand shakes")
_DELAY = bclone.real("delay", 0.05, 0.4, 0.2, "s", "How old the error is that is corrected")
_LAG = bclone.real("lag", 0.02, 0.3, 0.1, "s", "How long the hand takes to follow")
_STEPS_LATE = bclone.integer("steps_late", 1, 12, 5, "steps", "How old the error is that is corrected")
#: Each with its distance, and its number of players. The second is slow.
_METHODS = {"the default": (None, 30), "whole-run distance": ("energy", 8)}


class Drift(bclone.Domain):
    """A late, shaky hand holds a drifting cursor. Only the cursor is recorded, and nothing is declared random."""

    name = "drift"
    signals = MappingProxyType({"cursor": ("x",)})
    agents = MappingProxyType(
        {"hand": bclone.Agent("hand", "Corrects late", bclone.Space(_GAIN, _DELAY, _LAG, _NOISE))}
    )

    def play(self, agent: bclone.Agent, params: Any, level: Any, seed: int, engine: str) -> bclone.Trace:
        drift, shake = np.random.default_rng(seed).standard_normal((2, _STEPS))
        whole, part = divmod(params["delay"] / _STEP, 1)
        kept = np.exp(-_STEP / params["lag"])
        # The loop is linear, so it is one filter: x' = drift + hand, and the hand follows its command with a lag.
        feedback = np.append(np.zeros(int(whole) + 1), (1 - part, part)) * _STEP * params["gain"] * (1 - kept)
        feedback[:3] += np.convolve((1, -1), (1, -kept))
        pushes = 0.1 * scipy.signal.lfilter((1.0, -kept), (1.0,), drift) + (1 - kept) * params["noise"] * shake
        x = scipy.signal.lfilter((_STEP,), feedback, pushes)
        return bclone.Trace(np.arange(_STEPS) * _STEP, {"x": x})


class Pole(bclone.Domain):
    """A late hand balances a pole, and the run ends when that falls."""

    name = "pole"
    signals = MappingProxyType({"pole": ("angle",), "hand": ("push",)})
    agents = MappingProxyType(
        {"hand": bclone.Agent("hand", "Corrects late", bclone.Space(_GAIN, _STEPS_LATE, _NOISE), random=True)}
    )

    def play(self, agent: bclone.Agent, params: Any, level: Any, seed: int, engine: str) -> bclone.Trace:
        angles, pushes = [0.1], [0.0]
        for step, shake in enumerate(np.random.default_rng(seed).standard_normal(_STEPS // 2).tolist()):
            wanted = -params["gain"] * angles[max(step - params["steps_late"], 0)] + params["noise"] * shake
            pushes.append(pushes[-1] + 0.3 * (min(max(wanted, -1), 1) - pushes[-1]))
            angles.append(angles[-1] + 2 * _STEP * 1.5 * (angles[-1] + pushes[-1]))
            if abs(angles[-1]) > 1:
                break
        return bclone.Trace(np.arange(len(angles)) * 2 * _STEP, {"angle": angles, "push": pushes})


_GAMES: dict[str, type[Drift | Pole]] = {game.name: game for game in (Drift, Pole)}


def run(setup: Setup) -> Result:
    rows, summary = [], {}
    for name, method in list(product(_GAMES, _METHODS))[: 1 if setup.quick else None]:
        distance, players = _METHODS[method]
        work = partial(_recover, name, distance, 3 if setup.quick else _RUNS)
        found = np.array(setup.in_parallel(work, range(1 if setup.quick else players), f"{name}, by {method}"))
        space = _GAMES[name].agents["hand"].space
        for parameter, (holds, miss, width) in zip(space, found.transpose(1, 2, 0), strict=True):
            shares = {"median miss, % of range": 100 * np.median(miss), "median width": 100 * np.median(width)}
            rows.append({"game": name, "method": method, "parameter": parameter, "hold": holds.mean(), **shares})
        summary[f"{name}, by {method}: intervals that hold"] = f"{found[..., 0].sum():.0f} of {found[..., 0].size}"
    return Result(rows, summary)


def _recover(name: str, distance: str | None, runs: int, seed: int, index: int) -> list[tuple[bool, float, float]]:
    """For each parameter, whether its interval holds, and its miss and width as shares of its range."""
    game, rng = _GAMES[name](), stream(seed, "player", index)
    space = game.agents["hand"].space
    truth = {key: each.value(each.low + rng.uniform(0.1, 0.9) * (each.high - each.low)) for key, each in space.items()}
    played = bclone.simulate(domain=game, params=truth, runs=runs, seed=derive(seed, "runs", index))
    clone = bclone.fit(played, domain=game, settings=bclone.Settings(distance=distance), seed=seed, workers=1)
    found = []
    for key, each in space.items():
        (low, high), true, span = clone.intervals[key], float(truth[key]), each.high - each.low
        found.append((low <= true <= high, abs(float(clone.params[key]) - true) / span, (high - low) / span))
    return found
