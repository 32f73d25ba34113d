"""The board's traits, and how one run shows each. docs/style.md gives their definitions and how well they repeat."""

from collections.abc import Iterator
from statistics import geometric_mean

import numpy as np
import scipy
from numpy.typing import NDArray

from bclone.core.contract.statistic import Statistic
from bclone.core.style.watcher import Sighting, TraitKind
from bclone.games.balance.directions import DIRECTIONS
from bclone.games.balance.style.track import STEP, Track, smoothed, stretches
from bclone.physics.balance.filters import high_passed
from bclone.physics.compiler.vectors import Vectors
from bclone.traces.trace import Floats

TOWARDS = {"left": "to the left", "right": "to the right", "forward": "forward", "back": "backward"}
_TILT = "Record the tilt too."
_PERCENT = "% of full tilt"


KINDS = (
    TraitKind(Statistic("pace", "Pace while rolling", "cells/s", "rolls more slowly", "rolls faster", 0.01, 0.08)),
    TraitKind(Statistic("weaving", "Weaving", "cells/s", "steers straighter", "weaves more", 0.005, 0.17)),
    TraitKind(
        Statistic("tremor", "Tremor in the tilt", _PERCENT, "shakes less", "shakes more", 0.1, 0.06),
        "Record the tilt too, at least 15 times a second.",
    ),
    TraitKind(Statistic("pauses", "Time in pauses", "share", "pauses less", "pauses more", 0.03, 0.35)),
    TraitKind(
        Statistic("wall_use", "Time along a wall", "share", "keeps off the walls more", "uses walls more", 0.085, 0.05),
        "Record a level with walls, and with room to keep off them.",
    ),
    TraitKind(
        Statistic("response_lag", "Lag in correcting", "s", "corrects sooner", "corrects later", 0.005, 0.1), _TILT
    ),
    TraitKind(
        Statistic("braking", "Pace given up before turns", "share", "brakes less", "brakes more", 0.15, 0.05),
        "Record a level with turns.",
        repeats=False,
    ),
    TraitKind(
        Statistic("hole_care", "Pace given up near holes", "share", "slows less at holes", "slows more at holes", 0.25),
        "Record a level whose way leads past holes.",
        repeats=False,
    ),
    *(
        TraitKind(
            Statistic(f"lean_{side}", f"Lean {way}", _PERCENT, f"leans less {way}", f"leans further {way}", 0.5, 0.2),
            f"Record the tilt too, on a level that leads {way}.",
        )
        for side, way in TOWARDS.items()
    ),
    *(
        TraitKind(
            Statistic(
                f"hold_{side}",
                f"Hold {way}",
                "s",
                f"holds a lean {way} less long",
                f"holds a lean {way} longer",
                0.02,
                0.3,
            ),
            f"Record the tilt too, on a level that leads {way}.",
            repeats=False,
        )
        for side, way in TOWARDS.items()
    ),
    *(
        TraitKind(
            Statistic(
                f"overshoot_{side}",
                f"Overshoot {way}",
                "cells",
                f"overshoots less {way}",
                f"overshoots more {way}",
                0.5,
            ),
            f"Record a level that leads {way} and then turns.",
            repeats=False,
        )
        for side, way in TOWARDS.items()
    ),
)

Marks = NDArray[np.bool_]
_Sightings = Iterator[tuple[str, Sighting]]
_MOMENT_SECONDS = 3.0
#: Below these, a player hardly does it.
SMALL_SHARES = {"pauses": 0.02, "wall_use": 0.2}
# A pause is this long or longer, below this share of the player's cruising speed.
_PAUSE_SECONDS, _PAUSE_SHARE = 0.6, 0.3
_HALF_A_SECOND = round(0.5 / STEP)
_TREMOR_HERTZ, _LONGEST_ROW_FOR_TREMOR = 3.0, 1 / 15
_ALONG_A_WALL_CELLS, _NEAR_A_HOLE_CELLS = 0.25, 1.1
_LONGEST_LAG_SECONDS = 1.2
_TURN_RADIANS = np.radians(50)
# A lean is at least this share of a full tilt, for this many seconds.
_LEAN_TILT, _LEAN_SECONDS = 0.1, 0.16
# Going further astray than the second is taking another way.
_SHORTEST_LEG_CELLS, _LONGEST_OVERSHOOT_CELLS = 1.5, 2.0


def sightings_in(track: Track) -> dict[str, Sighting]:
    speed, flat = np.abs(track.velocity), track.flat
    paused = np.zeros(len(speed), bool)
    # By distance and not by time, or a player who mostly rests would seem to cruise at rest.
    cruising = np.percentile(speed[flat], 60, weights=speed[flat], method="inverted_cdf")
    for pause in stretches(flat & (speed < _PAUSE_SHARE * cruising), _PAUSE_SECONDS):
        paused[pause] = True
    rolling = flat & ~scipy.ndimage.binary_dilation(paused, iterations=_HALF_A_SECOND)
    heading = np.exp(1j * np.angle(track.course))
    along_a_wall = track.wall_gap < _ALONG_A_WALL_CELLS
    found = [
        *_mean("pace", track, speed, rolling),
        *_mean("weaving", track, np.abs((track.velocity / heading).imag), rolling),
        *_mean("pauses", track, paused.astype(float), flat),
        *_mean("wall_use", track, along_a_wall.astype(float), flat & np.isfinite(track.wall_gap)),
        *_slowing("braking", speed, rolling & _before_a_turn(heading), rolling),
        *_slowing("hole_care", speed, flat & (track.hole_gap < _NEAR_A_HOLE_CELLS), flat),
        *_overshoots(track),
    ]
    if track.tilt is not None:
        found += [*_tremor(track, track.tilt, rolling), *_response_lag(track, track.tilt), *_leans(track, track.tilt)]
    return dict(found)


