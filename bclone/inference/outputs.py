"""What a fit leaves on disk: the profile and its pictures."""

import warnings
from itertools import count
from pathlib import Path

from bclone.core.clones.profile import Profile, load_profile
from bclone.core.clones.resolving import find_clone
from bclone.core.display.figures import save_figure
from bclone.core.play.simulation import replay_all
from bclone.core.recordings.door import Recordings
from bclone.core.style.measuring import watch_recordings
from bclone.core.style.watcher import watcher_of
from bclone.inference.summary.curve import curve_figure
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.files import check_writable, read_bytes, write_new
from bclone.traces.folders import SUFFIXES

_MOST_RUNS_DRAWN = 40


def check_profile_path(path: Path) -> None:
    """A profile may replace an earlier profile, and nothing else."""
    check_writable(path)
    for output in ("paths", "curve", "style"):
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


def save_fit(profile: Profile, recordings: Recordings, path: Path) -> list[Path]:
    """Write a profile and its pictures, and return their paths in that order."""
    save_profile(profile, path)
    game = recordings.domain
    drawn = recordings.prepared[-_MOST_RUNS_DRAWN:]
    plays = replay_all(find_clone(profile, game), drawn, profile.fit.seed if profile.fit else 0)
    figures = {"paths": game.draw(drawn, plays)}
    if profile.curve:
        figures["curve"] = curve_figure(profile)
    if profile.portrait and (figure := watcher_of(game).draw(watch_recordings(recordings).moments)):
        figures["style"] = figure
    pictures = [_picture(path, name) for name in figures]
    for figure, picture in zip(figures.values(), pictures, strict=True):
        save_figure(figure, picture)
    return [path, *pictures]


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
