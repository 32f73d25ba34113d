"""How long do whole commands take, as a share of an installed release's time?

`BCLONE_RELEASE` names the Python of an environment that holds the release. Without it only this version is timed.
"""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import psutil

import bclone
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import Cost, Installation, scratch_folder
from bclone.experiments.people import VISIT
from bclone.experiments.studio.driver import RunningStudio
from bclone.traces.errors import InputError

_PLAYER = {"delay": 0.22, "tremor": 0.04, "noise": 0.1}
_EVENT_GAMES = {
    "navigator": ("tour", None, 8),
    "playground": ("alike", "case-4", 5),
    "quest": ("random", "collector", 25),
}
_PLAYERS, _VISITS = 300, 10


class _Job(NamedTuple):
    name: str
    timed: Callable[[Installation], Cost]
    #: Compiles, or writes what the job reads.
    before: Callable[[Installation], object] | None = None
    turns: int = 1


def run(setup: Setup) -> Result:
    release = os.environ.get("BCLONE_RELEASE")
    if release and not shutil.which(release):
        raise InputError(f"BCLONE_RELEASE must name the python program of the release, and '{release}' is no program.")
    pythons = {"now": sys.executable} | ({"release": os.path.abspath(shutil.which(release) or "")} if release else {})  # noqa: PTH100
    with scratch_folder() as folder:
        sides = {name: Installation(python, folder / name, folder / name / "cache") for name, python in pythons.items()}
        for side in sides.values():
            side.folder.mkdir()
        jobs = list(_listings() if setup.quick else _jobs(folder, setup.seed))
        return Result([_in_turns(job, sides) for job in setup.each(jobs, "timing")], {"release": release})


def _in_turns(job: _Job, sides: dict[str, Installation]) -> dict[str, Any]:
    """The best turn of each, since a shared machine only ever adds time."""
    for side in sides.values() if job.before else ():
        job.before(side)  # type: ignore[misc]
    turns = [{name: job.timed(side) for name, side in sides.items()} for _ in range(job.turns)]
    costs = {name: min(turn[name] for turn in turns) for name in sides}
    row: dict[str, Any] = {"job": job.name}
    for name, cost in costs.items():
        row |= {f"{name}, s": cost.seconds, f"{name}, MB": cost.megabytes}
    return row | ({"share": costs["now"].seconds / costs["release"].seconds} if "release" in costs else {})


def _command(*arguments: object) -> Callable[[Installation], Cost]:
    return lambda side: side.measure(*arguments)


def _listings() -> Iterator[_Job]:
    return (_Job(name, _command(name), turns=3) for name in ("levels", "params"))


def _jobs(folder: Path, seed: int) -> Iterator[_Job]:
    for count in (6, 7, 60):
        levels = enumerate(islice(cycle(VISIT), count), seed)
        bclone.save([bclone.simulate(level, "human", _PLAYER, seed=n)[0] for n, level in levels], folder / str(count))
    visit = _command("fit", folder / "6", "--out", "6.json")
    yield _Job("the first fit", visit)
    yield _Job("a visit of six runs", visit, turns=2)
    yield _Job("sixty runs", _command("fit", folder / "60", "--out", "60.json"))
    yield _Job("a refit after one more run", _command("fit", folder / "7", "--from", "6.json", "--out", "7.json"))
    preview = partial(_command, "preview", "6.json", "maze-9", "--runs")
    yield _Job("a preview of 200,000 runs", preview(200_000), preview(200))
    simulate = partial(_command, "simulate", "maze-6", "--agent", "human", "--engine", "fast", "--runs")
    yield _Job("50,000 simulated runs", simulate(50_000), simulate(1))
    yield from _listings()
    yield _Job(f"the page of {_PLAYERS} players", _open_players, partial(_fill_caseload, folder / "6"), turns=2)
    for game, (level, agent, runs) in _EVENT_GAMES.items():
        bclone.save(bclone.simulate(level, agent, domain=game, runs=runs, seed=seed), folder / game)
        fit = partial(_command, "fit", folder / game, "--out", f"{game}.json")
        yield _Job(f"a fit of the {game}", fit(), fit("--budget", 20, "--no-certainty"))


def _fill_caseload(runs: Path, side: Installation) -> None:
    """Each visit is a copy of the one that this side has fitted."""
    with RunningStudio(side.folder / "workspace", installation=side) as studio:
        names = studio.start_visit("first")
    first = side.folder / "workspace" / "players" / names["player"]
    visit = first / names["visit"]
    shutil.copytree(runs, visit / "runs", dirs_exist_ok=True)
    shutil.copy(side.folder / "6.json", visit / "clone.json")
    for number in range(1, _VISITS):
        shutil.copytree(visit, first / f"{visit.name}-{number}", copy_function=os.link)
    for number in range(1, _PLAYERS):
        shutil.copytree(first, first.with_name(f"player-{number}"), copy_function=os.link)


def _open_players(side: Installation) -> Cost:
    """In a studio that has just started. The first turn builds any index."""
    with RunningStudio(side.folder / "workspace", installation=side) as studio:
        studio.call("GET", "players/player-1")
        began = time.perf_counter()
        listed = studio.call("GET", "players")
        cost = Cost(time.perf_counter() - began, psutil.Process(studio.process.pid).memory_info().rss / 1e6)
    assert sum(player["visits"] for player in listed) == _PLAYERS * _VISITS
    return cost
