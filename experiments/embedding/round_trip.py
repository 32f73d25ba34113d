"""An embedded clone plays a Godot scene. Do `calibrate` and `fit` on its logs give that player back?"""

from collections.abc import Sequence
from typing import Any

import numpy as np

import bclone
from bclone.core.clones.resolving import AgentLike
from bclone.core.seeds import derive
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.embedding import tools
from bclone.experiments.embedding.scene import Game, play_in_godot
from bclone.experiments.measuring import scratch_folder
from bclone.physics.balance.recordings import BALL, won
from bclone.traces.trace import Trace

#: A simulated player, a level that it wins only some of the time, and the game.
TRIPS = (
    ("human", "maze-6", Game()),
    ("weak-left", "maze-8", Game(rate=120, max_tilt=14, damp=1.2, bounce=0.2)),
    ("tremor", "maze-10", Game(rate=50, max_tilt=12, damp=1.5, wall_friction=0.6)),
    ("flexible", "maze-8", Game(max_tilt=20, damp=1.3, bounce=0.6)),
)
# A fit follows the share of its logs that were won. Chance alone moves that by up to 9 points in 30 runs, and 5 in 100.
_LOGGED, _JUDGED = 100, 200


def run(setup: Setup) -> Result:
    if tools.missing():
        return tools.skipped()
    rows = [_trip(*trip, setup) for trip in setup.each(TRIPS[:1] if setup.quick else TRIPS, "round trips")]
    return Result(
        rows,
        {
            "largest pace error": max(abs(row["clone's pace"] / row["pace"] - 1) for row in rows),
            "largest win rate error": max(abs(row["predicted"] - row["win rate"]) for row in rows),
        },
    )


def _trip(player: str, name: str, game: Game, setup: Setup) -> dict[str, Any]:
    def play(agent: AgentLike, level: bclone.Level, runs: int, purpose: str) -> list[Trace]:
        with scratch_folder() as folder:
            return bclone.load(play_in_godot(agent, level, game, runs, derive(setup.seed, purpose) >> 32, folder))

    (logged, judged), drawn = (4, 4) if setup.quick else (_LOGGED, _JUDGED), bclone.load_level(name)
    logs = play(player, drawn, logged, "logs")
    found = bclone.calibrate(logs)
    hurry = bclone.Settings(budget=60, certainty=False) if setup.quick else None
    clone = bclone.fit(logs, level=found.level, settings=hurry, seed=setup.seed, workers=setup.workers)
    first, second = play(player, drawn, judged, "first"), play(clone, found.level, judged, "second")
    return {
        "language": tools.godot_language(),
        "player": player,
        "level": name,
        "Hz": game.rate,
        "pace": pace(first),
        "clone's pace": pace(second),
        "win rate": np.mean([won(each) for each in first]).item(),
        "predicted": bclone.preview(clone, found.level, seed=setup.seed).win_rate,
        "clone's win rate": np.mean([won(each) for each in second]).item(),
        "logs' win rate": np.mean([won(each) for each in logs]).item(),
        "grade": clone.verdict.grade if clone.verdict else "",
        "acceleration": found.acceleration,
        "damping": found.damping,
        "restitution": found.restitution,
        "ball radius": found.ball_radius,
    }


def pace(runs: Sequence[Trace]) -> float:
    """The ball's mean speed in m/s."""
    metres = sum(np.linalg.norm(np.diff(each.stack(BALL), axis=0), axis=1).sum() for each in runs)
    return float(metres / sum(each.seconds for each in runs))
