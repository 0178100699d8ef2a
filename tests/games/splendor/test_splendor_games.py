"""Whole games, followed by a second program that uses none of the kit's bags and markets."""

import random
from collections import Counter
from itertools import combinations

import pytest

import gameworks as gw
from gameworks.games.splendor.gems import Gem
from gameworks.games.splendor.rules import Card, Noble

COLOURS = ["white", "blue", "green", "red", "black"]


def amounts(cost):
    return +Counter(dict(zip(Gem, cost, strict=True)))


class Referee:
    """It starts from the same deal, and then sees only the names of the actions."""

    def __init__(self, table):
        settings, seats = table.game.settings, range(table.game.players)
        self.cards = dict(zip(Card, settings.cards, strict=True))
        self.wants = {n: amounts(settings.nobles[Noble[n]].wants) for n in table.waiting}
        self.decks, self.rows, self.bank = table.decks, table.rows, Counter(table.bank)
        self.gems, self.hands, self.bought = (
            [Counter() for _ in seats],
            [[] for _ in seats],
            [[] for _ in seats],
        )
        self.score = [0 for _ in seats]

    def bonuses(self, seat):
        return Counter(Gem[self.cards[card].bonus] for card in self.bought[seat])

    def payment(self, seat, card):
        due = amounts(self.cards[card].cost) - self.bonuses(seat)
        return (due & self.gems[seat]) + Counter(gold=(due - self.gems[seat]).total())

    def moves(self, seat):
        """Each action's name, with the gems that it takes and the card that it concerns."""
        left = [colour for colour in COLOURS if self.bank[colour]]
        mixes = filter(None, combinations(left, min(3, len(left))))
        found = {f"take_{'_'.join(mix)}": (mix, None) for mix in mixes}
        found |= {f"take_two_{c}": ((c, c), None) for c in left if self.bank[c] > 3}
        face_up = [card for row in self.rows.values() for card in row]
        if len(self.hands[seat]) < 3:
            gold = ["gold"][: self.bank["gold"]]
            found |= {f"reserve_{card}": (gold, card) for card in face_up}
            found |= {f"reserve_from_{n}": (gold, d[-1]) for n, d in self.decks.items() if d}
        for kind, cards in ("buy", face_up), ("buy_reserved", self.hands[seat]):
            affordable = (c for c in cards if self.payment(seat, c) <= self.gems[seat])
            found |= {f"{kind}_{card}": ((), card) for card in affordable}
        return found

    def move(self, seat, name):
        gems, card = self.moves(seat)[name]
        self.hand_over(self.bank, self.gems[seat], gems)
        for level, row in self.rows.items():
            if card in row:
                place = row.index(card)
                row[place : place + 1] = [self.decks[level].pop()] if self.decks[level] else []
        for pile in (*self.decks.values(), self.hands[seat]):
            if card in pile:
                pile.remove(card)
        if name.startswith("reserve"):
            self.hands[seat].append(card)
        elif card:
            self.hand_over(self.gems[seat], self.bank, self.payment(seat, card))
            self.bought[seat].append(card)
            self.score[seat] += self.cards[card].points

    def hand_over(self, source, to, gems):
        source.subtract(gems)
        to.update(gems)


def follow_turn(table, referee, seat, pick):
    """Returns whether the seat had a move."""
    moves = referee.moves(seat)
    assert table.asked == (seat, "turn")
    assert set(table.legal) == (set(moves) or {"pass"})
    # Buying whenever it can keeps the games short.
    name = pick([name for name in table.legal if name.startswith("buy")] or table.legal)
    if moves:
        referee.move(seat, name)
    while table.asked == (seat, "give_back"):
        if (gem := pick(table.legal)) != "pass":
            referee.hand_over(referee.gems[seat], referee.bank, [gem])
            assert referee.gems[seat].total() >= 10
    assert referee.gems[seat].total() <= 10
    nobles = [n for n, wants in referee.wants.items() if wants <= referee.bonuses(seat)]
    if nobles:
        assert (table.asked, set(table.legal)) == ((seat, "receive"), set(nobles))
        del referee.wants[pick(table.legal)]
        referee.score[seat] += 3
    return bool(moves)


def follow_game(players, seed):
    table = gw.scenario(gw.game("splendor", players), seed, stop_at_forced=True)
    referee, rng, seats = Referee(table), random.Random(seed), range(players)
    supply, moved = Counter(table.bank), []

    def pick(names):
        name = rng.choice(names)
        table.choose(name)
        return name

    while max(referee.score) < 15 and (not moved or any(moved[-players:])):
        for seat in seats:
            moved.append(follow_turn(table, referee, seat, pick))
            assert table.gems == [+each for each in referee.gems]
            assert sum(map(Counter, table.gems), Counter(table.bank)) == supply
            assert (table.rows, table.decks) == (referee.rows, referee.decks)
            assert (table.reserved, table.score) == (referee.hands, referee.score)
    ranks = [(referee.score[seat], -len(referee.bought[seat])) for seat in seats]
    assert table.winners == [seat for seat in seats if ranks[seat] == max(ranks)]


@pytest.mark.parametrize("players", [2, 4])
def test_a_second_program_agrees_move_by_move(players):
    follow_game(players, seed=0)


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_agrees_over_more_games(players):
    for seed in range(1, 5):
        follow_game(players, seed)


@pytest.mark.slow
def test_greedy_beats_random_and_every_game_ends_after_a_whole_round():
    rows = gw.simulate("splendor", ["greedy", "random"], games=2000, seed=1).table
    assert rows["win_0"].mean() > 0.9
    assert (rows["turns"] % 2 == 0).all()
    assert "truncated" not in set(rows["outcome"])
