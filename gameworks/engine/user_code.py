"""Loading a user's Python file, and pointing at the user's line when it fails."""

import hashlib
import importlib.util
import linecache
import sys
import threading
import traceback
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from gameworks.engine.references import PACKAGE, STANDARD_LIBRARY
from gameworks.kit.errors import InputError

_loading = threading.RLock()


def load_file(name: str | Path) -> ModuleType:
    """Run a file as a module. It is read again each time, so an edit always counts."""
    path = Path(name).expanduser()
    if not path.exists():
        path = Path(str(path).replace("\\", "/"))  # as typed on Windows
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}. Check the path.") from None
    path = path.resolve()
    module = ModuleType(f"{path.stem}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}")
    module.__file__ = str(path)
    with _loading:
        before = set(sys.modules)
        sys.modules[module.__name__] = module
        sys.path.insert(0, str(path.parent))
        neighbours: Any = _Neighbours(path.parent)
        sys.meta_path.insert(sys.meta_path.index(PathFinder), neighbours)
        importlib.invalidate_caches()
        linecache.checkcache()
        try:
            exec(compile(_decoded(source), path, "exec"), vars(module))
        except Exception as error:
            raise InputError(f"{name} could not be loaded. {describe(error)}") from error
        finally:
            sys.path.remove(str(path.parent))
            sys.meta_path.remove(neighbours)
            neighbours.forget(set(sys.modules) - before)
    return module


def _decoded(source: bytes) -> str:
    if source[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return source.decode("utf-16")
    try:
        return importlib.util.decode_source(source)
    except (SyntaxError, UnicodeDecodeError):
        return source.decode("cp1252")


class _FromSource(SourceFileLoader):
    """Python's own cache misses an edit that keeps a file's size and falls in the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(_decoded(self.get_data(self.path)), self.path, "exec")


class _Neighbours:
    """The modules that a user's file imports from its own folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def holds(self, name: str, file: str | None) -> bool:
        path = Path(file or "")
        ours = str(path).startswith(PACKAGE) and name.startswith("gameworks")
        top = self.folder / name.partition(".")[0]
        return not ours and (path.parent == self.folder or top in path.parents)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if not (spec and type(spec.loader) is SourceFileLoader and self.holds(name, spec.origin)):
            return None
        spec.loader = _FromSource(name, spec.loader.path)
        return spec

    def forget(self, imported: set[str]) -> None:
        # Out of sys.modules, they are read afresh next time, and travel to a cluster by value.
        for name in imported:
            if self.holds(name, getattr(sys.modules[name], "__file__", None)):
                del sys.modules[name]


def describe(error: BaseException) -> str:
    """The exception in one line, then the innermost line of the user's code that led to it."""
    if isinstance(error, SyntaxError):
        place = f'\n  File "{error.filename}", line {error.lineno}' if error.lineno else ""
        return f"SyntaxError: {error.msg}{place}"
    summary = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if is_users_file(frame.filename)]
    own = own or ([] if isinstance(error, InputError) else frames)
    if not own:
        return summary
    return f'{summary}\n  File "{own[-1].filename}", line {own[-1].lineno}\n    {own[-1].line}'


def is_users_file(file: str) -> bool:
    if Path(file).is_relative_to(PACKAGE):
        return Path(file).is_relative_to(Path(PACKAGE) / "games")
    return not (file.startswith((STANDARD_LIBRARY, "<frozen")) or "site-packages" in file)


def in_users_code(error: BaseException) -> bool:
    """Whether the exception came out of a game or a policy that Gameworks was running."""
    frames = traceback.extract_tb(error.__traceback__)
    return any(is_users_file(frame.filename) for frame in frames)
