"""The routes. A page posts its commands, and gets each new screen as a server-sent event."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from gameworks.interactive.server.guard import Guard
from gameworks.interactive.server.screen import Screen, page_of, screen_of
from gameworks.interactive.server.table import Device, RefusedError, Table
from gameworks.view import html

MAX_BODY_BYTES = 32_768
MAX_PAGES = 16
"""Open at once, with one link."""
HEARTBEAT_SECONDS = 10
THREADS = ThreadPoolExecutor(6, "gameworks table")
"""Enough that a slow bot holds up no other table. Each thread keeps memory of its own."""
OPEN_YOUR_LINK = "Open the link that `gameworks serve` printed for you."


class Body(BaseModel):
    model_config = ConfigDict(strict=True)
    step: str = ""
    actions: list[int] = []
    text: str = ""


COMMANDS: dict[str, Callable[[Table, Device, Body], None]] = {
    "pick": lambda table, device, body: table.pick(device, body.step, body.actions),
    "hint": lambda table, device, body: table.give_hint(device, body.step),
    "undo": lambda table, device, body: table.propose(device, body.step, "undo"),
    "new-game": lambda table, device, body: table.propose(device, body.step, "new game"),
    "agree": lambda table, device, body: table.agree(device, body.step),
    "decline": lambda table, device, body: table.decline(device, body.step),
    "hand-over": lambda table, device, body: table.hand_over(device, body.step),
    "take-over": lambda table, device, body: table.take_over(device, body.step),
    "note": lambda table, device, body: table.add_note(device, body.text),
    "name": lambda table, device, body: table.rename(device, body.text),
}


class LiveTable:
    """A table with its devices' present screens. Commands run one at a time, in a thread."""

    def __init__(self, table: Table) -> None:
        self.table, self._lock = table, asyncio.Lock()
        self.screens = self._screens()
        self.pages: dict[Device, set[asyncio.Event]] = {device: set() for device in table.devices}

    async def run(self, command: Callable[[], None]) -> None:
        def run_and_draw() -> None:
            try:
                command()
            finally:  # even a refusal may close a request
                self.screens = self._screens()

        async with self._lock:
            before = self.screens
            try:
                await asyncio.wrap_future(THREADS.submit(run_and_draw))
            finally:
                # Even a heartbeat that came late would tell a seat of a move that it cannot see.
                self.wake_pages(each for each in before if self.screens[each] != before[each])

    def wake_pages(self, devices: Iterable[Device]) -> None:
        for device in devices:
            for page in self.pages[device]:
                page.set()

    def show(self, device: Device) -> Screen:
        screen = self.screens[device]
        if screen.is_asked:
            device.note_shown(screen.step)
        return screen

    def _screens(self) -> dict[Device, Screen]:
        return {device: screen_of(self.table, device) for device in self.table.devices}


class Site:
    def __init__(self, tables: Sequence[Table], hosts: Collection[str]) -> None:
        self._tables, self._is_closing = [LiveTable(table) for table in tables], False
        self._links = {
            device.token: (live, device) for live in self._tables for device in live.table.devices
        }
        own = files(__package__) / "static"
        self._static = {
            "table.css": (html.style() + (own / "page.css").read_text("utf-8"), "text/css"),
            "table.js": (html.script(), "text/javascript"),
            "page.js": ((own / "page.js").read_text("utf-8"), "text/javascript"),
        }
        routes = [
            Route("/play/{token}", self._page),
            Route("/play/{token}/events", self._events),
            Route("/play/{token}/static/{name}", self._file),
            Route("/play/{token}/{command}", self._command, methods=["POST"]),
        ]
        handlers: Any = {RefusedError: _refusal, 404: _not_found, ClientDisconnect: _not_found}
        self.app = Guard(Starlette(routes=routes, exception_handlers=handlers), hosts, self._links)

    def close_pages(self) -> None:
        self._is_closing = True
        for live in self._tables:
            live.wake_pages(live.pages)

    def _link(self, request: Request) -> tuple[LiveTable, Device]:
        if link := self._links.get(request.path_params["token"]):
            return link
        raise RefusedError(403, f"This link is no seat at any table here. {OPEN_YOUR_LINK}")

    async def _page(self, request: Request) -> Response:
        live, device = self._link(request)
        return HTMLResponse(page_of(live.screens[device], device.token))

    async def _file(self, request: Request) -> Response:
        self._link(request)
        if found := self._static.get(request.path_params["name"]):
            return Response(found[0], media_type=found[1])
        return _not_found(request, None)

    async def _events(self, request: Request) -> Response:
        live, device = self._link(request)
        if len(live.pages[device]) >= MAX_PAGES:
            raise RefusedError(429, f"This link is open in {MAX_PAGES} pages. Close some.")
        return StreamingResponse(self._stream(live, device), media_type="text/event-stream")

    async def _stream(self, live: LiveTable, device: Device) -> AsyncIterator[str]:
        changed, sent = asyncio.Event(), None
        live.pages[device].add(changed)
        try:
            while not self._is_closing:
                changed.clear()
                if (screen := live.show(device)) != sent:
                    sent = screen
                    yield f"data: {screen.as_json}\n\n"
                try:
                    await asyncio.wait_for(changed.wait(), HEARTBEAT_SECONDS)
                except TimeoutError:
                    yield "event: alive\ndata:\n\n"
        finally:
            live.pages[device].discard(changed)

    async def _command(self, request: Request) -> Response:
        live, device = self._link(request)
        if not (command := COMMANDS.get(request.path_params["command"])):
            return _not_found(request, None)
        body = await _body_of(request)
        await live.run(lambda: command(live.table, device, body))
        return Response(status_code=204)


async def _body_of(request: Request) -> Body:
    content = b""
    async for chunk in request.stream():
        content += chunk
        if len(content) > MAX_BODY_BYTES:
            raise RefusedError(413, f"The request is larger than {MAX_BODY_BYTES:,} bytes.")
    try:
        return Body.model_validate_json(content)
    except ValidationError:
        message = "The request is not the JSON that the game's page sends. Reload the page."
        raise RefusedError(400, message) from None


def _refusal(request: Request, error: RefusedError) -> Response:
    return PlainTextResponse(str(error), error.status)


def _not_found(request: Request, error: object) -> Response:
    return PlainTextResponse(f"There is no such page. {OPEN_YOUR_LINK}", 404)
