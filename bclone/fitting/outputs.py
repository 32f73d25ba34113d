"""What a fit leaves on disk: the profile and its pictures."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from bclone.evaluation import prepare
from bclone.figures import curve_figure, save_figure
from bclone.fitting.fit import replay_all
from bclone.players import find_player
from bclone.profile import Profile
from bclone.traces.errors import InputError
from bclone.traces.files import check_writable, read_text
from bclone.traces.trace import Trace

_MOST_RUNS_DRAWN = 40


def check_profile_path(path: Path) -> None:
    """A profile may replace an earlier profile, and nothing else."""
    check_writable(path)
    if path.exists() and path.stat().st_size:
        with suppress(ValueError, TypeError, RecursionError):
            if "params" in json.loads(read_text(path)):
                return
        raise InputError("this file exists and is not a profile, so it is left alone. Choose another name.", path)


def save_fit(profile: Profile, traces: Sequence[Trace], level: Any, path: Path) -> list[Path]:
    """Returns the profile's path, then the pictures'."""
    profile.save(path)
    player = find_player(profile)
    recordings = prepare(player.domain, traces[-_MOST_RUNS_DRAWN:], level)
    clones = replay_all(player, recordings, profile.fit.seed if profile.fit else 0, player.domain.engines[-1])
    figures = {"paths": player.domain.draw(recordings, clones)}
    if profile.curve:
        figures["curve"] = curve_figure(profile)
    pictures = [path.with_name(f"{path.stem}-{name}.png") for name in figures]
    for figure, picture in zip(figures.values(), pictures, strict=True):
        save_figure(figure, picture)
    return [path, *pictures]
