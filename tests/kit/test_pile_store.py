"""The store that holds all piles' cards: its size and its repacking never show in a game."""

import random
from copy import copy
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gameworks as gw
from gameworks import kit
from gameworks.engine.expansion.fields import named_piles
from gameworks.engine.game import blank_state_of, layout_of
from gameworks.engine.game_fingerprints import rules_fingerprint
from gameworks.engine.start import state_values, write_state_values
from gameworks.kit import PerSeat, Pile, named, pile
from gameworks.kit.piles.pile import cards_in
from gameworks.kit.records import size_of

CARDS = 40


class Card(kit.Names):
    ANT = named()
    BEE = named()
    CAT = named()


class Decision(kit.Names):
    WAIT = kit.picks(bool)


class State(kit.State):
    deck: Pile[Card] = pile(seen_by="nobody", room=100)
    table: Pile[Card] = pile(seen_by="all", room=CARDS)
    hand: PerSeat[Pile[Card]] = pile(seen_by="owner", room=50)


async def play(state):
    for number in range(CARDS):
        kit.add(number % 3, state.deck)
    kit.shuffle(state.deck)
    for turn in range(12):
        kit.begin_turn(state, turn % 2)
        hand = state.hand[turn % 2]
        kit.draw_up_to(state.deck, hand, 1 + state.chance.below(30), refill=state.table)
        state.score[turn % 2] += hand.count(Card.BEE) + sum(card for card in state.deck)
        for _ in range(state.chance.below(len(hand) + 1)):
            kit.move(hand[state.chance.below(len(hand))], hand, state.table)
            state.score[turn % 2] += hand[0] + hand[-1] if hand else 0
        if state.table:
            kit.move(state.table[0], state.table, hand)
        if await kit.choose(state, turn % 2, Decision.WAIT):
            kit.move_all(hand, state.table)
        else:
            kit.swap(hand, state.deck)
    kit.best_score_wins(state)


ROOMY = kit.Rules(name="store", players=range(2, 4), state=State, decisions=Decision, play=play)
TIGHT = replace(ROOMY, max_cards=CARDS)


def random_step(state, rng):
    one, other = rng.sample([state.deck, state.table, *state.hand], 2)
    match rng.randrange(8):
        case 0:
            kit.draw_up_to(one, other, rng.randrange(CARDS))
        case 1:
            kit.move_all(one, other)
        case 2:
            kit.swap(one, other)
        case 3:
            kit.pass_on(state.hand)
        case 4 if one:
            kit.move(rng.choice(list(one)), one, other, bottom=rng.random() < 0.5)
        case 5 if one:
            kit.insert(one[0], one, other, rng.randrange(len(other) + 1), by=0)
        case 6:
            kit.gather(state.deck)
        case 7:
            kit.shuffle(one)


def contents(state):
    """With who knows each card, and its batch."""
    return [list(cards_in(pile)[: len(pile)]) for *_, pile in named_piles(state)]


@settings(max_examples=30)
@given(st.integers(0, 2**32), st.sampled_from([TIGHT, replace(ROOMY, max_cards=CARDS + 30)]))
def test_a_store_of_any_size_holds_the_same_cards(seed, small):
    tables = [gw.scenario(rules, seed) for rules in (ROOMY, small)]
    rngs = [random.Random(seed) for _ in tables]
    for _ in range(20):
        for table, rng in zip(tables, rngs, strict=True):
            random_step(table.state, rng)
        assert contents(tables[0].state) == contents(tables[1].state)
        assert sum(map(len, contents(tables[1].state))) == CARDS


@settings(max_examples=20)
@given(st.integers(0, 2**32), st.sampled_from([ROOMY, TIGHT]))
def test_a_copy_of_the_used_part_and_a_saved_position_hold_the_whole_state(seed, rules):
    table, rng = gw.scenario(rules, seed), random.Random(seed)
    earlier, blank = copy(table.state), blank_state_of(table.game)
    for _ in range(10):
        random_step(table.state, rng)
    for to, source in (copy(earlier), table.state), (copy(table.state), earlier):
        to._copy_from(source)
        assert to == source
    write_state_values(blank, state_values(table.state, blank))
    assert contents(blank) == contents(table.state)


def test_compiled_games_in_a_full_store_are_those_of_plain_python_in_a_large_one():
    plain = gw.simulate(ROOMY, games=20, seed=1, compiled=False, workers=1)
    compiled = gw.simulate(TIGHT, games=20, seed=1, workers=1)
    assert plain.table.equals(compiled.table)
    assert plain.table["score_0"].nunique() > 10


def test_a_card_too_many_names_the_limit_that_it_passes():
    state = gw.scenario(TIGHT).state
    with pytest.raises(gw.InputError, match="max_cards"):
        kit.add(Card.ANT, state.deck)
    state = gw.scenario(ROOMY).state
    with pytest.raises(gw.InputError, match="room"):
        kit.add(Card.ANT, state.table, CARDS + 1)
    kit.add(Card.ANT, state.deck, CARDS + 1)
    with pytest.raises(gw.InputError, match="room"):
        kit.swap(state.deck, state.table)


@pytest.mark.parametrize("values", [{"table.size": [41]}, {"table": [1]}, {"deck.size": [-1]}])
def test_a_position_whose_cards_do_not_fit_is_refused(values):
    with pytest.raises(LookupError):
        write_state_values(blank_state_of(gw.game(ROOMY)), values)


async def descend(state, levels):
    if levels:
        await descend(state, levels - 1)
    else:
        await kit.choose(state, 0, Decision.WAIT)


async def play_five_deep(state):
    await descend(state, 3)


def test_calls_may_go_as_deep_as_max_depth_and_no_deeper():
    assert gw.scenario(replace(ROOMY, play=play_five_deep, max_depth=5)).asked
    with pytest.raises(gw.GameworksError, match="limit of 4"):
        gw.scenario(replace(ROOMY, play=play_five_deep, max_depth=4))


@pytest.mark.parametrize(
    "limit", [{"max_cards": 0}, {"max_cards": 1.5}, {"max_depth": 0}, {"max_depth": 101}]
)
def test_a_limit_must_be_a_whole_number_in_its_range(limit):
    with pytest.raises(gw.InputError, match=next(iter(limit))):
        replace(ROOMY, **limit)


def test_stored_runs_outlast_a_change_of_the_limits():
    assert rules_fingerprint(replace(TIGHT, max_depth=9)) == rules_fingerprint(ROOMY)


def test_a_game_of_dominion_takes_at_most_8_kb():
    assert size_of(layout_of(gw.game("dominion", 2)).slot) <= 8 * 1024
