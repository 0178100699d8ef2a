"""Meetings, choices and the effect of each card."""

import pytest

from gameworks.games.gigantomaskmarade.names import UNKNOWN, Card
from tests.games.gigantomaskmarade.table import (
    CARD_SQUARES,
    DESERT,
    PAUSE_PIPI,
    RENDEZ_VOUS,
    scenario,
)

WHOLE_TABLE = ["echange", "dor2bou", "rendez_vous", "bokado", "mezon"]
PERSONAL = ["masque", "trampoline", "desert", "de", "pouss1", "pause_pipi", "poussiskop"]


def test_the_mask_kicks_every_chick_that_it_lands_on_home():
    assert scenario(square=[44, 5, 5]).land(0, 5).square == [5, 45, 46]


def test_unmasked_chicks_share_a_square_in_peace():
    table = scenario(square=[44, 45, 5], pieces=[0, 0, 2]).land(1, 5)
    assert (table.square, table.pieces) == ([44, 5, 5], [0, 0, 2])


def test_landing_on_the_mask_takes_it_and_a_piece_and_kicks_nobody():
    table = scenario(square=[5, 45, 5], pieces=[2, 0, 0]).land(1, 5)
    assert (table.mask, table.pieces, table.square) == (1, [1, 1, 0], [5, 5, 5])
    assert (table.captures, table.mask_changes) == (1, 1)


def test_nothing_is_stolen_from_a_seat_with_no_piece():
    assert scenario(square=[5]).land(1, 5).pieces == [0, 0, 0]


def test_the_captor_wears_the_mask_for_the_rest_of_the_landing():
    assert scenario(square=[5], cards={5: "desert"}).land(1, 5).asked == (1, "accept")


def test_a_capture_counts_even_if_its_theft_wins():
    settings = {"rulings.head_from": "any_gain"}
    table = scenario(square=[5], pieces=[1, 4], cards={5: "bokado"}, settings=settings).land(1, 5)
    assert (table.outcome, table.winners) == ("win", [1])
    assert (table.captures, table.fired["bokado"]) == (1, 0)


@pytest.mark.parametrize("square", [7, 5])
def test_a_tunnel_or_an_empty_square_ends_the_turn(square):
    assert scenario(empty=[5]).land(0, square).asked == (1, "move")


def test_a_card_is_turned_face_up_for_all_to_see():
    table = scenario(cards={5: "aie_aie"}).land(1, 5)
    assert 5 not in table.face_down
    assert table.seen_by(2).card[5] == Card.AIE_AIE


@pytest.mark.parametrize(("ruling", "pieces", "fired"), [("fire", 1, 1), ("spent", 3, 0)])
def test_a_face_up_card_fires_again_unless_it_is_spent(ruling, pieces, fired):
    settings = {"rulings.face_up_cards": ruling}
    table = scenario(cards={5: "aie_aie"}, face_up=[5], pieces=[0, 3], settings=settings).land(1, 5)
    assert (table.pieces[1], table.fired["aie_aie"]) == (pieces, fired)


def test_special_squares_act_like_their_cards_but_are_not_counted_or_spent():
    settings = {"rulings.face_up_cards": "spent"}
    table = scenario(pieces=[0, 2], settings=settings)
    assert table.land(1, DESERT).pieces[1] == 1
    assert table.land(1, PAUSE_PIPI).must_miss[1]
    assert table.land(2, RENDEZ_VOUS).square == [44, RENDEZ_VOUS, RENDEZ_VOUS]
    assert sum(table.fired.values()) == 0


@pytest.mark.parametrize("card", PERSONAL + WHOLE_TABLE)
def test_the_mask_may_refuse_a_card(card):
    table = scenario(cards={5: card}, square=[44, 8, 9]).land(0, 5)
    assert (table.asked, table.legal) == ((0, "accept"), ["yes", "no"])
    table.choose("no")
    assert (table.asked, table.square, table.pieces) == ((1, "move"), [5, 8, 9], [0, 0, 0])
    assert table.fired[card] == 0
    assert card == "masque" or (table.card[5] == card and 5 not in table.face_down)


@pytest.mark.parametrize("card", PERSONAL + WHOLE_TABLE)
def test_exempts_self_takes_away_the_refusal_of_cards_for_the_whole_table(card):
    table = scenario(cards={5: card}, settings={"rulings.mask_refusal": "exempts_self"}).land(0, 5)
    assert table.fired[card] == (card in WHOLE_TABLE)


