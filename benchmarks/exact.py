"""Exact answers for the small games, by which a learned bot is judged."""

import copy
import itertools
from collections import Counter, defaultdict
from functools import cache

import numpy as np

import gameworks as gw
from gameworks import kit
from gameworks.games.tic_tac_toe import FULL, has_line
from gameworks.kit.records import bytes_of
from gameworks.policies.network.policy import action_probabilities

GOAL = 100
ROLL, HOLD = 0, 1


@cache
def optimal_pig():
    """A policy from value iteration, and the first player's chance when both play it."""
    wins = np.full((GOAL, GOAL, GOAL + 7), 0.5)
    own, other, total = np.indices(wins.shape, sparse=True)
    has_won = np.broadcast_to(own + total >= GOAL, wins.shape)
    banked = np.minimum(own + total, GOAL - 1)
    change = 1.0
    while change > 1e-10:
        before = wins.copy()
        wins[has_won] = 1
        holding = 1 - wins[other, banked, 0]
        rolling, lost = np.zeros(wins.shape), 1 - wins[:, :, 0].T
        for points in reversed(range(GOAL)):
            rolling[:, :, points] = (lost + wins[:, :, points + 2 : points + 7].sum(axis=2)) / 6
            best = np.maximum(rolling[:, :, points], holding[:, :, points] * (points > 0))
            wins[:, :, points] = np.where(has_won[:, :, points], 1, best)
        change = np.abs(wins - before).max()
    rolls = ((rolling >= holding) | (total == 0))[:, :, :GOAL].copy()

    def optimal(seen, legal, rng):
        mine, theirs = seen.score[seen.seat], seen.score[1 - seen.seat]
        return ROLL if rolls[mine, theirs, seen.total] else HOLD

    return gw.policy(optimal, "compiled"), wins[0, 0, 0]


@cache
def perfect_tic_tac_toe():
    """Picks any of the best moves, each as likely as the next."""
    best = np.zeros((FULL + 1, FULL + 1), np.int16)

    @cache
    def worth(own, other):
        if has_line(other) or own | other == FULL:
            return -has_line(other)
        free = [square for square in range(9) if not (own | other) >> square & 1]
        worths = {square: -worth(other, own | 1 << square) for square in free}
        best[own, other] = sum(1 << s for s in free if worths[s] == max(worths.values()))
        return max(worths.values())

    worth(0, 0)

    def perfect(seen, legal, rng):
        squares = kit.local(kit.BitSet)
        squares.add_bits(best[seen.marks[seen.seat], seen.marks[1 - seen.seat]])
        return squares[rng.below(len(squares))]

    return gw.policy(perfect, "compiled")


@cache
def poker_tree(name):
    """Each deal's chance and tree, of (scores,) or (seat, what it sees, table, branches)."""
    start = gw.scenario(name, stop_at_forced=True)
    cards = sorted(itertools.chain(start.deck, *start.hand))

    def tree(table):
        if table.state.over:
            return (table.score,)
        seat = table.state.seat
        seen = bytes(bytes_of(table.seen_by(seat)))
        branches = {table.game.actions[a]: tree(copy.copy(table).choose(a)) for a in table.legal}
        return seat, seen, table, branches

    deals = Counter(itertools.permutations(cards, 3))
    trees = []
    for (first, second, top), count in deals.items():
        rest = Counter(cards) - Counter([first, second, top])
        dealt = copy.copy(start).set(hand=[[first], [second]], deck=[*rest.elements(), top])
        trees.append((count / deals.total(), tree(dealt)))
    return trees


def exploitability(game, weights):
    """The chips a hand that a best reply wins, over both seats. None plays at random."""
    chances = action_probabilities(weights, game) if weights else None
    strategy = {}

    def mix(node):
        _, seen, table, branches = node
        if seen not in strategy:
            even = dict.fromkeys(branches, 1 / len(branches))
            strategy[seen] = chances(table.state, list(branches)) if chances else even
        return strategy[seen]

    def won(seat, nodes):
        """By a best reply from these nodes on, which it cannot tell apart, each with its weight."""
        total, later, waiting = 0.0, defaultdict(list), list(nodes)
        for weight, node in waiting:
            if len(node) == 1:
                total += weight * node[0][seat]
            elif node[0] == seat:
                later[node[1]].append((weight, node))
            else:
                waiting += [(weight * p, node[3][action]) for action, p in mix(node).items()]
        for alike in later.values():
            actions = alike[0][1][3]
            total += max(won(seat, [(w, node[3][a]) for w, node in alike]) for a in actions)
        return total

    return sum(won(seat, poker_tree(game.name)) for seat in range(2)) / 2
