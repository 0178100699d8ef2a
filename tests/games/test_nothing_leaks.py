"""For any seat and moment of the card games, a resampled state is one that the seat may be in."""

import random
from collections import Counter
from copy import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gameworks as gw
from gameworks.engine.game import rules_of
from gameworks.games.dominion.steps import own
from gameworks.games.dominion.supply import BASIC, Card
from gameworks.kit import Rng
from gameworks.kit.piles.pile import FIRST_SEAT, KIND, cards_in

GAMES = ["kuhn_poker", "leduc_poker", "love_letter", "sushi_go", "dominion"]
KINGDOM = [Card[card] for card in Card.all_but(*BASIC)]


def piles_of(state):
    for field in state._fields.values():
        if field.role == "pile":
            piles = getattr(state, field.name)
            yield from piles if field.shape else [piles]


def known_to(seat, pile):
    """The cards that the seat has seen, and their places unless it is another's hand."""
    bit, cards = FIRST_SEAT << seat, cards_in(pile)
    known = [cards[place] & KIND if cards[place] & bit else -1 for place in range(len(pile))]
    return sorted(known) if pile.is_hand and pile.viewers != bit else known


def start(name, lots):
    players = lots.choice(rules_of(gw.game(name)).players)
    if name != "dominion":
        return gw.scenario(gw.game(name, players), lots.randrange(2**32), stop_at_forced=True)
    # Random buyers seldom play a card, so the first decks are given some.
    game = gw.game(name, players, {"kingdom": "random"})
    table = gw.scenario(game, lots.randrange(2**32), stop_at_forced=True, actions=5)
    for seat in range(players):
        for card in lots.sample(KINGDOM, 6):
            table.call(own, seat, Card[card], table.state.hand[seat])
        for card in lots.sample(KINGDOM, 6) + ["village", "gold"] * 2:
            table.call(own, seat, Card[card], table.state.discard[seat])
    return table


def step(table, lots):
    legal = table.legal
    table.choose(lots.choice(legal + [action for action in legal if action != "pass"] * 2))


def resampled(table, seat, rng):
    twin = copy(table)
    rules_of(table.game).resample(twin.state, seat, rng)
    return twin


def check_moment(table, twin, seat):
    assert twin.seen_by(seat) == table.seen_by(seat)
    if seat == table.state.seat:
        assert (twin.asked, twin.legal) == (table.asked, table.legal)
    real, redrawn = list(piles_of(table.state)), list(piles_of(twin.state))
    assert [known_to(seat, pile) for pile in redrawn] == [known_to(seat, pile) for pile in real]
    assert Counter(c for p in redrawn for c in p) == Counter(c for p in real for c in p)
    if table.game.name == "dominion":  # all know what each seat owns
        assert [own_cards(twin, s) for s in range(table.players)] == [
            own_cards(table, s) for s in range(table.players)
        ]
    if (
        table.game.name == "sushi_go"
        and (table.turn - 1) % (12 - table.players) >= table.players - 1
    ):
        assert list(map(sorted, twin.hand)) == list(map(sorted, table.hand))  # it has held them all


def own_cards(table, seat):
    state = table.state
    return sorted([*state.hand[seat], *state.deck[seat], *state.looking[seat]])


def play_and_resample(name, seed, moments, onward):
    lots, rng = random.Random(seed), Rng()
    table, redrawn = start(name, lots), 0
    for _ in range(lots.randrange(moments) * (name not in GAMES[:2])):
        if table.asked:
            step(table, lots)
    for _ in range(moments):
        if not table.asked:
            table = start(name, lots)
        seat = lots.choice([table.state.seat, lots.randrange(table.players)])
        twin = resampled(table, seat, rng)
        check_moment(table, twin, seat)
        redrawn += list(map(list, piles_of(twin.state))) != list(map(list, piles_of(table.state)))
        for _ in range(onward):
            if twin.asked:
                step(twin, lots)
        step(table, lots)
    assert redrawn


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=4)
@given(seed=st.integers(0, 2**32))
def test_a_resampled_state_fits_all_that_the_seat_knows_and_plays_on(name, seed):
    play_and_resample(name, seed, moments=40, onward=4)


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=30)
@given(seed=st.integers(0, 2**32))
def test_the_same_in_many_longer_games(name, seed):
    play_and_resample(name, seed, moments=100, onward=10)
