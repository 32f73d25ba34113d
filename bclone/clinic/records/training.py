"""A training session. Its state is its settings and its saved runs, so it survives a restart."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from bclone.board.coaching.coach import LEAST_WIN_RATE, MOST_WIN_RATE, Coaching, next_step
from bclone.board.coaching.ladder import HARDEST
from bclone.board.coaching.standing import USUAL_WIN_RATE
from bclone.board.prescription import LEAST_LEAN, Prescription
from bclone.board.sketch import runs_so_far
from bclone.clinic.measures.conditions import Conditions, Scale
from bclone.clinic.measures.delivery import Delivery, Lean, Made, leans_made
from bclone.clinic.measures.dose import Dose, Event, active_seconds, dose_of
from bclone.clinic.measures.fitting_the_body import mm_towards, tilt_towards, with_centre_moved, with_scale_for
from bclone.clinic.measures.predictions import predicted_meta
from bclone.clinic.measures.prescribed import Applied, Prescribed
from bclone.clinic.records.prescribing import newest_reaches
from bclone.clinic.records.visit_folder import VisitFolder, glance, read_run
from bclone.core.clones.clone import Clone
from bclone.traces.errors import InputError, check_version
from bclone.traces.records import read_record, write_record
from bclone.traces.trace import Trace

FORMAT = 1
_RUNS_BETWEEN_RESTS = 4

Direction = Literal["left", "right", "forward", "back"]
Difficulty = Annotated[int, Field(ge=0, le=HARDEST)]
Effort = Annotated[int, Field(ge=0, le=10)]
_Percent = Annotated[int, Field(ge=0, le=100)]
_Minutes = Annotated[float, Field(gt=0, le=60)]


class Plan(BaseModel):
    """What to train with. None leaves a choice to the session."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    train: Direction | None = None
    tilt_scale_mm: Scale | None = None
    #: Of the first level. The player is expected to win about 70% of their runs there.
    difficulty: Difficulty | None = None
    #: It takes the place of `train`.
    prescription: Prescribed | None = None
    #: How far the game's centre is moved, of the way from the place of rest to the board's middle.
    centre_percent: _Percent = 0


class Adoption(Plan):
    """What a visit's report suggested, as the therapist adopted it. What it did not measure is None."""

    #: Whether the sides were not measured, so that `train` is None without meaning "all in turn".
    keeps_direction: bool = False
    #: Its place among the player's adoptions, since an earlier report may be adopted again.
    order: int = 0
    #: The scale of the player's latest visit at the time. One that the therapist sets later replaces the adopted one.
    replaces_scale_mm: Scale | None = None
    #: The player's latest prescribed session at the time. A later one's prescription replaces the adopted one.
    follows_session: str | None = None

    @property
    def choices(self) -> dict[str, object]:
        """The fields of a plan that this one decides, also for a session that is under way."""
        decided = self.model_dump(include={"tilt_scale_mm", "difficulty"}, exclude_none=True)
        return decided if self.keeps_direction else decided | {"train": self.train}


class Aims(Plan):
    #: Of play, so rests and stalls do not count. A prescribed session ends sooner, once its leans are done.
    minutes: _Minutes = 10
    win_rate: Annotated[float, Field(ge=LEAST_WIN_RATE, le=MOST_WIN_RATE)] = USUAL_WIN_RATE
    #: A difficulty that the therapist holds the session at.
    held: Difficulty | None = None
    rest_every_minutes: _Minutes | None = None


