"""Decisions in mid-function: `card = await choose(state, seat, Decision.PLAY, hand)`."""

from collections.abc import Awaitable, Callable, Generator, Iterable
from dataclasses import dataclass
from typing import Any

from gameworks.files.errors import InputError
from gameworks.kit.annotations import MAX_SEATS
from gameworks.kit.names import NONE, SEAT, Names, NamesType, Picks, make_names
from gameworks.kit.primitives import lowest_bit


@dataclass(frozen=True)
class Question:
    """What `choose` yields if Python runs it as a coroutine. The engine rewrites each `await`
    instead.
    """

    seat: int
    decision: int
    options: Iterable[int] | None

    def __await__(self) -> Generator["Question", int, int]:
        return (yield self)


def choose(
    state: Any,
    seat: int,
    decision: int = 0,
    options: Any = None,
    *,
    about: int = NONE,
    card: int = NONE,
    number: int = 0,
) -> Awaitable[int]:
    """Have a seat pick one of `options`: by default, anything that the decision picks.

    The options are a pile, a list, a range, a `BitSet` or a generator. `about` (a seat), `card`
    and `number` tell that seat's bot what the question concerns, as `observation.question`.
    """
    return Question(seat, decision, options)


async def together(state: Any, pick: Callable[[Any, int], Awaitable[Any]]) -> None:
    """Have all seats pick at once: `pick(state, seat)` may set only fields that are `sealed()`."""
    state._flow.sealed_at, state._flow.sealing = state._flow.base, True
    state._flow.waiting = (1 << state.players) - 1
    state._unpick(NONE)
    while state._flow.waiting:
        seat = lowest_bit(state._flow.waiting)
        state._flow.waiting &= state._flow.waiting - 1
        await pick(state, seat)
    state._flow.sealing = False


def public(number: int) -> int:
    """Declare that every seat knows this number, so that a local may keep it across an `await`."""
    return number


@dataclass(frozen=True)
class ActionRange:
    """The actions of one decision: a pick is the action `shift` + pick."""

    shift: int
    low: int
    high: int
    passing: int = NONE  # the action that declines
    optional: bool = False
    of_seats: bool = False


def actions_for(decisions: type[Names]) -> type[Names]:
    """The actions that follow from what the decisions pick, for bots to name.

    Names come first, so the action of a card of the first `Names` is the card's own number.
    Then come `NO` and `YES`, `NUMBER` (for the lowest), `PASS`, and `SEAT` (for seat 0).
    """
    return numbered_actions(Names, decisions, MAX_SEATS)[0]


def numbered_actions(
    own: type[Names], decisions: type[Names], seats: int
) -> tuple[type[Names], list[ActionRange]]:
    """A game's own actions plus those that its decisions pick, and each decision's range."""
    picks = [each for each in decisions._picks if each is not None]
    labels, meanings, members = list(own), list(own._meanings), {}
    first_action: dict[Any, int] = {}

    def append(kind: Any, names: Iterable[str], meaning: Any = None) -> None:
        first_action[kind] = len(labels)
        for index, name in enumerate(names):
            is_duplicate = name in labels
            labels.append(
                f"{getattr(kind, '__name__', 'pick').lower()}_{name}" if is_duplicate else name
            )
            meanings.append(meaning and (meaning, index))

    for kind in dict.fromkeys(each.kind for each in picks if isinstance(each.kind, NamesType)):
        append(kind, kind, kind)
    if any(each.kind is bool for each in picks):
        append(bool, ["no", "yes"])
    ranges = [each.kind for each in picks if isinstance(each.kind, range)]
    lowest = min((numbers.start for numbers in ranges), default=0)
    if ranges:
        append(range, (f"number_{n}" for n in range(lowest, max(each.stop for each in ranges))))
        members["NUMBER"] = first_action[range]
    if any(each.optional or each.if_any for each in picks):
        append(None, ["pass"])
    if any(each.kind == SEAT for each in picks):
        append(SEAT, (f"seat_{seat}" for seat in range(seats)), SEAT)
        members["SEAT"] = first_action[SEAT]

    def range_for(each: Picks | None) -> ActionRange:
        if each is None:
            return ActionRange(0, 0, len(own))
        passing = first_action[None] if each.optional or each.if_any else NONE
        if isinstance(each.kind, range):
            return ActionRange(
                first_action[range] - lowest,
                each.kind.start,
                each.kind.stop,
                passing,
                each.optional,
            )
        count = seats if each.kind == SEAT else 2 if each.kind is bool else len(each.kind)
        return ActionRange(
            first_action[each.kind], 0, count, passing, each.optional, each.kind == SEAT
        )

    action_ranges = list(map(range_for, decisions._picks))
    return make_names("Action", own, labels, meanings, members) if picks else own, action_ranges


def allow(legal: Any, pick: int, shift: int, low: int, high: int) -> None:
    if not low <= pick < high:
        raise InputError("An option is not among the things that this decision `picks`.")
    legal.add(shift + pick)
