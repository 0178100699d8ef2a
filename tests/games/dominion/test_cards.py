"""Dominion, card by card."""

import pytest

from gameworks.games.dominion.supply import BASIC, Card
from tests.games.dominion.scenario import moment, shopping

pytestmark = pytest.mark.quick

COPPERS = "copper " * 8

# cost, then the cards, actions, buys and coins that it gives
ACTION_CARDS = {
    "cellar": (2, 0, 1, 0, 0),
    "chapel": (2, 0, 0, 0, 0),
    "moat": (2, 2, 0, 0, 0),
    "harbinger": (3, 1, 1, 0, 0),
    "merchant": (3, 1, 1, 0, 0),
    "vassal": (3, 0, 0, 0, 2),
    "village": (3, 1, 2, 0, 0),
    "workshop": (3, 0, 0, 0, 0),
    "bureaucrat": (4, 0, 0, 0, 0),
    "militia": (4, 0, 0, 0, 2),
    "moneylender": (4, 0, 0, 0, 0),
    "poacher": (4, 1, 1, 0, 1),
    "remodel": (4, 0, 0, 0, 0),
    "smithy": (4, 3, 0, 0, 0),
    "throne_room": (4, 0, 0, 0, 0),
    "bandit": (5, 0, 0, 0, 0),
    "council_room": (5, 4, 0, 1, 0),
    "festival": (5, 0, 2, 1, 2),
    "laboratory": (5, 2, 1, 0, 0),
    "library": (5, 0, 0, 0, 0),
    "market": (5, 1, 1, 1, 1),
    "mine": (5, 0, 0, 0, 0),
    "sentry": (5, 1, 1, 0, 0),
    "witch": (5, 2, 0, 0, 0),
    "artisan": (6, 0, 0, 0, 0),
}
COSTS = {"copper": 0, "silver": 3, "gold": 6, "estate": 2, "duchy": 5, "province": 8, "curse": 0}
COSTS |= {"gardens": 4} | {card: row[0] for card, row in ACTION_CARDS.items()}


@pytest.mark.parametrize("card", list(Card))
def test_what_a_card_costs(card):
    table = shopping(COSTS[card] - 1, kingdom=card)
    assert card not in table.legal
    assert table.set(coins=9, buys=2).choose(card).coins == 9 - COSTS[card]
    assert table.discard[0] == [card]


@pytest.mark.parametrize("card", ACTION_CARDS)
def test_what_an_action_card_gives_at_once(card):
    table = moment(card, "estate " * 8).choose(card)
    assert table.in_play == [card]
    assert (len(table.hand[0]), table.actions, table.buys - 1, table.coins) == ACTION_CARDS[card][
        1:
    ]


@pytest.mark.parametrize("card", ["market", "witch", "throne_room"])
def test_a_muted_action_card_spends_its_action_and_does_nothing(card):
    table = moment(f"{card} village", COPPERS, settings={"muted": card}).choose(card)
    assert (table.asked, table.hand[0], table.coins) == ((0, "buy"), ["village"], 0)
    assert table.discard[1] == []


class TestTreasures:
    def test_all_are_played_unasked(self):
        table = moment("copper silver gold estate").choose("pass")
        assert (table.coins, table.hand[0]) == (6, ["estate"])

    def test_a_muted_one_gives_nothing(self):
        assert moment("copper gold", settings={"muted": "gold"}).choose("pass").coins == 1

    def test_one_may_give_a_buy(self):
        assert moment("gold", settings={"cards.gold.buys": 1}).choose("pass").buys == 2


class TestVictoryCardsAndCurses:
    @pytest.mark.parametrize(
        ("card", "points"), [("estate", 1), ("duchy", 3), ("province", 6), ("curse", -1)]
    )
    def test_they_score_unless_muted(self, card, points):
        assert shopping(8).choose(card).score[0] == points
        table = shopping(8, settings={"muted": card})
        before = table.score[0]
        assert table.choose(card).score[0] == before

    def test_a_blank_copy_takes_no_points_with_it_when_trashed(self):
        table = moment("workshop chapel", actions=2, settings={"muted": "estate"})
        before = table.choose("workshop").score[0]
        table.choose("estate").set(hand=[["chapel", "estate"]], scoring=[{"estate": 0}])
        assert table.choose("chapel", "estate").score[0] == before


