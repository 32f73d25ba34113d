"""What a watcher would notice about a flight."""

import numpy as np

from bclone.core.contract.statistic import Statistic
from bclone.games.navigator.flight import Flight
from bclone.games.navigator.measures import drawn_lines
from bclone.physics.navigator.rules import LAND, RATE
from bclone.physics.navigator.sky import ASSIGN, EXIT, NOTHING, OUTCOME, PATH, ROUTE
from bclone.traces.trace import Floats

STATISTICS = (
    Statistic("score", "Score", "points/min", "scores less", "scores more", 100, 0.1),
    Statistic("errands", "Ships sent off", "/min", "sends fewer ships off", "sends more ships off", 1, 0.1),
    Statistic(
        "landings", "Ships sent to land", "share", "lands ships less often", "lands ships more often", 0.05, 0.05
    ),
    Statistic("mistakes", "Errands that cost points", "share", "errs less often", "errs more often", 0.03, 0.15),
    Statistic("reaction", "Time to a quick order", "s", "reacts sooner", "reacts later", 0.2, 0.15),
    Statistic("detour", "Extra length of a line", "share", "draws straighter lines", "draws longer lines", 0.02, 0.2),
    Statistic("dodges", "Dodges", "/min", "dodges less", "dodges more", 1, 0.2),
    Statistic("accidents", "Unplanned collisions", "/min", "has fewer accidents", "has more accidents", 0.5, 0.2),
    Statistic("exits", "Ships that fly away", "/min", "lets fewer ships go", "lets more ships go", 0.5, 0.2),
)

# Many ships wait for a partner, so only the quicker orders show the player's own delay.
_QUICK_PERCENTILE = 25


def measure(flight: Flight) -> Floats:
    """In the order of `STATISTICS`."""
    log, minutes = flight.log, flight.tick / RATE / 60
    sent, outcomes = log[(log["what"] == ASSIGN) & (log["other"] != NOTHING)], log[log["what"] == OUTCOME]
    # The second ship of a pair only answers, so its wait says nothing.
    planned, waits = outcomes["planned"] == 1, sent["waited"][sent["planned"] == 1]
    return np.array(
        [
            flight.score / minutes,
            len(sent) / minutes,
            _mean(sent["detail"] == LAND),
            _mean(outcomes["points"][planned] < 0),
            np.percentile(waits, _QUICK_PERCENTILE) / RATE if len(waits) else np.nan,
            _mean(drawn_lines(flight)[1] - 1),
            np.sum((log["what"] == PATH) & (log["detail"] != ROUTE)) / minutes,
            np.sum(~planned & (outcomes["detail"] != LAND)) / minutes,
            np.sum(log["what"] == EXIT) / minutes,
        ]
    )


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else np.nan
