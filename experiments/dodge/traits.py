"""Do people's traits repeat between halves of their runs, and do the people form types?"""

from collections.abc import Mapping, Sequence
from typing import Any

import bclone
from bclone.experiments.dodge.domain import Dodge
from bclone.experiments.dodge.measures import STATISTICS
from bclone.experiments.dodge.scoring import correlation

_LEAST_FOR_TYPES = 6


def repeats(game: Dodge, runs: Mapping[str, Sequence[bclone.Trace]]) -> dict[str, float | None]:
    """For each trait, the correlation over people of its values in two halves that span the levels alike."""
    ordered = [sorted(own, key=lambda run: run.meta["level"]) for own in runs.values() if len(own) > 1]
    halves = [[bclone.style(own[first::2], domain=game).traits for first in (0, 1)] for own in ordered]
    found = {}
    for name in (each.name for each in STATISTICS):
        pairs = [(one[name].value, other[name].value) for one, other in halves]
        found[f"halves agree on {name}"] = correlation([(a, b) for a, b in pairs if a is not None and b is not None])
    return found


def types_among(clones: Mapping[str, bclone.Profile], seed: int) -> dict[str, Any]:
    if len(clones) < _LEAST_FOR_TYPES:
        return {}
    found = bclone.types(clones, seed=seed)
    return {"types": len(found.descriptions), "p of so clean a split": found.p_value, "types in words": found.text}
