"""The navigator's study with people: whose game is next, their answers, and the log."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from fastapi import Path as InPath

from bclone.studio.games.folder import GameFolder, glance
from bclone.studio.state import TheStudio
from bclone.studio.views import download
from bclone.traces.errors import InputError
from bclone.traces.spreadsheets import format_rows
from bclone.traces.storage import load

router = APIRouter(prefix="/games/navigator/study")

Participant = Annotated[int, InPath(ge=1, le=999)]
_PREFIX = "participant-"


def _folder(root: Path, participant: int) -> GameFolder:
    return GameFolder(root, "navigator", f"{_PREFIX}{participant}")


@router.get("")
def log(studio: TheStudio) -> Response:
    """A row for each game, with the participant's answers."""
    from bclone.games.navigator.protocol import log_row
    from bclone.games.navigator.recordings import flight_of

    root, rows = studio.workspace.root, list[dict[str, Any]]()
    for code in (code for code in GameFolder.codes(root, "navigator") if code.startswith(_PREFIX)):
        folder = GameFolder(root, "navigator", code)
        answers = folder.owner.answers
        for order, file in enumerate(folder.runs(), 1):
            meta = glance(file)
            about = f"{meta.get('level')}: "
            own = {
                key.removeprefix(about): text for key, text in answers.items() if ": " not in key.removeprefix(about)
            }
            try:
                measures = log_row(flight_of(load(file)[0]))
            except InputError as error:
                measures = {"problem": f"{file.name}: {error.problem}"}
            rows.append(
                {"participant": code.removeprefix(_PREFIX), "order": order, "outcome": meta.get("outcome")}
                | measures
                | own
            )
    return download(format_rows(rows), "navigator-study.csv", "text/csv")


@router.get("/{participant}")
def progress(studio: TheStudio, participant: Participant) -> dict[str, Any]:
    """A game that was broken off is kept, and comes up again."""
    from bclone.games.navigator.protocol import schedule

    folder = _folder(studio.workspace.root, participant)
    ended = {meta.get("level") for meta in map(glance, folder.runs()) if meta.get("outcome") == "ended"}
    games = [{"level": game.name, "done": game.name in ended} for game in schedule(participant)]
    return {"player": folder.code, "games": games, "answered": list(folder.owner.answers)}


@router.put("/{participant}")
def answer(
    studio: TheStudio, participant: Participant, answers: Annotated[dict[str, str], Body(max_length=20)]
) -> None:
    _folder(studio.workspace.root, participant).keep_answers({key[:80]: text[:2000] for key, text in answers.items()})
