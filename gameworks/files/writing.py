"""Writing a file for a user, without ever losing what they had under that name."""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from gameworks.files import atomic
from gameworks.files.cache import BLOCK_BYTES, cache_folder, trim
from gameworks.files.errors import InputError
from gameworks.files.inputs import is_input
from gameworks.files.paths import is_stream, numbered
from gameworks.files.terminal import print_stderr

Content = str | bytes | Iterable[str]
CHECKSUM_FILE_NAME = re.compile("[0-9a-f]{64}")
MAX_CHECKSUM_FILES = 5000


def write_file(path: Path, content: Content, *, keep_ours: bool = False) -> None:
    """Replace the file atomically. Text becomes UTF-8, and may come in pieces.

    An earlier file is kept under another name, unless it is just as we last wrote it there.
    With `keep_ours` it is kept even then, and the new file will be kept in the same way.
    A file that this process has read is always kept.
    """
    pieces = [content] if isinstance(content, str | bytes) else content
    encoded = (each.encode(errors="replace") if isinstance(each, str) else each for each in pieces)
    try:
        if is_stream(path):
            with path.open("wb") as stream:
                stream.writelines(encoded)
        elif backup := _replace(Path(os.path.realpath(path)), encoded, keep_ours):
            shown = backup if path.is_symlink() else path.with_name(backup.name)
            print_stderr(f"Kept the earlier {path} as {shown}")
    except OSError as error:
        advice = " If another program has it open, close it there." if os.name == "nt" else ""
        raise InputError(f"Cannot write {path}: {error.strerror or error}.{advice}") from None


def write_beside(path: Path, text: str) -> Path:
    """Writes to this path or, if it holds something else, the next free one. Returns the path."""
    content = text.encode(errors="replace")
    checksum = hashlib.sha256(content).digest()
    free = next(
        each
        for each in numbered(path)
        if not os.path.lexists(each) or (each.is_file() and _checksum(each) == checksum)
    )
    write_file(free, content)
    return free


def _replace(path: Path, pieces: Iterable[bytes], keep_ours: bool) -> Path | None:
    """Returns the new name of the earlier file, if it was kept."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic.temp_file_for(path) as temp_file:
        with temp_file.open("wb") as file:
            file.writelines(pieces)
            atomic.flush_to_drive(file)  # some systems report a full disk only now
        checksum = _checksum(temp_file)
        safe_to_overwrite = (
            {checksum} if keep_ours or is_input(path) else {checksum, _last_written(path)}
        )
        backup = None
        if path.is_file() and _checksum(path) not in safe_to_overwrite:
            backup = _replace_and_keep(temp_file, path)
        else:
            atomic.rename(temp_file, path)
    with suppress(OSError):  # if this fails, the next write just keeps a needless backup
        checksum_file = _checksum_file(path)
        checksum_file.parent.mkdir(exist_ok=True)
        atomic.write_atomically(checksum_file, b"" if keep_ours else checksum)
        trim(checksum_file.parent, CHECKSUM_FILE_NAME, MAX_CHECKSUM_FILES * BLOCK_BYTES)
    return backup


def _replace_and_keep(temp_file: Path, path: Path) -> Path:
    candidates = (path.with_stem(f"{path.stem}.old{number}") for number in count(1))
    backup = next(candidate for candidate in candidates if not os.path.lexists(candidate))
    atomic.inherit_permissions(temp_file, path)
    try:
        atomic.rename(path, backup)
        atomic.rename(temp_file, path)
    finally:
        if not path.exists():
            atomic.rename(backup, path)
    return backup


def _checksum_file(path: Path) -> Path:
    """The cache file with the checksum of what we last wrote to this path."""
    return cache_folder() / "written" / hashlib.sha256(os.fsencode(path)).hexdigest()


def _last_written(path: Path) -> bytes:
    try:
        return _checksum_file(path).read_bytes()
    except OSError:
        return b""


def _checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
