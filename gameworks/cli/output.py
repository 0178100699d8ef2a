"""Where a command's result goes."""

import json
import os
import re
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import gameworks as gw

CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """Users' text cannot steer the terminal."""
    return CONTROL_CHARACTERS.sub(lambda found: repr(found[0])[1:-1], str(text))


def say(text: object) -> None:
    print(printable(text))


def complain(text: object) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def show(result: Any, as_json: bool, csv: Path | None = None) -> None:
    """Print a `Result`, and write its table if a file was asked for."""
    if as_json:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False))
    else:
        say(result)
    if csv:
        from gameworks.runs.display import as_csv

        tables = result.chunks() if hasattr(result, "chunks") else [result.table]
        write_file(csv, (as_csv(table, header=not n) for n, table in enumerate(tables)))
        complain(f"Wrote {csv}")


def target(name: str | None, *suffixes: str) -> Path | None:
    """A file to write later. It is checked now, before any time is spent."""
    if name is None:
        return None
    path = Path(name).expanduser()
    if path.suffix.lower() not in suffixes:
        raise gw.InputError(f"Give a file name that ends in {' or '.join(suffixes)}, not {name!r}.")
    if path.is_dir():
        raise gw.InputError(f"{name} is a folder. Give the name of a file.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise gw.InputError(f"Cannot write {name}: {folder} is not a folder open to writing.")
    return path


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