class TestGardens:
    @pytest.mark.parametrize(("coppers", "points"), [(7, 0), (8, 2), (17, 2), (18, 4)])
    def test_each_scores_for_every_full_ten_cards(self, coppers, points):
        assert moment("gardens gardens", "copper " * coppers).score[0] == points

    def test_it_counts_itself_and_follows_a_trashing(self):
        assert shopping(4, deck="copper " * 9, kingdom="gardens").choose("gardens").score[0] == 1
        assert moment("chapel gardens " + COPPERS).choose("chapel", "copper").score[0] == 0

    def test_it_cannot_be_played(self):
        assert moment("gardens").legal == ["pass"]


class TestCellar:
    def test_it_draws_as_many_as_it_discards_and_only_afterwards(self):
        table = moment("cellar estate estate copper", "gold silver duchy")
        assert table.choose("cellar", "estate").legal == ["copper", "estate", "pass"]
        assert table.choose("estate", "pass").hand[0] == ["copper", "gold", "silver"]

    def test_the_discards_can_be_drawn_again(self):
        assert moment("cellar estate").choose("cellar", "estate", "pass").hand[0] == ["estate"]


class TestChapel:
    def test_it_trashes_four_at_most(self):
        table = moment("chapel" + " curse" * 5).choose("chapel", *["curse"] * 4)
        assert (table.asked, table.hand[0], table.score[0]) == ((0, "buy"), ["curse"], -1)
        assert (table.owned[0]["curse"], table.supply["curse"]) == (1, 10)

    def test_it_may_stop_sooner(self):
        assert moment("chapel estate").choose("chapel", "pass").hand[0] == ["estate"]


class TestMoat:
    @pytest.mark.parametrize("attack", ["militia", "witch", "bandit", "bureaucrat"])
    def test_it_is_shown_and_spares_its_holder(self, attack):
        table = moment(attack, rivals=["moat estate copper copper copper / gold gold"])
        before = table.hand[1], table.deck[1]
        assert table.choose(attack).asked == (0, "buy")
        assert (table.hand[1], table.deck[1], table.discard[1]) == (*before, [])
        assert (Card.MOAT in table.seen_by(0).hand[1], table.seen_by(0).hand[1].unknown) == (1, 4)

    def test_it_spares_nobody_else_and_not_from_the_deck(self):
        table = moment("witch", rivals=["moat", "/ moat"]).choose("witch")
        assert table.discard[1:] == [[], ["curse"]]

    def test_muted_it_spares_nobody(self):
        table = moment("witch", rivals=["moat"], settings={"muted": "moat"}).choose("witch")
        assert table.discard[1] == ["curse"]


class TestHarbinger:
    def test_it_may_put_a_discard_on_the_deck(self):
        table = moment("harbinger", "copper estate", "gold curse").choose("harbinger")
        assert table.legal == ["gold", "curse", "pass"]
        assert (table.choose("gold").deck[0], table.discard[0]) == (["estate", "gold"], ["curse"])
        assert table.seen_by(0).deck[0].top == Card.GOLD


class TestMerchant:
    @pytest.mark.parametrize(("rest", "coins"), [("silver silver", 4 + 2), ("gold", 3)])
    def test_each_adds_a_coin_to_the_first_silver(self, rest, coins):
        table = moment(f"merchant merchant {rest}").choose("merchant", "merchant", "pass")
        assert table.coins == coins

    def test_it_lasts_one_turn(self):
        table = moment("merchant", rivals=["silver"]).choose("merchant", "pass", "pass", "pass")
        assert (table.asked, table.coins) == ((1, "buy"), 2)


class TestVassal:
    def test_an_action_card_may_be_played_for_no_action(self):
        table = moment("vassal", "village estate").choose("vassal", "village")
        assert (table.in_play, table.actions) == (["vassal", "village"], 2)
        assert (table.hand[0], table.discard[0]) == (["estate"], [])

    def test_or_else_the_card_is_discarded(self):
        assert moment("vassal", "village").choose("vassal", "pass").discard[0] == ["village"]
        table = moment("vassal", "gold").choose("vassal")
        assert table.legal == ["pass"]
        assert (table.choose("pass").discard[0], table.coins) == (["gold"], 2)


