"""Compiled code on disk. A file is named by its content's fingerprint, so it is never stale."""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gameworks.files.atomic import write_atomically
from gameworks.files.cache import cache_folder, is_ours, private_folders, trim

CHECKSUM_BYTES = 32
TRIMS_PER_LIMIT = 50


@dataclass
class Quota:
    """The disk space allowed for one kind of file."""

    names: re.Pattern[str]
    max_bytes: int
    until_trim: int = 0
    """Bytes until the next trim. Listing the folder is slow, so not every write does it."""

    def record_write(self, folder: Path, size: int) -> None:
        self.until_trim -= size
        if self.until_trim < 0:
            self.until_trim = self.max_bytes // TRIMS_PER_LIMIT
            trim(folder, self.names, self.max_bytes - self.until_trim)


# A bot takes minutes to train, so no amount of compiling may push one out.
BOTS = Quota(re.compile(r"bot_[0-9a-f]{32}"), 1_000_000_000)
CODE = Quota(re.compile(r"(?!bot_)[a-z]+_[0-9a-f]{32}"), 500_000_000)


def read(name: str) -> bytes | None:
    for folder in private_folders():
        with suppress(OSError), (folder / name).open("rb") as file:
            # Of the open file, in case the folder was swapped since it was checked.
            stored = file.read() if is_ours(os.fstat(file.fileno())) else b""
            code = stored[CHECKSUM_BYTES:]
            if stored[:CHECKSUM_BYTES] == hashlib.sha256(code).digest():
                with suppress(OSError):
                    os.utime(folder / name)  # it now counts as recently used
                return code
    return None


def remove(name: str) -> None:
    with suppress(OSError):
        (cache_folder() / name).unlink()


def write(name: str, code: bytes) -> None:
    """Store the code if any folder will take it. Readers see the whole file or none."""
    with suppress(OSError):
        folder, content = cache_folder(), hashlib.sha256(code).digest() + code
        write_atomically(folder / name, content)
        (BOTS if BOTS.names.fullmatch(name) else CODE).record_write(folder, len(content))
