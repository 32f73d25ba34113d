"""The next training level, from today's runs. A clone only says where to begin."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bclone.board.coaching.belief import USUAL_WIN_RATE, Belief, difficulty_like
from bclone.board.coaching.decline import losses_in_a_row, reason_to_rest
from bclone.board.coaching.ladder import HARDEST, HEADINGS, difficulty_of, rung
from bclone.board.coaching.near_misses import log_exposure
from bclone.board.coaching.stalls import stalled_seconds
from bclone.board.players import find_board_clone
from bclone.core.clones.clone import Clone
from bclone.core.clones.resolving import AgentLike, warn_of
from bclone.core.recordings.door import open_recordings
from bclone.core.seeds import derive
from bclone.games.balance.domain import Balance
from bclone.games.balance.trials import run_trials
from bclone.physics.balance.level import Level
from bclone.physics.balance.recordings import level_of, won
from bclone.traces.errors import InputError, InputWarning, unknown
from bclone.traces.storage import Traces
from bclone.traces.trace import Trace

LEAST_WIN_RATE, MOST_WIN_RATE = 0.3, 0.95

# Getting easier is never a shock, so it may happen faster.
_MOST_HARDER, _MOST_EASIER = 10, 15
_TRIALS_OF_A_CLONE, _RUNS_A_TRIAL = 6, 40
_OFF_TARGET = 0.12
_SUSPICIOUS_LOSSES, _MOST_DOUBLINGS_OF_TIME = 4, 2


@dataclass(frozen=True)
class Coaching:
    """The next training level, and what the coach believes of the player.

    Attributes:
        win_rate: What the player is expected to win on this level.
        difficulty: From 0 to 100.
        skill_interval: 90%, for the difficulty at which the player wins 70% of their runs.
        rest: None, or why a rest is worth offering first.
        shortfall: None, or a sentence if no level is easy or hard enough.
    """

    level: Level
    win_rate: float
    difficulty: int
    skill_interval: tuple[float, float]
    rest: str | None
    shortfall: str | None


def coach(
    agent: AgentLike | None = None,
    traces: Traces = (),
    *,
    win_rate: float = USUAL_WIN_RATE,
    train: str | None = None,
    seed: int = 0,
) -> Coaching:
    """Choose the next training level. Call it again after each run, with all of today's runs.

    Args:
        agent: A profile or its file, an agent or a preset. It may be wrong, or left out. A poor clone is not used.
        traces: Today's runs, oldest first. Those on other levels than the coach's count only with an agent.
        win_rate: The share of runs that the player should win.
        train: `left`, `right`, `forward` or `back`. By default the directions take turns.
    """
    clone = None if agent is None else find_board_clone(agent)
    if clone:
        warn_of(clone.doubts)
    if clone and (reason := reason_to_ignore(clone)):
        warnings.warn(f"{reason} The coach goes by the runs alone.", InputWarning, stacklevel=2)
        clone = None
    runs = _todays(traces)
    elsewhere = _finished(run for run in runs if difficulty_of(level_of(run)) is None)
    expected = skill_of(clone, seed) if clone else None
    belief = Belief.before_play(expected)
    if clone and expected is not None:
        for run in elsewhere:
            rate = float(run_trials(clone, level_of(run), 3 * _RUNS_A_TRIAL, seed).wins.mean())
            if 0 < rate < 1:
                belief = belief.after_outcomes(difficulty_like(rate, expected), won(run), not won(run))
    elif elsewhere:
        note = f"{len(elsewhere)} of the runs are not on a training level. Without a clone, they say nothing."
        warnings.warn(note, InputWarning, stacklevel=2)
    return next_step(belief, runs, win_rate, train)


def _todays(traces: Traces) -> list[Trace]:
    """Before the first run, today's folder is empty."""
    given = [traces] if isinstance(traces, Trace | str | Path) else traces
    filled = [each for each in given if isinstance(each, Trace) or not Path(each).is_dir() or any(Path(each).iterdir())]
    return open_recordings(filled, Balance.name).prepared if filled else []


