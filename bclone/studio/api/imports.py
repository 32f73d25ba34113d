"""A force plate's or a board's export on a visit. The page holds the file, and sends it with each new answer."""

import asyncio
import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query, Request
from pydantic import TypeAdapter

from bclone.clinic.records.answers import Asked, Attempt, KeptAnswers, Reply, read_answered
from bclone.clinic.records.exported_sway import ExportedSway, sway_of
from bclone.clinic.records.imported import ID_LENGTH, IMPORTED, ImportedFile, Imports, Task
from bclone.clinic.records.player_folder import PlayerFolder
from bclone.clinic.records.visit_folder import VisitFolder
from bclone.studio.jobs import sentence
from bclone.studio.state import Studio, TheStudio, TheVisit, Undoable
from bclone.traces.errors import InputError
from bclone.traces.files import patiently, write_whole
from bclone.traces.posturography.sway import sway_path
from bclone.traces.reader import read
from bclone.traces.trace import Trace

router = APIRouter(prefix="/players/{player}/visits/{visit}/imported")
#: Reading a large file takes seconds, so these routes hold the workspace only while they write.
uploads = APIRouter(prefix="/sway-file")

_MOST_POINTS = 1500
_REPLIES = TypeAdapter(dict[str, Reply])


async def _upload(
    studio: TheStudio,
    request: Request,
    replies: str = "{}",
    suffix: Annotated[str, Query(pattern=r"^(\.[a-z0-9]{1,8})?$")] = "",
) -> tuple[str, Attempt]:
    return await asyncio.to_thread(_read, studio, await request.body(), suffix, _REPLIES.validate_json(replies))


def _read(studio: Studio, content: bytes, suffix: str, replies: dict[str, Reply]) -> tuple[str, Attempt]:
    file = studio.workspace.new_draft().with_suffix(suffix)
    try:
        write_whole(file, content)
        return hashlib.sha256(content).hexdigest()[:ID_LENGTH], read_answered(file, replies, _kept(studio))
    finally:
        patiently(file.unlink, missing_ok=True)


TheUpload = Annotated[tuple[str, Attempt], Depends(_upload)]


@uploads.post("/read")
def preview(studio: TheStudio, upload: TheUpload) -> dict[str, Any]:
    """Keeps nothing. A refusal comes with the questions, since another answer may lift it."""
    name, attempt = upload
    view: dict[str, Any] = {"id": name, "questions": list(map(_question_view, attempt.asked))}
    if held := _holder(studio, name):
        with suppress(InputError):
            owner = PlayerFolder(held.path.parent)
            place = {"player": owner.path.name, "visit": held.path.name}
            view["held"] = place | {"code": owner.record.code, "date": held.record.conditions.date}
    try:
        record, traces = sway_of(name, attempt)
    except InputError as error:
        return view | {"problem": sentence(error)}
    return view | _file_view(record, list(map(_points, traces)))


@uploads.post("/add")
def add(studio: TheStudio, upload: TheUpload, player: str, visit: str) -> Undoable:
    """A recording belongs to one visit, so one that another visit holds moves here."""
    name, attempt = upload
    found: ExportedSway = sway_of(name, attempt)
    with studio.changing:
        folder, held, kept = _real_visit(studio, player, visit), _holder(studio, name), _kept(studio)
        with studio.corrections.noting(folder.path, (held or folder).path, kept.path) as correction:
            if held and held != folder:
                Imports(held.path).move(name, Imports(folder.path))
            Imports(folder.path).add(*found)
            kept.keep(attempt.kind, attempt.asked)
    return {"undo": correction.id}


@router.get("")
def show(folder: TheVisit) -> list[dict[str, Any]]:
    imports = Imports(folder.path)
    return [
        _file_view(each, [_kept_points(imports.trace_file(each.id, n + 1)) for n in range(len(each.stands))])
        for each in imports.all()
    ]


@router.put("/{name}/{stand}")
def label(
    studio: TheStudio, folder: TheVisit, name: str, stand: int, task: Annotated[Task, Body(embed=True)]
) -> Undoable:
    with studio.corrections.noting(folder.path) as correction:
        Imports(folder.path).set_task(name, stand, task)
    return {"undo": correction.id}


@router.delete("/{name}")
def remove(studio: TheStudio, folder: TheVisit, name: str) -> Undoable:
    with studio.corrections.noting(folder.path) as correction:
        Imports(folder.path).remove(name)
    return {"undo": correction.id}


@router.post("/{name}/move")
def move(
    studio: TheStudio, folder: TheVisit, name: str, to: Annotated[str, Body()], to_visit: Annotated[str, Body()]
) -> Undoable:
    taker = _real_visit(studio, to, to_visit)
    with studio.corrections.noting(folder.path, taker.path) as correction:
        Imports(folder.path).move(name, Imports(taker.path))
    return {"undo": correction.id}


def _kept(studio: Studio) -> KeptAnswers:
    return KeptAnswers(studio.workspace.answers_file)


def _real_visit(studio: Studio, player: str, visit: str) -> VisitFolder:
    """Of any day, because a laboratory's file often comes later."""
    if (owner := studio.workspace.player(player)).record.simulated:
        raise InputError("the example is simulated, so nothing real is added to it.")
    return owner.visit(visit)


def _holder(studio: Studio, name: str) -> VisitFolder | None:
    files = studio.workspace.root.glob(f"players/*/*/{IMPORTED}/{name}.json")
    return next((VisitFolder(file.parent.parent) for file in files), None)


def _question_view(asked: Asked) -> dict[str, Any]:
    question = asked.question
    answers = [{"label": each.label, "reply": asked._replace(answer=each).reply} for each in question.answers]
    about = {"key": question.key, "text": question.text, "typed": bool(question.number), "lasting": question.lasting}
    return about | {"hint": question.hint, "answers": answers, "reply": asked.reply, "by": asked.by}


def _file_view(record: ImportedFile, points: list[list[list[float]]]) -> dict[str, Any]:
    stands = [stand.model_dump() | {"points": each} for stand, each in zip(record.stands, points, strict=True)]
    return record.model_dump() | {"stands": stands}


def _points(trace: Trace) -> list[list[float]]:
    """The path that was measured, as pairs in mm."""
    path, _ = sway_path(trace, False, None, None)
    return path[:: 1 + len(path) // _MOST_POINTS].round(2).tolist()


def _kept_points(file: Path) -> list[list[float]]:
    """A damaged trace costs only its picture."""
    try:
        return [point for trace in read(file).recordings for point in _points(trace)]
    except InputError:
        return []
