"""How runs are drawn."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bclone.core.contract.parts.scoring import Scoring
from bclone.traces.trace import SIMULATED, Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Pictures(Scoring):
    """Figures of runs."""

    def draw(self, recordings: Sequence[Trace], clones: Sequence[Trace]) -> "Figure":
        """Each recording beside its clone. The default plots the first signal over time."""
        from bclone.core.display.figures import label_for, signal_figure

        signal = next(iter(self.signals))
        pairs = [(self.sample(a, signal), self.sample(b, signal)) for a, b in zip(recordings, clones, strict=True)]
        return signal_figure(signal, pairs, label_for(recordings))

    def draw_plays(self, plays: Sequence[Trace]) -> "Figure":
        """For a preview: several runs on one level. The default shows the first beside the last."""
        return self.draw([plays[0].with_meta({**plays[0].meta, "player": SIMULATED})], plays[-1:])
