"""Sandercock's five cases in three modes: behaviour, reward and individuality."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from bclone.core.display.figures import panels
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.playground.predictions import chi_squared, judge_predictions
from bclone.experiments.playground.runs import CASES, MODES, SIGNIFICANT, individuality, play_set, reward
from bclone.games.playground.measures import INTERVAL, activity_counts, contrasts, rewards, shares
from bclone.games.playground.recess import Recess
from bclone.physics.playground.plans import ACTIVITIES
from bclone.research.studies.comparisons import margin

_COLOURS = ("#0072b2", "#d55e00", "#999999")


def run(setup: Setup) -> Result:
    runs = {(case, mode): play_set(setup, case, changes) for case in CASES for mode, changes in MODES.items()}
    setup.keep("playground-cases", _figure(runs))
    return Result(
        [{"case": case, "mode": mode} | _row(own) for (case, mode), own in runs.items()], judge_predictions(runs)
    )


def _row(runs: list[Recess]) -> dict[str, Any]:
    counts = np.array([activity_counts(each) for each in runs])
    earned, distinct = [reward(each) for each in runs], [individuality(each) for each in runs]
    # One run's tests are enough to see whether the t-test's assumption holds.
    gaps = [each for each in contrasts(runs[0]).gaps.reshape(-1, counts.shape[2]) if np.ptp(each)]
    return {
        **dict(zip(ACTIVITIES, shares(counts.sum(axis=(0, 1, 2))).tolist(), strict=True)),
        "reward": float(np.mean(earned)),
        "±95%": margin(earned),
        "individuality": float(np.mean(distinct)),
        "individuality ±95%": margin(distinct),
        "normal gaps, %": 100 * float(np.mean([stats.shapiro(each).pvalue > SIGNIFICANT for each in gaps])),
        "intervals in which children differ, %": 100
        * float(np.mean([chi_squared(table) < SIGNIFICANT for each in counts for table in each.swapaxes(0, 1)])),
    }


def _figure(runs: dict[tuple[int, str], list[Recess]]) -> Figure:
    figure, all_axes = panels(3 * len(CASES), (2.5, 2.2), across=len(CASES))
    for case, top, middle, bottom in zip(CASES, *np.reshape(np.array(all_axes), (3, -1)), strict=True):
        behaviour = shares(np.sum([activity_counts(each).sum(axis=0) for each in runs[case, "normal"]], axis=0))
        ticks = (np.arange(len(behaviour)) + 0.5) * INTERVAL
        top.stackplot(ticks, behaviour.T, labels=ACTIVITIES, colors=("#009e73", "#cc79a7", "#f0e442"))
        top.set(title=f"Case {case}", ylim=(0, 1), xlim=ticks[[0, -1]])
        for place, (mode, colour) in enumerate(zip(MODES, _COLOURS, strict=True)):
            middle.plot(
                ticks,
                np.mean([rewards(each).mean(axis=0) for each in runs[case, mode]], axis=0),
                color=colour,
                label=mode,
            )
            found = [individuality(each) for each in runs[case, mode]]
            bottom.plot(place + np.linspace(-0.2, 0.2, len(found)), found, ".", color=colour)
        middle.set(xlabel="ticks", ylim=(-0.2, 1))
        bottom.set(xticks=range(3), xticklabels=[mode.replace(" ", "\n") for mode in MODES], ylim=(-1, 56))
    for axes, label in zip(all_axes[:: len(CASES)], ("behaviour", "reward", "individuality, of 56"), strict=True):
        axes.set_ylabel(label)
    all_axes[0].legend(fontsize=8, loc="upper left")
    all_axes[len(CASES)].legend(fontsize=8)
    return figure
