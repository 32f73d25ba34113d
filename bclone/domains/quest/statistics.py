"""What a watcher would notice about an episode."""

import numpy as np

from bclone.controllers.quest.episode import Episode
from bclone.domains.statistic import Statistic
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
        ]
    )
