"""What a watcher would notice about the cloned children in a run."""

from typing import Any

import numpy as np

from bclone.core.contract.statistic import Statistic
from bclone.games.playground.recess import Recess
from bclone.physics.playground.plans import AGREE, INSULT, LISTEN, MOVE, TO_HER_FACE, TOWARDS, WAIT
from bclone.physics.playground.yard import BEGIN
from bclone.traces.trace import Floats

STATISTICS = (
    Statistic("insults", "Turns spent insulting", "share", "insults less", "insults more", 0.04, 0.08),
    Statistic("waits", "Turns spent waiting", "share", "waits less", "waits more", 0.04, 0.08),
    Statistic("approaches", "Moves towards a child", "share", "walks away more", "approaches more", 0.06, 0.05),
    Statistic("to_the_face", "Insults to a child's face", "share", "gossips more", "gossips less", 0.06, 0.05),
    Statistic("agreement", "Replies that agree", "share", "agrees less", "agrees more", 0.06, 0.05),
    Statistic(
        "repeats", "Turns that repeat the last", "share", "changes activity more", "repeats herself more", 0.04, 0.05
    ),
    Statistic("friends", "Children who are her friends", "share", "has fewer friends", "has more friends", 0.05, 0.1),
    Statistic("enemies", "Children who are her enemies", "share", "has fewer enemies", "has more enemies", 0.05, 0.1),
    Statistic("company", "Children near her", "share", "is alone more", "is in company more", 0.05, 0.1),
)


def measure(recess: Recess) -> Floats:
    """In the order of `STATISTICS`. Where no child is cloned, it covers them all."""
    log = recess.log
    rows = log.compress(
        (log["what"] == BEGIN) & np.isin(log["child"], recess.focus or range(len(recess.cast.children)))
    )
    turns = rows.compress(rows["activity"] != LISTEN)
    turns = turns.take(np.argsort(turns["child"], kind="stable"))
    activity, same_child = turns["activity"], np.diff(turns["child"]) == 0
    manners = ((MOVE, TOWARDS), (INSULT, TO_HER_FACE), (LISTEN, AGREE))
    return np.array(
        [
            _mean(activity == INSULT),
            _mean(activity == WAIT),
            *(_mean(rows["manner"][rows["activity"] == kind] == manner) for kind, manner in manners),
            _mean(np.diff(activity)[same_child] == 0),
            *(_mean(turns[group] / turns["others"]) for group in ("friends", "enemies", "near")),
        ]
    )


def _mean(values: Any) -> float:
    return float(values.mean()) if len(values) else np.nan
