"""`for member in bits`, as `Bits.__iter__` does it."""

from typing import Any

from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_builtin

from gameworks.compiler.native.records import WORD, BitsIterator, BitsStruct
from gameworks.kit.records import size_of


def _word_count(bits: BitsStruct) -> int:
    return size_of(bits.record) // 8


@lower_builtin("getiter", BitsStruct)
def _start(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    count = _word_count(sig.args[0])
    loop = context.make_helper(builder, sig.return_type)
    loop.words = cgutils.alloca_once(builder, WORD, size=count)
    cgutils.raw_memcpy(builder, loop.words, args[0], WORD(count), 8)
    loop.word = cgutils.alloca_once_value(builder, WORD(0))
    loop.left = cgutils.alloca_once_value(builder, builder.load(loop.words))
    return loop._getvalue()


@lower_builtin("iternext", BitsIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    loop = context.make_helper(builder, sig.args[0], args[0])
    with builder.if_then(cgutils.is_null(builder, builder.load(loop.left))):
        for later in map(WORD, range(1, _word_count(sig.args[0].bits))):
            is_next = builder.and_(
                cgutils.is_null(builder, builder.load(loop.left)),
                builder.icmp_signed("<", builder.load(loop.word), later),
            )
            with builder.if_then(is_next):
                builder.store(later, loop.word)
                builder.store(builder.load(builder.gep(loop.words, [later])), loop.left)
    left, first = builder.load(loop.left), builder.shl(builder.load(loop.word), WORD(6))
    result.set_valid(cgutils.is_not_null(builder, left))
    result.yield_(builder.add(first, builder.cttz(left, cgutils.false_bit)))
    builder.store(builder.and_(left, builder.sub(left, WORD(1))), loop.left)
