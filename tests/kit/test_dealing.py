"""Deals that `consistent` accepts, where plain redraws hardly ever find one."""

import copy
import itertools
from collections import Counter

import pytest
from scipy.stats import chisquare

import gameworks as gw
from gameworks import kit
from gameworks.checks.determinized_games import check_determinized_games
from gameworks.checks.result import MistakeError
from gameworks.engine.expansion import secrets
from gameworks.engine.game import rules_of
from gameworks.kit import Array, PerSeat, Pile, array, pile
from gameworks.kit.piles import dealing


class Card(kit.Names):
    CARD = kit.named(52)


class Role(kit.Names):
    ROLE = kit.named(2)


class Decision(kit.Names):
    WAIT = kit.picks(bool)


class State(kit.State):
    hand: PerSeat[Pile[Card]] = pile(seen_by="owner", room=13)
    role: PerSeat[Pile[Role]] = pile(seen_by="owner", room=1)
    lacks: PerSeat[Array[bool]] = array(4)


async def play(state):
    await kit.choose(state, 0, Decision.WAIT)
    kit.all_lose(state)


def follows_voids(state, seat):
    for other in range(state.players):
        if any(state.lacks[other][card // 13] for card in state.hand[other]):
            return False
    return True


def table_of(hands, lacks=(), consistent=follows_voids, **more):
    game = kit.Rules(
        name="voids",
        players=range(4, 5),
        state=State,
        decisions=Decision,
        play=play,
        consistent=consistent,
    )
    table = gw.scenario(game, hand=[[], *hands], **more)
    for seat, suits in enumerate(lacks, 1):
        for suit in suits:
            table.state.lacks[seat][suit] = True
    return table


def redealt(table, number):
    twin, rng = copy.copy(table), kit.Rng()
    rng.position = number * 1_000_003
    rules_of(table.game).resample(twin.state, 0, rng)
    return twin.state


def hands_in(state):
    return tuple(tuple(sorted(hand)) for hand in list(state.hand)[1:])


@pytest.fixture
def no_plain_redraws(monkeypatch):
    monkeypatch.setattr(secrets, "MAX_REDRAWS", 1)
    monkeypatch.setattr(dealing, "STEPS_PER_CARD", 40)


def test_long_hands_with_voids_are_dealt_and_owe_nothing_to_the_real_deal(no_plain_redraws):
    clubs, hearts, spades = (list(range(13 * suit, 13 * suit + 10)) for suit in range(3))
    lacks = [[1, 2], [0], [0]]
    one = table_of([clubs, hearts, spades], lacks)
    other = table_of([clubs, hearts[:5] + spades[5:], spades[:5] + hearts[5:]], lacks)
    state = redealt(one, 1)
    assert follows_voids(state, 0)
    assert sorted(itertools.chain(*hands_in(state))) == clubs + hearts + spades
    assert hands_in(state) == hands_in(redealt(other, 1)) != hands_in(redealt(one, 2))


def test_the_deals_are_uniform_where_only_three_cards_can_change_places(no_plain_redraws):
    # Each seat may hold two suits of three, so no exchange of two cards changes a hand's suits.
    real = table_of([[0, 1], [13, 14], [26, 27]], [[2], [0], [1]])
    possible = {
        deal
        for order in itertools.permutations([0, 1, 13, 14, 26, 27])
        for deal in [tuple(tuple(sorted(order[at : at + 2])) for at in (0, 2, 4))]
        if not any(
            c // 13 == suit for hand, suit in zip(deal, (2, 0, 1), strict=True) for c in hand
        )
    }
    drawn = Counter(hands_in(redealt(real, number)) for number in range(120))
    assert drawn.keys() == possible and len(possible) == 10
    assert chisquare(list(drawn.values())).pvalue > 0.001


def test_consistent_may_ask_for_several_cards_and_of_two_classes(no_plain_redraws):
    def consistent(state, seat):
        return 0 in state.hand[1] and 1 in state.hand[1] and 1 in state.role[2]

    table = table_of([[0, 1, 2], [3, 4, 5], [6, 7, 8]], (), consistent, role=[[], [0], [1]])
    states = [redealt(table, number) for number in range(6)]
    assert all(consistent(state, 0) and list(state.role[1]) == [0] for state in states)
    assert all(sorted(itertools.chain(*hands_in(state))) == list(range(9)) for state in states)
    assert len(set(map(hands_in, states))) > 3


@pytest.mark.parametrize("lacks", [[[0, 1], []], [[0], [0]]])
def test_with_no_possible_deal_it_stops(monkeypatch, no_plain_redraws, lacks):
    monkeypatch.setattr(dealing, "MAX_STARTS", 200)
    position = gw.position(table_of([[0], [13]], lacks))
    with pytest.raises(gw.PlayError, match=r"No deal .* `consistent`"):
        gw.simulate(position, games=1, seed=1, seen_by=0, compiled=False, workers=1)


def test_check_finds_a_consistent_that_rules_out_the_real_deal():
    check_determinized_games(table_of([]).game, seed=1)
    game = table_of([], consistent=lambda state, seat: seat != 2).game
    with pytest.raises(MistakeError, match="real deal") as found:
        check_determinized_games(game, seed=1)
    assert "seat 2" in found.value.detail
