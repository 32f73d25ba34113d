"""A domain and an agent as users wrote them for release 0.1.0. If these need an edit, so does those users' code."""

import base64
import inspect
import re
import threading
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pytest
from matplotlib.figure import Figure
from pydantic import BaseModel

import bclone

from . import surface

SPACE = bclone.Space(bclone.real("push", 0, 4, 1, "N", "how hard it pushes"))
# Each hook leaves a number of its own in a result, so that a hook which is passed over shows.
BY_SAMPLE, BY_DISTANCE, BY_VERDICT, BY_YARDSTICK, BY_OBJECTIVE = 10, 2, 3, 5, 7
#: The whole-run distance between two runs whose pushes differ by 1.
APART = BY_SAMPLE * BY_DISTANCE * BY_VERDICT
PUSH = 2.375


class Slope(NamedTuple):
    name: str
    gain: float


class Memory(BaseModel):
    first_effort: str


def marked_figure(mark):
    figure = Figure((1, 1))
    figure.text(0, 0, mark, gid=mark)
    return figure


class Sledge(bclone.Domain):
    name = "sledge"
    rules = 3
    agents = MappingProxyType(
        {
            "steady": bclone.Agent("steady", "Always the same.", SPACE),
            "shaky": bclone.Agent("shaky", "Never the same.", SPACE, random=True),
            "learner": bclone.Agent("learner", "Remembers a run.", SPACE),
        }
    )
    signals = MappingProxyType({"place": ("x",), "height": ("y",)})
    levels = ("flat", "steep")
    engines = ("real", "quick")
    performance_name = "the effort"
    conditions = ("snow", "boots")
    setup = ("boots",)
    runs_policies = True
    optimizer = "random"
    clone_agent = "learner"
    evaluations_a_parameter = 3
    unit = "turns"
    compiled = False
    scales_by_recordings = True

    def __init__(self):
        self.scoring_threads = set()

    def play(self, agent, params, level, seed, engine):
        rng = np.random.default_rng(seed)
        push = agent.act(params, level.gain, rng) if agent.policy else params["push"] + agent.random * rng.random()
        x = np.full(3, push * level.gain + 0.5 * (engine == "real"))
        meta = {"level": level.name, "outcome": "arrived" if x[0] >= 2 else "stuck", "effort": 1, "luck": seed}
        meta["remembers"] = agent.memory.first_effort if agent.memory else "nothing"
        return bclone.Trace([0, 1, 2], {"x": x, "y": BY_VERDICT * x}, meta=meta)

    def load_level(self, level):
        name = super().load_level(level) or self.levels[0]
        return name if isinstance(name, Slope) else Slope(name, {"flat": 1, "steep": 2}[name])

    def prepare(self, trace, level):
        trace = super().prepare(trace, level and level.name)
        return trace.with_meta({**trace.meta, "head_start": float(trace.meta.get("head_start_cm", 0)) / 100})

    def study(self, agent, recordings):
        agent, recordings = super().study(agent, recordings)
        return replace(agent, memory=Memory(first_effort=recordings[0].meta["effort"])), recordings[1:]

    def recall(self, agent, memory):
        return replace(agent, memory=Memory(**memory))

    def replay(self, agent, params, recording, seed, engine):
        ahead = params | {"push": params["push"] + float(recording.meta["head_start"])}
        return super().replay(agent, ahead, recording, seed, engine)

    def sample(self, trace, signal):
        return BY_SAMPLE * super().sample(trace, signal)

    def distance(self, a, b, fitness):
        return BY_DISTANCE * super().distance(a, b, fitness)

    def verdict(self, samples=1):
        return replace(super().verdict(1), signals={"height": 1.0})

    def stages(self, agent, recordings):
        return [bclone.Stage(bclone.Fitness({"place": 1.0}), 1.0), *super().stages(agent, recordings)]

    def stages_on(self, signals, agent, stages):
        chosen = super().stages_on(signals, agent, stages)
        return [stage._replace(fitness=replace(stage.fitness, samples=2)) for stage in chosen]

    def describe(self, fitness):
        return f"{fitness.samples} × {'+'.join(fitness.signals)} of {super().describe(fitness)}"

    def guesses(self, agent, recordings):
        return [*super().guesses(agent, recordings), {"push": float(recordings[0]["x"][0])}]

    def yardstick(self, recordings):
        return bclone.Fitness({"place": BY_YARDSTICK})

    def objective(self, agent, recordings, fitness, seed):
        plain = super().objective(agent, recordings, fitness, seed)

        def score(batch):
            self.scoring_threads.add(threading.current_thread())
            return plain.score(batch) + BY_OBJECTIVE

        return bclone.Objective(score, plain.runs)

    def task(self, recording):
        return super().task(recording), recording.meta["luck"]

    def experience(self, recordings):
        return super().experience(recordings) | {"runs": len(recordings)}

    def findings(self, agent, params, recordings):
        return [*super().findings(agent, params, recordings), f"The {agent.name} pushes with {params['push']:.1f} N."]

    def won(self, trace):
        return super().won(trace) or trace.meta["outcome"] == "arrived"

    def performance(self, trace):
        return super().performance(trace) * float(trace.meta["effort"])

    def tally(self, trace):
        return super().tally(trace) | {"passes": [f"the {trace.meta['level']} gate"]}

    def draw(self, recordings, clones):
        return marked_figure(f"{len(recordings)}-beside-{len(clones)}")

    def draw_plays(self, plays):
        return marked_figure(f"{len(plays)}-plays")