def next_step(
    before: Belief, runs: Sequence[Trace], win_rate: float, train: str | None, held: int | None = None
) -> Coaching:
    """`held` is a difficulty that a person chose."""
    check_aims(win_rate, train)
    climbed = on_the_ladder(runs)
    belief = believe(before, climbed)
    difficulty = best = belief.difficulty_for(win_rate)
    if climbed:
        last, run = climbed[-1]
        easiest = max(last - _MOST_EASIER, 0)
        # Nobody should meet a harder level as the answer to a loss.
        hardest = last + _MOST_HARDER if won(run) else easiest if _ran_out_of_time(run) else last
        difficulty = min(max(best, easiest), hardest)
    difficulty = difficulty if held is None else held
    heading = train or HEADINGS[len(climbed) % len(HEADINGS)]
    mirrored = bool((len(climbed) if train else len(climbed) // len(HEADINGS)) % 2)
    shortfall = None
    if best in (0, HARDEST) and abs(belief.win_rate(best) - win_rate) > _OFF_TARGET:
        shortfall = f"No level is {'hard' if best else 'easy'} enough for a win rate of {win_rate:.0%}."
    return Coaching(
        _with_time_for(rung(difficulty, heading, mirrored), [run for _, run in climbed]),
        belief.win_rate(difficulty),
        difficulty,
        (belief.skill.low, belief.skill.high),
        reason_to_rest([run for _, run in climbed], win_rate),
        shortfall,
    )


def check_aims(win_rate: float, train: str | None) -> None:
    if not LEAST_WIN_RATE <= win_rate <= MOST_WIN_RATE:
        raise InputError(f"the win rate is a share from {LEAST_WIN_RATE} to {MOST_WIN_RATE}, not {win_rate:g}.")
    if train is not None and train not in HEADINGS:
        raise unknown("direction", train, HEADINGS)


def on_the_ladder(runs: Iterable[Trace]) -> list[tuple[int, Trace]]:
    """The finished runs on training levels, each with its difficulty."""
    return [(difficulty, run) for run in _finished(runs) if (difficulty := difficulty_of(level_of(run))) is not None]


def believe(belief: Belief, climbed: Sequence[tuple[int, Trace]]) -> Belief:
    runs = [run for _, run in climbed]
    for played, (difficulty, run) in enumerate(climbed, 1):
        if _ran_out_of_time(run) or losses_in_a_row(runs[:played]) >= _SUSPICIOUS_LOSSES:
            # Keeping clear of the pits shows skill only in someone who gets past them.
            belief = belief.doubted()
        else:
            belief = belief.after_exposure(difficulty, log_exposure(run))
        belief = belief.after_outcomes(difficulty, won(run), not won(run)).a_run_later()
    return belief


def reason_to_ignore(clone: Clone) -> str | None:
    """Say why a clone cannot tell where training should begin, if it cannot."""
    if clone.grade == "poor":
        return "The clone is too poor a likeness to say where to begin."
    if clone.fitted and clone.grade == "unchecked":
        return "The clone's runs were too few or too short to check it."
    if clone.profile and clone.profile.experience.get("seconds_near_holes") == 0:
        return "The clone has not seen how the player fares near holes."
    return None


def skill_of(clone: Clone, seed: int = 0) -> float | None:
    """The difficulty at which a clone wins 70% of its runs. None for one in plain Python, which would take too long."""
    if clone.in_python:
        return None
    belief = Belief.before_play()
    for trial in range(_TRIALS_OF_A_CLONE):
        difficulty = int(belief.skill.value)
        level = rung(difficulty, HEADINGS[trial % len(HEADINGS)])
        wins = int(run_trials(clone, level, _RUNS_A_TRIAL, derive(seed, "skill", trial)).wins.sum())
        belief = belief.after_outcomes(difficulty, wins, _RUNS_A_TRIAL - wins)
    return belief.skill.value


def _ran_out_of_time(run: Trace) -> bool:
    if "outcome" in run.meta:
        return run.meta["outcome"].lower() == "timeout"
    return not won(run) and run.seconds > level_of(run).time_limit - 1


def _with_time_for(level: Level, runs: Sequence[Trace]) -> Level:
    """Give more time to a player who kept rolling and still ran out of it. A wider course alone would not help them."""
    too_slow = sum(_ran_out_of_time(run) and stalled_seconds(run) < run.seconds / 2 for run in runs)
    return replace(level, time_limit=level.time_limit * 2 ** min(too_slow, _MOST_DOUBLINGS_OF_TIME))


def _finished(runs: Iterable[Trace]) -> list[Trace]:
    return list(filter(Balance().finished, runs))
