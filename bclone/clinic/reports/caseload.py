"""Every player at a glance."""

import datetime
from functools import partial
from typing import Any

from bclone.clinic.progress.following import progress_of
from bclone.clinic.progress.wording import summary, with_doubts
from bclone.clinic.records.kept import kept_in
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.traces.errors import InputError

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
        "progress": with_doubts(progress) if progress.doubts else summary(progress),
        "changed": bool(progress.changes),
        "dropped": any(course.dropped for course in progress.changes),
        "problems": problems,
    }
