"""How a pick of several things becomes actions.

Things are counted by kind, so that a set is picked in only one way. Either each thing is an
action, and they are picked in rising order until a pass. Or each set is an action.
"""

import math
from collections.abc import Callable, Iterable
from functools import cache
from itertools import combinations_with_replacement, product
from keyword import iskeyword
from typing import Any

import numpy as np

from gameworks.files.errors import InputError
from gameworks.kit.primitives import local, unlikely
from gameworks.kit.records import Field, Record, make_record

FIELD = "picking"
ANY_NUMBER = 2**15 - 1
NO_SUCH_OPTION = "An option is not among the things that this decision `picks`."


def picked_field(decision: str) -> str:
    """The field of `picking` that counts what has been picked so far at this decision."""
    is_taken = iskeyword(decision) or decision in ("at_least", "at_most")
    return f"{decision}_" if is_taken else decision


@cache
def counts_record(kinds: int) -> Any:
    return make_record("Counts", Record, [Field("counts", "h", shape=(kinds,))])


def set_bounds(picking: Any, at_least: int, at_most: int) -> None:
    """A bound below 0 counts as 0, so that `count=len(hand) - 7` suits a hand of any size."""
    if unlikely(at_least > max(at_most, 0)):
        raise InputError("In choose_some, at_least is more than at_most.")
    picking.at_least = min(max(at_least, 0), ANY_NUMBER)
    picking.at_most = min(max(at_most, 0), ANY_NUMBER)


def tally(counts: Any, thing: int, copies: int, low: int, high: int) -> None:
    if low <= thing < high:
        counts[thing] += copies
    elif copies:
        raise InputError(NO_SUCH_OPTION)


def allow_next_things(
    legal: Any, offered: Any, picked: Any, picking: Any, shift: int, passing: int
) -> None:
    """The things from the last pick upwards, after which enough are left to reach `at_least`."""
    on_offer = so_far = last = 0
    for thing in range(len(offered)):
        on_offer += int(offered[thing])
        so_far += int(picked[thing])
        last = thing if picked[thing] else last
    needed, left = min(picking.at_least, on_offer) - so_far, 0
    if needed <= 0:
        legal.add(passing)
    if so_far < picking.at_most:
        for thing in range(len(offered) - 1, last - 1, -1):
            spare = int(offered[thing] - picked[thing])
            left += spare
            if spare > 0 and left >= needed:
                legal.add(shift + thing)


def take_things(picked: Any) -> list[int]:
    things = [thing for thing in range(len(picked)) for _ in range(picked[thing])]
    for thing in things:
        picked[thing] = 0
    return things


class Sets:
    """All sets of up to `most` things from `low` to `high` - 1, as the actions from `first` on.

    They are numbered in the combinatorial number system, by their running totals. So a set's
    number takes a few additions, and smaller sets come first.
    """

    def __init__(self, low: int, high: int, most: int, first: int) -> None:
        self.low, self.high, self.most, self.first = low, high, most, first
        self._terms = np.array(
            [[math.comb(n + kind, kind + 1) for n in range(most + 1)] for kind in range(high - low)]
        )
        sets = (
            each
            for size in range(most + 1)
            for each in combinations_with_replacement(range(low, high), size)
        )
        self.things = sorted(sets, key=lambda each: self._number(self._counts(each)))
        self.action_of_counts = self._action_of_counts()

    def _counts(self, things: tuple[int, ...]) -> list[int]:
        return [things.count(thing) for thing in range(self.low, self.high)]

    def _number(self, counts: Iterable[int]) -> int:
        total = number = 0
        for kind, count in enumerate(counts):
            total += count
            number += int(self._terms[kind, total])
        return number

    def _action_of_counts(self) -> Callable[[Any], int]:
        low, high, most, first, terms = self.low, self.high, self.most, self.first, self._terms
        too_many = f"This decision is declared with out_of={most}, but here are more things."

        def action_of_counts(counts: Any) -> int:
            total, action = 0, first
            for thing in range(low, high):
                total += int(counts[thing])
                if unlikely(total > most):
                    raise InputError(too_many)
                action += int(terms[thing - low, total])
            return action

        return action_of_counts

    def action_function(self) -> Callable[[Iterable[int]], int]:
        low, high, action_of_counts = self.low, self.high, self.action_of_counts
        record = counts_record(high)

        def action_for(things: Iterable[int]) -> int:
            """The action that picks these things."""
            counts = local(record).counts
            for thing in things:
                tally(counts, thing, 1, low, high)
            return action_of_counts(counts)

        return action_for

    def things_function(self) -> Callable[[int], list[int]]:
        first, most = self.first, self.most
        table = np.array([[len(each), *each, *[0] * (most - len(each))] for each in self.things])

        def things_of(action: int) -> list[int]:
            row = table[action - first]
            return [int(row[place]) for place in range(1, row[0] + 1)]

        return things_of

    def allowing_function(self) -> Callable[[Any, Any, Any], None]:
        first, most, action_of_counts = self.first, self.most, self.action_of_counts
        words = -(-(first + len(self.things)) // 64)
        flags = np.zeros((len(self.things), 64 * words), bool)
        for number, things in enumerate(self.things):
            for part in product(*(range(count + 1) for count in self._counts(things))):
                flags[number, first + self._number(part)] = True
        subsets = np.packbits(flags, axis=1, bitorder="little").view(np.int64)
        sizes = np.array([len(things) for things in self.things])

        def allow_subsets(legal: Any, offered: Any, picking: Any) -> None:
            whole = action_of_counts(offered) - first
            for word in range(words):
                legal.words[word] |= subsets[whole, word]
            if picking.at_least > 0 or picking.at_most < most:
                at_least = min(picking.at_least, sizes[whole])
                for action in legal:
                    if not at_least <= sizes[action - first] <= picking.at_most:
                        legal.discard(action)

        return allow_subsets


sets_of = cache(Sets)
