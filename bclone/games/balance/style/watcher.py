"""The board's part in telling a style."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from bclone.core.clones.trait import Trait
from bclone.core.contract.domain import Domain
from bclone.core.style.watcher import Moment, Remark, Sighting, TraitKind, Watcher, combined
from bclone.games.balance.style.remarks import remarks_on
from bclone.games.balance.style.track import track_of
from bclone.games.balance.style.traits import KINDS, sightings_in
from bclone.physics.balance.level import Level
from bclone.physics.balance.recordings import level_of
from bclone.traces.trace import Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_REFERENCE_MODEL, _REFERENCE_PLAYS = "human", 4


class BoardWatcher(Watcher):
    def kinds(self, domain: Domain, runs: Sequence[Trace]) -> Sequence[TraitKind]:
        return KINDS

    def watch(self, domain: Domain, runs: Sequence[Trace]) -> list[dict[str, Sighting]]:
        return [sightings_in(track) if (track := track_of(run)) else {} for run in runs]

    def watch_reference(self, domain: Domain, runs: Sequence[Trace]) -> list[Mapping[str, Sighting]]:
        return [_reference_on(domain, level_of(run)) for run in runs]

    def remarks(self, traits: Mapping[str, Trait]) -> list[Remark]:
        return remarks_on(traits)

    def reference_levels(self, domain: Domain) -> Sequence[str]:
        return "maze-2", "maze-3", "maze-5", "maze-6"

    def draw(self, moments: Sequence[Moment]) -> "Figure | None":
        from bclone.games.balance.style.pictures import moments_figure

        return moments_figure(moments) if moments else None

    def replay(self, moment: Moment) -> str:
        from bclone.games.balance.style.pictures import moving_picture

        return moving_picture(moment)


@lru_cache(maxsize=256)
def _reference_on(domain: Domain, level: Level) -> Mapping[str, Sighting]:
    """The traits of a model at its defaults, which favours no side."""
    agent = domain.agents[_REFERENCE_MODEL]
    plays = domain.play_many(agent, agent.space.defaults, level, range(_REFERENCE_PLAYS), domain.engines[-1])
    seen = [sightings_in(track) for play in plays if (track := track_of(play))]
    names = {name for each in seen for name in each}
    return {name: combined([each[name] for each in seen if name in each]) for name in names}
