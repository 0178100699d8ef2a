"""Paths as users type them."""

import os
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from gameworks.files.errors import InputError
from gameworks.files.inputs import is_input, note_input, note_output

PathName = str | os.PathLike[str]


def user_path(name: PathName) -> Path:
    """`~/x` and `~ana/x` are in a home folder. `~draft.csv` and `~$book.xlsx` are just names."""
    path = Path(name)
    if not os.fspath(name).startswith("~") or "\0" in str(path):
        return path
    first, *rest = path.parts
    home = os.path.expanduser(first)  # noqa: PTH111 (Path.expanduser raises for such names)
    is_home = first == "~" or (os.path.isdir(home) and not os.path.lexists(first))  # noqa: PTH112
    return Path(home, *rest) if is_home else path


def is_writable(folder: Path) -> bool:
    """Whether files can be made in this folder, once it has been made itself."""
    folder = folder.absolute()
    nearest = next((path for path in (folder, *folder.parents) if os.path.lexists(path)), folder)
    return os.access(nearest, os.W_OK | os.X_OK) and nearest.is_dir()


def output_path(name: PathName, *suffixes: str) -> Path:
    """A file to write later. It is checked now, before any time is spent."""
    name, path = os.fspath(name), user_path(name)
    if path.suffix.lower() not in suffixes or "\0" in name:
        raise InputError(f"Give a file name that ends in {' or '.join(suffixes)}, not {name!r}.")
    real = Path(os.path.realpath(path))
    if os.path.isdir(real):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        raise InputError(f"{name} is a folder. Give the name of a file.")
    if not (is_writable(real.parent) or is_stream(path)):
        raise InputError(f"Cannot write {name}: {real.parent} is not a folder open to writing.")
    note_output(path)
    return path


def optional_output_path(name: str | None, *suffixes: str) -> Path | None:
    return None if name is None else output_path(name, *suffixes)


def is_stream(path: Path) -> bool:
    """A pipe or a device: it is written to, and never replaced."""
    return os.path.exists(path) and not (path.is_file() or path.is_dir())  # noqa: PTH110


def numbered(path: Path) -> Iterator[Path]:
    """This name, then NAME-2, NAME-3 and so on."""
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def default_output(name: str, inputs: Iterable[str | None]) -> str:
    """This name or, if that is one of the inputs, the next numbered name that is free."""
    for each in filter(None, inputs):
        note_input(user_path(each))
    if not is_input(Path(name)):
        return name
    return str(next(path for path in numbered(Path(name)) if not os.path.lexists(path)))
