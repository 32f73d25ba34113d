"""Reading a file against a level: its tilt angle is the level's, and the run must lie on it."""

from dataclasses import replace
from pathlib import Path

from bclone.traces.errors import InputError
from bclone.traces.reader import Reading, read
from bclone.traces.reading.settings import ImportSettings


def inspect(path: str | Path, settings: ImportSettings | None = None) -> Reading:
    """Read one file, whatever its dialect, and say how. Runs of a ball are checked against their level, and events
    against their game's rules.

    `bclone.save(reading.recordings, folder)` then writes them as our own traces.
    """
    settings = settings or ImportSettings()
    # The game loads only when it is needed, so that a board log or a refusal is quick.
    if settings.level and not settings.max_tilt:
        from bclone.physics.balance.level_files import load_level

        settings = replace(settings, max_tilt=load_level(settings.level).physics.max_tilt)
    reading = read(path, settings)
    if reading.kind == "events":
        from bclone.core.contract.registry import domain_names, domain_of

        for trace in (each for each in reading.recordings if each.meta.get("domain") in domain_names()):
            domain_of([trace]).prepare(trace, None)
    return _against_level(reading, settings) if reading.kind == "ball" else reading


def _against_level(reading: Reading, settings: ImportSettings) -> Reading:
    from bclone.physics.balance.level_files import load_level
    from bclone.physics.balance.placement import misplacement, wrong_tilt
    from bclone.physics.balance.recordings import carrying, level_of

    level = load_level(settings.level) if settings.level else None
    recordings, warnings = [], []
    for trace in reading.recordings:
        maze = level
        try:
            maze = level or level_of(trace)
            warnings.append(misplacement(trace, maze, settings))
            trace = carrying(trace, maze)
        except InputError as error:
            warnings.append(error.problem[0].upper() + error.problem[1:])
        warnings.append(wrong_tilt(trace, maze, settings))
        recordings.append(trace)
    return replace(reading, recordings=recordings, warnings=[*reading.warnings, *filter(None, dict.fromkeys(warnings))])
