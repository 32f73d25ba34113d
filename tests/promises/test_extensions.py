"""A game and an agent as users wrote them for the release. If these need an edit, so does those users' code."""

import tempfile
import threading
import tomllib
from collections import namedtuple
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pytest
from matplotlib.figure import Figure

import bclone

pytestmark = pytest.mark.filterwarnings("ignore::bclone.InputWarning")

SPACE = bclone.Space(bclone.real("push", 0, 4, 1, "N", "How hard it pushes"))
Concern = namedtuple("Concern", "text serious")


class Sledge(bclone.Domain):
    name = "sledge"
    agents = MappingProxyType(
        {
            "shaky": bclone.Agent("shaky", "Never the same", SPACE, random=True),
            "steady": bclone.Agent("steady", "Always the same", SPACE),
            "speeding": bclone.Agent("speeding", "Gathers speed", SPACE),
        }
    )
    signals = MappingProxyType({"place": ("x",), "height": ("y",)})
    levels = ("flat", "steep")
    evaluations_a_parameter = 12
    used_threads = False

    def load_level(self, level):
        return level or self.levels[0]

    def play(self, agent, params, level, seed, engine):
        self.used_threads |= threading.current_thread() is not threading.main_thread()
        push = params["push"] + np.random.default_rng(seed).normal(0, 0.3 if agent.name == "shaky" else 0)
        x = push * np.arange(3.0) ** (2 if agent.name == "speeding" else 1)
        meta = {"level": level, "engine": engine, "outcome": "won" if push > 1 else "stuck"}
        return bclone.Trace([0, 1, 2], {"x": x, "y": x**2}, meta=meta)

    def play_many(self, agent, params, level, seeds, engine):
        runs = super().play_many(agent, params, level, seeds, engine)
        return [run.with_meta({**run.meta, "batch": len(seeds)}) for run in runs]

    def performance(self, trace):
        return 10 + trace["x"][-1]


def run_with(push, power=1, **meta):
    x = push * np.arange(3.0) ** power
    meta = {"domain": "sledge", "player": "simulated", "level": "flat", "outcome": "won", **meta}
    return bclone.Trace([0, 1, 2], {"x": x, "y": x**2}, meta=meta)


IMPROVING = [run_with(1.5 + 0.2 * number, boots=f"pair {number}") for number in range(7)]
SPEEDING = [run_with(1 + 0.01 * number, power=2) for number in range(3)]


# What a user can see of a game


def played(game):
    return [(dict(run.meta), run["x"].tolist()) for run in bclone.simulate(domain=game, runs=3, workers=1)]


def played_by_a_stranger(game):
    space = bclone.Space(*SPACE.values())
    try:
        return len(bclone.simulate(agent=bclone.Agent("own", "", space, policy=lambda *_: 0), domain=game))
    except bclone.InputError:
        return "refused"


def scored(game):
    with tempfile.TemporaryDirectory() as folder:
        bclone.save(IMPROVING[:2], folder)
        result = bclone.evaluate("shaky", folder, domain=game)
    return result.error, result.score, result.log_loss


def checked(game):
    return bclone.check("shaky", IMPROVING + IMPROVING[:1], domain=game, workers=1)


def fitted(game):
    return bclone.fit(IMPROVING, domain=game, workers=1)


def model_chosen(game):
    return bclone.fit(SPEEDING, domain=game, workers=1).agent


def searched(game):
    settings = bclone.Settings(certainty=False)
    return bclone.fit(run_with(1), agent="steady", domain=game, settings=settings, workers=1)


def searched_on_another_signal(game):
    """The first signal is matched from the start, and the one that is searched on is not."""
    run = bclone.Trace([0, 1, 2], {"x": np.arange(3.0), "y": np.arange(3.0)}, meta={"level": "flat"})
    settings = bclone.Settings(signal="height", certainty=False)
    return bclone.fit(run, agent="steady", domain=game, settings=settings, workers=1)


def previewed(game):
    found = bclone.outlook("shaky", "flat", domain=game, runs=12)
    return found.win_rate, found.win_interval, found.unit, found.tallies


def followed(game):
    found = bclone.learning(IMPROVING, parameters=False, domain=game)
    return found.text, found.learnt


# Changes


def then(change):
    """An override that changes what the inherited method gives."""
    return lambda inherited: lambda *arguments, **options: change(inherited(*arguments, **options))


def gives(value):
    return then(lambda _: value)


def doubled(run):
    return bclone.Trace(run.t, {name: 2 * values for name, values in run.columns.items()}, meta=run.meta)


def likelihood(_):
    return lambda self, agent, runs: bclone.Likelihood(lambda numbers: np.ones(len(runs)), np.arange(len(runs)))


