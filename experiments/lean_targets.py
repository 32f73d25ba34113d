"""Does each lean of two real people get the five measures of limits of stability, or a reason? Needs --data."""

import csv
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bclone.clinic.measures.limits_of_stability import Target, measure_target
from bclone.clinic.measures.stance import REST_SECONDS, place_of_rest
from bclone.core.display.figures import CLONE, RECORDED
from bclone.experiments.catalogue import Result, Setup
from bclone.physics.balance.ramps import heading_of
from bclone.traces.posturography.board_log import COP
from bclone.traces.posturography.corners import HALF_SIZE_MM
from bclone.traces.trace import Trace

_DIRECTIONS = {"up": "forward", "down": "back", "left": "left", "right": "right"}
_MEASURES = {
    "reaction_seconds": "{:.2f} s",
    "speed_mm_s": "{:.0f} mm/s",
    "first_reach_mm": "first {:.0f}",
    "furthest_reach_mm": "furthest {:.0f}",
    "directional_control_percent": "{:.0f}%",
}
_PANELS_A_ROW = 4


class Trial(NamedTuple):
    name: str
    direction: str
    #: Its clock reads 0 at the cue.
    log: Trace
    rest_mm: tuple[float, float]


def run(setup: Setup) -> Result:
    trials = _trials(setup.folder("boards/lean-targets"))
    targets = [measure_target(trial.log, 0.0, trial.direction, trial.rest_mm) for trial in trials]
    if setup.out:
        setup.keep("lean-targets", _figure(trials, targets))
    rows = [
        {"trial": trial.name, "direction": trial.direction, **target.model_dump(exclude={"held_mm", "start_mm"})}
        for trial, target in zip(trials, targets, strict=True)
    ]
    lacking = [row for row in rows if any(row[name] is None for name in _MEASURES)]
    summary = {
        "trials": len(rows),
        "with all five measures": len(rows) - len(lacking),
        "lacking a measure without a reason": sum(not row["problem"] for row in lacking),
        **Counter(row["problem"] for row in lacking if row["problem"]),
    }
    return Result(rows, summary)


def _trials(folder: Path) -> list[Trial]:
    """A person's place of rest is where they stood before their first target."""
    samples = np.genfromtxt(folder / "samples.csv", delimiter=",", names=True, dtype=None, encoding="utf-8")
    listed = list(csv.DictReader((folder / "trials.csv").read_text(encoding="utf-8").splitlines()))
    trials = []
    for row in listed:
        own, cue = samples[samples["person"] == row["person"]], float(row["start_s"])
        t, firsts = np.unique(own["t_s"], return_index=True)
        path = np.column_stack([own["x"], own["y"]])[firsts] * HALF_SIZE_MM
        first_cue = min(float(each["start_s"]) for each in listed if each["person"] == row["person"])
        rest = place_of_rest(Trace(t, dict(zip(COP, path.T, strict=True))), until=first_cue)
        inside = (t >= cue - REST_SECONDS) & (t <= float(row["end_s"]))
        log = Trace(t[inside] - cue, dict(zip(COP, path[inside].T, strict=True)))
        trials.append(Trial(f"{row['person']} {row['trial']}", _DIRECTIONS[row["direction"]], log, rest))
    return trials


def _figure(trials: list[Trial], targets: list[Target]) -> Figure:
    rows = -(-len(trials) // _PANELS_A_ROW)
    figure = Figure(figsize=(4.2 * _PANELS_A_ROW, 2.1 * rows), layout="constrained")
    for axes, trial, target in zip(figure.subplots(rows, _PANELS_A_ROW).flat, trials, targets, strict=False):
        _draw(axes, trial, target)
    figure.suptitle("Towards the target (blue) and across it (grey). The lines mark the reaction and the two reaches.")
    figure.supxlabel("Seconds from the cue")
    figure.supylabel("mm from the place of rest")
    return figure


def _draw(axes: Axes, trial: Trial, target: Target) -> None:
    turned = (trial.log.stack(COP) - trial.rest_mm) @ [1, 1j] / heading_of(trial.direction)
    axes.plot(trial.log.t, turned.imag, ".", color="silver", markersize=2)
    axes.plot(trial.log.t, turned.real, ".", color=RECORDED, markersize=2)
    axes.axvline(0, color="grey", linewidth=0.5)
    if target.reaction_seconds is not None:
        axes.axvline(target.reaction_seconds, color=CLONE, linewidth=1)
    for reach, style in ((target.first_reach_mm, "--"), (target.furthest_reach_mm, ":")):
        if reach is not None:
            axes.axhline(reach, color=CLONE, linestyle=style, linewidth=1)
    found = [text.format(value) for name, text in _MEASURES.items() if (value := getattr(target, name)) is not None]
    axes.set_title(f"{trial.name} {trial.direction}: {', '.join(found)}\n{target.problem or ''}", fontsize=8)
