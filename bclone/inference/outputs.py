"""What a fit leaves on disk: the profile and its pictures."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import CurvePoint, Profile, load_profile
from bclone.core.clones.resolving import find_clone
from bclone.core.contract.domain import Domain
from bclone.core.contract.registry import get_domain, shippable
from bclone.core.play.simulation import replay_all
from bclone.core.recordings.door import Recordings
from bclone.core.style.measuring import watch_recordings
from bclone.core.style.watcher import Moment, watcher_of
from bclone.inference.painter import Painter
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.files import check_writable, read_bytes, write_new, write_whole
from bclone.traces.folders import SUFFIXES
from bclone.traces.trace import Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_RUNS_DRAWN = 40
_PICTURES = ("paths", "curve", "style")


def check_profile_path(path: Path) -> None:
    """A profile may replace an earlier profile, and nothing else."""
    check_writable(path)
    for output in _PICTURES:
        check_writable(_picture(path, output))
    if path.exists() and path.stat().st_size:
        try:
            load_profile(path)
        except InputError:
            raise InputError(
                "this file exists and is not a profile, so it is left alone. Choose another name.", path
            ) from None
    if path.suffix.lower() in (*SUFFIXES, ".toml"):
        raise InputError("this name would pass for a recording or a level. End a profile's name in .json.", path)


def _picture(profile: Path, name: str) -> Path:
    return profile.with_name(f"{profile.stem}-{name}.png")


class FitOutputs:
    """Each picture can be begun as soon as what it shows is known, and is then drawn while the fit goes on."""

    def __init__(self, recordings: Recordings, seed: int, painter: Painter | None = None) -> None:
        self._recordings, self._seed, self._painter = recordings, seed, painter or Painter()
        self._game = shippable(recordings.domain)
        self._pictures: dict[str, Callable[[], bytes | None]] = {}

    def show_player(self) -> None:
        if "style" not in self._pictures:
            watched = watch_recordings(self._recordings)
            drawing = partial(_style_figure, self._game, watched.moments)
            self._pictures["style"] = self._painter.paint(drawing) if watched.portrait else lambda: None

    def show_clone(self, clone: Clone, curve: Sequence[CurvePoint]) -> None:
        drawn = self._recordings.prepared[-_MOST_RUNS_DRAWN:]
        plays = replay_all(clone, drawn, self._seed)
        self._pictures["curve"] = self._painter.paint(partial(_curve_figure, curve))
        self._pictures["paths"] = self._painter.paint(partial(_paths_figure, self._game, drawn, plays))

    def save(self, profile: Profile, path: Path) -> list[Path]:
        """Write a profile and its pictures, and return their paths in that order."""
        save_profile(profile, path)
        self.show_player()
        if "paths" not in self._pictures:
            self.show_clone(find_clone(profile, self._recordings.domain), profile.curve)
        files = {_picture(path, name): png for name in _PICTURES if (png := self._pictures[name]())}
        for file, png in files.items():
            write_whole(file, png)
        return [path, *files]


def _paths_figure(game: str | Domain, recordings: Sequence[Trace], plays: Sequence[Trace]) -> "Figure":
    return get_domain(game).draw(recordings, plays)


def _curve_figure(curve: Sequence[CurvePoint]) -> "Figure | None":
    from bclone.inference.summary.curve import curve_figure

    return curve_figure(curve) if curve else None


def _style_figure(game: str | Domain, moments: Sequence[Moment]) -> "Figure | None":
    return watcher_of(get_domain(game)).draw(moments)


def save_profile(profile: Profile, path: Path) -> None:
    """Write a profile, and keep a copy of any other that it replaces."""
    _keep_replaced(path, profile)
    profile.save(path)


def _keep_replaced(path: Path, new: Profile) -> None:
    """A slip in a file's name must lose nothing. Repeating a fit, or finishing an interrupted one, is no slip."""
    if not (path.exists() and path.stat().st_size):
        return
    old = load_profile(path)
    resumed = old.fit and new.fit and old.fit.stopped == "interrupted" and old.fit.traces == new.fit.traces
    if resumed or old.model_dump_json() == new.model_dump_json():
        return
    backup = write_new((path.with_name(f"{path.name}.{number}.bak") for number in count(1)), read_bytes(path))
    whose = f" of {old.player}" if old.player and not old.simulated else ""
    warnings.warn(f"{path} held an earlier profile{whose}, which is kept as {backup}.", InputWarning, stacklevel=3)
