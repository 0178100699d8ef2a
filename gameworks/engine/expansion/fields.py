"""A game's state and observation, with the parts that the engine adds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from gameworks.compiler.codegen import from_source
from gameworks.engine.expansion.aims import state_methods
from gameworks.engine.expansion.bags import bag_view_field, sized_bag
from gameworks.engine.expansion.markets import sized_market
from gameworks.engine.expansion.pieces import sized_pieces
from gameworks.engine.expansion.roles import with_role
from gameworks.files.errors import InputError
from gameworks.kit.bits import Bits
from gameworks.kit.contract import Rules
from gameworks.kit.decisions import ActionRange
from gameworks.kit.names import NONE, SEAT, NamesType
from gameworks.kit.piles.pile import FIRST_SEAT, MAX_KINDS, MAX_PILES, MAX_ROOM, PILE_BYTES
from gameworks.kit.piles.store import FIRST_CAPACITY, Store, assign_segment
from gameworks.kit.piles.views import view_record
from gameworks.kit.piles.word_arrays import LANES
from gameworks.kit.primitives import copy_all_but_end
from gameworks.kit.records import Field, Record, make_record, with_new_layout
from gameworks.kit.several import picked_field
from gameworks.kit.state import Observation

MAX_COMPONENTS = 1024
DEFAULT_ROOM = 128


def sized_fields(record: type[Record], rules: Rules) -> Iterator[Field]:
    """The record's fields, sized for this game's most players and for its cards."""
    for field in record._fields.values():
        if field.exact:
            field = replace(field, shape=(rules.players[-1], *field.shape[1:]))
        if field.role == "pile":
            cards = field.meaning or rules.cards
            if not isinstance(cards, NamesType):
                raise InputError(
                    f"{rules.name}: say which cards {field.name} holds, as in Pile[Card], or give "
                    "the Rules `cards=Card`."
                )
            if len(cards) > MAX_KINDS:
                raise InputError(
                    f"{rules.name}: {field.name} holds {len(cards):,} kinds of card, and the limit "
                    f"is {MAX_KINDS:,}."
                )
            field = replace(field, meaning=cards, room=field.room or _default_room(cards))
            if field.deck is not None:
                field = sized_market(field, rules)
        elif field.role == "bag":
            field = sized_bag(field, rules.players[-1])
        elif field.role == "pieces":
            field = sized_pieces(field, rules)
        yield field


def _default_room(cards: NamesType) -> int:
    """A power of two, so that a change of copies seldom compiles anew."""
    wanted = 2 * sum(getattr(cards, "_copies", ())) or max(DEFAULT_ROOM, 2 * len(cards))
    return min(1 << max(wanted - 1, 31).bit_length(), MAX_ROOM)


def question_field(subjects: Sequence[str], cards: Any) -> Field:
    meanings = {"about": SEAT, "card": cards}
    fields = [Field(name, "i", meaning=meanings.get(name)) for name in subjects]
    record = make_record("Question", Record, fields)
    return Field("question", record=record, role="engine", hidden=True)


def picking_field(decisions: NamesType, blocks: Sequence[ActionRange]) -> Field:
    """The bounds of the pick of several that is open, and what has been picked so far."""
    fields = [Field("at_least", "h"), Field("at_most", "h")]
    for name, picks, block in zip(decisions, decisions._picks, blocks, strict=True):
        if picks and picks.several and not block.sets:
            axis = None if isinstance(picks.kind, range) else picks.kind
            fields.append(Field(picked_field(name), "h", shape=(block.high,), axes=(axis,)))
    record = make_record("Picking", Record, fields)
    return Field("picking", record=record, role="engine", hidden=True)


def state_record(rules: Rules, added: Sequence[Field], components: int) -> Any:
    for field in added:
        if field.name in rules.state._fields:
            raise InputError(f"{rules.name}: the engine fills State.{field.name}. Rename yours.")
    fields = [*sized_fields(rules.state, rules), *added]
    clearing = "".join(f"state.{f.name}[seat] = {NONE}; " for f in with_role(rules.state, "sealed"))
    methods: dict[str, Any] = {
        "_unpick": from_source(f"""
            def unpick(state, keeping):
                for seat in range(state.players):
                    if seat != keeping: {clearing} pass
        """)
    }
    methods |= state_methods(rules)
    if components > 128:
        muted = make_record("Muted", Bits, [Field("words", "q", shape=(MAX_COMPONENTS // 64,))])
        fields.append(Field("_muted", record=muted, role="engine", hidden=True))
        methods["_mutes"] = from_source("def mutes(state, n): return n in state._muted")
        methods["_mute"] = from_source("def mute(state, n): state._muted.add(n)")
    if piles := [field for field in fields if field.role == "pile"]:
        if (count := sum(math.prod(field.shape) for field in piles)) > MAX_PILES:
            raise InputError(f"{rules.name} has {count:,} piles; the limit is {MAX_PILES:,}.")
        others = [field for field in fields if field.role != "pile"]
        fields = [*others, *piles, _store_field(piles, rules.max_cards)]
        methods["_copy_from"] = _copy_used_part
    return with_new_layout(rules.state, fields, **methods)


def _store_field(piles: Sequence[Field], max_cards: int | None) -> Field:
    rooms = sum(field.room * math.prod(field.shape) for field in piles)
    words = Field("words", "q", shape=(min(rooms, max_cards or rooms) + LANES,))
    return Field("_store", record=make_record("Store", Store, [words]), role="engine", hidden=True)


def _copy_used_part(state: Any, source: Any) -> None:
    """The store comes last, and its unused end is zero in both states."""
    store = source._store
    unused = len(store.words) - max(store.used, state._store.used)
    copy_all_but_end(state, source, 8 * unused)


def observation_record(state: type[Record]) -> type[Observation]:
    """The open fields, a view of each pile and bag, the sealed fields and the question."""
    fields = []
    for field in state._fields.values():
        if field.role == "pile":
            assert isinstance(field.meaning, NamesType)
            fields.append(replace(field, record=view_record(field.meaning), role=""))
        elif field.role == "bag":
            fields.append(bag_view_field(field))
        elif field.role == "dice":
            fields.append(field)
        elif _is_for_the_asked(field) or not (field.hidden or field.name in Observation._fields):
            fields.append(
                field if field.role in ("link", "counter", "trait") else replace(field, role="")
            )
    for name, first in first_piles(state).items():
        fields.append(Field(name, "h", shape=(len(first.meaning),), axes=(first.meaning,)))  # type: ignore[arg-type]
    return make_record("Observation", Observation, [replace(f, hidden=False) for f in fields])


def _is_for_the_asked(field: Field) -> bool:
    return field.role == "engine" and field.name in ("question", "picking")


def first_piles(state: type[Record]) -> dict[str, Field]:
    """The first pile of each class of cards, by the observation's name for their unseen copies."""
    firsts: dict[Any, Field] = {}
    for field in with_role(state, "pile"):
        firsts.setdefault(field.meaning, field)
    if len(firsts) == 1:
        return {"unseen": next(iter(firsts.values()))}
    named: dict[str, Field] = {}
    for cards, field in firsts.items():
        name = f"unseen_{cards.__name__.lower()}"
        named[f"unseen_{field.name}" if name in named else name] = field
    return named


