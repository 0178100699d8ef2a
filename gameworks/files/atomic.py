"""Replacing a file atomically: completely, or not at all."""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

RENAME_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0)


def write_atomically(
    path: Path, content: bytes, *, durable: bool = False, temp_name: str | None = None
) -> None:
    """For Gameworks' own files. The folder must exist, and a failure is an OSError.

    With `durable`, it returns once the drive says that it holds the file.
    A caller that holds a lock can name the temporary file, to remove it after a crash.
    """
    real = Path(os.path.realpath(path))
    with temp_file_for(real, temp_name) as temp_file:
        with temp_file.open("wb") as file:
            file.write(content)
            if durable:
                flush_to_drive(file)
        rename(temp_file, real)
    if durable:
        _flush_folder(real.parent)


@contextmanager
def temp_file_for(path: Path, name: str | None = None) -> Iterator[Path]:
    """An empty file beside `path`, to be renamed to it. If it is not, it is removed."""
    temp_file = path.with_name(name or f".gameworks-{secrets.token_hex(6)}.draft")
    try:
        # The file that it replaces may be private, so this one is too while it is written.
        temp_file.touch(0o600 if path.is_file() else 0o666)
        yield temp_file
    finally:
        with suppress(OSError):
            temp_file.unlink()


def rename(source: Path, destination: Path) -> None:
    """The file takes the owner and permissions of the one that it replaces."""
    inherit_permissions(source, destination)
    for pause in RENAME_PAUSES:
        with suppress(PermissionError):  # on Windows, while a virus scanner or a reader has it open
            source.replace(destination)
            return
        time.sleep(pause)
    source.replace(destination)


def inherit_permissions(new: Path, earlier: Path) -> None:
    """Copies the owner and mode, if the earlier file exists and the system allows it."""
    if sys.platform != "win32":
        with suppress(OSError):
            status = earlier.stat()
            os.chown(new, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
    with suppress(OSError):
        shutil.copymode(earlier, new)


def flush_to_drive(file: BinaryIO) -> None:
    file.flush()
    _flush(file.fileno())


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _flush(descriptor)
        finally:
            os.close(descriptor)


def _flush(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # its fsync leaves the data in the drive's own cache
        import fcntl

        with suppress(OSError):  # not every file system has it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
