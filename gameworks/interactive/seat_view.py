"""A seat's observation in words, and what changed in it."""

from collections.abc import Container, Iterator, Sequence
from typing import Any

from gameworks.compiler.call_graph import attributes_read
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.field_descriptions import describe_value, is_numbered
from gameworks.engine.game import Game, layout_of, rules_of
from gameworks.kit.bits import Bits
from gameworks.kit.names import NONE, SEAT, Meaning, NamesType
from gameworks.kit.piles.views import PileView
from gameworks.kit.primitives import shared_fields
from gameworks.kit.records import Field
from gameworks.kit.state import Observation

LONG_LIST = 4

SeatView = dict[str, str]
"""Each line's label, and its text. An empty text says nothing worth showing."""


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
            view.update(_lines(label, field, getattr(seen, name), _axes(field), game.players))
    return view


def views_between(game: Game, states: Sequence[Any], seat: int) -> list[SeatView]:
    """From one of the seat's decisions, over the starts of turns, to its next.

    As its own turn starts, it is the seat to act but has not been asked. A game's own `observe`
    may then give it what was meant for the seat that was asked last, so those fields wait.
    """
    rules, observation = rules_of(game), layout_of(game).observation
    fields = rules.state._fields
    question = {name for name, field in fields.items() if field.role == "engine"}
    copied = {mine.name for mine, _ in shared_fields(observation, rules.state)}
    observed = attributes_read([declared_rules(rules).observe]) - copied
    if not declared_rules(rules).observation:
        observed -= {name for name, field in fields.items() if field.role in ("pile", "sealed")}
    views: list[SeatView] = [{}]
    for place, state in enumerate(states):
        is_early = 0 < place < len(states) - 1 and state.seat == seat
        left_out = question | observed if is_early else question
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
    gone, come = (", ".join(each for each in items if each not in same) for items in (old, new))
    return f"{gone or 'none'} -> {come or 'none'} (the rest as before)"


def _axes(field: Field) -> list[Meaning]:
    return [*field.axes, *[None] * len(field.shape)][: len(field.shape)]


def _lines(
    name: str, field: Field, value: Any, axes: Sequence[Meaning], players: int
) -> Iterator[tuple[str, str]]:
    label = name.replace("_", " ")
    if field.role in ("link", "alias"):
        return
    if not axes and field.record and not isinstance(value, PileView | Bits):
        for part in value._fields.values():
            inner = getattr(value, part.name)
            yield from _lines(f"{name}, {part.name}", part, inner, _axes(part), players)
    elif not axes:
        yield label, _text(field, value)
    else:
        places = range(players if axes[0] == SEAT else len(value))
        is_named = isinstance(axes[0], NamesType)
        if axes[1:] or field.record or field.as_bits or (is_named and field.meaning):
            for place in places:
                entry = f"{name}, {describe_value(axes[0], place)}"
                yield from _lines(entry, field, value[place], axes[1:], players)
        elif is_named or field.code == "?":
            counts = ((describe_value(axes[0], place), value[place]) for place in places)
            yield label, ", ".join(f"{k}{f' {n}' * (field.code != '?')}" for k, n in counts if n)
        else:
            texts = [_text(field, value[place]) for place in places]
            yield label, ", ".join(text or "none" for text in texts) * any(texts)


def _text(field: Field, value: Any) -> str:
    meaning = None if is_numbered(field.meaning) else field.meaning
    if isinstance(value, PileView):
        known = [
            (describe_value(field.meaning, card), n) for card, n in enumerate(value.counts) if n
        ]
        parts = [f"{card}{f' ×{n}' * (n > 1)}" for card, n in known]
        has_top = field.seen_by != "owner" and len(known) + value.unknown > 1 and value.top != NONE
        top = f" ({describe_value(field.meaning, value.top)} on top)" * has_top
        return ", ".join(parts + [f"{value.unknown} unseen"] * bool(value.unknown)) + top
    if field.as_bits:
        value = [bit for bit in range(8 * field.item_size) if value >> bit & 1]
    if isinstance(value, Bits | list):
        return ", ".join(str(describe_value(meaning, member)) for member in value)
    if field.code == "?":
        return "yes" if value else ""
    if field.meaning and value < 0:
        return "" if value == NONE else "?"
    return f"{value:g}" if field.code == "d" else str(describe_value(meaning, value))
