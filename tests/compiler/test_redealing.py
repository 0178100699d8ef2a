"""A redeal keeps what the seat was shown with its question, and none of a rival's secrets."""

import copy
import textwrap

import pytest

import gameworks as gw
from gameworks.checks.determinized_games import check_determinized_games
from gameworks.checks.frames import check_frames
from gameworks.checks.result import MistakeError
from gameworks.engine.game import rules_of
from gameworks.kit import Rng
from tests.compiler.coroutines import written

GAME = """
def peek(state):
    return state.deck[-1]

def take(state, seat):
    return draw(state.deck, state.hand[seat])

def total(pile):
    return sum(card for card in pile)

def offerable(state, seat):
    return [card for card in state.hand[seat]]

async def ask(state, seat, shown):
    return await choose(state, seat, Decision.FLAG, card=shown)

async def play(state):
    dealt(state)
    seat = state.players - 1
{}
    state.trace = {}
    win(state, 0)
"""
ASK = "await choose(state, seat, Decision.FLAG"


def table_of(folder, lines, trace="0", seed=1):
    source = GAME.format(textwrap.indent(lines, "    "), trace)
    table = gw.scenario(gw.game(written(folder, source), players=2), seed, stop_at_forced=True)
    while table.asked[1] != "flag":
        table.choose(table.legal[0])
    return table


def redeals(table, seat, count=30):
    gw.position(table).as_seen_by(seat)
    for number in range(count):
        twin, rng = copy.copy(table), Rng()
        rng.position = number * 1_000_003
        rules_of(table.game).resample(twin.state, seat, rng)
        assert twin.seen_by(seat) == table.seen_by(seat)
        yield twin


@pytest.mark.parametrize(
    ("lines", "holds"),
    [
        (f"{ASK}, card=state.deck[-1])", "deck[-1] == card"),
        (f"top = state.deck[-2]\nbegin_turn(state, seat)\n{ASK}, card=top)", "deck[-2] == card"),
        (f"{ASK}, card=peek(state))", "deck[-1] == card"),
        ("await ask(state, seat, state.deck[0])", "deck[0] == card"),
        (f"{ASK}, card=state.hand[0][state.chance.below(2)])", "card in hand[0]"),
        (f"{ASK}, card=take(state, 0))", "card in hand[0]"),
        (
            f"gift = await choose(state, 0, Decision.CARD, state.hand[0])\n{ASK}, card=gift)",
            "card in hand[0]",
        ),
        (f"{ASK}, number=total(state.hand[0]))", "sum(hand[0]) == number"),
        (f"top = peek(state)\n{ASK}, number=2 * top)", "2 * deck[-1] == number"),
    ],
)
def test_a_redeal_fits_what_the_seat_is_shown(tmp_path, lines, holds):
    twins = list(redeals(table_of(tmp_path, lines), 1))
    for state in (twin.state for twin in twins):
        names = {name: getattr(state.question, name) for name in state.question._fields}
        assert eval(holds, {"deck": state.deck, "hand": state.hand, **names})
    assert len({tuple(twin.deck) for twin in twins}) > 1


def test_a_card_that_was_shown_stays_known_to_that_seat_alone(tmp_path):
    table = table_of(tmp_path, f"{ASK}, card=state.deck[-1])\n{ASK})").choose("yes")
    assert [table.seen_by(seat).deck.top for seat in (0, 1)] == [-1, table.state.deck[-1]]


DRAWN = "kept = draw(state.deck, state.hand[seat])\n"
PICKED = "kept = await choose(state, seat, Decision.CARD, {})\n"


@pytest.mark.parametrize(
    ("lines", "holds"),
    [
        (f"{DRAWN}{ASK}, card=kept)", "kept == hand[-1] == state.question.card"),
        (f"{DRAWN}await ask(state, seat, kept)", "kept == hand[-1] == state.question.card"),
        (f"kept = take(state, seat)\nnote(state, 1)\n{ASK})", "kept == hand[-1]"),
        (f"{DRAWN}draw(state.deck, state.hand[seat])\n{ASK})", "kept == hand[-2]"),
        (f"{DRAWN}kept = kept + 10\n{ASK})", "kept == hand[-1] + 10"),
        (f"kept = sum(c for c in state.hand[seat])\n{ASK})", "kept == sum(hand)"),
        (f"kept = state.deck[-1]\n{ASK}, card=kept)", "kept == deck[-1] == state.question.card"),
        (f"kept = state.chance.below(6)\n{ASK}, card=kept)", "kept == state.question.card"),
        (
            f"{PICKED.format('state.hand[seat]')}{ASK}, card=kept)",
            "state.question.card == kept in hand",
        ),
        (
            f"{PICKED.format('offerable(state, seat)')}{ASK})\n"
            "move(kept, state.hand[seat], state.table)",
            "kept in hand",
        ),
        (
            f"{DRAWN}if kept == Card.ANT:\n    win(state, 1)\n    return\n{ASK})",
            "kept == hand[-1] != 0",
        ),
    ],
)
def test_a_rivals_secret_in_a_local_is_dealt_again_with_the_cards(tmp_path, lines, holds):
    seen = set()
    for twin in redeals(table_of(tmp_path, lines, "kept", seed=2), 0):
        before = copy.copy(twin).state
        kept = twin.choose("yes").trace
        names = {"deck": before.deck, "hand": before.hand[1], "state": before}
        assert eval(holds, {"kept": kept, **names})
        seen.add(kept)
    assert len(seen) > 1


