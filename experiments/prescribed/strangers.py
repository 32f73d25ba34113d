"""Do players built unlike the models make a prescribed level's leans, and win it as often as was asked?

The families that were kept out of development join only at seed 0.
"""

from functools import partial
from statistics import fmean, median
from typing import Any

import numpy as np
import scipy

import bclone
from bclone.core.seeds import derive, stream
from bclone.experiments.bench.players import DEVELOPMENT, KEPT_OUT, SimulatedPlayer, draw_any_ability
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.probing import probed
from bclone.games.balance.repetitions import Movement, count_repetitions, leans_towards
from bclone.physics.balance.level import RAMPS
from bclone.physics.balance.recordings import won

_KEPT_OUT_A_FAMILY, _TARGET, _NEAR = 5, 0.7, 0.15
_RUNS, _RECORDED_RUNS = 200, 30
#: Of a coached session, and how many of the last are judged.
_SESSION_RUNS, _JUDGED = 8, 4
_WAYS = ("designed", "designed with no clone", "coached")
_SMOOTHING_SECONDS = 0.5


def run(setup: Setup) -> Result:
    players = [(family, 0) for family in DEVELOPMENT[::2]]
    players += [(family, index) for index in range(_KEPT_OUT_A_FAMILY) for family in KEPT_OUT if setup.seed == 0]
    rows = setup.in_parallel(partial(_prescribe, quick=setup.quick), players[:1] if setup.quick else players, "playing")
    summary = {}
    for group, families in {"kept out": KEPT_OUT, "development": DEVELOPMENT}.items():
        if own := [row for row in rows if row["family"] in families]:
            for key in ("held all", "held all unbroken"):
                counts = (sum(row[each] for row in own) for each in (key, "won runs"))
                summary[f"{group}: won runs that {key}"] = "{} of {}".format(*counts)
            for way in _WAYS:
                misses = [abs(row[way] - _TARGET) for row in own]
                near = f"{sum(miss <= _NEAR + 1e-9 for miss in misses)} of {len(own)}"
                summary[f"{group}: {way}"] = f"{near} within 15 points; median miss {100 * median(misses):.1f}"
    return Result(rows, summary)


def _prescribe(seed: int, who: tuple[str, int], quick: bool) -> dict[str, Any]:
    player, own_seed = draw_any_ability(who[0], seed, who[1]), derive(seed, *who)
    settings = bclone.Settings(budget=150 if quick else None)
    clone = bclone.fit(probed(player, own_seed, quick), settings=settings, seed=seed, workers=1)
    return {"family": who[0], **measured(player, clone, own_seed, quick)}


def measured(player: SimulatedPlayer, clone: bclone.Profile, seed: int, quick: bool) -> dict[str, Any]:
    """The bench's players reach a full tilt, and are prescribed 30 to 70% of it."""
    rng = stream(seed, "prescription")
    movement = Movement(str(rng.choice(list(RAMPS))), round(rng.uniform(0.3, 0.7), 2), int(rng.integers(1, 6)))
    repeats = int(rng.integers(2, 5))
    asked: dict[str, Any] = {"train": movement.direction, "lean": movement.lean, "hold": movement.hold}
    asked |= {"repeats": repeats, "reach": 1.0, "win_rate": _TARGET, "seed": seed}
    level, unfitted = (bclone.design(agent, count=1, workers=1, **asked)[0].level for agent in (clone, "human"))
    wins = [
        run
        for number in range(_RECORDED_RUNS)
        for run in player.visit([level], derive(seed, "run", number))
        if won(run)
    ]
    session: list[bclone.Trace] = []
    rates = []
    for number in range(1 if quick else _SESSION_RUNS):
        coached = bclone.coach(clone, session, **asked).level
        session += player.visit([coached], derive(seed, "session", number))
        rates += [player.win_rate(coached, _RUNS // _JUDGED, seed)] * (quick or number >= _SESSION_RUNS - _JUDGED)
    return {
        **movement._asdict(),
        "repeats": repeats,
        **dict(
            zip(_WAYS, (*(player.win_rate(each, _RUNS, seed) for each in (level, unfitted)), fmean(rates)), strict=True)
        ),
        "won runs": len(wins),
        "held all": sum(count_repetitions(run, movement) >= repeats for run in wins),
        "held all unbroken": sum(_unbroken(run, movement) >= repeats for run in wins),
    }


def _unbroken(run: bclone.Trace, movement: Movement) -> int:
    """A stricter count: the mean lean over half a second never dips under the prescribed one during the hold."""
    step = 0.02
    even = np.interp(np.arange(0, run.seconds, step), run.t, leans_towards(run, movement.direction))
    stretches, _ = scipy.ndimage.label(
        scipy.ndimage.uniform_filter1d(even, round(_SMOOTHING_SECONDS / step)) >= movement.lean
    )
    return int((np.bincount(stretches)[1:] * step >= movement.hold).sum())
