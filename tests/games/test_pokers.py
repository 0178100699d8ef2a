"""Kuhn and Leduc poker: their clauses, and their whole trees against OpenSpiel's.

`tests/reference/pokers.json` sums up OpenSpiel's trees, so that only the slow test needs it.
"""

import json
from collections import Counter, defaultdict
from copy import copy
from fractions import Fraction
from functools import cache
from itertools import permutations

import pytest
from scipy.stats import chisquare

import gameworks as gw
from gameworks.kit.records import bytes_of
from tests.reference import FOLDER

RANKS = ("jack", "queen", "king")
COPIES = {"kuhn_poker": 1, "leduc_poker": 2}
FIGURES = json.loads((FOLDER / "pokers.json").read_text("utf-8"))


def dealt(name, first, second, turned_up="jack"):
    return gw.scenario(name, hand=[[first], [second]], deck=[turned_up])


@pytest.mark.parametrize(
    ("moves", "chips"),
    [("check check", 1), ("check bet fold", -1), ("check bet call", 2), ("bet fold", 1)],
)
def test_kuhn_the_higher_card_takes_the_pot_unless_it_folds(moves, chips):
    table = dealt("kuhn_poker", "king", "queen").choose(*moves.split())
    assert (table.score, table.winners) == ([chips, -chips], [int(chips < 0)])


def test_kuhn_a_bet_cannot_be_raised_and_a_fold_shows_nothing():
    table = dealt("kuhn_poker", "jack", "king").choose("bet")
    assert (table.asked, table.legal) == ((1, "answer"), ["fold", "call"])
    assert table.choose("fold").seen_by(1).hand[0].unknown == 1


def test_leduc_a_seat_folds_only_when_it_owes_and_a_round_has_two_raises():
    table = dealt("leduc_poker", "king", "queen")
    assert table.legal == table.choose("call").legal == ["call", "raise"]
    assert table.choose("raise").legal == ["fold", "call", "raise"]
    assert table.choose("raise").legal == ["fold", "call"]


def test_leduc_seat_0_opens_the_second_round_where_a_raise_is_four():
    table = dealt("leduc_poker", "king", "queen").choose("call", "raise")
    assert table.table == []
    assert (table.choose("call").staked, table.table, table.seat) == ([3, 3], ["jack"], 0)
    assert table.choose("raise", "raise", "fold").score == [-7, 7]


@pytest.mark.parametrize(
    ("cards", "winners"),
    [("jack king jack", [0]), ("queen king jack", [1]), ("queen queen king", [0, 1])],
)
def test_leduc_a_pair_wins_then_the_higher_rank_and_equals_split(cards, winners):
    table = dealt("leduc_poker", *cards.split()).choose(*["call"] * 4)
    assert (table.winners, table.score == [0, 0]) == (winners, len(winners) == 2)


class Tree:
    """A node is the cards that are out, and each move so far with its seat."""

    def __init__(self):
        self.endings = Counter()  # by node and chips, the chance under random play
        self.views = defaultdict(set)  # the nodes that the seat to act cannot tell apart

    @property
    def information_sets(self):
        return set(map(frozenset, self.views.values()))

    @property
    def figures(self):
        chips = Counter()
        for (_, scores), chance in self.endings.items():
            chips[scores[0]] += chance
        return {
            "endings": len(self.endings),
            "information_sets": len(self.views),
            "chips_of_seat_0": {str(won): str(chips[won]) for won in sorted(chips)},
        }


@cache
def our_tree(name):
    def walk(table, moves, chance):
        cards = [*table.hand[0], *table.hand[1], *getattr(table, "table", [])]
        node = tuple(map(RANKS.index, cards)), moves
        if table.outcome:
            tree.endings[node, tuple(table.score)] += chance
            return
        tree.views[bytes(bytes_of(table.seen_by(table.seat)))].add(node)
        for move in (legal := table.legal):
            called = {"check": "pass", "fold": "pass", "call": "bet"} if COPIES[name] == 1 else {}
            step = table.seat, called.get(move, move)
            walk(copy(table).choose(move), (*moves, step), chance / len(legal))

    tree, deck, start = Tree(), RANKS * COPIES[name], gw.scenario(name)
    deals = Counter(permutations(deck, 3))
    for (first, second, top), ways in deals.items():
        rest = list((Counter(deck) - Counter([first, second, top])).elements())
        table = copy(start).set(hand=[[first], [second]], deck=[*rest, top])
        walk(table, (), Fraction(ways, deals.total()))
    return tree


def open_spiels_tree(name):
    import pyspiel

    def walk(state, cards, moves, chance):
        if state.is_terminal():
            tree.endings[(cards, moves), tuple(map(int, state.returns()))] += chance
        elif state.is_chance_node():
            for card, share in state.chance_outcomes():
                exact = Fraction(share).limit_denominator(100)
                walk(state.child(card), (*cards, card), moves, chance * exact)
        else:
            seat, legal = state.current_player(), state.legal_actions()
            tree.views[seat, state.information_state_string()].add((cards, moves))
            for move in legal:
                step = seat, state.action_to_string(move).lower()
                walk(state.child(move), cards, (*moves, step), chance / len(legal))

    tree, without_suits = Tree(), {"suit_isomorphism": True} if name == "leduc_poker" else {}
    walk(pyspiel.load_game(name, without_suits).new_initial_state(), (), (), Fraction(1))
    return tree


@pytest.mark.parametrize("name", COPIES)
def test_the_tree_has_open_spiels_figures(name):
    assert our_tree(name).figures == FIGURES[name]


@pytest.mark.parametrize("name", COPIES)
def test_a_seat_recalls_its_card_the_tables_and_every_bet(name):
    for nodes in our_tree(name).information_sets:
        _, bets = next(iter(nodes))
        assert {moves for _, moves in nodes} == {bets}
        assert len({cards[2:] for cards, _ in nodes}) == 1
        held = sorted(len({cards[seat] for cards, _ in nodes}) for seat in (0, 1))
        assert held[0] == 1 < held[1]


@pytest.mark.parametrize("name", COPIES)
def test_shuffled_games_give_each_result_its_exact_share(name):
    counts = gw.simulate(name, "random", 50_000, seed=1).table.score_0.value_counts().sort_index()
    shares = FIGURES[name]["chips_of_seat_0"]
    assert list(map(str, counts.index)) == list(shares)
    expected = [float(Fraction(share)) * counts.sum() for share in shares.values()]
    assert chisquare(counts, expected).pvalue > 0.001


@pytest.mark.slow
@pytest.mark.parametrize("name", COPIES)
def test_every_ending_and_information_set_is_open_spiels(name):
    ours, theirs = our_tree(name), open_spiels_tree(name)
    assert ours.endings == theirs.endings
    assert ours.information_sets == theirs.information_sets
    assert theirs.figures == FIGURES[name]
