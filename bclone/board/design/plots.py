"""Pictures of the board. Each takes matplotlib axes, or makes new ones with pyplot, and returns them.

They are in metres from the board's centre, as a trace's `x` and `y` are, so that more can be drawn on them.
"""

from pathlib import Path

from matplotlib.axes import Axes

from bclone.board.design.audience import AudiencePreview
from bclone.core.display.figures import RECORDED, axes_or_new
from bclone.core.recordings.door import open_recordings
from bclone.games.balance.heat import heat_of, losses_in
from bclone.games.balance.pictures import draw_heat, draw_level, draw_losses
from bclone.games.balance.preview import Preview
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import load_level
from bclone.physics.balance.recordings import level_of
from bclone.traces.errors import InputError, look_up
from bclone.traces.storage import Traces
from bclone.traces.trace import Trace, is_simulated

_SIZE = (5, 5)


def plot_level(level: Level | str | Path, ax: Axes | None = None) -> Axes:
    """A level of the board, in metres from its centre, as a trace's `x` and `y` are."""
    loaded = load_level(level)
    draw_level(ax := axes_or_new(ax, _SIZE), loaded)
    return ax


def plot_runs(runs: Traces, ax: Axes | None = None, *, level: str | None = None) -> Axes:
    """The paths of runs on their level, with a mark where they were lost.

    Args:
        runs: Traces, files or folders.
        level: The name of the level to draw, if the runs are of several.
    """
    played, own = _on_one_level(runs, level)
    draw_level(ax := axes_or_new(ax, _SIZE), played)
    for run in own:
        ax.plot(run["x"], run["y"], color=RECORDED, alpha=max(len(own) ** -0.5, 0.1), linewidth=1.3)
    draw_losses(ax, played, losses_in(own, played))
    return _labelled(ax, any(map(is_simulated, own)))


def plot_heat(play: Preview | AudiencePreview | Traces, ax: Axes | None = None, *, level: str | None = None) -> Axes:
    """A level, shaded where the ball spends its time. A cross is a lost ball and a square a timeout, larger for more.

    Args:
        play: The result of `preview` or `preview_audience`, or runs as `plot_runs` takes them.
        level: The name of the level to draw, if the runs are of several.
    """
    if isinstance(play, Preview | AudiencePreview):
        draw_heat(ax := axes_or_new(ax, _SIZE), play.level, play.heat, play.losses)
        ax.set_title(f"{ax.get_title()} (predicted)")
        return ax
    played, own = _on_one_level(play, level)
    draw_heat(ax := axes_or_new(ax, _SIZE), played, heat_of(own, played), losses_in(own, played))
    return _labelled(ax, any(map(is_simulated, own)))


def _on_one_level(runs: Traces, name: str | None) -> tuple[Level, list[Trace]]:
    # What would spoil a fit, such as runs of several players, does no harm to a picture.
    prepared = open_recordings(runs, "balance", warn=False).prepared
    if name is not None:
        look_up("level", name, {level_of(run).name: run for run in prepared})
    own = [run for run in prepared if name in (None, level_of(run).name)]
    levels = {(level.rows, level.cell): level for level in map(level_of, own)}
    if len(levels) > 1:
        names = ", ".join(each.name for each in levels.values())
        raise InputError(f"these runs are of {len(levels)} levels ({names}). Give those of one, or name it as level=.")
    return level_of(own[0]), own


def _labelled(ax: Axes, simulated: bool) -> Axes:
    ax.set_title(ax.get_title() + " (simulated)" * simulated)
    return ax
