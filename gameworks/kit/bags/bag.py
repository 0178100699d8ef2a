"""A bag in the state: so many of each resource."""

from functools import cache
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar

from gameworks.files.errors import InputError
from gameworks.kit.annotations import Array, FieldSpec, Int32, SeenBy, check_seen_by
from gameworks.kit.bags.arguments import amount_of, resources_in, total_lacking
from gameworks.kit.bags.costs import checked_resources
from gameworks.kit.names import NONE, NamesType
from gameworks.kit.primitives import can_log, record_at_offset, unlikely
from gameworks.kit.records import Field, Record, make_record
from gameworks.kit.state import State, tell
from gameworks.kit.streams import Rng

T = TypeVar("T")

# Events in the log. A move has an AMOUNT for each resource, with the resource and its amount. Its
# last entry has the offsets in the state of the bags that they leave and enter, or 0 for none.
AMOUNT, MOVED, STOLEN = -50, -51, -52
EVERYBODY = -1

NO_LOOP = (
    "a bag cannot be looped over or added up. len(bag) is its total, bag.kinds() lists the "
    "resources that it holds, and bag.counts has the amount of each."
)


def bag(seen_by: SeenBy = "all") -> Any:
    """Who sees what a bag holds: "all", the "owner" of each of a `PerSeat`, or "nobody"."""
    check_seen_by(seen_by)
    return FieldSpec(role="bag", seen_by=seen_by)


class Amounts(Record):
    """The ways to read a bag, which rules and bots share."""

    if TYPE_CHECKING:
        counts: Array[int]

    def count(self, resource: int) -> int:
        return self.counts[resource] if 0 <= resource < len(self.counts) else 0

    def kinds(self) -> list[int]:
        """The resources of which it holds any."""
        return [resource for resource in range(len(self.counts)) if self.counts[resource]]

    def __getitem__(self, resource: int) -> int:
        return self.counts[checked_resource(self, resource)]

    def __contains__(self, resource: int) -> bool:
        return self.count(resource) > 0

    def __ge__(self, cost: Any) -> bool:
        return shortfall(self, cost) == 0

    def __iter__(self) -> NoReturn:
        raise InputError(NO_LOOP)

    def __repr__(self) -> str:
        names: Any = self._fields["counts"].axes[0]
        return f"Bag({', '.join(f'{names[kind]}={self[kind]}' for kind in self.kinds())})"


class Bag(Amounts, Generic[T]):
    """`bag[resource]` is an amount, `len(bag)` the total, and `bag >= cost` says if it can pay."""

    _is_bag = True

    state_offset: Int32  # in bytes from the state's start; 0 for a bag outside any state

    if not TYPE_CHECKING:

        def __class_getitem__(cls, kinds):
            return cls if kinds is Any else bag_record(checked_resources(kinds, "Bag[...]"))

    def __len__(self) -> int:
        total = 0
        for resource in range(len(self.counts)):
            total += self.counts[resource]
        return total

    def __setitem__(self, resource: int, amount: int) -> None:
        change = amount - self[resource]
        if unlikely(amount < 0):
            raise InputError("A bag cannot hold less than 0. Test bag[resource] first.")
        log_amount(self, resource, abs(change))
        if change > 0:
            put_in(self, resource, change)
            log_move(self, MOVED, 0, self.state_offset)
        else:
            take_out(self, resource, -change)
            log_move(self, MOVED, self.state_offset, 0)

    def _random_resource(self, rng: Rng) -> int:
        index, resource = rng.below(len(self)), 0
        while index >= self.counts[resource]:
            index -= self.counts[resource]
            resource += 1
        return resource

    # A secret bag overrides the rest. Sets of seats are bits.

    def _viewers(self) -> int:
        return EVERYBODY

    def _note_seen_loss(self, resource: int) -> None:
        pass

    def _note_unseen_loss(self, resource: int, unaware: int) -> int:
        return 0

    def _note_unseen_gain(self, resource: int, unaware: int) -> None:
        pass


def counts_field(kinds: NamesType) -> Field:
    return Field("counts", "h", shape=(len(kinds),), axes=(kinds,))


@cache
def bag_record(kinds: NamesType) -> Any:
    return make_record("Bag", Bag, [counts_field(kinds)])


def checked_resource(bag: Amounts, resource: int) -> int:
    if unlikely(not 0 <= resource < len(bag.counts)):
        raise InputError("That number is no resource of the bag. If it may be NONE, test for that.")
    return resource


def checked_range(bag: Amounts, what: Any) -> tuple[int, int]:
    """The first resource that a cost or a single resource concerns, and one past the last."""
    first, stop, is_single = resources_in(what)
    if is_single:
        checked_resource(bag, first)
    elif unlikely(stop != len(bag.counts)):
        raise InputError(
            "A cost needs an amount for each resource of the bag. Make it with "
            'kit.cost(Resource, "2 wood, 1 stone"), from the same resources as the bag.'
        )
    return first, stop


def amount_due(what: Any, resource: int, count: int, discount: Any) -> int:
    amount = amount_of(what, resource) * count
    if discount is not None:
        amount -= amount_of(discount, resource)
    return max(amount, 0)


def shortfall(
    bag: Amounts, what: Any, count: int = 1, wild: int = NONE, discount: Any = None
) -> int:
    """How many more resources the bag would need in order to `pay` this."""
    checked_range(bag, what)
    if discount is not None:
        checked_range(bag, discount)
    if wild != NONE:
        checked_resource(bag, wild)
    return max(total_lacking(bag, what, count, wild, discount), 0)


def put_in(bag: Bag[Any], resource: int, amount: int) -> None:
    bag.counts[resource] += amount


def take_out(bag: Bag[Any], resource: int, amount: int) -> None:
    bag.counts[resource] -= amount
    bag._note_seen_loss(resource)


def state_of(bag: Bag[Any]) -> State:
    return record_at_offset(bag, -bag.state_offset, State)


def log_amount(bag: Bag[Any], resource: int, amount: int) -> None:
    if can_log() and amount and bag.state_offset:
        tell(state_of(bag), AMOUNT, NONE, resource, amount, 0)


def log_move(bag: Bag[Any], event: int, source_offset: int, to_offset: int) -> None:
    if can_log() and bag.state_offset:
        tell(state_of(bag), event, state_of(bag).seat, source_offset, to_offset, 0)
