"""Does killing the studio in play, while it saves or while it fits ever lose a finished run?"""

import threading
import time
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from websockets import WebSocketException

import bclone
from bclone.clinic.records.workspace import Workspace
from bclone.core.seeds import stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.measuring import scratch_folder
from bclone.experiments.studio.driver import RunningStudio, play_out

# Held to the left, the ball rolls over this level's open edge within two seconds.
_LEVEL, _TILT = "maze-7", (-0.6, 1.0)
_MOMENTS = ("play", "saving", "marking", "fitting", "saving a clone")


def run(setup: Setup) -> Result:
    rng, rows = stream(setup.seed, "kills"), []
    finished: set[str] = set()
    with scratch_folder() as folder:
        with RunningStudio(folder) as studio:
            place = studio.start_visit("killed")
            _play(studio, place, finished)
        for moment in setup.each(_MOMENTS[:3] if setup.quick else _MOMENTS * 10, "killing"):
            with RunningStudio(folder) as studio:
                orphans = _kill_during(moment, studio, folder, place, finished, rng)
            rows.append({"killed during": moment, **_inspect(folder, finished), "processes left": orphans})
    totals = {
        key: sum(row[key] for row in rows) for key in ("lost", "unreadable", "half-written drafts", "processes left")
    }
    return Result(rows, {"kills": len(rows), "finished runs": len(finished), **totals})


def _kill_during(
    moment: str,
    studio: RunningStudio,
    folder: Path,
    place: dict[str, str],
    finished: set[str],
    rng: np.random.Generator,
) -> int:
    """Returns the number of the server's helpers that outlive it."""
    visit = Workspace(folder).player(place["player"]).visit(place["visit"])
    path, helpers = "players/{player}/visits/{visit}".format(**place), []
    if "fitting" in moment or "clone" in moment:
        for file in visit.files():
            visit.mark(file.stem, "runs" if file == visit.files()[0] else "practice")
        studio.call("POST", f"{path}/fit")
        helpers = psutil.Process(studio.process.pid).children(recursive=True)
    watched = {"saving": visit.path / "runs", "saving a clone": visit.path}.get(moment)
    killer = threading.Thread(target=_kill, args=(studio, watched, rng.uniform(0, 1 if watched else 5)))
    killer.start()
    with suppress(OSError, WebSocketException, HTTPException, EOFError):
        while killer.is_alive() and not helpers:
            if moment == "marking":
                status = str(rng.choice(["runs", "practice", "left-out"]))
                studio.call("PUT", f"{path}/runs/{rng.choice(sorted(finished))}", {"status": status})
            else:
                _play(studio, place, finished)
    killer.join()
    _, alive = psutil.wait_procs(helpers, timeout=60)
    return sum(each.status() != psutil.STATUS_ZOMBIE for each in alive)


def _kill(studio: RunningStudio, watched: Path | None, delay: float) -> None:
    """Saving takes milliseconds, so a blind kill would never hit it. With `watched`, the delay counts in those."""
    if watched:
        unchanged, deadline = watched.stat().st_mtime_ns, time.monotonic() + 120
        while watched.stat().st_mtime_ns == unchanged and time.monotonic() < deadline:
            time.sleep(0.0002)
    time.sleep(delay * (0.002 if watched else 1))
    studio.kill()


def _play(studio: RunningStudio, place: dict[str, str], finished: set[str]) -> None:
    """A run is finished once the server has told the page so."""
    with studio.game(level=_LEVEL, **place) as socket:
        finished.add(list(play_out(socket, _TILT))[-1]["run"])


def _inspect(folder: Path, finished: set[str]) -> dict[str, Any]:
    (player,) = Workspace(folder).players()
    files, unreadable = [file for visit in player.visits() for file in visit.files()], len(player.history().problems)
    for file in files:
        try:
            unreadable += bclone.load(file)[0].meta["outcome"] not in ("fell", "stopped")
        except bclone.InputError:
            unreadable += 1
    lost, drafts = finished - {file.stem for file in files}, list(folder.rglob("*.part"))
    return {"runs": len(files), "lost": len(lost), "unreadable": unreadable, "half-written drafts": len(drafts)}
