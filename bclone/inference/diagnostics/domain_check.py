"""Test a domain against its contract."""

from collections.abc import Callable
from tempfile import TemporaryDirectory

import numpy as np

from bclone.controllers.agent import Agent
from bclone.core.contract.domain import Domain
from bclone.core.contract.parts.likelihoods import objective_of
from bclone.core.contract.registry import agents_of, get_domain
from bclone.inference.optimizers.box import Box
from bclone.inference.planning.usual_plan import plan_for
from bclone.traces.storage import digest, load, save
from bclone.traces.trace import blind


def check_domain(domain: Domain | str) -> None:
    """Play and score every agent. Raises AssertionError, saying which promise is broken."""
    domain = get_domain(domain)
    for name, agent in agents_of(domain).items():

        def require(holds: object, promise: str, name: str = name) -> None:
            if not holds:
                raise AssertionError(f"domain '{domain.name}', agent '{name}': {promise}")

        require(agent.name == name, "it must be listed under its own name")
        require(all(entry.meaning for entry in agent.space.values()), "every parameter needs a meaning")
        for preset in agent.presets.values():
            agent.space.check(preset)
        _check_play(domain, agent, require)
        _check_scores(domain, agent, require)


def _check_play(domain: Domain, agent: Agent, require: Callable[[object, str], None]) -> None:
    level = domain.load_level(None)
    for engine in domain.engines:
        first, again, other = (domain.play(agent, agent.space.defaults, level, s, engine) for s in (1, 1, 2))
        require(digest(first) == digest(again), f"one seed must give one run, on the {engine} engine")
        require(domain.distance(first, again, domain.verdict()) == 0, "equal runs must be 0 apart")
        if agent.random:
            require(digest(first) != digest(other), "it is declared random, so seeds must give different runs")
    with TemporaryDirectory() as folder:
        (restored,) = load(save(first.with_meta({**first.meta, "domain": domain.name}), folder))
    require(domain.distance(first, restored, domain.verdict()) == 0, "a run must survive its file")


def _check_scores(domain: Domain, agent: Agent, require: Callable[[object, str], None]) -> None:
    space = agent.space
    played = domain.play(agent, space.defaults, domain.load_level(None), 1, domain.engines[-1])
    recordings = [domain.prepare(blind(played), None)]
    corners = Box(list(space.values())).numbers(np.array([[0.0], [1.0]]))
    batch = np.vstack([space.numbers(space.defaults), corners])
    stages = [stage.fitness for stage in plan_for(domain, agent, recordings).stages]
    for fitness in (domain.verdict(), domain.yardstick(recordings), *stages):
        objective = objective_of(domain, agent, recordings, fitness, seed=0)
        scores, expected = objective.score(batch), (len(batch), len(objective.runs))
        require(scores.shape == expected, f"scores on {fitness} must have shape {expected}, not {scores.shape}")
        require(np.isfinite(scores[0]).all(), f"the defaults must get a finite score on {fitness}")
        alone = objective.score(batch[-1:])[0]
        require(np.array_equal(alone, scores[-1], equal_nan=True), "a score must not depend on its batch")