def _mean(name: str, track: Track, values: Floats, counted: Marks) -> _Sightings:
    """The mean over the counted samples, with a moment that shows it."""
    if counted.sum() >= _HALF_A_SECOND:
        mean = float(values[counted].mean())
        # A large share is shown where it happens, a small one where it does not, and all else as it mostly is.
        aim = float(mean >= SMALL_SHARES[name]) if name in SMALL_SHARES else mean
        yield name, Sighting(mean, float(counted.sum()), _nearest_stretch(track, np.where(counted, values, 0.0), aim))


def _nearest_stretch(track: Track, values: Floats, aim: float) -> tuple[float, float]:
    width = min(round(_MOMENT_SECONDS / STEP), len(values))
    means, climbing = (np.convolve(each, np.ones(width) / width, "valid") for each in (values, ~track.flat))
    first = int(np.lexsort((np.abs(means - aim), climbing.round(1)))[0])
    return float(track.t[first]), float(track.t[first + width - 1])


def _around(track: Track, index: int) -> tuple[float, float]:
    middle, half = float(track.t[index]), _MOMENT_SECONDS / 2
    return max(middle - half, float(track.t[0])), min(middle + half, float(track.t[-1]))


def _before_a_turn(heading: Vectors) -> Marks:
    ahead = heading[np.minimum(np.arange(len(heading)) + 2 * _HALF_A_SECOND, len(heading) - 1)]
    return np.abs(np.angle(ahead / heading)) > _TURN_RADIANS


def _slowing(name: str, speed: Floats, there: Marks, counted: Marks) -> _Sightings:
    elsewhere = counted & ~there
    if min(there.sum(), elsewhere.sum()) >= _HALF_A_SECOND and speed[elsewhere].any():
        yield name, Sighting(float(1 - speed[there].mean() / speed[elsewhere].mean()), float(there.sum()))


def _tremor(track: Track, tilt: Vectors, rolling: Marks) -> _Sightings:
    if track.row_interval <= _LONGEST_ROW_FOR_TREMOR:
        yield from _mean("tremor", track, 100 * np.abs(high_passed(tilt, _TREMOR_HERTZ * STEP)), rolling)


def _response_lag(track: Track, tilt: Vectors) -> _Sightings:
    """The middle of the lags at which a quick change of the ball's velocity is met by a tilt against it."""
    swerve, lean = track.velocity - smoothed(track.velocity, 0.6), smoothed(tilt, 0.06) - smoothed(tilt, 0.6)
    swerve, lean = swerve * track.flat, lean * track.flat
    lags = np.arange(round(_LONGEST_LAG_SECONDS / STEP))
    against = np.array([-np.vdot(swerve[: len(swerve) - lag], lean[lag:]).real for lag in lags]).clip(0) ** 2
    if against.any():
        seconds = float(np.average(lags, weights=against)) * STEP
        yield "response_lag", Sighting(seconds, int(track.flat.sum()), _around(track, int(np.abs(swerve).argmax())))


def _leans(track: Track, tilt: Vectors) -> _Sightings:
    steady = smoothed(tilt, 0.06)
    for side, direction in DIRECTIONS.items():
        lean = (steady / direction).real
        if leans := [each for each in stretches(lean > _LEAN_TILT, _LEAN_SECONDS) if track.flat[each].all()]:
            peaks = np.array([100 * lean[each].max() for each in leans])
            seconds = [STEP * (each.stop - each.start) for each in leans]
            usual = leans[int(np.abs(peaks - np.mean(peaks)).argmin())]
            moment = _around(track, (usual.start + usual.stop) // 2)
            yield f"lean_{side}", Sighting(float(np.mean(peaks)), len(leans), moment)
            yield f"hold_{side}", Sighting(geometric_mean(seconds), len(leans))


def _overshoots(track: Track) -> _Sightings:
    """How far each long leg goes on after the last point at which that direction led nearer to the goal."""
    for side, direction in DIRECTIONS.items():
        along, helps = (track.position / direction).real, track.leads_to_the_goal[side]
        beyond = {}
        for leg in stretches((track.course / direction).real > 0):
            useful = along[leg][helps[leg]]
            ends_freely = leg.stop < len(along) and track.flat[leg.stop]
            if ends_freely and len(useful) and np.ptp(useful) >= _SHORTEST_LEG_CELLS:
                beyond[leg.stop] = min(along[leg].max() - useful.max(), _LONGEST_OVERSHOOT_CELLS)
        if beyond:
            moment = _around(track, max(beyond, key=beyond.__getitem__))
            yield f"overshoot_{side}", Sighting(float(np.mean(list(beyond.values()))), len(beyond), moment)
