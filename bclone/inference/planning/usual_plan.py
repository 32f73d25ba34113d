"""A game's usual plan for a search, as a model amends it."""

from collections.abc import Sequence

from bclone.controllers.agent import Agent
from bclone.controllers.fitness import Plan
from bclone.core.contract.domain import Domain
from bclone.traces.trace import Trace

_EVALUATIONS_A_PARAMETER, _EVALUATIONS_A_COSTLY_PARAMETER = 2000, 110


def plan_for(domain: Domain, agent: Agent, recordings: Sequence[Trace], slow_distance: bool = False) -> Plan:
    budget = usual_budget(domain, agent, slow_distance)
    usual = Plan(domain.stages(agent, recordings), [], budget)
    return agent.plan(recordings, usual) if agent.plan else usual


def usual_budget(domain: Domain, agent: Agent, slow_distance: bool) -> int:
    """For each free parameter."""
    # A random agent's search only has to come near: the refit that gives the intervals finishes it.
    costly = agent.random or agent.in_python or slow_distance
    return domain.evaluations_a_parameter or (_EVALUATIONS_A_COSTLY_PARAMETER if costly else _EVALUATIONS_A_PARAMETER)
