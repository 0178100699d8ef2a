"""Sushi Go, card by card, and its rounds."""

from copy import copy

import pytest

import gameworks as gw
from gameworks.games.sushi_go.game import by_list
from gameworks.games.sushi_go.rules import Card, end_game, end_round, lay
from tests.games.tables import choice_of

pytestmark = pytest.mark.quick


def holding(*hands, settings=None):
    """The first pick of the game. Every decision is named, forced or not."""
    game = gw.game("sushi_go", len(hands), settings)
    return gw.scenario(game, hand=[hand.split() for hand in hands], stop_at_forced=True)


def laid(*rows, then=None, settings=None):
    """Each seat has laid these cards in this round, in this order, and now holds `then`."""
    table = holding(*rows, settings=settings)
    for seat, row in enumerate(rows):
        for card in row.split():
            table.call(lay, seat, Card[card])
    return table.set(hand=[hand.split() for hand in then or ()])


def points(row, **settings):
    return laid(row, "", settings=settings).call(end_round).score[0]


@pytest.mark.parametrize(
    ("card", "scores"),
    [
        ("tempura", [0, 5, 5, 10, 10, 15]),
        ("sashimi", [0, 0, 10, 10, 10, 20]),
        ("dumpling", [1, 3, 6, 10, 15, 15]),
        ("egg", [1, 2, 3]),
        ("salmon", [2, 4, 6]),
        ("squid", [3, 6, 9]),
        ("wasabi", [0, 0]),
        ("chopsticks", [0, 0]),
        ("pudding", [0, 0]),
    ],
)
def test_what_one_two_and_more_of_a_card_score_in_a_round(card, scores):
    assert [points(f"{card} " * (count + 1)) for count in range(len(scores))] == scores


def test_a_set_is_not_carried_into_the_next_round():
    table = laid("tempura wasabi maki_1", "").call(end_round).set(hand=[["tempura", "egg"]])
    table.call(lay, 0, Card.TEMPURA).call(lay, 0, Card.EGG).call(end_round)
    assert table.score == [6 + 1, 0]


@pytest.mark.parametrize(
    ("row", "score"),
    [
        ("wasabi squid", 9),
        ("squid wasabi", 3),
        ("wasabi egg squid", 3 + 3),
        ("wasabi wasabi salmon squid egg", 6 + 9 + 1),
        ("wasabi tempura tempura salmon", 5 + 6),
    ],
)
def test_wasabi_triples_the_next_nigiri(row, score):
    assert points(row) == score


@pytest.mark.parametrize(
    ("rows", "scores"),
    [
        (("maki_3", "maki_1 maki_1", "maki_1"), [6, 3, 0]),
        (("maki_2", "maki_1 maki_1", "maki_1"), [3, 3, 0]),
        (("maki_3", "maki_2", "maki_2"), [6, 1, 1]),
        (("maki_1",) * 4, [1] * 4),
        (("maki_1", "", ""), [6, 0, 0]),
        (("", ""), [0, 0]),
    ],
)
def test_maki_go_by_their_rolls(rows, scores):
    assert laid(*rows).call(end_round).score == scores


class TestPudding:
    @pytest.mark.parametrize(
        ("counts", "scores"),
        [
            ((2, 1, 0), [6, 0, -6]),
            ((2, 0), [6, 0]),
            ((2, 2, 1), [3, 3, -6]),
            ((1, 0, 0, 0, 0), [6, -1, -1, -1, -1]),
            ((1, 1, 1, 1, 0), [1, 1, 1, 1, -6]),
            ((1, 1, 1), [0, 0, 0]),
        ],
    )
    def test_the_most_gain_and_the_fewest_lose(self, counts, scores):
        table = laid(*("pudding " * count for count in counts))
        assert table.call(end_round).call(end_game).score == scores

    def test_it_stays_when_the_rounds_other_cards_are_discarded(self):
        table = holding("pudding", "egg").choose("pudding", "egg")
        assert (table.round, table.kept, table.discard) == (2, [["pudding"], []], ["egg"])

    def test_it_breaks_a_tie(self):
        assert laid("squid squid", "pudding").call(end_game).winners == [1]
        assert laid("squid squid egg", "pudding").call(end_game).winners == [0]
        assert laid("egg pudding", "egg pudding").call(end_game).outcome == "tie"


