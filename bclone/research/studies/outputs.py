"""A study's tables and figures."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bclone.core.display.figures import RECORDED, legend_below, literal, panels, save_figure
from bclone.research.studies.comparisons import conditions_of, main_measures
from bclone.research.studies.planning import FACTORS
from bclone.research.studies.results import Row, StudyResult
from bclone.research.studies.study_file import StudyFile
from bclone.traces.files import write_whole
from bclone.traces.spreadsheets import format_rows

# Okabe and Ito's colours, each with its own dash.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("-", "--", ":", "-.")
_MOST_CONDITIONS, _MOST_PANELS, _FLOOR = 80, 16, 1e-6


def write_outputs(result: StudyResult, file: StudyFile, out: Path) -> None:
    curves = [
        {**{key: trial[key] for key in (*FACTORS, "seed")}, "evaluations": evaluations, "error": error}
        for trial in result.trials
        for evaluations, error in trial.get("curve", ())
    ]
    for name, rows in (
        ("results", result.rows),
        ("summary", result.summary),
        ("tests", result.tests),
        ("curves", curves),
    ):
        write_whole(out / f"{name}.csv", format_rows(rows))
    write_whole(out / "summary.md", _markdown(*brief_table(result)))
    versions = {json.dumps(trial["versions"]): trial["versions"] for trial in result.trials if "versions" in trial}
    record = {
        "study": file.text,
        "seeds": sorted({row["seed"] for row in result.rows}),
        "versions": list(versions.values()),
    }
    write_whole(out / "study.json", json.dumps(record, indent=1) + "\n")
    if finished := finished_trials(result):
        for name, figure in (("errors", _errors_figure(finished)), ("curves", _curves_figure(finished))):
            save_figure(figure, out / f"{name}.png", dpi=200)
            save_figure(figure, out / f"{name}.pdf")


def finished_trials(result: StudyResult) -> list[Row]:
    return [trial | {"failure": None} for trial in result.trials if "error" in trial]


def varied(rows: list[Row]) -> list[str]:
    return [factor for factor in FACTORS if len({row[factor] for row in rows}) > 1] or ["learner"]


def brief_table(result: StudyResult) -> tuple[list[str], list[list[Any]]]:
    """The main measure of each condition, under a header."""
    factors, measures = varied(result.rows), main_measures(result.rows)
    rows = [
        [
            *(row[factor] for factor in factors),
            row["measure"],
            row["mean"],
            "" if row["low"] is None else f"{row['low']:.3g} to {row['high']:.3g}",
            row["median"],
            row["seeds"],
            row["failed"],
        ]
        for row in result.summary
        if row["measure"] == measures[row["teacher"]]
    ]
    return [*factors, "measure", "mean", "95% interval", "median", "seeds", "failed"], rows


def _markdown(header: list[str], rows: list[list[Any]]) -> str:
    def cell(value: Any) -> str:
        text = "" if value is None else f"{value:.3g}" if isinstance(value, float) else " ".join(str(value).split())
        return "".join(f"\\{each}" if each in "\\|<[*`" else each for each in text)

    return "".join(f"| {' | '.join(map(cell, row))} |\n" for row in (header, ["---"] * len(header), *rows))


def _errors_figure(trials: list[Row]) -> Figure:
    figure, (axes,) = panels(1, (7, 0.7 + 0.28 * min(len(conditions_of(trials)), _MOST_CONDITIONS)), across=1)
    draw_errors(axes, trials)
    seed = "one seed (simulated teacher)" if all(trial["simulated"] for trial in trials) else "one seed"
    figure.legend(axes.lines[-2:], [seed, "median"], loc="outside upper right", ncols=2, frameon=False, fontsize=9)
    return figure


def draw_errors(axes: Axes, trials: list[Row]) -> None:
    measures, factors = main_measures(trials), varied(trials)
    groups = list(conditions_of(trials).values())[:_MOST_CONDITIONS]
    names = {teacher: name.replace("_", " ") for teacher, name in measures.items()}
    everything = np.array([trial[measures[trial["teacher"]]] for trial in trials])
    logarithmic = everything.min() >= 0 and everything.max() > 30 * everything.min()
    for place, members in enumerate(groups):
        values = np.maximum([each[measures[each["teacher"]]] for each in members], _FLOOR if logarithmic else -np.inf)
        axes.plot(values, np.full(len(values), place), "o", color=RECORDED, alpha=0.45, markersize=4)
        axes.plot(np.median(values), place, "|", color="black", markersize=13, markeredgewidth=1.8)
    mixed = len(set(names.values())) > 1
    labels = [_label(first, factors) + (f" ({names[first['teacher']]})" if mixed else "") for first, *_ in groups]
    axes.set_yticks(range(len(groups)), labels, fontsize=9)
    axes.set(
        xlabel=" or ".join(dict.fromkeys(names.values())),
        xscale="log" if logarithmic else "linear",
        ylim=(len(groups) - 0.5, -0.5),
    )
    _tidy(axes, "x")


def _curves_figure(trials: list[Row]) -> Figure:
    """A panel for each teacher and learner, and in it the median and the quartiles of each way to search."""
    factors, groups = varied(trials), conditions_of(trials)
    pairs = list(dict.fromkeys(key[:2] for key in groups))[:_MOST_PANELS]
    searches = list(dict.fromkeys(key[2:] for key in groups))
    figure, all_axes = panels(len(pairs), (5, 3.4) if len(pairs) == 1 else (3.4, 2.6), across=3)
    for axes in all_axes[1:]:
        axes.sharey(all_axes[0])
    lines = {}
    for key, members in groups.items():
        curves = [np.array([(1, each["start_error"]), *each["curve"]]) for each in members]
        if key[:2] not in pairs:
            continue
        axes, style = all_axes[pairs.index(key[:2])], searches.index(key[2:])
        steps = np.geomspace(1, max(each["evaluations"] for each in members), 120)
        errors = [curve[np.searchsorted(curve[:, 0], steps + 1e-6, "right") - 1, 1] for curve in curves]
        low, middle, high = np.percentile(np.maximum(errors, _FLOOR), (25, 50, 75), axis=0)
        colour, label = _COLOURS[style % len(_COLOURS)], _label(members[0], [f for f in FACTORS[2:] if f in factors])
        (lines[label or "median over seeds"],) = axes.plot(steps, middle, _DASHES[style % len(_DASHES)], color=colour)
        axes.fill_between(steps, low, high, color=colour, alpha=0.15, linewidth=0)
        axes.set(xscale="log", yscale="log", xlabel="evaluations", ylabel="whole-run error")
        axes.set_title(
            literal(f"{key[1]} learns {key[0]}{' (simulated)' * members[0]['simulated']}"), fontsize=8, wrap=True
        )
        _tidy(axes, "both")
    legend_below(figure, lines)
    return figure


def _label(row: Row, factors: list[str]) -> str:
    return literal(", ".join(str(row[factor]) for factor in factors))


def _tidy(axes: Axes, grid: Any) -> None:
    axes.grid(axis=grid, alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
