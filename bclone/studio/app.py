"""The routes, the pages and the guard as one application."""

import mimetypes
from collections.abc import Collection
from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.types import ASGIApp

from bclone.clinic.records.names import MissingError
from bclone.clinic.records.shelf import ChangedError
from bclone.studio.answers import Answer
from bclone.studio.api import (
    archives,
    assessment,
    brought,
    catalogues,
    clones,
    corrections,
    designs,
    games,
    imports,
    levels,
    live,
    navigator_study,
    patient,
    players,
    prescriptions,
    previews,
    probes,
    quest_maps,
    runs,
    server,
    training,
    visits,
)
from bclone.studio.guard import Guard
from bclone.studio.jobs import sentence
from bclone.studio.state import Studio, one_change_at_a_time
from bclone.traces.errors import InputError
from bclone.traces.records import first_problem

_STATUSES = {MissingError: 404, ChangedError: 409, OSError: 500}


def create_app(studio: Studio, origins: Collection[str], token: str) -> ASGIApp:
    app = FastAPI(openapi_url=None, default_response_class=Answer)
    app.state.studio = studio
    clinic = (players, clones, archives, visits, assessment, probes, runs, imports, training, corrections)
    for module in (
        server,
        *clinic,
        levels,
        designs,
        catalogues,
        brought,
        live,
        patient,
        navigator_study,
        quest_maps,
        games,
    ):
        app.include_router(module.router, prefix="/api", dependencies=[Depends(one_change_at_a_time)])
    for unlocked in (previews.router, prescriptions.router, imports.uploads):
        app.include_router(unlocked, prefix="/api")
    for kind in (InputError, OSError, ValidationError, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    # Windows takes these from its registry, where they are often wrong, and a browser then refuses the module.
    for media_type, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(media_type, suffix)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Guard(app, origins, token)


def _explain(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, ValidationError | RequestValidationError):
        error = InputError(first_problem(error.errors()))
    status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 400)
    return JSONResponse({"detail": sentence(error)}, status)
