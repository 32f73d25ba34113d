"""Does the grade fail a damaged clone, and pass a true one, in the games other than the board?

The simulated players are built like the model that is fitted to them, so this tests the checks and not the models.
Each clone is a whole fit with a small search, and is graded on a second visit that the fit did not see.
"""

from collections.abc import Callable, Iterator, Mapping
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
import scipy

import bclone
from bclone.controllers.parameters import Params
from bclone.controllers.playground.space import GOALS
from bclone.core.contract.registry import get_domain
from bclone.core.seeds import derive, stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.grades import OWN_GRADE, SWAPPED, TRUE, figures, graded
from bclone.inference.optimizers.box import random_params
from bclone.physics.navigator.scenario import one_change
from bclone.traces.trace import Floats

_PLAYERS = 10
_QUICK_PLAYERS, _QUICK_BUDGET, _QUICK_RUNS = 2, 10, 1

#: From a clone's values to those that replace them. They are then kept within bounds.
Damage = Callable[[Mapping[str, Any]], Params]


class Game(NamedTuple):
    domain: bclone.Domain
    agent: str
    level: Any
    runs: int
    budget: int
    #: A player draws these from the given range, and `anything` from the whole of theirs.
    ranges: Mapping[str, tuple[float, float]]
    anything: tuple[str, ...]
    damages: Mapping[str, Damage]


def run(setup: Setup) -> Result:
    rows, summary = [], dict[str, Any]({"players": "simulated, and built like the model"})
    for game in setup.each(list(games(setup.quick)), "grading true and damaged clones"):
        own = list(grades(game, _QUICK_PLAYERS if setup.quick else _PLAYERS, setup))
        rows += own
        summary |= {f"{game.domain.name}: {name}": value for name, value in figures(own).items()}
    return Result(rows, summary)


def games(quick: bool) -> Iterator[Game]:
    for game in (_tracking(), _navigator(quick), _playground(quick), _quest(), *_cart_pole(quick)):
        one_damage = dict([next(iter(game.damages.items()))])
        yield game._replace(runs=_QUICK_RUNS, budget=_QUICK_BUDGET, damages=one_damage) if quick else game


def grades(game: Game, players: int, setup: Setup) -> Iterator[dict[str, Any]]:
    cloned = [_cloned(game, index, setup) for index in range(players)]
    for index, (new_runs, clone) in enumerate(cloned):
        assert clone.verdict
        player = {"game": game.domain.name, "simulated player": index}
        yield player | graded(OWN_GRADE, clone.verdict.grade, clone.model_checks)
        damaged = {name: _damaged(game, clone, damage) for name, damage in game.damages.items()}
        for name, each in {TRUE: clone, **damaged, SWAPPED: cloned[index - 1][1]}.items():
            result = bclone.check(each, new_runs, domain=game.domain, seed=setup.seed, workers=setup.workers)
            yield player | graded(name, result.grade, result.model_checks)


def _cloned(game: Game, index: int, setup: Setup) -> tuple[list[bclone.Trace], bclone.Profile]:
    """The runs of a second visit, and the clone of the first."""
    rng = stream(setup.seed, f"{game.domain.name} player", index)
    player = random_params(game.domain.agents[game.agent].space, game.anything, rng)
    player |= {name: float(rng.uniform(*ends)) for name, ends in game.ranges.items()}
    shared = dict[str, Any](domain=game.domain, workers=setup.workers)
    runs, new_runs = (
        bclone.simulate(game.level, game.agent, player, runs=game.runs, seed=derive(setup.seed, visit, index), **shared)
        for visit in ("their runs", "their new runs")
    )
    settings = bclone.Settings(budget=game.budget)
    return new_runs, bclone.fit(runs, agent=game.agent, free=list(player), settings=settings, seed=setup.seed, **shared)


def _damaged(game: Game, clone: bclone.Profile, damage: Damage) -> bclone.Profile:
    """As if the fit had ended there: the best values and every draw are changed."""
    space = game.domain.agents[game.agent].space
    bounds = np.array([(each.low, each.high) for each in space.values()]).T

    def changed(params: Params) -> Params:
        return space.params(space.numbers(params | damage(params)).clip(*bounds))

    assert clone.fit
    rows = zip(*clone.draws.values(), strict=True)
    draws = [changed(clone.params | dict(zip(clone.draws, row, strict=True))) for row in rows]
    best = changed(clone.params)
    return clone.model_copy(
        update={
            "params": best,
            "draws": {name: [draw[name] for draw in draws] for name in space},
            "fit": clone.fit.model_copy(update={"params": best}),
        }
    )


def _scaled(factor: float, *names: str) -> Damage:
    return lambda clone: {name: factor * clone[name] for name in names}


def _raised(name: str, amount: float) -> Damage:
    return lambda clone: {name: clone[name] + amount}


