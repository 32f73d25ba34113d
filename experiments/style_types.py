"""Does `types` recover three planted types of simulated players, and find none where there are none?"""

from dataclasses import replace
from functools import reduce
from itertools import combinations
from statistics import median
from typing import Any

import numpy as np

import bclone
from bclone.core.seeds import stream
from bclone.core.style.sorting import sort_into_types
from bclone.experiments.bench.players import STYLE_DEVELOPMENT, STYLE_KEPT_OUT, draw_player
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.quirks import QUIRKS, visit_of
from bclone.experiments.repeatability import Traits

#: Each type's quirks and, where the types are distinct, its pace. Where they overlap, each player keeps their own.
_PLANTED = ((("40% more pace",), 2.6), (("a tremor", "pauses"), 1.85), (("riding the walls",), 1.5))
_PLAYERS, _GROUPS = 24, 10


def run(setup: Setup) -> Result:
    groups = {"development": STYLE_DEVELOPMENT} | (
        {"kept out": STYLE_KEPT_OUT} if setup.seed == 0 and not setup.quick else {}
    )
    tasks = [
        (group, families[index % len(families)], index)
        for group, families in groups.items()
        for index in range(1 if setup.quick else _GROUPS)
    ]
    rows: list[dict[str, Any]] = [
        {"group": group} | _sort(setup.seed, family, index) for group, family, index in setup.each(tasks, "sorting")
    ]
    summary = {}
    for group in groups:
        own = [row for row in rows if row["group"] == group]
        for kind in ("distinct", "overlapping"):
            scores = [row[f"index, {kind}"] for row in own]
            good = sum(each >= 0.8 for each in scores)
            summary[f"{group} (simulated), {kind} types"] = (
                f"median {median(scores):.2f}; 0.8 or more in {good} of {len(own)}"
            )
        none = sum(row["types found among none"] == 1 for row in own)
        summary[f"{group} (simulated), no types"] = f"none found in {none} of {len(own)}"
    return Result(rows, summary)


def _sort(seed: int, family: str, index: int) -> dict[str, Any]:
    """A family's kinds of body, noise and habit would be types themselves, so a group shares one of each."""
    model = draw_player(family, seed, index)
    groups: dict[str, dict[str, Traits]] = {"none": {}, "overlapping": {}, "distinct": {}}
    for place in range(_PLAYERS):
        drawn, name = draw_player(family, seed, 1000 * (index + 1) + place), f"{family} {index} {place}"
        alike = drawn.traits._replace(body=model.traits.body, colour=model.traits.colour)
        plain = QUIRKS["riding the walls"].given_to(replace(drawn, traits=alike), 0)
        quirks, pace = _PLANTED[place % len(_PLANTED)]
        planted = reduce(lambda player, quirk: QUIRKS[quirk].given_to(player, 1), quirks, plain)
        own_pace = pace * stream(seed, name).uniform(0.9, 1.1)
        distinct = replace(planted, traits=planted.traits._replace(pace=own_pace))
        for kind, player in zip(groups, (plain, planted, distinct), strict=True):
            groups[kind][name] = bclone.style(visit_of(player, 0, seed, f"{name} {kind}")).traits
    found = {kind: list(sort_into_types(players, True, seed).types.values()) for kind, players in groups.items()}
    return {
        "family": family,
        **{f"index, {kind}": _adjusted_rand_index(found[kind]) for kind in ("distinct", "overlapping")},
        "types found among none": len(set(found["none"])),
    }


def _adjusted_rand_index(found: list[str]) -> float:
    """Hubert and Arabie's (1985), from the pairs of players that each sorting puts together."""
    pairs = list(combinations(range(len(found)), 2))
    ours, true = np.array([(found[a] == found[b], (a - b) % len(_PLANTED) == 0) for a, b in pairs]).T
    by_chance = ours.sum() * true.sum() / len(pairs)
    return float(((ours & true).sum() - by_chance) / ((ours.sum() + true.sum()) / 2 - by_chance))
