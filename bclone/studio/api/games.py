"""The games made of decisions: watch, play, keep the recordings, and clone them."""

import asyncio
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response, WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from bclone.core.clones.profile import Profile
from bclone.core.clones.resolving import find_clone
from bclone.core.contract.registry import get_domain
from bclone.inference.fit import fit
from bclone.studio.games.folder import GameFolder, glance
from bclone.studio.games.session import Opening, Session
from bclone.studio.jobs import Job, sentence
from bclone.studio.state import Studio, TheStudio
from bclone.studio.views import download
from bclone.traces.errors import InputError, look_up, unknown
from bclone.traces.files import read_text
from bclone.traces.records import first_problem
from bclone.traces.storage import trace_text

router = APIRouter(prefix="/games/{game}")

# Loaded on first use, so that a therapist's studio starts no slower for them.
_SESSIONS = {"navigator": "NavigatorSession", "playground": "PlaygroundSession", "quest": "QuestSession"}
_CLONE = "your clone"


def _folder(studio: TheStudio, game: str, player: Annotated[str, Query(min_length=1, max_length=40)]) -> GameFolder:
    look_up("game", game, _SESSIONS)
    return GameFolder(studio.workspace.root, game, player)


TheFolder = Annotated[GameFolder, Depends(_folder)]


@router.get("")
def lobby(studio: TheStudio, game: str, folder: TheFolder) -> dict[str, Any]:
    domain, clone, problem = get_domain(game), None, None
    try:
        profile = folder.clone()
        clone = profile and _clone_view(profile) | {"outdated": _outdated(*folder.changes_since(profile))}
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


def _clone_view(profile: Profile) -> dict[str, Any]:
    space = find_clone(profile).draws[0].agent.space
    rows = [
        {"name": name, "value": profile.params[name], "unit": space[name].unit, "meaning": space[name].meaning}
        for name in profile.free
        if name not in profile.undetermined
    ]
    sentences = [*([profile.verdict.text] if profile.verdict else []), *profile.findings]
    return {"parameters": rows, "undetermined": profile.undetermined, "sentences": sentences}


def _outdated(gone: int, new: int) -> str | None:
    changes = [f"{gone} of its recordings {'was' if gone == 1 else 'were'} deleted or changed"] * bool(gone)
    changes += [f"{new} {'recording is' if new == 1 else 'recordings are'} new"] * bool(new)
    return f"Since this clone was made, {' and '.join(changes)}." if changes else None


@router.get("/runs/{run}")
def export(folder: TheFolder, run: str) -> Response:
    return download(read_text(folder.run(run)), f"{run}.jsonl", "application/jsonl")


@router.delete("/runs/{run}")
def discard(folder: TheFolder, run: str) -> None:
    folder.run(run).unlink()


@router.post("/clone")
def clone(studio: TheStudio, game: str, folder: TheFolder) -> Job:
    if not folder.runs():
        raise InputError("there is no recording to clone yet. Play a game first.")
    work = partial(fit, folder.runs(), domain=game, seed=studio.seed)
    job = Job("Cloning your play", f"games/{game}/{folder.code}")
    return studio.jobs.start(job, work, lambda profile: profile.save(folder.clone_file))


@router.delete("/clone")
def discard_clone(folder: TheFolder) -> None:
    folder.clone_file.unlink(missing_ok=True)


@router.websocket("/live")
async def live(socket: WebSocket, studio: TheStudio, game: str) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect, RuntimeError):  # Both mean that the page has gone.
        try:
            opening = Opening.model_validate_json((await socket.receive()).get("text") or "")
            await _play(socket, studio, game, opening)
        except (InputError, ValidationError) as error:
            await socket.send_json({"refused": _why(error)})
        await socket.close()


async def _play(socket: WebSocket, studio: Studio, game: str, opening: Opening) -> None:
    folder = _folder(studio, game, opening.player)
    session = await asyncio.to_thread(_start, game, opening, folder)
    problem = {}
    try:
        await socket.send_json({"scene": session.scene(), "view": (view := session.view())})
        while not view["over"] and (message := (await socket.receive()).get("text")) not in (None, "stop"):
            await asyncio.to_thread(session.act, str(message))
            await socket.send_json({"view": (view := session.view()), "keepable": session.worth_keeping()})
    except (InputError, ValidationError) as error:
        problem = {"problem": _why(error)}
    finally:
        # Also when the page has gone.
        ending = {} if opening.agent else await asyncio.to_thread(_keep, studio, session, folder)
    await socket.send_json({"ended": ending | problem})


def _start(game: str, opening: Opening, folder: GameFolder) -> Session:
    name = opening.agent
    # Any other name could be a file's.
    if name and name not in (_CLONE, *_agents(game)):
        raise unknown("agent", name, _agents(game))
    kind: type[Session] = getattr(import_module(f"bclone.studio.games.{game}"), _SESSIONS[game])
    return kind(opening, kind.clone_in(folder) if name == _CLONE else find_clone(name, game).draws[0] if name else None)


def _keep(studio: Studio, session: Session, folder: GameFolder) -> dict[str, Any]:
    if not session.worth_keeping():
        return {}
    trace = session.trace()
    with studio.changing:
        try:
            return {"run": folder.add(trace).stem}
        except (InputError, OSError) as error:
            return {"unsaved": sentence(error), "text": trace_text(trace)}


def _why(error: InputError | ValidationError) -> str:
    return sentence(InputError(first_problem(error.errors())) if isinstance(error, ValidationError) else error)
