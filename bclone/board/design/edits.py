"""The smallest edits that move a level's win rate towards a target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from bclone.board.design.audience import SHUT_OUT_BELOW
from bclone.board.design.brief import WIN_TOLERANCE, check_win_rate
from bclone.board.design.strokes import Stroke, easing_strokes, hardening_strokes
from bclone.board.players import find_board_clones, in_their_game, play_together
from bclone.core.clones.clone import Clone
from bclone.core.clones.resolving import AgentLike
from bclone.core.seeds import derive
from bclone.core.threads import ThreadPool
from bclone.games.balance.trials import Trials, joined
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import load_level

_MOST_SUGGESTIONS, _FINALISTS = 3, 6
#: Shared among the members. The finalists are judged with new seeds, as they were lucky with the old.
_GLANCE_RUNS, _FINAL_RUNS = 320, 2400
_SHARE_OF_RUNS_IN_PYTHON = 1 / 16
# A smaller gain is within chance. Each further cell must gain a little more.
_LEAST_GAIN, _GAIN_A_CELL = 0.02, 0.004
# An edit is the smallest that helps, and not the one that is best on paper, if it closes this share of the gap.
_SHARE_THAT_SUFFICES = 0.75


@dataclass(frozen=True)
class Suggestion:
    """One stroke that brings a level nearer to a win rate.

    Attributes:
        cells: Each changed cell's column, row and new symbol. There are none if only the time limit changes.
        level: With the edit made.
        before, after: The audience's predicted mean win rate.
        shut_out: How many players would still win less than one run in five.
    """

    sentence: str
    cells: list[tuple[int, int, str]]
    level: Level = field(repr=False)
    before: float
    after: float
    shut_out: int

    def summary(self) -> dict[str, Any]:
        """Plain values for JSON, with the time limit in place of the level."""
        plain = {key: value for key, value in vars(self).items() if key != "level"}
        return plain | {"time_limit": self.level.time_limit}


def suggest(
    agents: AgentLike | Sequence[AgentLike],
    level: Level | str | Path,
    params: Mapping[str, object] | None = None,
    *,
    win_rate: float = 0.7,
    seed: int = 0,
) -> list[Suggestion]:
    """Up to three alternative edits of one stroke each, the best first. Locked cells stay as they are.

    There are none if the level is within five points of `win_rate`, or if no stroke brings it nearer.

    Args:
        agents: Profiles, their files or folders of them, or the names of agents or presets.
    """
    return suggest_edits(find_board_clones(agents, params), load_level(level), win_rate, seed)


def suggest_edits(
    clones: Sequence[Clone], level: Level, target: float, seed: int = 0, shown: float | None = None
) -> list[Suggestion]:
    """The edits' effects count from `shown`, if the user has already been given a win rate."""
    check_win_rate(target)
    level = in_their_game(clones, level)
    share = _SHARE_OF_RUNS_IN_PYTHON if any(clone.in_python for clone in clones) else 1

    def play(edited: Level, runs: int, purpose: str) -> list[Trials]:
        return play_together(clones, edited, round(runs * share), derive(seed, purpose))

    def merit(stroke: Stroke, before: float, after: float) -> float:
        gap = abs(before - target)
        return min(gap - abs(after - target), _SHARE_THAT_SUFFICES * gap) - _GAIN_A_CELL * len(stroke.cells)

    now = joined(play(level, _FINAL_RUNS, "final"))
    before = float(now.wins.mean()) if shown is None else shown
    if abs(before - target) <= WIN_TOLERANCE:
        return []
    strokes = (easing_strokes if before < target else hardening_strokes)(level, now)
    with ThreadPool(None) as threads:
        levels = [level, *(stroke.level for stroke in strokes)]
        first, *glances = threads.map(lambda each: joined(play(each, _GLANCE_RUNS, "glance")).wins.mean(), levels)
        merits = [merit(each, before, before + glance - first) for each, glance in zip(strokes, glances, strict=True)]
        finalists = _apart([strokes[index] for index in np.argsort(merits)[::-1]], 2)[:_FINALISTS]
        played = threads.map(lambda each: play(each.level, _FINAL_RUNS, "final"), finalists)
        rates = {
            stroke: np.mean([own.wins for own in each], axis=1) for stroke, each in zip(finalists, played, strict=True)
        }
    after = {stroke: float(np.clip(before + each.mean() - now.wins.mean(), 0, 1)) for stroke, each in rates.items()}
    helpful = [stroke for stroke in finalists if abs(before - target) - abs(after[stroke] - target) >= _LEAST_GAIN]
    best = _apart(sorted(helpful, key=lambda stroke: -merit(stroke, before, after[stroke])), 1)
    return [
        Suggestion(
            each.sentence, [*each.cells], each.level, before, after[each], int(sum(rates[each] < SHUT_OUT_BELOW))
        )
        for each in best[:_MOST_SUGGESTIONS]
    ]


def why_no_edit(win_rate: float, target: float) -> str:
    if abs(win_rate - target) <= WIN_TOLERANCE:
        return f"The level is already near the target of {target:.0%}."
    return f"No single stroke brings the level clearly nearer to {target:.0%}."


def _apart(strokes: Sequence[Stroke], most_alike: int) -> list[Stroke]:
    """In order, leaving out any that paints a cell as `most_alike` earlier ones already do."""
    kept: list[Stroke] = []
    for stroke in strokes:
        own = {cell[:2] for cell in stroke.cells}
        if sum(not own.isdisjoint(cell[:2] for cell in other.cells) for other in kept) < most_alike:
            kept.append(stroke)
    return kept
