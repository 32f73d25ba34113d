"""The course of a game's WebSocket, for the board and for every other game.

The page sends an opening. Each message to it has a `type`: `ready`, then `step`s, and last `ended` or `refused`.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import BaseModel, ValidationError

from bclone.studio.jobs import sentence
from bclone.traces.errors import InputError
from bclone.traces.records import first_problem

Opening = TypeVar("Opening", bound=BaseModel)

#: Both mean that the page has gone.
PAGE_GONE = (WebSocketDisconnect, RuntimeError)


async def run_game(
    socket: WebSocket, opening_type: type[Opening], play: Callable[[Opening], Awaitable[dict[str, Any]]]
) -> None:
    """Read the opening, let `play` run the game, and send the ending that it gives or the reason for a refusal."""
    await socket.accept()
    with suppress(*PAGE_GONE):
        try:
            opening = opening_type.model_validate_json((await socket.receive()).get("text") or "")
            await socket.send_json({"type": "ended", **await play(opening)})
        except (InputError, ValidationError) as error:
            await socket.send_json({"type": "refused", "why": explain(error)})
        await socket.close()


def explain(error: InputError | ValidationError) -> str:
    """Say what is wrong with a message, in one sentence."""
    return sentence(InputError(first_problem(error.errors())) if isinstance(error, ValidationError) else error)
