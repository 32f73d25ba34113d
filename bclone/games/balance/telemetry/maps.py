"""Which map each run was played on."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from bclone.core.contract.concerns import listed
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import BUILT_IN, LEVEL_SUFFIXES, level_files_in, load_level
from bclone.traces.errors import InputError
from bclone.traces.trace import Trace


def maps_in(folder: Path, runs: Sequence[Trace]) -> list[Level]:
    """Each run's level, named by its file."""
    if not folder.is_dir():
        raise InputError("--levels takes a folder of maps. For one map, give --level.", folder)
    if not (files := level_files_in(folder)):
        raise InputError("this folder holds no maps.", folder)
    levels, missing = {}, []
    for name, run in {run.meta.get("level", ""): run for run in runs}.items():
        if not name and len(files) > 1:
            raise run.error("no column names the level. Name it as in --columns level=NAME, or give --level.")
        if len(found := _matching(name, files) if name else files) > 1 and len(set(map(_unnamed, found))) > 1:
            names = listed([file.name for file in found])
            raise InputError(f"the level '{name}' could be any of {names}. Keep only one of them here.", folder)
        if found:
            levels[name] = replace(load_level(found[0]), name=found[0].stem)
        elif name in BUILT_IN:
            levels[name] = load_level(name)
        else:
            missing.append(f"'{name[:40]}'")
    if missing:
        raise InputError(
            f"there is no map for {_some(missing)}. The folder holds {_some([file.name for file in files])}. Add or "
            "rename the maps; if another column names them, give --columns level=NAME.",
            folder,
        )
    return [levels[run.meta.get("level", "")] for run in runs]


def played_on(level: str, runs: Sequence[Trace]) -> tuple[list[Trace], list[str]]:
    """Of a table with several levels, the runs of this one, and a note on the others."""
    names = Counter(run.meta.get("level", "") for run in runs)
    if len(names) == 1:
        return list(runs), []
    if not (kept := [run for run in runs if _matching(run.meta.get("level", ""), [Path(level)])]):
        raise runs[0].error(f"the runs are of the levels {_some(list(names))}. Give their folder with --levels.")
    return kept, [f"Left out {len(runs) - len(kept)} runs of other levels. --levels takes a folder of maps."]


def _matching(name: str, files: Sequence[Path]) -> list[Path]:
    """By the strictest rule that finds any: as written, then whatever the case and punctuation, then by number."""
    path = PureWindowsPath(name)  # It takes both kinds of slash.
    stem = path.stem if path.suffix.lower() in (*LEVEL_SUFFIXES, ".tscn", ".unity") else path.name
    for rule in (
        lambda file: file.name == path.name,
        lambda file: file.stem == stem,
        lambda file: _words(file.stem) == _words(stem),
        lambda file: stem.isdecimal() and [word for word in _words(file.stem) if word.isdecimal()] == _words(stem),
    ):
        if found := [file for file in files if rule(file)]:
            return found
    return []


def _words(name: str) -> list[str]:
    return [word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", re.sub(r"[\W_](?!\d)", "", name.lower()))]


def _unnamed(file: Path) -> Level:
    return replace(load_level(file), name="")


def _some(names: list[str]) -> str:
    return listed([*names[:8], f"{len(names) - 8} more"] if len(names) > 9 else names)
