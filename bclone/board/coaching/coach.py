"""The next training level, from the player's clone as today's runs leave it."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median

from bclone.board.coaching.decline import reason_to_rest
from bclone.board.coaching.dosing import next_movement
from bclone.board.coaching.ladder import HARDEST, HEADINGS, climb, difficulty_of
from bclone.board.coaching.standing import USUAL_WIN_RATE, Course, rungs_to, skill_of, try_courses
from bclone.board.hazards import HAZARDS
from bclone.board.players import find_board_clone
from bclone.board.prescription import Prescription, prescribe
from bclone.board.sketch import runs_so_far, sketch_of
from bclone.core.clones.clone import Clone
from bclone.core.clones.resolving import AgentLike, warn_of
from bclone.core.recordings.door import Recordings
from bclone.core.seeds import derive
from bclone.games.balance.domain import Balance
from bclone.games.balance.ramp_stays import stays_at_ramps
from bclone.games.balance.repetitions import Movement, count_repetitions, movements_of
from bclone.games.balance.stalls import stalled_seconds
from bclone.inference.following import follow
from bclone.inference.update import later_runs
from bclone.physics.balance.level import Level
from bclone.physics.balance.recordings import has_tilt, level_of, won
from bclone.traces.errors import InputError, InputWarning, unknown
from bclone.traces.storage import Traces
from bclone.traces.trace import Trace

LEAST_WIN_RATE, MOST_WIN_RATE = 0.3, 0.95

# Getting easier is never a shock, so it may happen faster.
_MOST_HARDER, _MOST_EASIER = 10, 15
#: The hardest first level for someone of whom nothing is known.
_GENTLE_START = 40
_COURSES, _FIRST_RUNGS, _FIRST_CLIMBS = 8, 1000, 1_000_000
_OFF_TARGET = 0.12
_MOST_DOUBLINGS_OF_TIME = 2


@dataclass(frozen=True)
class Coaching:
    """The next training level, and what the clone says of the player.

    Attributes:
        win_rate: What the player is expected to win on this level.
        difficulty: Of its hazards, from 0 to 100.
        skill_interval: 90%, for the difficulty at which the player wins 70% of their runs.
        rest: None, or why a rest is worth offering first.
        shortfall: None, or a sentence if no level is easy or hard enough.
        movement: With a prescription, the direction, lean and hold that each of the level's ramps asks for.
        eased: None, or why that is less than was prescribed.
    """

    level: Level
    win_rate: float
    difficulty: int
    skill_interval: tuple[float, float]
    rest: str | None
    shortfall: str | None
    movement: Movement | None = None
    eased: str | None = None


def coach(
    agent: AgentLike | None = None,
    traces: Traces = (),
    *,
    win_rate: float = USUAL_WIN_RATE,
    train: str | None = None,
    lean: float | None = None,
    hold: float | None = None,
    repeats: int | None = None,
    reach: float | Sequence[float] | None = None,
    share: float | None = None,
    rest_every: int | None = None,
    seed: int = 0,
) -> Coaching:
    """Choose the next training level. Call it again after each run, with all of today's runs.

    Args:
        agent: A profile or its file, an agent or a preset. It may be wrong, or left out. A poor clone is not used.
        traces: Today's runs, oldest first. Those on other levels than the coach's count too.
        win_rate: The share of runs that the player should win.
        train: `left`, `right`, `forward` or `back`. By default the directions take turns.
        lean: With this or `share`, the level follows a prescription, which is given as in `design`.
        rest_every: With a prescription, offer a rest each time that so many more leans have been made.
    """
    prescriptions = prescribe(train, lean, hold, repeats, reach, share)
    if rest_every is not None and not (prescriptions and rest_every > 0):
        raise InputError("a rest comes after 1 lean or more, and those are counted only with a prescription.")
    clone = None if agent is None else find_board_clone(agent)
    if clone:
        warn_of(clone.doubts)
    if clone and (reason := reason_to_ignore(clone)):
        warnings.warn(f"{reason} The coach goes by the runs alone.", InputWarning, stacklevel=2)
        clone = None
    today = runs_so_far(traces)
    if not prescriptions:
        return next_step(clone, today, win_rate, train, seed=seed)
    made = [_leans_made(run) for run in today.prepared if level_of(run).has_ramps]
    step = next_step(clone, today, win_rate, None, None, seed, prescriptions[len(made) % len(prescriptions)])
    if rest_every and sum(made) // rest_every > sum(made[:-1]) // rest_every:
        leans = "1 lean has" if sum(made) == 1 else f"{sum(made)} leans have"
        return replace(step, rest=step.rest or f"{leans} been made.")
    return step


def _leans_made(run: Trace) -> int:
    if not has_tilt(run):
        return sum(stay.crossed for stay in stays_at_ramps(run))
    # A long lean also passes for a short one, so each direction is counted once, by its shortest hold.
    shortest = {each.direction: each for each in sorted(movements_of(level_of(run)), reverse=True)}
    return sum(count_repetitions(run, movement) for movement in shortest.values())


def next_step(
    clone: Clone | None,
    today: Recordings,
    win_rate: float,
    train: str | None,
    held: int | None = None,
    seed: int = 0,
    prescription: Prescription | None = None,
) -> Coaching:
    """`clone` is from before today's runs, or has seen some of them. `held` is a difficulty that a person chose."""
    check_aims(win_rate, None if prescription else train)
    climbed = on_the_ladder(today.prepared, "climb" if prescription else "training")
    player = as_measured = _as_of_now(clone, today, seed)
    course, movement, eased = rungs_to(train or HEADINGS[len(climbed) % len(HEADINGS)]), None, None
    if prescription:
        movement, eased = next_movement(prescription.movement, today.prepared)
        course, as_measured = _climbs_for(movement, prescription.repeats), prescription.fit_out(player)
    # The kinds of hazard take turns, and the courses of a kind differ from run to run and from day to day.
    played, firsts = (len(today.prepared), _FIRST_CLIMBS) if prescription else (len(climbed), _FIRST_RUNGS)
    first = derive(seed, "courses", len(clone.outcomes) if clone else 0) % firsts + played * _COURSES
    variants = [len(HAZARDS) * (first + number) + played % len(HAZARDS) for number in range(_COURSES)]
    allowed = (held, held) if held is not None else _allowed_after(climbed, known=clone is not None)
    tried = try_courses(as_measured, course, variants, win_rate, allowed, seed)
    # A held difficulty keeps its usual meaning, so it gets a middling course.
    aim = win_rate if held is None else median(each.win_rate for each in tried)
    # Courses that are far too hard may all be lost every time, and then the easiest is the nearest.
    chosen = min(tried, key=lambda each: (abs(each.win_rate - aim), each.difficulty * (each.win_rate < aim / 2)))
    shortfall, off = None, abs(chosen.win_rate - win_rate) > _OFF_TARGET
    if held is None and (chosen.difficulty, chosen.win_rate > win_rate) in ((0, False), (HARDEST, True)) and off:
        shortfall = f"No level is {'hard' if chosen.difficulty else 'easy'} enough for a win rate of {win_rate:.0%}."
        if prescription and not chosen.difficulty:
            shortfall += " Ask for a smaller lean, a shorter hold or fewer repeats."
    runs, skill = [run for _, run in climbed], skill_of(player, seed)
    return Coaching(
        _with_time_for(chosen.level, runs),
        chosen.win_rate,
        chosen.difficulty,
        (skill.low, skill.high),
        reason_to_rest(runs, win_rate),
        shortfall,
        movement,
        eased,
    )


