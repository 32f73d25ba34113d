"""Long work. It runs in a process of its own, so it can be stopped at once and never slows play or a preview."""

import asyncio
import multiprocessing
import re
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Literal, TypeVar

import psutil

from bclone.core.display.page_text import for_a_page
from bclone.research.processes.parcels import Parcel
from bclone.research.processes.pools import follow_the_parent
from bclone.studio.answers import NO_REASON_LEFT
from bclone.traces.errors import InputError

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 0.1
_STOPPED = "The work stopped unexpectedly. Nothing is lost; try again."


@dataclass
class Job:
    title: str
    #: What it is about, so that a page can find its own job again: a player, or `player/visit`.
    subject: str
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    doing: str = "Starting. The first time can take a minute longer."
    done: float = 0.0
    #: What `finish` gave, or why the job failed.
    result: Any = None
    #: The players whose clones it works with, besides its subject.
    players: tuple[str, ...] = ()


class Jobs:
    """One at a time."""

    def __init__(self, changing: threading.Lock) -> None:
        self.latest: Job | None = None
        self._process: BaseProcess | None = None
        self._changing = changing

    @property
    def running(self) -> Job | None:
        return self.latest if self.latest and self.latest.state == "running" else None

    def start(self, job: Job, work: Callable[..., Any], finish: Callable[[Any], Any]) -> Job:
        """`work(on_progress=...)` runs in the other process. `finish` stores its result here, and alone."""
        if self.running:
            raise InputError(f"the studio is busy ({self.running.title}). Wait for that, or cancel it.")
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_work, args=(Parcel(work), sender), daemon=True)
        self._process.start()
        sender.close()
        self.latest = job
        threading.Thread(target=self._follow, args=(job, receiver, finish), daemon=True).start()
        return job

    def cancel(self) -> None:
        if (job := self.running) and self._process:
            job.state = "cancelled"
            self._process.kill()
            self._process.join()

    def _follow(self, job: Job, receiver: Connection, finish: Callable[[Any], Any]) -> None:
        kind, content = "failed", _STOPPED
        with receiver, suppress(EOFError, OSError):
            while (message := receiver.recv())[0] == "progress":
                job.doing, job.done = message[1]
            kind, content = message
        with self._changing:
            if job.state != "running":
                return
            try:
                job.result, job.state = (finish(content), "done") if kind == "done" else (content, "failed")
            except (InputError, OSError) as error:
                job.result, job.state = sentence(error), "failed"


class Sideline:
    """For answers that take a second or two. Its process starts with the first question, and stays for the next."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    async def ask(self, work: Callable[[], T]) -> T:
        parcel = await asyncio.to_thread(Parcel, work)
        self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _step_back, (10,))
        try:
            return await asyncio.wrap_future(self._pool.submit(parcel))
        except BrokenProcessPool:
            self._pool = None
            raise InputError(_STOPPED) from None


def sentence(error: Exception) -> str:
    """An error as a person should read it."""
    text = f"{error.strerror}." if isinstance(error, OSError) and error.strerror else str(error)
    if "No space left" in text or "not enough space" in text or "quota" in text:
        return "The disk is full. Free some space, then try again."
    text = for_a_page(text) or NO_REASON_LEFT
    # A file or a key keeps its spelling.
    begins_with_a_name = (isinstance(error, InputError) and error.file) or re.match(r"\w+([_.]\w|:)", text)
    return text if begins_with_a_name else text[:1].upper() + text[1:]


def _step_back(niceness: int) -> None:
    follow_the_parent()
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", niceness))


def _work(work: Callable[..., Any], sender: Connection) -> None:
    # Only a little, or the job would starve on a busy computer.
    _step_back(4)
    reported = 0.0

    def on_progress(doing: str, done: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            sender.send(("progress", (doing, done)))

    try:
        sender.send(("done", work(on_progress=on_progress)))
    except (InputError, OSError) as error:
        sender.send(("failed", sentence(error)))
    except Exception as error:
        traceback.print_exc()
        sender.send(("failed", f"This is a fault in bclone, and nothing is lost: {error!r}"))
