"""A player of any game, as sure or unsure as the fit left it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bclone.controllers.parameters import Params
from bclone.domains.domain import Domain
from bclone.players import AgentLike, Player, find_player, find_profile
from bclone.profile import Profile
from bclone.traces.errors import InputError

_MOST_RUNS = 1_000_000


@dataclass(frozen=True)
class Clone:
    name: str
    player: Player
    profile: Profile | None
    #: Parameter sets that fit the recordings about equally well; just one if there is no such doubt.
    draws: list[Params]

    @property
    def simulated(self) -> bool:
        return self.profile is None or self.profile.simulated


def check_runs(runs: int) -> None:
    if not 1 <= runs <= _MOST_RUNS:
        raise InputError(f"runs must be from 1 to {_MOST_RUNS:,}, not {runs}.")


def find_clone(
    agent: AgentLike,
    params: Mapping[str, object] | None = None,
    name: str | None = None,
    domain: str | Domain | None = None,
) -> Clone:
    """`params` fix some values, whatever the fit says of them."""
    player, profile = find_player(agent, domain, params), find_profile(agent, domain)
    drawn = {key: values for key, values in (profile.draws if profile else {}).items() if key not in (params or {})}
    draws = [
        player.params | player.agent.space.check(dict(zip(drawn, row, strict=True)))
        for row in zip(*drawn.values(), strict=False)
    ]
    if name is None:
        code = profile.player if profile and not profile.simulated else None
        name = code or (Path(agent).stem if isinstance(agent, str | Path) else "the clone")
    return Clone(name, player, profile, draws or [player.params])
