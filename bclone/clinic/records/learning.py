"""A player's clone as it is now. It is derived from their latest fit and their later runs, so none goes stale."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from bclone.clinic.measures.conditions import Conditions, Device
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.visit_folder import VisitFolder, glance, read_run
from bclone.core.clones.profile import Profile, load_profile
from bclone.core.recordings.door import open_recordings
from bclone.games.balance.domain import Balance
from bclone.inference.update import update
from bclone.traces.errors import InputError
from bclone.traces.files import patiently

#: Runs are learnt about this much at a time, so that one more run never costs more than two such lessons.
_LESSON_SECONDS = 300


@dataclass(frozen=True)
class Evidence:
    """What a player's clone rests on."""

    visit: VisitFolder
    fit: Profile
    #: The runs that the fit has not seen and that were played as its own were, oldest first.
    later: Sequence[Path]
    #: How many others were played with another device, tilt scale, centre or posture.
    unlike: int

    @property
    def last_visit(self) -> VisitFolder:
        return VisitFolder(self.later[-1].parents[1]) if self.later else self.visit


def latest_fit(player: PlayerFolder, device: Device | None = None) -> tuple[VisitFolder, Profile] | None:
    """The latest one whose runs all still count."""
    for visit, record in player.latest_first():
        with suppress(InputError):  # The player's page names a damaged file.
            if device in (None, record.conditions.device) and (fit := visit.fit):
                return visit, fit
    return None


def evidence_of(player: PlayerFolder, device: Device | None = None) -> Evidence | None:
    if not (found := latest_fit(player, device)):
        return None
    fitted, fit = found
    set_up, seen = fitted.record, {note.sha256 for note in fit.fit.traces} if fit.fit else set()
    later, unlike = [], 0
    for visit, record in reversed([each for each in player.latest_first() if each[0].path.name >= fitted.path.name]):
        for file in visit.evidence():
            run = glance(file)
            if run.problem or run.sha256 in seen:
                continue
            if Conditions.from_meta(run.meta).plays_like(set_up.conditions) and record.seated == set_up.seated:
                later.append(file)
            else:
                unlike += 1
    return Evidence(fitted, fit, later, unlike)


def up_to_date(evidence: Evidence, seed: int) -> Profile:
    """The fit after all later runs. The last two steps are kept in the player's folder, under a hash of their input."""
    folder, prefix = evidence.visit.path.parent, f".clone-{evidence.visit.record.conditions.device}-"
    lessons, files = _lessons(evidence.later), []
    state = hashlib.sha256(f"{version('bclone')} {seed} {evidence.fit.model_dump_json()}".encode())
    for lesson in lessons:
        state.update(repr([glance(run).sha256 for run in lesson]).encode())
        files.append(folder / f"{prefix}{state.hexdigest()[:24]}.json")
    learnt, profile = _last_kept(files) or (0, evidence.fit)
    for lesson, file in zip(lessons[learnt:], files[learnt:], strict=True):
        profile = _after(profile, lesson, seed)
        # Not `write_whole`, which would bring back a folder that has just been deleted.
        with suppress(OSError):
            file.write_text(profile.model_dump_json(), encoding="utf-8")
    forget_learnt(folder, f"{prefix}*", but=files[-2:])
    return profile


def forget_learnt(player: Path, pattern: str = ".clone-*", but: Sequence[Path] = ()) -> None:
    """Once runs have left a player's folder, nothing that was learnt from them may stay in it."""
    for file in set(player.glob(pattern)).difference(but):
        with suppress(OSError):
            patiently(file.unlink)


def _lessons(runs: Sequence[Path]) -> list[list[Path]]:
    """A short rest joins the lesson before it. Further runs change only the last lesson."""
    lessons: list[list[Path]] = []
    rest: list[Path] = []
    for run in runs:
        rest.append(run)
        if sum(glance(each).seconds or 0 for each in rest) >= _LESSON_SECONDS:
            lessons.append(rest)
            rest = []
    return [*lessons[:-1], lessons[-1] + rest] if lessons else [rest] if rest else []


def _last_kept(files: Sequence[Path]) -> tuple[int, Profile] | None:
    for count in range(len(files), 0, -1):
        with suppress(InputError):  # It is missing, or was written only in part.
            return count, load_profile(files[count - 1])
    return None


def _after(profile: Profile, runs: Sequence[Path], seed: int) -> Profile:
    """Without runs that would mislead it. The folder says whose they are, even under a code that has changed since."""
    try:
        recordings = open_recordings(list(map(read_run, runs)), Balance.name, skip_bad=True, warn=False)
        if recordings.doubtful:
            sound = [run for run in recordings.given if not open_recordings(run, Balance.name, warn=False).doubtful]
            recordings = replace(open_recordings(sound, Balance.name, warn=False), concerns=[])
        learnt = update(profile.model_copy(update={"player": None}), recordings, seed=seed)
    except InputError:
        return profile
    return learnt.model_copy(update={"player": profile.player})
