"""The logs of a visit's assessment, from which its measures can be found again. A repeat keeps the earlier logs."""

from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import get_args

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.limits_of_stability import TARGETS, Direction, measure_target
from bclone.clinic.measures.stance import place_of_rest
from bclone.clinic.records.visit import StandCondition, VisitRecord
from bclone.games.balance.directions import SIDES
from bclone.traces.errors import InputError
from bclone.traces.files import patiently
from bclone.traces.posturography.sway import sway
from bclone.traces.storage import Saver, load
from bclone.traces.trace import Trace

# The reach test that came before the targets averaged this many tries.
_EARLIER_TRIES = 2


class BoardLogs:
    def __init__(self, visit: Path) -> None:
        self._folder = visit / "board"

    def files(self, stem: str = "*") -> list[Path]:
        return sorted(self._folder.glob(f"{stem}-[0-9]*.csv"))

    def add_stand(self, record: VisitRecord, condition: StandCondition, log: Trace) -> VisitRecord:
        """Keeps the log, and returns the record with its measures."""
        record = record.after_standing(log, condition)
        Saver(self._folder, _stand_stem(condition)).save(log)
        return record

    def add_lean(self, record: VisitRecord, direction: Direction, log: Trace) -> VisitRecord:
        """Keeps the log with the place of rest that it counts from, and returns the record with its measures."""
        record = record.after_leaning([(direction, log)])
        rest = Conditions(centre_mm=record.rest_mm).meta()
        Saver(self._folder, f"target-{direction}").save(log.with_meta({**log.meta, **rest}))
        return record

    def skip(self, record: VisitRecord, direction: Direction) -> VisitRecord:
        """Returns the record without a target. Its logs get a name under which they never count again."""
        for file in self.files(f"target-{direction}"):
            places = (self._folder / f"skipped-{direction}-{number:03d}.csv" for number in count(1))
            patiently(file.rename, next(place for place in places if not place.exists()))
        return record.with_target(direction, None)

    def measured_again(self, record: VisitRecord) -> VisitRecord:
        """Adds what the readable logs say to a record that has only the conditions of the visit's runs."""
        played_from = record.conditions.centre_mm
        with suppress(InputError):
            record = self._with_feedback(record)
        for condition in get_args(StandCondition):
            if log := self._latest(_stand_stem(condition)):
                record = record.after_standing(log, condition)
        for direction in TARGETS:
            if (log := self._latest(f"target-{direction}")) and (rest := Conditions.from_meta(log.meta).centre_mm):
                target = measure_target(log, float(log.meta["cue_seconds"]), direction, rest)
                record = (record if record.rest_mm else record.with_centre(rest, "rest")).with_target(direction, target)
        if played_from and len(self.files("stand") + self.files(_stand_stem("eyes open"))) <= 1:
            record = record.with_conditions(centre_mm=played_from)
        return record.scaled_to_reach() if record.reach_mm else record

    def _with_feedback(self, record: VisitRecord) -> VisitRecord:
        """The stand and the reach test of a visit from before the guided assessment."""
        if not (stands := self.files("stand")):
            return record
        stand = load(stands[-1])[0]
        rest, leans = place_of_rest(stand), {}
        # With several stands, nothing says from which of them the reach was measured.
        for side in SIDES if len(stands) == 1 else ():
            tries = [load(file)[0] for file in self.files(f"reach-{side}")[-_EARLIER_TRIES:]]
            if held := [mm for log in tries if (mm := measure_target(log, 0.0, side, rest).held_mm) is not None]:
                leans[side] = held
        return record.with_centre(rest, "stand").model_copy(update={"standing": sway(stand), "leans_mm": leans})

    def _latest(self, stem: str) -> Trace | None:
        with suppress(InputError, IndexError):
            return load(self.files(stem)[-1])[0]
        return None


def _stand_stem(condition: StandCondition) -> str:
    return f"quiet-{condition.replace(' ', '-')}"
