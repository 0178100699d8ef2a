"""The instructions that stand in for `compiler.atomics`."""

from collections.abc import Callable
from typing import Any

from numba.core import types
from numba.extending import intrinsic

from gameworks.compiler import atomics
from gameworks.compiler.native.primitives import INT, NATIVE
from gameworks.compiler.native.records import WORD


def native(typer: Callable[..., Any]) -> None:
    NATIVE[getattr(atomics, typer.__name__)] = intrinsic(typer)


@native
def atomic_load(_: Any, counter: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return builder.load_atomic(builder.bitcast(args[0], WORD.as_pointer()), "acquire", 8)

    return INT(counter), emit


@native
def atomic_increment(_: Any, counter: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> None:
        builder.atomic_rmw("add", builder.bitcast(args[0], WORD.as_pointer()), WORD(1), "acq_rel")

    return types.none(counter), emit


@native
def compare_and_swap(_: Any, counter: Any, expected: Any, new: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        word = builder.bitcast(args[0], WORD.as_pointer())
        return builder.extract_value(builder.cmpxchg(word, *args[1:], "acq_rel", "acquire"), 1)

    return types.boolean(counter, INT, INT), emit
