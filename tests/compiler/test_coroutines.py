"""Decisions in mid-function."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gameworks as gw
from tests.compiler.coroutines import HEAD, rows_by_cpython, rows_by_engine, written

ASK = "(await choose(state, 0, Decision.NUMBER))"


def expressions(depth, calls):
    simple = st.sampled_from(["a", "b", "2", "state.trace % 3", "note(state, a)", ASK, *calls])
    if not depth:
        return simple
    forms = [
        "({} + {})",
        "({} * 2 - {})",
        "int({} < {})",
        "({} % 2 and {})",
        "({} % 2 or {})",
        "max({}, {})",
        "({} if {} % 2 else 1)",
        "(1, 2, 3)[({} + {}) % 3]",
    ]
    inner = expressions(depth - 1, calls)
    return simple | st.builds(str.format, st.sampled_from(forms), inner, inner)


@st.composite
def blocks(draw, depth, calls, in_loop=False):
    lines = []
    for _ in range(draw(st.integers(1, 3))):
        value = draw(expressions(1, calls))
        simple = ["a = {} % 50", "b += {} % 5", "state.score[{} % 2] += a", "note(state, {})"]
        simple += ["state.trace += {}", "if {} % 3 == 0: return b"]
        simple += ["if {} % 2: break", "if {} % 2: continue"] * in_loop
        heads = [
            "if {} % 2:",
            "for a in range({} % 3):",
            "for b in (3, {}):",
            "for _ in range(4, {}, -2):",
        ]
        heads += ["while state.turn < 9 and begin_turn(state, 0) and {} % 3:"]
        line = draw(st.sampled_from(simple + heads * bool(depth))).format(value)
        lines.append(line)
        if line.endswith(":"):
            looping = in_loop or not line.startswith("if")
            lines += [f"    {each}" for each in draw(blocks(depth - 1, calls, looping))]
            if draw(st.booleans()):
                lines += ["else:", *(f"    {e}" for e in draw(blocks(depth - 1, calls, in_loop)))]
    return lines


@st.composite
def programs(draw):
    again = "(await inner(state, a, left - 1) if left and state.ledger.steps < 60 else 0)"
    inner, outer = draw(blocks(1, [again])), draw(blocks(2, ["(await inner(state, b, 2))"]))
    return "\n".join(
        [
            "async def inner(state, a, left):",
            *(f"    {line}" for line in ["b = 1", *inner, "return (a + b) % 50"]),
            "async def outer(state, a, b=1):",
            *(f"    {line}" for line in [*outer, "return a - b"]),
            "async def play(state):",
            "    note(state, await outer(state, 0))",
            "    best_score_wins(state)",
        ]
    ).replace("range(4, ", "range(4, 0 * ")


def agree(folder, source, compiled):
    game = gw.game(written(folder, source))
    assert np.array_equal(rows_by_engine(game, 4, 1, compiled), rows_by_cpython(game, 4, 1))


@settings(max_examples=80)
@given(programs())
def test_any_program_plays_as_cpython_would(tmp_path_factory, source):
    agree(tmp_path_factory.mktemp("games"), source, compiled=False)


@pytest.mark.slow
@settings(max_examples=4)
@given(programs().filter(lambda source: source.count("await") > 4))
def test_any_compiled_program_plays_as_cpython_would(tmp_path_factory, source):
    agree(tmp_path_factory.mktemp("games"), source, compiled=True)


@pytest.mark.parametrize(
    "name", ["kuhn_poker", "leduc_poker", "love_letter", "sushi_go", "dominion"]
)
@settings(max_examples=3)
@given(seed=st.integers(0, 2**32))
def test_the_card_games_are_the_same_compiled_plain_and_by_cpython(name, seed):
    game = gw.game(name, settings={"kingdom": "random"} if name == "dominion" else {})
    judged = rows_by_cpython(game, 2, seed)
    assert np.array_equal(rows_by_engine(game, 2, seed, compiled=False), judged)
    assert np.array_equal(rows_by_engine(game, 2, seed, compiled=True), judged)


MATCHES = """
async def play(state):
    for turn in range(12):
        begin_turn(state, 0)
        match await choose(state, 0, Decision.MAYBE):
            case Card.ANT if await choose(state, 0, Decision.FLAG):
                note(state, await choose(state, 0, Decision.NUMBER))
            case Card.ANT | Card.BEE:
                match state.trace % 2:
                    case 0 if note(state, 1) and await choose(state, 0, Decision.FLAG):
                        continue
                    case 1:
                        note(state, 5)
            case _ if turn > 8:
                break
            case _:
                note(state, 7)
        note(state, turn)
    best_score_wins(state)
"""


@pytest.mark.quick
def test_a_match_with_decisions_plays_as_cpython_would(tmp_path):
    agree(tmp_path, MATCHES, compiled=False)


@pytest.mark.quick
def test_a_case_that_names_its_value_is_refused_beside_a_decision(tmp_path):
    with pytest.raises(gw.CompileError, match=r"(?s)`elif`.*case other:"):
        gw.game(written(tmp_path, MATCHES.replace("case _:", "case other:")))


PILES_AND_FUNCTIONS = """
async def pass_card(state, seat, source, to):
    card = await choose(state, seat, Decision.MAYBE, source)
    if card != NONE:
        move(card, source, to)