def test_a_drawn_card_that_the_seat_knows_stays(tmp_path):
    table = table_of(tmp_path, f"reveal(state.deck, top=1)\n{DRAWN}{ASK})", "kept")
    assert {twin.choose("yes").trace for twin in redeals(table, 0)} == {table.state.hand[1][-1]}


def test_a_pick_that_is_never_hidden_stays(tmp_path):
    table = table_of(tmp_path, f"kept = await choose(state, seat, Decision.NUMBER)\n{ASK})", "kept")
    assert {twin.choose("yes").trace for twin in redeals(table, 0)} == {1}


@pytest.mark.parametrize(
    "lines",
    [
        f"{DRAWN}shuffle(state.hand[seat])\n{ASK})",
        f"kept = 0\nif Card.ANT in state.hand[seat]:\n    kept = 1\n{ASK}, number=kept)",
        f"kept = await choose(state, seat, Decision.NUMBER)\n{ASK})\n"
        "insert(state.hand[seat][0], state.hand[seat], state.deck, kept, by=seat)",
    ],
)
def test_a_secret_that_cannot_be_dealt_again_stops_with_its_line(tmp_path, lines):
    position = gw.position(table_of(tmp_path, lines, "kept"))
    with pytest.raises(gw.InputError, match=r"(?s)seat 0.*in a pile.*line \d+\n.*choose"):
        gw.simulate(position, games=1, seen_by=0, compiled=False)
    assert position.as_seen_by(1).seen_by == 1


MOVED_ON = f"top = state.deck[-1]\nmove_all(state.deck, state.hand[0])\n{{}}{ASK}, card=top)"


def test_search_stops_at_a_shown_card_that_it_cannot_find(tmp_path):
    game = table_of(tmp_path, MOVED_ON.format("")).game
    with pytest.raises(gw.InputError, match=r"(?s)search.*card=.*kit\.reveal.*line"):
        gw.simulate(game, "search", games=1, compiled=False)
    fixed = table_of(tmp_path, MOVED_ON.format("reveal(state.hand[0], to=seat, card=top)\n"))
    assert all(twin.state.question.card in twin.state.hand[0] for twin in redeals(fixed, 1))


PEEK = """
async def play(state):
    dealt(state)
    top = state.deck[-1]
    guess = await choose(state, 0, Decision.CARD, card=top)
    win(state, 0 if guess == state.deck[-1] == top else 1)
"""


def test_search_uses_the_card_that_it_is_shown(tmp_path):
    game = gw.game(written(tmp_path, PEEK), players=2)
    for policy in "search:budget=24", "mcts:budget=24":
        assert gw.simulate(game, policy, 10, seed=1, compiled=False).table.win_0.all()


def test_compiled_redeals_give_the_games_of_plain_ones(tmp_path):
    lines = (
        f"{DRAWN}if kept == Card.ANT:\n    win(state, 1)\n    return\n"
        "pick = await choose(state, seat, Decision.CARD, (c for c in state.hand[seat] if c != 0))\n"
        "roll = state.chance.below(6)\n"
        f"{ASK}, about=total(state.hand[0]) % 2, card=pick, number=roll)"
    )
    position = gw.position(table_of(tmp_path, lines, "100 * kept + 10 * pick + roll", seed=2))
    compiled, plain = (
        gw.simulate(position, games=60, seed=1, seen_by=0, compiled=way, workers=1).table.trace
        for way in (True, False)
    )
    assert list(compiled) == list(plain) and plain.nunique() > 10


@pytest.mark.parametrize(
    ("lines", "kind"),
    [
        (MOVED_ON.format(""), "a question that a redeal would contradict"),
        (f"{DRAWN}{ASK}, card=public(kept))", "a hidden card that is called public"),
        (f"{DRAWN}{ASK}, card=kept)", None),
        (f"{DRAWN}reveal(state.hand[seat], card=kept)\n{ASK}, card=public(kept))", None),
    ],
)
def test_check_finds_the_questions_that_a_redeal_gets_wrong(tmp_path, lines, kind):
    game = table_of(tmp_path, f"await choose(state, 0, Decision.NUMBER)\n{lines}").game
    try:
        check_frames(game, seed=1)
        check_determinized_games(game, seed=1)
    except MistakeError as found:
        assert (found.kind, "await choose" in found.detail) == (kind, True)
    else:
        assert kind is None
