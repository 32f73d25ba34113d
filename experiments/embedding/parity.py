"""Given the same states and seeds, do the compiled C# and the running GDScript tilt as Python does?"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import bclone
from bclone.controllers.balance.view import BOARD, act
from bclone.controllers.compiled_model import LIVE, compiled_model_of
from bclone.core.clones.clone import Draw
from bclone.core.clones.profile import OtherModel, Profile
from bclone.core.clones.resolving import find_clone
from bclone.core.seeds import stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.embedding import tools
from bclone.experiments.measuring import scratch_folder
from bclone.experiments.ramp_levels import RAMP_LEVELS
from bclone.games.balance.atlas import atlas_of, route_taken
from bclone.games.balance.domain import Balance
from bclone.games.balance.rollouts import begin_run, play_fast
from bclone.inference.optimizers.box import random_params
from bclone.physics.balance.board import DT, Ball, board_of
from bclone.physics.balance.level import FLOOR, Level
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.trace import Floats

TOLERANCE = 1e-4
LEVELS = ("maze-4", "maze-6", "maze-8", "maze-10")
#: The shortest and the longest step.
CLOCKS = {"50 Hz": (1 / 50,) * 2, "60 Hz": (1 / 60,) * 2, "120 Hz": (1 / 120,) * 2, "uneven": (0.002, 0.06)}
_INSTANT = 1e-9


class Case(NamedTuple):
    """One run, with an entry for each of the engine's steps."""

    level: Level
    seed: int
    player: Draw
    clock: str
    seconds: Floats
    positions: Vectors
    velocities: Vectors


def run(setup: Setup) -> Result:
    if tools.missing():
        return tools.skipped()
    profile, levels = mixture(setup.seed), [bclone.load_level(name) for name in LEVELS]
    cases = make_cases(profile, levels, *((12, 5.0) if setup.quick else (160, 60.0)), setup.seed)
    cases += make_cases(profile, RAMP_LEVELS, *((12, 5.0) if setup.quick else (80, 20.0)), setup.seed)
    wanted = [python_tilts(case) for case in setup.each(cases, "playing in Python")]
    kinds = [(case.level.has_ramps, case.player.agent.name) for case in cases]
    rows: list[dict[str, Any]] = []
    for language in ("csharp", tools.godot_language()):
        with scratch_folder() as folder:
            gaps = [
                np.abs(a - b) for a, b in zip(embedded_tilts(profile, cases, language, folder), wanted, strict=True)
            ]
        for kind in sorted(set(kinds)):
            own = [gap for gap, each in zip(gaps, kinds, strict=True) if each == kind]
            counts = {"runs": len(own), "within 1e-4": sum(bool(gap.max() < TOLERANCE) for gap in own)}
            sizes = {"steps": sum(map(len, own)), "largest difference": float(np.concatenate(own).max())}
            rows.append({"language": language, "ramps": kind[0], "model": kind[1], **counts, **sizes})
    return Result(rows, {"largest difference": max(row["largest difference"] for row in rows)})


def mixture(seed: int) -> Profile:
    """A clone of every built-in model, with draws from all over their ranges, so that every branch is taken."""
    parts = []
    for agent in Balance().agents.values():
        rng = stream(seed, f"parity of {agent.name}")
        draws = [random_params(agent.space, list(agent.space), rng) for _ in range(14)]
        values: dict[str, list[Any]] = {name: [draw[name] for draw in draws] for name in agent.space}
        # Weights from all over their range would hold the tilt at its limits, where a mistake does not show.
        for name in (name for name, entry in agent.space.items() if entry.group == "weights"):
            usual = float(agent.space[name].default) * rng.uniform(0.7, 1.5, len(draws))
            values[name] = (usual + rng.normal(0, 0.03, len(draws))).tolist()
        parts.append({"agent": agent.name, "params": agent.space.defaults, "draws": values})
    others, weights = [OtherModel.model_validate(part) for part in parts[1:]], dict.fromkeys(Balance().agents, 1 / 3)
    return Profile.model_validate({**parts[0], "domain": Balance.name, "other_models": others, "models": weights})


