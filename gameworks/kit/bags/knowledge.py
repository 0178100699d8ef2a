"""Who knows what of a secret bag, and the worlds that fit a seat's knowledge.

All see what enters and leaves the secret bags as a whole, so a seat knows which resources are in
them. It may not know in which bag some of them lie, and those are the ones that are dealt again.
What is kept for a seat follows from what that seat has witnessed alone.
"""

from functools import cache
from typing import TYPE_CHECKING, Any

from gameworks.kit.annotations import Array, Int16, Int32
from gameworks.kit.bags.bag import Amounts, Bag, counts_field
from gameworks.kit.names import NamesType
from gameworks.kit.records import Field, make_record
from gameworks.kit.streams import Rng


class SecretBag(Bag):  # type: ignore[type-arg]
    viewers: Int32

    if TYPE_CHECKING:
        # For each seat, how many of each resource it does not know to be here. One more row is for
        # an onlooker, who knows just what every seat knows.
        unknown: Array[Array[int]]

    def _viewers(self) -> int:
        return self.viewers

    def _note_seen_loss(self, resource: int) -> None:
        """Those that a seat knew of may be the ones that left."""
        for seat in range(len(self.unknown)):
            self.unknown[seat][resource] = min(self.unknown[seat][resource], self.counts[resource])

    def _note_unseen_loss(self, resource: int, unaware: int) -> int:
        """One of any kind may be about to leave. Returns the seats that cannot tell which."""
        has_one_kind = self.counts[resource] == len(self)
        for seat in range(len(self.unknown)):
            unknown = self.unknown[seat]
            if has_one_kind and unknown[resource] == 0:
                unaware &= ~(1 << seat)
            elif unaware >> seat & 1:
                for kind in range(len(unknown)):
                    unknown[kind] = min(unknown[kind] + 1, self.counts[kind])
                unknown[resource] -= 1
        return unaware

    def _note_unseen_gain(self, resource: int, unaware: int) -> None:
        for seat in range(len(self.unknown)):
            self.unknown[seat][resource] += unaware >> seat & 1


class BagView(Amounts):
    """What a seat knows of a bag. `len` counts all that it holds, and the rest only the known."""

    size: Int16
    unknown: Int16

    def __len__(self) -> int:
        return self.size


@cache
def secret_bag_record(kinds: NamesType, seats: int) -> type[SecretBag]:
    unknown = Field("unknown", "h", shape=(seats + 1, len(kinds)))
    return make_record("Bag", SecretBag, [counts_field(kinds), unknown])


@cache
def bag_view_record(kinds: NamesType) -> type[BagView]:
    return make_record("BagView", BagView, [counts_field(kinds)])


def fill_open_view(bag: Bag[Any], seat: int, view: BagView) -> None:
    for resource in range(len(bag.counts)):
        view.counts[resource] = bag.counts[resource]
    view.size = len(bag)


def fill_secret_view(bag: SecretBag, seat: int, view: BagView) -> None:
    unknown, total = bag.unknown[seat], 0
    for resource in range(len(bag.counts)):
        view.counts[resource] = bag.counts[resource] - unknown[resource]
        total += unknown[resource]
    view.size, view.unknown = len(bag), total


def hide_contents(bag: SecretBag) -> None:
    """Only the seats that see the bag know anything of it."""
    for seat in range(len(bag.unknown)):
        for resource in range(len(bag.counts)):
            bag.unknown[seat][resource] = 0 if bag.viewers >> seat & 1 else bag.counts[resource]


def collect_unknown(bag: SecretBag, seat: int, pool: Bag[Any]) -> None:
    for resource in range(len(bag.counts)):
        pool.counts[resource] += bag.unknown[seat][resource]


def deal_unknown(bag: SecretBag, seat: int, pool: Bag[Any], rng: Rng) -> None:
    """The seat cannot tell what the others have found out, so they keep just what all know."""
    unknown, onlooker, wanted = bag.unknown[seat], bag.unknown[len(bag.unknown) - 1], 0
    for resource in range(len(bag.counts)):
        wanted += unknown[resource]
        bag.counts[resource] -= unknown[resource]
        onlooker[resource] -= unknown[resource]
        unknown[resource] = 0
    for _ in range(wanted):
        resource = pool._random_resource(rng)
        pool.counts[resource] -= 1
        bag.counts[resource] += 1
        onlooker[resource] += 1
        unknown[resource] += 1
    for other in range(len(bag.unknown) - 1):
        if other != seat and not bag.viewers >> other & 1:
            for resource in range(len(bag.counts)):
                bag.unknown[other][resource] = onlooker[resource]
