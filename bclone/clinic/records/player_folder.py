"""A player on disk: a code, and visits."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, field_validator

from bclone.clinic.measures.conditions import AffectedSide, Conditions
from bclone.clinic.measures.predictions import Comparison, Queued, compare_with_predictions
from bclone.clinic.measures.tallies import Tally, kind_of, tally
from bclone.clinic.records.damage import damage_in
from bclone.clinic.records.designs import Designed
from bclone.clinic.records.imported import Imports
from bclone.clinic.records.names import MissingError, names_like, stamp
from bclone.clinic.records.shelf import Drawer
from bclone.clinic.records.training import Training
from bclone.clinic.records.visit import Notes, Visit, VisitRecord
from bclone.clinic.records.visit_folder import VisitFolder, glance, visits_in
from bclone.core.clones.profile import Profile
from bclone.traces.errors import InputError
from bclone.traces.records import read_record, write_record
from bclone.traces.trace import SIMULATED

LONGEST_CODE, _LONGEST_QUEUE = 40, 12


class PlayerRecord(BaseModel):
    """The content of `player.json`."""

    model_config = ConfigDict(frozen=True)

    code: str
    affected_side: AffectedSide = "not noted"
    notes: Notes = ""
    simulated: bool = False
    #: Of the words that the player sees.
    language: str = "en"
    queue: list[Queued] = []

    @field_validator("code")
    @classmethod
    def _one_short_line(cls, code: str) -> str:
        code = unicodedata.normalize("NFC", " ".join(code.split()))
        if not 0 < len(code) <= LONGEST_CODE or not code.isprintable():
            raise ValueError(f"a code is one line of 1 to {LONGEST_CODE} visible characters")
        if code.casefold() == SIMULATED:
            raise ValueError(f"'{SIMULATED}' marks the runs of an agent. Choose another code")
        return code

    @property
    def label(self) -> str:
        """What the player's traces say."""
        return SIMULATED if self.simulated else self.code


class History(NamedTuple):
    #: By the name of their folder, oldest first.
    visits: dict[str, Visit]
    #: One damaged file must not hide the other visits.
    problems: list[str]


