"""A training session. Its state is its settings and its saved runs, so it survives a restart."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from bclone.board.coaching.belief import USUAL_WIN_RATE, Belief
from bclone.board.coaching.coach import LEAST_WIN_RATE, MOST_WIN_RATE, Coaching, next_step
from bclone.board.coaching.ladder import HARDEST
from bclone.clinic.measures.conditions import LEAST_SCALE_MM, MOST_SCALE_MM
from bclone.clinic.measures.dose import Dose, Event, active_seconds, dose_of
from bclone.clinic.records.visit_folder import VisitFolder, glance
from bclone.traces.errors import InputError, check_version
from bclone.traces.records import read_record, write_record
from bclone.traces.trace import Trace

FORMAT = 1
_RUNS_BETWEEN_RESTS = 4

Direction = Literal["left", "right", "forward", "back"]
Difficulty = Annotated[int, Field(ge=0, le=HARDEST)]
Effort = Annotated[int, Field(ge=0, le=10)]
_Minutes = Annotated[float, Field(gt=0, le=60)]
_Scale = Annotated[float, Field(ge=LEAST_SCALE_MM, le=MOST_SCALE_MM)]
_Scales = tuple[_Scale, _Scale]


class Plan(BaseModel):
    """What to train with. None leaves a choice to the session."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    train: Direction | None = None
    tilt_scale_mm: _Scales | None = None
    #: Of the first level. The player is expected to win about 70% of their runs there.
    difficulty: Difficulty | None = None


class Adoption(Plan):
    """What a visit's report suggested, as the therapist adopted it. What it did not measure is None."""

    #: Whether the sides were not measured, so that `train` is None without meaning "all in turn".
    keeps_direction: bool = False
    #: Its place among the player's adoptions, since an earlier report may be adopted again.
    order: int = 0
    #: The scale of the player's latest visit at the time. One that the therapist sets later replaces the adopted one.
    replaces_scale_mm: _Scales | None = None

    @property
    def choices(self) -> dict[str, object]:
        """The fields of a plan that this one decides."""
        decided = self.model_dump(include={"tilt_scale_mm", "difficulty"}, exclude_none=True)
        return decided if self.keeps_direction else decided | {"train": self.train}


class Aims(Plan):
    #: Of play, so rests and stalls do not count.
    minutes: _Minutes = 10
    win_rate: Annotated[float, Field(ge=LEAST_WIN_RATE, le=MOST_WIN_RATE)] = USUAL_WIN_RATE
    #: A difficulty that the therapist holds the session at.
    held: Difficulty | None = None
    rest_every_minutes: _Minutes | None = None


class Session(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    aims: Aims
    #: What the clone suggests, if the aims name no difficulty.
    expected: float | None = None
    #: How many of its runs had been played when the aims' difficulty was chosen.
    difficulty_set_after: int = 0
    #: The visit's scale when the aims' was chosen. One that the therapist sets later replaces the aims'.
    replaces_scale_mm: _Scales | None = None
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
    def runs(self) -> Sequence[Trace]:
        """Of all the visit's sessions. One that is left out does not steer the next level."""
        files = self.visit.files("runs", "practice")
        return [self.visit.run(file.stem) for file in files if "session" in glance(file).meta]

    @property
    def dose(self) -> Dose | None:
        """None if there was no training."""
        events, efforts = self.record.events, list(self.record.efforts.values())
        return dose_of(self.runs, events, efforts) if self.runs or events or efforts else None

    def save(self, **changes: object) -> None:
        self.record = self.record.model_copy(update=changes)
        write_record(self.record, self.visit.path / "training.json")

    def change(self, **changes: object) -> None:
        self.save(session=self.session.model_copy(update=changes))

    def start(self, aims: Aims, expected: float | None) -> None:
        if self.under_way:
            raise InputError("a session of this visit is already under way. Go on with it, or end it first.")
        self.save(session=Session(aims=aims, expected=expected, replaces_scale_mm=self._visits_scale))

    def change_aims(self, changes: Mapping[str, object]) -> None:
        """Change some aims and keep the others. A new difficulty is that of the next level."""
        aims = Aims.model_validate(self.aims.model_dump() | dict(changes))
        set_after = len(self.session_runs) if "difficulty" in changes else self.session.difficulty_set_after
        self.change(aims=aims, difficulty_set_after=set_after, replaces_scale_mm=self._visits_scale)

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
    def session_runs(self) -> list[Trace]:
        return [run for run in self.runs if run.meta["session"] == self.session.id]

    @property
    def seconds_left(self) -> float:
        if self.session.ended:
            return 0.0
        return max(60 * self.session.aims.minutes - active_seconds(self.session_runs), 0.0)

    @property
    def under_way(self) -> bool:
        return self.record.session is not None and self.seconds_left > 0

    def next_step(self) -> Coaching:
        session, aims = self.session, self.aims
        expected = session.expected if aims.difficulty is None else aims.difficulty
        starting = aims.held is None and len(self.session_runs) == session.difficulty_set_after
        held = aims.difficulty if starting else aims.held
        step = next_step(Belief.before_play(expected), self.runs, aims.win_rate, aims.train, held)
        just_rested = session.rested_after is not None and len(self.runs) < session.rested_after + _RUNS_BETWEEN_RESTS
        return replace(step, rest=self._scheduled_rest() or (None if just_rested else step.rest))

    def _scheduled_rest(self) -> str | None:
        every = self.session.aims.rest_every_minutes
        since = [run for run in self.runs[self.session.rested_after or 0 :] if run.meta["session"] == self.session.id]
        return "A scheduled rest is due." if every and active_seconds(since) >= 60 * every else None

    @property
    def _visits_scale(self) -> tuple[float, float] | None:
        return self.visit.record.conditions.tilt_scale_mm
