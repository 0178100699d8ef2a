"""The compiled forms of `kit.bags.arguments`."""

from collections.abc import Callable
from typing import Any

from numba.core import errors, types
from numba.extending import intrinsic

from gameworks.compiler.native.primitives import INT, NATIVE
from gameworks.compiler.native.records import RecordType
from gameworks.kit.bags import arguments


def _case_for(what: Any, single: Any, bag: Any, cost: Any) -> Callable[..., Any]:
    if isinstance(what, types.Integer):
        case = single
    elif isinstance(what, RecordType) and "counts" in what.record._fields:
        case = bag
    elif isinstance(getattr(what, "dtype", None), types.Integer):
        case = cost
    else:
        raise errors.TypingError(f"a {what} cannot be paid or gained: {arguments.NO_AMOUNTS}")
    return lambda context, builder, sig, args: context.compile_internal(builder, case, sig, args)


def _resources_in(_: Any, what: Any) -> Any:
    return types.Tuple([INT, INT, types.boolean])(what), _case_for(
        what,
        lambda resource: (resource, resource + 1, True),
        lambda bag: (0, len(bag.counts), False),
        lambda cost: (0, len(cost), False),
    )


def _amount_of(_: Any, what: Any, resource: Any) -> Any:
    return INT(what, INT), _case_for(
        what,
        lambda single, resource: 1,
        lambda bag, resource: bag.counts[resource],
        lambda cost, resource: cost[resource],
    )


NATIVE[arguments.resources_in] = intrinsic(_resources_in)
NATIVE[arguments.amount_of] = intrinsic(_amount_of)
