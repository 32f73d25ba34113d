"""The examples of the release's docs still run. `.ci/check_tutorial.py` follows its tutorials.

Their code is never edited. Two long studies run with fewer trials.
"""

import ast
import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bclone

RELEASE = Path(__file__).parent / "release-240f011"

# Two examples are fragments. These give the names that their pages leave to the reader.
SHORT_EPISODE = """
import gymnasium

env = gymnasium.make("Pendulum-v1")
observations = [env.reset(seed=0)[0]]
actions = []
for _ in range(10):
    actions.append([swing_up(space.defaults | {"pump": 0.5}, observations[-1], None)])
    observations.append(env.step(actions[-1])[0])
episodes = [(np.array(observations), np.array(actions))]
"""
TWO_MODELS = """
import numpy as np
import bclone

space = bclone.Space(bclone.real("size", 0, 2, 1, "m", "How far it goes"))
FIRST = bclone.Agent("line", "Goes straight", space)
SECOND = bclone.Agent("wave", "Swings", space)
group = bclone.Group(domain="curves", agent="line", players=9, mean={"size": 1}, spread={"size": 0.2})

class Curves(bclone.Domain):
    name = "curves"
    signals = {"place": ("x",)}
    agents = {"line": FIRST, "wave": SECOND}
    evaluations_a_parameter = 10
    replicates = 2

    def distance(self, a, b, fitness):
        return abs(a["x"][-1] - b["x"][-1]) + abs(a["x"][1] - b["x"][1])

    def yardstick(self, recordings):
        return self.verdict()

    def play(self, agent, params, level, seed, engine):
        t = np.arange(3.0)
        size = np.random.default_rng(seed).normal(params["size"], 0.01)
        return bclone.Trace(t, {"x": size * (t if agent.name == "line" else np.sin(t))})

game = Curves()
"""


def examples_of(page):
    return re.findall(r"```python\n(.*?)```", (RELEASE / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def python(tmp_path):
    """Runs Python beside a copy of the examples. A process of its own keeps what they register from other tests."""
    shutil.copytree(RELEASE / "examples", tmp_path, dirs_exist_ok=True)

    def run(*arguments, folder="."):
        done = subprocess.run([sys.executable, *arguments], cwd=tmp_path / folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_a_first_fit_and_a_game_of_ones_own(python):
    first_fit, own_game = python("-c", "".join(examples_of("python.md"))).splitlines()
    tilt_p, error = map(float, first_fit.split())
    assert tilt_p == pytest.approx(8, rel=0.05)
    assert error < 0.01
    assert ast.literal_eval(own_game) == pytest.approx({"height": 1.5}, abs=0.01)


def test_a_model_for_the_board(python):
    assert python("-c", *examples_of("models.md")) == "won\n"


def test_a_model_for_gymnasium(python):
    assert float(python("-c", examples_of("gym.md")[0])) < 0


def test_a_game_in_a_package():
    bclone.check_domain(runpy.run_path(RELEASE / "examples/cartpole-domain/cartpole_domain.py")["CartPole"]())


@pytest.mark.slow
def test_recordings_from_arrays(python):
    _, pendulum, from_arrays = examples_of("gym.md")
    definitions = pendulum.partition("hidden = ")[0]
    printed = python("-c", definitions + SHORT_EPISODE + from_arrays + "print(clone.params['pump'])")
    assert float(printed) == pytest.approx(0.5, abs=0.05)


@pytest.mark.slow
def test_a_recovery_study(python):
    # Thirty players of each model take a minute.
    printed = python("-c", TWO_MODELS + examples_of("analysis.md")[0].replace("players=30", "players=3"))
    assert "{'line': {'line': 3, 'wave': 0}, 'wave': {'line': 0, 'wave': 3}}" in printed


def failures_of_study(python, folder, *options):
    printed = python("-m", "bclone", *options, "study", "study.toml", "--out", "results", "--json", folder=folder)
    return [row["failure"] for row in json.loads(printed)["rows"]]


@pytest.mark.slow
def test_a_study_of_a_compiled_model(python):
    assert failures_of_study(python, "own-model", "--plugin", "late_leaner.py") == [None] * 2


@pytest.mark.slow
def test_a_study_with_an_agent_a_distance_and_an_optimizer_of_ones_own(python, tmp_path):
    # The whole study takes minutes, so each of its eight conditions gets one short trial.
    study = tmp_path / "study/study.toml"
    text = study.read_text(encoding="utf-8").replace("seeds = 6", "seeds = 1").replace("[150]", "[10]")
    study.write_text(text, encoding="utf-8")
    assert failures_of_study(python, "study") == [None] * 8
