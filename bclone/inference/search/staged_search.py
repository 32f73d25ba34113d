"""The search itself: an optimizer through each stage in turn, within one budget."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from bclone.controllers.fitness import Objective, Stage
from bclone.core.clones.profile import CurvePoint
from bclone.core.seeds import derive, stream
from bclone.core.threads import OnProgress
from bclone.inference.optimizers.cma_es import CmaEs
from bclone.inference.optimizers.stopping import Status, Stopping
from bclone.inference.planning.fit_plan import FitPlan
from bclone.inference.search.checkpoint import Checkpoint
from bclone.inference.search.plateaus import PLATEAU_PROBES, centre_plateaus, middle_of_plateau
from bclone.inference.search.problem import Problem, Scorer
from bclone.traces.errors import InputError
from bclone.traces.trace import Floats

# A whole-run error this small is a perfect clone, and no later stage can add to it.
_EXACT = 1e-5
_WATCHED_GROWTH = 1.4
_LEAST_RUNS, _GROWTH, _LEAST_TO_DIVIDE = 3, 3, 300


class Search:
    """`best` is always the best point so far, so the caller may interrupt `run` at any time."""

    def __init__(self, problem: Problem, plan: FitPlan, seed: int, on_progress: OnProgress) -> None:
        self._problem, self._settings, self._seed, self._on_progress = problem, plan.settings, seed, on_progress
        self._starts, self._budget, self._watched = plan.starts, plan.budget, plan.watched
        self.stages = _useful_stages(problem, plan.stages)
        self._objectives = [problem.objective(stage.fitness, derive(seed, "samples")) for stage in self.stages]
        self._verdict = problem.objective(problem.draw.domain.verdict(), derive(seed, "samples"))
        self._stopping, self._status = Stopping(plan.settings.stop), Status()
        self.best = self._closest = problem.start
        self._scouted: list[Floats] = []
        self.curve: list[CurvePoint] = []
        self.evaluations = self.failures = self._watched_at = 0
        self._only_timed = len(plan.settings.stop) == math.isfinite(self._stopping.seconds)
        # A random agent's whole-run error is dear. Stopping rules and comparisons of optimizers need it at every gain.
        hurried = self._only_timed and (plan.settings.certainty or plan.settings.stop)
        self._watches_every_gain = plan.settings.full_curve or not (problem.draw.agent.random and hurried)
        self.stopped = "interrupted"

    def run(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        reserve = self._budget_for_plateaus()
        if not self.stages:
            raise InputError("what is compared says nothing about the free parameters. Choose another signal.")
        self._try_guesses()
        for index, stage in enumerate(self.stages):
            shares = [later.share for later in self.stages[index:]]
            share = shares[0] / sum(shares) if shares[0] else 0
            limit = self.evaluations + math.ceil((self._budget - reserve - self.evaluations) * share)
            deadline = self._status.seconds + (self._stopping.seconds - self._status.seconds) * share
            reason = self._run_stage(index, stage, min(limit, self._budget - reserve), deadline)
            self._status.new_search()
            if reason == "exact" or self._stopping.reason(self._status):
                break
        if reserve and reason not in self._settings.stop:
            self.best = centre_plateaus(self._problem, self.best, self._score_along)
            if self._settings.algorithm.drifts and reason == "exact":
                self._find_middle(min(self._budget - self.evaluations, 2 * reserve))
        self.stopped = reason

    def _budget_for_plateaus(self) -> int:
        """Only an agent without noise has exact ties, and probing them must leave most of the budget to the search."""
        needed = PLATEAU_PROBES * len(self._problem.free)
        affordable = self._budget >= (2 if self._settings.algorithm.drifts else 10) * needed
        return needed if affordable and not self._problem.draw.agent.random else 0

    def _find_middle(self, evaluations: int) -> None:
        """An exact fit leaves budget over, and many other fits as exact."""
        if evaluations >= PLATEAU_PROBES:
            score, rng = partial(self._score, self._objectives[0]), stream(self._seed, "plateau")
            self.best = middle_of_plateau(self._problem, self.best, score, evaluations, rng)

    def _score_along(self, points: Floats, axis: int) -> Floats:
        """By the last stage that moved this axis."""
        moved = [index for index, stage in enumerate(self.stages) if axis in self._problem.axes(stage.only)]
        return self._score(self._objectives[max(moved, default=-1)], points)

    def _try_guesses(self) -> None:
        start = self._problem.draw.params
        guesses = [start, *(start | guess for guess in self._starts)]
        if 1 < len(guesses) <= self._budget / 4:
            points = np.array([self._problem.point(guess) for guess in guesses])
            self.best = points[self._score(self._objectives[0], points).argmin()]

    def _run_stage(self, index: int, stage: Stage, limit: int, deadline: float) -> str:
        """On a sample of the runs that grows as the search narrows. Each size gets the same work, and the same time."""
        self._choose_start(index, stage, limit)
        if not len(self._problem.axes(stage.only)):
            return "budget"
        start, sizes = self.best, self._sample_sizes(limit - self.evaluations)
        for rung, size in enumerate(sizes):
            sample, objective = self._problem, self._objectives[index]
            label = sample.draw.domain.describe(stage.fitness)
            if size < len(sample.recordings):
                sample, label = sample.sampled(size), f"{label} of {size} runs"
                objective = sample.objective(stage.fitness, derive(self._seed, "samples"))
            score = partial(self._score, objective, sample=sample)
            if rung and self.evaluations + 2 <= limit:
                # A few runs may have misled it.
                self.best = (self.best, start)[score(np.array([self.best, start])).argmin()]
            share = 1 / size / sum(1 / later for later in sizes[rung:])
            own_limit = self.evaluations + math.ceil((limit - self.evaluations) * share)
            own_deadline = self._status.seconds + (deadline - self._status.seconds) / len(sizes[rung:])
            reason = self._evolve(index, stage, rung, label, score, min(own_limit, limit), own_deadline)
            if reason not in ("budget", "settled"):
                break
        return reason

    def _sample_sizes(self, evaluations: int) -> list[int]:
        """The published optimizers and stopping rules see all runs, and so does a search too short to be divided."""
        sizes = [len(self._problem.recordings)]
        if self._settings.algorithm is CmaEs and self._only_timed and evaluations >= _LEAST_TO_DIVIDE:
            while sizes[0] >= 2 * _LEAST_RUNS:
                sizes.insert(0, max(sizes[0] // _GROWTH, _LEAST_RUNS))
        return sizes

    def _evolve(
        self, index: int, stage: Stage, rung: int, label: str, score: Scorer, limit: int, deadline: float
    ) -> str:
        axes, rest, options = self._problem.axes(stage.only), self.best, self._settings.options
        box = self._problem.narrowed(free=[self._problem.free[axis] for axis in axes]).box
        seed = derive(self._seed, "search", index)
        if rung:
            step = CmaEs.settings["step"]
            narrower = max(float(options.get("step", step.default)) / _GROWTH**rung, step.low)
            options, seed = {**options, "step": narrower}, derive(seed, "rung", rung)
        optimizer = self._settings.algorithm(box, rest[axes], seed, options)
        best_score, noted_score, reason = math.inf, math.inf, None
        while not reason and self.evaluations < limit and self._status.seconds <= deadline:
            points = self._problem.embed(optimizer.ask()[: limit - self.evaluations], axes, rest)
            scores = score(points)
            if scores.min() < best_score:
                self.best, best_score = points[scores.argmin()], float(scores.min())
                if self._watches_every_gain or self.evaluations >= _WATCHED_GROWTH * self._watched_at:
                    self._note_progress(label, noted_score := best_score)
            self._status.add(points, scores, best_score)
            self._on_progress(f"{label}, error {self._status.error:.4f}", self.evaluations / self._budget)
            exact = self._status.error < _EXACT and (self._problem.draw.domain.error_shows_all or best_score < _EXACT)
            reason = "exact" if exact else self._stopping.reason(self._status)
            if not reason and self.evaluations < limit:
                optimizer.tell(scores)
            reason = reason or ("settled" if optimizer.settled else None)
        if best_score < noted_score:
            self._note_progress(label, best_score)
        return reason or "budget"

    def _choose_start(self, index: int, stage: Stage, limit: int) -> None:
        starts: list[Floats] = []
        if stage.supposing:
            params = self._problem.params(self.best)
            supposed = self._problem.point(params | stage.supposing(params))
            # A scout with no budget only offers a start.
            self._scouted.append(self.best if stage.share else supposed)
            self.best = supposed if stage.share else self.best
        elif self._scouted:
            starts, self._scouted = [*self._scouted, self.best], []
        elif index > 0 and stage.only is None:
            # A stage on short windows can end further from the goal than it began.
            starts = [self.best, self._closest, self._problem.start]
        if starts and self.evaluations + len(starts) <= limit:
            self.best = starts[int(self._score(self._objectives[index], np.array(starts)).argmin())]

    def _note_progress(self, stage: str, score: float) -> None:
        """Watching the whole-run error is not part of the search, and costs none of its budget."""
        if not self._watched:
            return
        error = float(self._recorded(self._verdict, self.best[None], self._problem)[0])
        self._watched_at = self.evaluations
        if math.isfinite(error):
            point = CurvePoint(evaluations=self.evaluations, stage=stage, score=score, error=error)
            self.curve.append(point)
        if error < self._status.error:
            self._status.error, self._closest = error, self.best

    def _score(self, objective: Objective, points: Floats, sample: Problem | None = None) -> Floats:
        scores = self._recorded(objective, points, sample or self._problem)
        self.evaluations += len(points)
        self.failures += int(np.count_nonzero(~np.isfinite(scores)))
        return np.where(np.isfinite(scores), scores, np.inf)

    def _recorded(self, objective: Objective, points: Floats, problem: Problem) -> Floats:
        scores = self._checkpoint.scores(points, lambda: problem.parts(objective, points).mean(axis=1))
        self._status.seconds = self._checkpoint.seconds
        return scores


def _useful_stages(problem: Problem, stages: Sequence[Stage]) -> list[Stage]:
    """Those with a free parameter. The stage after a scout has a start to choose, even if nothing in it is free."""
    useful, after_scout = [], False
    for stage in stages:
        has_free = len(problem.axes(stage.only)) > 0
        if has_free or after_scout:
            useful.append(stage)
        after_scout = has_free and stage.supposing is not None
    return useful
