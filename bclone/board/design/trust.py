"""How far to trust an audience: its real runs on the levels that were played, beside what was predicted for them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import numpy as np

from bclone.board.design.lineup import Entrant
from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import PlayedLevel
from bclone.core.play.doubt import interval_around
from bclone.games.balance.losses import Loss
from bclone.games.balance.played import Play, level_in, play_in
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import BUILT_IN, load_level
from bclone.traces.errors import InputError

UNNAMED = "unnamed"
WHAT_WAS_LEFT_OUT = (
    "Each run was predicted by a clone that was fitted again without it, on the other half of that player's runs. "
    "Only runs were left out, not whole levels, and the game's physics come from all of them. "
    "So a new level may be missed by more."
)


@dataclass(frozen=True)
class Played:
    """All the players' runs on one level. `real` and `predicted` each have `win_rate`, `heat` and `losses`."""

    name: str
    level: Level = field(repr=False)
    players: int
    runs: int
    real: Play = field(repr=False, compare=False)
    predicted: Play = field(repr=False, compare=False)

    @property
    def real_interval(self) -> tuple[float, float]:
        """90%, from the luck of the real runs."""
        return interval_around(self.real.win_rate, 0.5 / math.sqrt(self.runs))

    def summary(self) -> dict[str, Any]:
        rates = {"real_win_rate": self.real.win_rate, "predicted_win_rate": self.predicted.win_rate}
        return {"level": self.name, "players": self.players, "runs": self.runs, **rates}


def played_by(clones: Sequence[Clone], asked: Sequence[Entrant]) -> list[Played]:
    """Hardest first. A profile keeps no level's name, so one is named only if it was asked about or is built in."""
    names = {load_level(name).rows: name for name in BUILT_IN} | {each.level.rows: each.name for each in asked[::-1]}
    by_grid: dict[Level, list[tuple[Clone, int, Play, Play]]] = defaultdict(list)
    for clone in clones:
        for each in clone.profile.played if clone.profile else ():
            level, real, predicted = _opened(clone, each)
            by_grid[level].append((clone, each.runs, real, predicted))
    played, numbers = sorted(_pooled_levels(by_grid, names), key=lambda each: each.real.win_rate), count(1)
    return [each if each.name else replace(each, name=f"{UNNAMED} {next(numbers)}") for each in played]


def trust_in_words(played: Sequence[Played]) -> str:
    misses = [100 * abs(each.real.win_rate - each.predicted.win_rate) for each in played]
    # The mean size of a normal error is its standard deviation times the root of 2 / π.
    rates = [(each.predicted.win_rate, each.runs) for each in played]
    luck = 100 * np.mean([math.sqrt(2 / math.pi * rate * (1 - rate) / runs) for rate, runs in rates])
    if len(played) == 1:
        found = (
            f"On the one level that was played, the predicted win rate misses the real one by {misses[0]:.1f} points"
        )
    else:
        found = (
            f"On the {len(played)} levels that were played, the predicted win rate misses the real one by "
            f"{np.mean(misses):.1f} points on average, and by {max(misses):.1f} at most"
        )
    return f"{found}. The luck of so many real runs would alone give an average miss of about {luck:.1f}."


def _opened(clone: Clone, played: PlayedLevel) -> tuple[Level, Play, Play]:
    try:
        level = level_in(played)
        return level, play_in(played.real, level), play_in(played.predicted, level)
    except ValueError:
        raise InputError(
            f"the profile of {clone.name} is damaged under 'played'. Delete that key, or fit again."
        ) from None


def _pooled_levels(
    by_grid: dict[Level, list[tuple[Clone, int, Play, Play]]], names: dict[tuple[str, ...], str]
) -> Iterator[Played]:
    for level, own in by_grid.items():
        players, runs, real, predicted = zip(*own, strict=True)
        name = names.get(level.rows, "")
        yield Played(name, level, len(set(players)), sum(runs), _pooled(real, runs), _pooled(predicted, runs))


def _pooled(plays: Sequence[Play], runs: Sequence[int]) -> Play:
    """Each player counts by their real runs, in the prediction too."""
    weights = (np.array(runs) / sum(runs)).tolist()
    shares: dict[tuple[int, int, str], float] = defaultdict(float)
    for play, weight in zip(plays, weights, strict=True):
        for column, row, how, share in play.losses:
            shares[column, row, how] += weight * share
    return Play(
        float(np.average([each.win_rate for each in plays], weights=weights)),
        np.average([each.heat for each in plays], axis=0, weights=weights),
        sorted((Loss(*place, share) for place, share in shares.items()), key=lambda loss: -loss.share),
    )