@dataclass(frozen=True)
class PlayerFolder:
    path: Path

    @property
    def brought_clone(self) -> Path:
        """The profile that came with a player who was fitted outside the studio. Others have no such file."""
        return self.path / "brought-clone.json"

    @property
    def record(self) -> PlayerRecord:
        """The side that was last typed in a visit holds. It stays in that visit, so that it leaves with it."""
        stored = read_record(PlayerRecord, self.path / "player.json")
        typed = (record.conditions.affected_side for _, record in self.latest_first() if record.side_typed)
        return stored.model_copy(update={"affected_side": next(typed, stored.affected_side)})

    @property
    def code(self) -> str | None:
        """None if the player's details cannot be read."""
        try:
            return read_record(PlayerRecord, self.path / "player.json").code
        except InputError:
            return None

    @property
    def designs(self) -> Drawer[Designed]:
        """The levels that were designed for this player, by their identity."""
        return Drawer(self.path / "designs", "design", Designed)

    def save(self, record: PlayerRecord) -> None:
        write_record(record, self.path / "player.json")

    def update(self, **changes: object) -> None:
        stored = read_record(PlayerRecord, self.path / "player.json")
        if (changed := stored.model_copy(update=changes)) != stored:
            self.save(changed)

    def correct_side(self, side: AffectedSide, every_visit: bool) -> None:
        """Sets the player's side. The runs' files stay as they were played, so no clone goes out of date."""
        self.update(affected_side=side)
        for visit, record in self.latest_first():
            corrected = record.with_conditions(affected_side=side) if every_visit else record
            if (corrected := corrected.model_copy(update={"side_typed": False})) != record:
                visit.save(corrected)

    def retype_side(self, visit: VisitFolder, side: AffectedSide) -> None:
        """In the latest visit it is the player's side too, unless it just puts back what they had."""
        if side == visit.record.conditions.affected_side:
            return
        self.hand_on_side(visit)
        visit.save(visit.record.with_conditions(affected_side=side).model_copy(update={"side_typed": False}))
        if visit == self.visits()[-1] and side != self.record.affected_side:
            visit.save(visit.record.model_copy(update={"side_typed": True}))

    def hand_on_side(self, visit: VisitFolder) -> None:
        """A side that later visits took over stays the player's, whatever becomes of the visit that it was typed in."""
        later = [pair for pair in self.latest_first() if pair[0].path.name > visit.path.name]
        if later and visit.record.side_typed:
            heir, record = later[-1]
            if record.conditions.affected_side == visit.record.conditions.affected_side:
                heir.save(record.model_copy(update={"side_typed": True}))

    def record_files(self) -> list[Path]:
        return [self.path / "player.json", *(visit.path / "visit.json" for visit in self.visits())]

    def latest_first(self) -> Iterator[tuple[VisitFolder, VisitRecord]]:
        for visit in reversed(self.visits()):
            with suppress(InputError):  # The history names it.
                yield visit, visit.record

    def visits(self) -> list[VisitFolder]:
        return visits_in(self.path)

    def visit(self, name: str) -> VisitFolder:
        for visit in self.visits():
            if visit.path.name == name:
                return visit
        raise MissingError("visit")

    def history(self) -> History:
        history = History({}, [])
        for folder in self.visits():
            name, failure = folder.path.name, None
            try:
                history.visits[name] = folder.measured()
                history.visits[name] = folder.load()
                _ = Training(folder).record
            except InputError as error:
                failure = f"A file of the visit of {name[:10]} cannot be read: {error.problem}"
            # Reading every run of every player would be slow, and a current clone vouches for those that count.
            vouched = name in history.visits and history.visits[name].clone
            doubtful = [] if vouched else folder.files("runs")
            suspects = [file for file in folder.files() if file in doubtful or not file.stat().st_size]
            lost_import = not failure and len(history.visits[name].imported) < len(Imports(folder.path).files())
            if failure or lost_import or any(glance(file).problem for file in suspects):
                history.problems.extend([each.text for each in damage_in(folder, suspects)] or [str(failure)])
        return history

    def opened(self, visit: VisitFolder) -> Visit:
        """Without its clone, if that is damaged."""
        return self.history().visits.get(visit.path.name) or visit.measured()

    def clone_of(self, visit: VisitFolder) -> Profile | None:
        """None also if a file of it is damaged."""
        return getattr(self.history().visits.get(visit.path.name), "clone", None)

    def queued(self, visit: VisitFolder | None = None) -> list[Queued]:
        """What waits for the next visit, or is for this one: no run of another visit has counted on it yet."""
        if not (queue := self.record.queue):
            return []
        played = {
            glance(file).meta.get("queued") for each in self.visits() if each != visit for file in each.files("runs")
        }
        return [entry for entry in queue if entry.id not in played]

    def enqueue(self, entry: Queued) -> None:
        """What earlier days have played is dropped; their runs keep the prediction."""
        waiting = self.queued(next(reversed(self.visits()), None))
        if any(each.toml == entry.toml for each in self.queued()):
            raise InputError("this level is already queued for that player.")
        if len(waiting) >= _LONGEST_QUEUE:
            raise InputError(f"{_LONGEST_QUEUE} levels are queued already. Remove one on the player's page.")
        self.update(queue=[*waiting, entry])

    def comparisons(self) -> list[Comparison]:
        runs = (glance(file) for visit in self.visits() for file in visit.files("runs"))
        return compare_with_predictions((run.meta, run.seconds or 0.0) for run in runs)

    def tallies(self) -> tuple[Tally | None, list[tuple[VisitRecord, str, Tally]]]:
        """Predicted and actual wins: in all, and for each visit's training and probes with the latest first."""
        rows, every_run = [], []
        for visit, record in self.latest_first():
            runs = [glance(file).meta for file in visit.evidence()]
            for kind in ("training", "probe"):
                own = [meta for meta in runs if kind_of(meta) == kind]
                every_run += own
                if found := tally(own):
                    rows.append((record, kind, found))
        return tally(every_run), rows

    def start_visit(self, record: VisitRecord, name: str | None = None) -> VisitFolder:
        """On a board, the tilt scale carries over from the last visit that measured the player."""
        if record.conditions.device == "board" and not record.conditions.tilt_scale_mm:
            record = record.with_scale_from(each for _, each in self.latest_first())
        folder = VisitFolder(self.place_for(name or self.next_visit_name(record.conditions)))
        folder.save(record)
        return folder

    def next_visit_name(self, conditions: Conditions) -> str:
        """A name that sorts after the other visits, whatever the clock says. Only files may be of an earlier day."""
        names = [visit.path.name for visit in self.visits()]
        if conditions.device == "files" and conditions.date:
            names = [name for name in names if name.startswith(conditions.date.isoformat())]
        return stamp(names, conditions.date)

    def check_open(self, visit: VisitFolder) -> None:
        """Before something new is recorded in it."""
        if self.record.simulated:
            raise InputError("the example is simulated, so nothing real is added to it.")
        if visit.record.conditions.device == "files":
            raise InputError("this visit only holds imported files. Start a new one to play.")
        if not visit.record.conditions.is_today:
            raise InputError("this visit is from an earlier day. Start a new one for today.")

    def place_for(self, name: str) -> Path:
        return next(self.path / each for each in names_like(name) if not (self.path / each).exists())
