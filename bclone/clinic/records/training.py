"""A training session. Its state is its settings and its saved runs, so it survives a restart."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from bclone.board.coaching.belief import USUAL_WIN_RATE, Belief
from bclone.board.coaching.coach import LEAST_WIN_RATE, MOST_WIN_RATE, Coaching, next_step
from bclone.board.coaching.ladder import HARDEST
from bclone.clinic.measures.conditions import LEAST_SCALE_MM, MOST_SCALE_MM
from bclone.clinic.records.visit_folder import VisitFolder, glance
from bclone.traces.errors import InputError, check_version
from bclone.traces.records import read_record, write_record
from bclone.traces.trace import Trace

FORMAT = 1
_RUNS_BETWEEN_RESTS = 4

Direction = Literal["left", "right", "forward", "back"]
Difficulty = Annotated[int, Field(ge=0, le=HARDEST)]
_Scale = Annotated[float, Field(ge=LEAST_SCALE_MM, le=MOST_SCALE_MM)]


class Plan(BaseModel):
    """What to train with. None leaves a choice to the session."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    train: Direction | None = None
    tilt_scale_mm: tuple[_Scale, _Scale] | None = None
    #: Of the first level. The player is expected to win about 70% of their runs there.
    difficulty: Difficulty | None = None


class Aims(Plan):
    #: Of play, so rests do not count.
    minutes: Annotated[float, Field(gt=0, le=60)] = 10
    win_rate: Annotated[float, Field(ge=LEAST_WIN_RATE, le=MOST_WIN_RATE)] = USUAL_WIN_RATE
    #: A difficulty that the therapist holds the session at.
    held: Difficulty | None = None


class Session(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    aims: Aims
    #: What the clone suggests, if the aims name no difficulty.
    expected: float | None = None
    #: How many runs had been played when a rest was last offered.
    rested_after: int | None = None
    ended: bool = False


class TrainingRecord(BaseModel):
    """The content of `training.json`."""

    format: int = FORMAT
    adopted: Plan | None = None
    session: Session | None = None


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

    def save(self, **changes: object) -> None:
        self.record = self.record.model_copy(update=changes)
        write_record(self.record, self.visit.path / "training.json")

    def change(self, **changes: object) -> None:
        self.save(session=self.session.model_copy(update=changes))

    @property
    def session(self) -> Session:
        if self.record.session is None:
            raise InputError("no training session has been started in this visit.")
        return self.record.session

    @property
    def session_runs(self) -> list[Trace]:
        return [run for run in self.runs if run.meta["session"] == self.session.id]

    @property
    def seconds_left(self) -> float:
        played = sum(run.seconds for run in self.session_runs)
        return 0.0 if self.session.ended else max(60 * self.session.aims.minutes - played, 0.0)

    def next_step(self) -> Coaching:
        aims, rested = self.session.aims, self.session.rested_after
        expected = self.session.expected if aims.difficulty is None else aims.difficulty
        held = aims.difficulty if aims.held is None and not self.session_runs else aims.held
        step = next_step(Belief.before_play(expected), self.runs, aims.win_rate, aims.train, held)
        return (
            replace(step, rest=None) if rested is not None and len(self.runs) < rested + _RUNS_BETWEEN_RESTS else step
        )
