"""How recorded episodes ended: whether they were won, and whether the game or the recorder stopped them."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bclone.controllers.gym.history import Episode
from bclone.games.gym.conditions import Conditions
from bclone.games.gym.environment import Environment, success_in
from bclone.games.gym.episodes import PATIENCE
from bclone.games.gym.recordings import Recorder
from bclone.games.gym.survey import Survey
from bclone.traces.trace import Trace

# As a share of an observation's range in the episode. A file's rounding is below it.
_ASTRAY = 0.02


class _End(NamedTuple):
    """What the game says of a step."""

    over: bool
    won: bool | None


def with_outcomes(game: Environment, found: Survey, recorder: Recorder, runs: Sequence[Trace]) -> list[Trace]:
    """Each run that has no outcome gets the one that the game gives it, if that can be found."""
    ends = {run: _end_of(game, recorder, run) for run in runs if "outcome" not in run.meta}
    # Some games speak of success only when it happens.
    if not (found.tells_success or any(end and end.won is not None for end in ends.values())):
        return list(runs)
    # Without a time limit, a run is whole wherever it was stopped.
    outcomes = {
        run: "won" if end.won else "lost"
        for run, end in ends.items()
        if end and (end.over or not found.ends or (end.won and not found.timed))
    }
    return [run.with_meta({**run.meta, "outcome": outcomes[run]}) if run in outcomes else run for run in runs]


def with_limits(game: Environment, found: Survey, recorder: Recorder, runs: Sequence[Trace]) -> list[Trace]:
    """In a game without a time limit, each run says where its replays stop."""
    if found.timed:
        return list(runs)
    rows = max(map(len, runs), default=0)
    longest = [run for run in runs if len(run) == rows and run.meta.get("outcome") != "lost"]
    # Runs of one length were stopped by the recorder, unless the game has a clock of its own.
    own_clock = len(longest) > 1 and (end := _end_of(game, recorder, longest[0])) is not None and end.over
    clocked = len(longest) > 1 and not own_clock
    endless = not (found.ends or own_clock) and (clocked or not any(run.meta.get("outcome") == "won" for run in runs))
    # Where runs ended by themselves, a clone may take longer.
    shared = (rows - 1) * (1 if clocked else PATIENCE)
    return [run.with_meta({**run.meta, "most_steps": len(run) - 1 if endless else shared}) for run in runs]


def _end_of(game: Environment, recorder: Recorder, run: Trace) -> _End | None:
    """None if the game cannot be brought to the run's last step."""
    if not recorder.have_actions([run]):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return _tried_end(game, run, recorder.episode(run))
    except (AssertionError, LookupError, RuntimeError):  # A game need not let itself be stepped past its end.
        return None


def _tried_end(game: Environment, run: Trace, episode: Episode) -> _End | None:
    seed, (env,) = run.meta.get("reset_seed", ""), game.copies([Conditions.of(run)])
    seen, taken, _ = episode
    last, near = len(seen) - 1, _ASTRAY * np.ptp(seen, axis=0) + 1e-6

    def step(row: int) -> tuple[bool, _End]:
        """Also whether it leads where the recording does."""
        if game.restore:
            game.restore(env, game.observation(seen[row]))
        observation, _, *over, info = env.step(game.action(taken[row]))
        miss = np.abs(game.flat(game.observation_space, observation) - seen[min(row + 1, last)])
        return bool((miss <= near).all()), _End(any(over), success_in(info))

    def or_next(end: _End) -> _End:
        """A table may lack the row that follows the last action."""
        return end if end.over or not (further := step(last)[1]).over else further

    if seed.isdecimal():
        env.reset(seed=int(seed))
        if all(step(row)[0] for row in range(last - 1)) and (final := step(last - 1))[0]:
            return or_next(final[1])
    if not game.restore:
        return None
    # The game's own chance is unknown, so its clock is run forward in the first state, and then it is given the last.
    env.reset(seed=0)
    for _ in range(last - 1):
        step(0)
    alike, end = step(last - 1)
    return or_next(end if alike or end.won else end._replace(over=False))
