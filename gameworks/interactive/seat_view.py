"""A seat's observation in words, and what changed in it."""

from collections.abc import Container, Iterator, Sequence
from typing import Any

from gameworks.compiler.call_graph import attributes_read
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.field_descriptions import (
    axes_of,
    describe_copies,
    describe_value,
    is_numbered,
)
from gameworks.engine.game import Game, layout_of, rules_of
from gameworks.kit.bits import Bits
from gameworks.kit.names import NONE, SEAT, Meaning, NamesType
from gameworks.kit.piles.views import PileView
from gameworks.kit.primitives import shared_fields
from gameworks.kit.records import Field
from gameworks.kit.state import Observation

LONG_LIST = 4

SeatView = dict[str, str]
"""Maps each line's label to its text. Lines with an empty text are not shown."""


def seat_view_of(game: Game, state: Any, seat: int, left_out: Container[str] = ()) -> SeatView:
    layout = layout_of(game)
    seen = layout.observation()
    layout.fill_observation(state, seat, seen)
    rules = rules_of(game)
    counters = {name for name, field in rules.state._fields.items() if field.role == "counter"}
    view: SeatView = {}
    for name, field in seen._fields.items():
        is_counter = name in counters and not declared_rules(rules).observation
        is_left_out = is_counter or name in left_out
        if not (name in Observation._fields or name == "over" or is_left_out):
            label = rules.score_name if name == "score" else name
            view.update(_lines(label, field, getattr(seen, name), axes_of(field), game.players))
    return view


def views_between(game: Game, states: Sequence[Any], seat: int) -> list[SeatView]:
    """The seat's views from one of its decisions to its next, with one at the start of each turn.

    When its own turn starts, it is the seat to act but has not been asked anything yet. A game's
    own `observe` might then show it what was meant for the last seat that was asked, so the fields
    that `observe` fills are not updated there.
    """
    rules, observation = rules_of(game), layout_of(game).observation
    fields = rules.state._fields
    question = {name for name, field in fields.items() if field.role == "engine"}
    copied = {mine.name for mine, _ in shared_fields(observation, rules.state)}
    observed = attributes_read([declared_rules(rules).observe]) - copied
    if not declared_rules(rules).observation:
        observed -= {name for name, field in fields.items() if field.role in ("pile", "sealed")}
    views: list[SeatView] = [{}]
    for index, state in enumerate(states):
        is_before_question = 0 < index < len(states) - 1 and state.seat == seat
        left_out = question | observed if is_before_question else question
        views.append(views[-1] | seat_view_of(game, state, seat, left_out))
    return views[1:]


def view_lines(view: SeatView) -> list[str]:
    return [f"{label}: {text}" for label, text in view.items() if text not in ("", "?")]


def view_changes(before: SeatView, after: SeatView) -> list[str]:
    return [
        f"{label}: {_change(before.get(label, ''), text)}"
        for label, text in after.items()
        if text != before.get(label, "")
    ]


def _change(before: str, after: str) -> str:
    old, new = before.split(", "), after.split(", ")
    same = {*old} & {*new}
    has_order = len({*old}) < len(old) or len({*new}) < len(new) or before[:1].isdigit()
    if len(same) < LONG_LIST or has_order or {*old} == {*new}:
        return f"{before or 'none'} -> {after or 'none'}"
    removed, added = (", ".join(each for each in items if each not in same) for items in (old, new))
    return f"{removed or 'none'} -> {added or 'none'} (the rest as before)"


def _lines(
    name: str, field: Field, value: Any, axes: Sequence[Meaning], players: int
) -> Iterator[tuple[str, str]]:
    label = name.replace("_", " ")
    if field.role in ("link", "alias"):
        return
    if not axes and field.record and not isinstance(value, PileView | Bits):
        for part in value._fields.values():
            inner = getattr(value, part.name)
            yield from _lines(f"{name}, {part.name}", part, inner, axes_of(part), players)
    elif not axes:
        yield label, _text(field, value)
    else:
        indices = range(players if axes[0] == SEAT else len(value))
        is_named = isinstance(axes[0], NamesType)
        if axes[1:] or field.record or field.as_bits or (is_named and field.meaning):
            for index in indices:
                entry = f"{name}, {describe_value(axes[0], index)}"
                yield from _lines(entry, field, value[index], axes[1:], players)
        elif is_named or field.code == "?":
            counts = ((describe_value(axes[0], index), value[index]) for index in indices)
            is_flag = field.code == "?"
            yield label, ", ".join(str(key) if is_flag else f"{key} {n}" for key, n in counts if n)
        else:
            texts = [_text(field, value[index]) for index in indices]
            yield label, ", ".join(text or "none" for text in texts) if any(texts) else ""


def _text(field: Field, value: Any) -> str:
    meaning = None if is_numbered(field.meaning) else field.meaning
    if isinstance(value, PileView):
        parts = [
            describe_copies(field.meaning, card, n) for card, n in enumerate(value.counts) if n
        ]
        has_top = field.seen_by != "owner" and len(parts) + value.unknown > 1 and value.top != NONE
        if value.unknown:
            parts.append(f"{value.unknown} unseen")
        text = ", ".join(parts)
        return f"{text} ({describe_value(field.meaning, value.top)} on top)" if has_top else text
    if field.as_bits:
        value = [bit for bit in range(8 * field.item_size) if value >> bit & 1]
    if isinstance(value, Bits | list):
        return ", ".join(str(describe_value(meaning, member)) for member in value)
    if field.code == "?":
        return "yes" if value else ""
    if field.meaning and value < 0:
        return "" if value == NONE else "?"
    return f"{value:g}" if field.code == "d" else str(describe_value(meaning, value))
