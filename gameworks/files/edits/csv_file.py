"""Editing a CSV file in place. The csv module would quote and space every cell in its own way."""

import codecs
import re
from collections.abc import Iterator, Mapping

from gameworks.files.edits.cells import Address, Edit
from gameworks.files.paths import PathName
from gameworks.files.text import encoding_of

BYTE_ORDERS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def edited_csv(
    content: bytes, path: PathName, separator: str, edits: Mapping[Address, Edit]
) -> bytes:
    encoding = BYTE_ORDERS.get(content[:2]) or encoding_of(content, path)
    text = content.decode(encoding)
    body = text.removeprefix("\ufeff").removesuffix("\x1a")
    rows = list(_rows(body, separator))
    for cell, edit in edits.items():
        fields, _ = rows[cell.row - 1]
        fields += [""] * (cell.column + 1 - len(fields))
        fields[cell.column] = _field(edit.new, fields[cell.column], separator)
    edited = "".join(separator.join(fields) + end for fields, end in rows)
    return text.replace(body, edited, 1).encode(encoding, "replace")


def _rows(text: str, separator: str) -> Iterator[tuple[list[str], str]]:
    """Each row's fields as they stand in the file, and its line end."""
    gap = re.escape(separator)
    fields = []
    for field, end in re.findall(rf'((?: *(?:"[^"]*")+)?[^{gap}\r\n]*)({gap}|\r*\n|\r|\Z)', text):
        fields.append(field)
        if end != separator:
            yield fields, end
            fields = []


def _field(text: str, old: str, separator: str) -> str:
    bare = old.lstrip(" ")
    if "\r\n" in old:
        text = text.replace("\n", "\r\n")
    if bare.startswith('"') or not {separator, '"', "\n"}.isdisjoint(text):
        text = '"' + text.replace('"', '""') + '"'
    return old.removesuffix(bare) + text
