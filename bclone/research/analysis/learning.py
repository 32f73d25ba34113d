"""How a player's performance and parameters change over runs or days, and what to expect next."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy

from bclone.controllers.agent import Estimate
from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import AgentLike, domain_in, find_clone
from bclone.core.contract.domain import Domain
from bclone.core.threads import OnProgress
from bclone.inference.fit import fit
from bclone.inference.planning.settings import Settings
from bclone.research.analysis.forecasting import forecast_next
from bclone.research.analysis.periods import Periods, periods_of
from bclone.research.analysis.pooling import ERRORS_AN_INTERVAL, SIGNIFICANCE, Gap, gap_of, slope_of
from bclone.research.multiple_testing import holm
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.storage import Traces
from bclone.traces.trace import Floats, Trace, is_simulated

PERFORMANCE = "performance"
_LEAST_RUNS, _LEAST_DAYS = 5, 4
# A loss must count as worse than any win, or a player who learns to win slowly would seem to get worse.
_LOSS_PENALTY = 2.0


@dataclass(frozen=True)
class Learning:
    """How one player changed from period to period.

    Attributes:
        learnt: Whether performance clearly improved.
        skill: What `performance` stands for in this game.
        rows: One for each period and `measure`, which is `performance` or a parameter. Each has the `period`, its
            number of `runs`, and the `value` with its 90% interval from `low` to `high`.
        trends: For each measure, the `change` from the first period to the last along a line, its 95% interval from
            `low` to `high`, a `p_value`, and `clear`. Those of the parameters allow for their number.
        forecast: For each measure in the next period, the `value` with its 90% interval from `low` to `high`.
        profiles: The fit of each period, if parameters were followed.
    """

    learnt: bool
    text: str
    skill: str
    #: What a period is, such as `day`.
    by: str
    rows: list[dict[str, Any]]
    trends: dict[str, dict[str, Any]]
    forecast: dict[str, dict[str, float]]
    profiles: dict[str, Profile]
    simulated: bool


class _Series(NamedTuple):
    """A measure's estimate and standard error in each period that has one, on a scale where they are about normal."""

    times: Floats
    values: Floats
    errors: Floats


def learning(
    traces: Traces | Mapping[str, Traces],
    *,
    by: str | int | None = None,
    parameters: bool = True,
    agent: AgentLike | None = None,
    free: str | Sequence[str] | None = None,
    level: Any = None,
    domain: str | Domain | None = None,
    settings: Settings | None = None,
    seed: int = 0,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
) -> Learning:
    """Follow one player through time, and forecast the next period.

    Args:
        traces: Runs in the order of play, or a dictionary from each period's name to its runs. Dates in
            those names, or in the names of files and folders, decide the order.
        by: A key of the runs' metadata, such as `day`, or a number of runs for each block. By default it is `day` or
            `session` where the runs note several, and otherwise there are four blocks.
        parameters: Whether to fit each period. Without that, only performance is followed, which takes no time.
    """
    if parameters and settings and not settings.certainty:
        raise InputError("following parameters needs their intervals, so it needs certainty.")
    periods, recordings = periods_of(traces, by, domain or domain_in(agent), level)
    game, given = recordings.domain, recordings.given
    if len(periods.runs) < 2:
        raise InputError(f"learning needs two periods or more, and these {len(given)} runs make one.")
    time_of = {run: time for time, own in enumerate(periods.runs.values()) for run in own}
    usual = set(recordings.ordinary)
    performance = _Performance(
        game, {run: time_of[first] for first, run in zip(given, recordings.prepared, strict=True) if run in usual}
    )
    labels, trend = list(periods.runs), performance.trend(periods)
    rows = [_row(labels[time], count, PERFORMANCE, found) for time, count, found in performance.estimates()]
    trends, forecast = {PERFORMANCE: performance.change(trend, len(labels))}, {}
    if len(performance.series.times) > 1:
        forecast[PERFORMANCE] = Estimate(*map(performance.undo, _next(performance.series, len(labels))))._asdict()
    profiles: dict[str, Profile] = {}
    for label, own in periods.runs.items() if parameters else ():
        if on_progress:
            on_progress(f"fitting {periods.name} {label}", len(profiles) / len(labels))
        # Every period gets the first one's models. None starts from the last, so their errors are independent.
        model = agent or next((each.agent for each in profiles.values() if not each.other_models), None)
        arguments: dict[str, Any] = {"free": free, "level": level, "settings": settings, "workers": workers}
        profiles[label] = profile = fit(own, agent=model, domain=game, seed=seed, **arguments)
        if profile.fit and profile.fit.stopped == "interrupted":
            raise KeyboardInterrupt
    followed = _follow_parameters(profiles, game, periods)
    clear, direction = trends[PERFORMANCE]["clear"], int(np.sign(trend.value)) * performance.direction
    text = " ".join([performance.told(trends[PERFORMANCE], direction), *followed.sentences])
    return Learning(
        learnt=clear and direction > 0 and not recordings.doubtful,
        text="No trend is stated, because something is wrong with the recordings." if recordings.doubtful else text,
        skill=performance.name,
        by=periods.name,
        rows=[*rows, *followed.rows],
        trends=trends | followed.trends,
        forecast=forecast | followed.forecast,
        profiles=profiles,
        simulated=any(map(is_simulated, given)),
    )


