"""The playground behind the domain contract."""

import warnings
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import Stage
from bclone.controllers.parameters import Params
from bclone.controllers.playground.space import CHILD, EXTENDED, GOALS
from bclone.core.contract.parts.outcomes import Skill
from bclone.core.contract.statistic import Statistic
from bclone.core.seeds import world_seed
from bclone.games.event_domain import CHOICES, PLAY, EventDomain, Forecast
from bclone.games.playground import forecasts, measures, run_statistics
from bclone.games.playground.casts import LEVELS, Cast, load_cast, recast
from bclone.games.playground.findings import describe_goals
from bclone.games.playground.recess import Recess
from bclone.games.playground.recordings import recess_of, trace_of
from bclone.games.playground.weighing import solve_goals
from bclone.physics.playground.plans import RULES
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.trace import Floats, Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORECASTS = {
    CHOICES: forecasts.choices,
    "leanings": forecasts.leanings,
    "inklings": forecasts.inklings,
    "habits": forecasts.habits,
    "friendships": forecasts.friendships,
}
_HELD_BY_SCOUTS = ("context", "bucket_width")
_LEARNING = ("goals", "weights", "learning", "emotions")


class Playground(EventDomain[Recess]):
    name = "playground"
    rules = RULES
    agents = MappingProxyType(
        {agent.name: replace(agent, findings=partial(describe_goals, agent.space)) for agent in (CHILD, EXTENDED)}
    )
    signals = MappingProxyType(dict.fromkeys((PLAY, *_FORECASTS), ()))
    levels = LEVELS
    performance_name = "the share of insults"
    optimizer = "coordinates"
    evaluations_a_parameter = 100
    least_spread = 1.0
    replicates = 8
    free_samples = 5
    bears_on = MappingProxyType(
        {
            CHOICES: (*_LEARNING, "choosing"),
            "leanings": _LEARNING,
            "inklings": _LEARNING,
            "habits": _LEARNING,
            "friendships": ("attraction",),
        }
    )

    def load_level(self, level: Cast | str | Path | None) -> Cast:
        return load_cast(level)

    def play(self, agent: Agent, params: Params, level: Cast, seed: int, engine: str) -> Trace:
        if all(child.personality for child in level.children) and params != agent.space.defaults:
            warnings.warn(
                f"Every child of '{level.name}' has a personality, so the agent plays nobody.",
                InputWarning,
                stacklevel=2,
            )
        return trace_of(run(agent.space.numbers(params), level, seed))

    def read(self, trace: Trace) -> Recess:
        return recess_of(trace)

    def write(self, game: Recess) -> Trace:
        return trace_of(game)

    def prepare(self, trace: Trace, level: Any) -> Trace:
        """A level picks the children to clone: those who have no personality in it."""
        recess = copy(self.game_of(trace))
        if level is not None:
            try:
                recess.cast = recast(recess.cast, level)
            except InputError as error:
                raise trace.error(error.problem) from None
            recess.focus = [recess.cast.names.index(child.name) for child in level.children if not child.personality]
        prepared = trace.with_meta(trace.meta)
        self._games[prepared] = recess
        return prepared

    def perform(self, agent: Agent, numbers: Floats, like: Recess, seed: int) -> Recess:
        recess = Recess(like.cast, like.world_seed, like.focus).enlist(numbers, seed)
        recess.go(like.tick)
        return recess.closed()

    def summary(self, game: Recess) -> Floats:
        return measures.summary(game)

    def run_statistics(self, recordings: Sequence[Trace]) -> Sequence[Statistic]:
        return run_statistics.STATISTICS

    def measure_run(self, trace: Trace) -> Floats:
        return run_statistics.measure(self.game_of(trace))

    def forecast(self, agent: Agent, game: Recess, signal: str, samples: int, seed: int) -> Forecast:
        if not game.focus:
            example = f"--level 'child:{game.cast.names[0]}'"
            raise InputError(f"every child in this run has a fixed personality. Name one to clone, as in {example}.")
        return _FORECASTS[signal](game)

    def forecasts_exactly(self, agent: Agent) -> bool:
        return True

    def stages(self, agent: Agent, recordings: Sequence[Trace]) -> list[Stage]:
        """The best child with context and the best without are far apart, so a scout looks for each."""
        shares = {"habits": 0.1, "inklings": 0.12, "leanings": 0.2, CHOICES: 0.02, "friendships": 0.1}
        habits, inklings, leanings, choices, friendships = self.stages_by_signal(agent, shares)
        scout = inklings._replace(only=tuple(name for name in inklings.only or () if name not in _HELD_BY_SCOUTS))
        solved = partial(solve_goals, agent.space, list(map(self.game_of, recordings)))
        return [
            scout._replace(share=0.03, supposing=lambda best: solved(best | {"context": False})),
            habits._replace(only=(*GOALS, "level_threshold", "memory"), supposing=lambda _: {"context": True}),
            scout._replace(supposing=lambda best: solved(best | {"context": True})),
            scout._replace(share=0, supposing=lambda best: solved(best) if best["context"] else best),
            leanings._replace(only=("bucket_width",), share=0.01),
            leanings,
            leanings._replace(share=0, supposing=_mirrored),
            choices._replace(fitness=super().stages(agent, recordings)[0].fitness, only=("tau", "adaptation")),
            friendships,
        ]

    def performance(self, trace: Trace) -> float | None:
        recess = self.game_of(trace)
        return float(measures.shares(measures.activity_counts(recess)[recess.focus].sum(axis=(0, 1)))[1]) or None

    def skill_in(self, recordings: Sequence[Trace]) -> Skill:
        """The share of insults, also of the recesses that had none."""
        return Skill(self.performance_name, [self.performance(run) or 0.0 for run in recordings], 0)

    def draw(self, recordings: Sequence[Trace], clones: Sequence[Trace]) -> "Figure":
        from bclone.games.playground.pictures import behaviour_figure

        return behaviour_figure(*self.paired(recordings, clones))


def _mirrored(params: Params) -> Params:
    """A child whose every reward has the other sign. Her `leanings` score the same, since only her buckets swap."""
    opposite = {"want": "avoid", "avoid": "want", "absent": "absent"}
    # Her happiness changes sign by itself.
    aims: Params = {goal: opposite[str(params[goal])] for goal in GOALS if goal != "be_happy"}
    return aims | {"first_reference": -float(params["first_reference"])}


def run(numbers: Floats, cast: Cast, seed: int) -> Recess:
    recess = Recess(cast, world_seed(seed)).enlist(numbers, seed)
    recess.go()
    return recess.closed()
