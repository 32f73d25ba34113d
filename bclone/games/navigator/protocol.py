"""The study with people that the thesis planned: a practice game, then six with one change each."""

from typing import Any

import numpy as np

from bclone.core.seeds import stream
from bclone.games.navigator.flight import Flight
from bclone.physics.navigator.rules import RATE
from bclone.physics.navigator.scenario import BUILT_IN, Scenario, one_change
from bclone.physics.navigator.sky import NOTICE, PATH, SPAWN

PARTICIPANTS = 24
GAMES = (
    *(("match", "destroy"), ("create", "avoid"), ("avoid", "destroy")),
    *(("avoid", "match"), ("create", "match"), ("destroy", "create")),
)
# Williams (1949): in the six shifts of this row, each game follows each other game once.
_WILLIAMS_ROW = np.array([0, 1, 5, 2, 4, 3])
_SECONDS, _EARLIEST, _LATEST = 300, 105, 195


def order_of(participant: int) -> list[int]:
    """Participants count from 1. Each six in turn share a square, and the squares name the games differently."""
    square, shift = divmod((participant - 1) % PARTICIPANTS, len(GAMES))
    return stream(0, "square", square).permutation(len(GAMES))[(_WILLIAMS_ROW + shift) % len(GAMES)].tolist()


def schedule(participant: int) -> list[Scenario]:
    """The practice game is first. Its score is not shown."""
    times = stream(participant, "changes").uniform(_EARLIEST, _LATEST, len(GAMES)).round(1).tolist()
    games = [one_change(*GAMES[game], times[game], _SECONDS) for game in order_of(participant)]
    return [BUILT_IN["avoid"].model_copy(update={"name": "practice"}), *games]


def log_row(flight: Flight) -> dict[str, Any]:
    """What the study logs of one game."""
    log, seconds = flight.log, flight.tick / RATE
    drawn, spawns = log[log["what"] == PATH], log[log["what"] == SPAWN]
    ships, firsts = np.unique(drawn["ship"], return_index=True)
    delays = (drawn["tick"][firsts] - spawns["tick"][ships - 1]) / RATE
    change = flight.scenario.goals[1].at if len(flight.scenario.goals) > 1 else None
    noticed = log["tick"][log["what"] == NOTICE] / RATE
    after = noticed[noticed >= (np.inf if change is None else change)]
    return {
        "level": flight.scenario.name,
        "seconds": seconds,
        "score": flight.score,
        "change_at": change,
        "noticed_after": round(float(after[0]) - change, 1) if change is not None and len(after) else None,
        "early_marks": len(noticed) - len(after),
        "draws_per_second": round(len(drawn) / seconds, 3),
        "redraws": len(drawn) - len(ships),
        "first_draw_delay": round(float(delays.mean()), 2) if len(delays) else None,
    }
