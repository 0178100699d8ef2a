import copy
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gameworks as gw
from gameworks.engine.game import layout_of, setting_fields
from gameworks.games.gigantomaskmarade.names import UNKNOWN, Card
from gameworks.games.gigantomaskmarade.state import State, resample
from gameworks.kit import Rng
from gameworks.kit.settings import choices
from gameworks.runs.arguments import match_of
from tests import reference
from tests.games.gigantomaskmarade.test_boards import boards

GAME = gw.game("gigantomaskmarade")
NO_CARDS = {f"deck.{card}": 0 for card in Card}


def edgy(low, high):
    return st.sampled_from([low, high]) | st.integers(low, high)


@st.composite
def games(draw):
    players, goal = draw(edgy(2, 5)), draw(edgy(1, 20))

    def per_seat(values):
        return values | st.lists(values, min_size=players, max_size=players)

    chance = per_seat(st.sampled_from([0, 0.3, 1]))
    deck = st.dictionaries(st.sampled_from(list(NO_CARDS)), edgy(0, 128), max_size=3)
    values = {
        key: st.sampled_from(choices(field))
        for key, field in setting_fields(GAME).items()
        if "rulings" in key
    } | {
        "board": st.sampled_from(["ring", "path", "crossroads"]) | boards((4, 123)),
        "people.talk_chance": chance,
        "people.recall": chance,
        "max_turns": edgy(1, 150),
        "max_steps": edgy(1, 400) | st.just(400),
        "mask_starts": edgy(0, players - 1),
        "start_pieces": per_seat(edgy(0, goal - 1)),
        "aie_aie_loss": edgy(0, 20),
    }
    chosen = (
        draw(st.sampled_from([{}, NO_CARDS])) | draw(deck) | draw(st.fixed_dictionaries(values))
    )
    return gw.game("gigantomaskmarade", players, chosen | {"pieces_to_win": goal, "surplus": "box"})


policies = st.sampled_from(["random", "greedy", "camper"])
seeds = edgy(0, 2**64 - 1)


def states_of(game, policy, seed, count):
    watched = match_of(game, policy, seed).play_logged(range(count), whole_states=True)
    states = [State(snapshot.data) for snapshot in watched.snapshots]
    for state in states:
        state.ledger.log = None
    return states


@pytest.mark.slow
@given(games(), policies, seeds)
def test_every_row_is_consistent(game, policy, seed):
    table = gw.simulate(game, policy, 200, seed).table
    scores, wins = table.filter(like="score_").to_numpy(), table.filter(like="win_").to_numpy()
    complete = scores == game.settings.pieces_to_win
    assert 0 <= scores.min() <= scores.max() <= game.settings.pieces_to_win
    assert ((wins > 0) == complete).all()
    assert np.allclose(wins.sum(axis=1), table.outcome != "truncated")
    assert ((table.outcome == "tie") == (complete.sum(axis=1) > 1)).all()
    assert table.turns.between(1, game.settings.max_turns).all()
    assert (table.captures <= table.mask_changes).all()
    assert (table.fired_pouss1 <= game.settings.deck.pouss1).all()


@given(games(), policies, seeds)
def test_cards_and_houses_are_never_made_or_lost(game, policy, seed):
    board = game.settings.board
    for state in states_of(game, policy, seed, 2)[::7]:
        houses = state.house[: game.players].tolist()
        assert len(set(houses)) == game.players
        assert all(0 <= square < board.squares + 5 for square in state.square)
        assert set(state.with_card) == {n for n, card in enumerate(state.card) if card >= 0}
        assert len(state.with_card) + state.pouss1_taken == len(board.card_squares)
        assert set(state.face_down) <= set(state.with_card)
        assert 0 <= min(state.hand) <= sum(state.hand) <= state.pouss1_taken
        assert not state.must_miss[state.mask]


@settings(max_examples=15)
@given(games(), policies, seeds)
def test_plain_python_plays_the_same_games(game, policy, seed):
    game = game.with_settings({"max_steps": min(game.settings.max_steps, 40)})
    plain = gw.simulate(game, policy, 2, seed, compiled=False)
    assert plain.table.equals(gw.simulate(game, policy, 2, seed).table)


