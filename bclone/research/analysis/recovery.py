"""Can a model's parameters be found again from its own play, and can the model be told from others?"""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np

from bclone.controllers.agent import Agent
from bclone.controllers.parameters import Params
from bclone.core.clones.clone import Draw
from bclone.core.clones.resolving import AgentLike, find_clone
from bclone.core.contract.domain import Domain
from bclone.core.contract.registry import shippable
from bclone.core.play.simulation import simulate
from bclone.core.seeds import derive, stream
from bclone.core.threads import OnProgress
from bclone.inference.fit import fit
from bclone.inference.group_file import Group
from bclone.inference.optimizers.box import random_params
from bclone.inference.planning.settings import Settings
from bclone.inference.priors import Prior
from bclone.research.analysis.ranking import rank
from bclone.research.processes.pools import Crash, open_pool
from bclone.traces.errors import InputError, InputWarning

_FOLDS = 3


@dataclass(frozen=True)
class Recovery:
    """All its players are simulated, and built like the models. So it shows the best that a fit can do.

    Attributes:
        rows: One for each `model`, `player` and `parameter`: the `true` number, the `fitted` one, and its 90% interval
            from `low` to `high`. A flag is 0 or 1, and a choice is its index.
        summary: One for each `model` and `parameter`: the `bias`, the root mean square `error`, the `correlation` of
            true and fitted, and the `coverage`, which is the share of intervals that hold the truth.
        confusion: For each true model, how often `rank` picked each. It is empty for a single model.
    """

    rows: list[dict[str, Any]]
    summary: list[dict[str, Any]]
    confusion: dict[str, dict[str, int]]


class _Design(NamedTuple):
    domain: str | Domain
    agents: Sequence[Agent]
    levels: Sequence[Any]
    free: str | Sequence[str] | None
    settings: Settings | None
    seed: int


def recover(
    agents: AgentLike | Sequence[AgentLike],
    *,
    domain: str | Domain | None = None,
    levels: Sequence[Any] = (),
    players: int = 20,
    runs: int = 10,
    free: str | Sequence[str] | None = None,
    population: Prior | Group | None = None,
    settings: Settings | None = None,
    seed: int = 0,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
) -> Recovery:
    """Simulate players of each model, fit them, and compare the fits with the truth.

    Args:
        agents: One model, or several. Each player's runs are then also ranked under all of them.
        levels: The runs go through these in turn; by default all are on the game's first.
        players: For each model.
        free: The parameters that differ between players and are fitted, of a single model; by default all.
        population: Players are drawn around its means, by its spreads. Without it, and for any parameter that it
            lacks, they are drawn evenly from the whole range. The fits never see it.
        workers: Processes; by default one a core. In a script, call this under `if __name__ == "__main__":`.
    """
    given = list(agents) if isinstance(agents, Sequence) and not isinstance(agents, str) else [agents]
    if not given or players < 2 or runs < (_FOLDS if len(given) > 1 else 1):
        raise InputError(f"a recovery needs a model, two players and a run each, or {_FOLDS} runs for several models.")
    if free is not None and len(given) > 1:
        raise InputError("a ranking fits every parameter, so `free` goes with a single model.")
    models = [clone.best(clone.leading.agent.name) for clone in (find_clone(agent, domain) for agent in given)]
    if isinstance(population, Group):
        if population.for_prior and population.agent not in (model.agent.name for model in models):
            population = population.for_prior
        known = {name: mean for name, mean in population.mean.items() if name not in population.undetermined}
        population = Prior(known, {name: spread for name, spread in population.spread.items() if spread})
    prior = population or Prior()
    for name in {*prior.mean, *prior.spread} - {name for model in models for name in model.agent.space}:
        raise InputError(f"the population has '{name}', which is no parameter of these models.")
    course = list(islice(cycle([levels] if isinstance(levels, str) else levels or [None]), runs))
    design = _Design(shippable(models[0].domain), [model.agent for model in models], course, free, settings, seed)
    tasks = [
        (place, index, _draw(model, free, prior, stream(seed, f"player of {model.agent.name}", index)))
        for place, model in enumerate(models)
        for index in range(players)
    ]
    names, results = [model.agent.name for model in models], {}
    with open_pool(workers, None) as pool:
        for task, result in pool.run(partial(_recover_one, design), tasks):
            if isinstance(result, Crash):
                raise InputError(
                    "a fit crashed its process. In a script, give workers=1, or call recover under "
                    'if __name__ == "__main__":'
                )
            results[task] = result
            if on_progress:
                on_progress("fitting simulated players", len(results) / len(tasks))
    rows = [row for task in sorted(results) for row in results[task][0]]
    picks = [(names[tasks[task][0]], pick) for task, (_, pick) in results.items()]
    confusion = {true: {name: picks.count((true, name)) for name in names} for true in names if len(names) > 1}
    return Recovery(rows, _summary(rows), confusion)


def _draw(model: Draw, free: str | Sequence[str] | None, prior: Prior, rng: np.random.Generator) -> Params:
    space = model.agent.space
    names = space.main if free is None else space.select(free)
    params = model.params | random_params(space, names, rng)
    for entry in (space[name] for name in names if name in prior.mean or name in prior.spread):
        mean = entry.number(entry.parse(prior.mean.get(entry.name, entry.default)))
        drawn = rng.normal(mean, prior.spread.get(entry.name, 0))
        params[entry.name] = entry.value(min(max(drawn, entry.low), entry.high))
    return params


def _recover_one(design: _Design, task: tuple[int, int, Params]) -> tuple[list[dict[str, Any]], str | None]:
    (place, index, truth), domain = task, design.domain
    agent = design.agents[place]
    seed, space = derive(design.seed, agent.name, index), agent.space
    runs = [
        simulate(level, agent, truth, domain=domain, seed=derive(seed, "run", number), workers=1)[0]
        for number, level in enumerate(design.levels)
    ]
    fixed = {} if design.free is None else {name: truth[name] for name in space.keys() - space.select(design.free)}
    shared: dict[str, Any] = {"domain": domain, "settings": design.settings, "seed": derive(seed, "fit"), "workers": 1}
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        profile = fit(runs, agent=agent, free=design.free, params=fixed, **shared)
        pick = rank(runs, design.agents, folds=_FOLDS, **shared).best if len(design.agents) > 1 else None
    rows = []
    for name in profile.free:
        true, fitted = (space[name].number(values[name]) for values in (truth, space.defaults | profile.params))
        low, high = profile.intervals.get(name, (np.nan, np.nan))
        key = {"model": agent.name, "player": index, "parameter": name}
        rows.append(key | {"true": true, "fitted": fitted, "low": low, "high": high})
    return rows, pick


def _summary(rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    summary = []
    for model, name in dict.fromkeys((row["model"], row["parameter"]) for row in rows):
        own = [row for row in rows if (row["model"], row["parameter"]) == (model, name)]
        true, fitted, low, high = np.array([[row[key] for row in own] for key in ("true", "fitted", "low", "high")])
        summary.append(
            {
                "model": model,
                "parameter": name,
                "bias": float(np.mean(fitted - true)),
                "error": float(np.sqrt(np.mean((fitted - true) ** 2))),
                "correlation": float(np.corrcoef(true, fitted)[0, 1]) if np.ptp(true) and np.ptp(fitted) else None,
                "coverage": float(np.mean((low <= true) & (true <= high))) if np.isfinite(low).all() else None,
            }
        )
    return summary
