"""How would this player do on that level?"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from bclone.board.players import BoardClone, find_board_clone
from bclone.core.clones.resolving import AgentLike
from bclone.core.play.simulation import check_runs
from bclone.core.seeds import derive
from bclone.games.balance.experience import DIRECTIONS, beyond
from bclone.games.balance.losses import Loss, losses_of
from bclone.games.balance.trials import Trials, joined
from bclone.physics.balance.board import FELL, TIMED_OUT, board_of
from bclone.physics.balance.distances import ample_time, way_length
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import load_level
from bclone.traces.trace import Floats

RUNS = 400

_RUNS_COMPARED_WITH_RECORDINGS = 5
_MANY_TIMEOUTS = 0.1
_MOST_NAMED = 4


@dataclass(frozen=True)
class Preview:
    """
    Attributes:
        simulated: Whether the player is an agent or the clone of one, and not the clone of a person.
        win_interval: 90%, from the luck of the runs, the uncertainty of the fit, and doubt about the model.
        median_seconds: Of the runs that were won, or of all if none was.
        demand: For left, right, forward and back, the share of all lean that goes that way.
        mean_lean: The mean tilt that way, over all the time of play.
        losses: The commonest first, each as a share of all runs.
        heat: Seconds that a run spends in each part of the board; in the grid's shape, but finer.
    """

    player: str
    simulated: bool
    level: Level = field(repr=False)
    runs: int
    win_rate: float
    win_interval: tuple[float, float]
    fall_rate: float
    timeout_rate: float
    median_seconds: float
    demand: dict[str, float]
    mean_lean: dict[str, float]
    losses: list[Loss] = field(repr=False)
    warnings: list[str]
    heat: Floats = field(repr=False, compare=False)

    def summary(self) -> dict[str, Any]:
        """Plain values for JSON, without the heat map."""
        plain = {"level": self.level.name, "losses": [loss._asdict() for loss in self.losses]}
        return {key: value for key, value in vars(self).items() if key != "heat"} | plain


def preview(
    agent: AgentLike,
    level: Level | str | Path,
    params: Mapping[str, object] | None = None,
    *,
    runs: int = RUNS,
    seed: int = 0,
) -> Preview:
    """Predict play on a level of the board. A profile's runs are shared among the draws of its posterior.

    Args:
        agent: A profile or its file, or the name of an agent or a preset.
        params: Values that replace the agent's own.
    """
    return predict(find_board_clone(agent, params), load_level(level), runs, seed)


def predict(clone: BoardClone, level: Level, runs: int, seed: int) -> Preview:
    return predict_together([clone], level, runs, seed)


def predict_together(clones: Sequence[BoardClone], level: Level, runs: int, seed: int) -> Preview:
    """The mean of several players, each of whom plays `runs` times."""
    check_runs(runs)
    played = [clone.play(level, runs, derive(seed, "preview")) for clone in clones]
    trials, unseen = joined(played), [_beyond_the_recordings(clone, level, seed) for clone in clones]
    losses = losses_of(level, trials.outcomes, trials.ends)
    # The clones share their models, and so their errors, which do not average out.
    low, high = np.mean(
        [clone.win_interval(own, bool(new)) for clone, own, new in zip(clones, played, unseen, strict=True)], axis=0
    ).tolist()
    warned: dict[str, list[str]] = defaultdict(list)
    for clone, new in zip(clones, unseen, strict=True):
        for warning in _about_the_clone(clone, new):
            warned[warning].append(clone.name)
    about_the_clones = [text if len(clones) == 1 else f"{', '.join(names)}: {text}" for text, names in warned.items()]
    return Preview(
        player=", ".join(clone.name for clone in clones) if len(clones) <= _MOST_NAMED else f"{len(clones)} players",
        simulated=any(clone.simulated for clone in clones),
        level=level,
        runs=runs,
        win_rate=float(trials.wins.mean()),
        win_interval=(low, high),
        fall_rate=float(np.mean(trials.outcomes == FELL)),
        timeout_rate=float(np.mean(trials.outcomes == TIMED_OUT)),
        median_seconds=trials.median_seconds,
        demand=dict(zip(DIRECTIONS, trials.demand.tolist(), strict=True)),
        mean_lean=dict(zip(DIRECTIONS, (trials.lean.sum(axis=0) / trials.seconds.sum()).tolist(), strict=True)),
        losses=losses,
        warnings=[*about_the_level(level, trials, losses), *about_the_clones],
        heat=trials.heat / len(trials.wins),
    )


def about_the_level(level: Level, trials: Trials, losses: list[Loss]) -> Iterator[str]:
    timeouts, physics = np.mean(trials.outcomes == TIMED_OUT), level.physics
    if timeouts > _MANY_TIMEOUTS:
        fastest = min(board_of(level).top_speed, physics.acceleration / (physics.damping + 1e-9))
        # Tilting both axes rolls the ball along both at once, which halves the straight steps at best.
        least = (way_length(level) - 2 * level.cell) / fastest / 2
        if level.time_limit < least:
            yield f"Nobody can win: the way takes over {least:.1f} s at full tilt, which is past the time limit."
        else:
            ample = ample_time(level)
            advice = (
                f"A slow player needs about {ample:g} s."
                if ample > level.time_limit
                else "The player tires or is stuck."
            )
            yield f"{timeouts:.0%} of the runs end at the time limit of {level.time_limit:g} s. {advice}"
    elif not trials.wins.any():
        yield f"No run was won. The ball falls most often at column {losses[0].column}, row {losses[0].row}."


def _about_the_clone(clone: BoardClone, unseen: list[str]) -> Iterator[str]:
    if (profile := clone.profile) is None:
        return
    yield from (*clone.notes, *profile.warnings)
    if profile.verdict and profile.verdict.grade in ("poor", "unchecked"):
        yield f"The clone is {profile.verdict.grade}, so do not rely on this prediction."
    if clone.grade == "fair":
        yield "The clone is only fair, so this prediction may be further off than its interval says."
    if len(clone.posterior.draws) == 1:
        yield "The profile holds no refits, so the interval covers only the luck of the runs."
    if unseen:
        yield f"The recordings never showed {'; '.join(unseen)}. There the prediction is a guess."


def _beyond_the_recordings(clone: BoardClone, level: Level, seed: int) -> list[str]:
    if clone.profile is None:
        return []
    players = zip(range(_RUNS_COMPARED_WITH_RECORDINGS), cycle(clone.posterior.players), strict=False)
    runs = [
        domain.play(agent, params, level, derive(seed, "asked", n), "fast") for n, (domain, agent, params) in players
    ]
    return list(beyond(clone.profile.experience, runs))
