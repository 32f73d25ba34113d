"""Every visit of every player as a row for a spreadsheet. The columns are the same whatever was measured."""

from collections.abc import Iterator, Mapping, Sequence

from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.weaker_side import weaker_side
from bclone.clinic.progress.following import progress_of
from bclone.clinic.progress.visit_measures import MEASURES, measures_of
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.training import Training
from bclone.clinic.records.visit import Visit, VisitRecord
from bclone.clinic.records.visit_folder import VisitFolder, glance
from bclone.clinic.records.workspace import Workspace
from bclone.clinic.reports.caseload import overview
from bclone.games.balance.directions import SIDES
from bclone.games.balance.leans import UsedLean, leans_used
from bclone.games.balance.tilt_scale import by_side
from bclone.traces.errors import InputError
from bclone.traces.spreadsheets import EXCEL_MARK, format_rows
from bclone.traces.storage import load

_LAST_COLUMNS = (
    *(f"scale_{side}_mm" for side in SIDES),
    *("prescription", "leans_prescribed", "leans_done", "leans_done_as_prescribed", "leans_done_eased"),
    *("centre_moved_mm", "training_weight_left_percent", "training_weight_right_percent"),
)


def caseload_csv(workspace: Workspace) -> str:
    any_visit = _row(Visit(VisitRecord(conditions=Conditions()), None), {})
    blank = dict.fromkeys(
        ["player", "simulated", *any_visit, *_reach_changes([]), "progress", "problems", *_LAST_COLUMNS]
    )
    rows = [blank | row for player in workspace.players() for row in _rows(player)]
    # The mark tells Excel that this is UTF-8.
    return EXCEL_MARK + format_rows(rows or [blank])


def _rows(player: PlayerFolder) -> Iterator[dict[str, object]]:
    about, visits = overview(player), player.history().visits
    head = {"player": about["code"], "simulated": about.get("simulated")}
    rows = []
    for folder in player.visits():
        if visit := visits.get(folder.path.name):
            files = folder.files("runs") if visit.record.conditions.tilt_scale_mm else []
            runs = [run for file in files if not glance(file).problem for run in load(file)]
            rows.append(head | _row(visit, leans_used(runs)) | _training(folder))
    *earlier, last = rows or [head]
    yield from earlier
    in_all = {"progress": about.get("progress"), "problems": " ".join(about["problems"])}
    yield last | _reach_changes(list(visits.values())) | in_all


def _training(folder: VisitFolder) -> dict[str, object]:
    """Over all the visit's sessions."""
    try:
        dose = Training(folder).dose
    except InputError:  # The player's page names a damaged file.
        return {}
    if dose is None:
        return {}
    row: dict[str, object] = {
        f"training_weight_{side}_percent": round(each.mean, 1) for side, each in dose.weight.items()
    }
    if dose.weight:
        row["centre_moved_mm"] = round(dose.centre_moved_mm[-1], 1)
    if deliveries := dose.deliveries:
        done, full = sum(each.done for each in deliveries), sum(each.full for each in deliveries)
        row["prescription"] = "; ".join(each.applied.text for each in deliveries)
        row["leans_prescribed"] = sum(each.applied.prescribed.total for each in deliveries)
        row |= {"leans_done": done, "leans_done_as_prescribed": full, "leans_done_eased": done - full}
    return row


def _reach_changes(visits: Sequence[Visit]) -> dict[str, str | None]:
    changes = progress_of(visits).changes
    found = {each.measure.key: "higher" if each.telling.amount > 0 else "lower" for each in changes}
    return {f"reach_{side}_change": found.get(f"reach_{side}") for side in SIDES}


def _row(visit: Visit, used: Mapping[str, UsedLean]) -> dict[str, object]:
    conditions, clone, values = visit.record.conditions, visit.clone, measures_of(visit)
    row: dict[str, object] = conditions.model_dump(include={"date", "device", "support", "affected_side"})
    scale = by_side(conditions.tilt_scale_mm) if conditions.tilt_scale_mm else {}
    for axis, sides in (("x", ("left", "right")), ("y", ("forward", "back"))):
        row[f"scale_{axis}_mm"] = max(scale[side] for side in sides) if scale else None
    row["clone"] = clone.verdict.grade if clone and clone.verdict else None
    row["weaker_side"] = weaker_side(visit.record.reach_mm)
    for key, measure in MEASURES.items():
        value = values.get(key)
        row |= {key: value and round(value.value, 3), f"{key}_unit": value and value.unit}
        if measure.family.from_play:
            low, high = (round(each, 3) for each in value.interval) if value and value.interval else (None, None)
            row |= {f"{key}_low": low, f"{key}_high": high}
    for side in SIDES:
        lean = used.get(side)
        row[f"held_{side}"] = lean and round(lean.mm, 3)
        row[f"held_{side}_unit"] = lean and "mm"
        row[f"held_{side}_low"] = row[f"held_{side}_high"] = None  # Spreadsheets that are in use have these columns.
        row[f"held_{side}_at_least"] = lean and lean.at_full_tilt
    return row | {"notes": visit.record.notes} | {f"scale_{side}_mm": mm for side, mm in scale.items()}
