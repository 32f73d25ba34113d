"""Start the server: hold the workspace, open the ports, open the browser."""

import asyncio
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import uvicorn
from filelock import FileLock, Timeout

from bclone.clinic.records.workspace import Workspace
from bclone.inference.warm_up import warming_up
from bclone.studio.app import create_app
from bclone.studio.guard import LARGEST_MESSAGE
from bclone.studio.state import Studio
from bclone.studio.tablet import certificate, local_address
from bclone.traces.errors import InputError
from bclone.traces.files import patiently

_LOOPBACK = "127.0.0.1"
# A browser remembers its permission for the board by port, so the port should stay the same.
_USUAL_PORT = 8750


class Links(NamedTuple):
    local: str
    tablet: str | None


def serve(
    folder: Path,
    port: int | None,
    browser: bool,
    tablet: bool,
    address: str | None,
    seed: int,
    announce: Callable[[Links], None],
) -> None:
    """Until Ctrl-C, or until the page closes the studio."""
    remote, token = local_address(address) if tablet else None, secrets.token_urlsafe(24)
    workspace = Workspace(folder)
    with ExitStack() as stack:
        note = stack.enter_context(_alone_in(workspace, browser))
        workspace.tidy()
        listener = stack.enter_context(_listen(_LOOPBACK, port, _USUAL_PORT))
        origins = [f"http://{host}:{listener.getsockname()[1]}" for host in (_LOOPBACK, "localhost")]
        listeners: dict[socket.socket, dict[str, Any]] = {listener: {}}
        if remote:
            listener = stack.enter_context(_listen(remote, None, listener.getsockname()[1] + 1))
            origins.append(f"https://{remote}:{listener.getsockname()[1]}")
            listeners[listener] = {"ssl_certfile": certificate(workspace.root / ".tablet", remote)}
        links = Links(f"{origins[0]}/?token={token}", f"{origins[-1]}/?token={token}" if remote else None)
        studio = Studio(workspace, seed, links.tablet)
        stack.callback(studio.jobs.cancel)
        app = create_app(studio, origins, token)
        servers = {each: uvicorn.Server(_config(app, options)) for each, options in listeners.items()}
        studio.stop = lambda: _stop(list(servers.values()))
        with suppress(OSError):  # A full disk must not keep the studio from opening, to export or delete.
            note.touch(0o600)
            note.write_text(links.local, encoding="utf-8")
        announce(links)
        if not os.environ.get("BCLONE_NO_WARM_UP"):
            stack.enter_context(warming_up())
        if browser:
            threading.Thread(target=webbrowser.open, args=(links.local,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            asyncio.run(_run(servers))
        try:
            studio.save_again()
        except InputError as error:
            raise InputError(f"{len(studio.unsaved)} runs could not be saved, and are lost: {error.problem}") from None


@contextmanager
def _alone_in(workspace: Workspace, browser: bool) -> Iterator[Path]:
    """Gives the file for this server's link. The system frees the lock however the process ends."""
    note, lock = workspace.root / ".link", FileLock(workspace.root / ".lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        link = ""
        with suppress(OSError, ValueError):
            link = note.read_text(encoding="utf-8")
        if browser and link.startswith(f"http://{_LOOPBACK}:"):
            webbrowser.open(link)
        raise InputError(f"a studio is already open on this workspace. Use that one: {link}", workspace.root) from None
    try:
        yield note
    finally:
        patiently(note.unlink, missing_ok=True)
        lock.release()


def _listen(host: str, asked: int | None, usual: int) -> socket.socket:
    if asked is None:
        with suppress(OSError, OverflowError):
            return socket.create_server((host, usual))
    try:
        return socket.create_server((host, asked or 0))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"cannot listen on {host}, port {asked or 0}: {cause}. Choose another, or none.") from None


def _config(app: Any, options: dict[str, Any]) -> uvicorn.Config:
    # No access log: it would hold the token and players' codes.
    quiet: dict[str, Any] = {"log_config": None, "access_log": False, "lifespan": "off", "proxy_headers": False}
    sockets: dict[str, Any] = {"ws_max_size": LARGEST_MESSAGE, "ws_per_message_deflate": False}
    return uvicorn.Config(app, timeout_graceful_shutdown=5, **quiet, **sockets, **options)


def _stop(servers: list[uvicorn.Server]) -> None:
    for server in servers:
        server.should_exit = True


async def _run(servers: dict[socket.socket, uvicorn.Server]) -> None:
    for listener in servers:
        # Each step is a small message, which must not wait for the next one. Connections inherit this.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    await asyncio.gather(*(server.serve([listener]) for listener, server in servers.items()))
