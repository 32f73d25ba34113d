"""Undo for any correction: the files that it changed are remembered, and put back byte for byte."""

import json
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from bclone.traces.errors import InputError
from bclone.traces.files import patiently, write_whole

#: None where there is nothing.
Content = bytes | Literal["folder"] | None

_MOST_KEPT = 50


@dataclass
class Correction:
    #: What to ask for to undo it. None if it changed nothing.
    id: str | None = None
    before: dict[Path, Content] = field(default_factory=dict)
    after: dict[Path, Content] = field(default_factory=dict)
    #: The visits that it touched.
    visits: set[Path] = field(default_factory=set)
    #: What must be as the correction left it.
    fingerprint: int = 0

    def fingerprint_now(self) -> int:
        """A run may only go back under the settings that it left, and settings only if nothing was played since."""
        found = {path: _content(path) for path in self.before}
        for visit in self.visits:
            record = visit / "visit.json"
            found |= _read([visit if record in self.before else record])
        return hash(frozenset(found.items()))


class Corrections:
    """The latest ones, in memory. The caller lets nothing else change the workspace meanwhile."""

    def __init__(self) -> None:
        self._kept: dict[str, Correction] = {}

    @contextmanager
    def noting(self, *places: Path) -> Iterator[Correction]:
        """Around a change that stays within these files and folders. One that fails half way is taken back."""
        correction, before = Correction(), _read(places)
        try:
            yield correction
        except BaseException:
            with suppress(InputError, OSError):  # The first error names the cause.
                _write(_differing(before, _read(places)))
            raise
        after = _read(places)
        correction.before, correction.after = _differing(before, after), _differing(after, before)
        if correction.before:
            visits = {path.parent for path in before | after if path.name == "visit.json"}
            correction.visits = visits & {folder for path in correction.before for folder in path.parents}
            correction.id, correction.fingerprint = uuid.uuid4().hex, correction.fingerprint_now()
            self._kept = dict([*self._kept.items(), (correction.id, correction)][-_MOST_KEPT:])

    @contextmanager
    def outlasting(self, visit: Path, **fields: object) -> Iterator[None]:
        """Around a change of these fields of a visit's record, which neither prevents an undo nor is lost by one."""
        valid = [
            each for each in self._kept.values() if visit in each.visits and each.fingerprint == each.fingerprint_now()
        ]
        yield
        for correction in valid:
            for contents in (correction.before, correction.after):
                for path, content in contents.items():
                    # By the visit's name, because an undo may move it back to another player.
                    if path.parts[-2:] == (visit.name, "visit.json") and isinstance(content, bytes):
                        with suppress(ValueError, TypeError):  # A damaged record goes back as it was.
                            contents[path] = json.dumps(json.loads(content) | fields, indent=1).encode()
            correction.fingerprint = correction.fingerprint_now()

    def find(self, name: str) -> Correction:
        """Only if it can still be undone."""
        if (correction := self._kept.get(name)) is None:
            raise InputError("this can no longer be undone. It was undone already, or the studio has been restarted.")
        if correction.fingerprint != correction.fingerprint_now():
            raise InputError("this cannot be undone, because something was played or changed there since.")
        return correction

    def undo(self, name: str) -> None:
        correction = self.find(name)
        try:
            _write(correction.before)
        except (InputError, OSError):
            with suppress(InputError, OSError):
                _write(correction.after)
            raise
        del self._kept[name]

    def forget(self, folder: Path) -> None:
        """No undo may bring back a part of a deleted player."""
        self._kept = {
            name: each for name, each in self._kept.items() if not any(folder in path.parents for path in each.before)
        }


def _content(path: Path) -> Content:
    return "folder" if path.is_dir() else path.read_bytes() if path.exists() else None


def _read(places: Iterable[Path]) -> dict[Path, Content]:
    """Without the studio's own files, which may be worked out again at any time."""
    found = (path for place in places if place.exists() for path in (place, *place.rglob("[!.]*")))
    return {path: _content(path) for path in found}


def _differing(these: Mapping[Path, Content], those: Mapping[Path, Content]) -> dict[Path, Content]:
    return {path: these.get(path) for path in {*these, *those} if these.get(path) != those.get(path)}


def _write(contents: Mapping[Path, Content]) -> None:
    """Nothing goes until all else is back, so a crash cannot lose a run."""
    inner_first = sorted(contents, key=lambda path: -len(path.parts))
    for path in inner_first:
        if isinstance(content := contents[path], bytes):
            if _content(path) != content:
                write_whole(path, content)
        elif content:
            path.mkdir(parents=True, exist_ok=True)
    for path in (path for path in inner_first if contents[path] is None):
        if not path.is_dir():
            patiently(path.unlink, missing_ok=True)
        elif not any(path.iterdir()):
            patiently(path.rmdir)
