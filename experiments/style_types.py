"""Does `types` recover three planted types of simulated players, and find none where there are none?"""

from dataclasses import replace
from itertools import combinations
from statistics import median
from typing import Any

import numpy as np

import bclone
from bclone.experiments.bench.players import DEVELOPMENT, KEPT_OUT, draw_player
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.quirks import QUIRKS, visit_of
from bclone.research.analysis.player_types import sort_into_types

_PLANTED = (("40% more pace",), ("a tremor", "pauses"), ("riding the walls",))
_PLAYERS, _GROUPS = 24, 10


def run(setup: Setup) -> Result:
    groups = {"development": DEVELOPMENT} | ({"kept out": KEPT_OUT} if setup.seed == 0 and not setup.quick else {})
    tasks = [
        (group, families[index % len(families)], index)
        for group, families in groups.items()
        for index in range(1 if setup.quick else _GROUPS)
    ]
    rows = [{"group": group} | _sort(setup.seed, *task) for group, *task in setup.each(tasks, "sorting")]
    summary = {}
    for group in groups:
        scores = [row["adjusted Rand index"] for row in rows if row["group"] == group]
        none = sum(row["types found among none"] == 1 for row in rows if row["group"] == group)
        summary[f"{group} (simulated)"] = (
            f"of {len(scores)} groups: median index {median(scores):.2f}, {sum(each >= 0.8 for each in scores)} at 0.8 "
            f"or more; no types found in {none} that have none"
        )
    return Result(rows, summary)


def _sort(seed: int, family: str, index: int) -> dict[str, Any]:
    """A family's kinds of body, noise and habit would be types themselves, so a group shares one of each."""
    model, plain, planted = draw_player(family, seed, index), {}, {}
    for place in range(_PLAYERS):
        drawn, name = draw_player(family, seed, 1000 * (index + 1) + place), f"{family} {index} {place}"
        player = replace(drawn, traits=drawn.traits._replace(body=model.traits.body, colour=model.traits.colour))
        player = QUIRKS["riding the walls"].given_to(player, 0)
        plain[name] = bclone.style(visit_of(player, 0, seed, name)).traits
        for quirk in _PLANTED[place % len(_PLANTED)]:
            player = QUIRKS[quirk].given_to(player, 1)
        planted[name] = bclone.style(visit_of(player, 0, seed, f"{name} planted")).traits
    found = list(sort_into_types(planted, True, seed).types.values())
    return {
        "family": family,
        "types found": len(set(found)),
        "adjusted Rand index": _adjusted_rand_index(found),
        "types found among none": len(sort_into_types(plain, True, seed).descriptions),
    }


def _adjusted_rand_index(found: list[str]) -> float:
    """Hubert and Arabie's (1985), from the pairs of players that each sorting puts together."""
    pairs = list(combinations(range(len(found)), 2))
    ours, true = np.array([(found[a] == found[b], (a - b) % len(_PLANTED) == 0) for a, b in pairs]).T
    by_chance = ours.sum() * true.sum() / len(pairs)
    return float(((ours & true).sum() - by_chance) / ((ours.sum() + true.sum()) / 2 - by_chance))
