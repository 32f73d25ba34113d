"""The course of a fit: a trial without some runs, the search on all of them, then how sure it is."""

from dataclasses import replace
from typing import Any, NamedTuple

from bclone.certainty.drift import find_drift
from bclone.certainty.estimates import estimate, settle
from bclone.certainty.statements import statements
from bclone.certainty.stretches import factors_of, worthwhile_factors
from bclone.certainty.verdict import UNCHECKED, give_verdict, left_out_runs
from bclone.controllers.parameters import Params
from bclone.fitting.journal import Journal
from bclone.fitting.problem import Problem
from bclone.fitting.search import OnProgress, Search
from bclone.fitting.settings import Settings
from bclone.seeds import derive
from bclone.traces.errors import InputError

# The trial only has to judge the method, so it gets a part of the budget.
_TRIAL_BUDGET = 0.5
_STRETCH_BUDGET = 250


class Outcome(NamedTuple):
    search: Search
    params: Params
    #: Fields of the profile.
    statements: dict[str, Any]


def run_course(problem: Problem, settings: Settings, seed: int, journal: Journal, on_progress: OnProgress) -> Outcome:
    """Ctrl-C at any point gives the best so far, without the statements of certainty."""
    left_out = left_out_runs(len(problem.recordings))
    if factors_of(problem, settings.vary) and not (left_out and settings.certainty):
        raise InputError("varying a parameter is judged on left-out runs, so it needs two runs or more, and certainty.")
    share = 0.5 if settings.certainty else 1.0
    search = Search(problem, settings, seed, lambda doing, done: on_progress(doing, share * done))
    try:
        search.run(journal)
        if search.failures == search.evaluations:
            raise InputError(f"every simulation failed: the '{problem.player.agent.name}' agent never got a score.")
        if settings.certainty:
            return _with_certainty(problem, search, settings, seed, on_progress)
    except KeyboardInterrupt:
        search.stopped = "interrupted"
    return Outcome(search, problem.params(search.best), {"free": problem.free})


def _with_certainty(
    problem: Problem, search: Search, settings: Settings, seed: int, on_progress: OnProgress
) -> Outcome:
    scored_before = problem.crew.rows_done
    verdict, found = UNCHECKED, problem.narrowed(params=problem.params(search.best))

    def polish(part: Problem) -> Params:
        brief = replace(settings, budget=_STRETCH_BUDGET * len(part.free), stop=())
        return _search(part, brief, derive(seed, "stretches"), lambda *_: on_progress("trying stretches", 0.7))

    if left_out := left_out_runs(len(problem.recordings)):
        training = problem.narrowed([index for index in range(len(problem.recordings)) if index not in left_out])
        budget = max(round(_TRIAL_BUDGET * settings.budget_for(problem.player, len(problem.free))), 1)
        trial = _search(
            training,
            replace(settings, budget=budget),
            derive(seed, "trial"),
            lambda _, done: on_progress("fitting again without some runs", 0.5 + 0.2 * done),
        )
        training = training.narrowed(params=trial)
        verdict = give_verdict(training.player, problem.recordings, left_out, seed)
        if kept := worthwhile_factors(training, problem.narrowed(left_out), settings.vary, polish, seed):
            varied = [name for name in problem.free if name in settings.vary] + kept
            found = found.narrowed(
                free=[*dict.fromkeys([*problem.free, *kept])], params=polish(found.narrowed(free=varied))
            )
    on_progress("finding intervals", 0.75)
    estimates = estimate(found, search.stages, seed)
    clone = problem.player._replace(params=found.params(estimates.best))
    extras: dict[str, Any] = {
        "verdict": verdict,
        "drift": find_drift(clone, problem.recordings, seed),
        "free": found.free,
    }
    extras["check_evaluations"] = problem.crew.rows_done - scored_before
    return Outcome(search, clone.params, statements(found, estimates) | extras)


def _search(problem: Problem, settings: Settings, seed: int, on_progress: OnProgress) -> Params:
    search = Search(problem, settings, seed, on_progress)
    search.run(Journal(None, "", resume=False))
    found = problem.narrowed(params=problem.params(search.best))
    return found.params(settle(found, search.stages, seed))
