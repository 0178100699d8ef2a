"""Tells LLVM which loads and stores cannot touch the same bytes (type-based alias analysis).

Without it, any store to an array might change `state.players`, a link or a list's size, and each
would be read again. An access with no tag may touch anything, so only what is sure gets one.
"""

from typing import Any

from llvmlite import ir

from gameworks.kit.records import Field, Record
from gameworks.kit.state import Ledger, Observation, State
from gameworks.kit.streams import Rng

ARRAY_ITEM, LIST_HEADER, LIST_ITEM = "array item", "list header", "list item"


def field_tag(record: type[Record], field: Field) -> str | None:
    """For a single number or link. Other records may be laid over bytes that have other uses."""
    is_sure = issubclass(record, State | Observation | Ledger | Rng) and field.role != "alias"
    return f"field {field.name}" if is_sure else None


def tagged(access: Any, tag: str | None) -> Any:
    """Accesses with different tags are apart. `allocator.ll` has one more under the same root."""
    if tag:
        node, zero = access.module.add_metadata, ir.IntType(64)(0)
        kind = node([tag, node(["gameworks"]), zero])
        access.set_metadata("tbaa", node([kind, kind, zero]))
    return access
