"""Every player at a glance, and every visit as a row for a spreadsheet."""

import datetime
from functools import partial
from typing import Any

from bclone.clinic.records.kept import kept_in
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.visit import Visit
from bclone.clinic.records.workspace import Workspace
from bclone.clinic.reports.changes import progress_of
from bclone.clinic.reports.visit_measures import MEASURES, measures_of
from bclone.traces.errors import InputError
from bclone.traces.spreadsheets import format_rows

#: A player counts as away after this many days without a visit.
AWAY_DAYS = 14


def overview(player: PlayerFolder) -> dict[str, Any]:
    about = kept_in(player.path / ".overview.json", partial(_read_overview, player))
    if "latest_date" not in about:
        return about
    latest = about.pop("latest_date")
    days = (datetime.date.today() - datetime.date.fromisoformat(latest)).days if latest else None
    return about | {"days_since_visit": days, "away": days is not None and days >= AWAY_DAYS}


def _read_overview(player: PlayerFolder) -> dict[str, Any]:
    """All that does not depend on today's date."""
    try:
        record = player.record.model_dump(exclude={"queue"})
    except InputError as error:
        return {"id": player.path.name, "code": player.path.name, "visits": 0, "problems": [str(error)]}
    visits, problems = player.history()
    progress = progress_of(list(visits.values()))
    dates = [date.isoformat() if (date := visit.record.conditions.date) else None for visit in visits.values()]
    return record | {
        "id": player.path.name,
        "visits": len(visits),
        "last_visit": dates[-1] if dates else None,
        "latest_date": max(filter(None, dates), default=None),
        "progress": progress.summary,
        "changed": bool(progress.changes),
        "problems": problems,
    }


def caseload_csv(workspace: Workspace) -> str:
    rows: list[dict[str, object]] = []
    for player in workspace.players():
        about = overview(player)
        head = {"player": about["code"], "simulated": about.get("simulated")}
        visits = list(player.history().visits.values())
        rows += [head | _row(visit) for visit in visits] or [head]
        rows[-1] |= {"progress": about.get("progress"), "problems": " ".join(about["problems"])}
    # The mark tells Excel that this is UTF-8.
    return "\ufeff" + format_rows(rows or [{"player": ""}])


def _row(visit: Visit) -> dict[str, object]:
    conditions, clone, values = visit.record.conditions, visit.clone, measures_of(visit)
    row: dict[str, object] = conditions.model_dump(include={"date", "device", "support", "affected_side"})
    row |= dict(zip(("scale_x_mm", "scale_y_mm"), conditions.tilt_scale_mm or (None, None), strict=True))
    row["clone"] = clone.verdict.grade if clone and clone.verdict else None
    for key in MEASURES:
        value = values.get(key)
        row |= {key: value and round(value.value, 3), f"{key}_unit": value and value.unit}
        if not key.startswith(("reach", "standing")):
            low, high = (round(each, 3) for each in value.interval) if value and value.interval else (None, None)
            row |= {f"{key}_low": low, f"{key}_high": high}
    return row | {"notes": visit.record.notes}
