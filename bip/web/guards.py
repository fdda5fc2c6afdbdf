"""What keeps other web pages, and oversized requests, away from a server on this machine."""

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bip.web.schemas import MAX_BODY_BYTES

_LOCAL_NAMES = ("127.0.0.1", "localhost")
_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; frame-ancestors 'none'; base-uri 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]
_TOO_LARGE = 413, f"the request is over the limit of {MAX_BODY_BYTES // 1024} KB"


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        refusal, body, more = _refusal(Headers(scope=scope)), b"", True
        while more and not refusal:  # a chunked body states no length
            message = await receive()
            body, more = body + message.get("body", b""), message.get("more_body", False)
            refusal = _TOO_LARGE if len(body) > MAX_BODY_BYTES else None
        if refusal:
            response = JSONResponse({"error": refusal[1], "hint": None}, refusal[0])
            return await response(scope, receive, send_with_headers)
        waiting = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return waiting.pop() if waiting else await receive()

        await self._app(scope, replay, send_with_headers)


def _refusal(headers: Headers) -> tuple[int, str] | None:
    """A page elsewhere can reach 127.0.0.1 under its own name, or post to it from its origin."""
    host, length = headers.get("host", "").lower(), headers.get("content-length", "0")
    name, _, port = host.partition(":")
    if name not in _LOCAL_NAMES or not (port or "80").isdecimal():
        return 400, "the Host header must be 127.0.0.1 or localhost"
    if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
        return 403, "requests from other origins are refused"
    return _TOO_LARGE if length.isdecimal() and int(length) > MAX_BODY_BYTES else None
