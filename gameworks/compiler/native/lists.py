"""Making lists of numbers, and appending to them, with less work than Numba's own code does.

Numba starts a list with no spare capacity, zeroes new memory, and gives every list a destructor.
"""

from typing import Any

from numba.core import cgutils, types
from numba.cpython.listobj import ListInstance, get_itemsize

from gameworks.compiler.native.aliasing import LIST_HEADER, LIST_ITEM, tagged
from gameworks.compiler.native.block_pool import ROOM_BYTES
from gameworks.compiler.native.records import WORD

HEADER_BYTES = 24  # of a list's data: its size, its capacity and a flag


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
    capacity = max((ROOM_BYTES - HEADER_BYTES) // item_bytes, len(items))
    new_list = ListInstance(context, builder, kind, None)
    size = WORD(HEADER_BYTES + capacity * item_bytes)
    new_list._list.meminfo = context.nrt.meminfo_new_varsize(builder, size)
    new_list.parent = context.get_constant_null(types.pyobject)
    data = new_list._payload
    for index, item in enumerate(items):
        _store_item(builder, new_list, data, WORD(index), item)
    tagged(builder.store(WORD(capacity), data._get_ptr_by_name("allocated")), LIST_HEADER)
    tagged(builder.store(WORD(len(items)), data._get_ptr_by_name("size")), LIST_HEADER)
    return new_list.value


def append(context: Any, builder: Any, kind: Any, value: Any, item: Any) -> None:
    target = ListInstance(context, builder, kind, value)
    size, capacity = (
        tagged(builder.load(target._payload._get_ptr_by_name(name)), LIST_HEADER)
        for name in ("size", "allocated")
    )
    with cgutils.if_unlikely(builder, builder.icmp_signed(">=", size, capacity)):
        new_capacity = builder.add(builder.add(size, size), WORD(8))
        item_bytes = builder.mul(new_capacity, WORD(get_itemsize(context, kind)))
        wanted = builder.add(item_bytes, WORD(HEADER_BYTES))
        context.nrt.meminfo_varsize_realloc(builder, target.meminfo, wanted)
        tagged(
            builder.store(new_capacity, target._payload._get_ptr_by_name("allocated")), LIST_HEADER
        )
    data = target._payload
    _store_item(builder, target, data, size, item)
    tagged(builder.store(builder.add(size, WORD(1)), data._get_ptr_by_name("size")), LIST_HEADER)


def _store_item(builder: Any, target: Any, data: Any, index: Any, item: Any) -> None:
    pointer = builder.gep(data._get_ptr_by_name("data"), [index], inbounds=True)
    tagged(builder.store(target._datamodel.as_data(builder, item), pointer), LIST_ITEM)
