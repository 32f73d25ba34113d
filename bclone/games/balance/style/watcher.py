"""The board's part in telling a style."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from bclone.core.clones.trait import Trait
from bclone.core.contract.domain import Domain
from bclone.core.style.watcher import Moment, Remark, Sighting, TraitKind, Watcher
from bclone.games.balance.style.remarks import remarks_on
from bclone.games.balance.style.track import track_of
from bclone.games.balance.style.traits import KINDS, sightings_in
from bclone.traces.trace import Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class BoardWatcher(Watcher):
    def kinds(self, domain: Domain, runs: Sequence[Trace]) -> Sequence[TraitKind]:
        return KINDS

    def watch(self, domain: Domain, runs: Sequence[Trace]) -> list[dict[str, Sighting]]:
        return [sightings_in(track) if (track := track_of(run)) else {} for run in runs]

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
