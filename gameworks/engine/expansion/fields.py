"""A game's state and observation, with the parts that the engine adds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from gameworks.compiler.codegen import from_source
from gameworks.files.errors import InputError
from gameworks.kit.bits import Bits
from gameworks.kit.contract import Rules
from gameworks.kit.names import NONE, SEAT, NamesType
from gameworks.kit.piles.pile import FIRST_SEAT, MAX_KINDS, MAX_ROOM
from gameworks.kit.piles.views import view_record
from gameworks.kit.records import Field, Record, make_record, with_new_layout
from gameworks.kit.state import Observation

MAX_COMPONENTS = 1024
DEFAULT_ROOM = 128


def with_role(record: type[Record], role: str) -> list[Field]:
    return [field for field in record._fields.values() if field.role == role]


def sized_fields(record: type[Record], rules: Rules) -> Iterator[Field]:
    """Its fields, with no more room than this game's table and cards can use."""
    for field in record._fields.values():
        if field.exact:
            field = replace(field, shape=(rules.players[-1], *field.shape[1:]))
        if field.role == "pile":
            cards = field.meaning or rules.cards
            if not isinstance(cards, NamesType) or len(cards) > MAX_KINDS:
                raise InputError(
                    f"{rules.name}: say which cards {field.name} holds, as in Pile[Card], or give "
                    f"the Rules `cards=`. There may be {MAX_KINDS:,} kinds at most."
                )
            field = replace(field, meaning=cards, room=field.room or _usual_room(cards))
        yield field


def _usual_room(cards: NamesType) -> int:
    """A power of two, so that a change of copies seldom compiles anew."""
    wanted = 2 * sum(getattr(cards, "_copies", ())) or max(DEFAULT_ROOM, 2 * len(cards))
    return min(1 << max(wanted - 1, 31).bit_length(), MAX_ROOM)


def question_field(subjects: Sequence[str], cards: Any) -> Field:
    meanings = {"about": SEAT, "card": cards}
    fields = [Field(name, "i", meaning=meanings.get(name)) for name in subjects]
    record = make_record("Question", Record, fields)
    return Field("question", record=record, role="engine", hidden=True)


def state_record(rules: Rules, added: Sequence[Field], components: int) -> Any:
    for field in added:
        if field.name in rules.state._fields:
            raise InputError(f"{rules.name}: the engine fills State.{field.name}. Rename yours.")
    # The piles go last, so that the fields which play touches most lie close together.
    fields = sorted(
        [*sized_fields(rules.state, rules), *added], key=lambda field: field.role == "pile"
    )
    clearing = "".join(f"state.{f.name}[seat] = {NONE}; " for f in with_role(rules.state, "sealed"))
    methods: dict[str, Any] = {
        "_unpick": from_source(f"""
            def unpick(state, keeping):
                for seat in range(state.players):
                    if seat != keeping: {clearing} pass
        """)
    }
    if components > 128:
        muted = make_record("Muted", Bits, [Field("words", "q", shape=(MAX_COMPONENTS // 64,))])
        fields.append(Field("_muted", record=muted, role="engine", hidden=True))
        methods["_mutes"] = from_source("def mutes(state, n): return n in state._muted")
        methods["_mute"] = from_source("def mute(state, n): state._muted.add(n)")
    return with_new_layout(rules.state, fields, **methods)


def observation_record(state: type[Record]) -> type[Observation]:
    """The open fields, a view of each pile, the sealed fields and the question."""
    fields = []
    for field in state._fields.values():
        if field.role == "pile":
            assert isinstance(field.meaning, NamesType)
            fields.append(replace(field, record=view_record(field.meaning), role="", room=0))
        elif field.name == "question" or not (field.hidden or field.name in Observation._fields):
            fields.append(
                field if field.role in ("link", "counter", "trait") else replace(field, role="")
            )
    for name, first in first_piles(state).items():
        fields.append(Field(name, "h", shape=(len(first.meaning),), axes=(first.meaning,)))  # type: ignore[arg-type]
    return make_record("Observation", Observation, [replace(f, hidden=False) for f in fields])


def first_piles(state: type[Record]) -> dict[str, Field]:
    """The first pile of each class of cards, by the observation's name for their unseen copies."""
    firsts: dict[Any, Field] = {}
    for field in with_role(state, "pile"):
        firsts.setdefault(field.meaning, field)
    several = len(firsts) > 1
    return {"unseen" + f"_{cards.__name__.lower()}" * several: f for cards, f in firsts.items()}


def initialise_piles(state: Any) -> None:
    """Tell each pile of a blank state where it lies, and who sees it."""
    everyone = (FIRST_SEAT << state.players) - FIRST_SEAT
    by_cards: dict[Any, list[Any]] = {}
    for field in with_role(type(state), "pile"):
        piles = getattr(state, field.name)
        for seat, pile in enumerate(piles if field.shape else [piles]):
            audiences = {"all": everyone, "owner": FIRST_SEAT << seat, "nobody": 0}
            pile.audience, pile.everyone = audiences[field.seen_by], everyone
            pile.is_hand = pile.audience not in (0, everyone)
            pile.room, pile.kinds = field.room, len(field.meaning)  # type: ignore[arg-type]
            pile.home = pile._offset - state._offset
            by_cards.setdefault(field.meaning, []).append(pile)
    for piles in by_cards.values():
        for pile, following in zip(piles, [*piles[1:], piles[0]], strict=True):
            pile.next = following.home - pile.home
    for field in with_role(type(state), "sealed"):
        getattr(state, field.name)[:] = NONE
