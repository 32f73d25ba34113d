"""A visit's files that cannot be read: naming them, and setting them aside so that the rest can be used."""

from pathlib import Path
from typing import NamedTuple

from bclone.clinic.measures.conditions import AffectedSide, Conditions
from bclone.clinic.records.board_logs import BoardLogs
from bclone.clinic.records.imported import IMPORTED, Imports
from bclone.clinic.records.names import MissingError, names_like
from bclone.clinic.records.training import Training
from bclone.clinic.records.visit import VisitRecord
from bclone.clinic.records.visit_folder import VisitFolder, glance
from bclone.core.clones.profile import load_profile
from bclone.traces.errors import InputError
from bclone.traces.files import patiently, read_bytes, write_whole
from bclone.traces.records import read_record, write_record

#: The folder in a visit where they are kept.
ASIDE = "damaged"


class Damage(NamedTuple):
    visit: str
    #: From the visit's folder.
    file: str
    text: str


def damage_in(visit: VisitFolder, runs: list[Path] | None = None) -> list[Damage]:
    """`runs` are those to look at, if not all."""
    found, numbers = {}, {file: number for number, file in enumerate(visit.files(), 1)}
    try:
        read_record(VisitRecord, visit.path / "visit.json")
    except InputError:
        found["visit.json"] = "The set-up and notes", "Setting it aside rebuilds the visit from its recordings."
    try:
        if visit.was_fitted:
            load_profile(visit.path / "clone.json")
    except InputError:
        found["clone.json"] = "The clone", "Set it aside, and fit again."
    try:
        _ = Training(visit).record
    except InputError:
        found["training.json"] = "The training plan", "Set it aside, and start a new session. Its runs are kept."
    imports = Imports(visit.path)
    for file in imports.files():
        try:
            imports.record(file.stem)
        except InputError:
            found[f"{IMPORTED}/{file.name}"] = "An imported file", "Set it aside, and import the export again."
    for file in numbers if runs is None else runs:
        if glance(file).problem:
            found[f"{file.parent.name}/{file.name}"] = f"Run {numbers[file]}", "Set it aside to go on without it."
    name = visit.path.name
    return [
        Damage(name, file, f"{what} of the visit of {name[:10]} cannot be read ({file.rpartition('/')[2]}). {advice}")
        for file, (what, advice) in found.items()
    ]


def set_aside(visit: VisitFolder, name: str, side: AffectedSide) -> None:
    """The file is kept, in case someone can mend it. `side` is for a visit that has to be rebuilt."""
    if name not in (each.file for each in damage_in(visit)):
        raise MissingError("damaged file")
    file = visit.path / name
    place = place_aside(visit, file)
    if name == "visit.json":
        # Copied and then replaced, because a folder without it is no visit.
        write_whole(place, read_bytes(file))
        write_record(_rebuilt(visit).with_conditions(affected_side=side), file)
    else:
        place.parent.mkdir(exist_ok=True)
        patiently(file.rename, place)


def place_aside(visit: VisitFolder, file: Path) -> Path:
    places = (visit.path / ASIDE / f"{stem}{file.suffix}" for stem in names_like(file.stem))
    return next(each for each in places if not each.exists())


def _rebuilt(visit: VisitFolder) -> VisitRecord:
    """All but the notes and the feet, as far as the recordings say it."""
    logs = BoardLogs(visit.path)
    runs = [run.meta for run in map(glance, visit.files() + visit.files("runs")) if not run.problem]
    device = "board" if logs.files() else "files" if Imports(visit.path).files() and not visit.files() else "unknown"
    known = {"date": visit.path.name[:10], "device": device, **(runs[-1] if runs else {})}
    return logs.measured_again(VisitRecord(conditions=Conditions.from_meta(known)))
