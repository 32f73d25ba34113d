"""Things as the pages want them."""

from typing import Any
from urllib.parse import quote

from starlette.responses import Response

from bclone.domains.balance.recordings import BALL
from bclone.physics.balance.level import Level
from bclone.physics.balance.level_files import is_built_in
from bclone.traces.trace import Trace


def level_view(level: Level, found_by: str | None = None) -> dict[str, Any]:
    sizes = {"cell": level.cell, "radius": level.physics.ball_radius, "time_limit": level.time_limit}
    return {
        "id": found_by or (level.name if is_built_in(level) else None),
        "name": level.name,
        "rows": level.rows,
        "rim": level.rim,
        **sizes,
    }


def path_view(run: Trace) -> dict[str, Any]:
    times, points = (run.t - run.t[0]).round(3), run.stack(BALL).round(4)
    return {"t": times.tolist(), "points": points.tolist(), "outcome": run.meta.get("outcome")}


def download(content: str | bytes, name: str, media_type: str) -> Response:
    return Response(
        content, headers={"Content-Disposition": f'attachment; filename="{quote(name)}"'}, media_type=media_type
    )
