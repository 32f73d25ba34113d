"""Levels that belong together: one layout, which gains holes from each level to the next harder one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bclone.board.crowd import MOST_APART
from bclone.board.design.brief import WIN_TOLERANCE, Brief, share_lost_together
from bclone.board.design.design import MOST_LEVELS, Design, checked
from bclone.board.design.easing import Easing
from bclone.board.design.evolution import Evolution, retouches, threads_for
from bclone.board.design.orders import order_for
from bclone.board.players import find_board_clones, in_their_game, play_together
from bclone.board.prescription import prescribe
from bclone.core.clones.clone import Clone
from bclone.core.clones.resolving import AgentLike
from bclone.core.play.win_rates import variance_between_draws
from bclone.core.seeds import derive
from bclone.core.threads import OnProgress
from bclone.games.balance.trials import Trials, joined
from bclone.physics.balance.level import Level
from bclone.traces.errors import InputError

#: A step must be this many standard deviations of its size among the clone's draws: nine in ten then feel it.
_SURE_STEP = 1.28
_SPREADING = 0.2
# Pymunk is slow, and the levels share their walls, so together they get what one level alone would.
_PYMUNK_RUNS = 10


def design_series(
    agents: AgentLike | Sequence[AgentLike],
    win_rates: Sequence[float],
    params: Mapping[str, object] | None = None,
    *,
    seconds: float | None = None,
    train: str | None = None,
    lean: float | None = None,
    hold: float | None = None,
    repeats: int | None = None,
    reach: float | Sequence[float] | None = None,
    share: float | None = None,
    original: Level | str | Path | None = None,
    seed: int = 0,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
) -> list[Design]:
    """Evolve one level for each win rate, in that order. Each has all the holes of any easier one.

    The other arguments are those of `design`.
    """
    prescriptions = prescribe(train, lean, hold, repeats, reach, share)
    if len(prescriptions) > 1:
        raise InputError("the levels of a series share one layout, so they train one direction.")
    briefs = [Brief(rate, seconds, None if prescriptions else train) for rate in win_rates]
    if not 1 <= len(briefs) <= MOST_LEVELS:
        raise InputError(f"a series has from 1 to {MOST_LEVELS} win rates, not {len(briefs)}.")
    players, report = find_board_clones(agents, params), on_progress or (lambda doing, done: None)
    own = None if original is None else in_their_game(players, original)
    order = order_for(players, briefs[0], own, next(iter(prescriptions), None), True)
    clones, newborn, effort = order.clones, order.newborn, order.effort
    designs: dict[int, Design] = {}
    step: _Step | None = None

    def on_generation(done: float) -> None:
        report(f"Level {len(designs) + 1} of {len(briefs)}", (len(designs) + done) / len(briefs))

    # The hardest comes first, since filling holes always gives an easier level, and a course can run out of walls.
    hardest_first = sorted(range(len(briefs)), key=lambda index: win_rates[index])
    with threads_for(clones, workers) as threads:
        for index, following in zip(hardest_first, [*hardest_first[1:], None], strict=True):
            brief = briefs[index]
            search_seed = derive(seed, "series", index)
            if step is None:
                evolution = Evolution(newborn, partial(_miss_of_hardest, clones, brief), effort, threads, search_seed)
            else:
                evolution = Evolution(partial(Easing.random, step.harder, own), step.miss, effort, threads, search_seed)
            layout = evolution.run(on_generation)
            if step is None and not (own or prescriptions) and _too_easy(clones, brief, layout.level(), evolution):
                # Where the game's physics are fixed, skilled players can need more holes than a course is bred with.
                layout = replace(evolution, newborn=retouches(layout.level())).run(lambda _: on_generation(0.9))
            name = f"{own.name if own else order.direction or 'series'}-{index + 1}-of-{len(briefs)}"
            level = replace(layout.level(), name=name).settled()
            check_seed = derive(seed, "check", index)
            misses = list(step.shortfalls(level, effort.check_runs, check_seed)) if step else []
            designs[index] = checked(clones, brief, level, effort.check_runs, _PYMUNK_RUNS, check_seed, misses)
            if following is not None:
                step = _Step(clones, briefs[following], level, win_rates[following] > brief.win_rate)
    return [designs[index] for index in range(len(briefs))]


def _too_easy(clones: Sequence[Clone], brief: Brief, level: Level, search: Evolution) -> bool:
    played = play_together(clones, level, search.effort.choice_runs, derive(search.seed, "choice"))
    return bool(joined(played).wins.mean() > brief.win_rate + WIN_TOLERANCE)


def _miss_of_hardest(clones: Sequence[Clone], brief: Brief, layout: Any, level: Level, runs: int, seed: int) -> float:
    """A level whose losses lie in one place leaves no steps between itself and a level that is always won."""
    played = play_together(clones, level, runs, seed)
    groups = played if len(played) <= MOST_APART else [joined(played)]
    together = np.mean([share_lost_together(each, level) for each in groups])
    return brief.miss(clones, level, runs, seed, played) + _SPREADING * float(together) ** 2


@dataclass(frozen=True)
class _Step:
    """The search for the level just below a finished one."""

    clones: Sequence[Clone]
    brief: Brief
    harder: Level
    must_be_easier: bool
    _harder_plays: dict[tuple[int, int], list[Trials]] = field(default_factory=dict)

    def miss(self, layout: Any, level: Level, runs: int, seed: int) -> float:
        played = play_together(self.clones, level, runs, seed)
        miss = self.brief.miss(self.clones, level, runs, seed, played) + (level.rows == self.harder.rows)
        return miss + self.must_be_easier * float(np.mean(self._margins(played, runs, seed).clip(max=0) ** 2))

    def shortfalls(self, level: Level, runs: int, seed: int) -> Iterator[str]:
        if level.rows == self.harder.rows:
            yield "it is the same as the next harder level"
        elif self.must_be_easier:
            margins = self._margins(play_together(self.clones, level, runs, seed), runs, seed)
            if np.median(margins) <= 0:
                yield "some players like this one may find it no easier than the next harder level"

    def _margins(self, played: Sequence[Trials], runs: int, seed: int) -> np.ndarray[Any, Any]:
        """For each clone, the gain in wins that nine in ten of its draws reach; in a crowd, that of groups."""
        if (runs, seed) not in self._harder_plays:
            self._harder_plays[runs, seed] = play_together(self.clones, self.harder, runs, seed)
        gains = [
            own.wins.astype(float) - other.wins
            for own, other in zip(played, self._harder_plays[runs, seed], strict=True)
        ]
        if len(gains) > MOST_APART:
            return np.array([each.mean() for each in np.array_split(np.array(gains), MOST_APART)])
        return np.array(
            [
                gain.mean() - _SURE_STEP * variance_between_draws(clone, gain) ** 0.5
                for clone, gain in zip(self.clones, gains, strict=True)
            ]
        )
