"""Ball's Experiment 1: how fast is each change of goal noticed, and what does it cost?"""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure
from scipy import stats

from bclone.core.display.figures import CLONE, RECORDED, panels
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.navigator.games import LATE, PAIRS, Game, arrow, mean, numbers, play_pairs, shortfall, timely
from bclone.physics.navigator.rules import POINTS, goal_distance
from bclone.research.studies.comparisons import margin

_PUBLISHED_DETECTION = {("match", "destroy"): 4.99, ("avoid", "create"): 35.1}
_PUBLISHED_SHORTFALL = {("match", "create"): 7585, ("avoid", "create"): 10714}
_PUBLISHED_FALSE_ALARMS = {"avoid": "2/0", "match": "3/0", "destroy": "20/47", "create": "13/10"}


def run(setup: Setup) -> Result:
    games = play_pairs(setup, numbers({}), (150, 300))
    rows = [_row(setup, pair, [game for game in games if game.pair == pair]) for pair in PAIRS]
    setup.keep("navigator-changes", _figure(rows))
    return Result(rows, _summary(setup, games, rows))


def _row(setup: Setup, pair: tuple[str, str], games: Sequence[Game]) -> dict[str, Any]:
    missed = sum(math.isinf(game.adaptation.detection) for game in games)
    short = [shortfall(setup, game) for game in games]
    return {
        "change": arrow(pair),
        "distance": goal_distance(*pair),
        "detection": mean(timely(games)),
        "±95%": margin(timely(games)),
        "published": _PUBLISHED_DETECTION.get(pair),
        "late": len(games) - len(timely(games)) - missed,
        "undetected": missed,
        "learning": mean([min(game.adaptation.learning, LATE) for game in games if game.adaptation.detection <= LATE]),
        "score": mean([game.score for game in games]),
        "shortfall": mean(short),
        "shortfall ±95%": margin(short),
        "published shortfall": _PUBLISHED_SHORTFALL.get(pair),
    }


def _summary(setup: Setup, games: Sequence[Game], rows: list[dict[str, Any]]) -> dict[str, Any]:
    prompt, scores = [game for game in games if game.adaptation.detection <= LATE], [game.score for game in games]
    by_condition = {
        f"{arrow(pair)} at {change} s": mean([game.score for game in games if game[:2] == (pair, change)])
        for pair in PAIRS
        for change in (150, 300)
    }
    worst, *_, best = sorted(by_condition, key=by_condition.__getitem__)

    def correlation(values: list[float]) -> str:
        found = stats.pearsonr(values, timely(prompt))
        return f"{found.statistic:.3f} (p {found.pvalue:.3f})"

    def false_alarms(goal: str) -> str:
        before = sum(game.adaptation.false_before for game in games if game.pair[0] == goal)
        return f"{before}/{sum(game.adaptation.false_after for game in games if game.pair[1] == goal)}"

    return {
        "mean score (published 30,052)": f"{mean(scores):,.0f} ± {margin(scores):,.0f}",
        "range (−1,200 to 36,100)": f"{min(scores):,} to {max(scores):,}",
        "best (create→avoid at 150 s, 32,990)": f"{best}, {by_condition[best]:,.0f}",
        "worst (destroy→match at 300 s, 26,825)": f"{worst}, {by_condition[worst]:,.0f}",
        "mean shortfall (9,047)": mean([shortfall(setup, game) for game in games]),
        "mean detection (9.19 s)": f"{mean(timely(games)):.2f} ± {margin(timely(games)):.2f}",
        "slowest (avoid→create)": max(rows, key=lambda row: (math.isnan(row["detection"]), row["detection"]))["change"],
        "undetected (18 of 720)": f"{sum(row['undetected'] for row in rows)} of {len(games)}",
        "r with change time (−0.017, p 0.681)": correlation([game.change for game in prompt]),
        "r with goal distance (−0.508)": correlation([goal_distance(*game.pair) for game in prompt]),
        "r with shortfall (none)": correlation([shortfall(setup, game) for game in prompt]),
        **{
            f"false alarms under {goal}, before/after ({_PUBLISHED_FALSE_ALARMS[goal]})": false_alarms(goal)
            for goal in POINTS
        },
    }


def _figure(rows: list[dict[str, Any]]) -> Figure:
    figure, (left, right) = panels(2, (5, 4), across=2)
    rows = sorted(rows, key=lambda row: -row["distance"])
    for axes, (ours, error, published), label in (
        (left, ("detection", "±95%", "published"), "seconds to a timely alarm"),
        (right, ("shortfall", "shortfall ±95%", "published shortfall"), "shortfall from the ideal score"),
    ):
        names = [f"{row['change']} ({row['distance']})" for row in rows]
        axes.barh(
            names, [row[ours] for row in rows], xerr=[row[error] for row in rows], color=RECORDED, label="ours, ±95%"
        )
        axes.plot([row[published] or math.nan for row in rows], names, "D", color=CLONE, label="published")
        axes.set_xlabel(label)
    left.set_ylabel("change (goal distance)")
    right.set_yticks([])
    left.legend()
    return figure
