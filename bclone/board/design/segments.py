"""The types of player in an audience, and how some of its players would do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bclone.board.design.audience import AudiencePreview
from bclone.core.clones.clone import Clone
from bclone.core.play.previewer import median_length
from bclone.core.style.sorting import LEAST_PLAYERS, sort_into_types
from bclone.traces.errors import InputError


class Segment(NamedTuple):
    players: list[str]
    description: str


class Standing(NamedTuple):
    win_rate: float
    win_interval: tuple[float, float]
    median_seconds: float
    shut_out: list[str]


def segments_of(clones: Sequence[Clone], seed: int) -> tuple[dict[str, Segment], str]:
    """The types, as `types` finds them, and a sentence that says how many there are or why there are none."""
    traits = {clone.name: clone.profile.traits if clone.profile else {} for clone in clones}
    if len(clones) < LEAST_PLAYERS:
        return {}, f"The players are not sorted into types, which takes {LEAST_PLAYERS} or more."
    if len({tuple(trait.value for trait in own.values()) for own in traits.values()}) < len(clones):
        return {}, "The players are not sorted into types, because some have no traits of their own."
    try:
        found = sort_into_types(traits, all(clone.simulated for clone in clones), seed)
    except InputError:
        return {}, "The players are not sorted into types, because no trait is known for all of them."
    if len(found.descriptions) == 1:
        return {}, found.text
    segments = {
        label: Segment([player for player, own in found.types.items() if own == label], description)
        for label, description in found.descriptions.items()
    }
    return segments, f"By how they play, the players form {len(segments)} types."


def standing_of(found: AudiencePreview, players: Sequence[str]) -> Standing:
    """Their intervals are averaged as those of a whole audience are."""
    places = [place for place, member in enumerate(found.members) if member.player in players]
    members = [found.members[place] for place in places]
    low, high = np.mean([each.win_interval for each in members], axis=0).tolist()
    return Standing(
        float(np.mean([each.win_rate for each in members])),
        (low, high),
        median_length([found.results[place] for place in places]),
        [each.player for each in members if each.shut_out],
    )
