"""Things as the pages want them."""

from typing import Any
from urllib.parse import quote

from starlette.responses import Response

from bclone.clinic.measures.predictions import Queued
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import is_built_in, locked_rows, own_physics_table
from bclone.physics.balance.recordings import BALL
from bclone.traces.trace import Trace


def level_view(level: Level, found_by: str | None = None) -> dict[str, Any]:
    sizes: dict[str, Any] = {"cell": level.cell, "radius": level.physics.ball_radius, "time_limit": level.time_limit}
    sizes |= {"physics": own_physics_table(level), "locked": locked_rows(level), "built_in": is_built_in(level)}
    return {
        "id": found_by or (level.name if is_built_in(level) else None),
        "name": level.name,
        "rows": level.rows,
        "rim": level.rim,
        **sizes,
    }


def queued_view(entry: Queued) -> dict[str, Any]:
    return level_view(entry.level, entry.id) | {"queued": True, "prediction": entry.prediction._asdict()}


def path_view(run: Trace) -> dict[str, Any]:
    times, points = (run.t - run.t[0]).round(3), run.stack(BALL).round(4)
    return {"t": times.tolist(), "points": points.tolist(), "outcome": run.meta.get("outcome")}


def download(content: str | bytes, name: str, media_type: str) -> Response:
    return Response(content, headers=saved_as(name), media_type=media_type)


def saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{quote(name)}"'}
