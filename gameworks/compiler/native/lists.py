"""Making lists of numbers, and appending to them, with less work than Numba's own code does.

Numba starts a list with no room, fills new room with zeros, and gives every list a destructor.
"""

from typing import Any

from numba.core import cgutils, types
from numba.cpython.listobj import ListInstance, get_itemsize

from gameworks.compiler.native.block_pool import ROOM_BYTES
from gameworks.compiler.native.records import WORD

HEADER_BYTES = 24  # of a list's data: its size, its room and a flag


def is_list_of_numbers(context: Any, kind: Any) -> bool:
    """Tuples of numbers count too: all that matters is that the items own no memory."""
    if (
        type(kind) is not types.List
        or context.data_model_manager[kind.dtype].contains_nrt_meminfo()
    ):
        return False
    return bool(0 < get_itemsize(context, kind) <= ROOM_BYTES - HEADER_BYTES)


def build_list(context: Any, builder: Any, kind: Any, items: list[Any]) -> Any:
    item_bytes = get_itemsize(context, kind)
    room = max((ROOM_BYTES - HEADER_BYTES) // item_bytes, len(items))
    made = ListInstance(context, builder, kind, None)
    made._list.meminfo = context.nrt.meminfo_new_varsize(
        builder, WORD(HEADER_BYTES + room * item_bytes)
    )
    made.parent = context.get_constant_null(types.pyobject)
    payload = made._payload
    payload.allocated, payload.size = WORD(room), WORD(len(items))
    for place, item in enumerate(items):
        made.inititem(WORD(place), item, incref=False)
    return made.value


def append(context: Any, builder: Any, kind: Any, value: Any, item: Any) -> None:
    growing = ListInstance(context, builder, kind, value)
    size = growing.size
    longer = builder.add(size, WORD(1))
    with cgutils.if_unlikely(builder, builder.icmp_signed(">", longer, growing._payload.allocated)):
        growing.resize(longer)
    payload = growing._payload
    first = payload._get_ptr_by_name("data")
    builder.store(growing._datamodel.as_data(builder, item), builder.gep(first, [size]))
    payload.size = longer
