"""Search cannot redraw a frame, so no local may hold what the deciding seat does not know."""

import textwrap

import pytest

import gameworks as gw
from gameworks.checks.determinized_games import check_determinized_games
from gameworks.checks.frames import check_frames
from gameworks.checks.result import MistakeError
from tests.compiler.coroutines import written

GUESS = """
def peek(state):
    return state.deck[-1]

async def guess(state, secret):
    right = await choose(state, 0, Decision.CARD) == secret
    win(state, 0 if right else 1)

async def play(state):
    dealt(state)
{}
    guessed = await choose(state, 0, Decision.CARD)
    win(state, 0 if guessed == top else 1)
"""


def guessing(folder, lines):
    return written(folder, GUESS.format(textwrap.indent(lines, "    ")))


@pytest.mark.parametrize(
    "lines",
    [
        "top = state.deck[-1]",
        "top = peek(state) % 3",
        "top = state.hand[1][0]",
        "top = draw(state.deck, state.hand[1])",
        "top = state.chance.below(3)",
        "top = await choose(state, 1, Decision.CARD)",
        "top = await choose(state, 1, Decision.CARD, state.hand[1])\n"
        "move(top, state.hand[1], state.deck)",
        "top = 0\nif Card.CAT in state.deck:\n    top = 1",
        "top = 0\nfor card in state.deck:\n    top = card",
        "top = [state.deck[-1], 0]",
        "top = []\ntop.append(state.deck[-1])",
        "top = [0, 0, 0]\nfor card in state.hand[1]:\n    top[card] += 1",
        "top = set()\nif Card.CAT in state.deck:\n    top.add(1)",
        "top = 0\nawait guess(state, state.deck[-1])",
        "top = 0\nfor card in state.hand[1]:\n    await choose(state, 0, Decision.FLAG)",
    ],
)
@pytest.mark.quick
def test_a_secret_in_a_local_is_refused_with_its_line(tmp_path, monkeypatch, lines):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    with pytest.raises(gw.CompileError, match=r"(?s)search could read.*line \d+\n.*await choose"):
        gw.game(guessing(tmp_path, lines))


@pytest.mark.parametrize(
    "lines",
    [
        "top = len(state.deck)",
        "top = state.hand[0][0]",
        "top = [card for card in state.hand[0] if card]",
        "top = draw(state.deck, state.table)",
        "top = state.deck[-1]\nmove(top, state.deck, state.table)",
        "top = await choose(state, 0, Decision.CARD)",
        "top = await choose(state, 1, Decision.CARD)\nstate.trace = top",
        "top = state.deck[-1]\nnote(state, 0 * top)\ntop = 1",
    ],
)
@pytest.mark.quick
def test_what_the_seat_knows_may_be_kept(tmp_path, lines):
    game = gw.game(guessing(tmp_path, lines))
    check_frames(game, seed=1)
    assert gw.scenario(game).asked is not None


@pytest.mark.parametrize(
    "lines",
    [
        "top = public(state.deck[-1])",
        "await choose(state, 1, Decision.FLAG)\ntop = public(state.deck[-1])",
        "top = public(await choose(state, 1, Decision.CARD))",
        "top = 0\nif state.deck[-1] == Card.ANT:\n    await guess(state, 0)\n    return",
    ],
)
def test_check_finds_the_secrets_that_reading_cannot(tmp_path, lines):
    with pytest.raises(MistakeError) as found:
        check_frames(gw.game(guessing(tmp_path, lines)), seed=1)
    assert (found.value.kind, "await choose" in found.value.detail) == ("a secret in a local", True)


MATCHING = """
async def sign(state, seat):
    state.sign[seat] = await choose(state, seat, Decision.CARD)

async def play(state):
    dealt(state)
    await together(state, sign)
    guessed = await choose(state, 1, Decision.CARD)
    state.trace = guessed == state.deck[-1]
    state.score[1] = (state.sign[0] == state.sign[1]) + 2 * state.trace
    win(state, int(state.score[1] > 0))
"""


@pytest.mark.parametrize("searcher", ["search", "mcts"])
def test_search_has_no_edge_from_a_sealed_pick_or_a_face_down_card(tmp_path, searcher):
    policies = ["random", f"{searcher}:budget=64"]
    table = gw.simulate(written(tmp_path, MATCHING), policies, games=3000, seed=1).table
    assert (table.score_1 % 2).mean() == pytest.approx(1 / 3, abs=0.035)
    # Of the seven cards that it cannot see, the likeliest kind has three.
    assert table.trace.mean() < 3 / 7 + 0.035


LATE_CAT = """
async def play(state):
    add(Card.ANT, state.deck, 4)
    shuffle(state.deck)
    deal(state.deck, state.hand)
    add(Card.CAT, state.deck)
    shuffle(state.deck)
    await choose(state, 0, Decision.FLAG)
    move(Card.CAT, state.deck, state.table)
    win(state, 0)
"""


def test_a_deal_that_the_rules_cannot_play_is_put_down_to_the_redraw(tmp_path):
    game = gw.game(written(tmp_path, LATE_CAT))
    with pytest.raises(MistakeError) as found:
        check_determinized_games(game, seed=2)
    assert "`consistent`" in found.value.detail
    with pytest.raises(gw.PlayError, match="game that search"):
        gw.simulate(game, "search:budget=32", games=3, seed=1, compiled=False)
