"""Maps, with the ways that were taken through them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bclone.controllers.quest.episode import Episode
from bclone.core.display.figures import CLONE, MOST_PANELS, RECORDED, literal, panels
from bclone.physics.quest.maps import Map

_MARKERS = {"key": "d", "door": "s", "teleport": "h", "weapon": "P", "armour": "p", "monster": "^", "exit": "*"}
_COLOURS = {"red": "#e0442f", "blue": "#3b82e0", "green": "#2f9e5f", "yellow": "#e8c21a"}
_MOST_WAYS = 40


def ways_figure(pairs: Sequence[tuple[Episode, Episode]], recorded_label: str) -> Figure:
    figure, all_axes = panels(min(len(pairs), MOST_PANELS // 2), (4.2, 3.4), across=3)
    for axes, (recorded, clone) in zip(all_axes, pairs, strict=False):
        _draw_map(axes, recorded.level)
        _draw_way(axes, recorded, -0.12, RECORDED, recorded_label, 1)
        _draw_way(axes, clone, 0.12, CLONE, "clone", 1)
        axes.set_title(literal(f"{recorded.level.name}: {recorded.outcome}; clone {clone.outcome}"), fontsize=10)
    return _with_legend(figure, all_axes)


def outlook_figure(episodes: Sequence[Episode]) -> Figure:
    """Those that were played on the first one's map."""
    figure, (axes,) = panels(1, (6.5, 5.2), across=1)
    _draw_map(axes, episodes[0].level)
    for episode in [each for each in episodes if each.level is episodes[0].level][:_MOST_WAYS]:
        _draw_way(axes, episode, 0, CLONE, "way", 0.25)
    axes.set_title(literal(episodes[0].level.name))
    axes.set_axis_on()
    axes.locator_params(integer=True)
    return _with_legend(figure, [axes])


def _draw_map(axes: Axes, level: Map) -> None:
    floor = np.isin(np.arange(level.width * level.height), list(level.floor)).reshape(level.height, -1)
    axes.imshow(floor, cmap="gray", vmin=-2, vmax=1)
    axes.plot(*level.place(level.start), "o", color="black", label="start")
    for entity in level.entities:
        x, y = level.place(entity.cell)
        axes.plot(
            x,
            y,
            _MARKERS[entity.kind],
            color="black",
            mfc=_COLOURS.get(entity.colour, "white"),
            ms=8,
            label=entity.kind,
            zorder=3,
        )
    axes.set_axis_off()


def _draw_way(axes: Axes, episode: Episode, offset: float, colour: str, label: str, alpha: float) -> None:
    places = np.array([episode.level.place(state.hero.cell) for state in episode.states], float) + offset
    jumps = np.flatnonzero(np.abs(np.diff(places, axis=0)).sum(axis=1) > 1.5) + 1
    axes.plot(*np.insert(places, jumps, np.nan, axis=0).T, color=colour, alpha=alpha, label=label)
    if episode.outcome not in ("won", "stopped"):
        axes.plot(*places[-1], "X", color=colour, mec="black", ms=11, label="ends without a win", zorder=4)


def _with_legend(figure: Figure, all_axes: list[Axes]) -> Figure:
    # Maps keep their shape, and the plain layout then cuts their titles off.
    figure.set_layout_engine("compressed")
    entries = {
        label: handle for axes in all_axes for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=3 * min(len(all_axes), 2), fontsize=9)
    return figure
