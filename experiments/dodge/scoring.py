"""How well the predictions for a level match the runs that people then played on it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from statistics import fmean
from typing import Any, TypeVar

import numpy as np
import scipy

from bclone.experiments.dodge.cloning import Prediction
from bclone.experiments.dodge.data import Trial

Key = TypeVar("Key", bound=Hashable)
#: By person, and then by the name of the level.
Predictions = Mapping[str, Mapping[str, Prediction]]


def score(predictions: Predictions, fitted: Sequence[Trial], later: Sequence[Trial]) -> dict[str, Any]:
    """`later` are the runs of one level. Each comes with the prediction for its own person and conditions."""
    hardest = max(trial.level.number for trial in fitted)
    rivals: dict[str, Callable[[Trial], float]] = {
        "own clone": lambda trial: predictions[trial.person][trial.level.name].win_rate,
        "the group's clones": lambda trial: fmean(each[trial.level.name].win_rate for each in predictions.values()),
        "constant hazard": constant_hazard(fitted),
        f"level {hardest}'s hazard": constant_hazard([each for each in fitted if each.level.number == hardest]),
    }
    found: dict[str, Any] = {"runs": len(later)}
    by_drift = grouped(later, lambda trial: trial.level.drifts)
    for drifts, own in by_drift.items():
        words = "with drift" if drifts else "without drift"
        found |= {f"won {words}": win_rate(own), f"predicted {words}": expected(predictions, own).win_rate}
    for name, chance in rivals.items():
        misses = [abs(fmean(map(chance, own)) - win_rate(own)) for own in by_drift.values()]
        found[f"mean miss in points, {name}"] = 100 * fmean(misses)
        found[f"Brier score, {name}"] = fmean((chance(trial) - trial.won) ** 2 for trial in later)
    return found | _ranking(predictions, later) | _intervals(predictions, later)


def constant_hazard(trials: Sequence[Trial]) -> Callable[[Trial], float]:
    """The rival with no model: every obstacle is as likely to end a run, with one hazard for drift and one without."""

    def likeliest(own: Sequence[Trial]) -> float:
        obstacles, won = np.array([(len(each.level.layout.obstacles), each.won) for each in own]).T
        hazards = np.geomspace(1e-5, 1, 2000)
        chances = np.exp(-hazards[:, None] * obstacles)
        return float(hazards[scipy.stats.bernoulli.logpmf(won, chances).sum(axis=1).argmax()])

    hazard = {
        drifts: likeliest([each for each in trials if each.level.drifts == drifts] or trials)
        for drifts in (False, True)
    }
    return lambda trial: float(np.exp(-hazard[trial.level.drifts] * len(trial.level.layout.obstacles)))


def share_held(prediction: Prediction, wins: int, runs: int) -> float:
    """Whether so many wins lie in the middle 90% of what the interval and the luck of so few runs allow.

    A count on the edge holds in part, so that true intervals score 90% however few the runs are.
    """
    low, high = np.arcsin(np.sqrt([prediction.low, prediction.high]))
    angles = scipy.stats.norm.ppf(np.linspace(0.005, 0.995, 100), (low + high) / 2, (high - low) / 3.29 + 1e-9)
    rates = np.sin(angles.clip(0, np.pi / 2)) ** 2
    below, up_to = (scipy.stats.binom.cdf(count, runs, rates).mean() for count in (wins - 1, wins))
    return float(max(min(up_to, 0.95) - max(below, 0.05), 0) / max(up_to - below, 1e-12))


def expected(predictions: Predictions, trials: Sequence[Trial]) -> Prediction:
    return Prediction(*np.mean([predictions[each.person][each.level.name] for each in trials], axis=0).tolist())


def win_rate(trials: Sequence[Trial]) -> float:
    return fmean(trial.won for trial in trials)


def grouped(trials: Sequence[Trial], key: Callable[[Trial], Key]) -> dict[Key, list[Trial]]:
    return {value: [each for each in trials if key(each) == value] for value in sorted(set(map(key, trials)), key=str)}


def correlation(pairs: Sequence[Sequence[float]]) -> float | None:
    """None where there are too few pairs, or one side never varies."""
    return float(np.corrcoef(np.transpose(pairs))[0, 1]) if len(pairs) > 2 and np.ptp(pairs, axis=0).all() else None


def _ranking(predictions: Predictions, later: Sequence[Trial]) -> dict[str, float | None]:
    # Retries would tell which conditions a person lost, so here every condition counts once.
    names = sorted({trial.level.name for trial in later})
    pairs = [
        (fmean(predictions[person][name].win_rate for name in names), win_rate(own))
        for person, own in grouped(later, lambda trial: trial.person).items()
    ]
    return {"rank correlation of people": correlation(scipy.stats.rankdata(pairs, axis=0).tolist())}


def _intervals(predictions: Predictions, later: Sequence[Trial]) -> dict[str, float]:
    """One for each person with drift, and one without. The last figure joins the two."""
    cases = [
        (expected(predictions, own), sum(trial.won for trial in own), len(own))
        for own in grouped(later, lambda trial: (trial.person, trial.level.drifts)).values()
    ]
    people = [(expected(predictions, own), win_rate(own)) for own in grouped(later, lambda each: each.person).values()]
    return {
        "intervals": len(cases),
        "their mean width in points": 100 * fmean(each.high - each.low for each, _, _ in cases),
        "hold the observed rate": fmean(each.low <= wins / runs <= each.high for each, wins, runs in cases),
        "hold, allowing for few runs": fmean(share_held(*case) for case in cases),
        "hold a person's rate over all conditions": fmean(each.low <= rate <= each.high for each, rate in people),
    }
