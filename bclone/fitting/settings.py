"""How a search is run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bclone.domains.fitness import Stage, parse_signals
from bclone.players import Player
from bclone.search.registry import OPTIMIZERS
from bclone.search.stopping import Stopping
from bclone.traces.errors import InputError, look_up
from bclone.traces.trace import Trace

_EVALUATIONS_PER_PARAMETER = 2000
_LEAST_DEFAULT_BUDGET = 4000


@dataclass(frozen=True)
class Settings:
    """Anything left at None is the domain's choice.

    Attributes:
        optimizer: `cma`, `ga`, `random`, or an evolution strategy such as `mu-plus-lambda`.
        options: The optimizer's own settings, such as `{"population": 20}`.
        distance: `euclidean` or `cosine`.
        signal: What is compared: a name, or a mix such as `ball=1,tilt=0.2`.
        windows: Seconds for each stage of the search in turn; 0 is whole runs.
        samples: Plays of each run or window, where play is random.
        budget: The most candidates to score.
        stop: Conditions such as `target=0.04`. Any one stops; commas join rules that must all hold.
    """

    optimizer: str = "cma"
    options: Mapping[str, Any] = field(default_factory=dict)
    distance: str | None = None
    signal: str | None = None
    windows: Sequence[float] | None = None
    samples: int | None = None
    budget: int | None = None
    stop: Sequence[str] = ()

    def __post_init__(self) -> None:
        options = look_up("optimizer", self.optimizer, OPTIMIZERS).settings.check(self.options)
        object.__setattr__(self, "options", options)
        object.__setattr__(self, "stop", [self.stop] if isinstance(self.stop, str) else list(self.stop))
        Stopping(self.stop)
        if self.budget is not None and self.budget < 1:
            raise InputError(f"the budget must be at least 1 evaluation, not {self.budget}.")

    def budget_for(self, free: int) -> int:
        return self.budget or max(_LEAST_DEFAULT_BUDGET, _EVALUATIONS_PER_PARAMETER * free)

    def stages(self, player: Player, recordings: Sequence[Trace]) -> list[Stage]:
        stages = player.domain.stages(player.agent, recordings)
        if self.windows:
            whole = player.domain.verdict(4 if player.agent.random else 1)
            stages = [Stage(replace(stages[0].fitness, window=w) if w else whole, 1.0) for w in self.windows]
        signals = parse_signals(self.signal, tuple(player.domain.signals)) if self.signal else None
        asked: dict[str, Any] = {"distance": self.distance, "signals": signals, "samples": self.samples}
        changes = {name: value for name, value in asked.items() if value is not None}
        return [Stage(replace(stage.fitness, **changes), stage.share) for stage in stages]
