"""Do traits repeat between visits, name the one thing that changed, and tell simulated players apart?"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

import bclone
from bclone.core.style.differences import differences
from bclone.experiments.bench.players import STYLE_DEVELOPMENT, STYLE_KEPT_OUT, draw_player
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.quirks import QUIRKS, visit_of, with_some_quirks
from bclone.experiments.repeatability import Traits, intraclass_correlations, nearest

_PLAYERS = 30


def run(setup: Setup) -> Result:
    # The kept-out families play only in the final measurement, which is at seed 0.
    groups = {"development": STYLE_DEVELOPMENT} | (
        {"kept out": STYLE_KEPT_OUT} if setup.seed == 0 and not setup.quick else {}
    )
    rows: list[dict[str, Any]] = []
    summary: dict[str, str] = {}
    for group, families in groups.items():
        players = [(families[index % len(families)], index) for index in range(3 if setup.quick else _PLAYERS)]
        seen = [_watch(setup.seed, *player) for player in setup.each(players, f"watching {group} players")]
        rows += _correlations(group, seen)
        summary |= {f"{group} (simulated): {key}": f"{count} of {len(seen)}" for key, count in _counts(seen).items()}
    return Result(rows, summary)


def _watch(seed: int, family: str, index: int) -> dict[str, bclone.Style]:
    """One player's style at each of many visits. Those named `other` are on levels that the first did not have."""
    plain, quirky = draw_player(family, seed, index), with_some_quirks(family, seed, index)
    visits = {
        "plain": (plain, 0),
        "plain, same": (plain, 0),
        "plain, other": (plain, 1),
        "quirky": (quirky, 0),
        "quirky, other": (quirky, 1),
    }
    for name, quirk in QUIRKS.items():
        visits |= {f"{name}, same": (quirk.given_to(plain, 1), 0), f"{name}, other": (quirk.given_to(plain, 1), 1)}
        if (without := quirk.given_to(plain, 0)) != plain:
            visits[f"{name}, before"] = (without, 0)
    return {
        name: bclone.style(visit_of(player, levels, seed, f"{family} {index} {name}"))
        for name, (player, levels) in visits.items()
    }


def _correlations(group: str, seen: Sequence[Mapping[str, bclone.Style]]) -> list[dict[str, Any]]:
    plain, quirky = (
        intraclass_correlations(_traits(seen, kind), _traits(seen, f"{kind}, other")) for kind in ("plain", "quirky")
    )
    return [
        {"group": group, "trait": name, "stated": trait.repeats, "with quirks": quirky[name], "without": plain[name]}
        for name, trait in seen[0]["plain"].traits.items()
    ]


def _counts(seen: Sequence[Mapping[str, bclone.Style]]) -> dict[str, int]:
    counts = {}
    for levels in ("same", "other"):
        for name, quirk in QUIRKS.items():
            pairs = [(each[f"{name}, {levels}"], each.get(f"{name}, before", each["plain"])) for each in seen]
            named = [differences(after.traits, before.traits).get(quirk.trait) for after, before in pairs]
            counts[f"{name} is named, {levels} levels"] = named.count("higher")
        unchanged = [differences(each[f"plain, {levels}"].traits, each["plain"].traits) for each in seen]
        counts[f"anything is named for the unchanged, {levels} levels"] = sum(map(bool, unchanged))
    for kind in ("plain", "quirky"):
        matched = nearest(_traits(seen, f"{kind}, other"), _traits(seen, kind))
        counts[f"the nearest first visit is their own, {kind}"] = int((matched == np.arange(len(seen))).sum())
        counts[f"has three sentences or more, {kind}"] = sum(len(each[kind].portrait) >= 3 for each in seen)
    return counts


def _traits(seen: Sequence[Mapping[str, bclone.Style]], visit: str) -> list[Traits]:
    return [each[visit].traits for each in seen]