def make_cases(profile: Profile, levels: Sequence[Level], count: int, longest: float, seed: int) -> list[Case]:
    """The states are those of the clone's own play, from a rolling start on any floor cell."""
    players, rng, cases = find_clone(profile).draws, stream(seed, "parity"), []
    first_seed = int(rng.integers(-(2**63), 2**62))
    for index in range(count):
        level, clock = (
            levels[int(rng.integers(len(levels)))],
            list(CLOCKS)[(index + index // len(players)) % len(CLOCKS)],
        )
        row, column = rng.choice(np.argwhere(level.grid == FLOOR))
        start = level.centre((column, row)) + complex(*rng.uniform(-0.1, 0.1, 2)) * level.cell
        ball = Ball(start, complex(*rng.normal(0, 0.1, 2)), 0j, 0, first_seed + index)
        player = players[ball.seed % len(players)]
        path = play_fast(player.agent, player.params, level, ball).positions
        steps, seconds = np.arange(len(path)) * DT, rng.uniform(*CLOCKS[clock], round(longest / CLOCKS[clock][0]))
        seconds = seconds[seconds.cumsum() <= min(steps[-1], longest)]
        # As engines hold them, in 32 bits.
        states = [
            np.interp(seconds.cumsum() - seconds, steps, each).astype(np.complex64).astype(complex)
            for each in (path, np.gradient(path, DT))
        ]
        cases.append(Case(level, ball.seed, player, clock, seconds, *states))
    return cases


def python_tilts(case: Case) -> Vectors:
    """The model's own compiled step at each of its moments, and the mean of its tilt over each step of the engine."""
    agent, board = case.player.agent, board_of(case.level)
    compiled_model = compiled_model_of(agent, BOARD)
    numbers = agent.space.numbers(case.player.params)[None]
    atlas = atlas_of(agent, case.level, numbers)
    params = compiled_model.params(numbers)[0]
    memories = compiled_model.memories()
    route = atlas.routes._replace(first=route_taken(atlas, 0, case.seed))
    edges = np.concatenate([[0], case.seconds.cumsum()])
    moments = np.arange(int((edges[-1] - _INSTANT) / DT) + 1) * DT
    tilts = [0j]
    for step, within in enumerate(np.searchsorted(edges, moments + _INSTANT) - 1):
        velocity = complex(case.velocities[within])
        position = complex(case.positions[within] + velocity * (moments[step] - edges[within]))
        ball = Ball(position, velocity, 0j, step, case.seed)
        if not step:
            compiled_model.call(begin_run, params, memories, board, route, ball, 0j)
        tilts.append(compiled_model.call(act, params, memories[LIVE], board, route, ball, tilts[-1], step))
    return np.diff(np.interp(edges, np.arange(len(tilts)) * DT, np.cumsum(tilts) * DT)) / case.seconds


def embedded_tilts(profile: Profile, cases: Sequence[Case], language: str, folder: Path) -> list[Vectors]:
    clone_file, *_ = bclone.embed(profile, [case.level for case in cases], language=language, out=folder)
    (folder / "levels.txt").write_bytes("".join(f"{case.level.name}\n" for case in cases).encode())
    with (folder / "states.bin").open("wb") as file:
        for case in cases:
            file.write(np.array([case.seed, len(case.seconds)], "<i8").tobytes())
            vectors = np.column_stack([case.positions, case.velocities]).view(float)
            file.write(np.column_stack([vectors, case.seconds]).astype("<f8").tobytes())
    if language == "csharp":
        tools.copy_script("Replay.cs", folder)
        tools.run_csharp(folder, clone_file, "Replay.cs")
    else:
        tools.run_godot(folder, "replay.gd")
    return np.split(np.fromfile(folder / "tilts.bin", "<c16"), np.cumsum([len(case.seconds) for case in cases])[:-1])