@pytest.mark.parametrize(("ruling", "seat"), [("cancels", 0), ("exempts_self", 1)])
def test_the_rendez_vous_square_is_refused_like_the_card(ruling, seat):
    assert scenario(settings={"rulings.mask_refusal": ruling}).land(0, RENDEZ_VOUS).seat == seat


@pytest.mark.parametrize("square", [5, DESERT, PAUSE_PIPI])
def test_the_mask_is_not_asked_about_what_cannot_touch_it(square):
    table = scenario(cards={5: "aie_aie"}, pieces=[3]).land(0, square)
    assert (table.asked, table.pieces[0], table.must_miss[0]) == ((1, "move"), 3, False)
    assert table.fired["aie_aie"] == 0


def test_a_blank_fires_unasked_and_does_nothing():
    table = scenario().land(0, 5)
    assert (table.asked, table.fired["blank"], table.pieces) == ((1, "move"), 1, [0, 0, 0])


def test_masque_gives_the_mask_and_a_piece():
    table = scenario(cards={5: "masque"}).land(1, 5)
    assert (table.mask, table.pieces, table.mask_changes, table.captures) == (1, [0, 1, 0], 1, 0)


def test_masque_gives_its_wearer_just_the_piece():
    table = scenario(cards={5: "masque"}).land(0, 5).choose("yes")
    assert (table.pieces, table.mask_changes) == ([1, 0, 0], 0)


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_a_masque_played_or_refused_swaps_with_a_card_that_keeps_its_face(answer):
    cards, gone = {5: "masque", 9: "bokado"}, CARD_SQUARES - {5, 9}
    table = scenario(cards=cards, face_up=[9], empty=gone).land(0, 5).choose(answer)
    assert (table.card[5], table.card[9]) == ("bokado", "masque")
    assert (table.face_down, table.fired["bokado"]) == ({9}, 0)
    assert [table.seen_by(seat).card[9] for seat in range(3)] == [Card.MASQUE] * 3


@pytest.mark.parametrize(("face_down", "goes_to"), [({5, 9}, 9), ({5}, 5)])
def test_a_masque_can_be_made_to_swap_with_face_down_cards_only(face_down, goes_to):
    settings = {"rulings.masque_swap": "face_down"}
    table = scenario(cards={5: "masque"}, face_up=CARD_SQUARES - face_down, settings=settings)
    assert table.land(1, 5).card[goes_to] == "masque"
    assert table.face_down == face_down


def test_what_a_seat_knows_moves_with_the_card():
    table = scenario(cards={5: "masque", 9: "mezon"}, empty=CARD_SQUARES - {5, 9})
    table.choose("peek").choose(9).land(1, 5)
    assert (table.seen_by(0).card[5], table.seen_by(1).card[5]) == (Card.MEZON, UNKNOWN)


def test_a_seat_remembers_only_as_its_recall_allows():
    cards, settings = {5: "masque", 9: "mezon"}, {"people.recall": [0, 1, 0]}
    table = scenario(cards=cards, empty=CARD_SQUARES - {5, 9}, settings=settings)
    assert table.choose("peek").choose(9).seen_by(0).card[9] == UNKNOWN
    table.land(2, 5)
    assert [table.seen_by(seat).card[9] for seat in range(3)] == [UNKNOWN, Card.MASQUE, UNKNOWN]


def test_a_trampoline_does_not_take_the_mask():
    table = scenario(mask=1, pieces=[0, 2, 0], cards={5: "trampoline"}).land(seat=0, square=5)
    assert table.legal == ["seat_1", "seat_2"]
    table.choose("seat_1")
    assert (table.pieces, table.mask, table.square[0]) == ([1, 1, 0], 1, 45)


def test_a_masked_jumper_kicks_all_home_and_sets_nothing_off():
    table = scenario(square=[44, 9, 9], pieces=[0, 1, 0], cards={5: "trampoline", 9: "bokado"})
    table.land(0, 5).choose("yes").choose("seat_1")
    assert (table.square, table.pieces) == ([9, 45, 46], [1, 0, 0])
    assert 9 in table.face_down


def test_desert_costs_one_piece_and_being_put_on_the_mask_takes_nothing():
    table = scenario(square=[DESERT], pieces=[1, 3], cards={5: "desert"}).land(1, 5)
    assert (table.square[1], table.pieces, table.mask) == (DESERT, [1, 2, 0], 0)


