"""Bench players with one thing changed, and two visits on different levels, for the studies of style."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from bclone.core.seeds import derive, stream
from bclone.experiments.bench.players import SimulatedPlayer, draw_player
from bclone.experiments.bench.ways import ALONG_WALLS, SMOOTH
from bclone.traces.trace import Trace

#: No level is in both.
VISITS = (
    ("maze-2", "maze-3", "maze-5", "maze-7", "maze-9", "maze-2"),
    ("maze-1", "maze-4", "maze-6", "maze-8", "maze-10", "maze-4"),
)


class Quirk(NamedTuple):
    #: The trait that it should raise.
    trait: str
    #: Takes a player and how much of the quirk they get, where 1 is the usual amount.
    given_to: Callable[[SimulatedPlayer, float], SimulatedPlayer]


def _adding(name: str, amount: float, share: float = 0.0) -> Callable[[SimulatedPlayer, float], SimulatedPlayer]:
    def add(player: SimulatedPlayer, size: float) -> SimulatedPlayer:
        value = getattr(player.traits, name)
        return replace(player, traits=player.traits._replace(**{name: value + size * (amount + share * value)}))

    return add


QUIRKS = {
    "40% more pace": Quirk("pace", _adding("pace", 0.0, 0.4)),
    "a tremor": Quirk("tremor", _adding("tremor", 0.1)),
    "pauses": Quirk("pauses", _adding("pausing", 0.2)),
    "0.15 s more delay": Quirk("response_lag", _adding("delay", 0.15)),
    "riding the walls": Quirk("wall_use", lambda player, size: replace(player, habit=ALONG_WALLS if size else SMOOTH)),
    "overshoot to the left": Quirk("overshoot_left", _adding("overshoot", 1.0)),
}


def with_some_quirks(family: str, seed: int, index: int) -> SimulatedPlayer:
    """A player who has each quirk with a chance of one in three."""
    player, rng = draw_player(family, seed, index), stream(seed, f"quirks of {family}", index)
    for quirk in QUIRKS.values():
        size = rng.uniform(0.5, 1.25)
        if rng.random() < 1 / 3:
            player = quirk.given_to(player, size)
    return player


def visit_of(player: SimulatedPlayer, levels: int, seed: int, name: str) -> list[Trace]:
    return player.visit(VISITS[levels], derive(seed, name, levels))
