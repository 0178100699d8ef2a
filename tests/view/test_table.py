"""The table of one seat: its things, its question, and its HTML and text."""

import html
import json
import re
from dataclasses import replace

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.engine.catalog import built_in
from gameworks.engine.several import several_question
from gameworks.games import tic_tac_toe
from gameworks.view.colours import seat_colour, seat_symbol
from gameworks.view.model import Piece, Place
from gameworks.view.question import question_text
from gameworks.view.svg import arranged
from gameworks.view.text import table_lines
from tests.view.tables import Played, cards, lit, zone


def zones_of(table):
    return [[each.title for each in part.zones] for part in (table, *table.seats)]


@pytest.mark.parametrize("name", sorted(built_in()))
def test_every_open_pick_can_be_tapped_and_each_zone_keeps_its_spot(name):
    spots = zones_of(Played(name).table(0))
    for played in Played(name).at_random(40):
        seat, legal = played.state.seat, played.legal
        page, table = played.html(seat), played.table(seat)
        if several := several_question(played.game, played.state):
            offered = sorted(map(int, re.findall(r'data-pick="(\d+)"', page)))
            assert offered == list(several.options)
        else:
            assert {int(each) for each in re.findall(r'data-action="(\d+)"', page)} == set(legal)
        assert zones_of(table) == spots and table_lines(table)
        if played.game.players > 1:
            assert "gw-lit" not in played.html((seat + 1) % played.game.players)


def until(name, decision, **more):
    tables = Played(name, **more).at_random(500)
    return next(each for each in tables if each.game.decisions[each.state.decision] == decision)


@pytest.mark.quick
def test_the_thing_that_is_lit_lies_where_the_options_come_from():
    buying = until("dominion", "buy")
    assert list(lit(buying.table(buying.state.seat))) == ["supply"]
    playing = until("love_letter", "play")
    assert list(lit(playing.table(playing.state.seat))) == ["hand"]
    picking = until("love_letter", "target", players=4)
    seats = picking.table(picking.state.seat).seats
    assert [area.seat for area in seats if area.options] == [
        action - picking.game.actions.SEAT for action in picking.legal
    ]
    guessing = until("love_letter", "guess")
    table = guessing.table(guessing.state.seat)
    assert not lit(table) and [each.label for each in table.question.loose][:2] == [
        "Priest",
        "Baron",
    ]
    assert table.question.subject == f"About: seat {1 - guessing.state.seat}."


@pytest.mark.quick
def test_a_card_shows_its_cells_under_the_settings_and_its_text():
    table = Played(gw.game("dominion", settings={"cards.moat.cost": 7})).table(0)
    moat = next(each for each in zone(table, "supply").things if each.label == "Moat")
    assert (moat.cost[0].count, moat.count, moat.facts) == (7, 10, ("cards 2", "action"))
    assert "attacks" in moat.text and f"cost 7; cards 2; action. {moat.text}" in str(
        table_lines(table)
    )


Fruit = type("RipeFruit", (kit.Names,), {"FIG": kit.named()})


@pytest.mark.quick
@pytest.mark.parametrize(
    ("decision", "asked"),
    [
        (kit.picks(Fruit, "{seat} eats the {pick}."), "Eat which ripe fruit?"),
        (kit.picks(Fruit, "{seat} trashes {pick}."), "Trash which ripe fruit?"),
        (
            kit.picks(Fruit, "{seat} buries {pick} in its garden."),
            "Bury which ripe fruit in your garden?",
        ),
        (kit.picks(kit.Seat, "{seat} passes it to {pick}."), "Pass it to whom?"),
        (kit.picks(range(3), "{seat} takes {pick} coins."), "Take how many coins?"),
        (kit.picks(bool, "{seat} goes first."), "Go first?"),
        (kit.picks_some(Fruit, "{seat} keeps {pick}."), "Keep which ones?"),
        (kit.picks(Fruit, "{seat} mange {pick}."), "Snack: your move."),
        (kit.named(text="Whether to stop."), "Whether to stop."),
    ],
)
def test_the_question_is_asked_in_the_words_of_the_rules(decision, asked):
    decisions = type("Decision", (kit.Names,), {"SNACK": decision, "OTHER": kit.named()})
    game = type("Game", (), {"decisions": decisions})
    assert question_text(game, kit.State()) == asked


Resource = kit.resources("wood", "stone")
Cell = kit.grid(3, 2)


class Move(kit.Names):
    BUILD = kit.picks(Cell, "{seat} builds on {pick}.")
    SELL = kit.picks(Resource, "{seat} sells {pick}.")
    REST = kit.named(text="{seat} rests.")


class Decision(kit.Names):
    KEEP = kit.picks_some(range(1, 7), "{seat} keeps {pick}.", out_of=3)
    PAY = kit.picks_some(Resource, "{seat} pays {pick}.")
    TURN = kit.picks(Move)