def test_the_mask_goes_to_the_desert_or_the_toilet_for_free():
    table = scenario(pieces=[2], cards={5: "desert", 6: "pause_pipi"})
    assert (table.land(0, 5).choose("yes").square[0], table.pieces[0]) == (DESERT, 2)
    assert (table.land(0, 6).choose("yes").square[0], table.must_miss[0]) == (PAUSE_PIPI, False)


def test_pause_pipi_costs_a_turn_unless_the_seat_takes_the_mask_first():
    table = scenario(cards={5: "pause_pipi", 6: "masque"}).land(1, 5)
    assert (table.square[1], table.must_miss[1]) == (PAUSE_PIPI, True)
    assert not table.land(1, 6).must_miss[1]


def test_de_is_a_choice_for_anyone_and_chains():
    table = scenario(cards={10: "de", 11: "de"}).land(1, 10)
    assert table.asked == (1, "accept")
    table.roll(1).choose("yes").choose(11).roll(1).choose("yes").choose(10).choose("no")
    assert (table.fired["de"], table.turn, table.asked) == (2, 2, (2, "move"))


def test_pouss1_goes_into_the_hand_and_leaves_its_square_empty():
    table = scenario(cards={10: "pouss1"}).land(1, 10)
    assert (table.asked, table.squares) == ((1, "nudge"), {9, 11, "stay"})
    assert (table.choose("stay").hand, table.card[10]) == ([0, 1, 0], None)


def test_a_nudge_spends_the_card_and_is_a_landing():
    table = scenario(cards={10: "pouss1", 11: "bokado"}).land(1, 10).choose(11)
    assert (table.hand, table.pieces) == ([0, 0, 0], [1, 1, 1])


def test_echange_deals_the_houses_again_and_the_mask_follows_its_house():
    orders = set()
    for seed in range(40):
        table = scenario(cards={5: "echange"}, pieces=[1, 1, 1], hand=[0, 0, 1], seed=seed)
        heir = table.land(1, 5).house.index(44)
        assert (table.mask, table.mask_changes) == (heir, heir != 0)
        assert table.pieces == [1 + (seat == heir) for seat in range(3)]
        assert (table.square, table.hand, table.seat) == (table.house, [0, 0, 1], 2)
        orders.add(tuple(table.house))
    assert len(orders) == 6
    assert all(sorted(order) == [44, 45, 46] for order in orders)


@pytest.mark.parametrize(("loss", "before", "after"), [(2, 3, 1), (2, 1, 0), (3, 4, 1)])
def test_aie_aie_takes_pieces_down_to_none(loss, before, after):
    table = scenario(cards={5: "aie_aie"}, pieces=[0, before], settings={"aie_aie_loss": loss})
    assert table.land(1, 5).pieces[1] == after


@pytest.mark.parametrize(("card", "squares"), [("rendez_vous", [33, 33]), ("mezon", [45, 46])])
@pytest.mark.parametrize("lander", [0, 1])
def test_rendez_vous_and_mezon_move_all_but_the_mask(card, squares, lander):
    table = scenario(cards={5: card}, square=[8, 9, 10]).land(lander, 5)
    if lander == 0:
        table.choose("yes")
    assert table.square == [8 if lander else 5, *squares]


@pytest.mark.parametrize(
    ("ruling", "pieces", "result"),
    [("lander_first", [4, 1, 5], ("win", [2])), ("shared", [5, 1, 5], ("tie", [0, 2]))],
)
def test_bokado_goes_round_from_the_lander(ruling, pieces, result):
    settings = {"rulings.bokado_finish": ruling}
    table = scenario(cards={5: "bokado"}, pieces=[4, 0, 4], settings=settings).land(1, 5)
    assert (table.pieces, (table.outcome, table.winners)) == (pieces, result)


def test_poussiskop_shows_the_lander_two_different_cards_known_or_not():
    table = scenario(cards={5: "poussiskop", 8: "de", 9: "mezon"}).choose("peek").choose(8)
    table.land(0, 5).choose("yes")
    assert table.squares == CARD_SQUARES - {5}
    assert table.choose(8).squares == CARD_SQUARES - {5, 8}
    assert table.choose(9).asked == (1, "move")
    assert (table.seen_by(0).card[9], table.seen_by(1).card[9]) == (Card.MEZON, UNKNOWN)


def test_poussiskop_gives_only_as_many_peeks_as_there_are_hidden_cards():
    cards = {5: "poussiskop"}
    assert scenario(cards=cards, face_up=CARD_SQUARES - {9}).land(1, 5).choose(9).seat == 2
    assert scenario(cards=cards, face_up=CARD_SQUARES).land(1, 5).seat == 2