def _climbs_for(movement: Movement, ramps: int) -> Course:
    return lambda difficulty, variant: climb(difficulty, movement, ramps, variant)


def _allowed_after(climbed: Sequence[tuple[int, Trace]], known: bool) -> tuple[int, int]:
    """The least and the greatest difficulty of the next level."""
    if not climbed:
        return 0, HARDEST if known else _GENTLE_START
    last, run = climbed[-1]
    easiest = max(last - _MOST_EASIER, 0)
    if won(run):
        return easiest, min(last + _MOST_HARDER, HARDEST)
    # Nobody should meet a harder level as the answer to a loss.
    return easiest, easiest if _ran_out_of_time(run) else last


def _as_of_now(clone: Clone | None, today: Recordings, seed: int) -> Clone:
    if clone is None:
        return sketch_of(today.ordinary, seed)
    return follow(clone, [run for _, run in later_runs(clone, today)], seed, in_a_visit=True)


def check_aims(win_rate: float, train: str | None) -> None:
    if not LEAST_WIN_RATE <= win_rate <= MOST_WIN_RATE:
        raise InputError(f"the win rate is a share from {LEAST_WIN_RATE} to {MOST_WIN_RATE}, not {win_rate:g}.")
    if train is not None and train not in HEADINGS:
        raise unknown("direction", train, HEADINGS)


def on_the_ladder(runs: Iterable[Trace], kind: str = "training") -> list[tuple[int, Trace]]:
    """The finished runs on the coach's levels of one kind, each with its difficulty."""
    rated = ((difficulty_of(level_of(run), kind), run) for run in _finished(runs))
    return [(difficulty, run) for difficulty, run in rated if difficulty is not None]


def reason_to_ignore(clone: Clone) -> str | None:
    """Say why a clone cannot tell where training should begin, if it cannot."""
    if clone.grade == "poor":
        return "The clone is too poor a likeness to say where to begin."
    if clone.fitted and clone.grade == "unchecked":
        return "The clone's runs were too few or too short to check it."
    if clone.profile and clone.profile.experience.get("seconds_near_holes") == 0:
        return "The clone has not seen how the player fares near holes."
    return None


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
