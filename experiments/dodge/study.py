"""Fit people on the first levels, predict every level, and only then look at the later runs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure

import bclone
from bclone.experiments.dodge.cloning import clone_everyone, predict
from bclone.experiments.dodge.data import Trial, read_game, read_runs, read_trials, write_table
from bclone.experiments.dodge.figure import draw
from bclone.experiments.dodge.scoring import Predictions, expected, grouped, score, win_rate
from bclone.experiments.dodge.traits import repeats, types_among


class Design(NamedTuple):
    last_fitted: int
    #: No level after this one is scored.
    last_scored: float
    free: str
    plays: int = 200
    most_people: int | None = None


class Findings(NamedTuple):
    rows: list[dict[str, Any]]
    summary: dict[str, Any]
    figure: Figure


def study(
    folder: Path, design: Design, out: Path | None, on_progress: Callable[[str, float], None], seed: int, **options: Any
) -> Findings:
    """`options` go to `bclone.fit_many`."""
    game = read_game(folder)
    bclone.register_domain(game)
    fitted = read_trials(folder, game, range(design.last_fitted + 1))
    runs = dict(list(read_runs(folder, fitted).items())[: design.most_people])
    if not runs:
        raise bclone.InputError(f"there is no run on levels 1 to {design.last_fitted} to fit.", folder / "trials.csv")
    on_progress("cloning", 0)
    clones = clone_everyone(game, runs, free=design.free, seed=seed, **options)
    on_progress("predicting", 0.8)
    predictions = {person: predict(game, clone, design.plays, seed) for person, clone in clones.items()}
    if out:
        rows = [
            (person, level.number, int(level.drifts), level.noise, *(round(each, 4) for each in own[name]))
            for person, own in predictions.items()
            for name, level in game.by_name.items()
        ]
        write_table(out / "predictions.csv", "person level drift noise win_rate low high", rows)

    numbers = {level.number for level in game.by_name.values() if level.number <= design.last_scored}
    trials = [each for each in read_trials(folder, game, numbers) if each.person in predictions]
    summary: dict[str, Any] = {"people": len(clones), "runs fitted": sum(map(len, runs.values()))}
    by_level = grouped(trials, lambda trial: trial.level.number)
    for number in sorted(by_level.keys() - range(design.last_fitted + 1)):
        summary |= {
            f"level {number}: {name}": each for name, each in score(predictions, fitted, by_level[number]).items()
        }
    summary |= repeats(game, runs) | types_among(clones, seed)
    who = "Simulated players" if all(person.startswith("simulated") for person in clones) else "People"
    title = f"{who} at Dodge, cloned on levels 1 to {design.last_fitted}"
    return Findings(_table(predictions, trials), summary, draw(predictions, trials, design.last_fitted, title))


def _table(predictions: Predictions, trials: list[Trial]) -> list[dict[str, Any]]:
    return [
        {
            "level": number,
            "drift": drifts,
            "runs": len(own),
            "won": win_rate(own),
            "predicted": expected(predictions, own).win_rate,
        }
        for (number, drifts), own in grouped(trials, lambda trial: (trial.level.number, trial.level.drifts)).items()
    ]