class State(kit.State):
    dice: kit.Dice = kit.dice(3)
    stock: kit.PerSeat[kit.Bag[Resource]]
    huts: kit.Pieces[Cell] = kit.pieces(each=4)
    ground: kit.Array[Resource] = kit.array(Cell)
    owners: kit.Array[kit.Array[kit.Seat]] = kit.array(2, 2)


async def play(state):
    kit.begin_turn(state, 0)
    state.owners[0][1], state.owners[1][0] = 1, kit.NONE
    state.ground[Cell.B1] = Resource.STONE
    kit.gain(state.stock[0], Resource.WOOD, 3)
    kit.roll(state.dice)
    kit.reroll(state.dice, await kit.choose_some(state, 0, Decision.KEEP, state.dice))
    await kit.choose_some(state, 0, Decision.PAY, state.stock[0], count=2)
    while True:
        move, pick = await kit.choose_move(
            state,
            0,
            Decision.TURN,
            {
                Move.BUILD: state.huts.with_room(),
                Move.SELL: state.stock[0].kinds(),
                Move.REST: True,
            },
        )
        if move == Move.BUILD:
            state.huts.put(0, pick)


HUTS = kit.Rules(name="huts", players=range(2, 3), state=State, decisions=Decision, play=play)


@pytest.mark.quick
def test_a_pick_of_several_is_one_question_on_the_things_themselves():
    played = Played(HUTS)
    faces = list(played.state.dice)
    assert lit(played.table(0)) == {"dice": list(map(str, faces))}
    sets = json.loads(html.unescape(re.search("data-sets='(.*?)'", played.html(0))[1]))
    played.act(next(action for kept, action in sets if kept == faces[:2]))
    table = played.table(0)
    assert [int(die.label) for die in zone(table, "dice").things if die.note] == faces[:2]
    assert lit(table) == {"stock": ["wood"] * 3} and table.question.subject == "Pick 2."
    assert table.question.several.closing == played.game.actions.PASS


@pytest.mark.quick
def test_kinds_of_move_lie_on_their_places_and_things():
    played = Played(HUTS)
    played.act(played.legal[0], "wood", "wood", "pass", "build_a1")
    table = played.table(0)
    places = {each.title: each for each in table.boards[0].places}
    assert places["b1"].options[0].label == "build on b1" and places["b1"].label == "stone"
    assert not places["a1"].options and places["a1"].pieces[0].seat == 0
    assert zone(table, "stock", 0).things[0].options[0].verb == "sell"
    assert [each.text for each in table.question.loose] == ["rest"]
    assert table.question.subject == "On the board: build."
    assert Played("catan").table(0).question.text == "Build a settlement at which corner?"
    assert cards(table, "stock", 0) == ["wood"] * 3
    assert zone(table, "huts left", 0).things[0].text == "3"
    assert [each.seat for each in zone(table, "owners").things] == [0, 1, None, 0]


@pytest.mark.quick
def test_a_board_is_drawn_as_text():
    lines = table_lines(Played("connect_four").act("d1", "d2").table(0))
    assert [line.split() for line in lines[4:6]] == [
        ["a2", "b2", "c2", "■", "e2", "f2", "g2"],
        ["a1", "b1", "c1", "●", "e1", "f1", "g1"],
    ]


@pytest.mark.quick
@pytest.mark.quick
def test_a_piece_on_a_hex_stands_below_its_label():
    place = Place((None, 0), "a1", "hex", 0, 0, (), (0, 1), "a1")
    [(_, x, y, scale)] = arranged(replace(place, label="marsh", pieces=(Piece(0, "farmer"),)))
    assert x == 0
    assert y - 10 * scale > -18  # the label's lower edge


def test_no_two_seats_have_the_same_colour_and_shape():
    assert len({(seat_colour(seat), seat_symbol(seat)) for seat in range(16)}) == 16
    assert len(set(map(seat_colour, range(8)))) == len(set(map(seat_symbol, range(8)))) == 8


@pytest.mark.quick
def test_the_users_text_stays_text(tmp_path):
    bad = "\"'><img src=x>"
    cell = bad.replace('"', '""')
    (tmp_path / "cards.csv").write_text(f'Name,Text\n"A{cell}","{cell}"\nB,\n', "utf-8")
    card = kit.cards(tmp_path / "cards.csv")

    class Shop(tic_tac_toe.State):
        supply: kit.Array[int] = kit.array(card)

    def setup(state):
        state.supply[0] = 1
        tic_tac_toe.setup(state)

    drawing = kit.Drawing(
        lambda _: kit.Layout([kit.Spot(n, 0, bad, bad) for n in range(9)]),
        lambda _: kit.Scene(notes=[bad, bad]),
    )
    events = type("Event", (kit.Names,), {"MARK": kit.named(text="{seat} " + bad)})
    rules = replace(tic_tac_toe.GAME, state=Shop, setup=setup, drawing=drawing, events=events)
    page = Played(rules).act(0).html(1, names=[bad, bad])
    assert "<img" not in page and "\"'>" not in page
    assert f'<span class="gw-text" dir="auto">{bad}</span>' in html.unescape(page)
    assert f"<bdi>{bad}</bdi></span> {bad}</p>" in html.unescape(page)
