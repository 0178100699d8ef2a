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
"""Those of this process, for which no cache is needed."""
_obeyed: list["CodeOrigin"] = []


@dataclass(frozen=True)
class CodeOrigin:
    """A file or a run that names code."""

    name: str
    folders: Sequence[Path]
    """Code in these is beside it."""

    @classmethod
    def of_file(cls, name: PathName) -> "CodeOrigin":
        return cls(os.fspath(name), [user_path(name).absolute().parent.resolve()])

    def permit(self, code: PathName) -> None:
        """Refuses code that is neither beside it, nor known from an earlier run of that code."""
        path = source_path(code)
        if not os.path.lexists(path):  # loading it says so
            return
        # Not beside it through a link, which an archive can hold too.
        real = Path(os.path.realpath(path))
        if real.parent not in self.folders and not _is_trusted(real):
            raise InputError(
                f"{self.name} names the Python file {real}, which is not beside it, and which "
                f'you have not used before. If you trust that file, type: gameworks trust "{real}"'
            )
        trust(real)


@contextmanager
def obeying(origin: CodeOrigin) -> Iterator[None]:
    """Meanwhile, what seems to be typed by the user comes from there."""
    _obeyed.append(origin)
    try:
        yield
    finally:
        _obeyed.pop()


def before_running(path: Path) -> None:
    if _obeyed:
        _obeyed[-1].permit(path)
    else:
        trust(path)


def trust(path: Path) -> None:
    for mark in _marks(path):
        _trusted.add(mark)
        if code_cache.read(mark) is None:
            code_cache.write(mark, b"")


def source_path(name: PathName) -> Path:
    """It may have been typed on Windows."""
    path = user_path(name)
    return path if os.path.exists(path) else Path(str(path).replace("\\", "/"))  # noqa: PTH110


def _is_trusted(path: Path) -> bool:
    return any(mark in _trusted or code_cache.read(mark) is not None for mark in _marks(path))


def _marks(path: Path) -> list[str]:
    """One for its place, which outlasts an edit, and one for its content, which outlasts a move."""
    known = [b"place " + os.fsencode(os.path.realpath(path))]
    if os.access(path, os.R_OK) and path.is_file():
        with path.open("rb") as file:
            known.append(b"content " + hashlib.file_digest(file, "sha256").digest())
    return [f"trusted_{hashlib.sha256(each).hexdigest()[:32]}" for each in known]
