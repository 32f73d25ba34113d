"""Moving a run or a visit to the player whose it is. What was measured moves, but not the other's set-up."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.records.damage import ASIDE
from bclone.clinic.records.learning import forget_learnt
from bclone.clinic.records.names import stamp_like
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.run_notes import note_in, with_notes
from bclone.clinic.records.training import Training
from bclone.clinic.records.visit import VisitRecord
from bclone.clinic.records.visit_folder import VisitFolder, glance
from bclone.games.balance.tilt_scale import tilt_of
from bclone.physics.balance.recordings import TILT
from bclone.traces.errors import InputError
from bclone.traces.files import patiently, read_bytes, write_whole
from bclone.traces.posturography.board_log import COP
from bclone.traces.trace import Trace

_BOARD_SET_UP = ("tilt_scale_mm", "centre_mm", "centre_moved_mm")
_PREDICTION = ("queued", "predicted")
_TILT_TOLERANCE = 1e-3


def move_run(source: VisitFolder, run: str, taker: PlayerFolder) -> tuple[VisitFolder, str]:
    """Moves a run into the taker's visit of that day and device. Returns that visit, and the run's name in it."""
    _check_may_move(source, taker)
    file = source.file(run)
    trace, played = source.run(run), source.record.conditions
    same_day = [
        visit
        for visit, record in taker.latest_first()
        if (record.conditions.date, record.conditions.device) == (played.date, played.device)
    ]
    home = next((visit for visit in same_day if _was_played_with(trace, visit.record.conditions)), None)
    own_set_up = home is not None
    if home is None:
        conditions = Conditions(date=played.date, device=played.device, affected_side=taker.record.affected_side)
        name = stamp_like(source.path.name)
        home = same_day[0] if same_day else taker.start_visit(VisitRecord(conditions=conditions), name)
    notes = home.record.conditions.meta()
    set_up = {key: notes.get(key) if own_set_up else None for key in _BOARD_SET_UP}
    target = home.place_for(run, file.parent.name)
    target.parent.mkdir(exist_ok=True)
    patiently(file.rename, target)
    # After the move and not before it, so that a crash can neither lose a run nor double it.
    _relabel(target, home, taker, set_up | {"support": notes["support"]})
    forget_learnt(source.path.parent)
    return home, target.stem


def move_visit(source: VisitFolder, taker: PlayerFolder) -> VisitFolder:
    """Moves a whole visit. Its clone stays valid if all the runs that counted still do."""
    _check_may_move(source, taker)
    giver = PlayerFolder(source.path.parent)
    clone, hashes = source.fit, source.hashes()
    record = _without_set_up_of(giver, source).with_conditions(affected_side=taker.record.affected_side)
    giver.hand_on_side(source)
    _disown_scale(giver, source, record)
    _disown_aims(giver, source)
    moved = VisitFolder(patiently(source.path.rename, taker.place_for(source.path.name)))
    forget_learnt(giver.path)
    moved.save(record)
    _drop_plan(moved)
    scale = record.conditions.meta().get("tilt_scale_mm")
    for file in (*moved.files(), *moved.path.glob(f"{ASIDE}/*.csv")):
        own_set_up = record.conditions.centre_mm and note_in(read_bytes(file), "tilt_scale_mm") == scale
        _relabel(file, moved, taker, {} if own_set_up else dict.fromkeys(_BOARD_SET_UP))
    for file in moved.path.glob(f"{ASIDE}/*.json"):
        write_whole(file, read_bytes(file).replace(_quoted(giver.record.code), _quoted(taker.record.code)))
    if clone and clone.fit and len(hashes) == len(moved.hashes()):
        renewed = dict(zip(hashes, moved.hashes(), strict=True))
        notes = [note.model_copy(update={"sha256": renewed[note.sha256]}) for note in clone.fit.traces]
        changes = {
            "player": taker.record.code,
            "conditions": clone.conditions | {"affected_side": record.conditions.affected_side},
            "fit": clone.fit.model_copy(update={"traces": notes}),
        }
        moved.save_clone(clone.model_copy(update=changes))
    else:
        patiently((moved.path / "clone.json").unlink, missing_ok=True)  # It is out of date, and names the wrong player.
    return moved


def _without_set_up_of(giver: PlayerFolder, visit: VisitFolder) -> VisitRecord:
    """The visit's record without what it took over from the wrong player."""
    record = visit.record
    earlier = [each for folder, each in giver.latest_first() if folder.path.name < visit.path.name]
    as_before = record.scale_source == "chosen" and any(
        each.conditions.plays_like(record.conditions) for each in earlier
    )
    if record.borrowed_scale or record.scale_source == "earlier reach" or as_before:
        record = record.with_conditions(tilt_scale_mm=None)
        record = record.scaled_to_reach() if record.reach_mm else record
    if record.rest_mm and not record.assessed:
        record = record.with_conditions(centre_mm=None)
    return record.model_copy(update={"side_typed": False, "borrowed_scale": False, "feet": None})


