"""A replay tells all that changes the board, and why the winner won."""

import re

import pytest

import gameworks as gw
from gameworks.engine.game import rules_of
from gameworks.games.gigantomaskmarade.names import CARD_TITLES
from tests.all_games import ALL_GAMES
from tests.analysis.helpers import quest


def replays(game, count, policy=None):
    run = gw.simulate(game, policy, count, seed=1)
    return [run.replay(index) for index in range(count)]


def scene_after(replay, turn):
    return rules_of(replay.game).drawing.scene(replay.moments.state(turn.end))


def test_a_move_that_needs_a_tunnel_says_so():
    told = []
    for replay in replays(gw.game("gigantomaskmarade", settings={"deck.pouss1": 0}), 10):
        for before, turn in zip(replay.turns, replay.turns[1:], strict=False):
            start = scene_after(replay, before).pawns[turn.seat]
            move = re.match(r".*?rolls a (\d)\.(.*?)lands on square (\d+)", " ".join(turn.lines))
            if move and start < 44:  # on the ring, and not in a house
                ends = {(start + way * int(move[1])) % 44 for way in (1, -1)}
                told.append("tunnel" in move[2])
                assert told[-1] == (int(move[3]) not in ends)
    assert 10 < sum(told) < len(told) - 10


def test_both_halves_of_the_masques_swap_are_in_the_replay():
    swaps = 0
    for replay, turn in ((r, turn) for r in replays("gigantomaskmarade", 20) for turn in r.turns):
        if found := re.fullmatch(
            r"(.+) moves from there to square (\d+), and .*", "".join(turn.lines[-1:])
        ):
            swaps += 1
            label = scene_after(replay, turn).labels[int(found[2])]
            assert found[1] in CARD_TITLES and found[1].startswith(label)
            assert turn.lines[-2].startswith("The Masque card goes")
    assert swaps


def test_every_token_is_in_the_replay():
    for replay in replays("blackout", 3):
        held = dict(re.findall(r"Seat (\d) takes a token, and now has (\d+)", str(replay)))
        assert [int(held.get(str(seat), 0)) for seat in range(5)] == replay.turns[-1].scores


WHY = {
    "blackout": "limit of 7.*fewest tokens",
    "catan": "most victory points",
    "connect_four": "four in a line",
    "dominion": "empty.*most points",
    "gigantomaskmarade": "head.*puzzle",
    "kuhn_poker": "folded|showdown",
    "leduc_poker": "folded|showdown",
    "love_letter": "most tokens: 7",
    "pig": "the most points",
    "snakes_and_ladders": "last square",
    "splendor": "the most",
    "sushi_go": "the most points",
    "tic_tac_toe": "three in a row",
    "yahtzee": "the most points",
}


@pytest.mark.parametrize("name", ALL_GAMES)
def test_it_says_why_the_winner_won(name):
    assert re.search(WHY[name], replays(name, 1)[0].turns[-1].lines[-1])


def test_the_scores_are_given_as_the_reason_only_if_they_are_it():
    for replay in replays(quest(together=True), 20):
        assert "has the most" not in str(replay)
