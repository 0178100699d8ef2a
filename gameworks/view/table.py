"""The table, derived from the types of a game's state."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from gameworks.compiler.call_graph import attributes_read
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.game import Game, layout_of, rules_of
from gameworks.engine.narration import ending_of
from gameworks.engine.story.field_lines import own_fields, score_field, seen_by
from gameworks.engine.story.known_cards import pile_places
from gameworks.engine.story.secrecy import facts_of_question, is_sealing
from gameworks.kit.contract import Rules
from gameworks.kit.places.pieces import Pieces
from gameworks.view.cards import pile_zone
from gameworks.view.drawing import drawn_board
from gameworks.view.fields import Owned, field_zones
from gameworks.view.lighting import with_question
from gameworks.view.model import SeatArea, Table, Zone
from gameworks.view.places import boards_of_places
from gameworks.view.question import question_of

MAX_VALUES = 8
"""A game with a board and more plain values than this has them folded away."""


def table_of(
    game: Game,
    state: Any,
    seat: int | None,
    legal: Sequence[int] = (),
    names: Sequence[str] | None = None,
) -> Table:
    """The table as a seat knows it, or with every secret if `seat` is None.

    `legal` has the open actions, if it is this seat that is asked.
    """
    rules, seen = rules_of(game), seen_by(game, state, seat)
    fields = own_fields(rules, seen)
    drawn = drawn_board(game, state, seen, fields) if rules.drawing else None
    if drawn is None:
        drawn = boards_of_places(game, seen, fields)
        with_pieces = [f for f in fields if f.record and issubclass(f.record, Pieces)]
        fields = [f for f in fields if f.name not in drawn.fields or f in with_pieces]
    piles = {place: place.known(state, seat) for place in pile_places(rules.state, game.players)}
    owned: list[Owned] = [(p.owner, pile_zone(game, p, known, seat)) for p, known in piles.items()]

    in_game = _cards_in_game(game, state)
    plain = [each for field in fields for each in field_zones(game, seen, field, in_game)]
    details = set(drawn.fields) if rules.drawing else set()
    if drawn.boards:
        details |= {zone.field for _, zone in plain if zone.kind == "grid"}
    if declared_rules(rules).observation:  # the rest of the state is the rules' own bookkeeping
        details |= {field.name for field in fields} - layout_of(game).observation._fields.keys()
    shared = {
        zone.field for owner, zone in plain if owner is None and zone.kind == "value"
    } - details
    if drawn.boards and len(shared) > MAX_VALUES:
        details |= shared
    owned += [(owner, _as_detail(zone) if zone.field in details else zone) for owner, zone in plain]

    scores = score_field(rules, seen) if _keeps_score(rules) else None
    seats = tuple(
        SeatArea(
            other,
            names[other] if names else f"Seat {other}",
            int(getattr(seen, scores)[other]) if scores else None,
            tuple(zone for owner, zone in owned if owner == other),
            drawn.notes[other] if other < len(drawn.notes) else "",
            is_active=not state.over and (other == state.seat or is_sealing(state)),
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


@lru_cache(maxsize=4096)
def _as_detail(zone: Zone) -> Zone:
    return replace(zone, is_detail=True)


@cache
def _keeps_score(rules: Rules) -> bool:
    own = declared_rules(rules)
    aliases = {name for name, field in rules.state._fields.items() if field.role == "alias"}
    return not attributes_read([own.play, own.setup, own.apply]).isdisjoint({"score", *aliases})


def _cards_in_game(game: Game, state: Any) -> frozenset[Any]:
    """The kinds of card that lie in some pile. All seats know which cards are in the game."""
    return frozenset(
        (place.field.meaning, card)
        for place in pile_places(rules_of(game).state, game.players)
        for card, _ in place.known(state, None).counts
    )
