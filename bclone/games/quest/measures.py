"""What an episode comes to."""

from functools import lru_cache

import numpy as np

from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.goals import LEAVES
from bclone.physics.quest.maps import ITEMS, MOST_ENTITIES
from bclone.physics.quest.world import HEALTH
from bclone.traces.trace import Floats

_UNTOUCHED = 1.5
_USUAL_TURNS = 200


@lru_cache(1024)
def summary(episode: Episode) -> Floats:
    """Of a finished game: one free-running vector, shape (1, features). Each of its four blocks weighs about alike."""
    level, turns = episode.level, max(len(episode.inputs), 1)
    times, counts, regions = np.zeros(MOST_ENTITIES), np.zeros((4, len(LEAVES))), np.zeros((3, 4))
    times[: len(level.entities)] = _UNTOUCHED
    for leaf in reversed(episode.leaves):
        times[leaf.goal.entity] = (leaf.last + 1) / turns
        counts[4 * leaf.last // turns, list(LEAVES).index(leaf.goal.type)] += 1
    y, x = np.divmod([state.hero.cell for state in episode.states], level.width)
    np.add.at(regions, (3 * y // level.height, 4 * x // level.width), 1 / len(episode.states))
    whole = np.array([turns / _USUAL_TURNS, 1 - episode.state.hero.health / HEALTH, episode.outcome == "won"])
    blocks = (
        times / np.sqrt(len(level.entities)),
        counts.ravel() / np.sqrt(counts.size),
        regions.ravel(),
        whole / np.sqrt(3),
    )
    return np.concatenate(blocks)[None]


def tally(episode: Episode) -> dict[str, list[str]]:
    """For a preview: what it picked up and fought, and where it was lost."""
    level = episode.level

    def name(index: int) -> str:
        entity = level.entities[index]
        return f"{entity.colour} {entity.kind}".strip() + " at {},{}".format(*level.place(entity.cell))

    found = {
        label: list(dict.fromkeys(name(leaf.goal.entity) for leaf in episode.leaves if leaf.goal.type == kind))
        for label, kind in (("picks up", "PICK_UP"), ("defeats", "DEFEAT"))
    }
    place = "at {},{}".format(*level.place(episode.state.hero.cell))
    return found | (
        {}
        if episode.outcome in ("won", "stopped")
        else {{"died": "dies", "gave up": "gives up"}.get(episode.outcome, "runs out of turns"): [place]}
    )


def style_of(episode: Episode) -> Floats:
    """The share of each kind of entity that it dealt with. Unlike the summary, it means the same on every map."""
    dealt, entities = {leaf.goal.entity for leaf in episode.leaves}, episode.level.entities
    groups = [
        [index for index, entity in enumerate(entities) if entity.kind == kind] for kind in (*ITEMS, "door", "monster")
    ]
    return np.array([len(dealt.intersection(group)) / max(len(group), 1) for group in groups])
