"""Where each sheet was read from, so that an edited copy of its file can be written."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

from gameworks.files.errors import InputError
from gameworks.files.tables import MAX_BYTES, Row
from gameworks.files.text import read_bytes
from gameworks.kit.sheets.arguments import Arguments
from gameworks.kit.sheets.columns import Column


@dataclass(frozen=True)
class SheetLayout:
    """The rows as they were typed, before `replace` was applied."""

    worksheet: str
    separator: str
    header: Row
    cards: Sequence[Row]
    totals: Sequence[Row]
    copies: Column | None


@dataclass(frozen=True)
class SheetSource:
    file: Path
    checksum: bytes
    worksheet: str | None
    arguments: Arguments
    layout: SheetLayout

    def content(self) -> bytes:
        """The file's bytes, which must be those that the game was made from."""
        content = read_bytes(self.file, MAX_BYTES)
        if checksum_of(content) != self.checksum:
            raise InputError(
                f"{self.file} has changed since the game was loaded, so the edits may not fit it. "
                "Load the game again."
            )
        return content


# It is no attribute of a sheet's class, so that it stays out of pickles and fingerprints.
_sources: WeakKeyDictionary[type, SheetSource] = WeakKeyDictionary()


def checksum_of(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def with_source(sheet: type, source: SheetSource) -> type:
    _sources[sheet] = source
    return sheet


def source_of_sheet(sheet: type) -> SheetSource:
    for each in sheet.__mro__:
        if each in _sources:
            return _sources[each]
    raise InputError(
        f"The sheet of {sheet.__name__} was read by another process, so its file is not known. "
        "Load the game in this one, with gw.game."
    )