class TestWorkshop:
    def test_it_gains_a_card_up_to_four(self):
        table = moment("workshop", kingdom="smithy market", supply={"village": 0})
        options = ["copper", "silver", "estate", "curse", "workshop", "smithy"]
        assert table.choose("workshop").legal == options
        assert (table.choose("smithy").discard[0], table.supply["smithy"]) == (["smithy"], 9)
        assert table.bought[0]["smithy"] == 0


class TestBureaucrat:
    def test_a_silver_and_each_rivals_victory_card_go_on_top(self):
        table = moment("bureaucrat", "copper", rivals=["estate gardens curse gold / copper"])
        table.choose("bureaucrat")
        assert (table.asked, table.legal) == ((1, "put_back"), ["estate", "gardens"])
        assert table.choose("gardens").deck == [["copper", "silver"], ["copper", "gardens"]]
        seen = table.seen_by(0)
        assert (seen.deck[1].top, seen.hand[1].unknown) == (Card.GARDENS, 3)

    def test_a_rival_with_none_shows_its_hand(self):
        table = moment("bureaucrat", rivals=["curse gold"]).choose("bureaucrat", "pass")
        assert (table.hand[1], table.seen_by(0).hand[1].unknown) == (["curse", "gold"], 0)

    def test_with_no_silver_left_it_still_attacks(self):
        table = moment("bureaucrat", rivals=["estate"], supply={"silver": 0})
        assert table.choose("bureaucrat", "estate").deck == [[], ["estate"]]


class TestMilitia:
    def test_each_rival_in_order_discards_down_to_three(self):
        rivals = ["estate curse gold gold gold", "gold gold", "copper gold gold gold"]
        table = moment("militia", rivals=rivals).choose("militia")
        assert (table.asked, table.legal) == ((1, "discard"), ["gold", "estate", "curse"])
        assert table.choose("estate", "curse").asked == (3, "discard")
        assert list(map(len, table.choose("copper").hand[1:])) == [3, 2, 3]


class TestMoneylender:
    @pytest.mark.parametrize(("choice", "coins", "owned"), [("copper", 5, 0), ("pass", 3, 1)])
    def test_it_may_trash_a_copper_for_three(self, choice, coins, owned):
        table = moment("moneylender copper silver").choose("moneylender")
        assert table.legal == ["copper", "pass"]
        assert (table.choose(choice).coins, table.owned[0]["copper"]) == (coins, owned)


class TestPoacher:
    def test_it_discards_one_for_each_empty_pile(self):
        table = moment("poacher estate estate", "duchy", empty_piles=2).choose("poacher")
        assert table.legal == ["estate", "duchy"]
        assert (table.choose("estate", "duchy").hand[0], table.asked) == (["estate"], (0, "play"))

    def test_cards_outside_the_kingdom_are_no_empty_piles(self):
        assert moment("poacher estate").choose("poacher").asked == (0, "play")


class TestRemodel:
    def test_it_must_trash_and_gains_up_to_two_more(self):
        table = moment("remodel gold estate").choose("remodel")
        assert table.legal == ["gold", "estate"]
        assert table.choose("gold", "province").discard[0] == ["province"]
        table = moment("remodel estate").choose("remodel", "estate")
        assert "remodel" in table.legal and not {"duchy", "pass"} & set(table.legal)

    def test_with_nothing_to_trash_it_gains_nothing(self):
        assert moment("remodel").choose("remodel", "pass").asked == (0, "buy")


class TestThroneRoom:
    def test_it_plays_a_card_twice_for_no_action(self):
        table = moment("throne_room festival").choose("throne_room", "festival")
        assert (table.actions, table.buys, table.coins) == (4, 3, 4)
        assert table.in_play == ["throne_room", "festival"]

    def test_it_may_play_nothing(self):
        assert moment("throne_room smithy").choose("throne_room", "pass").hand[0] == ["smithy"]

    def test_each_play_has_its_own_choices(self):
        table = moment("throne_room workshop").choose("throne_room", "workshop", "silver", "estate")
        assert table.discard[0] == ["silver", "estate"]

    def test_on_a_throne_room_two_cards_are_each_played_twice(self):
        table = moment("throne_room throne_room smithy", "festival" + " estate" * 9)
        table.choose("throne_room", "throne_room", "smithy")
        assert (len(table.hand[0]), table.legal) == (6, ["festival", "pass"])
        table.choose("festival")
        assert (len(table.hand[0]), table.actions, table.coins) == (5, 4, 4)

    def test_all_ten_and_all_ten_vassals_can_be_chained(self):
        table = moment("throne_room " * 10 + "vassal", "vassal " * 9)
        table.choose(*["throne_room"] * 10, *["vassal"] * 10)
        while table.asked != (0, "buy"):
            table.choose("pass")
        assert (len(table.in_play), table.coins) == (20, 2 * 11)