def _to_the_far_end(low: float, high: float, *names: str) -> Damage:
    return lambda clone: {name: low if clone[name] > (low + high) / 2 else high for name in names}


def _switched(name: str, usual: str, other: str) -> Damage:
    return lambda clone: {name: other if clone[name] == usual else usual}


def _tracking() -> Game:
    ranges = {"gain": (2.5, 6), "damping": (2.5, 4.5), "delay": (0.1, 0.25), "following": (0.4, 1), "leading": (1.5, 3)}
    ranges |= {"stiffness": (20, 50), "noise": (1, 4), "noise_speed": (1.5, 4.5), "grip": (0, 100)}
    damages = {
        "0.15 s later": _raised("delay", 0.15),
        "a third of the noise": _scaled(1 / 3, "noise", "noise_speed", "noise_urge"),
        "40% stronger": _scaled(1.4, "gain", "damping", "leading"),
        "other pauses": _to_the_far_end(0, 100, "grip"),
    }
    return Game(get_domain("tracking"), "tracker", "both", 4, 1000, ranges, (), damages)


def _navigator(quick: bool) -> Game:
    level = one_change("avoid", "destroy", *((10, 20) if quick else (120, 240)))
    ranges = {"explore_time": (20, 60), "reaction_delay": (0, 2), "random_target": (0, 0.1)}
    damages = {
        "1 s later": _raised("reaction_delay", 1),
        "more random targets": _raised("random_target", 0.2),
        "other lines": _switched("routing", "a-star", "straight"),
        "other dodging": _switched("avoidance", "none", "step-back"),
    }
    return Game(
        get_domain("navigator"),
        "goal",
        level,
        3,
        450,
        ranges,
        ("routing", "avoidance", "look_ahead"),
        damages,
    )


def _playground(quick: bool) -> Game:
    domain, opposite = get_domain("playground"), {"want": "avoid", "avoid": "want", "absent": "absent"}
    level = domain.load_level("alike").model_copy(update={"ticks": 160 if quick else 2400})
    damages: dict[str, Damage] = {
        "opposite goals": lambda clone: {goal: opposite[clone[goal]] for goal in GOALS},
        "does not learn": lambda _: {"adaptation": False},
        "more random choices": _raised("tau", 0.4),
        "other taste for insults": lambda clone: {
            **_switched("insult_everyone", "want", "avoid")(clone),
            "insult_everyone_weight": 1.0,
        },
    }
    goals = ("make_friends", "insult_everyone", "insult_enemies", "be_insulted", "close_to_friends")
    return Game(domain, "child", level, 3, 500, {"tau": (0.15, 0.5)}, goals, damages)


def _quest() -> Game:
    domain = get_domain("quest")
    appetites = tuple(domain.agents["scripted"].space.select("appetites"))
    damages = {
        "other taste for fights": _to_the_far_end(-1, 1, "monsters"),
        "other taste for gear": _to_the_far_end(-1, 1, "weapons", "armour"),
        "other hurry to the exit": _to_the_far_end(-1, 1, "exit"),
        "random goals": _raised("random_goal", 0.3),
    }
    anything = tuple(name for name in appetites if name != "distance_weight")
    return Game(domain, "scripted", "random", 8, 600, {"distance_weight": (0.005, 0.04)}, anything, damages)


def _cart_pole(quick: bool) -> Iterator[Game]:
    """Nothing without Gymnasium."""
    if not find_spec("gymnasium"):
        return
    import gymnasium

    def push(params: Mapping[str, Any], history: bclone.History) -> Floats:
        falling = history.observation() @ [0, 0, 1, params["spin"]] + params["bias"]
        right = scipy.special.ndtr(falling / params["noise"])
        return np.column_stack([1 - right, right])

    space = bclone.Space(
        bclone.real("spin", 0, 1, 0.3, "s", "How much the pole's turning counts, beside its angle"),
        bclone.real("bias", -0.1, 0.1, 0, "rad", "A lean to one side"),
        bclone.real("noise", 0.005, 0.6, 0.1, "rad", "Unsteadiness of the choice"),
    )
    agent = bclone.Agent(
        "balancer", "Pushes the cart towards the side that the pole falls to", space, distribution=push
    )
    domain = bclone.GymDomain("cart-pole", gymnasium.make("CartPole-v1", max_episode_steps=15 if quick else 150), agent)
    damages = {
        "three times the noise": _scaled(3, "noise"),
        "a third of the noise": _scaled(1 / 3, "noise"),
        "leans to one side": _raised("bias", 0.05),
        "a third of the foresight": _scaled(1 / 3, "spin"),
    }
    yield Game(domain, agent.name, None, 8, 40, {"spin": (0.1, 0.6), "noise": (0.02, 0.2)}, (), damages)