@pytest.fixture(scope="module")
def sledge():
    # Nothing public takes a domain out again, and other tests count the domains.
    with patch.dict(inspect.getmodule(bclone.register_domain)._loaded):
        bclone.register_domain(domain := Sledge())
        yield domain


@pytest.fixture(scope="module")
def runs(sledge):
    played = bclone.simulate(params={"push": PUSH}, domain="sledge", runs=7)
    return [run.with_meta({**run.meta, "snow": "wet", "effort": 2**index}) for index, run in enumerate(played)]


@pytest.fixture(scope="module")
def clone(runs):
    return bclone.fit(runs)


def picture_in(page):
    (picture,) = re.findall(r'<img src="data:image/svg\+xml;base64,([^"]+)"', page)
    return base64.b64decode(picture).decode()


def test_the_domain_overrides_all_that_the_release_had():
    listing = surface.read_listing(surface.HERE / "release-0.1.0/api.txt")
    members = {name.split(" > ")[1] for name in listing if name.startswith("Domain > ")} - {"constructor"}
    assert members == {name for name in vars(Sledge) if not name.startswith("_")}


def test_check_domain_passes_it_and_finds_a_fault(sledge):
    class Lucky(Sledge):
        def play(self, agent, params, level, seed, engine):
            return super().play(agent, params, level, 0, engine)

    bclone.check_domain("sledge")
    with pytest.raises(AssertionError, match="agent 'shaky': it is declared random"):
        bclone.check_domain(Lucky())


def test_simulate_plays_its_levels_engines_and_agents(sledge, cli):
    (run,) = bclone.simulate(domain="sledge")
    assert [run.meta[key] for key in ("domain", "rules", "level", "teacher_agent")] == ["sledge", "3", "flat", "steady"]
    assert (run["x"][0], bclone.simulate("steep", domain=sledge, engine="real")[0]["x"][0]) == (1, 2.5)
    assert cli("levels", "--domain", "sledge", "--json").json["levels"] == ["flat", "steep"]
    stranger = bclone.Agent("own", "A policy.", bclone.Space(*SPACE.values()), policy=lambda params, seen, rng: 3.0)
    assert bclone.simulate("steep", stranger, domain=sledge)[0]["x"][0] == 6


def test_evaluate_measures_in_its_way(runs):
    result, gap = bclone.evaluate("steady", runs[:1], params={"push": PUSH - 1}), PUSH - 1
    assert (result.error, result.default_error) == pytest.approx((APART + BY_OBJECTIVE, gap * APART + BY_OBJECTIVE))
    assert result.score == pytest.approx(BY_SAMPLE * BY_DISTANCE * BY_YARDSTICK + BY_OBJECTIVE)


