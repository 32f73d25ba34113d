"""The next level to record, given the runs so far."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bclone.board.coaching.decline import losses_in_a_row
from bclone.board.hazards import EASIEST, HARDEST, HAZARDS, ball_for, layout
from bclone.board.sketch import runs_so_far, sketch_of
from bclone.core.clones.clone import Clone
from bclone.core.clones.resolving import AgentLike, find_clone
from bclone.core.contract.registry import domain_of
from bclone.core.play.doubt import interval_around
from bclone.core.recordings.door import Recordings
from bclone.core.seeds import stream
from bclone.games.balance.domain import Balance
from bclone.games.balance.trials import run_trials
from bclone.physics.balance.level import Level, rows_of
from bclone.physics.balance.recordings import level_of, won
from bclone.traces.errors import InputError
from bclone.traces.storage import Traces
from bclone.traces.trace import Trace

MOST_SECONDS = 300
#: Of one probe, whose way is about two metres at most.
TIME_LIMIT = 30.0
#: The cells of the built-in and the designed levels lie between these sizes, in metres.
_SMALLEST_CELL, _LARGEST_CELL = 0.1, 0.17
#: So many probes have another ball, which shows how the player copes with one.
_SHARE_OF_OTHER_DAMPING, _SHARE_JOSTLED = 0.18, 0.07
_PREFIX = "probe-"
#: A lost run says more than a won one, so probes are as hard as they can be while they are still mostly won.
_WIN_RATE = 0.68
#: The aim rises by this much for each win that the player is short of that share.
_KINDNESS = 0.05
_FIRST_WIN_RATES = (0.98, 0.92, 0.85, 0.8, 0.75)
#: The sketch of a first few runs may flatter the player, so the hardness rises by at most this much a run.
_FIRST_HARDNESS, _RAMP = -0.2, 0.15
_CANDIDATES, _RUNS = 12, 96
#: More play adds little once a win rate of a half is known to within this much either way.
_ENOUGH_DOUBT = 0.165
_HOPELESS_LOSSES, _MOST_PROBES = 8, 60
_LEAST_QUESTS, _ENOUGH_DISAGREEMENT = 10, 0.02


@dataclass(frozen=True)
class Probe:
    """The next level to record, and how much is known of the player.

    Attributes:
        level: A `Level`, or in the quest a map, whose `text` is its file.
        win_rate: Roughly how likely the player is to win it.
        doubt: How far a predicted win rate of a half may be off either way, nine times in ten. In the quest, it is
            the chance that two planners which fit the runs take different goals somewhere on a usual map.
        seconds: Of play on probes so far.
        enough: Whether more play would add little, or the time is up. `reason` then says which.
    """

    level: Any
    win_rate: float
    doubt: float
    seconds: float
    enough: bool
    reason: str | None


def probe(traces: Traces | Recordings = (), *, agent: AgentLike | None = None, seed: int = 0) -> Probe:
    """Choose a short level at the edge of the player's skill. Call it again after each run, with all the runs so far.

    Runs of the quest get the map on which the planners that fit them disagree most.

    Args:
        traces: Oldest first. Runs on other levels count too.
        agent: In the quest, a planner whose cases are kept. By default they are learnt from the runs, as in a fit.
    """
    recordings = traces if isinstance(traces, Recordings) else runs_so_far(traces, domain=None)
    if recordings.domain.name == "quest":
        return _probe_quest(recordings, agent, seed)
    if agent is not None:
        raise InputError("a probe takes an agent only with runs of the quest. Leave it out, or record a game first.")
    domain_of(recordings.given, Balance.name)
    runs = recordings.ordinary
    probes = [run for run in runs if is_probe(level_of(run))]
    clone, rng = sketch_of(runs, seed), stream(seed, "probe", len(runs))
    doubts = {kind: _doubt_about(clone, kind) for kind in HAZARDS}
    # Each kind has its turn before any has another, and the least known goes first.
    turn = {level_of(run).name.rpartition("-")[2] for run in probes[len(probes) - len(probes) % len(HAZARDS) :]}
    kind = max((each for each in HAZARDS if each not in turn), key=doubts.__getitem__)
    level, win_rate = _level_for(clone, kind, _aim(probes), min(_FIRST_HARDNESS + _RAMP * len(runs), HARDEST), rng)

    doubt = float(np.ptp(interval_around(0.5, float(np.mean([*doubts.values()]))))) / 2
    seconds = sum(run.seconds for run in probes)
    reason = _reason_to_stop(probes, doubt, seconds)
    level = replace(level, name=f"{_PREFIX}{len(probes) + 1}-{kind}")
    return Probe(level, win_rate, doubt, seconds, reason is not None, reason)


def _probe_quest(recordings: Recordings, agent: AgentLike | None, seed: int) -> Probe:
    from bclone.games.quest.domain import Quest
    from bclone.games.quest.planner import PLANNER
    from bclone.games.quest.probing import MOST_GAMES, next_map

    quest, runs = recordings.domain, recordings.ordinary
    assert isinstance(quest, Quest)
    planner = find_clone(agent or PLANNER.name, quest).leading.agent
    if planner.controller is not PLANNER.controller:
        raise InputError(f"the quest's probes are for the planner, and this is '{planner.name}'. Leave the agent out.")
    if not planner.memory and not any(map(quest.won, runs)):
        raise InputError("the planner learns from a game that was won, and none of these was. Record one first.")
    planner, fitted = planner.having_studied(runs)
    level, win_rate, doubt = next_map(planner, list(map(quest.game_of, fitted)), seed)
    reason = None
    if len(fitted) >= _LEAST_QUESTS and doubt <= _ENOUGH_DISAGREEMENT:
        reason = "The planners that fit these games best agree on nearly every map."
    elif len(fitted) >= MOST_GAMES:
        reason = f"The planners still disagree after {len(fitted)} games, so 'scripted' may suit this player better."
    return Probe(level, win_rate, doubt, sum(run.seconds for run in runs), reason is not None, reason)


def is_probe(level: Level) -> bool:
    return level.name.startswith(_PREFIX)


def _doubt_about(clone: Clone, kind: str) -> float:
    """On a usual level of this kind."""
    return Balance.previewer.doubt(clone, Level(rows_of(layout(kind, 0.5, False, stream(0, "usual")))), 0.5)


def _finished(runs: Sequence[Trace]) -> list[Trace]:
    return list(filter(Balance().finished, runs))


def _aim(probes: Sequence[Trace]) -> float:
    shortfall = max(sum(_WIN_RATE - won(run) for run in _finished(probes)), 0)
    first = _FIRST_WIN_RATES[len(probes)] if len(probes) < len(_FIRST_WIN_RATES) else 0
    return max(first, min(_WIN_RATE + _KINDNESS * shortfall, _FIRST_WIN_RATES[0]))


def _level_for(clone: Clone, kind: str, aim: float, hardest: float, rng: np.random.Generator) -> tuple[Level, float]:
    """The best of some random levels, whose hardness homes in on the aim (Robbins and Monro 1951)."""
    hardness, tried = min(hardest, 0.5), []
    for number in range(_CANDIDATES):
        level = _random_level(kind, hardness, rng)
        wins = run_trials(clone, level, _RUNS, int(rng.integers(2**62))).wins
        tried.append((level, Balance.previewer.believed(clone, level, wins)))
        hardness = min(max(hardness + (tried[-1][1] - aim) / (1 + number / 3), EASIEST), hardest)
    return min(tried, key=lambda each: abs(each[1] - aim))


def _random_level(kind: str, hardness: float, rng: np.random.Generator) -> Level:
    grid = np.rot90(layout(kind, hardness, False, rng), int(rng.integers(4)))
    physics = ball_for(hardness, round(rng.uniform(_SMALLEST_CELL, _LARGEST_CELL), 3))
    if (chance := rng.random()) < _SHARE_OF_OTHER_DAMPING:
        physics = replace(physics, damping=round(physics.damping * 1.8 ** rng.uniform(-1, 1), 1))
    elif chance < _SHARE_OF_OTHER_DAMPING + _SHARE_JOSTLED:
        physics = replace(physics, disturbance=round(physics.disturbance + 2 * max(hardness, 0) * rng.random(), 1))
    return Level(rows_of(grid), kind, TIME_LIMIT, physics=physics).settled()


def _reason_to_stop(probes: Sequence[Trace], doubt: float, seconds: float) -> str | None:
    if losses_in_a_row(_finished(probes)) >= _HOPELESS_LOSSES:
        return f"The last {_HOPELESS_LOSSES} runs were lost, so no level with holes may be easy enough."
    if doubt <= _ENOUGH_DOUBT:
        return "More play would add little."
    if len(probes) >= _MOST_PROBES:
        return f"{_MOST_PROBES} levels are as many as one visit should ask for."
    if seconds + TIME_LIMIT > MOST_SECONDS:
        return "Another level could take the play past five minutes."
    return None
