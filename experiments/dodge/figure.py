"""Predicted wins beside observed ones."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from bclone.experiments.dodge.data import Trial
from bclone.experiments.dodge.scoring import Predictions, expected, grouped, win_rate


def draw(predictions: Predictions, trials: Sequence[Trial], last_fitted: int, title: str) -> Figure:
    """Everyone together on each level, and each person on the last level that was played."""
    figure = Figure(figsize=(10, 4), layout="constrained")
    together, apart = figure.subplots(1, 2, sharey=True)
    for drifts, own in grouped(trials, lambda trial: trial.level.drifts).items():
        words, colour = ("with drift", "tab:orange") if drifts else ("without drift", "tab:blue")
        levels = grouped(own, lambda trial: trial.level.number)
        rate, low, high = 100 * np.transpose([expected(predictions, each) for each in levels.values()])
        together.fill_between(list(levels), low, high, color=colour, alpha=0.12, linewidth=0)
        together.plot(list(levels), rate, color=colour, label=f"Clones, {words}")
        observed = [100 * win_rate(each) for each in levels.values()]
        together.plot(list(levels), observed, "o", color=colour, label=f"Players, {words}", clip_on=False)
    numbers = sorted({trial.level.number for trial in trials})
    together.axvline(last_fitted + 0.5, color="grey", linestyle=":", label="End of the fitted levels")
    together.set(xticks=numbers, xlabel="Level", ylabel="Runs won (%)", ylim=(0, 100))
    together.set_title("Everyone, with a player's mean 90% interval")
    together.legend(loc="lower left", frameon=False)

    people = grouped([each for each in trials if each.level.number == numbers[-1]], lambda trial: trial.person).values()
    points = 100 * np.array([(expected(predictions, own).win_rate, win_rate(own)) for own in people])
    apart.plot([0, 100], [0, 100], color="grey", linewidth=1)
    apart.plot(*points.T, "o", color="black", alpha=0.7, clip_on=False)
    apart.set(xlim=(0, 100), xlabel="Runs won by their clone (%)", title=f"Each player on level {numbers[-1]}")
    figure.suptitle(title)
    return figure
