"""Set-up, turns, moves, pieces and the end."""

from collections import Counter

import pytest

import gameworks as gw
from gameworks.games.gigantomaskmarade import bots
from gameworks.games.gigantomaskmarade.names import Action, Card
from tests.games.gigantomaskmarade.table import CARD_SQUARES, HOUSES, dealt, scenario

BOX = {"masque": 5, "trampoline": 4, "desert": 4, "de": 3, "pouss1": 2, "echange": 4} | {
    "dor2bou": 2, "aie_aie": 2, "pause_pipi": 2, "rendez_vous": 1, "bokado": 2,
    "poussiskop": 2, "mezon": 2,
}  # fmt: skip


def cards_of(table):
    return Counter(table.card[square] for square in CARD_SQUARES)


def test_the_boxed_deck_lies_face_down_on_the_card_squares():
    table = dealt()
    assert cards_of(table) == BOX
    assert table.face_down == CARD_SQUARES


def test_a_small_deck_is_filled_up_with_blanks():
    assert cards_of(dealt(deck={"masque": 2})) == BOX | {"masque": 2, "blank": 3}


def test_a_large_deck_is_an_error_unless_the_surplus_stays_in_the_box():
    with pytest.raises(gw.InputError, match=r"40 cards.*35 card squares.*surplus=box"):
        dealt(deck={"masque": 10})
    table = dealt(deck={"masque": 10}, surplus="box")
    assert sum(cards_of(table).values()) == 35
    assert sum(table.seen_by(0).unseen) == 40


@pytest.mark.parametrize("change", [{"blanked": ["de"]}, {"deck": {"de": 2}}])
def test_a_blank_keeps_the_place_of_the_card_that_it_replaces(change):
    before, after = dealt(), dealt(**change)
    changed = [(before.card[n], after.card[n]) for n in CARD_SQUARES]
    assert [pair for pair in changed if pair[0] != pair[1]] == [("de", "blank")]


def test_each_seat_starts_in_a_house_of_its_own_drawn_from_all_five():
    tables = [dealt(seed, players=2) for seed in range(30)]
    assert all(table.square == table.house and len(set(table.house)) == 2 for table in tables)
    assert {table.house[0] for table in tables} == set(HOUSES)


def test_seat_0_wears_the_mask_and_plays_first():
    table = dealt()
    assert (table.mask, table.turn, table.asked) == (0, 1, (0, "turn"))


def test_seat_0_plays_first_whoever_starts_with_the_mask():
    table = dealt(mask_starts=2, start_pieces=[0, 1, 2, 3])
    assert (table.mask, table.asked, table.pieces) == (2, (0, "move"), [0, 1, 2, 3])


def test_turns_go_round_the_table():
    assert scenario().land(1, 5).asked == (2, "move")
    assert scenario().land(2, 5).asked == (0, "turn")


def test_the_mask_may_roll_pass_or_peek():
    assert scenario().legal == ["roll", "pass", "peek"]
    assert scenario().choose("roll").asked == (0, "move")
    assert scenario().choose("pass").asked == (1, "move")


def test_the_mask_peeks_once_and_its_turn_ends():
    table = scenario(cards={5: "bokado"}).choose("peek").choose(5)
    assert table.seen_by(0).card[5] == Card.BOKADO
    assert table.asked == (1, "move")


def test_the_mask_cannot_peek_when_no_card_is_face_down():
    assert scenario(face_up=CARD_SQUARES).legal == ["roll", "pass"]


def test_a_six_draws_a_piece_and_then_moves():
    table = scenario().start(1, 6)
    assert (table.pieces, table.asked) == ([0, 1, 0], (1, "move"))


def test_a_five_made_six_by_a_pouss1_draws_nothing():
    table = scenario(square=[44, 11], hand=[0, 1]).start(1, 5).choose(17)
    assert (table.pieces, table.hand) == ([0, 0, 0], [0, 0, 0])


def test_a_move_goes_exactly_the_roll_either_way():
    assert scenario(square=[44, 11]).start(1, 3).squares == {8, 14}


