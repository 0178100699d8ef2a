"""The files that have been read, so that no output overwrites one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gameworks.files.errors import InputError

Identity = tuple[str, int]

_inputs: set[Identity] = set()
_outputs: set[Identity] | None = None
"""The running command's outputs. None in a Python program, which may overwrite what it read."""


@contextmanager
def one_command() -> Iterator[None]:
    """Inside this block, using one file as both an input and an output is an error."""
    global _inputs, _outputs
    earlier, _inputs, _outputs = _inputs, set(), set()
    try:
        yield
    finally:
        _inputs, _outputs = earlier, None


def note_input(path: Path) -> None:
    if identity := _identity(path):
        if _outputs and identity in _outputs:
            raise _clash(path)
        _inputs.add(identity)


def note_output(path: Path) -> None:
    if _outputs is not None and (identity := _identity(path)):
        if identity in _inputs:
            raise _clash(path)
        _outputs.add(identity)


def is_input(path: Path) -> bool:
    return _identity(path) in _inputs


def _identity(path: Path) -> Identity | None:
    """Identifies a file whatever link or letter case it is reached by."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        return None
    return os.path.realpath(path).casefold(), path.stat().st_ino


def _clash(path: Path) -> InputError:
    return InputError(
        f"The result would replace {path}, which this command reads. "
        f"Name another file, as in --out {path.stem}-new{path.suffix}"
    )
