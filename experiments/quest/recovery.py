"""Are ten random players of each family recovered, and how well does the planner clone a scripted one?"""

from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

import bclone
from bclone.controllers.parameters import Params
from bclone.controllers.quest.learning import learn
from bclone.core.seeds import derive, stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.quest.demonstrations import numbers, style_for, wins
from bclone.experiments.recovering import Recovery
from bclone.games.quest.domain import Quest
from bclone.games.quest.forecasts import next_goals
from bclone.games.quest.planner import PLANNER
from bclone.games.quest.playing import Party, demonstrate
from bclone.games.quest.scripted import SCRIPTED
from bclone.inference.optimizers.box import random_params
from bclone.physics.quest.generator import generate
from bclone.physics.quest.maps import Map
from bclone.traces.trace import Floats, blind

_NEAREST = SCRIPTED.space.defaults | dict.fromkeys(("keys", "weapons", "armour", "monsters", "doors", "exit"), 0.5)
_BASELINES = ("defaults", "nearest goal", "random")
_PLAYS = 4


def run(setup: Setup) -> Result:
    tasks = [(family, index) for index in range(1 if setup.quick else 10) for family in (PLANNER.name, SCRIPTED.name)]
    rows, summary = setup.in_parallel(partial(_recover, quick=setup.quick), tasks, "fitting"), dict[str, Any]()
    for family in (PLANNER.name, SCRIPTED.name):
        own = [row for row in rows if row["family"] == family]
        summary |= {
            f"{family}: mean agreement": ", ".join(
                f"{name} {np.mean([row[name] for row in own]):.3f}" for name in ("floor", "clone", *_BASELINES)
            ),
            f"{family}: at 90% of the teacher's own": sum(row["clone"] >= 0.9 * row["floor"] for row in own),
            f"{family}: above every baseline": sum(all(row["clone"] > row[name] for name in _BASELINES) for row in own),
            f"{family}: below some baseline": sum(any(row["clone"] < row[name] for name in _BASELINES) for row in own),
            f"{family}: win rate within 5 points": sum(
                abs(row["wins"] - row["clone's wins"]) <= 0.05 + 1e-9 for row in own
            ),
            f"{family}: exercised booleans right": " of ".join(
                str(sum(row[key] for row in own)) for key in ("right", "exercised")
            ),
        }
    crossed = [row for row in rows if row.get("by planner") is not None]
    if crossed:
        summary["scripted, cloned by the planner: mean agreement"] = float(
            np.mean([row["by planner"] for row in crossed])
        )
        summary["and its mean error in win rate"] = float(
            np.mean([abs(row["wins"] - row["planner's wins"]) for row in crossed])
        )
    return Result(rows, summary)


def _recover(seed: int, task: tuple[str, int], quick: bool) -> dict[str, Any]:
    (family, index), domain = task, Quest()
    seed, agent = derive(seed, family, index), domain.agents[family]
    levels = [generate(number, full=True) for number in islice(numbers(seed, "maps"), 75)]
    if agent is PLANNER:
        agent = replace(
            agent, memory=learn([demonstrate(style_for(index + n), level) for n, level in enumerate(levels[:5])])
        )
    hidden = random_params(agent.space, agent.space.main, stream(seed, "teacher"))
    seen_on = _probed(domain, agent, hidden, levels[5], 2 if quick else 20, seed) if agent.memory else levels[5:25]
    study = Recovery.run(domain, agent, hidden, seen_on, levels[25:], seed, quick)
    clone, flags = study.params["clone"], [name for name, entry in agent.space.items() if entry.kind == "boolean"]
    seen = _forecasts(study, study.training, agent, hidden)
    exercised = [
        name
        for name in flags
        if not np.array_equal(seen, _forecasts(study, study.training, agent, hidden | {name: not hidden[name]}))
    ]
    row = {
        "family": family,
        "simulated teacher": index,
        **{name: _agreement(study, agent, params) for name, params in study.params.items()},
        "nearest goal": _agreement(study, SCRIPTED, _NEAREST),
        "wins": _win_rate(study, agent, hidden, "teacher"),
        "clone's wins": _win_rate(study, agent, clone, "clone"),
        "exercised": len(exercised),
        "right": sum(clone[name] == hidden[name] for name in exercised),
    }
    if agent is SCRIPTED and any(map(domain.won, study.training)):
        settings = bclone.Settings(budget=20 if quick else 1000, certainty=False)
        profile = bclone.fit(study.training, agent=PLANNER, domain=domain, settings=settings, seed=seed, workers=1)
        planner = PLANNER.remembering(profile.memory)
        row |= {
            "by planner": _agreement(study, planner, profile.params),
            "planner's wins": _win_rate(study, planner, profile.params, "clone"),
        }
    return row


def _probed(domain: Quest, agent: bclone.Agent, hidden: Params, first: Map, count: int, seed: int) -> list[Map]:
    """`probe` chooses each map but the first, from the teacher's games so far."""
    levels, runs = [first], list[bclone.Trace]()
    while len(levels) < count:
        runs += map(blind, bclone.simulate(levels[-1], agent, hidden, domain=domain))
        levels.append(bclone.probe(runs, agent=agent, seed=derive(seed, "probe")).level)
    return levels


def _forecasts(study: Recovery, runs: list[bclone.Trace], agent: bclone.Agent, params: Params) -> Floats:
    """At each boundary, the chance that the agent gives to what the teacher did."""
    assert isinstance(study.domain, Quest)
    found = (next_goals(agent, study.domain.game_of(run)) for run in runs)
    return np.concatenate([(each.predict(agent.space.numbers(params)) * each.recorded).sum(axis=1) for each in found])


def _agreement(study: Recovery, agent: bclone.Agent, params: Params) -> float:
    return float(_forecasts(study, study.held_out, agent, params).mean())


def _win_rate(study: Recovery, agent: bclone.Agent, params: Params, who: str) -> float:
    assert isinstance(study.domain, Quest)
    levels = [study.domain.game_of(run).level for run in study.held_out] * (_PLAYS if agent.random else 1)
    return float(
        np.mean(
            wins([Party(level, agent, params, derive(study.seed, who, n)).play_out() for n, level in enumerate(levels)])
        )
    )
