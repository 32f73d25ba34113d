"""A checkpoint is the list of scores so far.

A search is a pure function of its seed and its scores, so telling them again rebuilds any optimizer
exactly, with no state to save and no pickle to load.
"""

import hashlib
import json
import re
import time
import zlib
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from bclone.traces.errors import InputError
from bclone.traces.files import patiently, read_text, write_whole
from bclone.traces.trace import Floats


class Checkpoint:
    """Without a path it remembers nothing, and only keeps the time."""

    def __init__(self, path: Path | None = None, task: str = "", resume: bool = False) -> None:
        """`task` describes everything that the scores depend on."""
        self._path = path
        self._saved: deque[tuple[int, float, Floats]] = deque()
        self._began = time.monotonic()
        self.seconds = 0.0
        self._head: list[str] | None = [hashlib.sha256(task.encode()).hexdigest()]
        if path and path.exists():
            lines = read_text(path).split("\n")
            if not re.fullmatch("[0-9a-f]{64}", lines[0]):
                raise InputError("the checkpoint would go here, but this file is something else. Move it.", path)
            if resume and lines[:1] != self._head:
                raise InputError("this checkpoint is for other recordings or settings. Fit without resuming.", path)
            if resume:
                self._saved.extend(_whole_entries(lines[1:]))
                self._head = lines[: 1 + len(self._saved)]

    def scores(self, batch: Floats, compute: Callable[[], Floats]) -> Floats:
        checksum = zlib.crc32(batch.tobytes())
        if self._saved:
            saved_checksum, self.seconds, scores = self._saved.popleft()
            if saved_checksum != checksum or len(scores) != len(batch):
                raise InputError("the search does not follow this checkpoint. Fit without resuming.", self._path)
            self._began = time.monotonic() - self.seconds
            return scores
        scores = compute()
        self.seconds = time.monotonic() - self._began
        self._append([checksum, self.seconds, scores.tolist()])
        return scores

    def discard(self) -> None:
        if self._path:
            patiently(self._path.unlink, missing_ok=True)

    def _append(self, entry: list[Any]) -> None:
        if self._path:
            # Not before the first score, so that bad input writes nothing.
            if self._head:
                write_whole(self._path, "\n".join(self._head) + "\n")
                self._head = None
            try:
                with self._path.open("a", encoding="utf-8") as stream:
                    stream.write(json.dumps(entry) + "\n")
            except OSError as error:
                raise InputError(f"cannot write the checkpoint: {error.strerror}.", self._path) from None


def _whole_entries(lines: list[str]) -> list[tuple[int, float, Floats]]:
    """Up to the first line that a kill cut short."""
    entries = []
    for line in lines:
        try:
            checksum, seconds, scores = json.loads(line)
            entries.append((int(checksum), float(seconds), np.array(scores, float, ndmin=1)))
        except (ValueError, TypeError):
            break
    return entries
