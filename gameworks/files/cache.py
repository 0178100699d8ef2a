"""Where the cache is, and how it stays small.

Cached code is executed, so only a folder that is private to this user is ever used.
"""

import os
import re
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gameworks.files.paths import is_writable, user_path

BLOCK_BYTES = 4096
"""What the smallest file takes up on most disks."""


def private_folders() -> Iterator[Path]:
    """The cache folders to read from, best first. The last is written to, if it is writable."""
    import platformdirs

    named = os.environ.get("GAMEWORKS_CACHE") or os.environ.get("NUMBA_CACHE_DIR")
    chosen = user_path(named) if named else platformdirs.user_cache_path("gameworks", False)
    chosen = Path(os.path.realpath(chosen))
    candidates = [chosen]
    if sys.platform != "win32":
        per_user = f"gameworks-{os.geteuid()}"
        candidates.append(chosen / per_user)
        with suppress(OSError):
            candidates.append(Path(tempfile.gettempdir(), per_user))
    for folder in candidates:
        if _make_private(folder):
            yield folder
            if is_writable(folder):
                return


def cache_folder() -> Path:
    """The cache folder to write to. Raises an OSError if there is none."""
    for folder in filter(is_writable, private_folders()):
        return folder
    raise OSError("there is no private folder for the cache")


def is_ours(status: os.stat_result) -> bool:
    return sys.platform == "win32" or status.st_uid == os.geteuid()


def trim(folder: Path, names: re.Pattern[str], max_bytes: int) -> None:
    """Delete the files with such names that were used longest ago, until the rest fit."""
    found = []
    with os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):  # another process may be trimming too
                if names.fullmatch(entry.name):
                    status = entry.stat(follow_symlinks=False)
                    found.append((status.st_mtime_ns, entry.name, max(status.st_size, BLOCK_BYTES)))
    total = 0
    for _, name, size in sorted(found, reverse=True):
        total += size
        if total > max_bytes:
            with suppress(OSError):
                (folder / name).unlink()


def _make_private(folder: Path) -> bool:
    """Creates the folder if it is missing, and returns whether it is private."""
    try:
        if not os.path.lexists(folder):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return False
    excludes_others = sys.platform == "win32" or not status.st_mode & 0o077
    return stat.S_ISDIR(status.st_mode) and is_ours(status) and excludes_others
