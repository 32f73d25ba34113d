"""Clones of the board, one or many."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from bclone.board.crowd import MOST_APART, crowd_of
from bclone.controllers.balance.route import ROUTE_PARAMETERS
from bclone.core.clones.clone import Clone
from bclone.core.clones.resolving import AgentLike, find_clone, find_clones
from bclone.games.balance.domain import Balance
from bclone.games.balance.game_physics import TIME_LIMIT, game_in
from bclone.games.balance.trials import Trials
from bclone.physics.balance.distances import ample_time
from bclone.physics.balance.level import Level, Physics
from bclone.physics.balance.level_files import load_level
from bclone.physics.compiler.vectors import Vector
from bclone.traces.errors import InputError

_WALL_RIDING = {"use_walls": True, "leaning_angle": 30.0, "wall_factor": 2.5}
_LEAST_RUNS_EACH = 8
_SAME_GAME = 0.15


def find_board_clone(agent: AgentLike, params: Mapping[str, object] | None = None, name: str | None = None) -> Clone:
    clone = _of_the_board(find_clone(agent, params=params))
    return replace(clone, name=name) if name else clone


def find_board_clones(
    agents: AgentLike | Sequence[AgentLike], params: Mapping[str, object] | None = None
) -> list[Clone]:
    return [_of_the_board(clone) for clone in find_clones(agents, params=params)]


def game_of(clones: Sequence[Clone]) -> dict[str, float]:
    """The physics of the one game in which the fitted clones were recorded. Agents and presets join any game."""
    games = {clone.name: game_in(clone.profile.experience) for clone in clones if clone.profile and clone.fitted}
    (first, game), *others = games.items() or [("", {})]
    for name, other in others:
        if differences := _differences(Physics(**game), Physics(**other)):
            raise InputError(
                f"{first} and {name} were recorded in games that differ in {differences}. If it is one game, "
                "import all its runs together with --levels, and fit again."
            )
    return game


def in_their_game(clones: Sequence[Clone], level: Level | str | Path) -> Level:
    """The level with the physics of the clones' game, wherever it states none. It is then the same for all of them."""
    loaded = load_level(level).timed(_time_limit_of(clones))
    return loaded.in_game(game).settled() if (game := game_of(clones)) else loaded


def rules_of(clones: Sequence[Clone]) -> dict[str, float]:
    """For new levels: the physics of the clones' game, and its `time_limit` if it has one for all levels."""
    return game_of(clones) | ({"time_limit": limit} if (limit := _time_limit_of(clones)) else {})


def under_rules(level: Level, rules: Mapping[str, float]) -> Level:
    """A new level with exactly that physics, and with that time limit or else an ample one."""
    level = replace(level, physics=Physics(**{key: value for key, value in rules.items() if key != "time_limit"}))
    return replace(level, time_limit=rules.get("time_limit") or ample_time(level)).settled()


@lru_cache(maxsize=1024)
def riding_walls(clone: Clone) -> Clone:
    """The same player taking the easy way along the walls, as far as its models can."""
    spaces = [part.agent.space for part in clone.components]
    shared = {each.name for each in ROUTE_PARAMETERS if all(space.get(each.name, each) == each for space in spaces)}
    return clone.fixing({name: value for name, value in _WALL_RIDING.items() if name in shared})


def runs_each(clones: Sequence[Clone], runs: int) -> int:
    """Each member's share. Few runs are raised to several for each, as long as the audience is small."""
    least = min(runs, _LEAST_RUNS_EACH) * min(len(clones), MOST_APART)
    return max(max(runs, least) // len(clones), 1)


def play_together(clones: Sequence[Clone], level: Level, runs: int, seed: int, barred: Vector = 0j) -> list[Trials]:
    """Let the members share the runs."""
    return crowd_of(*clones).play_each(level, runs_each(clones, runs), seed, barred)


def _time_limit_of(clones: Sequence[Clone]) -> float | None:
    limits = (clone.profile.experience.get(TIME_LIMIT) for clone in clones if clone.profile and clone.fitted)
    return next(filter(None, limits), None)


def _differences(first: Physics, second: Physics) -> str:
    """Of those physics that matter most. Games that were calibrated apart agree only roughly."""
    pairs = {key: (getattr(first, key) or 0, getattr(second, key) or 0) for key in ("cell", "acceleration", "damping")}
    apart = {key: pair for key, pair in pairs.items() if not math.isclose(*pair, rel_tol=_SAME_GAME)}
    return " and ".join(f"{key} ({one:.3g} and {other:.3g})" for key, (one, other) in apart.items())


def _of_the_board(clone: Clone) -> Clone:
    if not isinstance(clone.domain, Balance):
        raise InputError(f"this is for players of the board, and {clone.name} plays '{clone.domain.name}'.")
    return clone