def test_evaluate_replays_what_it_prepared(runs):
    ahead = runs[0].with_meta({**runs[0].meta, "head_start_cm": 100})
    assert bclone.evaluate("steady", ahead, params={"push": PUSH - 1}).error == pytest.approx(BY_OBJECTIVE)
    elsewhere = bclone.evaluate("steady", runs[0], params={"push": PUSH / 2}, level="steep")
    assert elsewhere.error == pytest.approx(BY_OBJECTIVE)


def test_a_fit_takes_its_course(sledge, runs):
    sledge.scoring_threads.clear()
    doings = set()
    quick = bclone.Settings(certainty=False)
    found = bclone.fit(runs[:2], settings=quick, on_progress=lambda doing, done: doings.add(doing.split(",")[0]))
    assert (found.agent, found.fit.settings["optimizer"], found.fit.settings["budget"]) == ("learner", "random", 12)
    # Twelve random tries would not hit it, so this is the guess.
    assert found.params == {"push": PUSH}
    assert {"1 × place of whole runs", "1 × height of whole runs"} <= doings
    assert sledge.scoring_threads == {threading.current_thread()}
    chosen = bclone.fit(runs[:2], settings=replace(quick, signal="place"))
    assert {point.stage for point in chosen.curve} == {"2 × place of whole runs"}


def test_a_fit_says_what_the_domain_knows(clone):
    assert (clone.domain, clone.rules, clone.conditions) == ("sledge", 3, {"snow": "wet"})
    # The first of the seven runs went into the memory.
    assert (clone.memory, clone.experience) == ({"first_effort": "1"}, {"runs": 6})
    assert "The learner pushes with 2.4 N." in clone.findings
    assert (clone.checks.engine, clone.checks.engine_gap) == ("real", pytest.approx(APART / 2))
    assert clone.drift.factor == pytest.approx(32)
    assert "the effort rose" in clone.drift.text
    # With `scales_by_recordings`, the verdict measures pairs of runs, and so lacks what the objective adds.
    assert clone.checks.default_error == pytest.approx((PUSH - 1) * APART + BY_OBJECTIVE)
    assert clone.verdict.default_error == pytest.approx((PUSH - 1) * APART)


def test_a_fit_warns_of_a_mixed_setup(runs):
    mixed = [run.with_meta({**run.meta, "boots": boots}) for run, boots in zip(runs, ("old", "new"), strict=False)]
    with pytest.warns(bclone.InputWarning, match="differ in boots"):
        bclone.fit(mixed, settings=bclone.Settings(certainty=False))


def test_a_saved_profile_plays_with_its_memory(clone, tmp_path):
    clone.save(tmp_path / "clone.json")
    assert bclone.load_profile(tmp_path / "clone.json") == clone
    (run,) = bclone.simulate(agent=tmp_path / "clone.json")
    assert (run.meta["remembers"], run["x"][0]) == ("1", pytest.approx(PUSH, abs=0.01))


def test_an_outlook_counts_in_its_terms(sledge):
    found = bclone.outlook("steady", "steep", domain="sledge", runs=4)
    assert (found.level, found.win_rate, found.median_length, found.unit) == ("steep", 1, 2, "turns")
    assert found.tallies == {"passes": {"the steep gate": 1}}
    # Each run is a task of its own. Four repeats of one task would leave no doubt.
    assert found.win_interval == pytest.approx((0.5965, 1), abs=1e-3)


def test_pages_show_its_drawings(clone, runs, cli):
    assert cli("preview", "steady", "steep", "--domain", "sledge", "--runs", 2, "--out", "page.html").code == 0
    assert 'id="2-plays"' in picture_in(Path("page.html").read_text(encoding="utf-8"))
    clone.save("clone.json")
    page = bclone.report(["clone.json"], runs)
    assert 'id="7-beside-7"' in picture_in(page)
    assert "the effort rose" in page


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
#: From release 0.1.0: t, x, y, tilt_x and tilt_y of the first, the twentieth and the last row.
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
