"""How long do whole commands take, from starting one to its end, and how much memory?"""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import psutil

import bclone
from bclone.experiments.bench.players import DEVELOPMENT, draw_player
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import Cost, Installation, scratch_folder
from bclone.experiments.people import VISIT
from bclone.experiments.studio.driver import RunningStudio

_EVENT_GAMES = {
    "navigator": ("tour", None, 8),
    "playground": ("alike", "case-4", 5),
    "quest": ("random", "collector", 25),
}
_PLAYERS, _VISITS = 300, 10


class Job(NamedTuple):
    name: str
    timed: Callable[[Installation], Cost]
    #: Compiles, or writes what the job reads.
    before: Callable[[Installation], object] | None = None
    turns: int = 1


def run(setup: Setup) -> Result:
    with scratch_folder() as folder:
        installed = Installation(folder=folder, cache=folder / "cache")
        if not setup.quick:
            write_runs(folder, setup.seed)
        chosen = list(_listings() if setup.quick else jobs(folder))
        return Result([_best_turn(job, installed) for job in setup.each(chosen, "timing")], {})


def write_runs(folder: Path, seed: int) -> None:
    """On the board they are by a simulated player who is built unlike the models."""
    runs = draw_player(next(iter(DEVELOPMENT)), seed, 0).visit(list(islice(cycle(VISIT), 60)), seed)
    for count in (6, 7, 60):
        bclone.save(runs[:count], folder / str(count))
    for game, (level, agent, count) in _EVENT_GAMES.items():
        bclone.save(bclone.simulate(level, agent, domain=game, runs=count, seed=seed), folder / game)


def jobs(runs: Path) -> Iterator[Job]:
    visit = _command("fit", runs / "6", "--out", "6.json")
    yield Job("the first fit", visit)
    yield Job("a visit of six runs", visit, turns=2)
    yield Job("a refit after one more run", _command("fit", runs / "7", "--from", "6.json", "--out", "7.json"), turns=2)
    yield Job("sixty runs", _command("fit", runs / "60", "--out", "60.json"))
    rank = partial(_command, "rank", "--agent", "human", "--agent", "flexible")
    yield Job("rank on sixty runs", rank(runs / "60"))
    preview = partial(_command, "preview", "6.json", "maze-9", "--runs")
    yield Job("a preview of 200,000 runs", preview(200_000), preview(200))
    simulate = partial(_command, "simulate", "maze-6", "--agent", "human", "--engine", "fast", "--runs")
    yield Job("50,000 simulated runs", simulate(50_000), simulate(1))
    yield from _listings()
    yield Job(f"the page of {_PLAYERS} players", _open_players, partial(_fill_caseload, runs / "6"), turns=2)
    for game in _EVENT_GAMES:
        fit = partial(_command, "fit", runs / game, "--out", f"{game}.json")
        yield Job(f"a fit of the {game}", fit(), fit("--budget", 20, "--no-certainty"))


def _best_turn(job: Job, installed: Installation) -> dict[str, Any]:
    """A shared machine only ever adds time."""
    if job.before:
        job.before(installed)
    return {"job": job.name, **min(job.timed(installed) for _ in range(job.turns))._asdict()}


def _command(*arguments: object) -> Callable[[Installation], Cost]:
    return lambda installed: installed.measure(*arguments)


def _listings() -> Iterator[Job]:
    return (Job(name, _command(name), turns=3) for name in ("levels", "params"))


def _fill_caseload(runs: Path, installed: Installation) -> None:
    """Each visit is a copy of the one that was just fitted."""
    with RunningStudio(installed.folder / "workspace", installation=installed) as studio:
        names = studio.start_visit("first")
    first = installed.folder / "workspace" / "players" / names["player"]
    visit = first / names["visit"]
    shutil.copytree(runs, visit / "runs", dirs_exist_ok=True)
    shutil.copy(installed.folder / "6.json", visit / "clone.json")
    for number in range(1, _VISITS):
        shutil.copytree(visit, first / f"{visit.name}-{number}", copy_function=os.link)
    for number in range(1, _PLAYERS):
        shutil.copytree(first, first.with_name(f"player-{number}"), copy_function=os.link)


def _open_players(installed: Installation) -> Cost:
    """In a studio that has just started. The first turn builds any index."""
    with RunningStudio(installed.folder / "workspace", installation=installed) as studio:
        studio.call("GET", "players/player-1")
        began = time.perf_counter()
        listed = studio.call("GET", "players")
        cost = Cost(time.perf_counter() - began, psutil.Process(studio.process.pid).memory_info().rss / 1e6)
    assert sum(player["visits"] for player in listed) == _PLAYERS * _VISITS
    return cost
