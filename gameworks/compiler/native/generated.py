"""The instructions that stand in for `compiler.primitives`."""

from typing import Any

from numba.core import errors, types
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic

from gameworks.compiler import primitives
from gameworks.compiler.native.primitives import INT, NATIVE, present


def _kept_number(_: Any, value: Any) -> Any:
    if not isinstance(present(value), types.Integer | types.Boolean):
        raise errors.TypingError(primitives.NOT_KEPT)
    return INT(INT), lambda context, builder, sig, args: args[0]


def _widened(_: Any, value: Any) -> Any:
    kind = INT if isinstance(value, types.Integer) else value
    return kind(kind), lambda context, builder, sig, args: impl_ret_borrowed(
        context, builder, kind, args[0]
    )


NATIVE[primitives.kept_number] = intrinsic(_kept_number)
NATIVE[primitives.widened] = intrinsic(_widened)
