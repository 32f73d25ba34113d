"""Pictures for a paper. Each takes matplotlib axes, or makes new ones with pyplot, and returns them."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import find_clone
from bclone.core.display.figures import CLONE, RECORDED, axes_or_new, literal
from bclone.core.play.checking import CheckResult
from bclone.research.analysis.frames import draws_of, opened
from bclone.research.analysis.learning import PERFORMANCE, Learning
from bclone.research.analysis.recovery import Recovery
from bclone.research.studies.comparisons import conditions_of
from bclone.research.studies.outputs import draw_errors, finished_trials
from bclone.research.studies.results import StudyResult
from bclone.traces.errors import InputError, look_up

_GREY = "#777777"
_MOST_IN_A_MATRIX = 12


def plot_fit(profile: Profile | str | Path, ax: Axes | None = None) -> Axes:
    """Each fitted number with its 90% interval, as a share of its range. Undetermined ones are grey."""
    profile = opened(profile)
    _, agent, best = find_clone(profile).best(profile.agent)
    entries = [agent.space[name] for name in profile.free if agent.space[name].kind in ("real", "integer")]
    ax = _axes(ax, rows=len(entries))
    for row, entry in enumerate(entries):
        value = entry.number(best[entry.name])
        middle, *ends = (np.array([value, *profile.intervals.get(entry.name, ())]) - entry.low) / (
            entry.high - entry.low
        )
        colour = _GREY if entry.name in profile.undetermined else RECORDED
        ax.plot(ends, [row] * len(ends), color=colour)
        ax.plot(middle, row, "o", color=colour, markersize=4, clip_on=False)
    _name_rows(ax, [f"{entry.name} = {best[entry.name]:.3g}" for entry in entries])
    ax.set(xlim=(0, 1), xlabel="place in its range, with 90% interval", title=_title(profile.agent, profile.simulated))
    return ax


def plot_checks(profile: Profile | CheckResult | str | Path, ax: Axes | None = None) -> Axes:
    """Where the player lies on each statistic, against the clone's range. A cross is a failed check."""
    profile = profile if isinstance(profile, CheckResult) else opened(profile)
    if not (checks := profile.model_checks):
        raise InputError("this profile has no checks. Fit it with certainty.")
    ax = _axes(ax, rows=len(checks))
    ax.axvspan(-1, 1, color=CLONE, alpha=0.15, linewidth=0)
    for row, check in enumerate(checks):
        reach = abs((check.high if check.observed > check.replicated else check.low) - check.replicated)
        place = np.clip((check.observed - check.replicated) / (reach or 1), -2.9, 2.9)
        ax.plot(place, row, "o" if check.passed else "X", color=RECORDED, markersize=5 if check.passed else 9)
    _name_rows(ax, [check.meaning for check in checks])
    ax.set_xticks([-2.2, 0, 2.2], ["player lower", "clone's range", "player higher"])
    ax.set(xlim=(-3, 3), title=_title("Checks", profile.simulated))
    return ax


def plot_tradeoffs(profile: Profile | str | Path, *names: str, ax: Axes | None = None) -> Axes:
    """Which parameters stand in for each other: the draws of two that are named, or else the correlations of many.

    Without names, it shows the twelve or fewer that are most strongly tied to another.
    """
    profile = opened(profile)
    kind, every = draws_of(profile)
    draws = {name: own for name, own in every.items() if len(set(own)) > 1 and not isinstance(own[0], str)}
    draws = {name: look_up("parameter with draws", name, draws) for name in names} or draws
    if len(draws) < 2:
        raise InputError("trade-offs need the draws of two parameters or more.")
    ax, table, labels = _axes(ax), np.array(list(draws.values()), float), list(map(literal, draws))
    if len(names) == 2:
        ax.plot(*table, ".", color=RECORDED, alpha=0.4)
        ax.set(xlabel=labels[0], ylabel=labels[1], title=_title(f"{kind.capitalize()} draws", profile.simulated))
        return ax
    correlations = np.corrcoef(table) - np.eye(len(table))
    shown = np.sort(np.argsort(-np.abs(correlations).max(axis=0))[: len(names) or _MOST_IN_A_MATRIX])
    image = ax.imshow(
        correlations[np.ix_(shown, shown)] + np.diag(np.full(len(shown), np.nan)), "RdBu_r", vmin=-1, vmax=1
    )
    ax.set_xticks(range(len(shown)), [labels[n] for n in shown], rotation=45, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(shown)), [labels[n] for n in shown])
    ax.figure.colorbar(image, ax=ax, label=f"correlation of {kind} draws")
    ax.set_title(_title("Trade-offs", profile.simulated))
    return ax


