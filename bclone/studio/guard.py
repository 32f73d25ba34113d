"""Who may talk to the server. Any web page can send requests to this computer, so loopback alone is not enough."""

import secrets
from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bclone.clinic.records.archive import MOST_ARCHIVE_BYTES
from bclone.traces.files import MAX_BYTES

LARGEST_MESSAGE = 4_000_000
_UPLOADS = {
    **dict.fromkeys(("/api/sway-file/read", "/api/sway-file/add"), MAX_BYTES),
    **dict.fromkeys(("/api/restore", "/api/backup"), MOST_ARCHIVE_BYTES),
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = "This link is not, or no longer, valid. Start the studio again, and use the page that it opens."


class Guard:
    """Lets through what names one of `origins` as its host, comes from no other origin, and has the token."""

    def __init__(self, app: ASGIApp, origins: Collection[str], token: str) -> None:
        self._app, self._origins, self._token = app, origins, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._own_answer(HTTPConnection(scope))
        if answer and scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        return await (answer or self._app)(scope, _limited(receive, _limit(scope)), send_with_headers)

    def _own_answer(self, request: HTTPConnection) -> Response | None:
        secure = request.scope["scheme"] in ("https", "wss")
        own = f"http{'s' * secure}://{request.headers.get('host', '')}"
        if own not in self._origins or request.headers.get("origin", own) != own:
            return _refusal(request, 403, "The studio only answers its own pages, at the address that it printed.")
        # Browsers share cookies between ports, and two studios may run side by side.
        cookie, linked = f"bclone-{own.rpartition(':')[2]}", request.query_params.get("token", "")
        given = (linked, request.cookies.get(cookie, ""))
        if not any(secrets.compare_digest(each.encode(errors="replace"), self._token.encode()) for each in given):
            return _refusal(request, 401, _NO_TOKEN)
        declared = request.headers.get("content-length", "0")
        if not declared.isdecimal() or int(declared) > _limit(request.scope):
            return _refusal(request, 413, _too_large(_limit(request.scope)))
        if linked and request.scope["path"] == "/":
            # The token leaves the address bar, so that it shows in no screenshot or bookmark.
            answer = RedirectResponse("/", 303)
            answer.set_cookie(cookie, self._token, httponly=True, samesite="lax", secure=secure)
            return answer
        return None


def _refusal(request: HTTPConnection, status: int, text: str) -> Response:
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"detail": text}, status)
    return PlainTextResponse(text, status)


def _limit(scope: Scope) -> int:
    return _UPLOADS.get(scope["path"], LARGEST_MESSAGE)


def _too_large(limit: int) -> str:
    return f"This is too large: the limit is {limit // 1_000_000} MB."


def _limited(receive: Receive, limit: int) -> Receive:
    """For a body that does not declare its length."""
    left = limit

    async def counted() -> Message:
        nonlocal left
        message = await receive()
        left -= len(message.get("body", b""))
        if left < 0:
            raise HTTPException(413, _too_large(limit))
        return message

    return counted
