"""Over five visits of measuring play alone, are steady players left alone, and is a 30% gain on one side found?"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.stance import scale_for
from bclone.clinic.records.visit import Visit, VisitRecord
from bclone.clinic.reports.changes import progress_of
from bclone.core.seeds import stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.uneven_people import HUMAN, Person, draw_person, families_for
from bclone.games.balance.directions import SIDES

_GAIN = 1.3
_EARLIER_VISITS = 4
_PLAYERS_A_FAMILY, _HUMAN_PLAYERS = 10, 40


def run(setup: Setup) -> Result:
    players = [
        (group, family, index)
        for group, family in families_for(setup.seed, setup.quick)
        for index in range(1 if setup.quick else _HUMAN_PLAYERS if family == HUMAN else _PLAYERS_A_FAMILY)
    ]
    rows = [_follow(setup.seed, *player) for player in setup.each(players, "following players")]
    summary = {
        f"{name} (simulated)": _tally([row for row in rows if row[key] == name])
        for key in ("group", "family")
        for name in dict.fromkeys(row[key] for row in rows)
    }
    return Result(rows, summary)


def _follow(seed: int, group: str, family: str, index: int) -> dict[str, Any]:
    person, side = draw_person(family, seed, index), list(SIDES)[index % len(SIDES)]
    reach, days = person.body.reach_mm, f"days of {family} {index}"
    scale = scale_for(reach)
    visits = [_visit(person, scale, stream(seed, days, day)) for day in range(_EARLIER_VISITS)]
    row: dict[str, Any] = {"group": group, "family": family, "simulated player": index, "side": side}
    row["the weaker side"] = any(reach[each] > reach[side] for each in SIDES if SIDES[each][0] == SIDES[side][0])
    for day, (ending, gain) in enumerate((("steady", 1.0), ("gain", _GAIN)), _EARLIER_VISITS):
        last = _visit(person.reaching({side: gain * reach[side]}), scale, stream(seed, days, day))
        row[ending] = ", ".join(f"{each.measure.key} {each.finding}" for each in progress_of([*visits, last]).changes)
    return row


def _visit(person: Person, scale: tuple[float, float], rng: np.random.Generator) -> Visit:
    today = person.on_a_day(rng)
    conditions = Conditions(device="board", tilt_scale_mm=scale, centre_mm=today.body.stance_mm)
    return Visit(VisitRecord(conditions=conditions), None, sides=today.measure(conditions, rng)[0])


def _tally(rows: Sequence[dict[str, Any]]) -> str:
    found = [row for row in rows if f"held_{row['side']} higher" in row["gain"].split(", ")]
    weaker, weaker_found = (sum(row["the weaker side"] for row in each) for each in (rows, found))
    return (
        f"of {len(rows)}: gain found {len(found)} (on the weaker side {weaker_found} of {weaker}), "
        f"steady but called changed {sum(bool(row['steady']) for row in rows)}"
    )
