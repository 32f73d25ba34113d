"""Tune an optimizer's own settings on some simulated teachers, and judge the winner on others."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import optuna
from optuna.trial import TrialState

from bclone.controllers.fitness import LIKELIHOOD
from bclone.core.clones.clone import Draw
from bclone.core.clones.resolving import find_clone
from bclone.core.contract.plugins import parse_reference, resolve
from bclone.core.seeds import derive
from bclone.core.threads import OnProgress
from bclone.inference.planning.settings import Settings
from bclone.research.processes.pools import Crash, Pool, in_order, open_pool
from bclone.research.studies.trial import Learner, Teacher, Trial, domain_from, run_trial
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.trace import DEFAULT_DOMAIN, Floats

_WINDOWS = {"the domain's": None, "whole runs": [0.0], "0.2 s": [0.2], "0.5 s": [0.5], "1 s": [1.0], "2 s": [2.0]}
_LARGEST_COUNT, _TEACHERS_A_ROUND, _RANDOM_TRIALS = 100, 4, 8
# Below this a clone is exact, and further digits must not outweigh another teacher's miss.
_LEAST_ERROR = 1e-4
_FINISHED = (TrialState.COMPLETE, TrialState.PRUNED)


@dataclass(frozen=True)
class Tuning:
    """The best settings that were found, and what they gained.

    Attributes:
        settings: The winner, as arguments of `Settings`.
        before, after: The geometric mean of `measure` over teachers that tuning never saw, at the same budget.
        measure: The whole-run `error`, or for a random agent the `score` on fresh runs.
        improved: For how many of those teachers the winner did better.
        evaluations: What the untuned search and the winner need to reach the whole-run error at which the untuned
            one ends, as a geometric mean over those teachers. None if the winner never does.
    """

    settings: dict[str, Any]
    before: float
    after: float
    measure: str
    improved: int
    judged: int
    evaluations: tuple[int | None, int | None]
    trials: int
    pruned: int


def tune(
    domain: str = DEFAULT_DOMAIN,
    *,
    agent: str | None = None,
    free: str | None = None,
    levels: Sequence[str] = (),
    optimizer: str | None = None,
    distance: str | None = None,
    windows: Sequence[float] | None = None,
    budget: int = 600,
    trials: int = 40,
    teachers: int = 8,
    storage: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    on_progress: OnProgress | None = None,
) -> Tuning:
    """Search an optimizer's settings with Optuna's TPE, dropping those that trail after each four teachers.

    Args:
        domain, agent, optimizer, distance: Names, or your own as `file.py:name`.
        free: What is fitted, and drawn at random for each teacher; by default everything.
        windows: Keeps these, as in `Settings`. By default the window is tuned too, where the domain has windows.
        budget: Evaluations for each fit.
        teachers: To tune on. Twice as many others judge the winner.
        storage: A database such as `sqlite:///tuning.db`. The same call then goes on where it stopped.
    """
    if min(trials, teachers) < 1:
        raise InputError("tuning needs at least one trial and one teacher.")
    place, who = (text and parse_reference(text, Path()) for text in (domain, agent))
    game = domain_from(place or domain)
    optimizer = optimizer or game.optimizer
    how = parse_reference(optimizer, Path())
    clone = find_clone(resolve(who), game)
    player = clone.best(clone.leading.agent.name)
    space, loaded = player.agent.space, [game.load_level(name) for name in levels] or [game.load_level(None)]
    names = space.select(free or "all")
    teacher = Teacher(who, random=names, levels=loaded, unseen_levels=loaded * player.agent.random)
    search = {"optimizer": how, "windows": list(windows) if windows else None, "budget": budget, "certainty": False}
    measured = distance and parse_reference(distance, Path())
    search |= {"distance": measured} if measured else {}
    template = Trial(place or domain, teacher, Learner(who or player.agent.name, free=names), search, seed)
    own = Settings(resolve(how), budget=budget).algorithm.settings
    # Neither a likelihood nor a distance of the user's own has windows.
    whole = distance == LIKELIHOOD or callable(resolve(measured))
    lengths = [] if windows or whole or not _has_windows(player, loaded[0]) else list(_WINDOWS)
    if not (own or lengths):
        raise InputError(f"the optimizer '{optimizer}' has no settings to tune.")
    about = json.dumps([place, who, names, list(map(str, levels)), search, teachers, seed])
    study, report = _open_study(storage, about), on_progress or (lambda doing, done: None)
    with open_pool(workers, scheduler) as pool:
        bench = _Bench(pool, template, "unseen_score" if player.agent.random else "error")
        while (number := len(study.get_trials(False, _FINISHED))) < trials:
            report(f"trial {number + 1} of {trials}", number / (trials + 4))
            # A sampler for each trial, so that a resumed search draws what an unbroken one would.
            study.sampler = optuna.samplers.TPESampler(
                n_startup_trials=_RANDOM_TRIALS, seed=derive(seed, "tpe", number) % 2**32
            )
            trial = study.ask()
            # The first trial is the untuned search, so the winner is never worse on these teachers.
            chosen = _suggest(trial, own, lengths, number == 0)
            trial.set_user_attr("settings", chosen)
            try:
                bench.tell(study, trial, chosen, teachers)
            except InputError as error:
                if number == 0:
                    raise
                warnings.warn(f"Trial {number + 1} was dropped: {error}", InputWarning, stacklevel=2)
                study.tell(trial, state=TrialState.PRUNED)
        report("judging on other teachers", trials / (trials + 4))
        best = study.best_trial.user_attrs["settings"]
        fits = [bench.fits(each, "judging", range(2 * teachers)) for each in (dict[str, Any](), best)]
    before, after = map(bench.errors, fits)
    untuned, tuned = (_mean_curve(each, budget) for each in fits)
    return Tuning(
        settings={"optimizer": optimizer, "windows": search["windows"]}
        | ({"distance": distance} if distance else {})
        | best,
        before=float(np.exp(before.mean())),
        after=float(np.exp(after.mean())),
        measure="score" if player.agent.random else "error",
        improved=int((after < before).sum()),
        judged=len(before),
        evaluations=(_first_below(untuned, untuned[-1]), _first_below(tuned, untuned[-1])),
        trials=number,
        pruned=len(study.get_trials(False, [TrialState.PRUNED])),
    )


@dataclass(frozen=True)
class _Bench:
    pool: Pool
    template: Trial
    measure: str

    def fits(self, settings: dict[str, Any], purpose: str, teachers: Sequence[int]) -> list[dict[str, Any]]:
        base = replace(self.template, search=self.template.search | settings)
        results = in_order(
            self.pool, run_trial, [replace(base, seed=derive(base.seed, purpose, index)) for index in teachers]
        )
        found = [{"failure": each.why} if isinstance(each, Crash) else each for each in results]
        if failure := next((each["failure"] for each in found if "failure" in each), None):
            raise InputError(f"a fit with {settings or 'the untuned settings'} failed: {failure}")
        return found

    def errors(self, fits: list[dict[str, Any]]) -> Floats:
        """Their logarithms."""
        return np.log(np.maximum([each[self.measure] for each in fits], _LEAST_ERROR))

    def tell(self, study: optuna.Study, trial: optuna.Trial, settings: dict[str, Any], teachers: int) -> None:
        errors = np.zeros(0)
        for first in range(0, teachers, _TEACHERS_A_ROUND):
            fits = self.fits(settings, "tuning", range(teachers)[first : first + _TEACHERS_A_ROUND])
            errors = np.append(errors, self.errors(fits))
            trial.report(float(errors.mean()), len(errors))
            if len(errors) < teachers and trial.should_prune():
                study.tell(trial, state=TrialState.PRUNED)
                return
        study.tell(trial, float(errors.mean()))


def _mean_curve(fits: list[dict[str, Any]], budget: int) -> Floats:
    """The mean logarithm of the whole-run error after each number of evaluations."""
    curves = np.array([np.full(budget + 1, each["start_error"]) for each in fits])
    for curve, each in zip(curves, fits, strict=True):
        for evaluations, error in each["curve"]:
            curve[evaluations:] = error
    return np.log(np.maximum(curves, _LEAST_ERROR)).mean(axis=0)


def _first_below(curve: Floats, level: float) -> int | None:
    return int((curve <= level).argmax()) if curve.min() <= level else None


def _open_study(storage: str | None, about: str) -> optuna.Study:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    name, pruner = f"bclone-{derive(0, about):x}", optuna.pruners.MedianPruner(n_startup_trials=4)
    try:
        study = optuna.create_study(storage=storage, study_name=name, pruner=pruner, load_if_exists=True)
    except Exception as error:  # Each database's driver has errors of its own.
        cause = str(error).partition("\n")[0]
        raise InputError(f"the storage cannot be opened ({cause}). Give one such as sqlite:///tuning.db.") from None
    for killed in study.get_trials(False, [TrialState.RUNNING]):
        study.tell(killed.number, state=TrialState.FAIL)
    return study


def _suggest(trial: optuna.Trial, own: Any, lengths: list[str], untuned: bool) -> dict[str, Any]:
    if untuned:
        return {"options": {}}
    options: dict[str, Any] = {}
    for name, entry in own.items():
        if entry.kind == "real":
            options[name] = float(f"{trial.suggest_float(name, entry.low, entry.high, log=entry.low > 0):.3g}")
        elif entry.kind == "integer":
            low = max(int(entry.low), 1)
            options[name] = trial.suggest_int(name, low, max(min(int(entry.high), _LARGEST_COUNT), low), log=True)
        else:
            options[name] = trial.suggest_categorical(name, entry.choices or (False, True))
    return {"options": options} | (
        {"windows": _WINDOWS[trial.suggest_categorical("window", lengths)]} if lengths else {}
    )


def _has_windows(player: Draw, level: Any) -> bool:
    domain, agent, params = player
    run = domain.prepare(domain.play(agent, params, level, 0, domain.engines[-1]), None)
    try:
        domain.objective(agent, [run], replace(domain.stages(agent, [run])[0].fitness, window=1.0), 0)
    except InputError:
        return False
    return True
