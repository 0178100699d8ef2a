"""Loading a user's Python file, and pointing at the user's line when it fails."""

import hashlib
import importlib
import io
import linecache
import sys
import threading
import traceback
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from gameworks.compiler.ownership import Owner, owner_of_file
from gameworks.engine.user_code.trust import before_running, source_path
from gameworks.files.errors import InputError
from gameworks.files.text import read_text
from gameworks.kit.pitfalls import PitfallError

_loading = threading.RLock()


def load_file(name: str | Path) -> ModuleType:
    """Run a file as a module. It is read again each time, so an edit always counts."""
    path = source_path(name)
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}. Check the path.") from None
    before_running(path)
    path = path.resolve()
    module = ModuleType(f"{path.stem}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}")
    module.__file__ = str(path)
    with _loading:
        before = set(sys.modules)
        sys.modules[module.__name__] = module
        sys.path.insert(0, str(path.parent))
        siblings: Any = _SiblingModuleFinder(path.parent)
        sys.meta_path.insert(sys.meta_path.index(PathFinder), siblings)
        importlib.invalidate_caches()
        linecache.checkcache()
        try:
            exec(_compiled(source, str(path)), vars(module))
        except Exception as error:
            raise InputError(f"{name} could not be loaded. {describe_error(error)}") from error
        finally:
            sys.path.remove(str(path.parent))
            sys.meta_path.remove(siblings)
            siblings.forget(set(sys.modules) - before)
    return module


def _compiled(source: bytes, file: str) -> CodeType:
    linecache.cache.pop(file, None)
    with suppress(SyntaxError, ValueError):
        return compile(source, file, "exec", dont_inherit=True)
    # Python reads neither UTF-16 nor undeclared Windows-1252, and Notepad saves both.
    text = read_text(file, len(source))
    linecache.cache[file] = len(source), None, io.StringIO(text).readlines(), file
    return compile(text, file, "exec", dont_inherit=True)


class _FromSource(SourceFileLoader):
    """Skips Python's bytecode cache, which misses a same-size edit made within the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return _compiled(self.get_data(self.path), self.path)


class _SiblingModuleFinder:
    """Finds the modules that a user's file imports from its own folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def holds(self, name: str, file: str | None) -> bool:
        path = Path(file or "")
        ours = owner_of_file(str(path)) in Owner.GAMEWORKS and name.startswith("gameworks")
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


def describe_error(error: BaseException) -> str:
    """The exception in one line, then the innermost line of the user's code that led to it."""
    if isinstance(error, SyntaxError):
        location = f'\n  File "{error.filename}", line {error.lineno}' if error.lineno else ""
        return f"SyntaxError: {error.msg}{location}"
    if isinstance(error, PitfallError) and error.file:
        return str(error)
    summary = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)
    users_frames = [frame for frame in frames if is_users_file(frame.filename)]
    users_frames = users_frames or ([] if isinstance(error, InputError) else frames)
    if not users_frames:
        return summary
    last = users_frames[-1]
    return f'{summary}\n  File "{last.filename}", line {last.lineno}\n    {last.line}'


def is_users_file(file: str) -> bool:
    """Whether a line of it is worth showing to a game's author."""
    return owner_of_file(file) in Owner.USER | Owner.BUILT_IN_GAME


def in_users_code(error: BaseException) -> bool:
    """Whether the exception came out of a game or a policy that Gameworks was running."""
    frames = traceback.extract_tb(error.__traceback__)
    return any(is_users_file(frame.filename) for frame in frames)
