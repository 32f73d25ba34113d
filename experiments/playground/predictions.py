"""Each of the author's predictions against what the runs show. The tests are our reconstruction."""

from collections.abc import Callable

import numpy as np
from scipy import stats

from bclone.experiments.playground.runs import CASES, MODES, SIGNIFICANT, individuality, reward, right_way
from bclone.games.playground.measures import activity_counts, contrasts, shares
from bclone.games.playground.recess import Recess
from bclone.physics.playground.yard import BEGIN
from bclone.traces.trace import Floats

Runs = dict[tuple[int, str], list[Recess]]


def judge_predictions(runs: Runs) -> dict[str, str]:
    normal = {case: runs[case, "normal"] for case in CASES}

    def runs_with(test: Callable[[Recess], bool]) -> str:
        return "; ".join(f"case {case}: {sum(map(test, own))} of {len(own)}" for case, own in normal.items())

    def ranking(measure: Callable[[Recess], float]) -> str:
        means = {case: np.mean([measure(each) for each in own]) for case, own in normal.items()}
        return " > ".join(map(str, sorted(CASES, key=lambda case: -means[case])))

    right, moves = right_way(normal[4])
    chance = stats.binomtest(right, moves).pvalue
    return {
        "Behaviour changes (expected in all)": runs_with(_changes),
        "Insults by case (1 least)": ranking(lambda each: shares(activity_counts(each).sum(axis=(0, 1)))[1]),
        "Case 4 nears friends, shuns enemies": f"{right / moves:.0%} of {moves} moves, p {chance:.2g}",
        "Behaviour depends on context (3; probably 2, 4, 5)": runs_with(_depends_on_context),
        "Children differ (all)": runs_with(lambda each: chi_squared(activity_counts(each).sum(axis=1)) < SIGNIFICANT),
        "Some child differs from 4 of 7 (2 to 4; probably not 1)": runs_with(_has_an_original),
        **{
            f"{name}: {first} over {second} (all)": _wilcoxon(runs, measure, first, second)
            for name, measure in (("Reward", reward), ("Individuality", individuality))
            for first, second in (tuple(MODES)[:2], tuple(MODES)[1:], tuple(MODES)[::2])
        },
        "Reward by case (1 > 2, 4 > 3, 5)": ranking(reward),
        "Individuality by case (5 > 2 > 3, 4 > 1)": ranking(individuality),
    }


def chi_squared(table: Floats) -> float:
    """The p-value that rows and columns are unrelated."""
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    return float(stats.chi2_contingency(table).pvalue)


def _changes(recess: Recess) -> bool:
    first, _, last = np.array_split(activity_counts(recess).sum(axis=0), 3)
    return chi_squared(np.array([first.sum(axis=0), last.sum(axis=0)])) < SIGNIFICANT


def _depends_on_context(recess: Recess) -> bool:
    """Each child's contexts with 15 choices or more, against her activities. The children's tests add up."""
    assert recess.players
    log, statistic, freedom = recess.log, 0.0, 0
    for child in recess.focus:
        rows = (log["what"] == BEGIN) & (log["child"] == child) & (log["activity"] < 3)
        table = stats.contingency.crosstab(recess.players.shelves[: len(log)][rows], log["activity"][rows]).count
        table = table[table.sum(axis=1) >= 15]
        if len(table) > 1:
            found = stats.chi2_contingency(table[:, table.any(axis=0)])
            statistic, freedom = statistic + float(found.statistic), freedom + int(found.dof)
    return bool(freedom and stats.chi2.sf(statistic, freedom) < SIGNIFICANT)


def _has_an_original(recess: Recess) -> bool:
    found = contrasts(recess)
    differing = np.array(found.pairs)[(found.p_values < SIGNIFICANT).any(axis=1)]
    return bool(np.bincount(differing.ravel(), minlength=1).max() >= 4)


def _wilcoxon(runs: Runs, measure: Callable[[Recess], float], first: str, second: str) -> str:
    verdicts = []
    for case in CASES:
        gaps = [measure(a) - measure(b) for a, b in zip(runs[case, first], runs[case, second], strict=True)]
        chance = float(stats.wilcoxon(gaps).pvalue) if any(gaps) else 1.0
        verdicts.append(
            f"{case}: {'no difference' if chance >= SIGNIFICANT else 'yes' if np.mean(gaps) > 0 else 'the reverse'}"
        )
    return "; ".join(verdicts)
