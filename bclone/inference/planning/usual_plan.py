"""A game's usual plan for a search, as a model amends it."""

from collections.abc import Sequence

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import STATISTICS, Plan, Stage
from bclone.core.contract.domain import Domain
from bclone.traces.trace import Trace

_EVALUATIONS_A_PARAMETER, _EVALUATIONS_A_COSTLY_PARAMETER = 2000, 110
_EVALUATIONS_BEFORE_SIMULATION = 60


def plan_for(domain: Domain, agent: Agent, recordings: Sequence[Trace], slow_distance: bool = False) -> Plan:
    stages, budget = domain.stages(agent, recordings), usual_budget(domain, agent, slow_distance)
    if on_statistics(stages) and not slow_distance:
        # The search only has to find the valley, in which simulation then finds the posterior.
        budget = domain.evaluations_a_parameter or _EVALUATIONS_BEFORE_SIMULATION
    usual = Plan(stages, [], budget)
    return agent.plan(recordings, usual) if agent.plan else usual


def on_statistics(stages: Sequence[Stage]) -> bool:
    return all(stage.fitness.distance == STATISTICS for stage in stages)


def takes_newton_steps(agent: Agent, plan: Plan) -> bool:
    """A random model's score on short windows is smooth, and has parts enough to estimate its curvature."""
    return bool(agent.random and plan.stages[0].fitness.window and plan.leeway and not plan.estimate)


def usual_budget(domain: Domain, agent: Agent, slow_distance: bool) -> int:
    """For each free parameter."""
    # A random agent's search only has to come near: the refit that gives the intervals finishes it.
    costly = agent.random or agent.in_python or slow_distance
    return domain.evaluations_a_parameter or (_EVALUATIONS_A_COSTLY_PARAMETER if costly else _EVALUATIONS_A_PARAMETER)
