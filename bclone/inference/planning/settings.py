"""How a search is run."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bclone.controllers.fitness import LIKELIHOOD, STATISTICS, Distance, Fitness, Stage, parse_signals
from bclone.core.clones.clone import Draw
from bclone.core.contract.domain import Domain
from bclone.core.recordings.recency import run_weights
from bclone.inference.optimizers.optimizer import Optimizer
from bclone.inference.optimizers.registry import OPTIMIZERS
from bclone.inference.optimizers.stopping import Stopping
from bclone.inference.planning.usual_plan import on_statistics, plan_for, usual_budget
from bclone.traces.errors import InputError, look_up
from bclone.traces.trace import Floats, Trace

_LEAST_PARAMETERS = 4
_WARM_STEP, _WARM_BUDGET = 0.04, 0.25


@dataclass(frozen=True)
class Settings:
    """Anything left at None is the domain's choice.

    Attributes:
        optimizer: `cma`, `coordinates`, `ga`, `random`, an evolution strategy such as `mu-plus-lambda`, or a subclass
            of `Optimizer`.
        options: The optimizer's own settings, such as `{"population": 20}`.
        distance: `euclidean`, `cosine`, `energy`, `likelihood`, `statistics`, or a function of a recording and a
            play, which means whole runs.
        signal: What is compared: a name, or a mix such as `ball=1,tilt=0.2`.
        windows: Seconds for each stage of the search in turn; 0 is whole runs.
        samples: Plays of each run or window, where play is random.
        budget: The most candidates to score.
        stop: Conditions such as `target=0.04`. Any one stops; commas join rules that must all hold.
        recent: Favour recent runs: a run counts half as much as the one this many runs later.
        vary: Parameters that may differ between stretches of a level, where left-out runs improve by it.
        certainty: Whether to find intervals and judge the clone on left-out runs.
        widening: A factor on the spread of a random agent's intervals. A posterior that is sampled from a likelihood
            takes none.
        full_curve: Whether a random agent's learning curve gets a point at every gain, which takes longer.
    """

    optimizer: str | type[Optimizer] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    distance: str | Distance | None = None
    signal: str | None = None
    windows: Sequence[float] | None = None
    samples: int | None = None
    budget: int | None = None
    stop: Sequence[str] = ()
    recent: float | None = None
    vary: Sequence[str] = ()
    certainty: bool = True
    widening: float = 1.0
    full_curve: bool = False

    def __post_init__(self) -> None:
        # Without an optimizer, `for_domain` chooses one, and its options are checked then.
        if self.optimizer:
            object.__setattr__(self, "options", self.algorithm.settings.check(self.options))
        object.__setattr__(self, "stop", [self.stop] if isinstance(self.stop, str) else list(self.stop))
        object.__setattr__(self, "vary", self.vary.split(",") if isinstance(self.vary, str) else list(self.vary))
        Stopping(self.stop)
        if self.recent is not None and not 0.5 <= self.recent < math.inf:
            raise InputError(f"recent is a number of runs from 0.5 up, not {self.recent:g}.")
        if not 0 < self.widening <= 10:
            raise InputError(f"the widening is a factor above 0 and up to 10, not {self.widening:g}.")
        if self.budget is not None and self.budget < 1:
            raise InputError(f"the budget must be at least 1 evaluation, not {self.budget}.")

    @property
    def algorithm(self) -> type[Optimizer]:
        chosen = self.optimizer or "cma"
        return look_up("optimizer", chosen, OPTIMIZERS) if isinstance(chosen, str) else chosen

    def for_domain(self, domain: Domain) -> "Settings":
        return replace(self, optimizer=self.optimizer or domain.optimizer)

    def described(self) -> dict[str, Any]:
        """Plain values, with a name in place of a class or a function."""
        return {
            key: getattr(value, "__name__", "custom") if callable(value) else value for key, value in vars(self).items()
        }

    def budget_for(self, player: Draw, free: int, each: int | None = None) -> int:
        each = each or usual_budget(player.domain, player.agent, callable(self.distance))
        return self.budget or each * max(free, _LEAST_PARAMETERS)

    def warmed(self, budget: int) -> "Settings":
        """For a search that starts near its end: small steps, and a part of the usual budget."""
        has_step = "step" in self.algorithm.settings
        options = {"step": _WARM_STEP, **self.options} if has_step else self.options
        return replace(self, options=options, budget=self.budget or round(_WARM_BUDGET * budget))

    def weights(self, runs: int) -> Floats:
        return run_weights(runs, self.recent)

    def stages(self, player: Draw, recordings: Sequence[Trace], planned: Sequence[Stage] | None = None) -> list[Stage]:
        domain, agent, _ = player
        stages = list(plan_for(domain, agent, recordings).stages if planned is None else planned)
        if self.distance == LIKELIHOOD:
            if self.windows or self.signal:
                raise InputError("a likelihood is of the recorded decisions, so it takes no windows and no signal.")
            return [Stage(Fitness({}, LIKELIHOOD), 1.0)]
        if self.distance == STATISTICS:
            if self.windows:
                raise InputError("summary statistics are of whole runs, so they take no windows.")
            stages = [Stage(Fitness(dict.fromkeys(domain.signals, 1.0), STATISTICS), 1.0)]
        elif (self.distance or self.windows) and on_statistics(stages):
            stages = [Stage(replace(domain.verdict(4), distance="energy"), 1.0)]
        if self.distance or self.windows or self.signal:
            # These choose among distances, so the game's usual one takes the likelihood's place.
            usual = domain.yardstick(recordings)
            stages = [each._replace(fitness=usual) if each.fitness.distance == LIKELIHOOD else each for each in stages]
        if windows := [0.0] if callable(self.distance) else self.windows:
            whole = domain.verdict(4 if agent.random else 1)
            stages = [
                Stage(replace(stages[0].fitness, window=seconds) if seconds else whole, 1.0) for seconds in windows
            ]
        if self.signal:
            stages = domain.stages_on(parse_signals(self.signal, tuple(domain.signals)), agent, stages)
        asked: dict[str, Any] = {"distance": self.distance, "samples": self.samples}
        changes = {name: value for name, value in asked.items() if value is not None}
        return [stage._replace(fitness=replace(stage.fitness, **changes)) for stage in stages]
