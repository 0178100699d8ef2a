"""A seat's plain fields in words, and what changed in them."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from gameworks.compiler.call_graph import attributes_read
from gameworks.engine.driver import observation_function
from gameworks.engine.expansion.fields import first_piles
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.field_descriptions import axes_of, describe_value, is_numbered
from gameworks.engine.game import Game, rules_of
from gameworks.engine.state_layout import layout_for
from gameworks.kit.bags.bag import Amounts
from gameworks.kit.bits import Bits
from gameworks.kit.contract import Rules
from gameworks.kit.names import NONE, SEAT, Meaning, NamesType
from gameworks.kit.places.pieces import Pieces
from gameworks.kit.primitives import shared_fields
from gameworks.kit.records import Field, Record
from gameworks.kit.rolls import Dice
from gameworks.kit.state import State

LONG_LIST = 4

FieldTexts = dict[str, str]
"""Maps each label to its text."""


def seen_by(game: Game, state: Any, seat: int | None) -> Any:
    """The seat's observation without its piles; for an onlooker, the state."""
    if seat is None:
        return state
    fill, record = _observer(rules_of(game))
    seen = record()
    fill(state, seat, seen)
    return seen


@cache
def _observer(rules: Rules) -> tuple[Any, type[Record]]:
    """Piles are slow to observe in plain Python, and `known_cards` reads them quickly."""
    layout, observe_only = layout_for(rules), getattr(rules, "observe_only", None)
    if observe_only is None or declared_rules(rules).observe:
        return layout.fill_observation, layout.observation
    plain = {name for name, field in rules.state._fields.items() if field.role != "pile"}
    return observation_function(observe_only(plain)), layout.observation


def score_field(rules: Rules, seen: Record) -> str | None:
    """The name under which a state or an observation holds the scores."""
    fields = rules.state._fields
    same = [name for name, each in fields.items() if each.offset == fields["score"].offset]
    return next((name for name in (*same, rules.score_name) if name in seen._fields), None)


def own_fields(rules: Rules, seen: Record) -> list[Field]:
    """The fields that stand for something on the table, other than piles and the scores."""
    left_out = {*State._fields, score_field(rules, seen), *first_piles(rules.state)}
    if isinstance(seen, State) or not declared_rules(rules).observation:
        roles = ("pile", "engine", "counter", "alias")
        left_out |= {name for name, f in seen._fields.items() if f.role == "trait" and not f.labels}
        left_out |= {name for name, field in rules.state._fields.items() if field.role in roles}
    return [f for name, f in seen._fields.items() if not (name in left_out or f.is_pointer)]


def is_kit_part(field: Field) -> bool:
    """Whether its changes have lines of their own."""
    return field.record is not None and issubclass(field.record, Amounts | Dice | Pieces)


def field_texts(game: Game, state: Any, seat: int, is_asked: bool) -> FieldTexts:
    """When its turn starts, a seat is to act but has not been asked yet. A game's own `observe`
    might then show it what was meant for the last seat that was asked, so those fields wait.
    """
    rules, seen = rules_of(game), seen_by(game, state, seat)
    waiting = _observed(rules) if state.seat == seat and not is_asked else ()
    return {
        label: text
        for field in own_fields(rules, seen)
        if field.name not in waiting and not is_kit_part(field)
        for label, text in texts_of(
            field.name, field, getattr(seen, field.name), axes_of(field), game.players
        )
    }


@cache
def _observed(rules: Rules) -> frozenset[str]:
    copied = {mine.name for mine, _ in shared_fields(layout_for(rules).observation, rules.state)}
    return attributes_read([declared_rules(rules).observe]) - copied


def field_changes(before: FieldTexts, after: FieldTexts, picks_told: str) -> list[str]:
    """A name that was picked is not told again."""
    return [
        f"{label}: {_change(before.get(label, ''), text)}."
        for label, text in after.items()
        if text != before.get(label, "") and not (text[:1].isalpha() and text in picks_told)
    ]


def _change(before: str, after: str) -> str:
    old, new = before.split(", "), after.split(", ")
    same = {*old} & {*new}
    has_order = len({*old}) < len(old) or len({*new}) < len(new) or before[:1].isdigit()
    if len(same) < LONG_LIST or has_order or {*old} == {*new}:
        return f"{before or 'none'} → {after or 'none'}"
    removed, added = (", ".join(each for each in items if each not in same) for items in (old, new))
    return f"{removed or 'none'} → {added or 'none'} (the rest as before)"


def texts_of(
    name: str, field: Field, value: Any, axes: Sequence[Meaning], players: int
) -> Iterator[tuple[str, str]]:
    label = name.replace("_", " ")
    if field.role in ("link", "alias", "engine"):
        return
    if not axes and field.record and not isinstance(value, Bits):
        for part in value._fields.values():
            inner = getattr(value, part.name)
            yield from texts_of(f"{name}, {part.name}", part, inner, axes_of(part), players)
    elif not axes:
        yield label, _text(field, value)
    else:
        indices = range(players if axes[0] == SEAT else len(value))
        is_named = isinstance(axes[0], NamesType)
        if (
            axes[1:]
            or field.record
            or field.as_bits
            or (is_named and field.meaning)
            or axes[0] == SEAT
        ):
            for index in indices:
                entry = f"{name}, {describe_value(axes[0], index)}"
                yield from texts_of(entry, field, value[index], axes[1:], players)
        elif is_named or field.code == "?":
            counts = ((describe_value(axes[0], index), value[index]) for index in indices)
            is_flag = field.code == "?"
            yield label, ", ".join(str(key) if is_flag else f"{key} {n}" for key, n in counts if n)
        else:
            texts = [_text(field, value[index]) for index in indices]
            yield label, ", ".join(text or "none" for text in texts) if any(texts) else ""


def _text(field: Field, value: Any) -> str:
    meaning = None if is_numbered(field.meaning) else field.meaning
    if field.as_bits:
        value = [bit for bit in range(8 * field.item_size) if value >> bit & 1]
    if isinstance(value, Bits | list):
        return ", ".join(str(describe_value(meaning, member)) for member in value)
    if field.code == "?":
        return "yes" if value else ""
    if field.meaning and value < 0:
        return "" if value == NONE else "?"
    return f"{value:g}" if field.code == "d" else str(describe_value(meaning, value))
