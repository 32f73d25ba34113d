"""Previews of the board, which plays thousands of runs without traces and says where they go."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import PlayedLevel
from bclone.core.play.doubt import Discrepancy, smoothed
from bclone.core.play.previewer import Outlook, Previewer
from bclone.core.seeds import derive
from bclone.games.balance.directions import DIRECTIONS
from bclone.games.balance.experience import asked_by, beyond
from bclone.games.balance.losses import Loss, losses_of
from bclone.games.balance.played import packed_grid, played_levels
from bclone.games.balance.reach import able_to_climb, check_reach, reach_of, with_reach
from bclone.games.balance.repetitions import Movement, movements_of
from bclone.games.balance.trials import Trials, joined, run_trials
from bclone.physics.balance.board import FELL, TIMED_OUT, board_of
from bclone.physics.balance.distances import ample_time, way_length
from bclone.physics.balance.level import RAMPS, Level
from bclone.physics.balance.recordings import level_of
from bclone.traces.trace import Floats, Trace

EXAMPLES = 5
MANY_TIMEOUTS = 0.1
_PLAYS_FOR_A_CHANCE = 80


@dataclass(frozen=True)
class Preview(Outlook):
    """An `Outlook` for the board, whose `level` is the `Level` itself.

    Attributes:
        median_seconds: Of the runs that were won, or of all if none was.
        demand: For left, right, forward and back, the share of all lean that goes that way.
        mean_lean: The mean tilt that way, over all the time of play.
        leans: What the level's ramps draw out in a won run: each movement's direction, tilt and hold, and how often.
        losses: The commonest first, each as a share of all runs.
        heat: Seconds that a run spends in each part of the board; in the grid's shape, but finer.
    """

    level: Level = field(repr=False)
    fall_rate: float
    timeout_rate: float
    median_seconds: float
    demand: dict[str, float]
    mean_lean: dict[str, float]
    leans: dict[Movement, int]
    losses: list[Loss] = field(repr=False)
    heat: Floats = field(repr=False, compare=False)

    @property
    def leans_in_words(self) -> str:
        return "; and ".join(movement.times(count) for movement, count in self.leans.items())

    def summary(self) -> dict[str, Any]:
        """Plain values for JSON, without the heat map."""
        plain: dict[str, Any] = {"level": self.level.name, "losses": [loss._asdict() for loss in self.losses]}
        plain["leans"] = [movement._asdict() | {"repeats": count} for movement, count in self.leans.items()]
        return {key: value for key, value in super().summary().items() if key != "heat"} | plain


class BoardPreviewer(Previewer):
    #: Set on the bench's development families.
    discrepancy = Discrepancy(lasting=0.085, unseen=0.26)

    def play(self, clone: Clone, level: Level, runs: int, seed: int) -> Trials:
        return run_trials(clone, level, runs, seed)

    def with_reach(self, clone: Clone, level: Level, reach: float) -> Clone:
        check_reach(reach)
        for direction, _, _ in movements_of(level):
            clone = with_reach(clone, direction, reach)
        return clone if level.has_ramps else super().with_reach(clone, level, reach)

    def examples(self, clone: Clone, level: Level, results: Any, seed: int) -> list[Trace]:
        return [
            game.play(agent, params, level, derive(seed, "example", index), game.engines[-1])
            for index, (game, agent, params) in zip(range(EXAMPLES), cycle(clone.turns(seed)))
        ]

    def always_alike(self, clone: Clone, examples: Sequence[Trace]) -> bool:
        return super().always_alike(clone, examples) and not level_of(examples[0]).physics.disturbance

    def beyond_recordings(self, clone: Clone, examples: Sequence[Trace]) -> list[str]:
        return never_shown(clone, level_of(examples[0]), asked_by(examples)) if clone.profile else []

    def disagreement(self, clone: Clone, wins: NDArray[np.bool_]) -> float:
        """The board's `discrepancy` was measured with this in it."""
        return 0.0

    def chance_of(self, clone: Clone, recording: Trace, seed: int) -> float:
        if clone.in_python:
            return super().chance_of(clone, recording, seed)
        level = level_of(recording)
        # The chance is that of keeping the ball. A run that ends at a ramp is not counted against it.
        for direction, lean, _ in movements_of(level):
            clone = able_to_climb(clone, direction, lean)
        wins = run_trials(clone, level, _PLAYS_FOR_A_CHANCE, seed).wins
        return smoothed(float(wins.sum()), len(wins))

    def played(self, unseen: Sequence[tuple[Clone, Trace]], seed: int) -> list[PlayedLevel]:
        return played_levels(unseen, seed)

    def detailed(self, common: Outlook, level: Level, results: Sequence[Trials]) -> Preview:
        trials = joined(results)
        losses = losses_of(level, trials.outcomes, trials.ends)
        warnings = [*about_the_level(level, trials, losses), *common.warnings]
        return Preview(
            **vars(replace(common, level=level, warnings=warnings)),
            fall_rate=float(np.mean(trials.outcomes == FELL)),
            timeout_rate=float(np.mean(trials.outcomes == TIMED_OUT)),
            median_seconds=common.median_length,
            demand=dict(zip(DIRECTIONS, trials.demand.tolist(), strict=True)),
            mean_lean=dict(zip(DIRECTIONS, (trials.lean.sum(axis=0) / trials.seconds.sum()).tolist(), strict=True)),
            leans=movements_of(level),
            losses=losses,
            heat=trials.heat / len(trials.wins),
        )


def never_shown(clone: Clone, level: Level, asked: Mapping[str, float]) -> list[str]:
    """What a level asks for, and the clone's recordings never showed."""
    if not clone.profile:
        return []
    too_far = [
        f"a lean {direction} as far as the ramps need, so give the clone its measured reach"
        for direction, lean, _ in movements_of(level)
        if reach_of(clone, direction) < lean
    ]
    if clone.profile.played and packed_grid(level) in (each.grid for each in clone.profile.played):
        # A narrow passage may be a small part of all the recordings, but this level's were among them.
        asked = {key: value for key, value in asked.items() if not key.startswith("narrowest")}
    return [*beyond(clone.profile.experience, asked), *dict.fromkeys(too_far)]


def about_the_level(level: Level, trials: Trials, losses: list[Loss]) -> Iterator[str]:
    timeouts, physics = np.mean(trials.outcomes == TIMED_OUT), level.physics
    if timeouts > MANY_TIMEOUTS:
        fastest = min(board_of(level).top_speed, physics.acceleration / (physics.damping + 1e-9))
        # Tilting both axes rolls the ball along both at once, which halves the straight steps at best.
        least = (way_length(level) - 2 * level.cell) / fastest / 2
        stuck = next(each for each in losses if each.how == "timeout")
        if _beside_a_ramp(level, stuck):
            yield (
                f"{timeouts:.0%} of the runs end at the time limit, most often at a ramp. "
                f"The player cannot hold its tilt of {physics.ramp_lean:g} for long enough."
            )
        elif level.time_limit < least:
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
        yield f"No run was won. The ball is lost most often at column {losses[0].column}, row {losses[0].row}."


def _beside_a_ramp(level: Level, loss: Loss) -> bool:
    around = level.grid[max(loss.row - 1, 0) : loss.row + 2, max(loss.column - 1, 0) : loss.column + 2]
    return bool(np.isin(around, list(RAMPS.values())).any())
