"""Decisions in mid-function: `card = await choose(state, seat, Decision.PLAY, hand)`."""

from collections.abc import Awaitable, Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from gameworks.files.errors import InputError
from gameworks.kit.annotations import MAX_SEATS
from gameworks.kit.names import NONE, SEAT, Names, NamesType, Picks, make_names
from gameworks.kit.primitives import lowest_bit, shift_left
from gameworks.kit.several import NO_SUCH_OPTION, Sets, sets_of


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


async def choose_some(
    state: Any,
    seat: int,
    decision: int,
    options: Any = None,
    *,
    count: int | None = None,
    at_least: int = 0,
    at_most: int | None = None,
    about: int = NONE,
    card: int = NONE,
    number: int = 0,
) -> list[int]:
    """Have a seat pick several of `options`, such as a pile, dice or a bag. Returns them, sorted.

    It picks `count` of them, or from `at_least` to `at_most`; by default, any number. If there
    are too few, it picks them all. The decision is declared with `picks_some`.
    """
    raise InputError("Await choose_some in a game's `play`, or in a function that it awaits.")


async def choose_move(
    state: Any,
    seat: int,
    decision: int,
    options: Mapping[int, Any],
    *,
    about: int = NONE,
    card: int = NONE,
    number: int = 0,
) -> tuple[int, int]:
    """Have a seat pick a kind of move and one of its options, in one decision. Returns both.

    `options` has the options of each kind, or a condition for a kind that picks nothing. A kind
    with no option is not offered.
    """
    raise InputError("Await choose_move in a game's `play`, or in a function that it awaits.")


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
    moves: tuple["ActionRange", ...] = ()  # for each kind of move, if some of them pick
    sets: Sets | None = None  # if each pick is the number of a set of several things

    @property
    def first(self) -> int:
        return self.shift + self.low

    def kinds_of_move(self) -> tuple["ActionRange", ...]:
        return self.moves or tuple(map(_picking_nothing, range(self.first, self.shift + self.high)))

    def move_of(self, action: int) -> tuple[int, int]:
        """The kind of move that an action makes, and its pick."""
        if action == self.passing:
            return NONE, NONE
        kind = sum(action >= move.first for move in self.moves) - 1
        return kind, action - self.moves[kind].shift


def _picking_nothing(action: int) -> ActionRange:
    return ActionRange(action - NONE, NONE, NONE + 1)


def actions_for(decisions: type[Names]) -> type[Names]:
    """The actions that follow from what the decisions pick, for bots to name.

    Names come first, so the action of a card of the first `Names` is the card's own number. A
    later class starts at its name in capitals: `Action.TOWN + town`.
    Then come kinds of move and sets of things, `NO` and `YES`, `NUMBER` (for the lowest), `PASS`,
    and `SEAT` (for seat 0).
    """
    return numbered_actions(Names, decisions, MAX_SEATS)[0]


def numbered_actions(
    own: type[Names], decisions: type[Names], seats: int
) -> tuple[type[Names], list[ActionRange]]:
    """A game's own actions plus those that its decisions pick, and each decision's range."""
    if not any(decisions._picks):
        return own, [ActionRange(0, 0, len(own))] * len(decisions)
    actions = _Numbering(own, decisions, seats)
    ranges = [actions.range_for(*each) for each in zip(decisions, decisions._picks, strict=True)]
    return make_names("Action", own, actions.labels, actions.meanings, actions.members), ranges


