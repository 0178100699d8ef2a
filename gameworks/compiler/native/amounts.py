"""The compiled forms of `kit.bags.arguments`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.extending import intrinsic

from gameworks.compiler.native.primitives import INT, NATIVE
from gameworks.compiler.native.records import (
    DATA,
    INT32,
    WORD,
    FieldArrayType,
    RecordType,
    field_pointer,
)
from gameworks.kit.bags import arguments


def _case_for(what: Any, single: Any, bag: Any, cost: Any) -> Callable[..., Any]:
    if isinstance(what, types.Integer):
        case = single
    elif isinstance(what, RecordType) and "counts" in what.record._fields:
        case = bag
    elif isinstance(getattr(what, "dtype", None), types.Integer) and getattr(what, "ndim", 1) == 1:
        case = cost
    else:
        raise errors.TypingError(f"this cannot be paid or gained: {arguments.NO_AMOUNTS}")
    return lambda context, builder, sig, args: context.compile_internal(builder, case, sig, args)


def _resources_in(_: Any, what: Any) -> Any:
    return types.Tuple([INT, INT, types.boolean])(what), _case_for(
        what,
        lambda resource: (resource, resource + 1, True),
        lambda bag: (0, len(bag.counts), False),
        lambda cost: (0, len(cost), False),
    )


def _amount_in(what: Any) -> Callable[..., Any]:
    return _case_for(
        what,
        lambda single, resource: int(single == resource),
        lambda bag, resource: bag.counts[resource],
        lambda cost, resource: cost[resource],
    )


def _amount_of(_: Any, what: Any, resource: Any) -> Any:
    return INT(what, INT), _amount_in(what)


def _is_packed(what: Any) -> bool:
    """Whether its amounts lie side by side, in 16 bits each."""
    is_array = isinstance(what, FieldArrayType) and what.dtype == types.int16
    return is_array or isinstance(what, RecordType)


def _as_vector(context: Any, builder: Any, kind: Any, value: Any, length: int, vector: Any) -> Any:
    """Its amounts, and then zeros."""
    if kind == types.none:
        return vector(None)
    if not _is_packed(kind):
        lanes, amount = vector(None), _amount_in(kind)
        for lane in map(WORD, range(length)):
            each = amount(context, builder, INT(kind, INT), [value, lane])
            lanes = builder.insert_element(lanes, each, lane)
        return lanes
    if isinstance(kind, RecordType):
        start = field_pointer(context, builder, value, kind.field("counts"))
    else:
        start = builder.extract_value(value, DATA)
    packed = ir.VectorType(ir.IntType(16), length)
    amounts = builder.load(builder.bitcast(start, packed.as_pointer()), align=2)
    order = ir.VectorType(INT32, vector.count)([min(n, length) for n in range(vector.count)])
    return builder.sext(builder.shuffle_vector(amounts, packed(None), order), vector)


def _in_each_lane(builder: Any, number: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), builder.trunc(number, vector.element), INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, vector.count)(None))


def _total_lacking(_: Any, bag: Any, what: Any, count: Any, wild: Any, discount: Any) -> Any:
    length = bag.field("counts").shape[0]
    lanes = 1 << (length - 1).bit_length()  # a power of two is added up in fewer steps

    def total(context: Any, builder: Any, args: Any, lane: Any) -> Any:
        vector = ir.VectorType(lane, lanes)
        held, each, less = (
            _as_vector(context, builder, kind, args[index], length, vector)
            for kind, index in ((bag, 0), (what, 1), (discount, 4))
        )
        times, wilds = (_in_each_lane(builder, number, vector) for number in args[2:4])
        short = builder.sub(builder.mul(each, times), builder.add(less, held))
        is_wild = builder.icmp_signed("==", wilds, vector(list(range(lanes))))
        least = builder.select(is_wild, builder.sub(vector(None), held), vector(None))
        short = builder.select(builder.icmp_signed(">", short, least), short, least)
        add_up = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(lane, [vector]),
            f"llvm.vector.reduce.add.v{lanes}{lane}",
        )
        return builder.sext(builder.call(add_up, [short]), WORD)

    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        wide = total(context, builder, args, WORD)
        if not (_is_packed(what) and (discount == types.none or _is_packed(discount))):
            return wide
        # The count is nearly always a constant 1, and then narrow lanes cannot overflow.
        is_once = builder.icmp_signed("==", args[2], WORD(1))
        return builder.select(is_once, total(context, builder, args, INT32), wide)

    return INT(bag, what, INT, INT, discount), emit


NATIVE[arguments.resources_in] = intrinsic(_resources_in)
NATIVE[arguments.amount_of] = intrinsic(_amount_of)
NATIVE[arguments.total_lacking] = intrinsic(_total_lacking)
