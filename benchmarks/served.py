"""A real `gameworks serve` in a process of its own, and a client that plays as a page does."""

import http.client
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

TIMEOUT = 300


class Served:
    """Starts the server in this folder, and waits until it has printed its links."""

    def __init__(self, folder: Path, *words: object) -> None:
        command = [sys.executable, "-m", "gameworks", "serve", *map(str, words)]
        if "--port" not in command:
            command += ["--port", "0"]
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115 (`kill` closes it)
        self.process = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=self._errors, encoding="utf-8"
        )
        self.printed = ""
        for line in self.process.stdout or ():
            self.printed += line
            if "--new" in line:
                break
        self.links = re.findall(r"http://\S+", self.printed)
        if not self.links:
            raise RuntimeError(self.kill())

    def kill(self) -> str:
        """As `kill -9` does. Returns what it wrote to stderr."""
        if self._errors.closed:
            return ""
        self.process.kill()
        self.process.communicate()
        with self._errors:
            self._errors.seek(0)
            return self._errors.read()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


class Client:
    def __init__(self, link: str) -> None:
        self._address, self.path = urlsplit(link).netloc, urlsplit(link).path
        self._events: http.client.HTTPResponse | None = None
        self.screen: dict[str, Any] = {}

    def request(self, path: str, body: Any = None, **headers: str) -> tuple[int, str]:
        response = self.open(path, body, **headers)
        with response:
            return response.status, response.read().decode()

    def open(self, path: str, body: Any = None, **headers: str) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection(self._address, timeout=TIMEOUT)
        method = "GET" if body is None else "POST"
        connection.request(method, path, body, {"connection": "close", **headers})
        return connection.getresponse()

    def send(self, command: str, **body: Any) -> tuple[int, str]:
        content = json.dumps({"step": self.screen.get("step", ""), **body})
        return self.request(f"{self.path}/{command}", content)

    def next_screen(self) -> dict[str, Any]:
        self._events = self._events or self.open(f"{self.path}/events")
        while not (line := self._events.readline()).startswith(b"data: "):
            if not line:
                raise ConnectionError("The server has closed the stream.")
        self.screen = json.loads(line.removeprefix(b"data: "))
        return self.screen

    def reload(self) -> dict[str, Any]:
        self.close()
        return self.next_screen()

    def close(self) -> None:
        if self._events:
            self._events.close()
        self._events = None


def random_answer(table: str, rng: random.Random) -> list[int]:
    """One of the answers that the table's HTML offers."""
    if actions := re.findall(r'data-action="(\d+)"', table):
        return [int(rng.choice(actions))]
    if sets := json.loads(re.findall(r"data-sets='(.*?)'", table)[0]):
        return [rng.choice(sets)[1]]
    least, most, closing = (
        int(re.findall(rf"data-{name}=.(\d+)", table)[0]) for name in ("least", "most", "closing")
    )
    things = list(map(int, re.findall(r'data-several="(\d+)"', table)))
    return [*sorted(rng.sample(things, rng.randint(least, most))), closing]
