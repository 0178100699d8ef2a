"""What every request must pass, and the headers of every response."""

import re
import time
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

REQUESTS_A_SECOND, BURST = 20, 200
MAX_SENDERS = 10_000
HEADERS = {
    # The table places its pieces with style attributes. Nothing that they could name may load.
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "cache-control": "no-store",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class RateLimit:
    """A token bucket for each sender."""

    def __init__(self) -> None:
        self._buckets: dict[str, tuple[float, float]] = {}

    def allows(self, sender: str) -> bool:
        now = time.monotonic()
        left, since = self._buckets.pop(sender, (BURST, now))
        left = min(left + (now - since) * REQUESTS_A_SECOND, BURST)
        self._buckets[sender] = (left - 1 if left >= 1 else left), now
        if len(self._buckets) > MAX_SENDERS:
            del self._buckets[next(iter(self._buckets))]
        return left >= 1


class Guard:
    """The check of `Host` stops DNS rebinding, and that of `Origin` other sites' requests."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], tokens: Collection[str]) -> None:
        self._app, self._hosts, self._tokens, self._limit = app, hosts, tokens, RateLimit()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if re.sub(r":\d+$", "", host) not in self._hosts:
            return PlainTextResponse(
                "This server does not go by that host name. Use the link that it printed.", 421
            )
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return PlainTextResponse(
                "This request has another origin than the game's page. Open your link.", 403
            )
        # Each link has its own allowance, so that a stranger's requests cannot use it up.
        token = next(iter(scope["path"].split("/")[2:]), "")
        if not self._limit.allows(token if token in self._tokens else scope["client"][0]):
            return PlainTextResponse(
                "Too many requests. Wait a second, and try again.", 429, {"retry-after": "1"}
            )
        return None
