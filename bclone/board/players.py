"""A clone on the board, where trials play a level thousands of times."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bclone.controllers.balance.route import ROUTE_PARAMETERS
from bclone.core.clones.opening import Clone
from bclone.core.clones.resolving import AgentLike, find_clone
from bclone.core.contract.registry import agents_of, domain_of
from bclone.core.play.win_rates import (
    MODEL_ERROR,
    MODEL_ERROR_BEYOND,
    draws_for,
    variance_between_draws,
    win_interval,
)
from bclone.games.balance.domain import Balance
from bclone.games.balance.trials import Team, Trials, run_trials
from bclone.physics.balance.level import Level
from bclone.physics.compiler.vectors import Vector
from bclone.traces.errors import InputError

_WALL_RIDING = {"use_walls": True, "leaning_angle": 30.0, "wall_factor": 2.5}
_LEAST_RUNS_EACH = 8


class BoardClone(Clone):
    @cached_property
    def riding_walls(self) -> "BoardClone":
        """The same player taking the easy way along the walls, as far as its models can."""
        spaces = [part.agent.space for part in self.posterior.components]
        shared = {each.name for each in ROUTE_PARAMETERS if all(space.get(each.name, each) == each for space in spaces)}
        return replace(self, posterior=self.posterior.fixing({k: v for k, v in _WALL_RIDING.items() if k in shared}))

    @cached_property
    def at_its_best(self) -> "BoardClone":
        return replace(self, posterior=self.posterior.without_draws())

    @property
    def in_python(self) -> bool:
        return any(part.agent.in_python for part in self.posterior.components)

    def play(self, level: Level, runs: int, seed: int, barred: Vector = 0j) -> Trials:
        count = self._draws_for(runs)
        used = [Team(agent, rows[places < count], places[places < count]) for agent, rows, places in self._teams]
        return run_trials(level, [team for team in used if len(team.places)], runs, seed, barred)

    def doubt(self, results: NDArray[Any]) -> float:
        """The variance between the draws of something that was counted in each run."""
        return variance_between_draws(results, self._draws_for(len(results)))

    def win_interval(self, trials: Trials, beyond_recordings: bool) -> tuple[float, float]:
        error = MODEL_ERROR_BEYOND if beyond_recordings else MODEL_ERROR
        draws = self._draws_for(len(trials.wins))
        return win_interval(trials.wins, draws, error if self.fitted else 0.0, self.posterior.calibrated)

    def _draws_for(self, runs: int) -> int:
        return draws_for(runs, len(self.posterior.draws))

    @cached_property
    def _teams(self) -> list[Team]:
        draws, teams = self.posterior.draws, []
        for agent in dict.fromkeys(draw.agent for draw in draws):
            places = np.flatnonzero([draw.agent is agent for draw in draws])
            teams.append(Team(agent, np.array([agent.space.numbers(draws[place].params) for place in places]), places))
        return teams


def runs_each(clones: Sequence[BoardClone], runs: int) -> int:
    """Each member's share. In a large audience it is more, so that each still plays with several draws."""
    return max(runs // len(clones), min(runs, _LEAST_RUNS_EACH))


def play_together(
    clones: Sequence[BoardClone], level: Level, runs: int, seed: int, barred: Vector = 0j
) -> list[Trials]:
    """The members share the runs, and each has their own luck."""
    each = runs_each(clones, runs)
    return [clone.play(level, each, seed ^ number, barred) for number, clone in enumerate(clones)]


def find_board_clone(
    agent: AgentLike, params: Mapping[str, object] | None = None, name: str | None = None
) -> BoardClone:
    clone = find_clone(agent, params=params)
    if not isinstance(domain := clone.posterior.domain, Balance):
        file = agent if isinstance(agent, Path) else None
        raise InputError(f"levels are for players of the board, and this one plays '{domain.name}'.", file)
    return BoardClone(name or clone.name, clone.posterior, clone.profile, clone.notes)


def find_board_clones(
    agents: AgentLike | Sequence[AgentLike], params: Mapping[str, object] | None = None
) -> list[BoardClone]:
    """A folder stands for the profiles in it. Players who share a name are told apart by their files or numbers."""
    given = list(agents) if isinstance(agents, Sequence) and not isinstance(agents, str) else [agents]
    members = [member for each in given for member in _profiles_in(each)]
    if not members:
        raise InputError("an audience needs at least one player.")
    clones = [find_board_clone(member, params) for member in members]
    names = [clone.name for clone in clones]
    return [
        replace(clone, name=f"{clone.name} ({member if isinstance(member, Path) else number})")
        if names.count(clone.name) > 1
        else clone
        for number, (clone, member) in enumerate(zip(clones, members, strict=True), 1)
    ]


def _profiles_in(agent: AgentLike) -> list[AgentLike]:
    if not isinstance(agent, str | Path):
        return [agent]
    # A name keeps its meaning beside a folder that is called the same.
    path, models = Path(agent), agents_of(domain_of((), None)).values()
    if not path.is_dir() or any(agent in (model.name, *model.presets) for model in models):
        return [path if path.suffix == ".json" else agent]
    if not (profiles := sorted(path.glob("*.json"))):
        raise InputError("this folder holds no profile. Give a folder of .json files from 'bclone fit'.", path)
    return [*profiles]
