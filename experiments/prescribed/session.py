"""Does a cautious simulated patient do a prescribed dose, and get an easier lean when their reach drops?"""

import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from bclone.clinic.example.session import play_next_level
from bclone.clinic.example.simulated_patient import Patient
from bclone.clinic.measures.delivery import leans_made
from bclone.clinic.measures.prescribed import Prescribed
from bclone.clinic.records.player_folder import PlayerRecord
from bclone.clinic.records.prescribing import applied_in
from bclone.clinic.records.training import Aims, Training
from bclone.clinic.records.visit import VisitRecord
from bclone.clinic.records.visit_folder import VisitFolder
from bclone.clinic.records.workspace import Workspace
from bclone.core.seeds import stream
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.patients import assess
from bclone.games.balance.repetitions import Movement, RepetitionCounter
from bclone.physics.balance.board import DT
from bclone.physics.balance.recordings import BALL, TILT, level_of
from bclone.studio.ramp_watch import RampWatch
from bclone.traces.posturography.board_log import COP
from bclone.traces.trace import Trace

#: As the reach test finds them. In play they lean no further than `_CAUTIOUS_MM` to any side.
_PATIENT = Patient(
    style={"speed": 0.45, "corner_slowing": 0.5, "hesitation": 2.0, "body_lag": 0.25},
    reach_mm={"left": 45.0, "right": 90.0, "forward": 60.0, "back": 50.0},
    sway_mm=4.0,
    tremor_mm=1.0,
    stance_mm=(14.0, -6.0),
    bias_mm=(0.0, 0.0),
)
_CAUTIOUS_MM, _DROP = 44.0, 0.75
_PRESCRIBED = Prescribed(directions=("left",), reach_percent=80, hold_seconds=3, repetitions=20, rest_every=5)
_SWAYS_MM, _SEEDS = (2.0, 4.0, 6.0), 4
_ENOUGH, _SOON = 18, 3


def run(setup: Setup) -> Result:
    cases = [(4.0, 0)] if setup.quick else [(sway, number) for sway in _SWAYS_MM for number in range(_SEEDS)]
    rows = [one_patient(setup.seed, sway, number, setup.quick) for sway, number in setup.each(cases, "training")]
    summary = {}
    for sway in dict.fromkeys(row["sway_mm"] for row in rows):
        own = [row for row in rows if row["sway_mm"] == sway]
        soon = sum(0 < (row["runs to a lean that is made"] or 0) <= _SOON for row in own)
        summary[f"sway of {sway:g} mm (simulated)"] = (
            f"{sum(row['full leans'] >= _ENOUGH for row in own)} of {len(own)} made {_ENOUGH} or more leans as "
            f"prescribed (fewest {min(row['full leans'] for row in own)}), in a median of "
            f"{median(row['minutes'] for row in own):.1f} min. As long in free play to the left gave at most "
            f"{max(row['full leans in free play'] for row in own)}. After a drop in reach, {soon} of {len(own)} "
            f"made the asked lean within {_SOON} runs."
        )
    return Result(rows, summary)


def one_patient(seed: int, sway_mm: float, number: int, quick: bool = False) -> dict[str, Any]:
    """Three sessions after the same assessment: as prescribed, free, and as prescribed with a drop halfway."""
    rng = stream(seed, f"prescribed {sway_mm}", number)
    tested = replace(_PATIENT, sway_mm=sway_mm)
    record, cautious = assess(tested, 0.0, rng), replace(tested, reach_mm=dict.fromkeys(tested.reach_mm, _CAUTIOUS_MM))
    with tempfile.TemporaryDirectory() as folder:
        visit = _started(Path(folder, "prescribed"), record, Aims(prescription=_PRESCRIBED))
        runs, training = _play(cautious, visit, rng), Training(visit)
        assert training.dose
        assert training.delivery
        mm, minutes = training.delivery.applied.leans_mm["left"], training.dose.minutes
        free = _started(Path(folder, "free"), record, Aims(train="left", minutes=0.5 if quick else minutes))
        return {
            "sway_mm": sway_mm,
            "simulated patient": number,
            "prescribed_mm": mm,
            "runs": len(runs),
            "minutes": round(minutes, 2),
            "leans counted": training.delivery.done,
            "counted as prescribed": training.delivery.full,
            "full leans": _leans_on_the_board(runs, record, mm),
            "full leans in free play": _leans_on_the_board(_play(cautious, free, rng), record, mm),
            **_after_a_drop(cautious, _started(Path(folder, "drop"), record, Aims(prescription=_PRESCRIBED)), rng),
        }


def _started(folder: Path, record: VisitRecord, aims: Aims) -> VisitFolder:
    visit = Workspace(folder).add_player(PlayerRecord(code="N-1", simulated=True)).start_visit(record)
    Training(visit).start(aims, applied_in(visit, aims.prescription))
    return visit


def _play(patient: Patient, visit: VisitFolder, rng: np.random.Generator, until: int | None = None) -> list[Trace]:
    """To the session's end, or until so many leans are done."""
    runs = []
    while (training := Training(visit)).under_way and not (
        until and training.delivery and training.delivery.done >= until
    ):
        runs.append(_as_the_game_ends_it(play_next_level(patient, visit, rng)))
        visit.add_run(runs[-1], "practice")
    return runs


def _as_the_game_ends_it(run: Trace) -> Trace:
    """The studio does not let a player strain at one ramp until the time is up."""
    watch = RampWatch(level_of(run))
    positions, tilts = ((run.stack(names) @ [1, 1j]).tolist() for names in (BALL, TILT))
    for rows, (position, tilt) in enumerate(zip(positions[1:], tilts, strict=False), 2):
        watch.see(position, tilt)
        if watch.stuck_at:
            columns = {name: values[:rows] for name, values in run.columns.items()}
            return Trace(
                run.t[:rows], columns, meta={**run.meta, "outcome": "timeout", "stuck_at_ramp": watch.stuck_at}
            )
    return run


def _after_a_drop(patient: Patient, visit: VisitFolder, rng: np.random.Generator) -> dict[str, Any]:
    _play(patient, visit, rng, until=_PRESCRIBED.repetitions // 2)
    weaker = patient.gaining("left", _DROP)
    later = [made for run in _play(weaker, visit, rng) if (made := leans_made(run))]
    within_reach = [made.asked.mm < weaker.reach_mm["left"] and made.full + made.eased > 0 for made in later]
    delivery = Training(visit).delivery
    return {
        "runs to a lean that is made": within_reach.index(True) + 1 if any(within_reach) else None,
        "asked after the drop, mm": " ".join(f"{made.asked.mm:.0f}" for made in later),
        "leans counted with the drop": delivery and delivery.done,
    }


def _leans_on_the_board(runs: list[Trace], record: VisitRecord, mm: float) -> int:
    """From the centre of pressure and the place of rest, so that no scale or tilt comes into it."""
    assert record.rest_mm
    count = 0
    for each in runs:
        counter = RepetitionCounter(Movement("left", mm, _PRESCRIBED.hold_seconds))
        for lean in ((each.stack(COP) - record.rest_mm) @ [1, 1j]).tolist()[:-1]:
            counter.see(lean, DT)
        count += counter.count
    return count
