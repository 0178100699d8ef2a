"""Which files some code reads, so that it need not run again until one of them changes."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from gameworks.files.cache import cache_folder

Digests = dict[Path, bytes | None]
"""None for a file that could not be read."""

_noted: ContextVar[Digests | None] = ContextVar("noted", default=None)


@contextmanager
def files_read() -> Iterator[Digests]:
    """Each file that this thread opens in the block, as it was when it was first opened."""
    _start_listening()
    digests: Digests = {}
    token = _noted.set(digests)
    try:
        yield digests
    finally:
        _noted.reset(token)
    own_folder = cache_folder()
    for path in [path for path in digests if path.is_relative_to(own_folder)]:
        del digests[path]


def has_changed(digests: Digests) -> bool:
    return any(_digest(path) != digest for path, digest in digests.items())


@cache
def _start_listening() -> None:
    """Rules may read their data with any library, and only Python itself hears of them all."""
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or (digests := _noted.get()) is None or isinstance(arguments[0], int):
        return
    path = Path(os.fsdecode(arguments[0])).absolute()
    if path not in digests and "__pycache__" not in path.parts:
        digests[path] = None  # first, since taking its digest opens it again
        digests[path] = _digest(path)


def _digest(path: Path) -> bytes | None:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
    return None
