"""The table, derived from the types of a game's state."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from gameworks.compiler.call_graph import attributes_read
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.game import Game, has_secrets, layout_of, rules_of
from gameworks.engine.narration import ending_of
from gameworks.engine.story.field_lines import own_fields, score_field, seen_by
from gameworks.engine.story.known_cards import pile_places
from gameworks.engine.story.secrecy import facts_of_question, is_sealing
from gameworks.kit.contract import Rules
from gameworks.view.cards import pile_zones
from gameworks.view.drawing import drawn_board
from gameworks.view.fields import field_zones
from gameworks.view.lighting import with_question
from gameworks.view.model import Drawn, Owned, SeatArea, Table
from gameworks.view.places import boards_of_places
from gameworks.view.question import question_of

PLAIN = ("value", "values")
MAX_VALUES, MAX_VALUES_OF_A_RIVAL = 8, 4
"""Beside a board, more plain values than this are folded away."""


def table_of(
    game: Game,
    state: Any,
    seat: int | None,
    legal: Sequence[int] = (),
    names: Sequence[str] | None = None,
    whose_turn: int | None = None,
) -> Table:
    """The table as a seat knows it, or with every secret if `seat` is None.

    `legal` has the open actions, if it is this seat that is asked. That another seat is asked can
    give away what it holds, so in a game with secrets `whose_turn` is marked in its place.
    """
    rules, seen = rules_of(game), seen_by(game, state, seat)
    fields = own_fields(rules, seen)
    if rules.drawing:
        drawn = drawn_board(game, state, seen, fields)
    else:
        drawn = boards_of_places(game, seen, fields)
        fields = [field for field in fields if field.name not in drawn.fields]
    in_game = _cards_in_game(game, state)
    plain = [each for field in fields for each in field_zones(game, seen, field, in_game)]
    owned = [*pile_zones(game, state, seat), *_folded(game, plain, drawn, seat)]
    scores = score_field(rules, seen) if _keeps_score(rules) else None
    active = whose_turn if has_secrets(game) and seat is not None and not legal else state.seat
    seats = tuple(
        SeatArea(
            other,
            names[other] if names else f"Seat {other}",
            int(getattr(seen, scores)[other]) if scores else None,
            tuple(zone for owner, zone in owned if owner == other),
            drawn.notes[other] if other < len(drawn.notes) else "",
            is_active=not state.over and (other == active or is_sealing(state)),
            has_won=bool(state.over and state.ledger.winners >> other & 1),
        )
        for other in range(game.players)
    )
    zones = tuple(zone for owner, zone in owned if owner is None)
    ending = ending_of(state) if state.over else ""
    table = Table(seat, rules.score_name, drawn.boards, zones, seats, ending=ending)
    if not legal:
        return table
    sources = facts_of_question(game, state).fields if declared_rules(rules).play else None
    return with_question(game, table, question_of(game, state, legal), sources)


def _folded(game: Game, plain: list[Owned], drawn: Drawn, viewer: int | None) -> Iterator[Owned]:
    """Folds away what a board shows or leaves no room for, and the rules' own bookkeeping."""
    folded = set(drawn.fields)
    if declared_rules(rules_of(game)).observation:
        folded |= {zone.field for _, zone in plain} - layout_of(game).observation._fields.keys()
    values = Counter(o for o, zone in plain if zone.kind in PLAIN and zone.field not in folded)
    for owner, zone in plain:
        most = MAX_VALUES if owner is None else MAX_VALUES_OF_A_RIVAL
        is_own = owner is not None and owner == viewer
        is_crowded = zone.kind in PLAIN and values[owner] > most and not is_own
        if zone.field in folded or (drawn.boards and (is_crowded or zone.kind == "grid")):
            zone = replace(zone, is_detail=True)
        yield owner, zone


@cache
def _keeps_score(rules: Rules) -> bool:
    own = declared_rules(rules)
    aliases = {name for name, field in rules.state._fields.items() if field.role == "alias"}
    return not attributes_read([own.play, own.setup, own.apply]).isdisjoint({"score", *aliases})


def _cards_in_game(game: Game, state: Any) -> frozenset[Any]:
    """The kinds of card that lie in some pile. All seats know which cards are in the game."""
    return frozenset(
        (place.field.meaning, card)
        for place in pile_places(rules_of(game), game.players)
        for card, _ in place.known(state, None).counts
    )
