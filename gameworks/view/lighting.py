"""Which thing on the table stands for each option of the question."""

from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from gameworks.engine.field_descriptions import describe_value
from gameworks.engine.game import Game
from gameworks.engine.story.picked import NUMBER, Name
from gameworks.kit.names import SEAT
from gameworks.view.cards import faces_of
from gameworks.view.colours import suggested_colour
from gameworks.view.model import Board, Option, Owned, Question, Table, Thing, Token, Zone

WIDE_BOARD, FEW_OPTIONS = 9, 6

Lit = dict[Name | None, list[Option]]


def with_question(
    game: Game, table: Table, question: Question, sources: Container[str] | None
) -> Table:
    """`sources` has the fields that the options were worked out from, if that is known."""
    waiting: Lit = {}
    for option in question.options:
        waiting.setdefault(option.name, []).append(option)
    boards = tuple(_light_board(board, waiting) for board in table.boards)
    seats = [replace(s, options=tuple(waiting.pop((SEAT, s.seat), ()))) for s in table.seats]

    owned: list[Owned] = [(area.seat, zone) for area in seats for zone in area.zones]
    owned += [(None, zone) for zone in table.zones]
    ranked = _by_fit(owned, waiting, table.viewer, sources)
    lit = {id(zone): _light_zone(zone, waiting, question) for zone in ranked}

    def relit(zones: Sequence[Zone]) -> tuple[Zone, ...]:
        return tuple(lit.get(id(zone), zone) for zone in zones)

    left = [each for some in waiting.values() for each in some]
    if not question.several:
        left += [option for board in boards for option in _on_small_places(board)]
    left.sort(key=lambda option: option.action)
    return replace(
        table,
        boards=boards,
        zones=relit(table.zones),
        seats=tuple(replace(area, zones=relit(area.zones)) for area in seats),
        question=replace(question, loose=tuple(_loose(game, option) for option in left)),
    )


def _light_board(board: Board, waiting: Lit) -> Board:
    """A place is too small for two buttons, so it takes its first option alone."""
    places = []
    for place in board.places:
        options = waiting.get(place.name) if place.name[0] != NUMBER else None
        places.append(replace(place, options=(options.pop(0),)) if options else place)
    return replace(board, places=tuple(places))


def _on_small_places(board: Board) -> list[Option]:
    """On a phone, the squares of a wide board are hard to tap, so a few options get buttons too."""
    xs, lit = [place.x for place in board.places], [p for p in board.places if p.options]
    if max(xs) - min(xs) < WIDE_BOARD or len(lit) > FEW_OPTIONS:
        return []
    return [place.options[0] for place in lit]


def _by_fit(
    owned: list[Owned], waiting: Lit, viewer: Any, sources: Container[str] | None
) -> list[Zone]:
    """The zones that hold some of the options. Those that hold all of them come first."""
    fitting = []
    for owner, zone in owned:
        held = {thing.name for thing in zone.things if thing.name and thing.count != 0}
        kinds = {name[0] for name in held}
        wanted = {name for name in waiting if name and name[0] in kinds}
        is_tally = zone.kind == "values"
        if sources is None:
            is_source = wanted <= held and NUMBER not in kinds
        else:
            is_source = zone.field in sources
        is_out_of_reach = is_tally and (zone.is_detail or owner not in (None, viewer))
        if wanted & held and is_source and not is_out_of_reach:
            whose = 0 if owner == viewer else 1 if owner is None else 2
            fit = whose == 2, is_tally, not wanted <= held, len(held - wanted), whose
            fitting.append((fit, zone))
    return [zone for _, zone in sorted(fitting, key=lambda each: each[0])]


def _light_zone(zone: Zone, waiting: Lit, question: Question) -> Zone:
    things: list[Thing] = []
    for name, alike in groupby(zone.things, lambda thing: thing.name):
        copies = list(alike)
        options = waiting.pop(name, []) if name and copies[0].count != 0 else []
        if not question.several:
            things += [replace(thing, options=tuple(options)) for thing in copies]
        elif len(options) > len(copies):  # a stack is spread out, so that each copy can be picked
            things += [replace(copies[0], count=None, options=(each,)) for each in options]
        else:
            lit = zip(copies, options, strict=False)
            things += [*(replace(t, options=(each,)) for t, each in lit), *copies[len(options) :]]
    is_lit = any(thing.options for thing in things)
    return replace(zone, things=tuple(things), is_detail=zone.is_detail and not is_lit)


def _loose(game: Game, option: Option) -> Thing:
    if option.name and hasattr(option.name[0], "_sheet") and not option.verb:
        return replace(faces_of(game, option.name[0])[option.name[1]], options=(option,))
    words = str(describe_value(*option.name)).split() if option.name else []
    if words[1:] and all(map(suggested_colour, words)):  # such as "red green blue"
        tokens = tuple(Token(1, word, suggested_colour(word)) for word in words)
        return Thing("value", "", text=option.verb, cost=tokens, options=(option,))
    return Thing("value", "", text=option.label, options=(option,))