def test_the_first_step_from_a_house_is_its_door():
    assert scenario().start(1, 1).squares == {10}
    assert scenario().start(1, 2).squares == {9, 11}


def test_no_step_enters_a_house():
    assert scenario(square=[44, 9]).start(1, 2).squares == {7, 11}


def test_one_step_joins_any_two_tunnels():
    assert scenario(square=[44, 7]).start(1, 1).squares == {6, 8, 0, 15, 22, 29, 37}
    assert scenario(square=[44, 8]).start(1, 2).squares == {6, 10, 0, 15, 22, 29, 37}


def test_from_stop_lets_only_the_first_step_cross_a_tunnel():
    settings = {"rulings.tunnels": "from_stop"}
    assert scenario(square=[44, 8], settings=settings).start(1, 2).squares == {6, 10}
    assert {14, 16} <= scenario(square=[44, 7], settings=settings).start(1, 2).squares


def test_one_hop_lets_any_one_step_cross_a_tunnel_but_no_second():
    def legal(square, roll, tunnels="one_hop"):
        table = scenario(square=[44, square], settings={"rulings.tunnels": tunnels})
        return table.start(1, roll).squares

    assert legal(8, 2) == {6, 10, 0, 15, 22, 29, 37}
    assert legal(7, 2) == {5, 9, 43, 1, 14, 16, 21, 23, 28, 30, 36, 38}
    assert legal(7, 2, "mid_move") - legal(7, 2) == {0, 15, 22, 29, 37}


def test_a_step_along_an_edge_between_two_tunnels_is_not_the_one_hop():
    board = {"squares": 9, "edges": [list(range(9))], "tunnels": [0, 1, 7], "doors": [0] * 5}
    board |= {"desert": 3, "pause_pipi": 4, "rendez_vous": 5}
    settings = {"board": board, "surplus": "box", "rulings.tunnels": "one_hop"}
    assert 8 in scenario(square=[4, 0], settings=settings).start(1, 3).squares  # by 0, 1, 7, 8


def test_a_move_cannot_end_where_it_began():
    assert 7 not in scenario(square=[44, 7]).start(1, 3).squares  # though 7-15-22-7 is a walk


def test_chicks_do_not_block_one_another():
    assert scenario(square=[12, 11, 14]).start(1, 3).squares == {8, 14}


def test_pouss1_cards_change_the_roll_either_way_but_not_to_nothing():
    assert scenario(square=[44, 11], hand=[0, 2]).start(1, 1).squares == {8, 9, 10, 12, 13, 14}


@pytest.mark.parametrize(("square", "left"), [(14, 2), (13, 1), (7, 1), (12, 0)])
def test_a_move_costs_the_fewest_pouss1_cards_that_reach_the_square(square, left):
    assert scenario(square=[44, 11], hand=[0, 2]).start(1, 3).choose(square).hand[1] == left


def test_only_the_mask_may_stay_and_staying_is_no_landing():
    assert "stay" not in scenario().start(1, 2).legal
    table = scenario(square=[5], cards={5: "bokado"}).choose("roll").choose("stay")
    assert (table.pieces, table.asked) == ([0, 0, 0], (1, "move"))
    assert 5 in table.face_down


def test_with_no_legal_square_the_turn_ends():
    board = {"squares": 4, "edges": [[0, 1, 2, 3]], "doors": [0] * 5}
    board |= {"desert": 0, "pause_pipi": 1, "rendez_vous": 2}
    table = dealt(board=board, surplus="box", players=2)
    assert table.start(1, 5).legal == ["stay"]
    assert table.choose("stay").asked == (0, "turn")


def test_a_missed_turn_counts_and_is_missed_once():
    table = scenario(must_miss=[False, True]).choose("pass")
    assert (table.asked, table.turn, table.must_miss[1]) == ((2, "move"), 3, False)


def test_a_silence_gives_each_seat_but_the_mask_one_chance_to_talk():
    table = scenario(cards={5: "dor2bou"}, pieces=[3, 3, 3], settings={"people.talk_chance": 1})
    table.land(1, 5).land(2, 0).choose("pass")
    assert (table.pieces, table.silence) == ([3, 2, 2], 0)
    assert table.land(1, 0).pieces == [3, 2, 2]


