"""Love Letter, card by card. Seat 0 has drawn, and is to play."""

import pytest

import gameworks as gw
from gameworks.games.love_letter.rules import Card
from tests.games.love_letter.scenario import moment

pytestmark = pytest.mark.quick


class TestGuard:
    def test_a_right_guess_puts_the_rival_out(self):
        table = moment("guard king", "baron", "priest").choose("guard", "seat_1", "baron")
        assert (table.hand[1], table.played[1]) == ([], ["baron"])
        assert table.asked == (2, "play")

    def test_a_wrong_guess_does_nothing_and_shows_nothing(self):
        table = moment("guard king", "baron", "priest").choose("guard", "seat_2", "baron")
        assert table.hand[2] == ["priest"]
        assert table.seen_by(0).hand[2].unknown == 1

    def test_card_seat_and_guess_are_three_decisions(self):
        table = moment("guard king", "baron", "priest")
        assert (table.asked, table.legal) == ((0, "play"), ["guard", "king"])
        table.choose("guard")
        assert (table.asked, table.legal) == ((0, "target"), ["seat_1", "seat_2"])
        table.choose("seat_2")
        assert (table.asked, table.legal) == ((0, "guess"), list(Card)[1:])
        assert table.seen_by(0).question.about == 2

    def test_two_guards_are_one_action(self):
        assert moment("guard guard", "baron", "priest", stop_at_forced=True).legal == ["guard"]


class TestPriest:
    def test_only_its_player_sees_the_card(self):
        table = moment("priest king", "guard", "baron").choose("priest", "seat_2")
        assert Card.BARON in table.seen_by(0).hand[2]
        assert Card.BARON not in table.seen_by(1).hand[2]
        assert Card.KING not in table.seen_by(2).hand[0]

    def test_the_card_is_known_until_one_like_it_is_played(self):
        def known_after(card):
            table = moment("priest king", "handmaid", "guard", deck="countess baron guard")
            return table.choose("priest", "seat_1", card).seen_by(0).hand[1].top

        assert (known_after("countess"), known_after("handmaid")) == (Card.HANDMAID, -1)


class TestBaron:
    @pytest.mark.parametrize(("own", "out"), [("king", 2), ("guard", 0)])
    def test_the_lower_card_is_out(self, own, out):
        table = moment(f"baron {own}", "guard", "priest").choose("baron", "seat_2")
        assert [seat for seat in range(3) if not table.hand[seat]] == [out]

    def test_equal_cards_do_nothing_but_both_have_seen(self):
        table = moment("baron priest", "guard", "priest").choose("baron", "seat_2")
        assert all(table.hand)
        assert Card.PRIEST in table.seen_by(0).hand[2]
        assert Card.PRIEST in table.seen_by(2).hand[0]
        assert table.seen_by(1).hand[0].unknown == 1


class TestHandmaid:
    def test_she_protects_until_the_seats_next_turn(self):
        table = moment("handmaid king", "guard", "guard", "baron", stop_at_forced=True)
        assert table.choose("handmaid", "guard").legal == ["seat_2", "seat_3"]
        table.choose("seat_3", "baron", "guard")
        assert table.legal == ["seat_1"]
        table.choose("seat_1", "king")
        assert (table.asked, table.protected[0]) == ((0, "play"), False)

    @pytest.mark.parametrize("card", ["guard", "priest", "baron", "king"])
    def test_with_nobody_to_pick_a_card_does_nothing(self, card):
        table = moment(f"{card} princess", "prince", protected=[False, True]).choose(card)
        assert (table.asked, table.hand[0]) == ((1, "play"), ["princess"])
        assert Card.PRINCE not in table.seen_by(0).hand[1]


class TestPrince:
    def test_the_seat_discards_with_no_effect_and_draws(self):
        table = moment("prince guard", "guard", "handmaid", deck="king baron guard")
        assert table.choose("prince").legal == ["seat_0", "seat_1", "seat_2"]
        table.choose("seat_2")
        assert (table.played[2], table.hand[2], table.protected[2]) == (["handmaid"], ["king"], 0)

    def test_its_player_must_discard_if_nobody_else_can(self):
        table = moment("prince guard", "baron", deck="king priest guard", protected=[False, True])
        assert table.choose("prince").hand[0] == ["king"]

    def test_a_discarded_princess_is_out_and_draws_nothing(self):
        table = moment("prince guard", "baron", "princess", deck="king priest guard")
        table.choose("prince", "seat_2")
        assert (table.hand[2], table.hand[1]) == ([], ["baron", "king"])

    def test_with_no_deck_the_card_set_aside_is_drawn(self):
        table = moment("prince king", "guard", deck="", aside=["princess"])
        assert table.choose("prince", "seat_1").score == [0, 1]


class TestKing:
    def test_the_two_swap_and_each_knows_what_it_gave(self):
        table = moment("king guard", "baron", "princess").choose("king", "seat_2")
        assert (table.hand[0], table.hand[2]) == (["princess"], ["guard"])
        assert Card.GUARD in table.seen_by(0).hand[2]
        assert Card.PRINCESS in table.seen_by(2).hand[0]
        assert table.seen_by(1).hand[0].unknown == 1


class TestCountess:
    @pytest.mark.parametrize("other", ["king", "prince"])
    def test_she_must_be_played_beside_royalty(self, other):
        assert moment(f"countess {other}", "guard", stop_at_forced=True).legal == ["countess"]

    def test_otherwise_she_may_be_and_does_nothing(self):
        table = moment("countess princess", "guard")
        assert table.legal == ["countess", "princess"]
        assert table.choose("countess").asked == (1, "play")

    def test_muted_she_binds_nobody(self):
        table = moment("handmaid guard", "king", deck="countess guard", muted="countess")
        assert table.choose("handmaid").legal == ["king", "countess"]


class TestPrincess:
    def test_whoever_plays_her_is_out_and_shows_its_card(self):
        table = moment("princess king", "guard", "guard").choose("princess")
        assert (table.hand[0], table.played[0]) == ([], ["princess", "king"])

    def test_muted_she_may_be_played_or_discarded(self):
        table = moment("princess king", "guard", muted="princess").choose("princess")
        assert table.hand[0] == ["king"]
        table = moment("prince king", "guard", "princess", deck="baron priest", muted="princess")
        assert table.choose("prince", "seat_2").hand[2] == ["baron"]


@pytest.mark.parametrize("card", ["guard", "priest", "baron", "prince", "king"])
def test_a_muted_card_does_nothing_to_the_seat_it_picks(card):
    table = moment(f"{card} princess", "guard", "handmaid", muted=card).choose(card, "seat_2")
    assert (table.asked, table.hand[2]) == ((1, "play"), ["handmaid"])
    assert table.seen_by(0).hand[2].unknown == 1


def test_a_muted_handmaid_protects_nobody():
    assert not moment("handmaid king", "guard", muted="handmaid").choose("handmaid").protected[0]


def test_a_cards_value_is_a_setting():
    game = gw.game("love_letter", 2, {"cards.guard.value": 9})
    table = gw.scenario(game, hand=[["baron", "guard"], ["princess"]]).choose("baron")
    assert table.score == [1, 0]