def plot_recovery(
    recovery: Recovery, parameter: str | None = None, ax: Axes | None = None, *, model: str | None = None
) -> Axes:
    """Fitted against true values of one parameter. Without a name, it is the confusion of several models if there are
    several, and otherwise the first parameter."""
    if parameter is None and model is None and recovery.confusion:
        return _plot_confusion(recovery.confusion, _axes(ax))
    rows = [row for row in recovery.rows if model in (None, row["model"])]
    look_up("model", model or rows[0]["model"], {row["model"]: row for row in recovery.rows})
    first = look_up("parameter", parameter or rows[0]["parameter"], {row["parameter"]: row for row in rows[::-1]})
    rows = [row for row in rows if (row["model"], row["parameter"]) == (first["model"], first["parameter"])]
    true, fitted, low, high = np.array([[row[key] for row in rows] for key in ("true", "fitted", "low", "high")])
    ax, name = _axes(ax), literal(first["parameter"])
    ax.axline((true[0], true[0]), slope=1, color=_GREY, linewidth=1)
    ax.vlines(true, low, high, color=RECORDED, alpha=0.4)
    ax.plot(true, fitted, "o", color=RECORDED, markersize=4)
    ax.set(xlabel=f"true {name}", ylabel=f"fitted {name}, with 90% interval", title=_title(first["model"], True))
    return ax


def _plot_confusion(confusion: dict[str, dict[str, int]], ax: Axes) -> Axes:
    counts, names = np.array([list(row.values()) for row in confusion.values()]), list(map(literal, confusion))
    ax.imshow(counts, "Blues", vmin=0, vmax=(most := counts.sum(axis=1).max()))
    for (row, column), count in np.ndenumerate(counts):
        ax.text(column, row, str(count), ha="center", va="center", color="white" if count > most / 2 else "black")
    ax.set_xticks(range(len(names)), names)
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel="picked model", ylabel="true model", title=_title("Confusion", True))
    return ax


def plot_learning(learning: Learning, measure: str = PERFORMANCE, ax: Axes | None = None) -> Axes:
    """Performance or one parameter in each period, and its forecast, with 90% intervals."""
    look_up("measure", measure, {row["measure"]: row for row in learning.rows})
    rows, ax = [row for row in learning.rows if row["measure"] == measure], _axes(ax)
    periods = list(learning.profiles or dict.fromkeys(row["period"] for row in learning.rows))

    def draw(places: list[int], own: list[dict[str, Any]], colour: str, style: str) -> None:
        ax.vlines(places, [row["low"] for row in own], [row["high"] for row in own], color=colour)
        ax.plot(places, [row["value"] for row in own], style, color=colour)

    draw([periods.index(row["period"]) for row in rows], rows, RECORDED, "o-")
    if measure in learning.forecast:
        draw([len(periods)], [learning.forecast[measure]], CLONE, "D")
    every = 1 + len(periods) // 8
    shown = range(len(periods) % every, len(periods), every)
    ax.set_xticks([*shown, len(periods)], [*(literal(periods[place]) for place in shown), "forecast"])
    name = learning.skill.removeprefix("the ") if measure == PERFORMANCE else measure
    ax.set(xlabel=literal(learning.by), ylabel=literal(name), title=_title("Learning", learning.simulated))
    return ax


def plot_study(study: StudyResult, ax: Axes | None = None) -> Axes:
    """The main measure of each condition, with a dot for each seed and a bar at their median."""
    if not isinstance(study, StudyResult):
        raise InputError(f"the result of run_study belongs here, and this is a {type(study).__name__}.")
    if not (finished := finished_trials(study)):
        raise InputError("every trial of this study failed, so there is nothing to draw.")
    draw_errors(ax := _axes(ax, rows=len(conditions_of(finished))), finished)
    ax.set_title(_title("Study", any(trial["simulated"] for trial in finished)))
    return ax


def _axes(given: Axes | None, rows: int = 9) -> Axes:
    return axes_or_new(given, (5.5, 1.5 + 0.27 * rows))


def _name_rows(ax: Axes, names: list[str]) -> None:
    ax.set_yticks(range(len(names)), list(map(literal, names)))
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.grid(axis="y", alpha=0.2)


def _title(text: str, simulated: bool) -> str:
    return literal(text) + (" (simulated)" if simulated else "")
