"""What a watcher would notice about an episode."""

from itertools import chain

import numpy as np

from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.goals import Goal
from bclone.controllers.quest.scripted import Option
from bclone.core.contract.statistic import Statistic
from bclone.games.quest.forecasts import choices
from bclone.physics.quest.world import HEALTH
from bclone.traces.trace import Floats

STATISTICS = (
    Statistic("wins", "Games won", "share", "wins less often", "wins more often", 0.15, 0.05),
    Statistic("turns", "Length of a game", "turns", "finishes sooner", "takes longer", 3, 0.15),
    Statistic("wounds", "Health lost", "share", "is hurt less", "is hurt more", 0.08, 0.1),
    Statistic("keys", "Keys picked up", "share", "picks up fewer keys", "picks up more keys", 0.12, 0.05),
    Statistic("weapons", "Weapons picked up", "share", "picks up fewer weapons", "picks up more weapons", 0.12, 0.05),
    Statistic("armour", "Armour picked up", "share", "picks up less armour", "picks up more armour", 0.12, 0.05),
    Statistic("doors", "Doors opened", "share", "opens fewer doors", "opens more doors", 0.12, 0.05),
    Statistic("monsters", "Monsters defeated", "share", "fights less", "fights more", 0.12, 0.05),
    Statistic("backtracking", "Steps onto old ground", "share", "doubles back less", "doubles back more", 0.05, 0.1),
    Statistic(
        "nearest",
        "Choices of the nearest goal",
        "share",
        "takes the nearest less",
        "takes the nearest more",
        0.08,
        0.05,
    ),
    Statistic(
        "gear_first", "Gear taken when in reach", "share", "goes for gear later", "goes for gear sooner", 0.12, 0.05
    ),
    Statistic("fights_first", "Fights taken when in reach", "share", "fights later", "fights sooner", 0.12, 0.05),
    Statistic("exit_first", "Exit taken when in reach", "share", "leaves later", "leaves sooner", 0.12, 0.05),
    Statistic("whims", "Choices against habit", "share", "is less erratic", "is more erratic", 0.015, 0.5),
)

_KINDS = ("key", "weapon", "armour", "door", "monster")


def measure(episode: Episode) -> Floats:
    """In the order of `STATISTICS`."""
    entities, dealt = episode.level.entities, {leaf.goal.entity for leaf in episode.leaves}
    groups = ([index in dealt for index, entity in enumerate(entities) if entity.kind == kind] for kind in _KINDS)
    cells = [state.hero.cell for state in episode.states]
    steps = np.count_nonzero(np.diff(cells))
    return np.array(
        [
            np.nan if episode.outcome == "stopped" else episode.outcome == "won",
            len(episode.inputs),
            1 - episode.state.hero.health / HEALTH,
            *(np.mean(group) if group else np.nan for group in groups),
            1 - (len(set(cells)) - 1) / steps if steps else np.nan,
            *_order(choices(episode)),
        ]
    )


def _order(made: list[tuple[list[Option], Goal]]) -> list[float]:
    """Two players may deal with the same things in the end, and differ only in what they go for first."""
    taken = [(found, next(each for each in found if each.first == goal)) for found, goal in made]
    groups = [[own.distance == min(each.distance for each in found) for found, own in taken]]
    for kinds in (("weapons", "armour"), ("monsters",), ("exit",)):
        groups.append([own.appetite in kinds for found, own in taken if any(each.appetite in kinds for each in found)])
    return [float(np.mean(group)) if group else np.nan for group in (*groups, _whims(taken))]


def _whims(taken: list[tuple[list[Option], Option]]) -> list[bool]:
    """For each choice, whether it walks past a like thing, or reverses another choice between the same two kinds."""
    # What the way to the exit needs says nothing about taste.
    passed = [
        [(own.appetite, each.appetite, own.distance - each.distance) for each in found if not each.needed]
        for found, own in taken
        if not own.needed
    ]
    furthest: dict[tuple[str, str], float] = {}
    for liked, other, extra in chain.from_iterable(passed):
        furthest[liked, other] = max(extra, furthest.get((liked, other), -np.inf))
    return [
        any(extra + (0 if liked == other else furthest.get((other, liked), -np.inf)) > 0 for liked, other, extra in own)
        for own in passed
    ]