def named_piles(state: Any) -> Iterator[tuple[str, Field, int, Any]]:
    """Each pile in play, with its name as in `hand[0]`, its field and its index there."""
    for field in with_role(type(state), "pile"):
        if field.shape:
            for seat, pile in enumerate(getattr(state, field.name)):
                yield f"{field.name}[{seat}]", field, seat, pile
        else:
            yield field.name, field, 0, getattr(state, field.name)


def initialise_piles(state: Any) -> None:
    """Tell each pile of a blank state where it lies, and who sees it."""
    everyone = (FIRST_SEAT << state.players) - FIRST_SEAT
    by_cards: dict[Any, list[Any]] = {}
    for _, field, seat, pile in named_piles(state):
        viewers = {"all": everyone, "owner": FIRST_SEAT << seat, "nobody": 0}
        pile.viewers, pile.everyone = viewers[field.seen_by], everyone
        pile.is_hand = pile.viewers not in (0, everyone)
        pile.room, pile.kinds = field.room, len(field.meaning)  # type: ignore[arg-type]
        pile.state_offset = pile._offset - state._offset
        by_cards.setdefault(field.meaning, []).append(pile)
    for piles in by_cards.values():
        for pile, following in zip(piles, [*piles[1:], piles[0]], strict=True):
            pile.piles_to_next = (following.state_offset - pile.state_offset) // PILE_BYTES
    if by_cards:
        _initialise_store(state, [pile for piles in by_cards.values() for pile in piles])
    for field in with_role(type(state), "sealed"):
        getattr(state, field.name)[:] = NONE


def _initialise_store(state: Any, piles: Sequence[Any]) -> None:
    store = state._store
    store.length = len(store.words) - LANES
    for pile in piles:
        pile.piles_to_store = (store._offset - pile._offset) // PILE_BYTES
        assign_segment(pile, store.used, min(pile.room, FIRST_CAPACITY, store.length // len(piles)))
        store.used += pile.capacity
    store.pile_count = max(pile.piles_to_store for pile in piles)
