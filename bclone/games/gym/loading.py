"""Reading episodes for a game that is given by its name."""

from collections.abc import Sequence
from typing import Any

from bclone.core.contract.domain import Domain
from bclone.core.contract.registry import get_domain
from bclone.games.gym.domain import GymDomain
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace


def load_episodes(source: Any, domain: str | Domain, *, observations: Sequence[str] | None = None) -> list[Trace]:
    """Episodes of a Gymnasium game. A table's `player`, `group`, `day` and `session` go into each trace's `meta`.

    Args:
        source: A tidy table or a folder of them, a Minari data set or its folder, or `minari:ID`.
        domain: A Gymnasium id, such as `CartPole-v1`, or a `GymDomain`.
        observations: The table's columns that hold the observation, in the game's order.
    """
    if not isinstance(game := get_domain(domain), GymDomain):
        raise InputError(f"'{game.name}' is no Gymnasium game. Its recordings need no domain to be read.")
    return game.load_recordings(source, observations.split(",") if isinstance(observations, str) else observations)
