"""The zip file of XML parts that a workbook is.

The parts are parsed with minidom, because ElementTree renames and drops namespace prefixes, and
both kinds of workbook refer to those in the values of attributes.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.dom import minidom

# Before Python 3.13, minidom writes these as bare characters, which an attribute does not keep.
WHITE_SPACE_REFERENCE = re.compile(rb"&(?=#(9|10|13|x0*[9aAdD]);)")
STAND_IN = "\ufdd0".encode()


class Archive:
    def __init__(self, content: bytes) -> None:
        with zipfile.ZipFile(io.BytesIO(content)) as file:
            self._entries = file.infolist()
            self.parts = {entry.filename: file.read(entry) for entry in self._entries}
        self._opened: dict[str, Any] = {}

    def read(self, name: str) -> Any:
        return minidom.parseString(WHITE_SPACE_REFERENCE.sub(STAND_IN, self.parts[name]))

    def edit(self, name: str) -> Any:
        """The part's document. Changes to it are saved, and other parts keep their bytes."""
        if name not in self._opened:
            self._opened[name] = self.read(name)
        return self._opened[name]

    def to_bytes(self) -> bytes:
        for name, document in self._opened.items():
            self.parts[name] = document.toxml("UTF-8").replace(STAND_IN, b"&")
        with zipfile.ZipFile(content := io.BytesIO(), "w") as file:
            for entry in self._entries:
                if entry.filename in self.parts:
                    file.writestr(entry, self.parts[entry.filename])
        return content.getvalue()


def children(parent: Any, *names: str) -> list[Any]:
    return [child for child in parent.childNodes if child.localName in names]


def descendants(parent: Any, name: str) -> Iterator[Any]:
    """It does not look inside those that it finds."""
    for child in parent.childNodes:
        yield from [child] if child.localName == name else descendants(child, name)


def new_element(beside: Any, name: str, text: str = "") -> Any:
    """An element in the namespace of another."""
    tag = f"{beside.prefix}:{name}" if beside.prefix else name
    element = beside.ownerDocument.createElementNS(beside.namespaceURI, tag)
    if text:
        element.appendChild(beside.ownerDocument.createTextNode(text))
    return element


def remove(*elements: Any) -> None:
    for element in elements:
        element.parentNode.removeChild(element)


def remove_attributes(element: Any, *names: str) -> None:
    for attribute in list(element.attributes.values()):
        if attribute.localName in names:
            element.removeAttributeNode(attribute)
