"""Love Letter's rounds, its end, its settings and its bot."""

import pytest

import gameworks as gw
from gameworks.games.love_letter.bots import sensible
from gameworks.games.love_letter.rules import Card
from tests.games.love_letter.scenario import moment
from tests.games.tables import choice_of


@pytest.mark.parametrize(("players", "face_up"), [(2, 3), (3, 0), (4, 0)])
def test_the_deal(players, face_up):
    table = gw.scenario(gw.game("love_letter", players), stop_at_forced=True)
    assert (table.asked, len(table.aside), len(table.face_up)) == ((0, "play"), 1, face_up)
    assert list(map(len, table.hand)) == [2] + [1] * (players - 1)
    assert len(table.deck) == 16 - 1 - face_up - players - 1
    assert (table.seen_by(0).aside.unknown, table.seen_by(0).face_up.unknown) == (1, 0)


def test_a_seat_that_is_out_cannot_be_picked_and_takes_no_turn():
    table = moment("priest king", "", "guard", "baron").choose("priest")
    assert table.legal == ["seat_2", "seat_3"]
    assert table.choose("seat_2").asked == (2, "play")


def test_the_last_seat_in_wins_the_round_and_opens_the_next_with_all_cards():
    table = gw.scenario("love_letter", stop_at_forced=True, protected=[False, True])
    table.set(hand=[["princess", "king"], ["guard"]]).choose("princess")
    assert (table.score, table.rounds, table.asked) == ([0, 1], 2, (1, "play"))
    assert (table.played, table.protected, len(table.deck)) == ([[], []], [False, False], 9)


def last_turn(*hands, **fields):
    """The deck is empty, and seat 0 plays a Countess. Guards lie by for the next deal."""
    table = moment(f"countess {hands[0]}", *hands[1:], deck="", face_up=["guard"] * 3, **fields)
    return table.choose("countess")


def test_with_no_deck_the_highest_card_wins():
    assert last_turn("baron", "king", "priest").score == [0, 1, 0]


def test_then_the_highest_sum_of_cards_played():
    played = [[], ["prince", "baron"], ["princess", "king"]]
    assert last_turn("priest", "priest", "", played=played).score == [0, 1, 0]


@pytest.mark.parametrize(("opener", "following"), [(0, 0), (1, 2), (2, 2)])
def test_seats_that_still_tie_all_win_and_the_first_from_the_opener_opens(opener, following):
    played = [[], [], ["baron", "handmaid"]]
    table = last_turn("priest", "guard", "priest", played=played, opener=opener)
    assert (table.score, table.opener) == ([1, 0, 1], following)


@pytest.mark.parametrize(("players", "tokens"), [(2, 7), (3, 5), (4, 4)])
def test_the_game_ends_at_so_many_tokens(players, tokens):
    hands = ["princess", *["guard"] * (players - 1)]
    assert last_turn(*hands, score=[tokens - 2]).outcome is None
    assert last_turn(*hands, score=[tokens - 1]).winners == [0]


def test_seats_that_get_there_together_tie():
    table = last_turn("priest", "priest", played=[[], ["baron", "handmaid"]], score=[6, 6])
    assert (table.outcome, table.winners) == ("tie", [0, 1])


def rows(players, settings):
    game = gw.game("love_letter", players, settings)
    return gw.simulate(game, "random", 5, seed=1, compiled=False).table


def test_tokens_is_a_setting():
    assert set(rows(3, {"tokens": 1}).rounds) == {1}


@pytest.mark.parametrize(("card", "copies"), [("guard", 0), ("princess", 4), ("prince", 100)])
def test_other_copies_make_another_deck(card, copies):
    settings = {f"cards.{card}.copies": copies, "tokens": 2}
    table = gw.scenario(gw.game("love_letter", 3, settings), stop_at_forced=True)
    assert sum(table.hand, table.deck + table.aside).count(card) == copies
    assert set(rows(3, settings).outcome) <= {"win", "tie"}


def test_the_smallest_deck_gives_one_turn_a_round_and_a_smaller_is_refused():
    none = {f"cards.{card}.copies": 0 for card in Card}
    table = rows(2, none | {"cards.prince.copies": 7})
    assert table.turns.equals(table.rounds.astype(table.turns.dtype))
    for copies in (6, 129):
        with pytest.raises(gw.InputError, match=f"{copies} cards.*2 players.*7 to 128"):
            gw.game("love_letter", 2, none | {"cards.prince.copies": copies})


class TestSensible:
    @pytest.mark.parametrize(
        ("hand", "card"),
        [("king priest", "priest"), ("baron handmaid", "handmaid"), ("baron king", "baron")],
    )
    def test_it_plays_its_lower_card_but_the_handmaid_before_the_baron(self, hand, card):
        assert choice_of(sensible, moment(hand, "guard")) == card

    def test_it_picks_the_highest_card_that_it_knows_and_names_it(self):
        table = moment("guard king", "princess", "baron", "prince").choose("guard")
        assert choice_of(sensible, table) == "seat_1"
        for seat in (2, 3):
            gw.kit.reveal(table.state.hand[seat], to=0)
        assert choice_of(sensible, table) == "seat_3"
        assert choice_of(sensible, table.choose("seat_3")) == "prince"

    def test_it_picks_itself_last(self):
        assert choice_of(sensible, moment("prince king", "guard").choose("prince")) == "seat_1"

    def test_it_guesses_the_kind_most_unseen_and_the_higher_of_two(self):
        table = moment("guard king", "guard", deck="priest priest baron baron princess", aside=[])
        gw.kit.reveal(table.state.hand[1], to=0)
        assert choice_of(sensible, table.choose("guard")) == "baron"
