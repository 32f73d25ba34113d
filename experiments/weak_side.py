"""Do two minutes on the measuring levels find a side that is 30% or 15% weaker, and leave even players alone?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.stance import scale_for
from bclone.core.seeds import stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.uneven_people import HUMAN, draw_person, families_for
from bclone.games.balance.directions import SIDES

_WEAKNESSES = {"30% weaker": 0.7, "15% weaker": 0.85, "even": 1.0, "even, far off centre": 1.0}
_PLAYERS_A_FAMILY, _HUMAN_PLAYERS = 16, 60
# On each axis apart, the scale misses the suggested one by a factor within these.
_SCALE_ERRORS = (0.85, 1.4)
# In shares of a full tilt: the whole range of the `human` model's bias.
_FAR_OFF = 0.2


def run(setup: Setup) -> Result:
    players = [
        (group, family, index)
        for group, family in families_for(setup.seed, setup.quick)
        for index in range(2 if setup.quick else _HUMAN_PLAYERS if family == HUMAN else _PLAYERS_A_FAMILY)
    ]
    rows = [row for player in setup.each(players, "measuring") for row in _measure(setup.seed, *player)]
    summary = {
        f"{name} (simulated)": _tally([row for row in rows if row[key] == name])
        for key in ("group", "family")
        for name in dict.fromkeys(row[key] for row in rows)
    }
    return Result(rows, summary)


def _measure(seed: int, group: str, family: str, index: int) -> list[dict[str, Any]]:
    person, side = draw_person(family, seed, index), list(SIDES)[index % len(SIDES)]
    drawn = person.body.reach_mm
    even = person.reaching({"left": drawn["right"], "back": drawn["forward"]})
    rows = []
    for kind, factor in _WEAKNESSES.items():
        rng = stream(seed, f"{kind} {family}", index)
        scale = np.array(scale_for(even.body.reach_mm)) * rng.uniform(*_SCALE_ERRORS, 2)
        conditions = Conditions(device="board", tilt_scale_mm=tuple(scale.tolist()), centre_mm=even.body.stance_mm)
        player = even.reaching({side: factor * even.body.reach_mm[side]})
        if kind == "even, far off centre":
            x, y = scale * rng.uniform(-_FAR_OFF, _FAR_OFF, 2)
            player = replace(player, body=replace(player.body, bias_mm=(x, y)))
        sides, seconds = player.measure(conditions, rng)
        about = {"group": group, "family": family, "simulated player": index, "kind": kind}
        found = {"named": " ".join(sides.weaker), "seconds": seconds}
        rows.append(about | {"weaker side": side if factor < 1 else ""} | found)
    return rows


def _tally(rows: Sequence[dict[str, Any]]) -> str:
    """A weaker side counts as found only if no other is named beside it."""
    counts = []
    for kind, factor in _WEAKNESSES.items():
        own = [row for row in rows if row["kind"] == kind]
        found = sum(row["named"] == row["weaker side"] for row in own)
        false = sum(row["named"] not in ("", row["weaker side"]) for row in own)
        counts.append(f"{kind}: {found} found, {false} false" if factor < 1 else f"{kind}: {false} false")
    seconds = np.median([row["seconds"] for row in rows])
    return f"of {len(rows) // len(_WEAKNESSES)}; {'; '.join(counts)}; median {seconds:.0f} s"