class _Numbering:
    def __init__(self, own: type[Names], decisions: type[Names], seats: int) -> None:
        self.own, self.seats = own, seats
        self.labels, self.meanings = list(own), list(own._meanings)
        self.members: dict[str, Any] = {}
        self.first: dict[Any, int] = {}
        declared = {n: each for n, each in zip(decisions, decisions._picks, strict=True) if each}
        plain = [each.kind for each in declared.values() if not (each.has_moves or each.out_of)]
        for kind in dict.fromkeys(kind for kind in plain if isinstance(kind, NamesType)):
            self.first[kind] = self.append(kind, kind, kind)
        classes = {kind.__name__.upper(): first for kind, first in self.first.items()}
        with_moves = dict.fromkeys(each.kind for each in declared.values() if each.has_moves)
        self.moves = {kinds: self.append_moves(kinds) for kinds in with_moves}
        self.sets = {n: self.append_sets(n, each) for n, each in declared.items() if each.out_of}
        if bool in plain:
            self.first[bool] = self.append(bool, ["no", "yes"])
        if ranges := [kind for kind in plain if isinstance(kind, range)]:
            numbers = range(min(r.start for r in ranges), max(r.stop for r in ranges))
            self.members["NUMBER"] = self.append(range, (f"number_{n}" for n in numbers))
            self.first[range] = self.members["NUMBER"] - numbers.start
        if any(map(_can_pass, declared.values())):
            self.first[None] = self.append(None, ["pass"])
        if SEAT in plain:
            names = _names_of(SEAT, seats).values()
            self.members["SEAT"] = self.first[SEAT] = self.append(SEAT, names, SEAT)
        for name, first in classes.items():
            if name.lower() not in self.labels:
                self.members.setdefault(name, first)

    def append(self, kind: Any, names: Iterable[str], meaning: Any = None) -> int:
        """Returns the first of the new actions."""
        first = len(self.labels)
        for index, name in enumerate(names):
            if name in self.labels:
                name = f"{getattr(kind, '__name__', 'pick').lower()}_{name}"
            self.labels.append(name)
            self.meanings.append(meaning and (meaning, index))
        return first

    def append_moves(self, kinds: NamesType) -> tuple[ActionRange, ...]:
        moves = []
        for move, picks in zip(kinds, kinds._picks, strict=True):
            if picks is None:
                moves.append(_picking_nothing(self.append(kinds, [move])))
                continue
            # All seats, so that the numbers of later actions do not depend on the game.
            names = _names_of(picks.kind, MAX_SEATS)
            meaning = picks.kind if isinstance(picks.kind, NamesType | str) else None
            first = self.append(kinds, (f"{move}_{name}" for name in names.values()), meaning)
            low, high = min(names), max(names) + 1
            moves.append(ActionRange(first - low, low, high, of_seats=picks.kind == SEAT))
            self.members.setdefault(move.upper(), first - low)
        return tuple(moves)

    def append_sets(self, decision: str, picks: Picks) -> Sets:
        names = _names_of(picks.kind, MAX_SEATS)
        sets = sets_of(min(names), max(names) + 1, picks.out_of, len(self.labels))
        words = ("_".join(names[thing] for thing in things) or "nothing" for things in sets.things)
        self.append(None, (f"{decision}_{each}" for each in words))
        self.members[decision] = staticmethod(sets.action_function())
        return sets

    def range_for(self, decision: str, picks: Picks | None) -> ActionRange:
        if picks is None:
            return ActionRange(0, 0, len(self.own))
        if sets := self.sets.get(decision):
            return ActionRange(sets.first, 0, len(sets.things), sets=sets)
        passing = self.first[None] if _can_pass(picks) else NONE
        if moves := self.moves.get(picks.kind):
            count = moves[-1].shift + moves[-1].high - moves[0].first
            return ActionRange(moves[0].first, 0, count, passing, picks.optional, moves=moves)
        shift = self.first[range if isinstance(picks.kind, range) else picks.kind]
        names = _names_of(picks.kind, self.seats)
        low, high = min(names, default=0), max(names, default=NONE) + 1
        return ActionRange(shift, low, high, passing, picks.optional, picks.kind == SEAT)


def _can_pass(picks: Picks) -> bool:
    return picks.optional or picks.if_any or (picks.several and not picks.out_of)


def _names_of(kind: Any, seats: int) -> dict[int, str]:
    """Each thing of a kind that a decision picks, by its number."""
    if kind == SEAT:
        return {seat: f"seat_{seat}" for seat in range(seats)}
    if isinstance(kind, range):
        return {number: str(number) for number in kind}
    return dict(enumerate(["no", "yes"] if kind is bool else kind))


def allow_if(legal: Any, is_option: bool, pick: int, shift: int, low: int, high: int) -> None:
    """As `if is_option: allow(...)`, without a branch that the processor would have to guess."""
    if low <= pick < high:
        action = shift + pick
        legal.words[action >> 6] |= shift_left(int(is_option), action & 63)
    elif is_option:
        raise InputError(NO_SUCH_OPTION)


def allow(legal: Any, pick: int, shift: int, low: int, high: int) -> None:
    if not low <= pick < high:
        raise InputError(NO_SUCH_OPTION)
    legal.add(shift + pick)
