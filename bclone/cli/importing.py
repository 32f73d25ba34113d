"""Recordings, tables of runs and tables of Gymnasium episodes, as folders of traces."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from bclone.cli.output import complain, next_step, print_json, print_table, say
from bclone.core.recordings.labels import names_in, sorted_by
from bclone.games.balance.importing import placed, read_one
from bclone.games.balance.telemetry.repeats import check_not_reread
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.reading.settings import ImportSettings
from bclone.traces.storage import Saver, already_saved, read_each
from bclone.traces.trace import Trace

_PUNCTUATION = r"[^\w-]"
_TRACKED = frozenset(("reference", "input", "position"))
_LABELS = ("player", "level", "attempt", "outcome")


def import_files(
    files: list[Path], settings: ImportSettings, domain: str | None, out: Path, skip_bad: bool, as_json: bool
) -> None:
    """Several players get a folder each."""
    if settings.levels and Path(settings.levels).is_file() and all(file.is_dir() for file in files):
        raise InputError("the table comes first, and --levels takes the folder of maps.", settings.levels)
    readings, notes = read_each(files, partial(read_one, settings=settings), skip_bad)
    kinds, labelled = {each.kind for each in readings}, any(each.labelled for each in readings)
    columns = {key: readings[0].how[key] for key in _LABELS if key in readings[0].how}
    runs, how, found = placed(readings, settings)
    del readings
    runs, notes = [_of_its_game(run, domain) for run in runs], notes + found
    folders = _folders(runs, settings.by, out) if labelled or settings.by else {out: runs}
    if labelled:
        _check_sorted_alike(folders, out)
        check_not_reread(folders, out)
    written, repeats = _save_once(folders, out) if labelled or kinds == {"table"} else (_save(folders, {}), [])
    notes += repeats
    sources = [run.source and run.source.path for own in folders.values() for run in own]
    if as_json:
        return print_json({"files": written, "sources": sources, "warnings": notes, "how": columns | how})
    if labelled or settings.levels:
        print_table(("read", "as"), (columns | how).items())
        say()
        _print_folders(folders, "runs")
    else:
        print_table(("from", "wrote"), zip(sources, written, strict=True))
    for note in notes:
        complain(f"Warning: {note}")
    if kinds == {"board"}:
        return next_step("measure the sway", "sway", out)
    unknown_game = kinds == {"table"} and "domain" not in runs[0].meta
    return _next(folders, out, *["--domain", "GAME"] * unknown_game)


def import_episodes(files: list[Path], domain: str, columns: dict[str, str | None], out: Path, as_json: bool) -> None:
    """Several players get a folder each. `columns` holds the options of `load_episodes`."""
    from bclone.core.contract.registry import get_domain
    from bclone.games.gym.loading import load_episodes

    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught:
        source_of = {run: file for file in files for run in load_episodes(file, domain, **columns)}
    notes = [str(each.message) for each in caught if each.category is InputWarning]
    if len(files) > 1 and not any("player" in run.meta for run in source_of):
        notes.append("No column names the player, so all the files count as one person's.")
    folders = _folders(list(source_of), columns["by"], out)
    _check_sorted_alike(folders, out)
    outcomes = Counter(run.meta.get("outcome") for run in source_of)
    if (undecided := outcomes[None] + outcomes["stopped"]) and outcomes[None] < len(source_of):
        notes.append(f"The outcome is missing or 'stopped' in {undecided} of {len(source_of)} episodes.")
    written, repeats = _save_once(folders, out, get_domain(domain).may_repeat())
    notes += repeats
    if as_json:
        sources = [source_of[run] for runs in folders.values() for run in runs]
        return print_json({"files": written, "sources": sources, "warnings": notes})
    _print_folders(folders, "episodes")
    for key in dict.fromkeys(key for run in source_of for key in run.meta if key.startswith("condition_")):
        values = list(dict.fromkeys(run.meta[key] for run in source_of if key in run.meta))
        say(f"The condition {key.removeprefix('condition_')} is {', '.join(values[:12])}{', …' * (len(values) > 12)}.")
    for note in notes:
        complain(f"Warning: {note}")
    return _next(folders, out)


def _of_its_game(run: Trace, domain: str | None) -> Trace:
    domain = domain or ("tracking" if run.columns.keys() >= _TRACKED else None)
    return run.with_meta({"domain": domain, **run.meta}) if domain else run


def _folders(runs: Sequence[Trace], by: str | None, out: Path) -> dict[Path, list[Trace]]:
    by_labels = sorted_by(runs, names_in(by) or ())
    folders, taken = {}, dict[str, str]()
    for labels, own in by_labels.items():
        folder = out.joinpath(*(_folder_name(*each) for each in labels))
        name = "/".join(label[:80] for _, label in labels)
        if (other := taken.get(str(folder).lower())) is not None:
            raise InputError(
                f"the labels {other!r} and {name!r} differ only in case or punctuation, and would share a folder. "
                "Rename one."
            )
        folders[folder], taken[str(folder).lower()] = own, name
    return folders


def _check_sorted_alike(folders: dict[Path, list[Trace]], out: Path) -> None:
    """`fit-many` takes a folder with runs for one player, and would pass over the folders within it."""
    outer = {each for folder in folders for each in folder.parents if each.is_relative_to(out)}
    above = (file for folder in outer for file in folder.glob("run-*.csv"))
    below = (file for folder in folders for key in _LABELS for file in folder.glob(f"{key}-*/**/run-*.csv"))
    if file := next(chain(above, below), None):
        raise InputError(
            f"the earlier runs in this folder, such as {file}, are sorted in another way. Give --out a new folder, "
            "or the same --by to each import, such as --by player.",
            out,
        )


def _save_once(folders: dict[Path, list[Trace]], out: Path, may_repeat: bool = False) -> tuple[list[Path], list[str]]:
    """The file of each run, and a note on what the folders held before. A run is not written a second time."""
    kept, notes = dict[Trace, Path](), []
    for folder, runs in folders.items():
        found = already_saved(runs, folder)
        # Where two plays can be equal by chance, only a whole table is a repeat.
        if not may_repeat or len(found) in (len(runs), len(list(folder.glob("run-*.csv")))):
            kept |= found
    count, earlier = sum(map(len, folders.values())), sum(len(list(each.glob("run-*.csv"))) for each in folders)
    if kept:
        notes.append(f"{len(kept)} of the {count} runs were already in {out}, and are not written again.")
    if len(kept) < min(count, earlier):
        notes.append(
            f"The earlier recordings in {out} stay, and a fit takes them too. If this table corrects them, "
            "import it into a new folder."
        )
    return _save(folders, kept), notes


def _save(folders: dict[Path, list[Trace]], kept: dict[Trace, Path]) -> list[Path]:
    savers = {folder: Saver(folder) for folder in folders}
    return [kept.get(run) or savers[folder].save(run) for folder, runs in folders.items() for run in runs]


def _print_folders(folders: dict[Path, list[Trace]], noun: str) -> None:
    judged = any("outcome" in run.meta for runs in folders.values() for run in runs)
    rows = (
        (folder, len(runs), *[sum(run.meta.get("outcome") == "won" for run in runs)] * judged)
        for folder, runs in folders.items()
    )
    print_table(("folder", noun, *["won"] * judged), rows)


def _next(folders: dict[Path, list[Trace]], out: Path, *options: str) -> None:
    if len(folders) > 1:
        return next_step("clone each", "fit-many", out, *options, "--out", "clones")
    return next_step("clone the player", "fit", *folders, *options, "--out", "clone.json")


def _folder_name(key: str, label: str) -> str:
    """Only letters, digits and hyphens, so that a label cannot lead out of the folder."""
    return f"{key}-{re.sub(_PUNCTUATION, '_', label)[:60]}"
