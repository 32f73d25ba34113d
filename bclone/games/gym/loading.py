"""Reading episodes for a game that is given by its name."""

from typing import Any

from bclone.core.contract.domain import Domain
from bclone.core.contract.registry import get_domain
from bclone.core.recordings.labels import Names
from bclone.games.gym.domain import GymDomain
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace


def load_episodes(
    source: Any, domain: str | Domain, *, observations: Names = None, conditions: Names = None, by: Names = None
) -> list[Trace]:
    """Episodes of a Gymnasium game. Each trace's `meta` has its `player`, other labels, conditions and `outcome`.

    Args:
        source: A tidy table as a file or a DataFrame, a folder of tables, a Minari data set or its folder, or
            `minari:ID`.
        domain: A Gymnasium id, such as `CartPole-v1`, or a `GymDomain`.
        observations: The table's columns that hold the observation, in the game's order.
        conditions: The columns that are keyword arguments of the environment. By default they are found by name.
        by: Further columns to keep as labels. The first names the player, if no other column does.
    """
    if not isinstance(game := get_domain(domain), GymDomain):
        raise InputError(f"'{game.name}' is no Gymnasium game. Its recordings need no domain to be read.")
    return game.load_recordings(source, observations, conditions, by)
