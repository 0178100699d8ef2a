"""A game with no secrets may keep picks and rolls in its locals, and bots then see them."""

import textwrap

import pytest

import gameworks as gw
from tests.compiler.coroutines import written
from tests.wording import mentions

pytestmark = pytest.mark.quick

OPEN_GAME = """
from gameworks import kit
from gameworks.kit import NONE, choose

class Decision(kit.Names):
    BID = kit.picks(range(1, 6), optional=True)
    AGREE = kit.picks(bool)

async def play(state):
    kit.begin_turn(state, 0)
{}
    kit.best_score_wins(state)

GAME = kit.Rules(name="open", players=range(2, 3), state=kit.State, decisions=Decision, play=play)
"""
PASSES = """
passes, seat = 0, 0
while passes < state.players:
    bid = await choose(state, seat, Decision.BID)
    passes = passes + 1 if bid == NONE else 0
    seat = kit.next_seat(state, seat)
"""
AUCTION = """
high, leader = 0, 0
for seat in range(state.players):
    bid = await choose(state, seat, Decision.BID, range(high + 1, 6))
    if bid > high:
        high, leader = bid, seat
state.score[leader] += 3 - high
"""
REFUSALS = """
refusals, seat = 0, 0
while refusals < state.players:
    if await choose(state, seat, Decision.AGREE):
        refusals = 0
    else:
        refusals += 1
    seat = kit.next_seat(state, seat)
"""
FIRST_PLAYER = """
first = state.chance.below(state.players)
for step in range(state.players):
    seat = (first + step) % state.players
    state.score[seat] += await choose(state, seat, Decision.AGREE)
"""
ROLL_AND_MOVE = """
roll = 1 + state.chance.below(5)
bid = await choose(state, 0, Decision.BID, range(1, roll + 1))
state.score[0] += roll - bid
"""


def open_game(folder, lines):
    path = folder / "open.py"
    path.write_text(OPEN_GAME.format(textwrap.indent(lines, "    ")))
    return path


@pytest.mark.parametrize("lines", [PASSES, AUCTION, REFUSALS, FIRST_PLAYER, ROLL_AND_MOVE])
def test_it_is_not_refused(tmp_path, monkeypatch, lines):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert gw.check(open_game(tmp_path, lines), games=5, seed=1).ok


def test_every_seat_sees_what_search_would_read(tmp_path):
    table = gw.scenario(open_game(tmp_path, AUCTION)).choose("number_3")
    assert [table.seen_by(seat).locals.high for seat in (0, 1)] == [3, 3]


@pytest.mark.parametrize(
    ("first", "advice"),
    [
        ("kept = state.chance.below(5)", "`kept` ... roll ... number=kept ... Hidden"),
        ("kept = await choose(state, 1, Decision.BID)", "`kept` ... together ... number=kept"),
        (
            "kept = []\nfor seat in range(2): kept.append(await choose(state, seat, Decision.BID))",
            "`kept` ... together",
        ),
    ],
)
def test_a_secret_that_was_not_declared_is_not_given_away(tmp_path, first, advice):
    lines = f"{first}\nguess = await choose(state, 0, Decision.BID)\nstate.score[0] = guess == kept"
    with pytest.raises(gw.CompileError) as refused:
        gw.game(open_game(tmp_path, lines))
    assert mentions(refused.value, advice)


def test_a_pass_is_no_secret_in_a_game_of_cards_either(tmp_path):
    source = "async def play(state):" + textwrap.indent(PASSES, "    ") + "    win(state, 0)"
    table = gw.scenario(written(tmp_path, source.replace("BID", "MAYBE")))
    assert table.choose("pass", "ant", "pass", "pass").state.over
