"""Clones of the board, one or many."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from bclone.controllers.balance.route import ROUTE_PARAMETERS
from bclone.core.clones.clone import Clone
from bclone.core.clones.resolving import AgentLike, find_clone, find_clones
from bclone.games.balance.domain import Balance
from bclone.games.balance.trials import Trials, run_trials
from bclone.physics.balance.level import Level
from bclone.physics.compiler.vectors import Vector
from bclone.traces.errors import InputError

_WALL_RIDING = {"use_walls": True, "leaning_angle": 30.0, "wall_factor": 2.5}
_LEAST_RUNS_EACH = 8


def find_board_clone(agent: AgentLike, params: Mapping[str, object] | None = None, name: str | None = None) -> Clone:
    clone = _of_the_board(find_clone(agent, params=params))
    return replace(clone, name=name) if name else clone


def find_board_clones(
    agents: AgentLike | Sequence[AgentLike], params: Mapping[str, object] | None = None
) -> list[Clone]:
    return [_of_the_board(clone) for clone in find_clones(agents, params=params)]


@lru_cache(maxsize=256)
def riding_walls(clone: Clone) -> Clone:
    """The same player taking the easy way along the walls, as far as its models can."""
    spaces = [part.agent.space for part in clone.components]
    shared = {each.name for each in ROUTE_PARAMETERS if all(space.get(each.name, each) == each for space in spaces)}
    return clone.fixing({name: value for name, value in _WALL_RIDING.items() if name in shared})


def runs_each(clones: Sequence[Clone], runs: int) -> int:
    """Each member's share. In a large audience it is more, so that each still plays with several draws."""
    return max(runs // len(clones), min(runs, _LEAST_RUNS_EACH))


def play_together(clones: Sequence[Clone], level: Level, runs: int, seed: int, barred: Vector = 0j) -> list[Trials]:
    """Let the members share the runs, each with a seed of their own."""
    each = runs_each(clones, runs)
    return [run_trials(clone, level, each, seed ^ number, barred) for number, clone in enumerate(clones)]


def _of_the_board(clone: Clone) -> Clone:
    if not isinstance(clone.domain, Balance):
        raise InputError(f"this is for players of the board, and {clone.name} plays '{clone.domain.name}'.")
    return clone
