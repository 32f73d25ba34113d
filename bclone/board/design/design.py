"""Evolve levels for a player."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from bclone.board.crowd import MOST_APART, crowd_of
from bclone.board.design.brief import Brief
from bclone.board.design.evolution import Evolution, threads_for
from bclone.board.design.orders import Order, order_for
from bclone.board.players import find_board_clones, in_their_game, runs_each
from bclone.board.prescription import prescribe
from bclone.core.clones.clone import Clone
from bclone.core.clones.resolving import AgentLike
from bclone.core.play.preview import predict
from bclone.core.seeds import derive
from bclone.core.threads import OnProgress
from bclone.games.balance.preview import Preview
from bclone.games.balance.rollouts import ENGINES
from bclone.physics.balance.board import WON, ball_at_start
from bclone.physics.balance.level import Level
from bclone.traces.errors import InputError

MOST_LEVELS = 20

_PYMUNK_RUNS, _MOST_LIKENESS = 40, 0.5


@dataclass(frozen=True)
class Design:
    """An evolved level, with how the player is expected to do on it.

    Attributes:
        preview: The prediction, from seeds that the search never used.
        pymunk_win_rate: From a few more runs on the game's own engine.
        shortfall: None if the level meets its targets; else a sentence on how it misses them.
    """

    level: Level
    preview: Preview
    pymunk_win_rate: float
    shortfall: str | None


def design(
    agent: AgentLike | Sequence[AgentLike],
    params: Mapping[str, object] | None = None,
    *,
    win_rate: float = 0.7,
    seconds: float | None = None,
    train: str | None = None,
    lean: float | None = None,
    hold: float | None = None,
    repeats: int | None = None,
    reach: float | Sequence[float] | None = None,
    share: float | None = None,
    original: Level | str | Path | None = None,
    count: int = 3,
    seed: int = 0,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
) -> list[Design]:
    """Evolve levels that differ from each other. There are fewer than `count` if no more could be found.

    Args:
        agent: A profile or its file, or the name of an agent or a preset. Several, or a folder of profiles, are an
            audience, whose mean must meet the targets.
        seconds: How long a won run should take; by default any time.
        train: `left`, `right`, `forward` or `back`: the direction to exercise. With a lean it may be a diagonal,
            such as `forward-left`, or several directions with commas between them, which the levels take in turn.
        lean: A tilt up to 1. No level can then be won without `repeats` such leans, each held for `hold` seconds.
            Both are 3 by default. On a diagonal, a player who rolls along the walls can join two into a longer one.
        reach: The furthest tilt that the player was measured to hold, for each direction. The clone is given it.
        share: Of the reach, in place of `lean`.
        original: A level to vary, in place of new layouts. Its locked cells stay as they are.
    """
    if not 1 <= count <= MOST_LEVELS:
        raise InputError(f"count must be from 1 to {MOST_LEVELS}, not {count}.")
    players = find_board_clones(agent, params)
    own = None if original is None else in_their_game(players, original)
    prescriptions = prescribe(train, lean, hold, repeats, reach, share)
    if count < len(prescriptions):
        raise InputError(f"each level trains one direction, so these need a count of {len(prescriptions)} or more.")
    orders = [order_for(players, Brief(win_rate, seconds, None), own, each) for each in prescriptions]
    orders = orders or [order_for(players, Brief(win_rate, seconds, train), own)]
    chosen = list[Any]()
    designs, report = [], on_progress or (lambda doing, done: None)

    def likeness(layout: Any) -> float:
        return max((layout.likeness(other) for other in chosen), default=0.0)

    def miss(order: Order, layout: Any, level: Level, runs: int, seed: int) -> float:
        alike = likeness(layout)
        return order.brief.miss(order.clones, level, runs, seed) + (1 + alike) * (alike > _MOST_LIKENESS)

    with threads_for(players, workers) as threads:
        for index, order in zip(range(count), cycle(orders)):
            clones, brief, newborn, effort, direction = order
            evolution = Evolution(newborn, partial(miss, order), effort, threads, derive(seed, "design", index))
            layout = evolution.run(lambda done, i=index: report(f"Level {i + 1} of {count}", (i + done) / count))  # type: ignore[misc]
            if likeness(layout) > _MOST_LIKENESS:
                break
            chosen.append(layout)
            name = f"{own.name}-{index + 1}" if own else f"{direction or 'designed'}-{win_rate * 100:.0f}-{index + 1}"
            level = replace(layout.level(), name=name).settled()
            designs.append(checked(clones, brief, level, effort.check_runs, _PYMUNK_RUNS, derive(seed, "check", index)))
    return designs


def checked(
    clones: Sequence[Clone],
    brief: Brief,
    level: Level,
    runs: int,
    pymunk_runs: int,
    seed: int,
    misses: Sequence[str] = (),
) -> Design:
    """Play a finished level again with new seeds, and on Pymunk. `misses` are those that are already known."""
    if len(clones) > MOST_APART:
        found = crowd_of(*clones).preview(level, runs, seed)
    else:
        found = predict(clones, level, runs_each(clones, runs), seed)
    wins = 0
    for index, clone in zip(range(pymunk_runs), cycle(clones), strict=False):
        _, agent, params = clone.draws[index // len(clones) % len(clone.draws)]
        wins += (
            ENGINES["pymunk"](agent, params, level, ball_at_start(level, derive(seed, "pymunk", index))).outcome == WON
        )
    misses = [*brief.shortfalls(clones, found, seed), *misses]
    margin = 3.5 * np.sqrt((found.win_rate * (1 - found.win_rate) + 0.02) / pymunk_runs)
    if abs(wins / pymunk_runs - found.win_rate) > margin:
        misses.append(f"on Pymunk {wins} of {pymunk_runs} runs were won")
    shortfall = f"The target was not reached. This is the nearest level found: {'; '.join(misses)}." if misses else None
    return Design(level, found, wins / pymunk_runs, shortfall)