def _row(period: str, runs: int, measure: str, estimate: Estimate) -> dict[str, Any]:
    return {"period": period, "runs": runs, "measure": measure, **estimate._asdict()}


def _trend(gap: Gap) -> dict[str, Any]:
    return {
        "change": gap.value,
        "low": gap.low,
        "high": gap.high,
        "p_value": gap.p_value,
        "clear": gap.p_value < SIGNIFICANCE,
    }


def _next(series: _Series, then: int) -> Estimate:
    return forecast_next(series.values, series.errors, series.times, then)


class _Performance:
    """On a log scale where it is always positive. Each level has an offset, so harder levels are no trend."""

    def __init__(self, game: Domain, times: Mapping[Trace, int]) -> None:
        self.name, values, self.direction = game.skill_in(list(times))
        shown = {run: value for run, value in zip(times, values, strict=True) if value is not None}
        self._losses = _values_of_losses(game, list(times), shown, self.direction)
        shown |= self._losses
        if len(shown) < _LEAST_RUNS:
            raise InputError(f"learning needs {_LEAST_RUNS} runs that show {self.name}, and there are {len(shown)}.")
        if missing := len(times) - len(shown):
            problem = f"{missing} of {len(times)} runs do not show {self.name}, so the trend says nothing about them."
            warnings.warn(problem, InputWarning, stacklevel=3)
        logarithmic = min(shown.values()) > 0
        self.undo: Callable[[float], float] = (lambda value: float(np.exp(value))) if logarithmic else float
        self._values = (np.log if logarithmic else np.array)(list(shown.values()))
        self._times, tasks = np.array([times[run] for run in shown]), list(map(game.task, shown))
        # Offsets that average to 0 over the runs, so that a period's value is that of the usual mix of levels.
        others = np.array([[task == each for task in tasks] for each in list(Counter(tasks))[1:]], float)
        self._offsets = (others - others.mean(axis=1, keepdims=True)).T if len(others) else np.zeros((len(tasks), 0))
        periods, self._counts = np.unique(self._times, return_counts=True)
        means, errors, self._freedom = self._regress(self._times[:, None] == periods)
        self.series = _Series(periods, means, errors)

    def _regress(self, terms: Floats) -> tuple[Floats, Floats, int]:
        """The terms' coefficients, their standard errors, and the degrees of freedom."""
        design, count = np.hstack([terms, self._offsets]), terms.shape[1]
        if (freedom := len(design) - design.shape[1]) < 2 or np.linalg.matrix_rank(design) < design.shape[1]:
            raise InputError(
                "too few runs repeat a level to tell learning from luck or from a change of level. Put more runs into "
                "each period, and let the periods share some levels."
            )
        covariance = np.linalg.inv(design.T @ design)
        fitted = covariance @ design.T @ self._values
        variance = np.sum((self._values - design @ fitted) ** 2) / freedom
        return fitted[:count], np.sqrt((variance + 1e-18) * covariance.diagonal()[:count]), freedom

    def estimates(self) -> Iterator[tuple[int, int, Estimate]]:
        reach = scipy.special.stdtrit(self._freedom, 0.95) * np.array([0, -1, 1])
        for time, mean, error, count in zip(*self.series, self._counts.tolist(), strict=True):
            yield int(time), count, Estimate(*map(self.undo, mean + reach * error))

    def trend(self, periods: Periods) -> Gap:
        """For each period. Days are the units where there are enough, since a whole day may be good or bad."""
        times, means, errors = self.series
        if len(times) < 2:
            raise InputError(f"only one period has runs that show {self.name}.")
        if periods.apart and len(times) >= _LEAST_DAYS:
            return slope_of(means, errors, times)
        if periods.apart:
            problem = f"With fewer than {_LEAST_DAYS} periods, learning cannot be told from having a good day."
            warnings.warn(problem, InputWarning, stacklevel=3)
        (_, slope), (_, error), freedom = self._regress(np.column_stack([np.ones(len(self._times)), self._times]))
        return gap_of(float(slope), float(error), freedom)

    def change(self, slope: Gap, periods: int) -> dict[str, Any]:
        """In the measure's own unit."""
        middle, centre = self._values.mean(), self._times.mean()
        changes = [
            self.undo(middle + each * (periods - 1 - centre)) - self.undo(middle - each * centre) for each in slope[:3]
        ]
        return _trend(Gap(changes[0], changes[1], changes[2], slope.p_value))

    def told(self, trend: Mapping[str, Any], direction: int) -> str:
        size = f"{trend['change']:+.3g} (95%: {trend['low']:+.3g} to {trend['high']:+.3g})"
        if self._losses:
            size += f". Lost runs count as twice as bad as the worst win, and there are {len(self._losses)}"
        if not trend["clear"]:
            return f"There is no clear trend: {self.name} changed by {size}."
        what = {1: "improved", -1: "got worse", 0: "changed"}[direction]
        return f"The player {what}: {self.name} changed by {size}."


