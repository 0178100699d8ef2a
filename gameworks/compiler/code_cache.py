"""Compiled code on disk. A file is named by its content's fingerprint, so it is never stale."""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gameworks.files.atomic import write_atomically
from gameworks.files.paths import cache_folder, is_writable

CHECKSUM_BYTES = 32


def read(name: str) -> bytes | None:
    for folder in _folders():
        with contextlib.suppress(OSError):
            stored = (folder / name).read_bytes()
            code = stored[CHECKSUM_BYTES:]
            if stored[:CHECKSUM_BYTES] == hashlib.sha256(code).digest():
                return code
    return None


def write(name: str, code: bytes) -> None:
    """Store the code if any folder will take it. Readers see the whole file or none."""
    for folder in _folders():
        with contextlib.suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(folder / name, hashlib.sha256(code).digest() + code)
            return


def _folders() -> Iterator[Path]:
    folder = cache_folder()
    yield folder
    if hasattr(os, "getuid") and not is_writable(folder):
        with contextlib.suppress(OSError):
            spare = Path(tempfile.gettempdir()) / f"gameworks-{os.getuid()}"
            spare.mkdir(mode=0o700, exist_ok=True)
            # What is found here gets executed, so nobody else may be able to write to it.
            status = spare.lstat()
            if status.st_uid == os.getuid() and not status.st_mode & 0o077:
                yield spare