async def each_seat(state, step):
    for seat in range(state.players):
        await step(state, seat)

async def show(state, seat):
    hand, seat_then = state.hand[seat], seat
    await pass_card(state, seat_then, hand, state.table)

async def ant(state, seat):
    rival = await choose(state, seat, Decision.SEAT, (s for s in range(state.players) if s != seat))
    state.score[rival] += await choose(state, seat, Decision.FLAG, about=rival)

async def bee(state, seat):
    state.score[seat] += await choose(state, seat, Decision.CARD, Card.all_but(Card.ANT))

async def signal(state, seat):
    state.sign[seat] = await choose(state, seat, Decision.CARD)

EFFECTS = {Card.ANT: ant, Card.BEE: bee}

async def play(state):
    dealt(state)
    await each_seat(state, show)
    for place, card in enumerate(state.table):
        if card in EFFECTS:
            await EFFECTS[card](state, place % state.players)
    await together(state, signal)
    note(state, sum(state.sign))
    best_score_wins(state)
"""


def test_piles_and_functions_can_be_handed_on(tmp_path):
    game = gw.game(written(tmp_path, PILES_AND_FUNCTIONS), players=3)
    judged = rows_by_cpython(game, 30, 1)
    for compiled in (True, False):
        assert np.array_equal(rows_by_engine(game, 30, 1, compiled), judged)


@pytest.mark.quick
def test_a_game_stops_when_it_is_out_of_turns(tmp_path):
    source = """
    async def play(state):
        while True:
            begin_turn(state, 0)
            state.score[0] += 1
    """
    game = gw.game(written(tmp_path, source), settings={"max_turns": 5})
    row = gw.simulate(game, games=1, seed=1, compiled=False).table.iloc[0]
    assert (row.outcome, row.score_0) == ("truncated", 5)


@pytest.mark.quick
def test_a_question_carries_its_subject_to_the_seat_that_is_asked_alone(tmp_path):
    source = """
    async def play(state):
        await choose(state, 1, Decision.FLAG, about=0, card=Card.CAT)
        await choose(state, 1, Decision.FLAG)
        win(state, 0)
    """
    table = gw.scenario(written(tmp_path, source))
    subjects = [(q.about, q.card) for q in (table.seen_by(s).question for s in (0, 1))]
    assert subjects == [(-1, -1), (0, 2)]
    assert table.choose("yes").seen_by(1).question.card == -1


def line_of(source, marked):
    lines = (HEAD + source).split("\n")
    return next(number for number, line in enumerate(lines, 1) if marked in line)


FAILING = {
    "empty pile": "draw(state.table, state.hand[0])",
    "nothing to choose": "await choose(state, 0, Decision.CARD, state.table)",
    "not among": "await choose(state, 0, Decision.NUMBER, [2, 7])",
    "limit of 100": "await step(state)",
    "no such card": "move(Card.ANT, state.table, state.deck)",
    "pile is full": "add(Card.ANT, state.table, 5000)",
}


@pytest.mark.parametrize("message", FAILING)
def test_a_fault_in_play_names_the_authors_line(tmp_path, message):
    source = f"async def step(state):\n    {FAILING[message]}  # here\n"
    source += "async def play(state):\n    dealt(state)\n    await step(state)\n"
    with pytest.raises(gw.PlayError, match=message) as failed:
        gw.simulate(written(tmp_path, source), games=1, seed=1, compiled="limit" in message)
    assert f"line {line_of(source, '# here')}\n    {FAILING[message]}" in str(failed.value)


@pytest.mark.parametrize("compiled", [True, False])
def test_only_whole_numbers_outlast_a_decision(tmp_path, compiled):
    source = """
    async def play(state):
        share = state.players / 3
        await choose(state, 0, Decision.FLAG)
        win(state, int(share))
    """
    with pytest.raises(gw.GameworksError, match=r"(?s)`share` must outlast.*Decision.FLAG"):
        gw.simulate(written(tmp_path, source), games=1, compiled=compiled)


def test_a_pick_made_together_can_change_nothing_but_sealed_fields(tmp_path):
    source = """
    async def pick(state, seat):
        state.trace = await choose(state, seat, Decision.CARD)
    async def play(state):
        await together(state, pick)
    """
    with pytest.raises(gw.PlayError, match=r"(?s)read-only.*state.trace = await"):
        gw.simulate(written(tmp_path, source), games=1, compiled=False)


def test_a_game_must_be_ended(tmp_path):
    with pytest.raises(gw.PlayError, match="not over"):
        gw.simulate(written(tmp_path, "async def play(state): pass"), games=1, compiled=False)


def test_all_that_cannot_be_cut_is_reported_at_once(tmp_path):
    source = """
async def play(state):
    choose(state, 0, Decision.FLAG)
    await note(state, 1)
    note(state, sum([await choose(state, 0, Decision.FLAG) for _ in range(2)]))
    await choose(state)
"""
    with pytest.raises(gw.CompileError) as refused:
        gw.game(written(tmp_path, source))
    first = line_of(source, "async def play")
    advice = ["put `await` before", "Take this `await` out", "Write a loop", "calls choose wrongly"]
    problems = str(refused.value).split("play cannot be compiled")[1:]
    assert len(problems) == 4
    for offset, (text, fix) in enumerate(zip(problems, advice, strict=True), 1):
        assert fix in text
        assert f"line {first + offset}\n" in text
