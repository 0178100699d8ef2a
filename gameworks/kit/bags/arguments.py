"""An argument that is one resource, a cost or a bag. The compiler picks the case by its type."""

from typing import Any

from gameworks.files.errors import InputError
from gameworks.kit.records import Record

NO_AMOUNTS = (
    "give a resource such as Resource.WOOD, a bag, or a cost. Make a cost outside the functions, "
    'with kit.cost(Resource, "2 wood, 1 stone").'
)


def resources_in(what: Any) -> tuple[int, int, bool]:
    """The first resource that it concerns, one past the last, and whether it is a single one."""
    if hasattr(what, "__index__") and not hasattr(what, "__len__"):
        return what, what + 1, True
    amounts: Any = getattr(what, "counts", None) if isinstance(what, Record) else what
    if isinstance(amounts, str | dict) or not hasattr(amounts, "__len__"):
        raise InputError(f"{what!r} cannot be paid or gained: {NO_AMOUNTS}")
    return 0, len(amounts), False


def amount_of(what: Any, resource: int) -> int:
    amount: int = what[resource] if hasattr(what, "__len__") else int(what == resource)
    return amount


def total_lacking(bag: Any, what: Any, count: int, wild: int, discount: Any) -> int:
    """The resources that the bag lacks, less its spare wilds. Compiled, it takes all at once.

    It does not check that `what` and `discount` have as many resources as the bag.
    """
    total = 0
    for kind, held in enumerate(bag.counts):
        due = amount_of(what, kind) * count - (0 if discount is None else amount_of(discount, kind))
        total += max(due - held, -held if kind == wild else 0)
    return total