@given(games(), seeds, st.integers(0, 4))
def test_shuffling_the_cards_that_a_seat_has_not_seen_changes_nothing_for_it(game, seed, seat):
    states, seat = states_of(game, "random", seed, 1), seat % game.players
    state = states[len(states) // 2]

    def look(at):
        observation = layout_of(game).observation()
        layout_of(game).fill_observation(at, seat, observation)
        return observation

    before = look(state)
    unseen = [square for square, card in enumerate(before.card) if card == UNKNOWN]
    shuffled = copy.copy(state)
    shuffled.card[unseen] = random.Random(seed).sample(state.card[unseen].tolist(), len(unseen))
    assert look(shuffled) == before

    resample(state, seat, Rng())
    resample(shuffled, seat, Rng())
    assert state == shuffled
    assert look(state) == before


@pytest.mark.parametrize(("players", "typed", "figures"), reference.cases("gigantomaskmarade"))
def test_the_reference_figures(players, typed, figures):
    game = gw.game("gigantomaskmarade", players, dict(pair.split("=") for pair in typed.split()))
    assert reference.disagreements(gw.simulate(game, "random", 300_000, seed=1), figures) == {}


@pytest.mark.parametrize("policy", ["random", "greedy"])
def test_a_board_full_of_pouss1_plays(policy):
    game = GAME.with_settings(NO_CARDS | {"deck.pouss1": 35})
    table = gw.simulate(game, policy, 500, seed=1).table
    assert (table.outcome == "win").all()
    assert table.fired_pouss1.max() > 20


def test_only_max_steps_ends_an_endless_chain_of_de():
    game = GAME.with_settings(NO_CARDS | {"deck.de": 35, "rulings.head_from": "card_only"})
    table = gw.simulate(game.with_settings({"max_steps": 300}), "greedy", 50, seed=1).table
    assert (table.outcome == "truncated").all()
    assert table.turns.max() < 100


def rotated(policy, against, games):
    tables = ([policy if seat == own else against for seat in range(4)] for own in range(4))
    runs = (gw.simulate(GAME, table, games // 4, seed) for seed, table in enumerate(tables))
    return np.mean([run.win_rates().share[seat] for seat, run in enumerate(runs)])


def test_greedy_beats_random():
    assert rotated("greedy", "random", 40_000) > 0.84


def test_greedy_uses_the_privileges_of_the_mask_and_its_pouss1_cards():
    events = gw.simulate(GAME, "greedy", 3000, seed=1).events(3000)
    assert {"no", "stay", "peek"} <= set(events.action)
    assert {"spend", "capture"} <= set(events.event)


def test_greedys_weights_are_parameters():
    def mask_changes(policy):
        table = gw.simulate(GAME, policy, 2000, seed=1).table
        return table.mask_changes.sum() / table.turns.sum()

    assert mask_changes("greedy:mask=5") > mask_changes("greedy") > mask_changes("greedy:mask=-5")


def test_a_masked_camper_never_moves():
    events = gw.simulate(GAME, "camper", 300, seed=1).events(300)
    wearer = events.seat.where(events.event == "take_mask").ffill()
    moves = events[events.event.isin(["land", "jump", "sent"])]
    assert len(moves) > 1000
    assert (moves.seat != wearer[moves.index]).all()


@pytest.mark.slow
def test_search_beats_greedy_even_on_a_small_budget():
    assert rotated("search:budget=256", "greedy", 1200) > 0.28


@pytest.mark.slow
def test_search_wins_three_games_in_ten_and_grows_stronger_with_its_budget():
    policies = ("search:budget=16", "search:budget=128", "search")
    shares = [rotated(policy, "greedy", 8000) for policy in policies]
    print(dict(zip(policies, shares, strict=True)))
    assert shares[0] + 0.015 < shares[1] < shares[2] - 0.015
    assert shares[2] > 0.31