def _disown_scale(giver: PlayerFolder, visit: VisitFolder, leaving: VisitRecord) -> None:
    """Takes the leaving visit's tilt scale out of the later ones. One that has runs only stops passing it on."""
    before = [record for folder, record in giver.latest_first() if folder.path.name < visit.path.name]
    for folder, record in giver.latest_first():
        carried = record.scale_source in ("earlier reach", "chosen") and record.conditions.plays_like(
            leaving.conditions
        )
        if folder.path.name <= visit.path.name or not (leaving.conditions.tilt_scale_mm and carried):
            continue
        if folder.files():
            folder.save(record.model_copy(update={"borrowed_scale": True}))
        else:
            own = record.with_conditions(tilt_scale_mm=None).with_scale_from(before)
            folder.save(own.scaled_to_reach() if own.reach_mm else own)


def _disown_aims(giver: PlayerFolder, visit: VisitFolder) -> None:
    """Takes what was adopted from the leaving visit out of the wrong player's later sessions."""
    for later in (Training(each) for each in giver.visits() if each.path.name > visit.path.name):
        with suppress(InputError):  # The player's page names a damaged file.
            adopted, session = Training(visit).record.adopted, later.record.session
            if adopted and session:
                taken = [key for key, value in adopted.choices.items() if getattr(session.aims, key) == value]
                later.change(aims=session.aims.model_copy(update=dict.fromkeys(taken)))
            _disown_prescriptions(later, visit.record)


def _disown_prescriptions(training: Training, leaving: VisitRecord) -> None:
    """Ends and drops those that rest on the leaving visit's reach, which is somebody else's."""
    own = {
        session: applied
        for session, applied in training.record.prescriptions.items()
        if all(reach != leaving.reach(direction) for direction, reach in applied.reaches.items())
    }
    if own != training.record.prescriptions:
        session = training.record.session
        dropped = session and session.id in training.record.prescriptions.keys() - own.keys()
        training.save(prescriptions=own, session=None if dropped else session)


def _drop_plan(visit: VisitFolder) -> None:
    """Removes what was adopted, aimed at, or prescribed from another visit's reach. What happened in training stays."""
    file, training = visit.path / "training.json", Training(visit)
    try:
        _ = training.record
    except InputError:
        patiently(file.unlink)
    if file.exists():
        own = {
            session: applied
            for session, applied in training.record.prescriptions.items()
            if all(reach == visit.record.reach(direction) for direction, reach in applied.reaches.items())
        }
        training.save(adopted=None, session=None, prescriptions=own, centre_percent=None)


def _was_played_with(run: Trace, conditions: Conditions) -> bool:
    """Whether this rest position and scale turn the run's leans into its tilts, as when a run is moved back."""
    if not (conditions.centre_mm and conditions.tilt_scale_mm and all(name in run.columns for name in COP)):
        return False
    tilts = tilt_of(run.stack(COP) - conditions.centre_mm, conditions.tilt_scale_mm).clip(-1, 1)
    return np.allclose(tilts, run.stack(TILT), rtol=0, atol=_TILT_TOLERANCE)


def _relabel(file: Path, home: VisitFolder, taker: PlayerFolder, set_up: dict[str, str | None]) -> None:
    """Makes a run the taker's. One that loses its rest position and scale can no longer count."""
    owner = {"player": taker.record.label, "affected_side": home.record.conditions.affected_side}
    write_whole(file, with_notes(read_bytes(file), {**owner, **set_up, **dict.fromkeys(_PREDICTION)}))
    if file.parent.name == "runs" and not glance(file).problem and not home.takes(glance(file).meta):
        home.mark(file.stem, "left-out")


def _quoted(code: str) -> bytes:
    return json.dumps(code, ensure_ascii=False).encode()


def _check_may_move(source: VisitFolder, taker: PlayerFolder) -> None:
    if source.path.parent == taker.path:
        raise InputError("that is the same player.")
    if taker.record.simulated or PlayerFolder(source.path.parent).record.simulated:
        raise InputError("simulated and real runs are kept apart, so nothing moves to or from the example.")