def _values_of_losses(game: Domain, runs: list[Trace], shown: dict[Trace, float], direction: int) -> dict[Trace, float]:
    """Give each lost run without a value one from the worst win on its level, or on any if that was never won."""
    wins = {run: value for run, value in shown.items() if game.won(run)}
    if not wins or not direction:
        return {}
    worst = min if direction > 0 else max
    worst_on = {game.task(run): value for run, value in sorted(wins.items(), key=lambda win: -direction * win[1])}
    lost = [run for run in runs if run not in shown and game.finished(run) and not game.won(run)]
    return {run: worst_on.get(game.task(run), worst(wins.values())) * _LOSS_PENALTY**-direction for run in lost}


class _Followed(NamedTuple):
    rows: list[dict[str, Any]]
    trends: dict[str, dict[str, Any]]
    forecast: dict[str, dict[str, float]]
    sentences: list[str]


def _follow_parameters(profiles: Mapping[str, Profile], game: Domain, periods: Periods) -> _Followed:
    """Only where a period determined the parameter."""
    clones, labels = [find_clone(each, game) for each in profiles.values()], list(profiles)
    rows, slopes, forecast = [], {}, {}
    for name, entry in clones[0].components[0].agent.space.items() if clones else ():
        known = {time: each.estimates[name] for time, each in enumerate(clones) if name in each.estimates}
        if entry.kind not in ("real", "integer") or name == PERFORMANCE or len(known) < 2:
            continue
        rows += [_row(labels[time], len(periods.runs[labels[time]]), name, each) for time, each in known.items()]
        values, lows, highs = np.array(list(known.values())).T
        series = _Series(np.array(list(known)), values, (highs - lows) / ERRORS_AN_INTERVAL)
        forecast[name] = Estimate(*np.clip(_next(series, len(labels)), entry.low, entry.high).tolist())._asdict()
        if len(known) > 2:
            slopes[name] = slope_of(series.values, series.errors, series.times / (len(labels) - 1))
    adjusted = holm([each.p_value for each in slopes.values()])
    trends = {name: _trend(each._replace(p_value=p)) for (name, each), p in zip(slopes.items(), adjusted, strict=True)}
    sentences = [f"{name} changed by {each['change']:+.3g}." for name, each in trends.items() if each["clear"]]
    if unread := sum(not each.readable for each in clones):
        sentences.append(f"In {unread} of {len(clones)} periods the parameters cannot be read as the person's.")
    return _Followed(rows, trends, forecast, sentences)
