"""What every request passes first: known routes only, a cap on its size, and a cap on each visitor's rate."""

import re
import time
from collections import Counter

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from model.limits import MAX_SOURCE_BYTES

MAX_REQUESTS_A_MINUTE = 120
OWN_MACHINE = ("127.0.0.1", "::1")
TOO_LARGE = f"That is larger than the limit of {MAX_SOURCE_BYTES // 1_000_000} MB: give the article's text alone."
TOO_MANY = f"That is more than {MAX_REQUESTS_A_MINUTE} requests in a minute: wait a minute, then try again."

# Gradio has other routes, which store uploads, serve files and relay addresses. None is needed, so none is reachable.
OPEN_ROUTES = re.compile(
    r"/(\?.*)?|/config|/(page|api)/.*"
    r"|/gradio_api/(info|startup-events|queue/join|queue/data|heartbeat|call|mcp)([/?].*)?"
)


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.minute = 0
        self.requests: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request, query = Request(scope, receive), scope["query_string"].decode("latin-1")
        if not OPEN_ROUTES.fullmatch(scope["path"] + (query and f"?{query}")):
            return await refusal(404, "There is nothing at this address.")(scope, receive, send)
        if request.method == "POST" and request.client and self.over_rate(request.client.host):
            return await refusal(429, TOO_MANY)(scope, receive, send)
        try:
            body = await limited_body(request)
        except ClientDisconnect:
            return None
        if body is None:
            return await refusal(413, TOO_LARGE)(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, replay, send)

    def over_rate(self, visitor: str) -> bool:
        """Counts start afresh each minute, which also bounds their memory."""
        if (minute := current_minute()) != self.minute:
            self.minute, self.requests = minute, Counter()
        self.requests[visitor] += 1
        return self.requests[visitor] > MAX_REQUESTS_A_MINUTE and visitor not in OWN_MACHINE


def current_minute() -> int:
    return int(time.monotonic() // 60)


async def limited_body(request: Request) -> bytes | None:
    """The body, or nothing as soon as it passes the limit. It is counted: a sender need not declare its length."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_SOURCE_BYTES:
            return None
    return bytes(body)


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)
