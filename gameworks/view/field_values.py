"""A field's bytes, which can be the key of a cache, and the value that they hold."""

import struct
from typing import Any

from gameworks.kit.records import Field, Record


def content_of(record: Record, field: Field) -> bytes:
    start = record._offset + field.offset
    return bytes(record._memory[start : start + field.size])


def value_in(content: bytes, field: Field) -> Any:
    if field.code and not field.shape:
        return struct.unpack(field.code, content)[0]
    return field._view(memoryview(content), 0, field.shape)