class TestChopsticks:
    HANDS = ("wasabi squid egg", "tempura tempura sashimi")

    def ready(self, row="chopsticks", hands=HANDS, **settings):
        return laid(row, "", then=hands, settings=settings)

    def test_a_second_pick_is_among_the_cards_left_or_a_pass(self):
        table = self.ready().choose("wasabi")
        assert (table.asked, table.legal) == ((0, "second"), ["egg", "squid", "pass"])

    def test_the_same_kind_again_needs_two(self):
        table = self.ready(hands=("egg egg squid", "egg egg egg")).choose("egg")
        assert table.legal == ["egg", "squid", "pass"]

    def test_they_go_back_into_the_hand_and_on_to_the_next_seat(self):
        table = self.ready().choose("wasabi", "squid", "sashimi")
        assert table.laid == [["wasabi", "squid"], ["sashimi"]]
        assert table.hand == [["tempura", "tempura"], ["egg", "chopsticks"]]
        assert table.choose("tempura").asked == (1, "pick")

    @pytest.mark.parametrize(
        ("picks", "score"), [(("wasabi", "squid"), 9), (("squid", "wasabi"), 3)]
    )
    def test_the_two_are_laid_in_order(self, picks, score):
        assert self.ready().choose(*picks, "sashimi").score[0] == score

    def test_after_a_pass_they_stay_for_a_later_turn(self):
        table = self.ready().choose("egg", "pass", "sashimi")
        assert table.laid[0] == ["chopsticks", "egg"]
        assert table.choose("tempura").asked == (0, "second")

    def test_they_serve_only_from_the_turn_after_they_are_laid(self):
        table = holding("chopsticks egg egg", "squid squid squid").choose("chopsticks")
        assert table.asked == (1, "pick")
        assert table.choose("squid", "squid").asked == (0, "second")

    def test_they_do_not_serve_on_the_last_card_nor_in_the_next_round(self):
        table = self.ready(hands=("egg", "egg")).choose("egg")
        assert table.asked == (1, "pick")
        table.choose("egg")
        assert (table.round, table.choose(table.legal[0]).asked) == (2, (1, "pick"))

    def test_of_two_pairs_one_is_used_in_a_turn(self):
        table = self.ready("chopsticks chopsticks").choose("egg", "squid")
        assert table.asked == (1, "pick")
        assert table.choose("sashimi").laid[0] == ["chopsticks", "egg", "squid"]
        assert table.choose("tempura").asked == (0, "second")

    def test_they_can_take_another_pair(self):
        table = self.ready(hands=("chopsticks egg squid", "egg egg egg"))
        table.choose("egg", "chopsticks", "egg")
        assert sorted(table.laid[0]) == ["chopsticks", "egg"]
        assert table.hand[1] == ["squid", "chopsticks"]
        assert table.choose("egg").asked == (0, "second")

    def test_two_seats_can_use_them_in_one_turn(self):
        table = laid("chopsticks", "chopsticks", then=("egg squid", "tempura tempura"))
        table.choose("egg", "squid", "tempura", "tempura")
        assert (table.score, table.hand) == ([4, 5], [["chopsticks"], ["chopsticks"]])

    def test_nobody_sees_whether_they_are_used_until_all_have_picked(self):
        table = self.ready().choose("egg")
        assert copy(table).choose("squid").seen_by(1) == table.choose("pass").seen_by(1)

    def test_muted_they_give_no_second_pick(self):
        assert self.ready(muted="chopsticks").choose("egg").asked == (1, "pick")


@pytest.mark.parametrize(("players", "cards"), [(2, 10), (3, 9), (4, 8), (5, 7)])
def test_three_rounds_are_dealt_from_one_shuffle(players, cards):
    table = gw.scenario(gw.game("sushi_go", players), stop_at_forced=True)
    assert list(map(len, table.hand)) == [cards] * players
    deck = table.deck
    assert len(deck) == 108 - players * cards
    while table.asked:
        table.choose(table.legal[0])
    assert (table.turn, table.round) == (3 * cards, 3)
    assert table.deck == deck[: 108 - 3 * players * cards]


def test_picks_are_hidden_until_all_are_made():
    table = holding("egg squid", "egg tempura")
    assert copy(table).choose("egg").seen_by(1) == table.choose("squid").seen_by(1)
    assert table.laid == [[], []]


def test_hands_go_to_the_next_seat_and_are_remembered():
    table = holding("egg squid wasabi", "egg tempura tempura", "egg pudding sashimi")
    table.choose("egg", "egg", "egg")
    assert table.hand == [["pudding", "sashimi"], ["squid", "wasabi"], ["tempura", "tempura"]]
    hands = table.seen_by(0).hand
    assert Card.SQUID in hands[1] and Card.WASABI in hands[1]
    assert hands[2].unknown == 2
    hands = table.choose("pudding", "squid", "tempura").seen_by(0).hand
    assert Card.SASHIMI in hands[1] and Card.WASABI in hands[2]


def test_muted_cards_score_nothing_and_a_cards_points_are_a_setting():
    assert points("wasabi squid maki_3 tempura tempura", muted="wasabi,maki_3,tempura") == 3
    assert points("sashimi sashimi", **{"cards.sashimi.set": 2, "cards.sashimi.points": 7}) == 7


def test_a_deck_too_small_for_three_rounds_is_refused():
    gw.game("sushi_go", 4, {"cards.tempura.copies": 2})
    with pytest.raises(gw.InputError, match=r"95 cards.*4 players.*96 to 512"):
        gw.game("sushi_go", 4, {"cards.tempura.copies": 1})


def test_by_list_goes_down_its_list_and_never_uses_chopsticks():
    wishes = (
        "squid salmon tempura maki_3 dumpling sashimi wasabi egg maki_2 pudding maki_1 chopsticks"
    )
    for place, card in enumerate(cards := wishes.split()):
        assert choice_of(by_list, holding(" ".join(cards[place:][:10]), "egg")) == card
    table = laid("chopsticks", "", then=("squid squid", "egg egg")).choose("squid")
    assert choice_of(by_list, table) == "pass"
