"""Writing users' files. It imports nothing heavy, since `--help` loads it."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

import gameworks as gw


def target(name: str | os.PathLike[str], *suffixes: str) -> Path:
    """A file to write later. It is checked now, before any time is spent."""
    name = os.fspath(name)
    path = Path(name).expanduser()
    if path.suffix.lower() not in suffixes:
        raise gw.InputError(f"Give a file name that ends in {' or '.join(suffixes)}, not {name!r}.")
    if path.is_dir():
        raise gw.InputError(f"{name} is a folder. Give the name of a file.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise gw.InputError(f"Cannot write {name}: {folder} is not a folder open to writing.")
    return path


def optional_target(name: str | None, *suffixes: str) -> Path | None:
    return None if name is None else target(name, *suffixes)


def write_file(path: Path, pieces: Iterable[str]) -> None:
    """The file is replaced whole or not at all."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".gameworks-") as scratch:
            draft = Path(scratch) / "draft"
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.writelines(pieces)
            draft.replace(path)
    except OSError as error:
        raise gw.InputError(f"Cannot write {path}: {error.strerror}.") from None