def test_talk_chance_can_differ_by_seat_and_a_missed_turn_is_no_escape():
    settings = {"people.talk_chance": [0, 1, 0]}
    table = scenario(silence=3, pieces=[3, 3, 3], must_miss=[False, True], settings=settings)
    assert table.choose("pass").pieces == [3, 2, 3]


def head_by_six(settings):
    return scenario(pieces=[0, 4], settings=settings).start(1, 6)


def head_by_six_after_de(settings):
    return (
        scenario(pieces=[0, 4], cards={5: "de"}, settings=settings).land(1, 5).roll(6).choose("yes")
    )


def head_by_card(settings):
    return scenario(pieces=[0, 4], cards={5: "masque"}, settings=settings).land(1, 5)


def head_by_theft(settings):
    return scenario(pieces=[2, 4], square=[5], settings=settings).land(1, 5)


@pytest.mark.parametrize(
    ("ruling", "ways"),
    [
        ("any_draw", {head_by_six, head_by_six_after_de, head_by_card}),
        ("any_gain", {head_by_six, head_by_six_after_de, head_by_card, head_by_theft}),
        ("card_only", {head_by_card}),
        ("own_landing", {head_by_card}),
    ],
)
def test_the_head_comes_only_in_the_ways_that_the_ruling_allows(ruling, ways):
    for way in (head_by_six, head_by_six_after_de, head_by_card, head_by_theft):
        table = way({"rulings.head_from": ruling})
        expected = (5, "win", [1]) if way in ways else (4, None, [])
        assert (table.pieces[1], table.outcome, table.winners) == expected


@pytest.mark.parametrize("finish", ["lander_first", "shared"])
def test_with_own_landing_a_bokado_gives_the_head_to_its_lander_alone(finish):
    def after_bokado(pieces, head_from="own_landing"):
        settings = {"rulings.head_from": head_from, "rulings.bokado_finish": finish}
        table = scenario(pieces=pieces, cards={5: "bokado"}, settings=settings).land(1, 5)
        return table.pieces, table.outcome, table.winners

    assert after_bokado([2, 0, 4]) == ([3, 1, 4], None, [])
    assert after_bokado([4, 4, 4]) == ([4, 5, 4], "win", [1])
    assert after_bokado([2, 0, 4], "card_only")[1:] == ("win", [2])


def test_with_own_landing_an_echange_gives_the_head_only_if_its_lander_gets_the_mask():
    settings, heirs = {"rulings.head_from": "own_landing"}, set()
    for seed in range(12):
        table = scenario(pieces=[4, 4, 4], cards={5: "echange"}, seed=seed, settings=settings)
        heirs.add(table.land(1, 5).mask)
        assert table.pieces == ([4, 5, 4] if table.mask == 1 else [4, 4, 4])
    assert heirs == {0, 1, 2}


@pytest.mark.parametrize(("ruling", "answer"), [("card_only", "no"), ("own_landing", "yes")])
def test_greedy_accepts_a_bokado_that_cannot_give_its_rivals_the_head(ruling, answer):
    table = scenario(pieces=[0, 4, 4], cards={5: "bokado"}, settings={"rulings.head_from": ruling})
    seen = table.land(0, 5).seen_by(0)
    assert Action[bots.greedy(seen, None, None, bots.Weights())] == answer


def test_the_victim_of_a_void_theft_still_loses_the_piece():
    assert head_by_theft({}).pieces == [1, 4, 0]


def test_pieces_to_win_moves_the_head():
    table = scenario(pieces=[0, 1], settings={"pieces_to_win": 2}).start(1, 6)
    assert (table.outcome, table.winners) == ("win", [1])


def test_a_game_is_truncated_once_max_turns_have_been_played():
    table = scenario(settings={"max_turns": 2}).choose("pass")
    assert table.outcome is None
    assert (table.choose(10).outcome, table.winners, table.turn) == ("truncated", [], 2)
