"""For `studio-latency`: a simulated player's probes, fit and training, with the waits between their runs.

Their runs are put into the visit, so that nobody waits for them to be played. The studio reads each as a new file.
"""

import json
import time
from collections.abc import Mapping
from itertools import count

import bclone
from bclone.clinic.records.visit_folder import Status, VisitFolder
from bclone.clinic.records.workspace import Workspace
from bclone.core.seeds import derive
from bclone.experiments.catalogue import Setup
from bclone.experiments.studio.driver import RunningStudio
from bclone.physics.balance.level import Level, Physics
from bclone.traces.errors import InputError

_PLAYER = "steady"
_LATE_PROBES, _QUICK_PROBES = 10, 3
_SESSIONS, _MINUTES, _QUICK_MINUTES = 2, 4, 0.3


def waits_for_learning(studio: RunningStudio, workspace: Workspace, setup: Setup) -> dict[str, list[float]]:
    names = studio.start_visit("learning")
    visit = workspace.player(names["player"]).visit(names["visit"])
    player = _Player(studio, names, visit, setup.seed)
    probes = player.probe(_QUICK_PROBES if setup.quick else None)
    player.fit()
    sessions = [
        player.train(_QUICK_MINUTES if setup.quick else _MINUTES) for _ in range(1 if setup.quick else _SESSIONS)
    ]
    return {
        "seconds to the next probe, late in a visit": probes[-_LATE_PROBES:],
        "seconds to the next level, with a clone": [wait for waits, _ in sessions for wait in waits],
        "seconds until the clone is up to date": [wait for _, wait in sessions],
    }


class _Player:
    """Makes the requests that the page makes. Each wait begins as a run is about to be saved."""

    def __init__(self, studio: RunningStudio, names: Mapping[str, str], visit: VisitFolder, seed: int) -> None:
        self._studio, self._names, self._visit = studio, names, visit
        self._path = "players/{player}/visits/{visit}".format(**names)
        self._seeds = (derive(seed, "learning", number) for number in count())

    def probe(self, most: int | None) -> list[float]:
        waits: list[float] = []
        level = self._next_level(probe=True)
        while len(waits) != most:
            ended = self._play(level, "runs", {"doubt": "0.5"})
            if self._studio.call("GET", f"{self._path}/probes")["reason"]:
                break
            level = self._next_level(probe=True)
            waits.append(time.perf_counter() - ended)
        return waits

    def fit(self) -> None:
        self._studio.call("POST", f"{self._path}/fit")
        while (job := self._studio.call("GET", "status")["job"])["state"] == "running":
            time.sleep(0.2)
        if job["state"] != "done":
            raise InputError(job["result"])

    def train(self, minutes: float) -> tuple[list[float], float]:
        """The wait for each next level, and that from the last run until the clone has learnt from it."""
        waits: list[float] = []
        self._studio.call("POST", path := f"{self._path}/training", {"minutes": minutes})
        session, level = self._studio.call("GET", path)["session"], self._next_level()
        while True:
            ended = self._play(level, "practice", {"session": session})
            if "next" not in self._studio.call("GET", path):
                break
            level = self._next_level()
            waits.append(time.perf_counter() - ended)
        clone = self._studio.call("GET", f"players/{self._names['player']}/clone")
        assert clone["learnt_runs"] == len(self._visit.files("practice"))
        return waits, time.perf_counter() - ended

    def _next_level(self, probe: bool = False) -> Level:
        with self._studio.game(**self._names, level=None, probe=probe) as socket:
            view = json.loads(socket.recv())["level"]
            socket.send(json.dumps({"do": "stop"}))
            socket.recv()
        return Level(tuple(view["rows"]), view["name"], view["time_limit"], physics=Physics(**view["physics"]))

    def _play(self, level: Level, status: Status, notes: Mapping[str, str]) -> float:
        (run,) = bclone.simulate(level, _PLAYER, seed=next(self._seeds))
        ended = time.perf_counter()
        self._visit.add_run(run.with_meta({**run.meta, **self._visit.record.conditions.meta(), **notes}), status)
        return ended
