"""How fast are rollouts beside a bare Pymunk step, and how fast and large is a fit?"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

import bclone
from bclone.controllers.agent import Agent
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import measure_command, scratch_folder
from bclone.games.balance.domain import Balance
from bclone.physics.balance.board import DT, board_of
from bclone.physics.balance.level_files import load_level
from bclone.physics.balance.pymunk_world import build_space

_LEVEL = "maze-6"
_FIT_LEVELS = ("maze-2", "maze-5", "maze-7")


def run(setup: Setup) -> Result:
    seconds, repeats = (0.1, 1) if setup.quick else (1.0, 5)
    sides: dict[tuple[str, int], Callable[[], int]] = {("bare Space.step", 1): _bare_steps()}
    for agent in Balance().agents.values():
        sides |= {(f"{agent.name} rollouts", cores): _rollouts(agent) for cores in (1, 2)}
    # In turns, so that a busy moment of the machine falls on every side alike.
    timings = [
        [_steps_a_second(work, cores, seconds) for (_, cores), work in sides.items()]
        for _ in setup.each(range(repeats), "timing")
    ]
    rates = dict(zip(sides, np.median(timings, axis=0).tolist(), strict=True))
    bare = rates["bare Space.step", 1]
    rows = [
        {
            "what": what,
            "cores": cores,
            "steps a second": rate,
            "times bare": rate / bare,
            "times one core": rate / rates[what, 1],
        }
        for (what, cores), rate in rates.items()
    ]
    return Result(rows, _commands(setup))


def _steps_a_second(work: Callable[[], int], cores: int, seconds: float) -> float:
    def keep_working(_: int) -> int:
        steps = 0
        while time.perf_counter() - began < seconds:
            steps += work()
        return steps

    work()
    with ThreadPoolExecutor(cores) as pool:
        began = time.perf_counter()
        return sum(pool.map(keep_working, range(cores))) / (time.perf_counter() - began)


def _bare_steps() -> Callable[[], int]:
    """Pymunk at its best: no agent, no callback, and a ball that touches nothing."""
    level = load_level(_LEVEL)
    space, body = build_space(board_of(level))
    start = level.centre(level.start)
    body.position = start.real, start.imag

    def work() -> int:
        for _ in range(5000):
            space.step(DT)
        return 5000

    return work


def _rollouts(agent: Agent) -> Callable[[], int]:
    """As a fit does them: agent, physics and the distance to a recording."""
    game, batch = Balance(), np.tile(agent.space.numbers(agent.space.defaults), (100, 1))
    recordings = [game.prepare(bclone.simulate(_LEVEL, agent.name)[0], None)]
    objective = game.objective(agent, recordings, game.verdict(), 0)
    steps = float(np.mean([len(trace) - 1 for trace in bclone.simulate(_LEVEL, agent.name, runs=50)]))

    def work() -> int:
        objective.score(batch)
        return round(steps * len(batch))

    return work


def _commands(setup: Setup) -> dict[str, Any]:
    """Whole commands in a process of their own, start-up and pictures included."""
    summary = {"--help: seconds": measure_command("--help").seconds}
    with scratch_folder() as folder:
        for level in _FIT_LEVELS:
            bclone.save(bclone.simulate(level, "cascade", {"tilt_p": 8, "tilt_d": 2}), folder / "runs")
        budget = ("--budget", 200) if setup.quick else ()
        cost = measure_command("fit", folder / "runs", "--agent", "cascade", *budget, "--out", folder / "clone.json")
    return summary | {
        "cascade fit of 3 runs: seconds": cost.seconds,
        "cascade fit of 3 runs: MB": cost.megabytes,
    }
