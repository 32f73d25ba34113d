"""From preferences to probabilities. Options fall into three buckets, and a random draw picks a bucket."""

import math

from bclone.controllers.playground.learning import ANY_CONTEXT, Minds
from bclone.physics.compiler.compiled import inlined, outlined
from bclone.physics.playground.plans import without_suffix

#: A sorting holds two bits for each of three options: its bucket, or 0 if it is not on offer.
DESIRABLE, MIDDLING, UNDESIRABLE = 1, 2, 3
SORTINGS = 64


@inlined
def sorting_of(minds: Minds, child: int, node: int, offer: int) -> int:
    """In the context that she was last situated in."""
    traits = minds.traits[child]
    if not traits.adaptation:
        return sort_options((0.0, 0.0, 0.0), offer, 1.0)
    return sort_options(preferences_of(minds, child, node, offer), offer, traits.bucket_width)


@inlined
def preferences_of(minds: Minds, child: int, node: int, offer: int) -> tuple[float, float, float]:
    traits, shelf = minds.traits[child], minds.state[child].shelf
    for option in range(3 if traits.back_off else 0):
        if offer >> option & 1 and minds.markers[child, shelf, node, option].uses < traits.back_off:
            shelf = ANY_CONTEXT
    place, markers = without_suffix(node) if shelf == ANY_CONTEXT else node, minds.markers
    first, second, third = (
        markers[child, shelf, place, 0],
        markers[child, shelf, place, 1],
        markers[child, shelf, place, 2],
    )
    return first.preference, second.preference, third.preference


@inlined
def spread_of(preferences: tuple[float, float, float], offer: int) -> tuple[float, float]:
    """The mean and the population's deviation. With the sample's, two options could never leave the middle."""
    count = total = squares = 0.0
    for option in range(3):
        count, total = count + (offer >> option & 1), total + (offer >> option & 1) * preferences[option]
    mean = total / count
    for option in range(3):
        squares += (offer >> option & 1) * (preferences[option] - mean) ** 2
    return mean, math.sqrt(squares / count)


@inlined
def sort_options(preferences: tuple[float, float, float], offer: int, width: float) -> int:
    (mean, deviation), sorting = spread_of(preferences, offer), 0
    # Rounding must not tell equal options apart.
    margin = width * deviation + 1e-12
    for option in range(3):
        bucket = MIDDLING - int(preferences[option] > mean + margin) + int(preferences[option] < mean - margin)
        sorting |= (offer >> option & 1) * bucket << 2 * option
    return sorting


@inlined
def bucket_of(sorting: int, option: int) -> int:
    return sorting >> 2 * option & 3


@outlined
def probability_of(sorting: int, option: int, tau: float) -> float:
    """An empty bucket's probability goes to the best one that holds something."""
    own, best, alike, probability = bucket_of(sorting, option), UNDESIRABLE, 0, 0.0
    filled = 0
    for other in range(3):
        bucket = bucket_of(sorting, other)
        filled, alike = filled | 1 << bucket, alike + int(bucket == own)
        best = min(best, bucket) if bucket else best
    for bucket, share in ((DESIRABLE, 1 - tau), (MIDDLING, 0.75 * tau), (UNDESIRABLE, 0.25 * tau)):
        probability += share * (own == (bucket if filled >> bucket & 1 else best))
    return probability / alike


@outlined
def choose(minds: Minds, child: int, node: int, offer: int, draw: float) -> int:
    sorting, chosen = sorting_of(minds, child, node, offer), 0
    for option in range(3):
        if offer >> option & 1 and draw >= 0:
            chosen, draw = option, draw - probability_of(sorting, option, minds.traits[child].tau)
    return chosen
