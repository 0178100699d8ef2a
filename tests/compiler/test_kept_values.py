"""Lists, sets, tuples and None are kept across an `await`, and play as they would in CPython."""

import copy

import numpy as np
import pytest

import gameworks as gw
from gameworks import kit
from gameworks.engine.game import rules_of
from tests.compiler.coroutines import rows_by_cpython, rows_by_engine, written
from tests.wording import mentions

LISTS = """
SIDES = range(1, 3)

async def draft(state, seat, offer):
    card = await choose(state, seat, Decision.CARD, offer)
    offer.remove(card)
    return card

async def pair(state):
    first = await choose(state, 0, Decision.NUMBER)
    return first, await choose(state, 0, Decision.NUMBER, range(first, 4))

async def maybe(state):
    if await choose(state, 0, Decision.FLAG):
        return None
    return 2

async def play(state):
    dealt(state)
    options = [card for card in state.hand[0] if card != Card.CAT] + [Card.CAT]
    note(state, await choose(state, 0, Decision.CARD, options) + len(options))
    offer, taken, best = [0, 1, 1, 2], [], None
    for side in SIDES:
        taken.append(await draft(state, 0, offer))
        if best is None or taken[-1] > best:
            best = taken[-1]
    low, high = await pair(state)
    extra = await maybe(state)
    for (x, y), weight in zip([(low, 1), (2, high)], taken):
        note(state, x * y + weight * await choose(state, 0, Decision.NUMBER))
    note(state, sum(offer) + 10 * sum(taken) + 100 * best + (7 if extra is None else extra))
    best_score_wins(state)
"""
OTHERS = """
from collections import deque
from typing import NamedTuple

class Point(NamedTuple):
    x: int
    y: int

def corners(size):
    return [Point(x, y) for x in (0, size) for y in (0, size)]

async def play(state):
    dealt(state)
    queue, seen, used = deque([(0, 1)]), set(), [False] * 4
    while queue:
        here = queue.popleft()
        step = await choose(state, 0, Decision.NUMBER)
        used[step] = True
        if step not in seen:
            seen.add(step)
            queue.append((here[1], step))
        note(state, here[0] + sum(used))
    for place, corner in enumerate(corners(2)):
        note(state, await choose(state, 0, Decision.FLAG) * corner.x + place * corner.y)
    best_score_wins(state)
"""


@pytest.mark.parametrize(
    ("source", "compiled"),
    [
        pytest.param(LISTS, False, marks=pytest.mark.quick, id="lists"),
        pytest.param(OTHERS, False, marks=pytest.mark.quick, id="others"),
        pytest.param(LISTS, True, id="lists compiled"),
        pytest.param(OTHERS, True, marks=pytest.mark.slow, id="others compiled"),
    ],
)
def test_it_plays_as_cpython_would(tmp_path, source, compiled):
    game = gw.game(written(tmp_path, source))
    assert np.array_equal(rows_by_engine(game, 12, 1, compiled), rows_by_cpython(game, 12, 1))


@pytest.mark.quick
def test_a_list_of_hidden_cards_follows_a_new_deal(tmp_path):
    source = """
    async def play(state):
        dealt(state)
        held = sorted(state.hand[0])
        await choose(state, 0, Decision.FLAG)
        win(state, held[0] % 2)
    """
    table, rng, dealt = gw.scenario(written(tmp_path, source)), kit.Rng(), set()
    rules = rules_of(table.game)
    for _ in range(20):
        state = copy.copy(table.state)
        rules.resample(state, 1, rng)
        assert rules.frames(state)[0].locals["held"] == sorted(state.hand[0])
        dealt.add(tuple(state.hand[0]))
    assert len(dealt) > 1


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ("one = [1]; two = one; ASK; one.append(2); note(state, len(two))", "two = one.copy()"),
        ("many = list(range(129)); ASK; note(state, len(many))", "128 items ... State"),
        ("part = state.score[:1]; ASK; note(state, len(part))", "`part` ... list[int]"),
    ],
)
@pytest.mark.quick
def test_what_cannot_be_kept_is_named(tmp_path, monkeypatch, lines, advice):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    source = "async def play(state):\n    " + lines.replace("; ", "\n    ")
    path = written(tmp_path, source.replace("ASK", "await choose(state, 0, Decision.FLAG)"))
    with pytest.raises(gw.GameworksError) as error:
        gw.simulate(path, games=1, seed=1)
    assert mentions(error.value, advice)
