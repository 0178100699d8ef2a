"""What a server remembers across a restart: its port, its links and each table's present log.

It is kept in the user's private cache, and not beside the logs, which may be shared.
"""

import os
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel

from gameworks.files.atomic import write_atomically
from gameworks.files.cache import cache_folder
from gameworks.files.errors import InputError
from gameworks.runs.game_spec import digest

TOKEN_BYTES = 16


class SavedTable(BaseModel):
    tokens: list[str]
    log: str | None = None


class SavedLinks(BaseModel):
    port: int = 0
    tables: list[SavedTable] = []


class Links:
    def __init__(self, path: Path, afresh: bool) -> None:
        self._path, self._lock, self.saved = path, threading.Lock(), SavedLinks()
        if not afresh:
            with suppress(OSError, ValueError):
                self.saved = SavedLinks.model_validate_json(path.read_bytes())

    def table(self, number: int, devices: int) -> SavedTable:
        while len(self.saved.tables) <= number:
            tokens = [secrets.token_hex(TOKEN_BYTES) for _ in range(devices)]
            self.saved.tables.append(SavedTable(tokens=tokens))
        return self.saved.tables[number]

    def set_log(self, table: SavedTable, path: Path) -> None:
        table.log = path.name
        self.save()

    def save(self) -> None:
        with self._lock:
            write_atomically(self._path, self.saved.model_dump_json().encode(), durable=True)


@contextmanager
def links_for(folder: Path, command: Any, afresh: bool) -> Iterator[Links]:
    """`command` is what makes two servers the same one. Only one of them may run at a time."""
    path = cache_folder() / "servers" / f"{digest([os.path.realpath(folder), command])[:32]}.json"
    path.parent.mkdir(exist_ok=True)
    try:
        lock = FileLock(path.with_suffix(".lock")).acquire(timeout=0)
    except Timeout:
        raise InputError(
            "This game is already being served from this folder. Use the links that it printed, "
            "or stop it first. For more tables at once, give --tables."
        ) from None
    with lock:
        yield Links(path, afresh)
