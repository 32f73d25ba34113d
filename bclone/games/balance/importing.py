"""Reading files against their levels. The runs must lie on them, and another game's are put there."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bclone.traces.errors import InputError
from bclone.traces.reader import Reading, read, read_frame
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.trace import Trace

if TYPE_CHECKING:
    from bclone.physics.balance.level import Level


class Placed(NamedTuple):
    """Runs, with what was found about them all together."""

    runs: list[Trace]
    how: dict[str, str]
    warnings: list[str]


def inspect(path: str | Path, settings: ImportSettings | None = None) -> Reading:
    """Read one file, whatever its dialect, and say how. Runs of a ball are checked against their level, and events
    against their game's rules.

    `bclone.save(reading.recordings, folder)` then writes them as our own traces.
    """
    settings = settings or ImportSettings()
    reading = read_one(path, settings)
    runs, how, warnings = placed([reading], settings)
    return replace(reading, recordings=runs, how=reading.how | how, warnings=[*reading.warnings, *warnings])


def read_one(source: Any, settings: ImportSettings) -> Reading:
    """A file or a DataFrame, before its runs are `placed`."""
    # The game loads only when it is needed, so that a board log or a refusal is quick.
    if settings.level and not settings.max_tilt:
        from bclone.physics.balance.level_files import load_level

        settings = replace(settings, max_tilt=load_level(settings.level).physics.max_tilt)
    reading = read_frame(source, settings) if hasattr(source, "to_csv") else read(source, settings)
    if reading.kind == "events":
        from bclone.core.contract.registry import domain_names, domain_of

        for trace in (each for each in reading.recordings if each.meta.get("domain") in domain_names()):
            domain_of([trace]).prepare(trace, None)
    return reading


def placed(readings: Sequence[Reading], settings: ImportSettings) -> Placed:
    """The recordings of them all. Runs of a ball come last, and carry their levels."""
    others = [run for reading in readings if reading.kind != "ball" for run in reading.recordings]
    if not (balls := [reading for reading in readings if reading.kind == "ball"]):
        return Placed(others, {}, [])
    runs, how, warnings = _on_levels(balls, settings)
    return Placed(others + runs, how, list(dict.fromkeys(warnings)))


def _on_levels(readings: Sequence[Reading], settings: ImportSettings) -> Placed:
    from bclone.games.balance.telemetry.maps import maps_in, played_on
    from bclone.games.balance.telemetry.placing import Placing
    from bclone.physics.balance.level_files import load_level
    from bclone.physics.balance.placement import misplacement, wrong_tilt

    runs, notes = [run for reading in readings for run in reading.recordings], list[str]()
    telemetry = bool(settings.levels) or any(reading.labelled for reading in readings)
    if settings.levels:
        levels = maps_in(Path(settings.levels), runs)
    elif settings.level:
        runs, notes = played_on(settings.level, runs) if telemetry else (runs, notes)
        levels = [load_level(settings.level)] * len(runs)
    else:
        return _on_their_own_levels(runs, settings)
    pairs = list(zip(runs, levels, strict=True))
    amiss = (misplacement(*pair) or wrong_tilt(*pair) for pair in pairs)
    if not telemetry and sum(map(bool, amiss)) <= len(runs) / 2:
        return _checked(pairs, settings)
    placing = Placing(runs, levels, settings, readings[0].read_as)
    if not placing.find_coordinates(resize=telemetry):
        if settings.levels and not (settings.axes and settings.origin and settings.scale):
            options = " Or leave out --axes, --origin and --scale." * bool(
                settings.axes or settings.origin or settings.scale
            )
            raise runs[0].error(
                "no mirroring, origin or scale puts the runs on their maps. Check that these are the maps as they "
                f"were played, and that each run begins at the start.{options}"
            )
        runs, _, warnings = _checked(pairs, settings)
        return Placed(runs, {}, notes + warnings)
    placing.find_tilt(any_unit=telemetry)
    if telemetry:
        placing.find_physics()
        placing.find_time_limits()
        placing.leave_out_the_unusable()
    else:
        tilt = f" --tilt-axes={placing.how['tilt']}" if "tilt" in placing.how else ""
        notes.append(f"The runs fit the level in only one way, so they were read as with {placing.options()}{tilt}")
    runs, _, warnings = _checked(list(zip(placing.runs, placing.levels, strict=True)), None)
    return Placed(runs, placing.how, notes + placing.warnings + warnings)


def _on_their_own_levels(runs: Sequence[Trace], settings: ImportSettings) -> Placed:
    from bclone.physics.balance.recordings import level_of

    pairs, notes = list[tuple[Trace, "Level | None"]](), []
    for run in runs:
        try:
            pairs.append((run, level_of(run)))
        except InputError as error:
            pairs.append((run, None))
            notes.append(error.problem[0].upper() + error.problem[1:])
    if len(notes) > 1 and all("level" in run.meta for run in runs):
        notes = ["The levels that the runs name were not found. Give their folder with --levels."]
    checked = _checked(pairs, settings)
    return checked._replace(warnings=notes + checked.warnings)


def _checked(pairs: Sequence[tuple[Trace, "Level | None"]], settings: ImportSettings | None) -> Placed:
    """One warning for each level, and one for the tilt. `settings` are those that the runs were read with, and
    None once a mapping has been found for them.
    """
    from bclone.physics.balance.placement import misplacement, tilt_advice
    from bclone.physics.balance.recordings import carrying, has_tilt

    problems = [(level, problem) for run, level in pairs if level and (problem := misplacement(run, level, settings))]
    played, warnings = Counter(level for _, level in pairs), []
    for level, count in Counter(level for level, _ in problems).items():
        counted = f"{count} of {played[level]} runs do not lie on '{level.name}'."
        first = next(problem for each, problem in problems if each == level)
        if settings is None:
            warnings.append(f"{counted} If the map has changed since, give the one that was played.")
        else:
            warnings.append(f"{counted} {first}" if played[level] > 1 else first)
    tilted = [pair for pair in pairs if has_tilt(pair[0])]
    advice = tilt_advice(tilted[:: 1 + len(tilted) // 100], settings) if tilted else None
    return Placed(
        [carrying(run, level) if level else run for run, level in pairs], {}, warnings + ([advice] if advice else [])
    )
