"""The simulated example patient: five weekly visits, a weak left side that recovers, and a prescribed session."""

import datetime
from pathlib import Path

from bclone.clinic.example.session import play_next_level
from bclone.clinic.example.simulated_patient import Patient
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.feet import Feet
from bclone.clinic.measures.limits_of_stability import TARGETS
from bclone.clinic.measures.prescribed import Prescribed
from bclone.clinic.records.board_logs import BoardLogs
from bclone.clinic.records.player_folder import PlayerFolder, PlayerRecord
from bclone.clinic.records.prescribing import applied_in
from bclone.clinic.records.training import Aims, Training
from bclone.clinic.records.visit import SUGGESTED_LEVELS, VisitRecord
from bclone.core.seeds import stream
from bclone.core.threads import OnProgress
from bclone.inference.fit import fit

EXAMPLE = PlayerRecord(
    code="Example",
    affected_side="left",
    notes="A computer model, not a person. Its left reach is made to grow by half over five visits.",
    simulated=True,
)

_VISITS = 5
_PATIENT = Patient(
    style={"speed": 0.45, "corner_slowing": 0.5, "hesitation": 2.0, "body_lag": 0.25},
    reach_mm={"left": 40.0, "right": 85.0, "forward": 62.0, "back": 50.0},
    sway_mm=4.0,
    tremor_mm=0.0,
    stance_mm=(14.0, -6.0),
    bias_mm=(3.0, 0.0),
)
_PRESCRIBED = Prescribed(directions=("left",), reach_percent=70, hold_seconds=2, repetitions=8, rest_every=4)


def make_example(folder: Path, on_progress: OnProgress) -> None:
    """Only the last visit is fitted, to keep the wait short. The others are there to try fitting on."""
    player = PlayerFolder(folder)
    player.save(EXAMPLE)
    for week in range(_VISITS):
        on_progress("Simulating five visits", 0.03 * week)
        rng, date = stream(0, "example", week), datetime.date.today() - datetime.timedelta(weeks=_VISITS - 1 - week)
        today = _PATIENT.gaining("left", 1 + 0.5 * week / (_VISITS - 1)).on_a_day(rng)
        conditions = Conditions(date=date, device="board", support="one hand", affected_side="left")
        visit = player.start_visit(VisitRecord(conditions=conditions, feet=Feet()), f"{date}-100000")
        logs = BoardLogs(visit.path)
        record = logs.add_stand(visit.record, "eyes open", today.stand(rng))
        for direction, log in today.lean(rng, TARGETS):
            record = logs.add_lean(record, direction, log)
        record = record.scaled_to_reach()
        visit.save(record)
        for minute, run in enumerate(today.play(SUGGESTED_LEVELS, record.conditions, rng), 3):
            visit.add_run(run, "runs", f"{date}-10{minute:02d}00")
    on_progress("Simulating a training session", 0.15)
    Training(visit).start(Aims(prescription=_PRESCRIBED), applied_in(visit, _PRESCRIBED))
    while Training(visit).under_way:
        visit.add_run(play_next_level(today, visit, rng), "practice", f"{date}-1010{len(visit.files()):02d}")
    visit.save_clone(fit(visit.files("runs"), on_progress=lambda _, done: on_progress("Fitting", 0.15 + 0.85 * done)))
