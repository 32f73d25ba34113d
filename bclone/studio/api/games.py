"""The games made of decisions: watch, play, keep the recordings, and clone them."""

import asyncio
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response, WebSocket
from pydantic import ValidationError

from bclone.core.clones.resolving import find_clone
from bclone.core.contract.registry import get_domain
from bclone.inference.fit import fit
from bclone.studio.answers import with_page_text
from bclone.studio.games.cloning import clone_to_watch, clone_view
from bclone.studio.games.folder import GameFolder, glance
from bclone.studio.games.session import Opening, Session
from bclone.studio.jobs import Job, sentence
from bclone.studio.sockets import explain, run_game
from bclone.studio.state import Studio, TheStudio
from bclone.studio.views import download
from bclone.traces.errors import InputError, unknown
from bclone.traces.files import patiently, read_text
from bclone.traces.storage import trace_text

router = APIRouter(prefix="/games/{game}")

_GAMES = ("navigator", "playground", "quest")
_CLONE = "your clone"


def _folder(studio: TheStudio, game: str, player: Annotated[str, Query(min_length=1, max_length=40)]) -> GameFolder:
    if game not in _GAMES:
        raise unknown("game", game, _GAMES)
    return GameFolder(studio.workspace.root, game, player)


TheFolder = Annotated[GameFolder, Depends(_folder)]


@router.get("")
def lobby(studio: TheStudio, game: str, folder: TheFolder) -> dict[str, Any]:
    domain, clone, problem = get_domain(game), None, None
    try:
        profile = folder.clone()
        clone = profile and clone_view(folder, profile)
    except InputError as error:
        problem = f"The clone cannot be read, so make it again. {sentence(error)}"
    return {
        "levels": domain.levels,
        "agents": [_CLONE, *_agents(game)] if clone else [*_agents(game), _CLONE],
        "players": GameFolder.codes(studio.workspace.root, game),
        "runs": [glance(file) | {"id": file.stem} for file in folder.runs()],
        "folder": str(folder.path),
        "clone": clone,
        "problem": problem,
    }


def _agents(game: str) -> list[str]:
    return [name for agent in get_domain(game).agents.values() for name in (agent.name, *agent.presets)]


@router.get("/runs/{run}")
def export(folder: TheFolder, run: str) -> Response:
    return download(read_text(folder.run(run)), f"{run}.jsonl", "application/jsonl")


@router.delete("/runs/{run}")
def discard(folder: TheFolder, run: str) -> None:
    patiently(folder.run(run).unlink)


@router.post("/clone")
def clone(studio: TheStudio, game: str, folder: TheFolder) -> Job:
    if not folder.runs():
        raise InputError("there is no recording to clone yet. Play a game first.")
    work = partial(fit, folder.runs(), domain=game, seed=studio.seed)
    job = Job("Cloning your play", f"games/{game}/{folder.code}")
    return studio.jobs.start(job, work, lambda profile: profile.save(folder.clone_file))


@router.delete("/clone")
def discard_clone(folder: TheFolder) -> None:
    patiently(folder.clone_file.unlink, missing_ok=True)


@router.websocket("/live")
async def live(socket: WebSocket, studio: TheStudio, game: str) -> None:
    await run_game(socket, Opening, partial(_play, socket, studio, game))


async def _play(socket: WebSocket, studio: Studio, game: str, opening: Opening) -> dict[str, Any]:
    folder = _folder(studio, game, opening.player)
    session, doubts = await asyncio.to_thread(_start, game, opening, folder)
    problem = {}
    try:
        view = session.view()
        await socket.send_json(
            with_page_text({"type": "ready", "scene": session.scene(), "view": view, "warnings": doubts})
        )
        while not view["over"] and (message := (await socket.receive()).get("text")) not in (None, "stop"):
            await asyncio.to_thread(session.act, str(message))
            view = session.view()
            await socket.send_json({"type": "step", "view": view, "keepable": session.worth_keeping()})
    except (InputError, ValidationError) as error:
        problem = {"problem": explain(error)}
    finally:
        # Also when the page has gone.
        ending = {} if opening.agent else await asyncio.to_thread(_keep, studio, session, folder)
    return ending | problem


def _start(game: str, opening: Opening, folder: GameFolder) -> tuple[Session, list[str]]:
    """Begin a game, and say what a watcher should know about the clone that plays it."""
    kind = _session_type(game)
    if not opening.agent:
        return kind(opening, None), []
    if opening.agent == _CLONE:
        clone, doubts = clone_to_watch(folder, kind)
    elif opening.agent in _agents(game):
        clone, doubts = find_clone(opening.agent, game), []
    else:
        # Any other name could be a file's.
        raise unknown("agent", opening.agent, _agents(game))
    return kind(opening, clone.turns(opening.seed)[0]), doubts


def _session_type(game: str) -> type[Session]:
    # Imported on first use, so that a therapist's studio starts no slower for them.
    from bclone.studio.games.navigator import NavigatorSession
    from bclone.studio.games.playground import PlaygroundSession
    from bclone.studio.games.quest import QuestSession

    return {"navigator": NavigatorSession, "playground": PlaygroundSession, "quest": QuestSession}[game]


def _keep(studio: Studio, session: Session, folder: GameFolder) -> dict[str, Any]:
    if not session.worth_keeping():
        return {}
    trace = session.trace()
    with studio.changing:
        try:
            return {"run": folder.add(trace).stem}
        except (InputError, OSError) as error:
            return {"unsaved": sentence(error), "text": trace_text(trace)}
