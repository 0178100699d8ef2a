"""Finding a record's fields by their role, such as "pile", "bag", "dice" or "pieces"."""

from gameworks.kit.records import Field, Record


def with_role(record: type[Record], role: str) -> list[Field]:
    return [field for field in record._fields.values() if field.role == role]


def field_at(record: type[Record], role: str, offset: int) -> Field:
    """The log names a pile or some dice by their offset in the state."""
    return next(f for f in with_role(record, role) if f.offset <= offset < f.offset + f.size)
