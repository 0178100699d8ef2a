"""The one way to write a file for a user. Nothing of theirs is ever lost to it."""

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
RECEIPT = re.compile("[0-9a-f]{64}")
MAX_RECEIPTS = 5000


def write_file(path: Path, content: Content, *, keep_ours: bool = False) -> None:
    """Replace the file whole or not at all. Text becomes UTF-8, and may come in pieces.

    An earlier file is kept under another name, unless it is just as we last wrote it there.
    With `keep_ours` it is kept even then, and so is this one when it is replaced in its turn.
    A file that this process has read is always kept.
    """
    pieces = [content] if isinstance(content, str | bytes) else content
    encoded = (each.encode(errors="replace") if isinstance(each, str) else each for each in pieces)
    try:
        if is_stream(path):
            with path.open("wb") as stream:
                stream.writelines(encoded)
        elif kept := _replace(Path(os.path.realpath(path)), encoded, keep_ours):
            shown = kept if path.is_symlink() else path.with_name(kept.name)
            print_stderr(f"Kept the earlier {path} as {shown}")
    except OSError as error:
        advice = " If another program has it open, close it there." if os.name == "nt" else ""
        raise InputError(f"Cannot write {path}: {error.strerror or error}.{advice}") from None


def write_beside(path: Path, text: str) -> Path:
    """Under this name or, if that holds something else, the next that is free. Gives the name."""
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
    """Gives the new name of the earlier file, if it was kept."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic.temp_file_for(path) as draft:
        with draft.open("wb") as file:
            file.writelines(pieces)
            atomic.flush_to_drive(file)  # some systems tell of a full disk only now
        checksum = _checksum(draft)
        expendable = {checksum} if keep_ours or is_input(path) else {checksum, _last_written(path)}
        kept = None
        if path.is_file() and _checksum(path) not in expendable:
            kept = _replace_and_keep(draft, path)
        else:
            atomic.rename(draft, path)
    with suppress(OSError):  # without a receipt, the next write keeps one file too many
        receipt = _receipt(path)
        receipt.parent.mkdir(exist_ok=True)
        atomic.write_atomically(receipt, b"" if keep_ours else checksum)
        trim(receipt.parent, RECEIPT, MAX_RECEIPTS * BLOCK_BYTES)
    return kept


def _replace_and_keep(draft: Path, path: Path) -> Path:
    spares = (path.with_stem(f"{path.stem}.old{number}") for number in count(1))
    kept = next(spare for spare in spares if not os.path.lexists(spare))
    atomic.inherit_permissions(draft, path)
    try:
        atomic.rename(path, kept)
        atomic.rename(draft, path)
    finally:
        if not path.exists():
            atomic.rename(kept, path)
    return kept


def _receipt(path: Path) -> Path:
    """Holds the checksum of what we last wrote to this path, since a CSV has no room for a mark."""
    return cache_folder() / "written" / hashlib.sha256(os.fsencode(path)).hexdigest()


def _last_written(path: Path) -> bytes:
    try:
        return _receipt(path).read_bytes()
    except OSError:
        return b""


def _checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
