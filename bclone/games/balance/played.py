"""The levels that a player played: their runs, beside what was predicted for them by clones that did not see them."""

import base64
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import PlayedLevel, Tally
from bclone.core.seeds import derive
from bclone.games.balance.heat import heat_of, losses_in
from bclone.games.balance.losses import Loss, losses_of
from bclone.games.balance.trials import joined, run_trials
from bclone.physics.balance.level import MAX_SIDE, Level
from bclone.physics.balance.recordings import level_of, won
from bclone.traces.trace import Floats, Trace

# These keep a profile small.
_MOST_LEVELS, _MOST_LOSSES, _HEAT_SIDE, _SHADES = 12, 16, 40, 15
_PLAYS = 160


class Play(NamedTuple):
    """Some runs on one level, as `plot_heat` draws them."""

    win_rate: float
    heat: Floats
    losses: list[Loss]


def played_levels(unseen: Sequence[tuple[Clone, Trace]], seed: int) -> list[PlayedLevel]:
    """The levels with the most runs. Each run comes with a clone that was fitted without it."""
    by_level: dict[Level, list[tuple[Clone, Trace]]] = defaultdict(list)
    for clone, run in unseen:
        # A model in Python would slow the fit, and at a ramp the outcome depends on a reach that no clone learns.
        if not (clone.in_python or level_of(run).has_ramps) and clone.domain.finished(run):
            by_level[level_of(run)].append((clone, run))
    kept = sorted(by_level, key=lambda level: -len(by_level[level]))[:_MOST_LEVELS]
    return [_played(level, pairs, seed) for level, pairs in by_level.items() if level in kept]


def packed_grid(level: Level) -> str:
    return _packed("/".join(level.rows).encode())


def level_in(played: PlayedLevel) -> Level:
    return Level(tuple(_unpacked(played.grid).decode().split("/")))


def play_in(tally: Tally, level: Level) -> Play:
    shades = np.frombuffer(_unpacked(tally.heat), np.uint8).reshape(_heat_shape(level))
    heat = shades.astype(float) ** 2
    words = map(str.split, tally.losses)
    losses = [Loss(int(column), int(row), how, float(share)) for column, row, how, share in words]
    if not all(0 <= each.share <= 1 for each in losses):
        raise ValueError("a share of the runs lies from 0 to 1")
    return Play(tally.win_rate, heat / max(heat.sum(), 1), losses)


def _played(level: Level, pairs: Sequence[tuple[Clone, Trace]], seed: int) -> PlayedLevel:
    runs, shares = [run for _, run in pairs], Counter(clone for clone, _ in pairs)
    trials = joined(
        [
            run_trials(clone, level, math.ceil(_PLAYS * count / len(runs)), derive(seed, "played", number))
            for number, (clone, count) in enumerate(shares.items())
        ]
    )
    real = Play(float(np.mean([won(run) for run in runs])), heat_of(runs, level), losses_in(runs, level))
    predicted = Play(float(trials.wins.mean()), trials.heat, losses_of(level, trials.outcomes, trials.ends))
    return PlayedLevel(
        grid=packed_grid(level), runs=len(runs), real=_tally(real, level), predicted=_tally(predicted, level)
    )


def _tally(play: Play, level: Level) -> Tally:
    from PIL import Image

    rows, columns = _heat_shape(level)
    coarse = np.asarray(Image.fromarray(play.heat.astype(np.float32)).resize((columns, rows), Image.Resampling.BOX))
    shades = (_SHADES * np.sqrt(coarse / coarse.max())).round().astype(np.uint8)
    losses = [f"{column} {row} {how} {share:.3f}" for column, row, how, share in play.losses[:_MOST_LOSSES]]
    return Tally(win_rate=round(play.win_rate, 4), heat=_packed(shades.tobytes()), losses=losses)


def _heat_shape(level: Level) -> tuple[int, ...]:
    return tuple(math.ceil(side * _HEAT_SIDE / max(level.grid.shape)) for side in level.grid.shape)


def _packed(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 9)).decode()


def _unpacked(text: str) -> bytes:
    try:
        return zlib.decompressobj().decompress(base64.b64decode(text), (MAX_SIDE + 1) ** 2)
    except zlib.error as error:
        raise ValueError(error) from None
