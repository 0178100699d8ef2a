"""What rules do with bags. `what` is one resource or a whole cost, and `count` multiplies it."""

from typing import Any

from gameworks.files.errors import InputError
from gameworks.kit.bags.bag import (
    MOVED,
    STOLEN,
    Amounts,
    Bag,
    amount_due,
    checked_range,
    log_amount,
    log_move,
    put_in,
    shortfall,
    state_of,
    take_out,
)
from gameworks.kit.names import NONE
from gameworks.kit.primitives import unlikely

NEGATIVE = "The count is below 0. Use kit.gain for what comes in, and kit.pay for what goes out."


def can_pay(
    bag: Amounts, what: Any, count: int = 1, wild: int = NONE, discount: Any = None
) -> bool:
    """Whether the bag holds enough for `pay`."""
    return shortfall(bag, what, count, wild, discount) == 0


def pay(
    bag: Bag[Any],
    what: Any,
    count: int = 1,
    to: Bag[Any] | None = None,
    wild: int = NONE,
    discount: Any = None,
) -> None:
    """Pay into the bag `to`, or out of the game. Every seat sees what is paid.

    `discount` is a bag or a cost that is taken off first. The resource `wild` makes up for what
    the bag then lacks.
    """
    if unlikely(count < 0):
        raise InputError(NEGATIVE)
    if unlikely(shortfall(bag, what, count, wild, discount) > 0):
        raise InputError("The bag holds too little to pay that. Test kit.can_pay(...) first.")
    first, stop = checked_range(bag, what)
    wilds = 0
    for resource in range(first, stop):
        due = amount_due(what, resource, count, discount)
        paid = min(due, bag.counts[resource])
        hand_over(bag, to, resource, paid)
        wilds += due - paid
    if wilds:
        hand_over(bag, to, wild, wilds)
    log_move(bag, MOVED, bag.state_offset, offset_of(to))


def gain(bag: Bag[Any], what: Any, count: int = 1, source: Bag[Any] | None = None) -> int:
    """Add resources, for all to see. A `source` gives as many as it has. Returns how many came."""
    if unlikely(count < 0):
        raise InputError(NEGATIVE)
    first, stop = checked_range(bag, what)
    total = 0
    for resource in range(first, stop):
        amount = amount_due(what, resource, count, None)
        if source is not None:
            amount = min(amount, source[resource])
            take_out(source, resource, amount)
        put_in(bag, resource, amount)
        log_amount(bag, resource, amount)
        total += amount
    log_move(bag, MOVED, offset_of(source), bag.state_offset)
    return total


def hand_over(source: Bag[Any], to: Bag[Any] | None, resource: int, amount: int) -> None:
    take_out(source, resource, amount)
    if to is not None:
        put_in(to, resource, amount)
    log_amount(source, resource, amount)


def offset_of(bag: Bag[Any] | None) -> int:
    if bag is None:
        return 0
    return bag.state_offset


def steal(source: Bag[Any], to: Bag[Any]) -> int:
    """Move one resource at random, and return it; or `NONE` if `source` is empty.

    Only the seats that see one of the two bags learn which it was.
    """
    if unlikely(source.state_offset == 0):
        raise InputError("kit.steal needs a bag of the State to take from, not a local one.")
    if len(source) == 0:
        return NONE
    state = state_of(source)
    resource = source._random_resource(state.chance)
    unaware = ~(source._viewers() | to._viewers())
    if unaware & (1 << state.players) - 1 == 0:
        unaware = 0
    unaware = source._note_unseen_loss(resource, unaware)
    hand_over(source, to, resource, 1)
    to._note_unseen_gain(resource, unaware)
    log_move(source, STOLEN, source.state_offset, to.state_offset)
    return resource
