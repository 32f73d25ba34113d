"""Tables of Gymnasium episodes, as folders of traces."""

import re
from pathlib import Path

from bclone.cli.output import next_step, print_json, print_table
from bclone.games.gym.loading import load_episodes
from bclone.traces.errors import InputError, unknown
from bclone.traces.storage import save
from bclone.traces.trace import Trace

_PUNCTUATION = r"[^\w-]"


def import_episodes(
    files: list[Path], domain: str, observations: str | None, by: str | None, out: Path, as_json: bool
) -> None:
    """Several players get a folder each, unless `by` says otherwise."""
    columns = observations.split(",") if observations else None
    source_of = {run: file for file in files for run in load_episodes(file, domain, observations=columns)}
    several = len({run.meta.get("player") for run in source_of}) > 1
    keys = [key.strip().lower() for key in by.split(",")] if by else ["player"] * several
    by_labels: dict[tuple[str, ...], list[Trace]] = {}
    for run, file in source_of.items():
        if missing := next((key for key in keys if key not in run.meta), None):
            raise unknown("label", missing, run.meta.keys() - {"domain", "reset_seed"}, file)
        by_labels.setdefault(tuple(run.meta[key] for key in keys), []).append(run)
    folders = {out.joinpath(*map(_folder_name, keys, labels)): runs for labels, runs in by_labels.items()}
    if len({str(folder).lower() for folder in folders}) < len(by_labels):
        raise InputError("two labels differ only in case or punctuation, and would share a folder. Rename one.")
    written = [file for folder, runs in folders.items() for file in save(runs, folder)]
    if as_json:
        sources = [source_of[run] for runs in folders.values() for run in runs]
        return print_json({"files": written, "sources": sources, "warnings": []})
    print_table(("folder", "episodes"), ((folder, len(runs)) for folder, runs in folders.items()))
    if len(folders) > 1:
        return next_step("clone each", "fit-many", *folders, "--out", "clones")
    return next_step("clone the player", "fit", *folders, "--out", "clone.json")


def _folder_name(key: str, label: str) -> str:
    """Only letters, digits and hyphens, so that a label cannot lead out of the folder."""
    return f"{key}-{re.sub(_PUNCTUATION, '_', label)[:60]}"
