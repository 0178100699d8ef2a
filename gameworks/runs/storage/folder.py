"""A stored run's folder: what may be in it, and how its files are read and replaced.

Names that start with an underscore are ignored by programs that read a folder of Parquet.
"""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import filelock

from gameworks.files.atomic import write_atomically
from gameworks.files.errors import InputError
from gameworks.files.paths import user_path
from gameworks.runs.arguments import MAX_GAMES
from gameworks.runs.storage import parts
from gameworks.runs.storage.manifest import Manifest
from gameworks.runs.storage.parts import ParquetPart
from gameworks.stats.tally import Tally

MANIFEST, LOCK, TEMP_FILE = "_manifest.json", "_gameworks.lock", "_gameworks.draft"
SOFT_LOCK = "_gameworks.busy"
NO_LOCKS = (errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP)
PART = re.compile(r"part-(\d{10})\.parquet")
SYSTEM_FILES = re.compile(r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|lost\+found|\.nfs\w+")
MAX_FILE_BYTES = 1 << 28
MAX_NAMED = 8


@dataclass
class FolderScan:
    """What the parts in a folder add up to."""

    tally: Tally
    part_sizes: dict[int, int] = field(default_factory=dict)
    """The number of games in each undamaged part, by its first game."""
    missing: list[str] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)


class RunFolder:
    def __init__(self, given: Any) -> None:
        if not isinstance(given, str | os.PathLike) or not str(given).strip() or "\0" in str(given):
            raise InputError(f"A stored run needs the name of a folder, not {given!r}.")
        self.name = os.fspath(given)
        self.path = user_path(self.name).absolute()

    def __str__(self) -> str:
        return self.name

    def names(self) -> list[str]:
        try:
            names = os.listdir(self.path)  # noqa: PTH208
        except FileNotFoundError:
            return []
        except OSError as error:
            raise InputError(f"Cannot use {self} as a run's folder: {error.strerror}.") from None
        return sorted(name for name in names if not SYSTEM_FILES.fullmatch(name))

    def foreign_files(self) -> list[str]:
        """Files that do not belong: any before the run starts, and then only Parquet files."""
        names = self.names()
        others = [name for name in names if name not in (MANIFEST, LOCK, SOFT_LOCK, TEMP_FILE)]
        if MANIFEST not in names:
            return others
        tables = [name for name in others if name.lower().endswith(".parquet")]
        return [name for name in tables if not PART.fullmatch(name) and name[0] not in "._"]

    def manifest(self) -> Manifest | None:
        if MANIFEST not in self.names():
            return None
        content = self._read(MANIFEST)
        try:
            return Manifest.from_json(content)
        except InputError as error:
            raise InputError(f"The manifest {Path(self.name, MANIFEST)} {error}") from None

    def part(self, manifest: Manifest, first: int, min_games: int = 1) -> ParquetPart:
        """The part that starts at this game, which must hold at least `min_games`."""
        name = part_name(first)
        part = parts.decode(self._read(name), manifest.columns)
        if part is None:
            fault = "is damaged"
        elif part.run != manifest.run:
            fault = "belongs to another run"
        elif part.first != first:
            fault = f"holds the games of {part_name(part.first)}"
        elif part.tally.games < min_games:
            fault = "has lost games since the run was opened"
        else:
            return part
        raise InputError(f"{Path(self.name, name)} {fault}.")

    def scan(self, manifest: Manifest, games: int = MAX_GAMES) -> FolderScan:
        """Check the parts that hold the first `games` against their checksums, and add them up."""
        size, scan = manifest.games_per_part, FolderScan(Tally(manifest.columns))
        expected = min(manifest.stored, games)
        present = {int(found[1]) for found in map(PART.fullmatch, self.names()) if found}
        for first in sorted({n for n in present if n < games}.union(range(0, expected, size))):
            name = Path(self.name, part_name(first))
            if first not in present:
                scan.missing.append(f"{name} is missing.")
                continue
            try:
                part = self.part(manifest, first)
            except InputError as error:
                scan.damaged.append(str(error))
                continue
            scan.part_sizes[first] = stored = part.tally.games
            if stored < min(expected - first, size):
                scan.missing.append(f"{name} ends early, after {stored:,} games.")
            if first == scan.tally.games:  # the run ends at the first gap
                is_all_wanted = first + stored <= games
                scan.tally.add(part.tally if is_all_wanted else Tally.of(part.rows(games - first)))
        return scan

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system drops the lock when its process ends.

        On a file system with no locks a lock file is used, which a killed process may leave behind.
        """
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = self._acquired(filelock.FileLock, LOCK)
        except OSError as error:
            if error.errno not in NO_LOCKS:  # filelock itself handles ENOSYS
                raise
            lock = self._acquired(filelock.SoftFileLock, SOFT_LOCK)
        try:
            (self.path / TEMP_FILE).unlink(missing_ok=True)
            yield
        finally:
            lock.release()

    def write(self, name: str, content: bytes) -> None:
        """After a crash the file is the old one or the new one.

        The same holds after a power cut, if the drive really flushes when it is asked to.
        """
        write_atomically(self.path / name, content, durable=True, temp_name=TEMP_FILE)

    def _acquired(self, kind: type[filelock.BaseFileLock], name: str) -> filelock.BaseFileLock:
        lock = kind(self.path / name)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(
                f"{self} holds a run in progress. Wait for it or stop it, or choose another "
                f"folder. If none is running, delete {Path(self.name, name)}."
            ) from None
        return lock

    def _read(self, name: str) -> bytes:
        try:
            with (self.path / name).open("rb") as file:
                return file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES))
        except OSError as error:
            raise InputError(f"Cannot read {Path(self.name, name)}: {error.strerror}.") from None


def part_name(first: int) -> str:
    return f"part-{first:010d}.parquet"


def first_few(lines: list[str], between: str = "\n") -> str:
    more = [f"and {len(lines) - MAX_NAMED:,} more"] if len(lines) > MAX_NAMED else []
    return between.join(lines[:MAX_NAMED] + more)
