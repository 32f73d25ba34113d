import json
import math
import os
import platform
import re
import subprocess
import sys

import numpy as np
import pytest

import bclone
from bclone.physics.compiler.elementary import exponential, logarithm, sine
from bclone.physics.compiler.lanes import WIDTH

ROLL = """import json, bclone
from bclone.controllers.balance.view import BOARD
from bclone.controllers.compiled_model import compiled_model_of
from bclone.games.balance import rollouts
from bclone.core.contract.registry import get_domain
runs = bclone.simulate("maze-6", "human", runs=3)
loop = compiled_model_of(get_domain().agents["human"], BOARD)._copy(rollouts._roll_all).for_python
print(json.dumps([[run["x"][:200].tolist() for run in runs], loop.inspect_asm(loop.signatures[0])]))
"""


@pytest.mark.parametrize("agent", ["cascade", "human", "flexible"])
def test_each_lane_plays_as_one_run_on_pymunk_does(agent):
    together, apart = (bclone.simulate("maze-6", agent, runs=WIDTH + 3, engine=each) for each in ("fast", "pymunk"))
    for fast, exact in zip(together, apart, strict=True):
        assert (len(fast), fast.meta["outcome"]) == (len(exact), exact.meta["outcome"])
        assert fast.stack(["x", "y"]) == pytest.approx(exact.stack(["x", "y"]), abs=1e-6)


def test_a_run_does_not_depend_on_its_neighbours_or_on_the_workers():
    many = bclone.simulate("maze-9", "human", {"noise": 0.2}, runs=300, workers=2)
    few = bclone.simulate("maze-9", "human", {"noise": 0.2}, runs=3, workers=1)
    assert len({len(run) for run in many[:WIDTH]}) > 1
    assert all(np.array_equal(a["x"], b["x"]) for a, b in zip(few, many, strict=False))


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="it reads x86 assembly")
@pytest.mark.slow
def test_the_plainest_processor_gets_vector_instructions_and_the_same_runs(tmp_path):
    settings = os.environ | {"NUMBA_CPU_NAME": "generic", "BCLONE_CACHE": str(tmp_path)}
    paths, assembly = json.loads(subprocess.check_output([sys.executable, "-P", "-c", ROLL], env=settings))
    packed, single = (len(re.findall(rf"\b(?:add|mul){kind}d\b", assembly)) for kind in "ps")
    assert packed > 5 * single
    assert "ymm" not in assembly
    for path, run in zip(paths, bclone.simulate("maze-6", "human", runs=3), strict=True):
        assert path == pytest.approx(run["x"][:200], abs=1e-9)


@pytest.mark.parametrize(
    ("ours", "exact", "low", "high", "tolerance"),
    [
        (sine, math.sin, -math.pi / 2, math.pi / 2, {"abs": 2e-15}),
        (logarithm, math.log, 1e-9, 50, {"abs": 1e-10}),
        (exponential, math.exp, -4, 4, {"rel": 1e-8}),
    ],
)
def test_elementary_functions_are_as_exact_as_they_say(ours, exact, low, high, tolerance):
    numbers = np.linspace(low, high, 2001).tolist()
    assert list(map(ours, numbers)) == pytest.approx(list(map(exact, numbers)), **tolerance)
