"""A report from profile files, wherever they lie."""

import datetime
import hashlib
import warnings
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.visit import Visit, VisitRecord
from bclone.clinic.records.visit_folder import VisitFolder
from bclone.clinic.reports.clone_page import clone_page
from bclone.clinic.reports.progress_page import progress_page
from bclone.clinic.reports.visit_page import visit_page
from bclone.core.clones.clone import Clone
from bclone.core.clones.profile import Profile, load_profile
from bclone.core.clones.resolving import find_clone, warn_of
from bclone.core.contract.domain import Domain
from bclone.core.contract.registry import get_domain
from bclone.core.display.pages import Subject
from bclone.core.recordings.door import open_recordings, read_recordings
from bclone.games.balance.domain import Balance
from bclone.traces.errors import InputError, InputWarning
from bclone.traces.folders import SUFFIXES
from bclone.traces.storage import Traces, digest
from bclone.traces.trace import Trace

ProfileLike = Profile | str | Path

_MOST_FILES_SEARCHED, _LARGEST_FILE_SEARCHED = 5000, 20_000_000
_MOST_TABLES_SEARCHED = 40


def report(profiles: ProfileLike | Iterable[ProfileLike], traces: Traces | None = None, *, level: Any = None) -> str:
    """One self-contained HTML page: a visit for one profile, or progress over several of one player.

    A game's player, who was neither in a clinic's workspace nor on a balance board, gets a page of their style and
    their play, and of their success under each condition of a Gymnasium game.

    Args:
        profiles: In the order of their visits, unless each holds a date.
        traces: The recordings of a single profile. By default they are looked for, by their content, beside the
            profile's file and up to two folders down.
        level: Replaces the level that the traces name, as it did in the fit.
    """
    given = [profiles] if isinstance(profiles, Profile | Trace | str | Path) else list(profiles)
    if not given:
        raise InputError("no profile was given.")
    if any(isinstance(each, Trace) for each in given) or isinstance(traces, Profile):
        raise InputError("recordings were given in the profile's place. The profile comes first.")
    files = [None if isinstance(each, Profile) else Path(each) for each in given]
    clones = [each if isinstance(each, Profile) else load_profile(each) for each in given]
    opened = [find_clone(file or clone) for clone, file in zip(clones, files, strict=True)]
    warn_of(note for clone in opened for note in clone.notes)
    subject = _one_subject(clones, files)
    visits = [_visit(clone, file) for clone, file in zip(clones, files, strict=True)]
    if len(visits) == 1:
        domain = opened[0].domain
        found = _recordings(clones[0], files[0], traces)
        runs = open_recordings(found, domain, level).prepared if found else []
        if isinstance(domain, Balance) and _is_of_a_clinic(visits[0].record.conditions, files[0]):
            return visit_page(subject, visits[0], runs)
        return clone_page(subject, opened[0], runs)
    _check_comparable(opened)
    if all(visit.record.conditions.date for visit in visits):
        visits.sort(key=lambda visit: visit.record.conditions.date or datetime.date.min)
    return progress_page(subject, visits)


def _is_of_a_clinic(conditions: Conditions, file: Path | None) -> bool:
    """Someone who only played a game with keys or a gamepad made no visit."""
    noted = conditions.tilt_scale_mm or conditions.affected_side != "not noted" or conditions.support != "not noted"
    return bool(conditions.device == "board" or noted or (file and (file.parent / "visit.json").is_file()))


def _visit(clone: Profile, file: Path | None) -> Visit:
    """A profile in a workspace has the visit's measurements beside it."""
    conditions = Conditions.from_meta(clone.conditions)
    if file and (file.parent / "visit.json").is_file():
        visit = VisitFolder(file.parent).load()
        if file.name == "clone.json" and visit.clone is None:
            raise InputError("the runs that count have changed since this fit, so it is out of date. Fit again.", file)
        if visit.record.conditions.plays_like(conditions):
            return visit._replace(clone=clone)
    return Visit(VisitRecord(conditions=conditions), clone)


def _one_subject(clones: list[Profile], files: list[Path | None]) -> Subject:
    subjects = []
    for clone, file in zip(clones, files, strict=True):
        owner = PlayerFolder(file.absolute().parent.parent) if file else None
        code = owner.record.code if owner and (owner.path / "player.json").is_file() else clone.player
        subjects.append(Subject(code, clone.simulated))
    if len(codes := {subject.code for subject in subjects} - {None}) > 1:
        raise InputError(
            f"progress follows one player, and these profiles are of {', '.join(sorted(map(str, codes)))}."
        )
    if len({subject.simulated for subject in subjects}) > 1:
        raise InputError("progress follows one player, and some of these profiles are simulated and some are not.")
    return Subject(next(iter(codes), None), subjects[0].simulated)


def _check_comparable(clones: list[Clone]) -> None:
    models = {clone.profile.agent: clone.best(clone.profile.agent) for clone in clones if clone.profile}
    for name, (domain, agent, _) in models.items():
        if not (isinstance(domain, Balance) and agent.measures):
            raise InputError(
                f"progress needs a model that measures a person on the board, and '{name}' does not. Report it alone."
            )
    if len(models) > 1:
        raise InputError(f"progress compares fits of one model, and these are of {' and '.join(models)}.")
    fits = [clone.profile.fit for clone in clones if clone.profile and clone.profile.fit]
    fitted = [frozenset(note.sha256 for note in fit.traces) for fit in fits]
    if len(set(fitted)) < len(fitted):
        raise InputError("two of the profiles were fitted to the same runs, so they are one visit. Give it once.")


def _recordings(clone: Profile, file: Path | None, traces: Traces | None) -> list[Trace]:
    wanted = dict.fromkeys(note.sha256 for note in clone.fit.traces) if clone.fit else {}
    if traces is None and file and wanted:
        beside = islice(chain.from_iterable(map(file.parent.glob, ("*", "*/*", "*/*/*"))), _MOST_FILES_SEARCHED)
        traces = list({found: path for path in beside if (found := _hash(path)) in wanted}.values()) or None
        traces = traces or _from_tables(clone, file.parent) or None
    runs = [
        run for run in (read_recordings(traces, clone.domain) if traces is not None else []) if digest(run) in wanted
    ]
    if missing := len(wanted.keys() - map(digest, runs)):
        problem = f"{missing} of the fitted recordings were not found, so no paths are shown. --traces says where."
        warnings.warn(problem, InputWarning, stacklevel=3)
        return []
    return runs


def _from_tables(clone: Profile, folder: Path) -> list[Trace]:
    """A game that reads tables of its own has runs that are no files."""
    runs: dict[str, Trace] = {}
    if type(get_domain(clone.domain)).load_recordings is not Domain.load_recordings:
        for path in islice(filter(_hash, sorted(folder.glob("*.*"))), _MOST_TABLES_SEARCHED):
            with suppress(InputError), warnings.catch_warnings(action="ignore"):
                runs |= {digest(run): run for run in read_recordings(path, clone.domain)}
    return list(runs.values())


def _hash(path: Path) -> str | None:
    try:
        usable = path.suffix.lower() in SUFFIXES and path.is_file() and path.stat().st_size < _LARGEST_FILE_SEARCHED
        return hashlib.sha256(path.read_bytes()).hexdigest() if usable else None
    except OSError:
        return None
