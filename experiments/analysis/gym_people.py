"""Is a real person cloned at CartPole and MountainCar? Fits odd episodes, judges even ones. Needs --data."""

import time
import warnings
from typing import Any

import numpy as np

import bclone
from bclone.controllers.gym.history import Episode, History
from bclone.core.contract.registry import get_domain
from bclone.experiments.catalogue import Result, Setup
from bclone.traces.errors import optional_module
from bclone.traces.trace import Floats

GAMES = {"cartpole": "CartPole-v1", "mountaincar": "MountainCar-v0"}
_PLAYS, _GOAL = 200, 0.5
# As far back as the built-in policy can look.
_OBSERVATIONS_AGO, _ACTIONS_AGO = range(12), range(1, 5)


def run(setup: Setup) -> Result:
    days = [day for file, game in GAMES.items() for day in days_of(setup, file, game)][: 1 if setup.quick else None]
    rows = [_judge(runs, setup) for runs in setup.each(days, "fitting")]
    return Result(rows, {"player": "one real person", "slowest fit, s": max(row["seconds"] for row in rows)})


def days_of(setup: Setup, file: str, game: str) -> list[list[bclone.Trace]]:
    runs = bclone.load_episodes(setup.folder("gym-people") / f"{file}.csv", game)
    return [[run for run in runs if run.meta["day"] == day] for day in dict.fromkeys(run.meta["day"] for run in runs)]


def _judge(runs: list[bclone.Trace], setup: Setup) -> dict[str, Any]:
    even, odd = ([run for run in runs if int(run.meta["episode"]) % 2 == rest] for rest in (0, 1))
    game, began = runs[0].meta["domain"], time.perf_counter()
    clone = bclone.fit(odd, seed=setup.seed)
    seconds, network = time.perf_counter() - began, _network(odd, setup)
    ours, plain, theirs = (
        bclone.evaluate(each, even, domain=game).log_loss or np.nan for each in (clone, _regression(odd), network)
    )

    plays, networks_plays = (
        bclone.simulate(None, each, domain=game, runs=_PLAYS, seed=setup.seed, workers=1) for each in (clone, network)
    )
    return {
        "game": game,
        "day": runs[0].meta["day"],
        "log loss": ours,
        "regression's": plain,
        "below it, %": 100 * (1 - ours / plain),
        "MLP's": theirs,
        "person's episode": _median_length(even),
        "in odd episodes": _median_length(odd),
        "clone's": _median_length(plays),
        "MLP's episode": _median_length(networks_plays),
        "person at the goal": _at_goal(runs),
        "clone at the goal": _at_goal(plays),
        "grade on even episodes": bclone.check(clone, even, seed=setup.seed).grade,
        "seconds": seconds,
    }


def _median_length(runs: list[bclone.Trace]) -> float:
    return float(np.median([len(run) - 1 for run in runs]))


def _at_goal(runs: list[bclone.Trace]) -> float | None:
    """The share of episodes. Only MountainCar has a goal."""
    if runs[0].meta["domain"] != GAMES["mountaincar"]:
        return None
    return float(np.mean([run["observation_0"][-1] >= _GOAL for run in runs]))


def _regression(runs: list[bclone.Trace]) -> bclone.Agent:
    return _trained("regression", optional_module("sklearn.linear_model", "peers").LogisticRegression(C=100), runs)


def _network(runs: list[bclone.Trace], setup: Setup) -> bclone.Agent:
    """Its size and penalty are chosen by cross-validation over the training episodes."""
    networks, selection = (
        optional_module(f"sklearn.{name}", "peers") for name in ("neural_network", "model_selection")
    )
    grid = {"alpha": [1] if setup.quick else [0.1, 1, 3, 10], "hidden_layer_sizes": [(16,), (64,)]}
    network = networks.MLPClassifier(max_iter=20 if setup.quick else 400, random_state=setup.seed)
    search = selection.GridSearchCV(network, grid, scoring="neg_log_loss", cv=selection.GroupKFold(3))
    return _trained("MLP", search, runs, remembers=True)


def _trained(name: str, classifier: Any, runs: list[bclone.Trace], remembers: bool = False) -> bclone.Agent:
    def features(history: History) -> Floats:
        past = [*map(history.observation, _OBSERVATIONS_AGO), *map(history.action, _ACTIONS_AGO)]
        return np.hstack(past) if remembers else history.observation()

    game = get_domain(runs[0].meta["domain"])
    episodes = [Episode(game.sample(run, "observation"), game.sample(run, "action"), run.t) for run in runs]
    history, actions = History._of(episodes), np.vstack([each.actions[:-1] for each in episodes])
    centre, scale = features(history).mean(axis=0), features(history).std(axis=0) + 1e-9
    groups = {"groups": (history.step == 0).cumsum()} if remembers else {}
    with warnings.catch_warnings(action="ignore"):
        classifier.fit((features(history) - centre) / scale, actions.argmax(axis=1), **groups)

    def distribution(_params: Any, history: History) -> Floats:
        chances = np.zeros((len(history), actions.shape[1]))
        chances[:, classifier.classes_] = classifier.predict_proba((features(history) - centre) / scale)
        return chances

    return bclone.Agent(name, "A peer", bclone.Space(), distribution=distribution)