class TestBandit:
    def test_it_gains_a_gold_and_the_victim_picks_its_loss(self):
        table = moment("bandit", rivals=["/ silver gold estate"]).choose("bandit")
        assert (table.asked, table.legal) == ((1, "trash"), ["silver", "gold"])
        assert table.choose("silver").discard == [["gold"], ["gold"]]
        assert (table.deck[1], table.owned[1]["silver"]) == (["estate"], 0)

    def test_other_cards_are_discarded_with_a_shuffle_if_need_be(self):
        table = moment("bandit", rivals=["/ copper / estate"]).choose("bandit")
        assert table.legal == ["pass"]
        assert table.choose("pass").discard[1] == ["copper", "estate"]


class TestCouncilRoom:
    def test_each_rival_draws_one_moat_or_not(self):
        table = moment("council_room", rivals=["moat / gold gold", "/ estate"])
        assert table.choose("council_room").hand[1:] == [["moat", "gold"], ["estate"]]


class TestLibrary:
    def test_it_draws_to_seven_and_may_set_action_cards_aside(self):
        table = moment("library" + " estate" * 5, "smithy village curse gold").choose("library")
        assert (table.asked, table.legal) == ((0, "set_aside"), ["smithy", "pass"])
        assert table.choose("smithy", "pass").legal == ["pass"]
        assert table.choose("pass").hand[0][5:] == ["village", "curse"]
        assert (table.discard[0], table.deck[0]) == (["smithy"], ["gold"])

    def test_cards_set_aside_miss_the_shuffle(self):
        table = moment("library", "smithy", "estate").choose("library", "smithy", "pass")
        assert (table.hand[0], table.discard[0]) == (["estate"], ["smithy"])

    def test_a_hand_of_seven_draws_nothing(self):
        assert moment("library" + " estate" * 7, "gold").choose("library").deck[0] == ["gold"]


class TestMine:
    def test_the_better_treasure_goes_into_the_hand(self):
        table = moment("mine copper silver estate").choose("mine")
        assert table.legal == ["copper", "silver", "pass"]
        assert table.choose("copper").legal == ["copper", "silver"]
        assert table.choose("silver").coins == 4
        assert moment("mine silver").choose("mine", "silver", "gold").coins == 3

    def test_it_may_be_declined(self):
        assert moment("mine copper").choose("mine", "pass").asked == (0, "buy")


class TestSentry:
    def looking(self):
        return moment("sentry", "copper curse gold estate").choose("sentry")

    def test_one_is_trashed_and_one_discarded(self):
        table = self.looking().choose("curse", "pass", "gold", "pass")
        assert (table.deck[0], table.discard[0], table.owned[0]["curse"]) == (
            ["estate"],
            ["gold"],
            0,
        )

    @pytest.mark.parametrize("order", [["curse", "gold"], ["gold", "curse"]])
    def test_those_kept_go_back_in_any_order_unseen_by_others(self, order):
        table = self.looking().choose("pass", "pass", *order)
        assert table.deck[0] == ["estate", *order]
        assert (table.seen_by(0).deck[0].top, table.seen_by(1).deck[0].top) == (Card[order[1]], -1)


class TestWitch:
    def test_curses_go_in_order_of_play_while_they_last(self):
        table = moment("", rivals=["witch", "", ""], supply={"curse": 2})
        table.choose("pass", "pass", "witch")
        assert (table.score, table.empty_piles) == ([0, 0, -1, -1], 1)


class TestArtisan:
    def test_it_gains_into_the_hand_then_puts_any_card_back(self):
        table = moment("artisan estate").choose("artisan")
        assert "gold" not in table.legal
        assert table.choose("duchy").legal == ["estate", "duchy"]
        assert (table.choose("estate").hand[0], table.deck[0]) == (["duchy"], ["estate"])
        assert table.seen_by(1).deck[0].top == -1


def test_the_sheet_has_these_cards_alone():
    assert (set(Card), len(Card) - len(BASIC)) == (set(COSTS), 26)
