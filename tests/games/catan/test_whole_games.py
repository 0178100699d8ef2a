"""What holds at every moment of a game of Catan, and how its bot plays."""

import random
from copy import copy

import numpy as np
import pytest

import gameworks as gw
from gameworks import kit
from gameworks.engine.game import rules_of
from gameworks.games.catan import bots, rules
from gameworks.games.catan.state import Building, Card, Corner, Resource
from tests.games.catan.table import moment, offered, pave, ring, settle


def check_invariants(state):
    seats, buildings = range(state.players), state.buildings
    for resource in range(len(Resource)):
        assert state.bank[resource] + sum(hand[resource] for hand in state.hand) == 19
    knights = sum(pile.count(Card.KNIGHT) for pile in (state.deck, *state.held, *state.bought))
    assert knights + sum(state.knights) == 14
    built = set(buildings.places())
    assert all(built.isdisjoint(Corner.neighbours(corner)) for corner in built)
    for seat in seats:
        settlements, cities = (buildings.total(seat, kind) for kind in range(len(Building)))
        assert (settlements + buildings.left(seat, 0), cities + buildings.left(seat, 1)) == (5, 4)
        assert state.roads.total(seat) + state.roads.left(seat) == 15
        assert state.road_length[seat] == kit.longest_path(state.roads, seat, buildings)
        points = settlements + 2 * cities + 2 * [state.longest_road, state.largest_army].count(seat)
        assert state.score[seat] == points + (rules.secret_points(state, seat) if state.over else 0)
    for holder, counts, fewest in (
        (state.longest_road, state.road_length, 5),
        (state.largest_army, state.knights, 3),
    ):
        if holder == kit.NONE:
            assert max(counts) < fewest or list(counts).count(max(counts)) > 1
        else:
            assert counts[holder] == max(counts) >= fewest


def check_a_new_deal(table, seat, seed):
    """It leaves the seat's view as it was, and is a state that the rules could have led to."""
    dealt, rng = copy(table), kit.Rng()
    rng.position = seed
    rules_of(table.game).resample(dealt.state, seat, rng)
    assert dealt.seen_by(seat) == table.seen_by(seat)
    check_invariants(dealt.state)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))]
)
def test_nothing_is_lost_and_the_scores_follow_the_island(seed):
    table, rng = gw.scenario(gw.game("catan", 3 + seed % 2), seed), random.Random(seed)
    while table.outcome is None:
        by_kind = {}
        for name in table.legal:
            by_kind.setdefault(name.partition("_")[0], []).append(name)
        best = next((kind for kind in ("city", "settlement") if kind in by_kind), None)
        table.choose(rng.choice(by_kind[best or rng.choice(sorted(by_kind))]))
        if table.outcome is None and rng.random() < 0.05:
            check_invariants(table.state)
            check_a_new_deal(table, table.asked[0], rng.randrange(2**32))
    check_invariants(table.state)
    assert table.winners == [table.seat] and table.score[table.seat] >= 10


@pytest.mark.quick
def test_a_bot_is_shown_each_seats_income_and_open_sites():
    table = moment(terrain={"c3": "wool", "d3": "ore"}, number={"c3": 6, "d3": 11})
    pave(settle(table, 1, "c3 ne", city=True), 1, *ring("c3")[1:5])
    seen = table.seen_by(0)
    assert (list(seen.income[1]), list(seen.open_sites)) == ([0, 0, 10, 0, 4], [0, 2, 0, 0])
    table.set(held=[["knight"]]).choose("play_knight", "c3")
    assert list(table.seen_by(0).income[1]) == [0, 0, 0, 0, 4]


@pytest.mark.quick
def test_the_builder_prefers_a_city_then_a_settlement_then_a_road():
    table = pave(settle(moment(), 0, "c3 n"), 0, *ring("c3")[:3])
    for hand, kind in (
        ("1 lumber, 1 brick, 1 wool, 3 grain, 3 ore", "city"),
        ("1 lumber, 1 brick, 1 wool, 1 grain, 4 ore", "settlement"),
        ("4 lumber, 1 brick", "road"),
    ):
        names = table.set(hand=[hand]).legal
        legal = np.isin(list(table.game.actions), names)
        rng = kit.Rng()
        picked = {table.game.actions[bots.builder(None, legal, rng)] for _ in range(30)}
        assert picked == {f"{kind}_{place}" for place in offered(table, kind)}
