"""Which Python files a position, a stored run or a study file may run.

Any of those can come from someone else, and name any file on this machine.
"""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gameworks.compiler import code_cache
from gameworks.files.errors import InputError
from gameworks.files.paths import PathName, user_path

_trusted: set[str] = set()
"""The keys of files that this process has trusted, so that trust works without a cache."""
_origins: list["CodeOrigin"] = []


@dataclass(frozen=True)
class CodeOrigin:
    """A file or a run that names code."""

    name: str
    folders: Sequence[Path]
    """Code in these folders counts as lying beside it."""

    @classmethod
    def of_file(cls, name: PathName) -> "CodeOrigin":
        return cls(os.fspath(name), [user_path(name).absolute().parent.resolve()])

    def permit(self, code: PathName) -> None:
        """Refuse code that is not beside this file or run, unless the user has run it before."""
        path = source_path(code)
        if not os.path.lexists(path):  # loading it says so
            return
        # Follow symbolic links: an archive can hold one that leads out of the folder.
        real = Path(os.path.realpath(path))
        if real.parent not in self.folders and not _is_trusted(real):
            raise InputError(
                f"{self.name} names the Python file {real}, which is not beside it, and which "
                f'you have not used before. If you trust that file, type: gameworks trust "{real}"'
            )
        trust(real)


@contextmanager
def obeying(origin: CodeOrigin) -> Iterator[None]:
    """In this block, files count as named by `origin`, and not by the user."""
    _origins.append(origin)
    try:
        yield
    finally:
        _origins.pop()


def before_running(path: Path) -> None:
    if _origins:
        _origins[-1].permit(path)
    else:
        trust(path)


def trust(path: Path) -> None:
    for key in _trust_keys(path):
        _trusted.add(key)
        if code_cache.read(key) is None:
            code_cache.write(key, b"")


def source_path(name: PathName) -> Path:
    """The path of a source file, whose name may have been typed with Windows backslashes."""
    path = user_path(name)
    return path if os.path.exists(path) else Path(str(path).replace("\\", "/"))  # noqa: PTH110


def _is_trusted(path: Path) -> bool:
    return any(key in _trusted or code_cache.read(key) is not None for key in _trust_keys(path))


def _trust_keys(path: Path) -> list[str]:
    """Two cache keys: one by path, which survives an edit, and one by content, which survives a
    move.
    """
    identities = [b"place " + os.fsencode(os.path.realpath(path))]
    if os.access(path, os.R_OK) and path.is_file():
        with path.open("rb") as file:
            identities.append(b"content " + hashlib.file_digest(file, "sha256").digest())
    return [f"trusted_{hashlib.sha256(each).hexdigest()[:32]}" for each in identities]