class Session(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    aims: Aims
    #: How many of its runs had been played when the aims' difficulty was chosen.
    difficulty_set_after: int = 0
    #: The visit's scale when the aims' was chosen. One that the therapist sets later replaces the aims'.
    replaces_scale_mm: Scale | None = None
    #: How many of the visit's runs had been played when a rest was last offered.
    rested_after: int | None = None
    ended: bool = False


class TrainingRecord(BaseModel):
    """The content of `training.json`."""

    format: int = FORMAT
    adopted: Adoption | None = None
    session: Session | None = None
    #: Of all the visit's sessions, during runs and between them.
    events: list[Event] = []
    #: As the player rated it, by the session's id.
    efforts: dict[str, Effort] = {}
    #: Of each prescribed session, by its id, with the latest last.
    prescriptions: dict[str, Applied] = {}
    #: That of the latest session, from which the next one starts.
    centre_percent: _Percent | None = None


@lru_cache(maxsize=4096)
def _leans_made(file: Path, _sha256: str | None) -> Made | None:
    return leans_made(read_run(file))


def _counts(file: Path) -> bool:
    """A run that was broken off is kept as left out, but the leans that were prescribed in it were still made."""
    meta = glance(file).meta
    broken_off = "prescribed" in meta and meta.get("outcome") == "stopped"
    return "session" in meta and (file.parent.name != "left-out" or broken_off)


@dataclass
class Training:
    """One visit's training, as it is on disk now."""

    visit: VisitFolder

    @cached_property
    def record(self) -> TrainingRecord:
        if not (file := self.visit.path / "training.json").exists():
            return TrainingRecord()
        record = read_record(TrainingRecord, file)
        check_version("training format", record.format, FORMAT, file)
        return record

    @cached_property
    def files(self) -> Sequence[Path]:
        """The runs of all the visit's sessions. One that is left out does not steer the next level."""
        return list(filter(_counts, self.visit.files()))

    @cached_property
    def runs(self) -> Sequence[Trace]:
        return list(map(read_run, self.files))

    @property
    def dose(self) -> Dose | None:
        """None if there was no training."""
        events, efforts = self.record.events, list(self.record.efforts.values())
        return dose_of(self.runs, events, efforts, self.deliveries) if self.runs or events or efforts else None

    @property
    def deliveries(self) -> list[Delivery]:
        """Of the prescribed sessions in which something was played."""
        going_on = self.session.id if self.under_way and self.visit.record.conditions.is_today else None
        found = [replace(self._delivery(each), under_way=each == going_on) for each in self.record.prescriptions]
        return [each for each in found if each.runs]

    def save(self, **changes: object) -> None:
        self.record = self.record.model_copy(update=changes)
        write_record(self.record, self.visit.path / "training.json")

    def change(self, **changes: object) -> None:
        self.save(session=self.session.model_copy(update=changes))

    def start(self, aims: Aims, applied: Applied | None = None) -> None:
        """`applied` is the aims' prescription, with the player's reach."""
        if self.under_way:
            raise InputError("a session of this visit is already under way. Go on with it, or end it first.")
        self.record = self.started(aims, applied)
        self._save_if_playable()

    def started(self, aims: Aims, applied: Applied | None) -> TrainingRecord:
        """The record as a new session would leave it."""
        session = Session(aims=aims, replaces_scale_mm=self._visits_scale)
        prescriptions = self.record.prescriptions | ({session.id: applied} if applied else {})
        changes = {"session": session, "prescriptions": prescriptions, "centre_percent": aims.centre_percent}
        return self.record.model_copy(update=changes)

    def change_aims(self, changes: Mapping[str, object]) -> None:
        """Change some aims and keep the others. A new difficulty is that of the next level."""
        aims = Aims.model_validate(self.aims.model_dump() | dict(changes))
        if aims.prescription != self.aims.prescription:
            raise InputError("a session keeps its prescription, so that its counts hold. End it, and start another.")
        set_after = len(self.session_runs) if "difficulty" in changes else self.session.difficulty_set_after
        changed = {"aims": aims, "difficulty_set_after": set_after, "replaces_scale_mm": self._visits_scale}
        session = self.session.model_copy(update=changed)
        self.record = self.record.model_copy(update={"session": session, "centre_percent": aims.centre_percent})
        self._save_if_playable()

    def _save_if_playable(self) -> None:
        for direction, mm in self.applied.leans_mm.items() if self.applied else ():
            if tilt_towards(self.conditions, direction, mm) < LEAST_LEAN:
                raise InputError(f"the {direction} lean is too short beside the others. Give it a session of its own.")
        self.save()

    def note(self, event: Event) -> None:
        if event == "rest":
            self.change(rested_after=len(self.runs))
        self.save(events=[*self.record.events, event])

    def note_effort(self, effort: int | None) -> None:
        efforts = self.record.efforts | {self.session.id: effort}
        self.save(efforts={session: each for session, each in efforts.items() if each is not None})

    @property
    def session(self) -> Session:
        if self.record.session is None:
            raise InputError("no training session has been started in this visit.")
        return self.record.session

    @property
    def aims(self) -> Aims:
        """The session's, without a tilt scale that the visit's has replaced since."""
        replaced = self.session.replaces_scale_mm not in (None, self._visits_scale)
        return self.session.aims.model_copy(update={"tilt_scale_mm": None}) if replaced else self.session.aims

    @property
    def applied(self) -> Applied | None:
        return self.record.prescriptions.get(self.session.id)

    @property
    def delivery(self) -> Delivery | None:
        """None unless the session is prescribed."""
        return self._delivery(self.session.id) if self.applied else None

    @property
    def conditions(self) -> Conditions:
        """The visit's, with the session's tilt scale and centre."""
        record, aims = self.visit.record.ready_to_play(), self.aims
        if record.conditions.device != "board":
            return record.conditions
        leans = self.applied.leans_mm if self.applied else {}
        at_rest = record.conditions.but(tilt_scale_mm=aims.tilt_scale_mm or record.conditions.tilt_scale_mm)
        return with_scale_for(with_centre_moved(at_rest, aims.centre_percent, self._reach_mm, leans), leans)

    @property
    def session_runs(self) -> list[Trace]:
        return [run for run in self.runs if run.meta["session"] == self.session.id]

    @property
    def seconds_left(self) -> float:
        if self.session.ended or ((delivery := self.delivery) and delivery.complete):
            return 0.0
        return max(60 * self.session.aims.minutes - active_seconds(self.session_runs), 0.0)

    @property
    def under_way(self) -> bool:
        return self.record.session is not None and self.seconds_left > 0

    def next_step(self, clone: Clone | None) -> Coaching:
        session, aims, prescription = self.session, self.aims, self.next_prescription()
        starting = aims.held is None and len(self.session_runs) == session.difficulty_set_after
        held, train = aims.difficulty if starting else aims.held, None if prescription else aims.train
        step = next_step(
            clone, runs_so_far(self.runs, warn=False), aims.win_rate, train, held, prescription=prescription
        )
        just_rested = session.rested_after is not None and len(self.runs) < session.rested_after + _RUNS_BETWEEN_RESTS
        if step.eased and step.movement:
            # The coach speaks of a share of the tilt, which with a moved centre is not that of the lean.
            direction, lean, hold = step.movement
            asked = f"{mm_towards(self.conditions, direction, lean):.0f} mm, held {hold:g} s"
            step = replace(step, eased=f"An earlier ramp was too hard, so the next level is eased to {asked}.")
        prescribed = "A prescribed rest is due." if self._leans_until_rest() == 0 else None
        return replace(step, rest=prescribed or self._scheduled_rest() or (None if just_rested else step.rest))

    def next_prescription(self) -> Prescription | None:
        """What the next level may ask for, in tilt."""
        if (delivery := self.delivery) is None:
            return None
        applied, conditions = delivery.applied, self.conditions
        direction, ramps = delivery.next_turn(self._leans_until_rest() or applied.prescribed.rest_every)
        lean, reach = (
            tilt_towards(conditions, direction, mm)
            for mm in (applied.leans_mm[direction], applied.reaches[direction].mm)
        )
        return Prescription(direction, lean, applied.prescribed.hold_seconds, ramps, reach)

    @property
    def rest_seconds(self) -> int | None:
        """The length of the prescribed rest that is due, if it has one."""
        return self.applied.prescribed.rest_seconds if self.applied and self._leans_until_rest() == 0 else None

    def notes_for(self, step: Coaching) -> dict[str, str]:
        """What a run on the next level notes, besides the conditions."""
        notes = {"session": self.session.id, **predicted_meta(step.win_rate)}
        if (prescription := self.next_prescription()) and step.movement:
            for key, movement in (("prescribed", prescription.movement), ("asked", step.movement)):
                notes[key] = Lean(movement, mm_towards(self.conditions, movement.direction, movement.lean)).note
        return notes

    def _delivery(self, session: str) -> Delivery:
        applied, effort = self.record.prescriptions[session], self.record.efforts.get(session)
        return Delivery(applied, self._made(self.files, session), effort)

    @staticmethod
    def _made(files: Sequence[Path], session: str) -> list[Made]:
        own = [file for file in files if glance(file).meta["session"] == session]
        return [made for file in own if (made := _leans_made(file, glance(file).sha256))]

    def _leans_until_rest(self) -> int | None:
        if not (self.applied and (every := self.applied.prescribed.rest_every)):
            return None
        since = self._made(self.files[self.session.rested_after or 0 :], self.session.id)
        return max(every - sum(run.full + run.eased for run in since), 0)

    def _scheduled_rest(self) -> str | None:
        every = self.session.aims.rest_every_minutes
        since = [run for run in self.runs[self.session.rested_after or 0 :] if run.meta["session"] == self.session.id]
        return "A scheduled rest is due." if every and active_seconds(since) >= 60 * every else None

    @cached_property
    def _reach_mm(self) -> dict[str, float]:
        return {direction: reach.mm for direction, reach in newest_reaches(self.visit).items()}

    @property
    def _visits_scale(self) -> Scale | None:
        return self.visit.record.conditions.tilt_scale_mm
