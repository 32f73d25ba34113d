"""The common look of pictures, and those that suit any game. Only `axes_or_new` touches pyplot and its windows."""

import io
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from bclone.traces.distances import SAMPLE_SECONDS
from bclone.traces.errors import InputError
from bclone.traces.files import check_writable, write_whole
from bclone.traces.trace import Floats, Trace, is_simulated

# From the palette of Okabe and Ito, which colour-blind readers can tell apart.
RECORDED, CLONE = "#0072b2", "#d55e00"
MOST_PANELS = 12
_DPI = 110


def panels(count: int, size: tuple[float, float], across: int) -> tuple[Figure, list[Axes]]:
    columns = min(count, across)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(size[0] * columns, size[1] * rows + 0.4), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def axes_or_new(given: Axes | None, size: tuple[float, float]) -> Axes:
    """For the public plots. New axes come from pyplot, so that a notebook or `pyplot.show` shows them."""
    if given is not None:
        return given
    from matplotlib import pyplot

    return pyplot.subplots(figsize=size, layout="constrained")[1]


def legend_below(figure: Figure, entries: Mapping[str, Artist]) -> None:
    """In as many columns as fit. The figure grows to hold it."""
    for columns in range(min(len(entries), 4), 0, -1):
        legend = figure.legend(
            entries.values(), entries, loc="outside lower center", ncols=columns, frameon=False, fontsize=9
        )
        width, height = (pixels / figure.dpi + 0.1 for pixels in legend.get_window_extent().size)
        if width <= figure.get_figwidth() or columns == 1:
            return figure.set_size_inches(max(width, figure.get_figwidth()), figure.get_figheight() + height - 0.3)
        legend.remove()
    return None


def literal(text: str) -> str:
    """A user's text, safe from being typeset as a formula."""
    return text.replace("$", r"\$")


def label_for(recordings: Sequence[Trace]) -> str:
    simulated = any(map(is_simulated, recordings))
    return "recorded (simulated player)" if simulated else "recorded"


def check_picture_path(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError("a picture's name must end in .png, .pdf or .svg.", path)
    check_writable(path)


def png_of(figure: Figure) -> bytes:
    """Quicker than `savefig`, which draws everything twice."""
    buffer = io.BytesIO()
    figure.set_dpi(_DPI)
    FigureCanvasAgg(figure).print_png(buffer, pil_kwargs={"compress_level": 3})  # type: ignore[no-untyped-call]
    return buffer.getvalue()


def save_figure(figure: Figure, path: Path, dpi: int = _DPI) -> None:
    check_picture_path(path)
    buffer = io.BytesIO()
    # Journals refuse the Type 3 fonts that matplotlib puts into a PDF by default.
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(buffer, format=path.suffix.lower().lstrip("."), dpi=dpi)
    write_whole(path, buffer.getvalue())


def signal_figure(signal: str, pairs: Sequence[tuple[Floats, Floats]], recorded_label: str) -> Figure:
    figure, all_axes = panels(min(len(pairs), MOST_PANELS // 2), (9, 1.9), across=1)
    for axes, (recorded, clone) in zip(all_axes, pairs, strict=False):
        first = axes.plot(np.arange(len(recorded)) * SAMPLE_SECONDS, recorded, color=RECORDED)[0]
        second = axes.plot(np.arange(len(clone)) * SAMPLE_SECONDS, clone, "--", color=CLONE)[0]
        axes.set_ylabel(signal)
    all_axes[-1].set_xlabel("seconds")
    figure.legend([first, second], [recorded_label, "clone"], loc="outside upper center", ncols=2)
    return figure
