"""Tables of Gymnasium episodes, as folders of traces."""

import re
import warnings
from collections import Counter
from pathlib import Path

from bclone.cli.output import complain, next_step, print_json, print_table, say
from bclone.core.recordings.labels import names_in, sorted_by
from bclone.games.gym.loading import load_episodes
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.storage import save

_PUNCTUATION = r"[^\w-]"


def import_episodes(files: list[Path], domain: str, columns: dict[str, str | None], out: Path, as_json: bool) -> None:
    """Several players get a folder each. `columns` holds the options of `load_episodes`."""
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught:
        source_of = {run: file for file in files for run in load_episodes(file, domain, **columns)}
    notes = [str(each.message) for each in caught if each.category is InputWarning]
    if len(files) > 1 and not any("player" in run.meta for run in source_of):
        notes.append("No column names the player, so all the files count as one person's.")
    by_labels = sorted_by(source_of, names_in(columns["by"]) or ())
    folders = {out.joinpath(*(_folder_name(*each) for each in labels)): runs for labels, runs in by_labels.items()}
    if len({str(folder).lower() for folder in folders}) < len(by_labels):
        raise InputError("two labels differ only in case or punctuation, and would share a folder. Rename one.")
    if any(any(folder.glob("run-*.csv")) for folder in folders):
        notes.append(
            f"The earlier recordings in {out} stay, and a fit takes them too. If this table corrects or repeats them, "
            "import it into a new folder."
        )
    outcomes = Counter(run.meta.get("outcome") for run in source_of)
    if (undecided := outcomes[None] + outcomes["stopped"]) and outcomes[None] < len(source_of):
        notes.append(f"The outcome is missing or 'stopped' in {undecided} of {len(source_of)} episodes.")
    written = [file for folder, runs in folders.items() for file in save(runs, folder)]
    if as_json:
        sources = [source_of[run] for runs in folders.values() for run in runs]
        return print_json({"files": written, "sources": sources, "warnings": notes})
    judged = outcomes[None] < len(source_of)
    wins = {
        folder: [sum(run.meta.get("outcome") == "won" for run in runs)] * judged for folder, runs in folders.items()
    }
    print_table(
        ("folder", "episodes", *["won"] * judged),
        ((folder, len(runs), *wins[folder]) for folder, runs in folders.items()),
    )
    for key in dict.fromkeys(key for run in source_of for key in run.meta if key.startswith("condition_")):
        values = list(dict.fromkeys(run.meta[key] for run in source_of if key in run.meta))
        say(f"The condition {key.removeprefix('condition_')} is {', '.join(values[:12])}{', …' * (len(values) > 12)}.")
    for note in notes:
        complain(f"Warning: {note}")
    if len(folders) > 1:
        return next_step("clone each", "fit-many", *folders, "--out", "clones")
    return next_step("clone the player", "fit", *folders, "--out", "clone.json")


def _folder_name(key: str, label: str) -> str:
    """Only letters, digits and hyphens, so that a label cannot lead out of the folder."""
    return f"{key}-{re.sub(_PUNCTUATION, '_', label)[:60]}"