#: For each member in the table of docs/python.md: what shows it, and another value or an override.
OVERRIDES = {
    "rules": (played, 3),
    "levels": (played, ("steep",)),
    "engines": (played, ("real",)),
    "load_level": (played, gives("steep")),
    "load_recordings": (scored, then(lambda runs: runs[:1])),
    "prepare": (scored, then(doubled)),
    "examine": (checked, then(lambda found: found._replace(concerns=[Concern("The snow was wet.", False)]))),
    "replay": (scored, then(doubled)),
    "can_run": (played_by_a_stranger, gives(True)),
    "play_many": (played, then(lambda runs: list(map(doubled, runs)))),
    "replay_many": (scored, then(lambda runs: list(map(doubled, runs)))),
    "runs_at_once": (played, 3),
    "rehearse": (checked, then(doubled)),
    "sample": (scored, then(lambda rows: 2 * rows)),
    "distance": (scored, then(lambda distance: 2 * distance)),
    "verdict": (scored, then(lambda fitness: replace(fitness, signals={"height": 1.0}))),
    "yardstick": (scored, gives(bclone.Fitness({"height": 1.0}))),
    "objective": (scored, then(lambda plain: bclone.Objective(lambda batch: plain.score(batch) + 1, plain.runs))),
    "scales_by_recordings": (fitted, True),
    "error_shows_all": (searched_on_another_signal, False),
    "stages": (fitted, gives([bclone.Stage(bclone.Fitness({"height": 1.0}), 1.0)])),
    "stages_on": (searched_on_another_signal, gives([bclone.Stage(bclone.Fitness({"height": 5.0}), 1.0)])),
    "describe": (searched, gives("a slide")),
    "optimizer": (searched, "random"),
    "clone_agent": (fitted, "steady"),
    "rival_agents": (model_chosen, ("speeding",)),
    "evaluations_a_parameter": (searched, 20),
    "likelihood": (scored, likelihood),
    "run_statistics": (checked, then(lambda found: [each._replace(unit="ells") for each in found])),
    "measure_run": (checked, then(lambda values: 2 * values)),
    "replicator": (checked, then(then(lambda values: 2 * values))),
    "replicates": (checked, 7),
    "task": (fitted, lambda _: lambda self, run: run["x"][-1]),
    "won": (previewed, gives(True)),
    "finished": (checked, gives(False)),
    "setup": (checked, ("boots",)),
    "performance": (followed, gives(1.0)),
    "performance_name": (followed, "the distance"),
    "performance_direction": (followed, 1),
    "skill_in": (followed, then(lambda skill: skill._replace(name="the distance"))),
    "may_repeat": (checked, gives(True)),
    "unit": (previewed, "turns"),
    "tally": (previewed, gives({"passes": ["the gate"]})),
    "circumstances": (searched, then(lambda found: found._replace(conditions={"snow": "wet"}))),
}


def sledge_with(member, override):
    value = override(getattr(Sledge, member)) if callable(override) else override
    return type("Changed", (Sledge,), {member: value})()


@cache
def as_usual(observe):
    seen = observe(Sledge())
    assert observe(Sledge()) == seen, "a difference shows an override only if the same game gives the same result"
    return seen


@pytest.mark.parametrize("member", OVERRIDES)
def test_overriding_a_member_has_effect(member):
    observe, override = OVERRIDES[member]
    assert observe(sledge_with(member, override)) != as_usual(observe)


def test_runs_that_are_not_kept_need_only_their_endings(cli):
    game = sledge_with("endings", then(lambda endings: [each._replace(outcome="won") for each in endings]))
    bclone.check_domain(game)
    assert cli("simulate", "--domain", "sledge", "--set", "push=0", "--runs", 3, "--json").json["wins"] == 3


def test_a_game_that_is_not_compiled_is_scored_on_one_thread():
    game = sledge_with("compiled", False)
    bclone.fit(IMPROVING, domain=game, settings=bclone.Settings(certainty=False))
    assert not game.used_threads


def test_pages_show_a_games_drawings(cli):
    drawn = []

    class Drawn(Sledge):
        def draw(self, recordings, clones):
            drawn.append("beside the clone")
            return Figure((1, 1))

        def draw_plays(self, plays):
            drawn.append("plays")
            return Figure((1, 1))

    searched(Drawn()).save("clone.json")
    assert "<img" in bclone.report(["clone.json"], [run_with(1)])
    assert cli("preview", "clone.json", "flat", "--runs", 2, "--out", "page.html").code == 0
    assert drawn == ["beside the clone", "plays"]


def test_every_member_in_the_table_is_tried():
    names = tomllib.loads((Path(__file__).parent / "release-240f011/names.toml").read_text(encoding="utf-8"))
    others = {"name", "agents", "signals", "play", "endings", "compiled", "draw", "draw_plays"}
    assert OVERRIDES.keys() | others == set(names["members"]["Domain"].split())


def chase(params, view, rng):
    wanted = params["gain"] * (view.waypoint - view.position) - params["brake"] * view.velocity
    return 0.7 * wanted + 0.3 * view.tilt + rng.normal(0, 0.05, 2)


CHASER = bclone.Agent(
    "chaser",
    "Leans towards the next waypoint.",
    bclone.Space(bclone.real("gain", 0, 20, 4, "1/m", "the pull"), bclone.real("brake", 0, 5, 1, "s/m", "the brake")),
    random=True,
    policy=chase,
)
#: From the release: t, x, y, tilt_x and tilt_y of the first, the twentieth and the last row.
RECORDED = [
    [0.0, -0.58333333, -0.58333333, -0.52391535, 0.61064797],
    [0.38, -0.64736665, -0.52166101, -0.25567343, 0.2726479],
    [4.72, 0.50326894, 0.6125692, -0.07075591, -0.17045125],
]


@pytest.mark.parametrize("engine", ["fast", "pymunk"])
def test_a_policy_plays_the_board_as_it_did(engine):
    (run,) = bclone.simulate("maze-2", CHASER, {"gain": 5}, engine=engine, seed=7)
    rows = np.column_stack([run.t, run.stack(["x", "y", "tilt_x", "tilt_y"])])
    assert (len(run), run.meta["outcome"], run.meta["player"]) == (237, "won", "simulated")
    assert rows[[0, 19, -1]] == pytest.approx(np.array(RECORDED), abs=1e-6)
